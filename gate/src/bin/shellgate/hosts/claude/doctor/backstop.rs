//! Which of Claude Code's tools would be behind the backstop.

use std::io;

use shellgate::backstop;

use super::trial;
use crate::arguments::Rule;
use crate::backstop::session::Session;
use crate::doctor::{self, Answer, Report};
use crate::hosts::claude::installed::{Installed, Layers};
use crate::machine::Machine;

/// `starters` are our hooks for the start of a session.
pub(super) fn examine(
    starters: &[Installed],
    layers: &Layers,
    report: &mut Report,
) -> io::Result<()> {
    report.heading("Backstop");
    let mut is_in_force = false;
    for hook in starters {
        is_in_force |= works(hook, layers, report)?;
    }
    if is_in_force {
        report.ok("Bash, Monitor: in force");
        report.fact("it outlasts `bash -l`; any other login shell that resets PATH leaves it");
    } else if starters.is_empty() {
        report.warning("Bash, Monitor: not in force; run `shellgate install` again, or update the plugin, to add it");
    } else {
        report.warning("Bash, Monitor: not in force");
    }
    if Session::among(crate::backstop::search_path())
        .is_ok_and(|it| it.iter().any(Session::is_from_run))
    {
        report.ok("PowerShell: in force, as this process is behind `shellgate run`");
    } else {
        report.fact("PowerShell: not in force, unless you start `shellgate run -- claude`");
    }
    Ok(())
}

fn works(hook: &Installed, layers: &Layers, report: &mut Report) -> io::Result<bool> {
    let probe = match trial::vetted(hook, layers) {
        Ok(probe) => probe,
        Err(cause) => {
            report.warning(&cause);
            return Ok(false);
        }
    };
    let policy = probe.policy();
    let policy = match (Rule { policy }).load(&Machine::at(None)?) {
        Ok(policy) if backstop::is_on(&policy) => policy,
        Ok(_) => {
            report.fact("the policy turns it off, with `backstop = false`");
            return Ok(false);
        }
        // The hook's own trial has reported that.
        Err(_) => return Ok(false),
    };
    let scratch = tempfile::tempdir()?;
    let script = scratch.path().join("script.sh");
    match probe.start_session(&script, scratch.path())? {
        Answer::Pass if script.exists() => return doctor::try_backstop(&script, &policy, report),
        Answer::Deny(cause) | Answer::Failed(cause) => {
            report.warning(&format!("it does not start: {cause}"));
        }
        _ => report.warning("it does not start"),
    }
    Ok(false)
}
