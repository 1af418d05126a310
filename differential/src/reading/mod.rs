//! Cases from case files and from session logs. The reader is the one of `shellgate replay`, so it
//! lies here and not in `shellgate-cases`, on which the oracles depend.

mod case_file;
mod item;
#[cfg(test)]
mod tests;

use std::path::Path;

use shellgate::transcripts::{self, SessionLog, json_lines};

use case_file::CaseFile;
pub use item::Item;

/// Streams a case file, which may be a pipe, or every `*.jsonl` under a folder, sorted by name.
pub fn read_cases(path: &Path) -> impl Iterator<Item = Item> + Send + use<> {
    json_lines::read::<CaseFile>(path).map(Item::written)
}

/// Streams the shell calls of an agent's session log, which may be a pipe, or of every log under a
/// folder, sorted by name. A call that several of them hold comes once.
pub fn read_logs(path: &Path) -> impl Iterator<Item = Item> + Send + use<> {
    transcripts::without_copies(transcripts::read(path)).map(Item::logged)
}

/// Reads the text of a case file, with `name` as its path.
#[must_use]
pub fn parse_cases(name: &str, text: &str) -> Vec<Item> {
    let items = json_lines::parse::<CaseFile>(name, text.as_bytes());
    items.into_iter().map(Item::written).collect()
}

/// Reads the bytes of a session log, with `name` as its path.
#[must_use]
pub fn parse_logs(name: &str, bytes: &[u8]) -> Vec<Item> {
    let items = json_lines::parse::<SessionLog>(name, bytes);
    items.into_iter().map(Item::logged).collect()
}
