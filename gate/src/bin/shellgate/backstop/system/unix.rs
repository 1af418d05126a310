//! On Linux and macOS the stand-in is a symbolic link, and a process can become another program.

use std::ffi::{OsStr, OsString};
use std::os::unix::fs::{MetadataExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, io};

/// Files get their times from a clock that lags by up to this much.
pub(crate) const CLOCK_TICK: Duration = Duration::from_millis(10);

/// The command for a program's name, as a shell with these folders on its PATH would start it.
pub(crate) fn command(name: &OsStr, _folders: &[PathBuf]) -> Command {
    Command::new(name)
}

/// Returns only if the command cannot be started.
pub(crate) fn replace(command: &mut Command) -> io::Error {
    command.exec()
}

/// Whether the process `id` is the command by which the process `first` has replaced itself.
pub(crate) fn has_replaced(id: u32, first: u32) -> bool {
    id == first
}

/// Gives the command the arguments of this process.
pub(crate) fn pass_arguments(command: &mut Command) {
    command.args(env::args_os().skip(1));
}

/// Each list of words that a program may take those arguments for.
pub(crate) fn readings() -> Vec<Vec<String>> {
    let words = env::args_os().skip(1);
    vec![words.map(|it| it.to_string_lossy().into_owned()).collect()]
}

/// The variables of this process, by the names under which git looks for them.
pub(crate) fn variables() -> impl Iterator<Item = (OsString, OsString)> {
    env::vars_os()
}

/// The folder that git takes for the user's home.
pub(crate) fn git_home() -> Option<PathBuf> {
    let home = env::var_os("HOME");
    home.filter(|it| !it.is_empty()).map(Into::into)
}

/// Whether the file at this path is started by this name.
pub(crate) fn is_named(path: &Path, name: &str) -> bool {
    path.ends_with(name)
}

pub(crate) fn is_other_program(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| {
        let own = env::current_exe().and_then(fs::metadata);
        let is_own = own.is_ok_and(|it| (it.dev(), it.ino()) == (file.dev(), file.ino()));
        file.is_file() && file.mode() & 0o111 != 0 && !is_own
    })
}

/// The path by which this process was started, with no link followed.
#[cfg(target_os = "linux")]
pub(crate) fn started_from() -> Option<PathBuf> {
    rustix::param::linux_execfn().to_str().ok().map(Into::into)
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn started_from() -> Option<PathBuf> {
    env::current_exe().ok()
}

/// Makes `link` start this binary, in one step.
pub(crate) fn link_to_self(folder: &Path, link: &Path) -> io::Result<()> {
    let new = tempfile::Builder::new().make_in(folder, |it| symlink(env::current_exe()?, it))?;
    Ok(new.into_temp_path().persist(link)?)
}

/// A folder as bash has it in PATH.
pub(crate) fn for_bash(folder: &str) -> String {
    folder.to_owned()
}
