//! The `shellgate-lab` command.

mod report;
mod vocabulary;

fn main() {}
