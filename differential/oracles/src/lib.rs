//! Tells whether a script runs git, or breaks another rule, by reference parsers and real shells.
//!
//! This crate depends on neither the gate nor tree-sitter, so that both cannot miss the same thing.

mod cache;
mod controls;
mod effects;
mod evidence;
mod names;
mod parsers;
mod pipeline;
mod pwsh;
mod rule;
mod sandbox;
mod versions;

pub use cache::AnswerCache;
pub use effects::{Effects, Promise};
pub use evidence::{Call, Evidence, Observation};
pub use parsers::{Landmark, Outliner, Parsers};
pub use pipeline::Oracles;
pub use rule::Rule;
pub use sandbox::{Sandbox, Session};
pub use versions::shell_versions;
