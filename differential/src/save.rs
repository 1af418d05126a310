//! Writes witnesses as corpus cases.

use std::collections::HashSet;
use std::fmt::Write as _;
use std::fs::{self, OpenOptions};
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};
use shellgate_cases::{Case, Item, Origin, parse_cases};

use crate::report::{Report, Witness};
use crate::vocabulary::Outcome;

/// A line of a case file, in plain ASCII so that it survives any terminal and any page.
pub(crate) fn case_line(witness: &Witness, mut fields: Map<String, Value>) -> String {
    fields.insert("shell".to_owned(), json!(witness.shell));
    fields.insert("command".to_owned(), json!(witness.command));
    if !witness.files.is_empty() {
        fields.insert("files".to_owned(), json!(witness.files));
    }
    if witness.recorded {
        fields.insert("origin".to_owned(), json!("log"));
    }
    let mut line = String::new();
    for unit in Value::Object(fields).to_string().encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ b' '..=b'~') => line.push(byte.into()),
            _ => _ = write!(line, "\\u{unit:04x}"),
        }
    }
    line
}

/// Appends the regressions and holes that `path` does not have yet. Returns a line that says so.
pub(crate) fn findings(report: &Report, path: &Path) -> Result<String> {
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
    for group in report
        .groups
        .iter()
        .filter(|it| matches!(it.result, Outcome::Regression | Outcome::Hole))
    {
        for witness in &group.witnesses {
            let mut case = Case::new(
                witness.shell,
                witness.command.clone(),
                Origin::Generated { seed: 0, index: 0 },
            );
            case.files.clone_from(&witness.files);
            if known.insert(case.hash()) {
                let family = group.result.name();
                let id = format!("{family}-{:016x}", case.hash());
                let fields = [
                    ("id", json!(id)),
                    ("family", json!(family)),
                    ("runs_git", json!(true)),
                ];
                lines.push(
                    case_line(
                        witness,
                        fields
                            .into_iter()
                            .map(|(key, value)| (key.to_owned(), value))
                            .collect(),
                    ) + "\n",
                );
            }
        }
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
