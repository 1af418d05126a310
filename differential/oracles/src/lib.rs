//! Tells whether a script runs git, by reference parsers and real shells.
//!
//! This crate depends on neither the gate nor tree-sitter, so that both cannot miss the same thing.

mod controls;
mod evidence;
mod names;
mod parsers;
mod pipeline;
mod pwsh;
mod sandbox;
mod versions;

pub use evidence::{Evidence, Observation};
pub use parsers::{Landmark, Outliner, Parsers};
pub use pipeline::Oracles;
pub use sandbox::{Sandbox, Session};
pub use versions::shell_versions;
