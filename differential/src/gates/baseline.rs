//! The classic gate, which denies the word git anywhere, or the names of the forbidden programs.

use anyhow::Result;
use itertools::Itertools;
use regex_automata::meta::Regex;
use shellgate_cases::{Case, Pattern};

use super::{Answer, Gate};

pub(super) struct Baseline {
    word: Regex,
    cause: String,
}

impl Baseline {
    pub(super) fn new(patterns: &[Pattern]) -> Result<Self> {
        let programs = patterns.iter().flat_map(|it| &it.programs);
        let git = patterns.is_empty().then_some("git");
        let names = programs
            .map(String::as_str)
            .chain(git)
            .unique()
            .collect_vec();
        let escaped = names.iter().map(|it| regex_lite::escape(it)).join("|");
        Ok(Self {
            word: Regex::new(&format!(r"(?i-u)\b({escaped})\b{{end-half}}"))?,
            cause: format!("it has the word {}", names.join(" or ")),
        })
    }
}

impl Gate for Baseline {
    fn name(&self) -> String {
        "baseline".to_owned()
    }

    fn decide(&self, case: &Case) -> Result<Answer> {
        Ok(if self.word.is_match(&case.command) {
            Answer::Deny {
                ground: "word".to_owned(),
                cause: self.cause.clone(),
            }
        } else {
            Answer::Pass { shapes: Vec::new() }
        })
    }
}
