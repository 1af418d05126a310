//! What the parts of the lab pass to one another: cases, and files of records.

mod case;
mod records;

pub use case::{Case, Executable, Origin, Place, Shell};
pub use records::read_records;
