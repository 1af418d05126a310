//! The gates that can be compared. Each kind has a file of its own.

mod baseline;
mod current;
mod exact;
mod hook;
mod repository;
mod revision;

use std::time::Duration;

use anyhow::{Result, bail};
use shellgate_cases::Case;

use crate::rule::Rule;
use crate::vocabulary::Answer;
pub(crate) use current::shell_of;
pub(crate) use exact::{Disk, ExactGate, Record, open_exact};
pub(crate) use hook::Hook;
pub(crate) use repository::Repository;

pub(crate) trait Gate: Sync {
    /// The gate as `--old` and `--new` take it, with nothing left to resolve.
    fn name(&self) -> String;

    /// An error is the lab's own. What goes wrong with the gate is an [`Answer::Failed`].
    fn decide(&self, case: &Case) -> Result<Answer>;

    /// Whether each answer costs a new process.
    fn is_slow(&self) -> bool {
        false
    }
}

/// Whether [`open`] can hold the gate to a rule other than the one that it comes with.
pub(crate) fn takes_policy(name: &str) -> bool {
    name != "baseline" && !name.starts_with("cmd:")
}

pub(crate) fn open(name: &str, rule: &Rule, timeout: Duration) -> Result<Box<dyn Gate>> {
    Ok(match (name, name.split_once(':')) {
        ("baseline", _) => Box::new(baseline::Baseline::new()?),
        ("current", _) => Box::new(current::Current::whole(rule)),
        (_, Some(("without", launcher))) => Box::new(current::Current::without(rule, launcher)?),
        (_, Some(("rev", revision))) => {
            Box::new(revision::Revision::build(revision, rule, timeout)?)
        }
        (_, Some(("bin", path))) => Box::new(revision::Revision::built(path, rule, timeout)?),
        (_, Some(("cmd", command))) if !command.trim().is_empty() => {
            Box::new(hook::Hook::new(command, timeout))
        }
        _ => bail!(
            "`{name}` is no gate: use current, baseline, rev:REV, bin:PATH, cmd:COMMAND or without:LAUNCHER"
        ),
    })
}
