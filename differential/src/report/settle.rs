//! Brings a report into its one canonical form, so that merged shards equal a single run.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use shellgate_cases::Shell;

use super::{Counts, Report, Witness};
use crate::outcome::Outcome;
use crate::sketch::Sketch;

/// How many inputs of a group are shrunk and shown.
pub(crate) fn witnesses_kept(outcome: Outcome) -> usize {
    if outcome.is_finding() { 12 } else { 3 }
}

/// Orders the inputs of a group: executed ones first, as their evidence is stronger, then short ones.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank<'a>(
    Reverse<bool>,
    usize,
    &'a str,
    Shell,
    &'a BTreeMap<String, String>,
);

impl<'a> Rank<'a> {
    pub(crate) fn new(
        executed: bool,
        command: &'a str,
        shell: Shell,
        files: &'a BTreeMap<String, String>,
    ) -> Self {
        let size = command.len() + files.values().map(String::len).sum::<usize>();
        Self(Reverse(executed), size, command, shell, files)
    }
}

impl Witness {
    fn rank(&self) -> Rank<'_> {
        Rank::new(self.executed, &self.original, self.shell, &self.files)
    }
}

impl Counts {
    /// Adds all but `distinct`, which only sketches can add.
    pub(crate) fn add(&mut self, other: &Self) {
        self.inputs += other.inputs;
        self.passed += other.passed;
        self.executed += other.executed;
        self.abstained += other.abstained;
        self.unvouched = self.unvouched.zip(other.unvouched).map(|(a, b)| a + b);
        self.stopped_by_hook += other.stopped_by_hook;
        self.stopped_by_backstop += other.stopped_by_backstop;
        for outcome in Outcome::ALL {
            *self.outcomes.entry(outcome).or_default() += other.of(outcome);
        }
    }
}

impl Report {
    /// Works out the totals from `shells` and `sketches`, and puts everything in order.
    pub(crate) fn settle(&mut self) {
        self.counts = Counts::default();
        self.counts.add(&Counts::default());
        for (shell, counts) in &mut self.shells {
            let mut sketch = Sketch::default();
            sketch.extend(self.sketches.get(shell).into_iter().flatten().copied());
            counts.add(&Counts::default());
            counts.distinct = sketch.distinct(counts.inputs);
            self.counts.add(counts);
            self.counts.distinct += counts.distinct;
        }
        self.groups.sort_by(|one, other| {
            (one.result, other.count, &one.label).cmp(&(other.result, one.count, &other.label))
        });
        for group in &mut self.groups {
            group.witnesses.sort_by(|one, other| {
                (one.rank(), &one.origin).cmp(&(other.rank(), &other.origin))
            });
            group
                .witnesses
                .dedup_by(|one, other| one.rank() == other.rank());
            group.witnesses.truncate(witnesses_kept(group.result));
        }
        // A shard keeps all that `merge` needs to choose as one run would.
        if self.shard.is_none() {
            self.sketches.clear();
            self.sources.clear();
            for group in &mut self.groups {
                let mut shown = BTreeSet::new();
                group
                    .witnesses
                    .retain(|it| shown.insert((it.shell, it.command.clone(), it.files.clone())));
            }
        }
    }
}
