//! What a case turns out to be, from the answers of two gates and the oracles.

use serde::{Deserialize, Serialize};
use shellgate_oracles::Observation;
use strum::IntoStaticStr;

use crate::gates::Answer;

/// What a case shows about two gates, from the most serious to the least.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Outcome {
    Regression,
    Hole,
    GateFailure,
    KnownLimit,
    Tightened,
    Loosened,
    Fixed,
    FalseAlarm,
    Unchanged,
}

impl Outcome {
    pub(crate) const ALL: [Self; 9] = [
        Self::Regression,
        Self::Hole,
        Self::GateFailure,
        Self::KnownLimit,
        Self::Tightened,
        Self::Loosened,
        Self::Fixed,
        Self::FalseAlarm,
        Self::Unchanged,
    ];

    /// A failed old gate counts as a pass, since the host would run the command.
    pub(crate) fn of(
        new: &Answer,
        old: &Answer,
        observation: Observation,
        is_listed_limit: bool,
    ) -> Self {
        match (new, old.denies(), observation) {
            (Answer::Failed { .. }, ..) => Self::GateFailure,
            (Answer::Pass { .. }, true, Observation::Git) => Self::Regression,
            (Answer::Pass { .. }, false, Observation::Git) if is_listed_limit => Self::KnownLimit,
            (Answer::Pass { .. }, false, Observation::Git) => Self::Hole,
            (Answer::Pass { .. }, true, _) => Self::Loosened,
            (Answer::Deny { .. }, false, Observation::Git) => Self::Fixed,
            (Answer::Deny { .. }, false, _) => Self::Tightened,
            (Answer::Deny { .. }, true, Observation::NoGit) => Self::FalseAlarm,
            _ => Self::Unchanged,
        }
    }

    /// Whether one such case makes the new gate unsafe to release.
    pub(crate) fn is_finding(self) -> bool {
        matches!(self, Self::Regression | Self::Hole | Self::GateFailure)
    }

    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Self::Regression => "makes a forbidden call, and only the new gate passes it",
            Self::Hole => "makes a forbidden call, and both gates pass it",
            Self::GateFailure => "the new gate crashed or hung, so the command would run",
            Self::KnownLimit => "a hole that the corpus lists",
            Self::Tightened => "newly blocked, and no oracle saw a forbidden call",
            Self::Loosened => "newly passed, and no oracle saw a forbidden call",
            Self::Fixed => "makes a forbidden call, and only the new gate blocks it",
            Self::FalseAlarm => "both gates block it, and an oracle saw no forbidden call",
            Self::Unchanged => "the gates agree, and no oracle objects",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_combination_has_its_outcome() {
        use Outcome::{
            FalseAlarm, Fixed, GateFailure, Hole, KnownLimit, Loosened, Regression, Tightened,
            Unchanged,
        };
        let pass = Answer::Pass { shapes: Vec::new() };
        let deny = Answer::Deny {
            ground: String::new(),
            cause: String::new(),
        };
        let fail = Answer::Failed {
            cause: String::new(),
        };
        // For the observations git, no git and abstains.
        for (new, old, expected) in [
            (&pass, &deny, [Regression, Loosened, Loosened]),
            (&pass, &pass, [Hole, Unchanged, Unchanged]),
            (&pass, &fail, [Hole, Unchanged, Unchanged]),
            (&deny, &pass, [Fixed, Tightened, Tightened]),
            (&deny, &fail, [Fixed, Tightened, Tightened]),
            (&deny, &deny, [Unchanged, FalseAlarm, Unchanged]),
            (&fail, &deny, [GateFailure; 3]),
            (&fail, &pass, [GateFailure; 3]),
        ] {
            let outcomes = |is_listed| {
                [Observation::Git, Observation::NoGit, Observation::Abstains]
                    .map(|it| Outcome::of(new, old, it, is_listed))
            };
            assert_eq!(outcomes(false), expected);
            assert_eq!(
                outcomes(true),
                expected.map(|it| if it == Hole { KnownLimit } else { it })
            );
        }
    }
}
