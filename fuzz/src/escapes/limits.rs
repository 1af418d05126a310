//! Recognises variants of the known limits, which are endless and would bury a new hole.
//!
//! In each limit the gate does not follow the text, and stops only a command that spells git out.
//! So a command is unmasked, and the gate's reason for denying it then tells which limit it uses.

use shellgate::Verdict;
use shellgate_cases::{Case, Shell};
use shellgate_lab::gates::Current;

use super::disguises::{before_disguise, unmasked};
use crate::corpus;

const UNKNOWN_LAUNCHER: &str = "unheard-of git";

/// What a variant shares with its witness in `corpus/`.
struct Pattern {
    /// The id of the cause for which the gate denies it once it is unmasked.
    cause: &'static str,
    words: Vec<String>,
}

pub(super) struct KnownLimits(Vec<Pattern>);

impl KnownLimits {
    pub(super) fn new(gate: &Current) -> Self {
        let launcher = cause_id(gate, Shell::Bash, UNKNOWN_LAUNCHER.to_owned());
        let mut patterns = Vec::new();
        for witness in corpus::cases().filter(|it| it.known_limit.is_some()) {
            for cause in causes(gate, &witness) {
                // Every launcher that the tables lack has this cause, and each is a new finding.
                let is_shared = Some(cause) == launcher;
                let words = before_disguise(&witness.command).split(|it: char| !it.is_alphabetic());
                let words = words.filter(|_| is_shared).map(str::to_owned).collect();
                patterns.push(Pattern { cause, words });
            }
        }
        Self(patterns)
    }

    pub(super) fn cover(&self, gate: &Current, escape: &Case) -> bool {
        let has_words = |it: &Pattern| it.words.iter().all(|word| escape.command.contains(word));
        causes(gate, escape).any(|cause| self.0.iter().any(|it| it.cause == cause && has_words(it)))
    }
}

fn causes(gate: &Current, case: &Case) -> impl Iterator<Item = &'static str> {
    unmasked(&case.command).filter_map(|command| cause_id(gate, case.shell, command))
}

fn cause_id(gate: &Current, shell: Shell, command: String) -> Option<&'static str> {
    match gate.verdict(&Case::made_up(shell, command)) {
        Verdict::Deny(denial) => Some(denial.cause_id),
        _ => None,
    }
}
