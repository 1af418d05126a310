//! Picks the inputs to execute: in each lane, those with the smallest hashes. The choice does not
//! depend on the order in which they arrive.

use std::collections::BTreeMap;

use shellgate_cases::{Origin, Shell};

use super::LANES;
use super::worker::Judged;

/// An input that the new gate denies can be no finding, so such inputs get one place in this many.
const STOPPED_SHARE: usize = 16;

/// zsh doubles the cost of an input, and seldom differs from bash. So it gets one place in this
/// many, but at least [`ZSH_PLACES`] in each lane, which is all that a small run fills.
const ZSH_SHARE: usize = 8;
const ZSH_PLACES: usize = 200;

/// An input with a place.
pub(super) struct Chosen {
    pub(super) judged: Judged,
    pub(super) meets_zsh: bool,
}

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

impl Stratum {
    /// How many of its inputs may be held, where those that pass have `places`.
    fn share_of(self, places: usize) -> usize {
        match self {
            Self::Stopped => places.div_ceil(STOPPED_SHARE),
            _ => places,
        }
    }

    /// How many of those zsh executes too.
    fn share_for_zsh(self, places: usize) -> usize {
        match self {
            Self::Written => places,
            _ => self.share_of(places.div_ceil(ZSH_SHARE).max(ZSH_PLACES)),
        }
    }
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
        let places = stratum.share_of(self.places_in_lane(case.shell));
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
    pub(super) fn choose(self) -> (Vec<Chosen>, Vec<Judged>) {
        let taken = |&(shell, lane, stratum): &(Shell, u64, Stratum)| {
            let held = |stratum| (self.strata.get(&(shell, lane, stratum))).map_or(0, Held::len);
            let places = self.places_in_lane(shell);
            let kept_for_passed = held(Stratum::Passed).min(places.div_ceil(3));
            let loosened = held(Stratum::Loosened).min(places - kept_for_passed);
            let all = match stratum {
                // With a single place, each kind gets one.
                Stratum::Loosened => loosened.max(1),
                Stratum::Passed => places - loosened,
                Stratum::Written | Stratum::Stopped => places,
            };
            (all, stratum.share_for_zsh(places))
        };
        let counts: Vec<_> = self.strata.keys().map(taken).collect();
        let (mut chosen, mut others) = (Vec::new(), Vec::new());
        for (held, (all, for_zsh)) in self.strata.into_values().zip(counts) {
            let mut held = held.into_values();
            let first = held.by_ref().take(all).enumerate();
            chosen.extend(first.map(|(rank, judged)| Chosen {
                judged,
                meets_zsh: rank < for_zsh,
            }));
            others.extend(held);
        }
        (chosen, others)
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use shellgate_cases::{Case, Place};
    use shellgate_oracles::{Evidence, Observation};

    use super::*;
    use crate::gates::{self, Gate};

    /// How many of 3,000 passed inputs in one lane are executed, and how many of them in zsh too.
    fn executed(places_in_lane: u64, origin: &Origin) -> (usize, usize) {
        let mut sample = Sample::new([(Shell::Bash, places_in_lane * LANES)].into());
        let mut case = Case::made_up(Shell::Bash, "ls".to_owned());
        case.origin = origin.clone();
        let gate = gates::Current::whole(shellgate::Policy::never());
        let pass = gate.decide(&case).unwrap();
        for hash in 0..3000 {
            let judged = Judged {
                case: case.clone(),
                hash,
                new: pass.clone(),
                old: pass.clone(),
                parsed: Evidence::new("parser", Observation::NoGit, "".into()),
                ran: Vec::new(),
                construct: None,
            };
            sample.offer(0, judged);
        }
        let (chosen, _) = sample.choose();
        let in_zsh = chosen.iter().filter(|it| it.meets_zsh).count();
        (chosen.len(), in_zsh)
    }

    #[test]
    fn zsh_gets_all_of_a_small_sample_and_a_share_of_a_large_one() {
        let generated = Origin::Generated { seed: 1, index: 0 };
        assert_eq!(executed(150, &generated), (150, 150));
        assert_eq!(executed(1000, &generated), (1000, 200));
        assert_eq!(executed(2400, &generated), (2400, 300));
        let (path, line) = (Path::new("cases.jsonl").into(), 1);
        let written = Origin::Written(Place { path, line });
        assert_eq!(executed(2400, &written), (2400, 2400));
    }
}
