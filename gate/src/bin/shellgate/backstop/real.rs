//! Finds the real program, and becomes it.

use std::env;
use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::session::{self, Session};
use super::{shells, system};
use crate::places;

/// What a shell's status says of a program that it cannot start, and of one that is missing.
const UNUSABLE: u8 = 126;
const MISSING: u8 = 127;

pub(crate) fn search_path() -> Vec<PathBuf> {
    // Without the variable, the C library searches these.
    let path = env::var_os("PATH").unwrap_or_else(|| "/bin:/usr/bin".into());
    env::split_paths(&path).collect()
}

/// The real program, with the environment that it would have had without the backstop.
pub(super) struct Real<'a> {
    pub(super) name: &'a str,
    pub(super) sessions: &'a [Session],
    /// The folder in which this process was found.
    pub(super) own_folder: Option<&'a Path>,
}

impl Real<'_> {
    /// What the program starts is its own affair: a hook's calls must not be refused.
    pub(super) fn command(&self) -> io::Result<Command> {
        let missing = || io::Error::new(io::ErrorKind::NotFound, "it is not on PATH");
        let mut command = Command::new(self.find().ok_or_else(missing)?);
        let mut folders = search_path();
        folders.retain(|it| !session::is_session_folder(it));
        if env::var_os("PATH").is_some() {
            command.env("PATH", env::join_paths(folders).map_err(io::Error::other)?);
        }
        let mut startup = env::var_os(shells::STARTUP_VARIABLE);
        for session in self.sessions {
            if startup == Some(shells::startup_value(session).into()) {
                startup = session.startup_file.clone().map(OsString::from);
            }
        }
        match startup {
            Some(file) => command.env(shells::STARTUP_VARIABLE, file),
            None => command.env_remove(shells::STARTUP_VARIABLE),
        };
        command.env_remove(shells::TYPED_VARIABLE);
        Ok(command)
    }

    /// The search goes on behind our own folder, or else in the PATH that the agent started with,
    /// so that no copy or wrapper leads back here.
    fn find(&self) -> Option<PathBuf> {
        let folders = search_path();
        let own = folders
            .iter()
            .rposition(|it| Some(&**it) == self.own_folder);
        let is_elsewhere = own.is_none() && !self.sessions.is_empty();
        let later = folders.iter().skip(own.map_or(0, |at| at + 1));
        let later = later.filter(|_| !is_elsewhere).cloned();
        let first = self.sessions.iter();
        let first = first.flat_map(|it| env::split_paths(&it.search_path));
        later
            .chain(first)
            .filter(|it| !session::is_session_folder(it))
            .map(|it| Path::new(".").join(it).join(file_name(self.name)))
            .find(|it| system::is_other_program(it))
    }
}

pub(super) fn file_name(program: &str) -> String {
    format!("{program}{EXE_SUFFIX}")
}

/// Returns only if the command cannot be started, with the exit status.
pub(super) fn become_process(mut command: Command) -> u8 {
    let error = system::replace(&mut command);
    cannot_start(command.get_program().as_ref(), &error)
}

pub(super) fn cannot_start(program: &Path, error: &io::Error) -> u8 {
    let program = places::show(program);
    _ = writeln!(io::stderr(), "shellgate: cannot start {program}: {error}");
    match error.kind() {
        io::ErrorKind::NotFound => MISSING,
        _ => UNUSABLE,
    }
}
