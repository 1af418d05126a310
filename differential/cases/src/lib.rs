//! The lab's inputs: cases, and the files and session logs that they come from.

mod case;

pub use case::{Case, Executable, Origin, Place, Shell};
