//! Examines one installed hook: whether the host would heed it, and whether it answers rightly.

use std::env::consts::EXE_SUFFIX;
use std::path::{self, Path, PathBuf};
use std::{env, fs, io};

use super::layers::Layers;
use super::probe::Probe;
use super::survey::Installed;
use crate::doctor::{self, Report};
use crate::hosts::claude::settings::Scope;
use crate::hosts::claude::settings::wiring::is_named_shellgate;

pub(super) fn works(hook: &Installed, layers: &Layers, report: &mut Report) -> io::Result<bool> {
    let probe = Probe::new(hook, &layers.project);
    let policy = doctor::examine_policy(probe.policy().as_deref(), report)?;
    // Only a warning, as another hook may do this one's work.
    if let Some(cause) = why_unheeded(hook, layers) {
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
    why_unheeded(hook, layers)
        .map_or_else(|| vet(Probe::new(hook, &layers.project), hook, layers), Err)
}

fn why_unheeded(hook: &Installed, layers: &Layers) -> Option<String> {
    let handler = &hook.handler;
    let cause = if let Some(switch) = layers.switched_off(hook.scope) {
        &format!("it is turned off by {switch}")
    } else if handler.is_async {
        "with `async`, it cannot stop a command"
    } else if handler.filter.is_some() {
        "with `if`, it sees only some commands"
    } else if handler.args.is_none() && handler.shell.as_ref().is_some_and(|it| it != "bash") {
        "with that `shell`, its denials can be lost"
    } else {
        return None;
    };
    Some(cause.to_owned())
}

/// An error says why the hook is not tried.
fn vet<'a>(probe: Probe<'a>, hook: &Installed, layers: &Layers) -> Result<Probe<'a>, String> {
    let program = probe.program();
    let real = locate(&program, &layers.project)
        .ok_or_else(|| format!("{program} is missing; run `shellgate install` again"))?;
    if hook.plugin_root.is_some() || matches!(hook.scope, Scope::User | Scope::Managed) {
        return Ok(probe);
    }
    // A cloned project can give any program our name.
    let is_foreign = real.starts_with(real_path(&layers.repository))
        || !is_named_shellgate(&real.to_string_lossy());
    if is_foreign && !env::current_exe().is_ok_and(|it| real_path(&it) == real) {
        return Err(format!(
            "{program} comes with the project, so it is not tried; if you trust it, run its own \
             `doctor`"
        ));
    }
    Ok(probe.pinned_to(real))
}

/// The real path of the file that a program's name leads to.
fn locate(program: &str, project: &Path) -> Option<PathBuf> {
    let folders: Vec<PathBuf> = if program.contains(path::is_separator) {
        vec![PathBuf::new()]
    } else {
        env::split_paths(&env::var_os("PATH")?).collect()
    };
    let names = [program.to_owned(), format!("{program}{EXE_SUFFIX}")];
    let mut files = folders.iter().flat_map(|folder| {
        names
            .iter()
            .map(move |name| project.join(folder).join(name))
    });
    files.find(|it| it.is_file()).map(|it| real_path(&it))
}

fn real_path(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}
