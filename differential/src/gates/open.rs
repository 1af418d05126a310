//! Opens a gate by the name that the command line gives it.

use std::time::Duration;

use anyhow::{Result, bail};

use super::baseline::Baseline;
use super::revision::Revision;
use super::{Current, Gate, Hook};
use crate::rule::Rule;

/// Whether [`open`] can hold the gate to a rule other than the one that it comes with.
pub(crate) fn takes_policy(name: &str) -> bool {
    name != "baseline" && !name.starts_with("cmd:")
}

pub(crate) fn open(name: &str, rule: &Rule, timeout: Duration) -> Result<Box<dyn Gate>> {
    Ok(match (name, name.split_once(':')) {
        ("baseline", _) => Box::new(Baseline::new()?),
        ("current", _) => Box::new(Current::whole(rule.policy.clone())),
        (_, Some(("without", launcher))) => {
            Box::new(Current::without(rule.policy.clone(), launcher)?)
        }
        (_, Some(("rev", revision))) => Box::new(Revision::build(revision, rule, timeout)?),
        (_, Some(("bin", path))) => Box::new(Revision::built(path, rule, timeout)?),
        (_, Some(("cmd", command))) if !command.trim().is_empty() => {
            Box::new(Hook::new(command, timeout))
        }
        _ => bail!(
            "`{name}` is no gate: use current, baseline, rev:REV, bin:PATH, cmd:COMMAND or without:LAUNCHER"
        ),
    })
}
