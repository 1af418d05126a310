//! A mutant, and a key for it that outlasts edits elsewhere in its file.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Mutant {
    /// What cargo-mutants calls it: `FILE:LINE:COLUMN: CHANGE`.
    pub(super) name: String,
    #[serde(flatten)]
    pub(super) key: Key,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Key {
    pub(super) file: String,
    /// Such as `replace < with <= in Budget::spend`.
    pub(super) change: String,
    /// The line on which the change starts, without its indentation.
    source: String,
    /// Tells apart, from 1, the mutants that agree in all the above.
    occurrence: u32,
}

impl Key {
    /// The mutant's place in the order that a seed gives. It does not depend on the other mutants.
    pub(super) fn rank(&self, seed: u64) -> u64 {
        let parts = [
            &self.file,
            &self.change,
            &self.source,
            &self.occurrence.to_string(),
        ];
        parts
            .iter()
            .fold(seed, |hash, part| xxh3_64_with_seed(part.as_bytes(), hash))
    }
}

/// The mutants in the output of `cargo mutants --list`, whose files lie in `tree`.
pub(super) fn from_listing(listing: &str, tree: &Path) -> Result<Vec<Mutant>> {
    let mut names = HashSet::new();
    let mut occurrences = HashMap::new();
    let mut mutants = Vec::new();
    // cargo-mutants can reach the same replacement for a function in two ways.
    for name in listing.lines().filter(|name| names.insert(*name)) {
        let (file, line, change) =
            split(name).with_context(|| format!("cargo-mutants listed `{name}`"))?;
        let text =
            fs::read_to_string(tree.join(file)).with_context(|| format!("cannot read {file}"))?;
        let source = text.lines().nth(line).unwrap_or_default().trim().to_owned();
        let occurrence = occurrences
            .entry((file, change, source.clone()))
            .or_default();
        *occurrence += 1;
        mutants.push(Mutant {
            name: name.to_owned(),
            key: Key {
                file: file.to_owned(),
                change: change.to_owned(),
                source,
                occurrence: *occurrence,
            },
        });
    }
    Ok(mutants)
}

/// The file, the line counted from 0, and the change.
fn split(name: &str) -> Option<(&str, usize, &str)> {
    let (place, change) = name.split_once(": ")?;
    let (file, position) = place.split_once(':')?;
    let line: usize = position.split_once(':')?.0.parse().ok()?;
    Some((file, line.checked_sub(1)?, change))
}
