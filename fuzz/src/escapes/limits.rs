//! Recognises variants of the known limits, which are endless and would bury a new hole.
//!
//! In each limit the gate does not follow the text, and stops only a command that spells git out.
//! So a command is unmasked, and the gate's reason for denying it then tells which limit it uses.

use anyhow::Result;
use shellgate_cases::{Case, Shell};

use super::disguises::{before_disguise, unmasked};
use super::gate::Gate;
use crate::corpus;

const UNKNOWN_LAUNCHER: &str = "unheard-of git";

/// What a variant shares with its witness in `corpus/`.
struct Pattern {
    /// The gate's reason for denying it once it is unmasked.
    cause: String,
    words: Vec<String>,
}

pub(super) struct KnownLimits(Vec<Pattern>);

impl KnownLimits {
    pub(super) fn new(gate: &Gate) -> Result<Self> {
        let launcher = gate.cause_of_denial(Shell::Bash, UNKNOWN_LAUNCHER);
        let mut patterns = Vec::new();
        for witness in corpus::cases()?
            .iter()
            .filter(|it| it.known_limit.is_some())
        {
            for cause in causes(gate, witness) {
                // Every launcher that the tables lack has this cause, and each is a new finding.
                let is_shared = Some(&cause) == launcher.as_ref();
                let words = before_disguise(&witness.command).split(|it: char| !it.is_alphabetic());
                let words = words.filter(|_| is_shared).map(str::to_owned).collect();
                patterns.push(Pattern { cause, words });
            }
        }
        Ok(Self(patterns))
    }

    pub(super) fn cover(&self, gate: &Gate, escape: &Case) -> bool {
        let has_words = |it: &Pattern| it.words.iter().all(|word| escape.command.contains(word));
        causes(gate, escape).any(|cause| self.0.iter().any(|it| it.cause == cause && has_words(it)))
    }
}

fn causes(gate: &Gate, case: &Case) -> impl Iterator<Item = String> {
    unmasked(&case.command).filter_map(|command| gate.cause_of_denial(case.shell, &command))
}
