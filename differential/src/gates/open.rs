//! Opens a gate by the name that the command line gives it.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use shellgate::Policy;

use super::baseline::Baseline;
use super::revision::{self, Revision};
use super::{Current, Disk, Gate, Hook};
use crate::rule::Rule;

/// Whether [`open`] can hold the gate to a rule other than the one that it comes with.
pub(crate) fn takes_policy(name: &str) -> bool {
    name != "baseline" && !name.starts_with("cmd:")
}

/// Only an exact comparison has a `disk`, and it takes only a gate that gives whole records.
pub(crate) fn open(
    name: &str,
    rule: &Rule,
    disk: Option<&Disk>,
    timeout: Duration,
) -> Result<Box<dyn Gate>> {
    let policy = || match disk {
        // As in the binary, the folder's own policy file tightens the rule.
        Some(disk) => Ok(Policy::load(Some(&rule.choice), disk)?),
        None => rule.policy(),
    };
    let built = |name, binary| {
        rule.policy()?;
        anyhow::Ok(Box::new(Revision::new(name, binary, rule, disk, timeout)))
    };
    Ok(match (name, name.split_once(':')) {
        ("current", _) => Box::new(Current::whole(policy()?).on(disk)),
        (_, Some(("without", launcher))) => {
            Box::new(Current::without(policy()?, launcher)?.on(disk))
        }
        (_, Some(("rev", revision))) => {
            let (commit, binary) = revision::build(revision)?;
            built(format!("rev:{commit}"), binary)?
        }
        (_, Some(("bin", path))) => {
            let binary = fs::canonicalize(path).with_context(|| format!("cannot find {path}"))?;
            built(name.to_owned(), binary)?
        }
        _ if disk.is_some() => bail!(
            "`{name}` gives no whole verdict records: with --exact, --old and --new are \
             current, rev:REV, bin:PATH or without:LAUNCHER"
        ),
        ("baseline", _) => Box::new(Baseline::new(&rule.patterns)?),
        (_, Some(("cmd", command))) if !command.trim().is_empty() => {
            Box::new(Hook::new(command, timeout))
        }
        _ => bail!(
            "`{name}` is no gate: use current, baseline, rev:REV, bin:PATH, cmd:COMMAND or without:LAUNCHER"
        ),
    })
}
