//! Finds and opens the files behind a path.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::iter;
use std::path::Path;
use std::sync::Arc;

use walkdir::WalkDir;

use crate::Item;
use crate::case_file::CaseFile;
use crate::json_lines::{Format, JsonLines};
use crate::logs::SessionLog;

type Items = Box<dyn Iterator<Item = Item> + Send>;

/// Streams a case file, which may be a pipe, or every `*.jsonl` under a folder, sorted by name.
pub fn read_cases(path: &Path) -> impl Iterator<Item = Item> + Send + use<> {
    read::<CaseFile>(path, &[".jsonl"])
}

/// Streams the shell calls of a Claude Code transcript or a Codex rollout, which may be a pipe, or
/// of every `*.jsonl` and `*.jsonl.zst` under a folder, sorted by name.
pub fn read_logs(path: &Path) -> impl Iterator<Item = Item> + Send + use<> {
    read::<SessionLog>(path, &[".jsonl", ".jsonl.zst"])
}

/// Reads the text of a case file, with `name` as its path.
#[must_use]
pub fn parse_cases(name: &str, text: &str) -> Vec<Item> {
    JsonLines::<_, CaseFile>::new(Path::new(name).into(), text.as_bytes()).collect()
}

/// Reads the bytes of a session log, with `name` as its path.
#[must_use]
pub fn parse_logs(name: &str, bytes: &[u8]) -> Vec<Item> {
    JsonLines::<_, SessionLog>::new(Path::new(name).into(), bytes).collect()
}

fn read<F: Format + 'static>(path: &Path, endings: &'static [&str]) -> Items {
    if !path.is_dir() {
        return read_file::<F>(path);
    }
    let mut files = files_under(path, endings).peekable();
    if files.peek().is_none() {
        let cause = format!("a folder without any *{} file", endings.join(" or *"));
        return unusable(path, cause);
    }
    let folder = path.to_owned();
    Box::new(files.flat_map(move |file| match file {
        Ok(file) => read_file::<F>(file.path()),
        Err(error) => {
            let cause = error.io_error().map_or(error.to_string(), cannot_be_read);
            unusable(error.path().unwrap_or(&folder), cause)
        }
    }))
}

/// Links to folders are not followed, so none can loop. A pipe is left out, as it might never end,
/// but a broken link stays in, to be reported.
fn files_under(
    folder: &Path,
    endings: &'static [&str],
) -> impl Iterator<Item = walkdir::Result<walkdir::DirEntry>> + use<> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        endings.iter().any(|ending| name.ends_with(ending))
            && entry.path().metadata().map_or(true, |it| it.is_file())
    };
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    entries.filter(move |entry| entry.as_ref().map_or(true, is_wanted))
}

fn read_file<F: Format + 'static>(path: &Path) -> Items {
    match open(path) {
        Ok(reader) => Box::new(JsonLines::<_, F>::new(path.into(), reader)),
        Err(error) => unusable(path, cannot_be_read(&error)),
    }
}

fn open(path: &Path) -> io::Result<Box<dyn BufRead + Send>> {
    let file = File::open(path)?;
    let extension = path.extension().unwrap_or_default();
    Ok(if extension.eq_ignore_ascii_case("zst") {
        Box::new(BufReader::new(zstd::Decoder::new(file)?))
    } else {
        Box::new(BufReader::new(file))
    })
}

fn cannot_be_read(error: &io::Error) -> String {
    format!("cannot be read: {error}")
}

fn unusable(path: &Path, cause: String) -> Items {
    let path = Arc::from(path);
    Box::new(iter::once(Item::UnusableFile { path, cause }))
}
