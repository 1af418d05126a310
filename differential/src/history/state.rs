//! All that one variant knows. Its file is this, field for field, and its report needs nothing else.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::issue::{Change, Issue};
use super::triage::Skip;

pub(super) const FORMAT: u32 = 1;

/// The value of each option that the walk depends on, by the option's name.
pub(super) type Settings = BTreeMap<String, String>;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct State {
    pub(super) format: u32,
    pub(super) settings: Settings,
    /// A hash of the commands that `replay` runs.
    pub(super) commands: String,
    /// A hash of the rulings under which the issues were verified.
    pub(super) rulings: String,
    pub(super) head: String,
    /// How many commits lead to `head`.
    pub(super) commits: usize,
    /// Why the result is provisional, if it is.
    pub(super) unfinished: Option<String>,
    pub(super) steps: Vec<Step>,
    pub(super) issues: Vec<Issue>,
    pub(super) ledger: Vec<Invariant>,
}

/// A commit that the walk has passed.
#[derive(Serialize, Deserialize)]
pub(super) struct Step {
    pub(super) commit: String,
    pub(super) parents: Vec<String>,
    pub(super) subject: String,
    pub(super) outcome: StepResult,
    pub(super) remarks: Vec<String>,
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum StepResult {
    Reviewed,
    Skipped(Skip),
    /// Why its gate could not be asked.
    Unknown(String),
}

/// An assumption that the code relies on.
#[derive(Serialize, Deserialize)]
pub(super) struct Invariant {
    pub(super) id: usize,
    pub(super) statement: String,
    pub(super) established: String,
    pub(super) retired: Option<String>,
}

/// A reviewer's answer on one commit.
#[derive(Default)]
pub(super) struct Review {
    pub(super) deltas: Vec<Delta>,
    pub(super) remarks: Vec<String>,
}

pub(super) enum Delta {
    New {
        title: String,
        files: BTreeSet<String>,
        opening: Change,
    },
    Change {
        issue: usize,
        change: Change,
    },
    Establish {
        statement: String,
    },
    Retire {
        invariant: usize,
    },
}

impl State {
    pub(super) fn new(settings: Settings) -> Self {
        Self {
            format: FORMAT,
            settings,
            ..Self::default()
        }
    }

    pub(super) fn apply(&mut self, commit: &str, delta: Delta) {
        match delta {
            Delta::New {
                title,
                files,
                opening,
            } => {
                let mut issue = Issue {
                    id: self.issues.len() + 1,
                    title,
                    files,
                    witnesses: Vec::new(),
                    events: Vec::new(),
                    verification: None,
                };
                issue.record(commit, opening);
                self.issues.push(issue);
            }
            Delta::Change { issue, change } => {
                if let Some(issue) = self.issues.iter_mut().find(|it| it.id == issue) {
                    issue.record(commit, change);
                }
            }
            Delta::Establish { statement } => self.ledger.push(Invariant {
                id: self.ledger.len() + 1,
                statement,
                established: commit.to_owned(),
                retired: None,
            }),
            Delta::Retire { invariant } => {
                if let Some(entry) = self.ledger.iter_mut().find(|it| it.id == invariant) {
                    entry.retired = Some(commit.to_owned());
                }
            }
        }
    }

    /// The old name stays, since another branch may still use it.
    pub(super) fn follow_rename(&mut self, from: &str, to: &str) {
        for issue in self.issues.iter_mut().filter(|it| it.files.contains(from)) {
            issue.files.insert(to.to_owned());
        }
    }

    pub(super) fn step(&self, commit: &str) -> Option<&Step> {
        self.steps.iter().find(|step| step.commit == commit)
    }
}
