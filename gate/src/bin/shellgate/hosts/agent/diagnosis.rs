//! Finds an agent's hooks of ours, tries them, and asks its table what could switch them off.

use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::{env, io};

use serde_json::Value;

use super::{Agent, Launch, backstop, entries, install};
use crate::doctor::{self, Answer, Report};
use crate::hosts::Host;
use crate::{FAILURE, places};

const SECONDS: f64 = 10.0;

/// A hook of ours, and the places around it.
pub(crate) struct Found<'a> {
    pub(crate) file: &'a Path,
    pub(crate) launch: &'a Launch,
    pub(crate) project: &'a Path,
    pub(crate) user_folder: PathBuf,
    /// Whether the file is the project's, and not the user's.
    pub(crate) is_in_project: bool,
}

/// A file of settings, or null if it is missing or broken.
pub(crate) fn read_json(path: &Path) -> Value {
    let text = install::read(path).ok().flatten().unwrap_or_default();
    entries::parse(&text, true)
        .ok()
        .and_then(|it| it.to_serde_value())
        .unwrap_or_default()
}

pub(crate) fn read_toml(path: &Path) -> Value {
    toml::from_str(&install::read(path).ok().flatten().unwrap_or_default()).unwrap_or_default()
}

/// The first of the files that has a value at this pointer, with that value.
pub(crate) fn json_at<'p>(files: &'p [PathBuf], pointer: &str) -> Option<(&'p Path, Value)> {
    files
        .iter()
        .find_map(|it| Some((it.as_path(), read_json(it).pointer(pointer)?.clone())))
}

pub(super) fn diagnose(agent: &Agent, report: &mut Report) -> io::Result<()> {
    let here = env::current_dir()?;
    let (project, user_folder) = (agent.project_of(&here), agent.user_folder()?);
    let install = format!("`shellgate install --agent {}`", agent.names.id);
    let mut has_hook = false;
    for file in agent.files(project) {
        let read = install::read(&file)
            .and_then(|text| Ok((agent.wiring.launches(text.as_deref())?, text)));
        let (launches, text) = match read {
            Ok(read) => read,
            Err(error) => {
                report.heading(&format!("Settings in {}", file.display()));
                report.problem(&error.to_string());
                continue;
            }
        };
        for launch in &launches {
            has_hook = true;
            report.heading(&format!("Hook in {}", file.display()));
            report.fact(&launch.line());
            if agent
                .wiring
                .with(text.as_deref(), Some(launch))
                .is_ok_and(|it| it != text)
            {
                report.problem(&format!(
                    "it is not as {install} writes it, and may miss calls; run that again"
                ));
            }
            let is_in_project = file != user_folder.join(agent.user_file);
            let found = Found {
                file: &file,
                launch,
                project,
                user_folder: user_folder.clone(),
                is_in_project,
            };
            (agent.examine)(&found, report);
            match vet(&found) {
                Ok(launch) => try_launch(
                    agent,
                    &Found {
                        launch: &launch,
                        ..found
                    },
                    report,
                )?,
                Err(cause) => report.problem(cause),
            }
        }
    }
    if has_hook && cfg!(windows) {
        report.warning("this wiring was never tried on Windows; see with --live that it holds");
    }
    if !has_hook {
        report.heading("Hook");
        report.problem(&format!(
            "none is installed for {}; run {install}",
            agent.names.agent
        ));
    }
    Ok(())
}

/// The launch by its program's real path, or why it is not tried. A cloned project could otherwise
/// have the doctor run a program of its own.
fn vet(found: &Found<'_>) -> Result<Launch, &'static str> {
    let (launch, project) = (found.launch, found.project);
    let real = places::locate(&launch.program, project)
        .ok_or("its program is missing; run `shellgate install` again, or put it on PATH")?;
    let is_foreign = if found.is_in_project {
        places::is_foreign(&real, places::repository(project).unwrap_or(project))
    } else {
        real.starts_with(places::real_path(project))
            && !places::is_this_program(&real)
            && places::home().is_ok_and(|home| home != project)
    };
    if is_foreign {
        return Err("its program, or a link to it, lies in the project, so it is not tried");
    }
    let pinned = real.to_string_lossy().into_owned();
    Ok(Launch {
        program: if found.is_in_project {
            pinned
        } else {
            launch.program.clone()
        },
        arguments: launch.arguments.clone(),
    })
}

fn try_launch(agent: &Agent, found: &Found<'_>, report: &mut Report) -> io::Result<()> {
    let (launch, project) = (found.launch, found.project);
    let file = launch
        .policy()
        .filter(|it| it.starts_with("./"))
        .map(|it| project.join(it).to_string_lossy().into_owned());
    let Some(policy) = doctor::examine_policy(file.as_deref().or(launch.policy()), report)? else {
        return Ok(());
    };
    let ask = |command: &str| {
        doctor::run_hook(
            launch.command(project),
            &(agent.sample)(command, project).to_string(),
            SECONDS,
            None,
            answer,
        )
    };
    // A question becomes a denial in most of these clients, which the probe accepts.
    if doctor::try_hook(ask, &policy, report)? {
        backstop::examine(agent, found, &policy, report)?;
    }
    Ok(())
}

fn answer(status: ExitStatus, output: &str, errors: &str) -> Answer {
    match status.code() {
        Some(0) if output.trim().is_empty() => Answer::Pass,
        Some(0) => Answer::Ask,
        Some(code) if code == i32::from(FAILURE) => {
            Answer::Deny(errors.lines().next().unwrap_or_default().to_owned())
        }
        _ => Answer::Failed(format!("ends with {status}")),
    }
}
