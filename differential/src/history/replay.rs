//! The reviewer that needs no model: it puts commands that break the rule to each commit's gate.
//!
//! The commands that first get through at the same commit form one issue, since they have a cause in
//! common. A commit that blocks only some of them again is a half-fix.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, ensure};
use itertools::Itertools;
use shellgate_cases::Shell;
use shellgate_generators::{Generator, Subject};

use super::commits::{Ancestry, short};
use super::engine::{Reviewer, Visit};
use super::issue::{Change, Issue, Transition};
use super::options::Options;
use super::oracle::Oracle;
use super::state::{Delta, Review, State};
use super::variant::Variant;
use super::witness::{Escape, Witness};
use crate::corpus;
use crate::reading::read_cases;

pub(super) struct Replay {
    /// The simplest first, so that they stand for their issues.
    pub(super) escapes: Vec<Escape>,
}

/// How many cases of each shell are generated for a rule that the corpus knows nothing of.
const GENERATED: u64 = 300;

/// The cases that break the rule, without the known limits. Under `--forbid` that is for the real
/// shells to say, and otherwise for the labels.
pub(super) fn escapes(
    options: &Options,
    oracle: &Oracle,
    chosen: &[Variant],
) -> Result<Vec<Escape>> {
    let patterns = &options.subject.forbid.patterns;
    let mut cases = Vec::new();
    for item in options.cases.iter().flat_map(|path| read_cases(path)) {
        cases.push(item.into_case()?);
    }
    let needed = if patterns.is_empty() {
        if options.cases.is_empty() {
            cases.extend(corpus::cases());
        }
        cases.retain(|it| it.runs_git == Some(true));
        "`\"runs_git\": true`"
    } else if chosen.contains(&Variant::Replay) {
        if options.cases.is_empty() {
            let generator = Generator::new(1, &[]).about(Subject::Patterns(patterns.clone()));
            let numbers = Shell::ALL.into_iter().cartesian_product(0..GENERATED);
            cases.extend(numbers.map(|(shell, index)| generator.case(shell, index)));
        }
        cases = oracle.breaking_the_rule(cases)?;
        "a forbidden call"
    } else {
        return Ok(Vec::new());
    };
    cases.retain(|it| corpus::known_limit(it, it.hash()).is_none());
    let escapes: Vec<_> = cases.iter().filter_map(Escape::of).collect();
    ensure!(
        !escapes.is_empty(),
        "--cases names no case to replay: one needs {needed}, and no `origin` or `known_limit`"
    );
    Ok(escapes)
}

impl Replay {
    pub(super) fn new(mut escapes: Vec<Escape>) -> Self {
        escapes.sort_by_cached_key(|it| {
            let size = (it.files.len(), it.command.len());
            (it.shell, size, it.command.clone(), it.files.clone())
        });
        escapes.dedup();
        Self { escapes }
    }
}

impl Reviewer for Replay {
    fn review(&self, visit: &Visit<'_>, state: &State) -> Result<Review> {
        let mut review = Review::default();
        let Ok(gate) = &visit.checkout.gate else {
            return Ok(review);
        };
        if gate.blocks_harmless_commands {
            let remark = "its gate blocks even a harmless command";
            review.remarks.push(remark.to_owned());
        }
        let holes = gate.lets_through(&self.escapes.iter().collect::<Vec<_>>())?;

        let passing = holes.iter().copied().collect();
        for issue in &state.issues {
            let changes = changes(issue, &passing, visit.ancestry).into_iter();
            review.deltas.extend(changes.map(|change| Delta::Change {
                issue: issue.id,
                change,
            }));
        }

        let witnesses = state.issues.iter().flat_map(|issue| &issue.witnesses);
        let known: HashSet<_> = witnesses.filter_map(Witness::escape).collect();
        let new = holes.into_iter().filter(|it| !known.contains(it));
        let new: Vec<_> = new.cloned().map(Witness::Command).collect();
        if !new.is_empty() {
            review.deltas.push(Delta::New {
                title: format!("Commands that first pass at {}", short(&visit.commit.id)),
                files: BTreeSet::new(),
                opening: Change::opening(Transition::Opened, new, String::new()),
            });
        }
        Ok(review)
    }
}

/// How the gate's answers differ from those that the commit inherits.
fn changes(issue: &Issue, passing: &HashSet<&Escape>, ancestry: &Ancestry) -> Vec<Change> {
    let inherited = issue.open_in(ancestry);
    let (open, blocked): (Vec<_>, Vec<_>) = (issue.witnesses.iter().cloned())
        .partition(|it| it.escape().is_some_and(|escape| passing.contains(escape)));
    let closing_turn = if open.is_empty() {
        Transition::Fixed
    } else {
        Transition::HalfFixed
    };
    let opened = open.into_iter().filter(|it| !inherited.contains(&it));
    let closed = blocked.into_iter().filter(|it| inherited.contains(&it));
    let changes = [
        Change::opening(issue.reopening(ancestry), opened.collect(), String::new()),
        Change {
            transition: closing_turn,
            opened: Vec::new(),
            closed: closed.collect(),
            note: String::new(),
        },
    ];
    let is_news = |change: &Change| !(change.opened.is_empty() && change.closed.is_empty());
    changes.into_iter().filter(is_news).collect()
}
