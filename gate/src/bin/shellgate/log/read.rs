//! Reads the log back, and goes on after damage.

use std::io;
use std::path::Path;

use serde_json::Value;

use super::entry::{Entry, OPENING, VERSION};
use super::store;
use crate::{places, terminal};

/// How many numbers of bad lines a warning lists.
const MAX_LISTED: usize = 10;

/// An entry, and its JSON with any fields that a later release added.
pub(super) type Line = (Entry, Value);

/// Oldest first.
pub(super) fn lines(folder: &Path) -> io::Result<Vec<Line>> {
    let mut lines = read(&folder.join(store::PREVIOUS))?;
    lines.extend(read(&folder.join(store::CURRENT))?);
    Ok(lines)
}

/// For a command whose work does not depend on the log, so a failure is only a warning.
pub(crate) fn entries() -> Vec<Entry> {
    let lines = store::folder().and_then(|it| lines(&it));
    let lines = lines.inspect_err(|error| terminal::warn(&error.to_string()));
    lines
        .into_iter()
        .flatten()
        .map(|(entry, _)| entry)
        .collect()
}

/// Warns of the lines that it skips.
fn read(path: &Path) -> io::Result<Vec<Line>> {
    // Hooks that race for the last free bytes may each add a line.
    let bytes = places::read(path, 4 * store::MAX_BYTES).map_err(places::at(path))?;
    let (mut lines, mut damaged, mut newer) = (Vec::new(), Vec::new(), Vec::new());
    for (number, text) in (1..).zip(bytes.unwrap_or_default().split(|it| *it == b'\n')) {
        if text.trim_ascii().is_empty() {
            continue;
        }
        // A write that was cut short left no line end, so a whole entry may follow it.
        let start = text.windows(OPENING.len()).rposition(|it| it == OPENING);
        let (stump, text) = text.split_at(start.unwrap_or(0));
        let json: Value = serde_json::from_slice(text).unwrap_or_default();
        if json.get("version").and_then(Value::as_u64) > Some(VERSION) {
            newer.push(number);
            continue;
        }
        let entry = serde_json::from_value(json.clone()).ok();
        damaged.extend((entry.is_none() || !stump.is_empty()).then_some(number));
        lines.extend(entry.map(|entry| (entry, json)));
    }
    warn(path, "damaged lines", &damaged);
    warn(path, "lines that need a newer shellgate", &newer);
    Ok(lines)
}

fn warn(path: &Path, what: &str, numbers: &[usize]) {
    if numbers.is_empty() {
        return;
    }
    let listed = numbers.iter().take(MAX_LISTED).map(usize::to_string);
    let mut list = listed.collect::<Vec<_>>().join(", ");
    if numbers.len() > MAX_LISTED {
        list = format!("{list} and {} more", numbers.len() - MAX_LISTED);
    }
    let path = places::show(path);
    terminal::warn(&format!("{path} has {what}: {list}"));
}
