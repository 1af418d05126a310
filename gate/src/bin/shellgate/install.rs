//! `shellgate install` and `uninstall`, as far as they are the same for every agent.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::arguments::{Agents, InstallOptions, Rule, UninstallOptions};
use crate::backstop::session;
use crate::hosts::{self, Host, Setup, SharedPolicy};
use crate::machine::Machine;
use crate::{FAILURE, kept, places};

const SHARED: &str = "The hook names no path of this machine, so you can commit it. Whoever has no \
    `shellgate` on PATH is blocked until they do.";

pub(crate) fn run(options: &InstallOptions) -> io::Result<u8> {
    let rule = options.rule.lasting()?;
    // A broken policy would block every command.
    rule.load(&Machine::at(None)?)?;
    let program = env::current_exe()?;
    let shared = options.target.project.then(|| shared(&program, &rule));
    let note = shared.as_ref().map(|shared| match shared {
        Ok(_) => SHARED.to_owned(),
        Err(remedy) => format!(
            "This file is usually shared, and the hook names a path on this machine. For one that \
             you can commit, {remedy} and install again. With --local it is yours alone."
        ),
    });
    let setup = match shared {
        Some(Ok(setup)) => setup,
        _ => Setup::Personal {
            program: text_of(lasting(program, options.target.dry_run)?)?,
            policy: rule.policy,
        },
    };
    let mut is_changed = false;
    let status = for_each(&options.agents, |host| {
        is_changed |= host.install(&options.target, setup.clone())?;
        Ok(())
    })?;
    let agent = options.agents.agent.as_ref();
    let agent = agent.map(|it| format!(" --agent {it}")).unwrap_or_default();
    let advice = is_changed.then(|| format!("Run `shellgate doctor{agent}` to see that it works."));
    for line in note.into_iter().chain(advice) {
        writeln!(io::stdout(), "{line}")?;
    }
    Ok(status)
}

/// The path under which a hook will go on finding this binary.
fn lasting(program: PathBuf, dry_run: bool) -> io::Result<PathBuf> {
    if !kept::is_needed_for(&program) {
        return Ok(program);
    }
    let copy = kept::path()?;
    kept::refresh(&program, &copy, dry_run)?;
    Ok(copy)
}

/// One agent's broken file does not keep the others from their hook. Returns the exit status.
fn for_each(
    agents: &Agents,
    mut change: impl FnMut(&dyn Host) -> io::Result<()>,
) -> io::Result<u8> {
    let hosts = agents.chosen()?;
    if let [only] = hosts.as_slice() {
        return change(*only).map(|()| 0);
    }
    let mut status = 0;
    for host in hosts {
        writeln!(io::stdout(), "{}:", host.names().agent)?;
        if let Err(error) = change(host) {
            writeln!(io::stderr(), "shellgate: {error}")?;
            status = FAILURE;
        }
    }
    Ok(status)
}

/// A hook for every clone of the project, if it would work in this one. An error is what to do first.
fn shared(program: &Path, rule: &Rule) -> Result<Setup, &'static str> {
    let project = places::real_path(".".as_ref());
    if !is_on_path(&places::real_path(program), &project) {
        return Err("make this binary the `shellgate` on PATH");
    }
    let Some(choice) = &rule.policy else {
        return Ok(Setup::Shared(None));
    };
    if rule.preset().is_some() {
        return Ok(Setup::Shared(Some(SharedPolicy::Preset(choice.clone()))));
    }
    // The file itself may be a link, which is committed under its own name.
    let file = Path::new(choice);
    let folder = places::real_path(file.parent().unwrap_or(file));
    let inside = folder
        .strip_prefix(&project)
        .map_err(|_| "move the policy into the project")?;
    let parts = inside.iter().chain(file.file_name());
    let parts: Vec<_> = parts.map(|it| it.to_string_lossy()).collect();
    let path = parts.join("/");
    if !path
        .chars()
        .all(|it| it.is_alphanumeric() || " /._-".contains(it))
    {
        return Err("give the policy a path of letters, digits and `._-`");
    }
    Ok(Setup::Shared(Some(SharedPolicy::File(path))))
}

/// `uvx` and `npx` put a folder on PATH for one run only, and that does not count.
fn is_on_path(program: &Path, project: &Path) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    let lasting = env::split_paths(&path).filter(|it| !kept::is_transient(it));
    let path = env::join_paths(lasting).unwrap_or_default();
    places::locate_in(&path, "shellgate", project).is_some_and(|it| it == program)
}

/// A session that is still running finds the real programs further along its PATH.
pub(crate) fn undo(UninstallOptions { agents, target }: &UninstallOptions) -> io::Result<u8> {
    for_each(agents, |host| {
        host.uninstall(target)?;
        if !target.dry_run && host.names().id == hosts::DEFAULT.names().id {
            let project = (target.project || target.local).then(|| fs::canonicalize("."));
            session::remove_all(project.transpose()?.as_deref())?;
        }
        Ok(())
    })
}

fn text_of(path: PathBuf) -> io::Result<String> {
    path.into_os_string().into_string().map_err(|path| {
        let path = places::show(path.as_ref());
        io::Error::other(format!("{path} is not UTF-8, so settings cannot name it"))
    })
}
