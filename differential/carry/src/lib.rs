//! Tells whether a run of a Rust program could have seen a later change.
//!
//! That no changed line was executed proves nothing: tables, types and macros have no lines in a
//! coverage report, and still decide what runs. So a run holds for a later commit only if each
//! change is outside the build's inputs, or inside the body of a function that never ran.

mod coverage;
mod functions;
mod instrumented;
mod tree;

pub use coverage::{Coverage, Environment};
pub use instrumented::{Instrumented, toolchain};
pub use tree::Tree;
