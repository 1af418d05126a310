//! The user's folders, and reading the files in them that are no part of a decision.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsStr;
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};
use std::{env, fs};

use crate::message::escape;

/// A relative folder would depend on where the command runs, so it does not count.
pub(crate) fn folder_in(variable: &str) -> Option<PathBuf> {
    let folder = PathBuf::from(env::var_os(variable)?);
    folder.is_absolute().then_some(folder)
}

pub(crate) fn home() -> io::Result<PathBuf> {
    env::home_dir()
        .filter(|it| it.is_absolute())
        .ok_or_else(|| io::Error::other("the home folder is not known; set HOME"))
}

/// Where programs keep their settings on Windows.
pub(crate) fn roaming_folder() -> Option<PathBuf> {
    cfg!(windows).then(|| folder_in("APPDATA")).flatten()
}

/// The rest of a path that starts in the home folder.
pub(crate) fn in_home(path: &str) -> Option<&str> {
    path.strip_prefix('~')?.strip_prefix(path::is_separator)
}

/// The whole of a regular file, or `None` if nothing is there.
pub(crate) fn read(path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let (file, length) = match open_regular(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        opened => opened?,
    };
    if length > limit {
        let limit = limit >> 20;
        return Err(io::Error::other(format!("it is over {limit} MiB long")));
    }
    let mut bytes = Vec::new();
    file.take(length).read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}

/// A regular file and its length. If nothing is there, the error is of the kind `NotFound`.
pub(crate) fn open_regular(path: &Path) -> io::Result<(fs::File, u64)> {
    // Opening a FIFO waits for a writer, and opening a device can set it off.
    let metadata = fs::metadata(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotADirectory => io::ErrorKind::NotFound.into(),
        _ => error,
    })?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let file = fs::File::open(path)?;
    // Another file may have taken its place since, and the old length would cut that short.
    let length = file.metadata()?.len();
    Ok((file, length))
}

/// The path of `what` as text. An error is safe to print.
pub(crate) fn utf8<'a>(what: &str, path: &'a Path) -> io::Result<&'a str> {
    path.to_str().ok_or_else(|| not_utf8(what, path))
}

/// Whether a path leads nowhere because the host has put U+FFFD for bytes that are not UTF-8.
pub(crate) fn is_altered(path: &Path) -> bool {
    path.ancestors().any(|part| {
        let name = part.file_name().and_then(|it| it.to_str());
        name.is_some_and(|it| it.contains(char::REPLACEMENT_CHARACTER)) && !part.exists()
    })
}

pub(crate) fn not_utf8(what: &str, path: &Path) -> io::Error {
    io::Error::other(format!("the path of {what} is not UTF-8: {}", show(path)))
}

/// A path that is safe to print.
pub(crate) fn show(path: &Path) -> String {
    escape(&path.to_string_lossy())
}

/// Puts the path before an error, and makes it safe to print.
pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::other(format!("{}: {}", show(path), escape(&error.to_string())))
}

/// The real path of the file that a program's name leads to.
pub(crate) fn locate(program: &str, project: &Path) -> Option<PathBuf> {
    locate_in(&env::var_os("PATH").unwrap_or_default(), program, project)
}

/// The same with another value of `PATH`.
pub(crate) fn locate_in(search: &OsStr, program: &str, project: &Path) -> Option<PathBuf> {
    let folders: Vec<PathBuf> = if program.contains(path::is_separator) {
        vec![PathBuf::new()]
    } else if search.is_empty() {
        return None;
    } else {
        env::split_paths(search).collect()
    };
    let names = [program.to_owned(), format!("{program}{EXE_SUFFIX}")];
    let mut files = folders.iter().flat_map(|folder| {
        names
            .iter()
            .map(move |name| project.join(folder).join(name))
    });
    files.find(|it| it.is_file()).map(|it| real_path(&it))
}

pub(crate) fn real_path(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// The root of the repository that holds a folder.
pub(crate) fn repository(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|it| it.join(".git").exists())
}

pub(crate) fn is_named_shellgate(program: &str) -> bool {
    let name = program.rsplit(['/', '\\']).next().unwrap_or(program);
    name == "shellgate" || name.eq_ignore_ascii_case("shellgate.exe")
}

/// Whether the settings of a cloned project could have chosen what the program at a real path does.
/// They can bring one along, or give our name to a link to any other.
pub(crate) fn is_foreign(program: &Path, repository: &Path) -> bool {
    let is_suspect = program.starts_with(real_path(repository))
        || !is_named_shellgate(&program.to_string_lossy());
    is_suspect && !is_this_program(program)
}

pub(crate) fn is_this_program(real: &Path) -> bool {
    env::current_exe().is_ok_and(|it| real_path(&it) == real)
}

/// A folder that a log names, if it is still there.
pub(crate) fn recorded_folder(folder: Option<&str>) -> Option<&Path> {
    // On Windows, looking at `\\host\share` would call a host that the log's author chose.
    let folder = folder.filter(|it| !it.starts_with(r"\\") && !it.starts_with("//"));
    folder
        .map(Path::new)
        .filter(|it| it.is_absolute() && it.is_dir())
}

// Windows refuses to replace a file that is open.
#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_being_replaced_is_read_whole() {
        let folder = tempfile::tempdir().unwrap();
        let [path, next] = ["policy", "next"].map(|it| folder.path().join(it));
        let texts = ["short", "a longer text"];
        fs::write(&path, texts[0]).unwrap();
        std::thread::scope(|scope| {
            let writer = scope.spawn(|| {
                for text in texts.iter().cycle().take(2000) {
                    fs::write(&next, text).unwrap();
                    fs::rename(&next, &path).unwrap();
                }
            });
            while !writer.is_finished() {
                let text = String::from_utf8(read(&path, 99).unwrap().unwrap()).unwrap();
                assert!(texts.contains(&text.as_str()), "{text}");
            }
        });
    }
}
