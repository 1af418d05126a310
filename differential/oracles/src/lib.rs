//! Tells whether a script runs git, by reference parsers and real shells.
//!
//! This crate depends on neither the gate nor tree-sitter, so that both cannot miss the same thing.

mod controls;
mod names;
mod parsers;
mod process;
mod pwsh;
mod sandbox;
mod testimony;
mod versions;

pub use parsers::{Landmark, Outliner, Parsers};
pub use sandbox::{Sandbox, Session};
pub use testimony::{Sight, Testimony};
pub use versions::shell_versions;
