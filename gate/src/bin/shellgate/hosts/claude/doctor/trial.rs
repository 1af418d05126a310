//! Examines one installed hook: whether the host would heed it, and whether it answers rightly.

use std::{io, path};

use super::probe::Probe;
use crate::doctor::{self, Report};
use crate::hosts::claude::installed::{Installed, Layers};
use crate::hosts::claude::settings::Scope;
use crate::places::{is_foreign, locate};

pub(super) fn works(hook: &Installed, layers: &Layers, report: &mut Report) -> io::Result<bool> {
    let probe = Probe::new(hook, &layers.project);
    let policy = doctor::examine_policy(probe.policy().as_deref(), report)?;
    // Only a warning, as another hook may do this one's work.
    if let Some(cause) = hook.why_unheeded(layers) {
        report.warning(&cause);
        return Ok(false);
    }
    let probe = match vet(probe, hook, layers) {
        Ok(probe) => probe,
        Err(cause) => {
            report.problem(&cause);
            return Ok(false);
        }
    };
    if hook.handler.on_failure.as_deref() != Some("block") {
        report.warning("without \"onFailure\": \"block\", a command runs if the hook times out");
    }
    let Some(policy) = policy else {
        return Ok(false);
    };
    doctor::try_hook(|command| probe.ask(command), &policy, report)
}

/// A way to start the hook, or why it is not tried.
pub(super) fn vetted<'a>(hook: &'a Installed, layers: &'a Layers) -> Result<Probe<'a>, String> {
    hook.why_unheeded(layers)
        .map_or_else(|| vet(Probe::new(hook, &layers.project), hook, layers), Err)
}

/// An error says why the hook is not tried.
fn vet<'a>(probe: Probe<'a>, hook: &Installed, layers: &Layers) -> Result<Probe<'a>, String> {
    let program = probe.program();
    let real = locate(&program, &layers.project).ok_or_else(|| {
        if program.contains(path::is_separator) {
            format!("{program} is missing; run `shellgate install` again")
        } else {
            format!("{program} is missing from PATH; put it into one of the folders there")
        }
    })?;
    if hook.plugin_root.is_some() || matches!(hook.scope, Scope::User | Scope::Managed) {
        return Ok(probe);
    }
    if is_foreign(&real, &layers.repository) {
        return Err(format!(
            "{program} comes with the project, so it is not tried; if you trust it, run its own \
             `doctor`"
        ));
    }
    Ok(probe.pinned_to(real))
}
