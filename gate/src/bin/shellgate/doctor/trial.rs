//! Examines one installed hook: whether the host would heed it, and whether it answers rightly.

use std::env::consts::EXE_SUFFIX;
use std::path::{self, Path, PathBuf};
use std::{env, fs, io};

use shellgate::{Policy, Request, Shell, Verdict, decide};

use super::layers::Layers;
use super::probe::{Answer, Probe};
use super::report::Report;
use super::rule;
use super::survey::Installed;
use crate::settings::Scope;
use crate::settings::wiring::is_named_shellgate;

/// No preset has this subcommand, and no shape of the user's is likely to.
const FORBIDDEN: &str = "git doctor-probe";
const HARMLESS: &str = "echo hello";

pub(super) fn works(hook: &Installed, layers: &Layers, report: &mut Report) -> io::Result<bool> {
    let probe = Probe::new(hook, &layers.project);
    let policy = rule::examine(probe.policy().as_deref(), report)?;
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
    let outcomes = [
        stops(&probe.ask(FORBIDDEN)?, &policy),
        passes(&probe.ask(HARMLESS)?),
    ];
    for outcome in &outcomes {
        match outcome {
            Ok(text) => report.ok(text),
            Err(text) => report.problem(text),
        }
    }
    Ok(outcomes.iter().all(Result::is_ok))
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

fn stops(answer: &Answer, policy: &Policy) -> Result<String, String> {
    let expected = decide(policy, &Request::new(Shell::Bash, FORBIDDEN));
    match answer {
        Answer::Deny(_) => Ok(format!("it denies `{FORBIDDEN}`")),
        Answer::Ask if matches!(expected, Verdict::Ask(_)) => Ok(format!(
            "it asks you about `{FORBIDDEN}`, as the policy says"
        )),
        Answer::Ask => Err(format!(
            "it only asks about `{FORBIDDEN}`, which the policy denies"
        )),
        Answer::Pass => Err(format!("it lets `{FORBIDDEN}` run")),
        Answer::Failed(cause) => Err(format!("on `{FORBIDDEN}` it {cause}")),
    }
}

fn passes(answer: &Answer) -> Result<String, String> {
    match answer {
        Answer::Pass => Ok(format!("it passes `{HARMLESS}`")),
        Answer::Ask => Err(format!("it asks even about `{HARMLESS}`")),
        Answer::Deny(reason) => Err(format!("it blocks even `{HARMLESS}`: {reason}")),
        Answer::Failed(cause) => Err(format!("on `{HARMLESS}` it {cause}")),
    }
}
