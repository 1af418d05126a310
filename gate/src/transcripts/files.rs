//! Finds logs on disk, and hands each to the reader for its kind.

use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};

use super::json_lines::{self, Format, Items, Record};
use super::{Call, SessionLog, opencode};

const ENDINGS: &[&str] = &[".jsonl", ".jsonl.zst", opencode::FILE_NAME];

/// How far into a log its folder is looked for. Agents name it in the first few records.
const MAX_HEAD_LINES: usize = 100;
const MAX_HEAD_BYTES: u64 = 64 << 20;

/// Streams the calls of a log, which may be a pipe, or of every log under a folder, sorted by name.
#[must_use]
pub fn read(path: &Path) -> Items<Call> {
    json_lines::read_each(path, ENDINGS, |file| read_sessions(file, &|_| true))
}

/// The same, but if `path` is a database, only of the sessions that began in a wanted folder.
#[must_use]
pub fn read_sessions(path: &Path, is_wanted: &dyn Fn(&str) -> bool) -> Items<Call> {
    if opencode::is_database(path) {
        Box::new(opencode::read(path, is_wanted).into_iter())
    } else if path.is_dir() {
        read(path)
    } else {
        json_lines::read_file::<SessionLog>(path)
    }
}

/// The logs at or under `store` with a session that began in a wanted folder. What cannot be
/// opened is among them, so that reading reports it.
#[must_use]
pub fn logs_of(store: &Path, is_wanted: &dyn Fn(&str) -> bool) -> Vec<PathBuf> {
    let may_hold = |file: &PathBuf| {
        if opencode::is_database(file) || file.ends_with(opencode::FILE_NAME) {
            return opencode::may_hold(file, is_wanted);
        }
        began_in(file).map_or(true, |folder| folder.is_some_and(|it| is_wanted(&it)))
    };
    if !store.is_dir() {
        let file = Some(store.to_owned()).filter(|it| it.is_file());
        return file.into_iter().filter(may_hold).collect();
    }
    let path = |entry: walkdir::Result<walkdir::DirEntry>| match entry {
        Ok(entry) => Some(entry.into_path()).filter(may_hold),
        Err(error) => error.path().map(Path::to_owned),
    };
    let entries = json_lines::files_under(store, ENDINGS);
    entries.filter_map(path).collect()
}

/// Reads only the start, as most logs in a store are those of other projects.
fn began_in(file: &Path) -> std::io::Result<Option<String>> {
    let mut log = SessionLog::of_file(file);
    let head = json_lines::open(file)?.take(MAX_HEAD_BYTES);
    for line in head.split(b'\n').take(MAX_HEAD_LINES) {
        let line = line?;
        if let Ok(Ok(record)) = str::from_utf8(json_lines::content(&line)).map(Record::parse) {
            log.read(&record);
        }
        if log.project.is_some() {
            break;
        }
    }
    Ok(log.project)
}
