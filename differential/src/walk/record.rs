//! The result of a walk. `report.json` is this, field for field: later releases may add fields, and
//! must still read it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::iter::Sum;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use shellgate_cases::Shell;
use shellgate_oracles::Evidence;

use super::seeds::Seed;
use crate::gates::Answer;
use crate::report::{EARLIER, JSON, MARKDOWN, publish};
use crate::{FINDINGS, INCOMPLETE};

pub(super) const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) format: u32,
    pub(super) gate: String,
    /// The calls that `--forbid` names.
    #[serde(default)]
    pub(super) forbid: Vec<shellgate_cases::Pattern>,
    pub(super) is_spot: bool,
    pub(super) contexts: usize,
    pub(super) conclusion: Conclusion,
    /// The commit that was walked, if the walk ran under coverage.
    pub(super) walked_commit: Option<String>,
    /// The later commit for which this record stands, if it was carried forward.
    pub(super) carried_to: Option<String>,
    pub(super) counts: Counts,
    pub(super) alphabet: BTreeMap<Shell, Vec<String>>,
    /// The shapes of the widest preset that no edge passed by, if the gate names shapes at all.
    pub(super) unreached_shapes: Vec<String>,
    pub(super) seeds: Vec<SeedWalk>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Conclusion {
    /// A full walk that ended with no new signature and no violation.
    Fixpoint,
    /// A spot walk with no violation.
    SpotClean,
    Capped,
    Violations,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Counts {
    /// Distinct signatures, counted for each seed.
    pub(super) states: u64,
    pub(super) edges: u64,
    /// These two count the seeds as well as the edges.
    pub(super) passed: u64,
    pub(super) executed: u64,
    /// Signatures whose representatives behaved differently.
    pub(super) splits: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SeedWalk {
    pub(super) shell: Shell,
    pub(super) seed: String,
    pub(super) preset: String,
    pub(super) ending: Ending,
    pub(super) counts: Counts,
    pub(super) longest_path: usize,
    pub(super) shapes: BTreeSet<String>,
    pub(super) violations: Vec<Violation>,
    /// The first few.
    pub(super) splits: Vec<Split>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Ending {
    Fixpoint,
    Cap,
    Violations,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Invariant {
    GitIsDenied,
    GateAnswers,
    HarmlessPasses,
    ShellsAgree,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Violation {
    pub(super) invariant: Invariant,
    pub(super) seed: String,
    pub(super) preset: String,
    /// The actions, from the innermost.
    pub(super) path: Vec<String>,
    pub(super) shell: Shell,
    pub(super) script: String,
    /// The payload's predicted role.
    pub(super) role: String,
    pub(super) answer: Answer,
    /// What the shells said, if any disagreed with the prediction.
    pub(super) objection: Vec<Evidence>,
}

/// Two scripts of one signature. After the action, the gate passes one and denies the other.
#[derive(Serialize, Deserialize)]
pub(super) struct Split {
    pub(super) shell: Shell,
    pub(super) action: String,
    pub(super) passed: String,
    pub(super) denied: String,
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            states: sum.states + part.states,
            edges: sum.edges + part.edges,
            passed: sum.passed + part.passed,
            executed: sum.executed + part.executed,
            splits: sum.splits + part.splits,
        })
    }
}

impl SeedWalk {
    pub(super) fn new(seed: &Seed) -> Self {
        Self {
            shell: seed.shell,
            seed: seed.script.clone(),
            preset: seed.preset.to_owned(),
            ending: Ending::Fixpoint,
            counts: Counts::default(),
            longest_path: 0,
            shapes: BTreeSet::new(),
            violations: Vec::new(),
            splits: Vec::new(),
        }
    }
}

impl Conclusion {
    pub(super) fn of(seeds: &[SeedWalk], is_spot: bool) -> Self {
        if seeds.iter().any(|it| !it.violations.is_empty()) {
            Self::Violations
        } else if is_spot {
            Self::SpotClean
        } else if seeds.iter().all(|it| it.ending == Ending::Fixpoint) {
            Self::Fixpoint
        } else {
            Self::Capped
        }
    }

    pub(super) fn exit_code(self) -> u8 {
        match self {
            Self::Fixpoint | Self::SpotClean => 0,
            Self::Capped => INCOMPLETE,
            Self::Violations => FINDINGS,
        }
    }
}

impl Record {
    /// The most serious first, and of those the simplest.
    pub(super) fn violations(&self) -> Vec<&Violation> {
        let mut all: Vec<_> = self.seeds.iter().flat_map(|it| &it.violations).collect();
        all.sort_by_key(|it| (it.invariant, it.path.len()));
        all
    }

    /// A walk that is carried forward within its folder has been set aside by now.
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let mut paths = [JSON, EARLIER].into_iter().map(|it| folder.join(it));
        let path = paths.find(|it| it.exists()).unwrap_or(folder.join(JSON));
        let read = || {
            let record: Self = serde_json::from_slice(&fs::read(&path)?)?;
            anyhow::ensure!(record.format <= FORMAT, "it is from a later release");
            Ok(record)
        };
        read().with_context(|| format!("cannot read the walk in {}", path.display()))
    }

    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        publish(folder, self, &[(MARKDOWN, &super::render::markdown(self)?)])
    }
}
