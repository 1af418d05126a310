//! The lab: what its drivers, the fuzz targets and the benchmarks share, and the drivers themselves.
//!
//! The drivers and all that only they need come with the feature `drivers`.

pub mod corpus;
pub mod gates;
pub mod host;

#[cfg(feature = "drivers")]
mod arguments;
#[cfg(feature = "drivers")]
mod cache;
#[cfg(feature = "drivers")]
mod certify;
#[cfg(feature = "drivers")]
mod command;
#[cfg(feature = "drivers")]
mod compare;
#[cfg(feature = "drivers")]
mod environment;
#[cfg(feature = "drivers")]
mod history;
#[cfg(feature = "drivers")]
mod merge;
#[cfg(feature = "drivers")]
mod mutants;
#[cfg(feature = "drivers")]
mod outcome;
#[cfg(feature = "drivers")]
mod pool;
#[cfg(feature = "drivers")]
mod progress;
#[cfg(feature = "drivers")]
mod report;
#[cfg(feature = "drivers")]
mod rule;
#[cfg(feature = "drivers")]
mod save;
#[cfg(feature = "drivers")]
mod shrink;
#[cfg(feature = "drivers")]
mod sketch;
#[cfg(feature = "drivers")]
mod template;
#[cfg(feature = "drivers")]
mod walk;

#[cfg(feature = "drivers")]
pub use command::run;
#[cfg(feature = "drivers")]
use command::{FINDINGS, Failure, INCOMPLETE};
