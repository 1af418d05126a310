//! The gates that can be compared. Each kind has a file of its own.

mod answer;
mod current;

#[cfg(feature = "drivers")]
mod baseline;
#[cfg(feature = "drivers")]
mod exact;
#[cfg(feature = "drivers")]
mod hook;
#[cfg(feature = "drivers")]
mod open;
#[cfg(feature = "drivers")]
mod repository;
#[cfg(feature = "drivers")]
mod revision;

use anyhow::Result;
use shellgate_cases::Case;

pub use answer::Answer;
pub use current::{Current, shell_of};
#[cfg(feature = "drivers")]
pub(crate) use {
    exact::{Disk, ExactGate, Record, open_exact},
    hook::Hook,
    open::{open, takes_policy},
    repository::Repository,
};

/// Passes or denies cases.
pub trait Gate: Sync {
    /// The gate as `--old` and `--new` take it, with nothing left to resolve.
    fn name(&self) -> String;

    /// # Errors
    ///
    /// Only the lab's own. What goes wrong with the gate is an [`Answer::Failed`].
    fn decide(&self, case: &Case) -> Result<Answer>;

    /// Whether each answer costs a new process.
    fn is_slow(&self) -> bool {
        false
    }
}
