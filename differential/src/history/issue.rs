//! An issue, and what became of it from commit to commit.

use std::collections::BTreeSet;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::commits::Ancestry;
use super::witness::Witness;

#[derive(Serialize, Deserialize)]
pub(super) struct Issue {
    pub(super) id: usize,
    pub(super) title: String,
    /// Where it lies, under every name that those files have had since.
    pub(super) files: BTreeSet<String>,
    /// All that it has ever had. Events name them by their place here.
    pub(super) witnesses: Vec<Witness>,
    pub(super) events: Vec<Event>,
    pub(super) verification: Option<Verification>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Event {
    pub(super) commit: String,
    #[serde(rename = "turn")]
    pub(super) transition: Transition,
    pub(super) opened: BTreeSet<usize>,
    pub(super) closed: BTreeSet<usize>,
    pub(super) note: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Transition {
    Opened,
    Modified,
    HalfFixed,
    Fixed,
    Returned,
}

/// What one commit does to an issue.
pub(super) struct Change {
    pub(super) transition: Transition,
    pub(super) opened: Vec<Witness>,
    pub(super) closed: Vec<Witness>,
    pub(super) note: String,
}

/// How an issue that outlived the walk fared at HEAD.
#[derive(Serialize, Deserialize)]
#[serde(tag = "result", rename_all = "snake_case")]
pub(super) enum Verification {
    Done(Judgement),
    /// The next run tries again.
    Failed {
        cause: String,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) struct Judgement {
    pub(super) verdict: Verdict,
    /// Only a model's word has one.
    pub(super) confidence: Option<Confidence>,
    /// What shows that the issue still exists.
    pub(super) witness: Option<Witness>,
    pub(super) evidence: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Verdict {
    StillExists,
    ImplicitlyResolved,
    FalsePositive,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub(super) enum Confidence {
    Low,
    Medium,
    High,
}

impl Issue {
    pub(super) fn record(&mut self, commit: &str, change: Change) {
        let mut places = |witnesses: Vec<Witness>| {
            let places = witnesses.into_iter().map(|it| self.place_of(it));
            places.collect()
        };
        let event = Event {
            commit: commit.to_owned(),
            transition: change.transition,
            opened: places(change.opened),
            closed: places(change.closed),
            note: change.note,
        };
        self.events.push(event);
    }

    fn place_of(&mut self, witness: Witness) -> usize {
        let known = self.witnesses.iter().position(|it| *it == witness);
        known.unwrap_or_else(|| {
            self.witnesses.push(witness);
            self.witnesses.len() - 1
        })
    }

    /// The witnesses that a commit inherits. Events on other branches do not count, so a fix is not
    /// undone by a branch that lacks it, and a merge expects the later of two events.
    pub(super) fn open_in(&self, ancestry: &Ancestry) -> Vec<&Witness> {
        self.open_after(
            self.events
                .iter()
                .filter(|it| ancestry.contains(&it.commit)),
        )
    }

    /// The witnesses that outlive the walk so far.
    pub(super) fn survivors(&self) -> Vec<&Witness> {
        self.open_after(self.events.iter())
    }

    fn open_after<'a>(&self, events: impl Iterator<Item = &'a Event>) -> Vec<&Witness> {
        let apply = |open: BTreeSet<usize>, event: &Event| &(&open - &event.closed) | &event.opened;
        self.witnesses_at(&events.fold(BTreeSet::new(), apply))
    }

    pub(super) fn witnesses_at(&self, places: &BTreeSet<usize>) -> Vec<&Witness> {
        let witnesses = places.iter().filter_map(|it| self.witnesses.get(*it));
        witnesses.collect()
    }

    /// What it is called when a commit lets one of its witnesses through anew.
    pub(super) fn reopening(&self, ancestry: &Ancestry) -> Transition {
        if self.events.iter().any(|it| ancestry.contains(&it.commit)) {
            Transition::Returned
        } else {
            Transition::Opened
        }
    }
}

impl Change {
    pub(super) fn opening(transition: Transition, opened: Vec<Witness>, note: String) -> Self {
        Self {
            transition,
            opened,
            closed: Vec::new(),
            note,
        }
    }
}
