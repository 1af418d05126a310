//! The list of mutants that no test can catch, because they change no behaviour.

use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;
use shellgate_cases::read_records;

use super::format::Format;
use super::mutant::Key;

/// From the repository's root.
pub(super) const FILE: &str = "gate/tests/equivalent-mutants.jsonl";

pub(super) struct Equivalents(Vec<Entry>);

#[derive(Deserialize)]
struct Entry {
    #[serde(default, rename = "format")]
    _format: Format,
    #[serde(flatten)]
    key: Key,
    reason: String,
}

impl Equivalents {
    pub(super) fn read(root: &Path) -> Result<Self> {
        let entries: Vec<Entry> = read_records(&root.join(FILE))?;
        for entry in &entries {
            ensure!(
                !entry.reason.trim().is_empty(),
                "{FILE} gives no reason for `{}`",
                entry.key.change
            );
        }
        Ok(Self(entries))
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &Key> {
        self.0.iter().map(|entry| &entry.key)
    }

    pub(super) fn contains(&self, key: &Key) -> bool {
        self.keys().any(|it| it == key)
    }
}
