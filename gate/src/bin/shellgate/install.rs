//! `shellgate install` and `uninstall`, as far as they are the same for every agent.

use std::path::PathBuf;
use std::{env, fs, io};

use crate::arguments::{InstallOptions, Target};
use crate::backstop::session;
use crate::hosts::HOST;
use crate::machine::Machine;
use crate::places;

pub(crate) fn run(options: &InstallOptions) -> io::Result<u8> {
    let rule = options.rule.lasting()?;
    // A broken policy would block every command.
    rule.load(&Machine::at(None)?)?;
    HOST.install(&options.target, text_of(env::current_exe()?)?, rule.policy)?;
    Ok(0)
}

/// A session that is still running finds the real programs further along its PATH.
pub(crate) fn undo(target: &Target) -> io::Result<u8> {
    HOST.uninstall(target)?;
    if !target.dry_run {
        let project = (target.project || target.local).then(|| fs::canonicalize("."));
        session::remove_all(project.transpose()?.as_deref())?;
    }
    Ok(0)
}

fn text_of(path: PathBuf) -> io::Result<String> {
    path.into_os_string().into_string().map_err(|path| {
        let path = places::show(path.as_ref());
        io::Error::other(format!("{path} is not UTF-8, so settings cannot name it"))
    })
}
