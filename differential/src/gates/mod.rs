//! The gates that can be compared. Each kind has a file of its own.

mod answer;
mod backstop;
mod current;
mod disk;

#[cfg(feature = "drivers")]
mod baseline;
#[cfg(feature = "drivers")]
mod hook;
#[cfg(feature = "drivers")]
mod open;
#[cfg(feature = "drivers")]
mod repository;
#[cfg(feature = "drivers")]
mod revision;
#[cfg(feature = "drivers")]
mod stand_in;

use anyhow::Result;
use shellgate_cases::Case;
use shellgate_oracles::Evidence;

pub use answer::Answer;
pub use backstop::{BACKSTOP, INSPECTION, Reception};
pub use current::{Current, shell_of};
pub use disk::Disk;
#[cfg(feature = "drivers")]
pub(crate) use {
    hook::Hook,
    open::{open, takes_policy},
    repository::Repository,
};

/// A verdict as `shellgate check --batch` writes it, or why the gate gave none.
pub type Record = Result<serde_json::Value, &'static str>;

/// Passes or denies cases.
pub trait Gate: Sync {
    /// The gate as `--old` and `--new` take it, with nothing left to resolve.
    fn name(&self) -> String;

    /// # Errors
    ///
    /// Only the lab's own. What goes wrong with the gate is an [`Answer::Failed`].
    fn decide(&self, case: &Case) -> Result<Answer>;

    /// # Errors
    ///
    /// As for [`Self::decide`], or if it is no build of shellgate.
    fn record(&self, _case: &Case) -> Result<Record> {
        anyhow::bail!("`{}` gives no whole verdict records", self.name())
    }

    /// What its backstop does with a call among the case's files.
    ///
    /// # Errors
    ///
    /// As for [`Self::decide`].
    fn receive(&self, _case: &Case, _call: &[String]) -> Result<Reception> {
        Ok(Reception::Missed)
    }

    /// The answer of the hook and the backstop together, on a case with files that the hook has
    /// passed and that made the forbidden calls in `ran`. `None` if the hook's answer stands.
    ///
    /// # Errors
    ///
    /// As for [`Self::decide`].
    fn backstop(&self, case: &Case, ran: &[Evidence]) -> Result<Option<Answer>> {
        backstop::answer(case, ran, |call| self.receive(case, call))
    }

    /// Whether each answer costs a new process.
    fn is_slow(&self) -> bool {
        false
    }
}
