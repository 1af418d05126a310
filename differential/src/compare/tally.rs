//! Adds up judged inputs in fixed memory, and keeps the best few of each group as its witnesses.

use std::collections::BTreeMap;

use shellgate_cases::Shell;
use shellgate_oracles::Observation;

use super::worker::Judged;
use crate::gates::{Answer, BACKSTOP};
use crate::outcome::Outcome;
use crate::report::{Counts, Rank, witnesses_kept};
use crate::sketch::Sketch;

#[derive(Default)]
pub(super) struct Tally {
    pub(super) shells: BTreeMap<Shell, (Counts, Sketch)>,
    pub(super) groups: BTreeMap<(Outcome, String), Candidates>,
}

#[derive(Default)]
pub(super) struct Candidates {
    pub(super) count: u64,
    /// In the order of their ranks.
    pub(super) best: Vec<Judged>,
}

fn rank(judged: &Judged) -> Rank<'_> {
    Rank::new(
        !judged.ran.is_empty(),
        &judged.case.command,
        judged.case.shell,
        &judged.case.files,
    )
}

impl Extend<Judged> for Tally {
    fn extend<T: IntoIterator<Item = Judged>>(&mut self, inputs: T) {
        for judged in inputs {
            self.add(judged);
        }
    }
}

impl Tally {
    fn add(&mut self, judged: Judged) {
        let outcome = judged.outcome();
        let (counts, sketch) = self.shells.entry(judged.case.shell).or_default();
        sketch.add(judged.hash);
        counts.inputs += 1;
        let passes = matches!(judged.new, Answer::Pass { .. });
        let abstains = judged.observation() == Observation::Abstains;
        counts.passed += u64::from(passes);
        counts.executed += u64::from(!judged.ran.is_empty());
        counts.abstained += u64::from(abstains);
        *counts.unvouched.get_or_insert(0) += u64::from(passes && abstains);
        if judged.new.denies() && !judged.case.files.is_empty() && judged.call().is_some() {
            match judged.new.label() {
                BACKSTOP => counts.stopped_by_backstop += 1,
                _ => counts.stopped_by_hook += 1,
            }
        }
        *counts.outcomes.entry(outcome).or_default() += 1;
        if outcome == Outcome::Unchanged {
            return;
        }

        let group = self
            .groups
            .entry((outcome, judged.label().to_owned()))
            .or_default();
        group.count += 1;
        match group
            .best
            .binary_search_by(|held| rank(held).cmp(&rank(&judged)))
        {
            Err(place) => group.best.insert(place, judged),
            // Of several copies the same one must stay, in whatever order they come.
            Ok(place) => {
                let origin = |it: &Judged| it.case.origin.to_string();
                if let Some(held) = group
                    .best
                    .get_mut(place)
                    .filter(|held| origin(&judged) < origin(held))
                {
                    *held = judged;
                }
            }
        }
        group.best.truncate(witnesses_kept(outcome));
    }
}
