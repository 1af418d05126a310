//! `plan.json`: which mutants of which sources a run is about.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::format::Format;
use super::mutant::{Key, Mutant};
use super::sources::Sources;
use super::{results, summary};
use crate::arguments::CodeOptions;
use crate::report::{Shard, replace};

const FILE: &str = "plan.json";

#[derive(Serialize, Deserialize)]
pub(super) struct Plan {
    format: Format,
    /// A hash of the work tree.
    sources: String,
    seed: u64,
    shard: Option<Shard>,
    /// In the order that the seed gives, so the first few are a fair sample too.
    pub(super) mutants: Vec<Mutant>,
}

impl Plan {
    pub(super) fn draw(options: &CodeOptions, sources: &Sources, all: &[Mutant]) -> Result<Self> {
        let mut mutants = all.to_vec();
        if let Some(earlier) = &options.survivors {
            let survivors: HashSet<Key> = summary::read_survivors(earlier)?;
            mutants.retain(|mutant| survivors.contains(&mutant.key));
        }
        mutants.sort_by_cached_key(|mutant| mutant.key.rank(options.seed));
        if let Some(size) = options.sample {
            mutants.truncate(size.get());
        }
        if let Some(Shard { number, total }) = options.shard {
            let mut turns = (1..=total).cycle();
            mutants.retain(|_| turns.next() == Some(number));
        }
        ensure!(!mutants.is_empty(), "these options select no mutant");
        Ok(Self {
            format: Format,
            sources: sources.fingerprint(),
            seed: options.seed,
            shard: options.shard,
            mutants,
        })
    }

    /// Writes the plan, unless the folder has it already. Any other plan there is an error.
    pub(super) fn store(&self, out: &Path) -> Result<()> {
        let path = out.join(FILE);
        let refusal = |why| format!("cannot resume {}: {why}. Give a new --out", out.display());
        if !path.exists() {
            ensure!(
                !out.join(results::FILE).exists(),
                refusal("its plan is missing")
            );
            return replace(out, FILE, &(serde_json::to_string_pretty(self)? + "\n"));
        }
        let stored: Self = serde_json::from_slice(&fs::read(&path)?)
            .with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(
            stored.sources == self.sources,
            refusal("the sources have changed")
        );
        ensure!(
            stored.mutants == self.mutants,
            refusal("it was started on other mutants")
        );
        Ok(())
    }
}
