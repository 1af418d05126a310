//! A mutant, and a key for it that outlasts edits elsewhere in its file.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::edits::Edit;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Mutant {
    /// What cargo-mutants calls it: `FILE:LINE:COLUMN: CHANGE`.
    pub(super) name: String,
    #[serde(flatten)]
    pub(super) key: Key,
    #[serde(skip)]
    pub(super) edit: Edit,
}

impl PartialEq for Mutant {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Key {
    pub(super) file: String,
    /// Such as `replace < with <= in Budget::spend`.
    pub(super) change: String,
    /// The line on which the change starts, without its indentation.
    pub(super) source: String,
    /// Tells apart, from 1, the mutants that agree in all the above.
    pub(super) occurrence: u32,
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
