//! Asks cargo-mutants which mutants the gate has.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde::Deserialize;
use shellgate_process::output_bytes;

use super::edits::Edit;
use super::mutant::{Key, Mutant};
use super::sources::Sources;

#[derive(Deserialize)]
struct Entry {
    name: String,
    file: String,
    function: Option<Function>,
    span: Span,
    replacement: String,
    genre: String,
}

#[derive(Deserialize)]
struct Function {
    return_type: String,
    span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
struct Span {
    start: Position,
    end: Position,
}

/// Both count from 1, and the column counts characters.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
struct Position {
    line: usize,
    column: usize,
}

/// The genre that replaces a function's whole body, and so tells where that is.
const WHOLE_BODY: &str = "FnValue";

/// The code of the feature `lab`. It is no part of the shipped gate, whose tests do not build it.
const LAB_ONLY: [&str; 4] = [
    "gate/src/lab/**",
    "variants.rs",
    "damage.rs",
    "gate/src/syntax/powershell/survey.rs",
];

/// `tree` is a copy of the `sources`.
pub(super) fn mutants(sources: &Sources, tree: &Path) -> Result<Vec<Mutant>> {
    let mut command = Command::new("cargo-mutants");
    command
        .args(["mutants", "--no-config", "--list", "--json"])
        .arg("--package=shellgate")
        .args(LAB_ONLY.map(|files| format!("--exclude={files}")))
        .current_dir(tree);
    let listing = output_bytes(&mut command)
        .context("cannot list the mutants, which takes `cargo install --locked cargo-mutants`")?;
    let entries: Vec<Entry> =
        serde_json::from_slice(&listing).context("cannot read what cargo-mutants lists")?;
    let bodies: HashMap<_, _> = entries
        .iter()
        .filter(|it| it.genre == WHOLE_BODY)
        .filter_map(|it| Some((it.owner()?, it.span)))
        .collect();

    let (mut names, mut occurrences) = (HashSet::new(), HashMap::new());
    // cargo-mutants can reach the same replacement for a function in two ways.
    let distinct = entries.iter().filter(|it| names.insert(&it.name));
    distinct
        .map(|entry| {
            let body = entry.owner().and_then(|it| bodies.get(&it)).copied();
            let mutant = entry.mutant(sources.text(&entry.file)?, body);
            let mut mutant =
                mutant.with_context(|| format!("cargo-mutants listed `{}`", entry.name))?;
            let count = occurrences.entry(mutant.key.clone()).or_default();
            *count += 1;
            mutant.key.occurrence = *count;
            Ok(mutant)
        })
        .collect()
}

impl Entry {
    /// What the mutants of one function have in common.
    fn owner(&self) -> Option<(&str, Span)> {
        Some((&self.file, self.function.as_ref()?.span))
    }

    fn mutant(&self, text: &str, body: Option<Span>) -> Option<Mutant> {
        let line = text.lines().nth(self.span.start.line.checked_sub(1)?)?;
        Some(Mutant {
            name: self.name.clone(),
            key: Key {
                file: self.file.clone(),
                change: self.name.split_once(": ")?.1.to_owned(),
                source: line.trim().to_owned(),
                occurrence: 1,
            },
            edit: Edit {
                span: self.span.bytes(text)?,
                replacement: self.replacement.clone(),
                body: body.and_then(|body| self.switchable(text, body)),
            },
        })
    }

    /// Two bodies cannot share an `impl` type, and a constant cannot read a switch.
    fn switchable(&self, text: &str, body: Span) -> Option<Range<usize>> {
        let (function, body) = (self.function.as_ref()?, body.bytes(text)?);
        let head = text.get(function.span.start.offset(text)?..body.start)?;
        (!function.return_type.contains("impl ") && !head.contains("const fn ")).then_some(body)
    }
}

impl Span {
    fn bytes(self, text: &str) -> Option<Range<usize>> {
        Some(self.start.offset(text)?..self.end.offset(text)?)
    }
}

impl Position {
    fn offset(self, text: &str) -> Option<usize> {
        let mut lines = text.split_inclusive('\n');
        let earlier = lines.by_ref().take(self.line.checked_sub(1)?);
        let line_start: usize = earlier.map(str::len).sum();
        let before = lines.next()?.chars().take(self.column.checked_sub(1)?);
        Some(line_start + before.map(char::len_utf8).sum::<usize>())
    }
}
