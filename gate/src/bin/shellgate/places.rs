//! The user's folders, and reading the files in them that are no part of a decision.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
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

/// The whole of a regular file, or `None` if nothing is there.
pub(crate) fn read(path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    use io::ErrorKind::{NotADirectory, NotFound};

    // Opening a FIFO waits for a writer.
    let metadata = match fs::metadata(path) {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => return Ok(None),
        metadata => metadata?,
    };
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > limit {
        let limit = limit >> 20;
        return Err(io::Error::other(format!("it is over {limit} MiB long")));
    }
    let mut bytes = Vec::new();
    fs::File::open(path)?
        .take(metadata.len())
        .read_to_end(&mut bytes)?;
    Ok(Some(bytes))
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
