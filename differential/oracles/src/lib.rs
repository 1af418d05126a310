//! Tells whether a script runs git, by reference parsers and real shells.
//!
//! This crate depends on neither the gate nor tree-sitter, so that both cannot miss the same thing.

mod testimony;

pub use testimony::{Sight, Testimony};
