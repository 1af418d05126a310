//! Writes witnesses as corpus cases.

use std::collections::HashSet;
use std::fmt::Write as _;
use std::fs::{self, OpenOptions};
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};
use shellgate_cases::Case;

use crate::outcome::Outcome;
use crate::reading::{Item, parse_cases};
use crate::report::Report;
use crate::rule;

/// A case as it is to be filed.
pub(crate) struct Entry {
    pub(crate) case: Case,
    /// Whether it comes from a log.
    pub(crate) is_recorded: bool,
    pub(crate) family: &'static str,
    pub(crate) labels: Vec<(&'static str, Value)>,
}

/// A line of a case file, in plain ASCII so that it survives any terminal and any page.
pub(crate) fn case_line<'a>(
    case: &Case,
    is_recorded: bool,
    labels: impl Iterator<Item = (&'a str, Value)>,
) -> String {
    let mut fields: Map<_, _> = labels.map(|(key, it)| (key.to_owned(), it)).collect();
    fields.insert("shell".to_owned(), json!(case.shell));
    fields.insert("command".to_owned(), json!(case.command));
    if !case.files.is_empty() {
        fields.insert("files".to_owned(), json!(case.files));
    }
    if is_recorded {
        fields.insert("origin".to_owned(), json!("log"));
    }
    ascii_json(&Value::Object(fields))
}

pub(crate) fn ascii_json(value: &Value) -> String {
    let mut line = String::new();
    for unit in value.to_string().encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ b' '..=b'~') => line.push(byte.into()),
            _ => _ = write!(line, "\\u{unit:04x}"),
        }
    }
    line
}

/// A long run must not find out at its end that it cannot save.
pub(crate) fn prepare(path: &Path) -> Result<()> {
    append(std::iter::empty(), path)?;
    let folder = std::path::absolute(path)?.with_file_name("");
    let writable = tempfile::tempfile_in(folder).map(drop);
    writable.with_context(|| format!("cannot save findings to {}", path.display()))
}

/// Appends the report's regressions and holes.
pub(crate) fn findings(report: &Report, path: &Path) -> Result<String> {
    // Under a rule of the user's own, the forbidden call may be another program's.
    let is_git = report.run.forbid.is_empty() && !rule::is_file(&report.run.policy);
    let groups = report.groups.iter();
    let groups = groups.filter(|it| matches!(it.result, Outcome::Regression | Outcome::Hole));
    let entries = groups.flat_map(|group| {
        group.witnesses.iter().map(|witness| Entry {
            case: Case {
                files: witness.files.clone(),
                ..Case::made_up(witness.shell, witness.command.clone())
            },
            is_recorded: witness.recorded,
            family: group.result.into(),
            labels: Vec::from_iter(is_git.then_some(("runs_git", json!(true)))),
        })
    });
    append(entries, path)
}

/// Appends the cases that `path` does not have yet. Returns a line that says so.
pub(crate) fn append(entries: impl Iterator<Item = Entry>, path: &Path) -> Result<String> {
    let cannot = || format!("cannot save findings to {}", path.display());
    let existing = match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        text => text.with_context(cannot)?,
    };
    let mut known = HashSet::new();
    for item in parse_cases("", &existing) {
        match item {
            Item::Case(case) => _ = known.insert(case.hash()),
            Item::DamagedLine { .. } => {}
            Item::UnusableFile { cause, .. } => {
                return Err(anyhow::anyhow!(cause).context(cannot()));
            }
        }
    }

    let mut lines = Vec::new();
    for entry in entries.filter(|it| known.insert(it.case.hash())) {
        let id = format!("{}-{:016x}", entry.family, entry.case.hash());
        let names = [("id", json!(id)), ("family", json!(entry.family))];
        let labels = names.into_iter().chain(entry.labels);
        lines.push(case_line(&entry.case, entry.is_recorded, labels) + "\n");
    }
    if !lines.is_empty() {
        let line_end = if existing.is_empty() || existing.ends_with('\n') {
            ""
        } else {
            "\n"
        };
        let mut file = OpenOptions::new()
            .append(true)
            .create(true)
            .open(path)
            .with_context(cannot)?;
        file.write_all([line_end, &lines.concat()].concat().as_bytes())
            .with_context(cannot)?;
    }
    Ok(format!(
        "New cases saved to {}: {}.",
        path.display(),
        lines.len()
    ))
}
