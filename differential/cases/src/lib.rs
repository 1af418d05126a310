//! What the parts of the lab pass to one another: cases, patterns and files of records.

mod case;
mod pattern;
mod records;

pub use case::{Case, Executable, Origin, Place, Shell};
pub use pattern::Pattern;
pub use records::read_records;
