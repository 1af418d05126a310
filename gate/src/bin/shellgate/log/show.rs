//! `shellgate log`: the latest entries, oldest first.

use std::io::{self, Write};
use std::path::Path;

use serde_json::Value;

use super::entry::{Entry, OPENING, VERSION};
use super::store;
use crate::arguments::LogOptions;
use crate::message::escape;
use crate::places;
use crate::terminal::without_controls;

/// How many numbers of bad lines a warning lists.
const MAX_LISTED: usize = 10;

/// An entry, and its JSON with any fields that a later release added.
type Line = (Entry, Value);

pub(crate) fn run(options: &LogOptions) -> io::Result<u8> {
    let folder = store::folder()?;
    let mut lines = read(&folder.join(store::PREVIOUS))?;
    lines.extend(read(&folder.join(store::CURRENT))?);

    let mut output = io::stdout().lock();
    if lines.is_empty() && !options.json {
        writeln!(output, "No denial is logged in {}", places::show(&folder))?;
    }
    for (entry, json) in lines.iter().skip(lines.len().saturating_sub(options.count)) {
        if options.json {
            writeln!(output, "{}", without_controls(json))?;
        } else {
            describe(entry, &mut output)?;
        }
    }
    Ok(0)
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
    warn(path, "damaged lines", &damaged)?;
    warn(path, "lines that need a newer shellgate", &newer)?;
    Ok(lines)
}

fn warn(path: &Path, what: &str, numbers: &[usize]) -> io::Result<()> {
    if numbers.is_empty() {
        return Ok(());
    }
    let listed = numbers.iter().take(MAX_LISTED).map(usize::to_string);
    let mut list = listed.collect::<Vec<_>>().join(", ");
    if numbers.len() > MAX_LISTED {
        list = format!("{list} and {} more", numbers.len() - MAX_LISTED);
    }
    let path = places::show(path);
    writeln!(io::stderr(), "shellgate: {path} has {what}: {list}")
}

fn describe(entry: &Entry, output: &mut impl Write) -> io::Result<()> {
    let [time, verdict, ground, cause] =
        [&entry.time, &entry.verdict, &entry.ground, &entry.cause].map(|it| escape(it));
    let by = if entry.backstop { " (backstop)" } else { "" };
    writeln!(output, "{time}  {verdict}[{ground}]: {cause}{by}")?;
    let more = if entry.truncated { "…" } else { "" };
    let details = [
        (
            entry.shell.as_deref().unwrap_or("command"),
            &entry.command,
            more,
        ),
        ("file", &entry.file, ""),
        ("folder", &entry.folder, ""),
    ];
    for (name, text, more) in details {
        if let Some(text) = text {
            writeln!(output, "  {:<10}  {}{more}", escape(name), escape(text))?;
        }
    }
    Ok(())
}
