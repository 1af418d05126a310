//! The classic gate, which denies the word git anywhere.

use anyhow::Result;
use regex_automata::meta::Regex;
use shellgate_cases::Case;

use super::{Answer, Gate};

pub(super) struct Baseline(Regex);

impl Baseline {
    pub(super) fn new() -> Result<Self> {
        Ok(Self(Regex::new(r"(?i-u)\bgit\b")?))
    }
}

impl Gate for Baseline {
    fn name(&self) -> String {
        "baseline".to_owned()
    }

    fn decide(&self, case: &Case) -> Result<Answer> {
        Ok(if self.0.is_match(&case.command) {
            Answer::Deny {
                ground: "word".to_owned(),
                cause: "it has the word git".to_owned(),
            }
        } else {
            Answer::Pass { shapes: Vec::new() }
        })
    }
}
