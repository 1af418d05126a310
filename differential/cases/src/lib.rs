//! The lab's inputs: cases, and the files and session logs that they come from.

mod case;
mod case_file;
mod item;
mod json_lines;
mod logs;
mod record;
mod sources;

pub use case::{Case, Executable, Origin, Place, Shell};
pub use item::Item;
pub use json_lines::read_records;
pub use sources::{parse_cases, parse_logs, read_cases, read_logs};
