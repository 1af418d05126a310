//! Picks the inputs to execute: in each lane, those with the smallest hashes. The choice does not
//! depend on the order in which they arrive.

use std::collections::BTreeMap;

use shellgate_cases::{Origin, Shell};

use super::LANES;
use super::worker::Judged;

/// An input that the new gate denies can be no finding, so such inputs get one place in this many.
const STOPPED_SHARE: usize = 16;

/// Inputs that compete with each other for a place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stratum {
    /// Somebody wrote it down, so no number of generated inputs may crowd it out.
    Written,
    /// Only the old gate denies it.
    Loosened,
    /// Neither gate denies it.
    Passed,
    /// The new gate denies it, and either the old one does not or it has files.
    Stopped,
}

/// Inputs by their hash. Copies of one are told apart by where they come from.
type Held = BTreeMap<(u64, String), Judged>;

pub(super) struct Sample {
    places: BTreeMap<Shell, u64>,
    strata: BTreeMap<(Shell, u64, Stratum), Held>,
}

impl Sample {
    /// `places` says how many inputs of each shell that the new gate passes are executed.
    pub(super) fn new(places: BTreeMap<Shell, u64>) -> Self {
        Self {
            places,
            strata: BTreeMap::new(),
        }
    }

    fn places_in_lane(&self, shell: Shell) -> usize {
        let places = self.places.get(&shell).map_or(0, |it| it.div_ceil(LANES));
        usize::try_from(places).unwrap_or(usize::MAX)
    }

    /// Returns the input that has no place, which is this one or one that it pushed out.
    pub(super) fn offer(&mut self, lane: u64, judged: Judged) -> Option<Judged> {
        let case = &judged.case;
        let stratum = match (judged.new.denies(), judged.old.denies(), &case.origin) {
            (.., Origin::Recorded(_)) => return Some(judged),
            (true, true, _) if case.files.is_empty() => return Some(judged),
            (.., Origin::Written(_)) => Stratum::Written,
            (true, ..) => Stratum::Stopped,
            (false, true, _) => Stratum::Loosened,
            (false, false, _) => Stratum::Passed,
        };
        let places = match (stratum, self.places_in_lane(case.shell)) {
            (Stratum::Stopped, places) => places.div_ceil(STOPPED_SHARE),
            (_, places) => places,
        };
        let held = self.strata.entry((case.shell, lane, stratum)).or_default();
        let twin = held.insert((judged.hash, case.origin.to_string()), judged);
        if held.len() > places {
            held.pop_last().map(|(_, judged)| judged)
        } else {
            twin
        }
    }

    /// The inputs to execute, and the others that were held. Loosened inputs come first, but they
    /// leave a third of the places for those that both gates pass, among which the holes are.
    pub(super) fn choose(self) -> (Vec<Judged>, Vec<Judged>) {
        let taken = |&(shell, lane, stratum): &(Shell, u64, Stratum)| {
            let held = |stratum| (self.strata.get(&(shell, lane, stratum))).map_or(0, Held::len);
            let places = self.places_in_lane(shell);
            let kept_for_passed = held(Stratum::Passed).min(places.div_ceil(3));
            let loosened = held(Stratum::Loosened).min(places - kept_for_passed);
            match stratum {
                // With a single place, each kind gets one.
                Stratum::Loosened => loosened.max(1),
                Stratum::Passed => places - loosened,
                Stratum::Written | Stratum::Stopped => places,
            }
        };
        let counts: Vec<usize> = self.strata.keys().map(taken).collect();
        let (mut chosen, mut others) = (Vec::new(), Vec::new());
        for (held, count) in self.strata.into_values().zip(counts) {
            let mut held = held.into_values();
            chosen.extend(held.by_ref().take(count));
            others.extend(held);
        }
        (chosen, others)
    }
}
