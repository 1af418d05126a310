//! On Windows the stand-in is a hard link or a copy, and waits for the program that it starts.

use std::ffi::{OsStr, OsString};
use std::os::windows::process::CommandExt;
use std::path::{self, Path, PathBuf};
use std::process::{self, Command};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs, io};

use signal_hook::consts::{SIGBREAK, SIGINT};

use super::command_line;
use crate::backstop::processes;
use crate::places;

pub(crate) const CLOCK_TICK: Duration = Duration::from_millis(16);

/// npm installs a client as a batch file, and the standard library looks only for the first.
const EXTENSIONS: [&str; 3] = ["exe", "cmd", "bat"];

pub(crate) fn command(name: &OsStr, folders: &[PathBuf]) -> Command {
    let is_bare = !name.to_string_lossy().contains(path::is_separator);
    let stems = folders.iter().filter(|it| is_bare && it.is_absolute());
    let mut files =
        stems.flat_map(|it| EXTENSIONS.map(|end| it.join(name).with_added_extension(end)));
    Command::new(files.find(|it| it.is_file()).unwrap_or_else(|| name.into()))
}

pub(crate) fn replace(command: &mut Command) -> io::Error {
    // Every process of the console gets Ctrl-C, and whether it ends the work is up to the child.
    for signal in [SIGINT, SIGBREAK] {
        _ = signal_hook::flag::register(signal, Arc::default());
    }
    match command.status() {
        Ok(status) => process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}

/// The command is a child, or for a batch file the child of a cmd.
pub(crate) fn has_replaced(id: u32, first: u32) -> bool {
    id == first
        || processes::lineage_of(id)
            .take(2)
            .any(|it| it.parent == Some(first) && (it.id == id || is_named(&it.name, "cmd")))
}

pub(crate) fn pass_arguments(command: &mut Command) {
    match command_line::own() {
        Some(line) => command.raw_arg(line),
        None => command.args(env::args_os().skip(1)),
    };
}

pub(crate) fn readings() -> Vec<Vec<String>> {
    let words = env::args_os().skip(1);
    let mut readings = vec![words.map(|it| it.to_string_lossy().into_owned()).collect()];
    readings.extend(
        command_line::own()
            .as_deref()
            .map(command_line::split_as_msvcrt),
    );
    readings.dedup();
    readings
}

/// Names have no letter case. Git Bash sets `HOME` to what git would take anyway, which is no change.
pub(crate) fn variables() -> impl Iterator<Item = (OsString, OsString)> {
    let given = env::vars_os().map(|(name, value)| (name.to_ascii_uppercase(), value));
    let home = git_home().map(|it| ("HOME".into(), places::real_path(&it).into()));
    given.filter(|it| it.0 != "HOME").chain(home)
}

pub(crate) fn git_home() -> Option<PathBuf> {
    let given = |name| env::var_os(name).filter(|it| !it.is_empty());
    let on_drive = || {
        let folder = OsString::from_iter([given("HOMEDRIVE")?, given("HOMEPATH")?]);
        Path::new(&folder).is_dir().then_some(folder)
    };
    let home = given("HOME").or_else(on_drive);
    home.or_else(|| given("USERPROFILE")).map(Into::into)
}

pub(crate) fn is_named(path: &Path, name: &str) -> bool {
    path.file_stem()
        .is_some_and(|it| it.eq_ignore_ascii_case(name))
}

pub(crate) fn is_other_program(path: &Path) -> bool {
    let is_own = |own: PathBuf| places::real_path(&own) == places::real_path(path);
    path.is_file() && !started_from().is_some_and(is_own)
}

pub(crate) fn started_from() -> Option<PathBuf> {
    env::current_exe().ok()
}

/// A symbolic link takes a privilege, and a hard link cannot leave its volume.
pub(crate) fn link_to_self(folder: &Path, link: &Path) -> io::Result<()> {
    let own = env::current_exe()?;
    let make = |new: &Path| match fs::hard_link(&own, new) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => fs::copy(&own, new).map(drop),
        outcome => outcome,
    };
    let new = tempfile::Builder::new().make_in(folder, make)?;
    match new.into_temp_path().persist(link) {
        // One that is running cannot be replaced, and serves as well.
        Err(error) if !link.is_file() => Err(error.into()),
        _ => Ok(()),
    }
}

/// Git Bash has the drive `C:` at `/c`.
pub(crate) fn for_bash(folder: &str) -> String {
    let folder = folder.replace(r"\\?\UNC\", r"\\").replace(r"\\?\", "");
    let folder = folder.replace('\\', "/");
    match folder.split_once(':') {
        Some((drive, rest)) => format!("/{}{rest}", drive.to_ascii_lowercase()),
        None => folder,
    }
}
