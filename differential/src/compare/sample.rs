//! Picks the inputs to execute: in each lane, those with the smallest hashes. The choice does not
//! depend on the order in which they arrive.

use std::collections::BTreeMap;

use shellgate_cases::{Origin, Shell};

use super::LANES;
use super::worker::Judged;

/// Inputs that compete with each other for a place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stratum {
    /// Somebody wrote it down, so no number of generated inputs may crowd it out.
    Written,
    /// One gate denies it, and the other does not.
    Disputed,
    /// Neither gate denies it.
    Passed,
}

pub(super) struct Sample {
    places_in_lane: usize,
    /// Each stratum in the order of its hashes.
    strata: BTreeMap<(Shell, u64, Stratum), Vec<Judged>>,
}

impl Sample {
    pub(super) fn new(places_for_shell: u64) -> Self {
        let places_in_lane =
            usize::try_from(places_for_shell.div_ceil(LANES)).unwrap_or(usize::MAX);
        Self {
            places_in_lane,
            strata: BTreeMap::new(),
        }
    }

    /// Returns the input that has no place, which is this one or one that it pushed out.
    pub(super) fn offer(&mut self, lane: u64, judged: Judged) -> Option<Judged> {
        let stratum = match (
            judged.new.denies(),
            judged.old.denies(),
            &judged.case.origin,
        ) {
            (true, true, _) | (.., Origin::Recorded(_)) => return Some(judged),
            (.., Origin::Written(_)) => Stratum::Written,
            (false, false, _) => Stratum::Passed,
            _ => Stratum::Disputed,
        };
        let held = self
            .strata
            .entry((judged.case.shell, lane, stratum))
            .or_default();
        // Copies of one input are told apart by where they come from.
        let precedes = |other: &Judged| {
            let by_origin = || {
                other
                    .case
                    .origin
                    .to_string()
                    .cmp(&judged.case.origin.to_string())
            };
            other.hash.cmp(&judged.hash).then_with(by_origin).is_le()
        };
        held.insert(held.partition_point(precedes), judged);
        if held.len() > self.places_in_lane {
            held.pop()
        } else {
            None
        }
    }

    /// The inputs to execute, and the others that were held. Disputed inputs come first, but they
    /// leave a share for those that both gates pass, among which the holes are.
    pub(super) fn choose(self) -> (Vec<Judged>, Vec<Judged>) {
        let disputed: BTreeMap<_, _> = self
            .strata
            .iter()
            .filter(|((.., stratum), _)| *stratum == Stratum::Disputed)
            .map(|(&(shell, lane, _), held)| ((shell, lane), held.len()))
            .collect();
        let (mut chosen, mut others) = (Vec::new(), Vec::new());
        for ((shell, lane, stratum), mut held) in self.strata {
            if stratum == Stratum::Passed {
                let left = self.places_in_lane - disputed.get(&(shell, lane)).unwrap_or(&0);
                let places = left.max(self.places_in_lane.div_ceil(3));
                others.extend(held.split_off(places.min(held.len())));
            }
            chosen.extend(held);
        }
        (chosen, others)
    }
}
