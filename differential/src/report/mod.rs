//! The result of a comparison. `report.json` is this, field for field: later releases may add
//! fields, and must still read it.

mod earlier;
pub(crate) mod exact;
mod files;
mod html;
mod markdown;
mod secrets;
mod settle;
mod terminal;
#[cfg(test)]
mod tests;
mod text;
mod view;
mod wording;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use shellgate_cases::{Pattern, Shell};
use shellgate_oracles::Evidence;

use crate::gates::{Answer, BACKSTOP};
use crate::outcome::Outcome;
use crate::sources::Sources;
pub(crate) use earlier::{EARLIER, withdraw};
pub(crate) use files::{JSON, MARKDOWN, json, publish, replace, write};
pub(crate) use settle::{Rank, witnesses_kept};
pub(crate) use terminal::{summary, tell};
pub(crate) use text::{block, printable};
pub(crate) use wording::{counted, number};

pub(crate) const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Report {
    pub(crate) format: u32,
    pub(crate) run: Run,
    /// The part of the run that this report covers, if not all of it.
    pub(crate) shard: Option<Shard>,
    pub(crate) counts: Counts,
    pub(crate) shells: BTreeMap<Shell, Counts>,
    /// In the order of their outcomes, and the largest first. `unchanged` has none.
    pub(crate) groups: Vec<Group>,
    /// Why nothing was executed, if so.
    pub(crate) not_executed: Option<String>,
    /// Why the run cannot vouch for all of its inputs.
    pub(crate) incomplete: Vec<String>,
    /// Input that could not be used.
    pub(crate) damage: Damage,
    /// What `merge` needs to count distinct inputs. Only a shard has it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) sketches: BTreeMap<Shell, Vec<u64>>,
    /// What `merge` needs to see that shards had the same inputs. Only a shard has it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) sources: Sources,
    /// Whether it was merged from shards without `sources`, as the first release wrote them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) sources_unchecked: bool,
}

/// What was asked for. All shards of a run agree on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Run {
    /// The gates as they were given.
    pub(crate) old: String,
    pub(crate) new: String,
    pub(crate) policy: String,
    /// The calls that `--forbid` names.
    #[serde(default)]
    pub(crate) forbid: Vec<Pattern>,
    pub(crate) seed: u64,
    pub(crate) generate: BTreeMap<Shell, u64>,
    pub(crate) cases: Vec<String>,
    pub(crate) logs: Vec<String>,
    /// About how many inputs of each shell may be executed.
    /// The most that is executed of one shell.
    pub(crate) execute: u64,
    #[serde(default)]
    pub(crate) execute_by_shell: BTreeMap<Shell, u64>,
    /// Identifies the lab's build, and with it the gate `current` and the generators.
    pub(crate) build: String,
}

/// Shard `number` of `total`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub(crate) number: u64,
    pub(crate) total: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Counts {
    pub(crate) inputs: u64,
    /// Exact up to 16,384 for each shell, and an estimate within about 1% above that.
    pub(crate) distinct: u64,
    /// Passed by the new gate.
    pub(crate) passed: u64,
    pub(crate) executed: u64,
    /// No oracle could tell.
    pub(crate) abstained: u64,
    /// Passed by the new gate, and no oracle could tell. Older reports did not count them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) unvouched: Option<u64>,
    /// Cases with files that make a forbidden call, and that the new gate's hook denies.
    #[serde(default)]
    pub(crate) stopped_by_hook: u64,
    /// Such cases that its hook passes and its backstop stops.
    #[serde(default)]
    pub(crate) stopped_by_backstop: u64,
    /// Every outcome has an entry, and together they add up to `inputs`.
    #[serde(flatten)]
    pub(crate) outcomes: BTreeMap<Outcome, u64>,
}

/// The cases of one outcome that have the same label.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Group {
    pub(crate) result: Outcome,
    /// For a pass the shape that allowed it, for a denial its ground, for a known limit its kind,
    /// and for a failure its cause. A gate may put any text here.
    pub(crate) label: String,
    pub(crate) count: u64,
    pub(crate) witnesses: Vec<Witness>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Witness {
    pub(crate) shell: Shell,
    /// The shortest command found that has the same outcome. All the evidence is about this one.
    pub(crate) command: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) files: BTreeMap<String, String>,
    /// The input as it was.
    pub(crate) original: String,
    pub(crate) origin: String,
    /// Whether it comes from a log, and so must never be executed.
    pub(crate) recorded: bool,
    /// Whether real shells were among the oracles.
    pub(crate) executed: bool,
    pub(crate) new: Answer,
    pub(crate) old: Answer,
    pub(crate) evidence: Vec<Evidence>,
    /// One line for a POSIX shell that compares the gates on this command alone.
    pub(crate) reproduce: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Damage {
    pub(crate) lines: u64,
    /// Files that are in another format, or cannot be read.
    pub(crate) files: u64,
    /// The first of them, each as `PLACE: CAUSE`.
    pub(crate) first: Vec<String>,
}

/// What a report amounts to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Conclusion {
    Clean,
    Findings,
    Incomplete,
}

impl Default for Counts {
    fn default() -> Self {
        Self {
            inputs: 0,
            distinct: 0,
            passed: 0,
            executed: 0,
            abstained: 0,
            unvouched: Some(0),
            stopped_by_hook: 0,
            stopped_by_backstop: 0,
            outcomes: BTreeMap::new(),
        }
    }
}

impl Counts {
    pub(crate) fn of(&self, outcome: Outcome) -> u64 {
        self.outcomes.get(&outcome).copied().unwrap_or_default()
    }
}

impl Report {
    pub(crate) fn conclusion(&self) -> Conclusion {
        if Outcome::ALL
            .iter()
            .any(|it| it.is_finding() && self.counts.of(*it) > 0)
        {
            Conclusion::Findings
        } else if self.incomplete.is_empty() {
            Conclusion::Clean
        } else {
            Conclusion::Incomplete
        }
    }
}
