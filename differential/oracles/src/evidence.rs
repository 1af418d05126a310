//! What an oracle says about a case.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// What an oracle saw. Of several the greatest counts, so one that saw git settles it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Observation {
    /// It cannot tell.
    Abstains,
    /// It saw no git, which does not prove that git cannot run.
    NoGit,
    /// It saw git.
    Git,
}

/// One oracle's answer. The same case always gets the same one, so it holds no times or
/// temporary paths.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    /// Which oracle: a parser's name or a shell's.
    pub oracle: Cow<'static, str>,
    /// What it saw.
    #[serde(rename = "sight")]
    pub observation: Observation,
    /// The call of git that it saw, or why it abstains. It may hold any text from the case.
    pub detail: Cow<'static, str>,
    /// The words of each call of git, if the stub recorded them.
    #[serde(skip)]
    pub calls: Vec<Vec<String>>,
}

impl Evidence {
    pub(crate) fn git(oracle: &'static str, call: &str) -> Self {
        let excerpt: String = call.chars().take(200).collect();
        Self::new(oracle, Observation::Git, excerpt.into())
    }

    /// `calls` holds at least one.
    pub(crate) fn recorded(oracle: &'static str, calls: Vec<Vec<String>>) -> Self {
        let first = calls.first().map(|call| call.join(" ")).unwrap_or_default();
        Self {
            calls,
            ..Self::git(oracle, &first)
        }
    }

    pub(crate) fn no_git(oracle: &'static str) -> Self {
        Self::new(oracle, Observation::NoGit, "".into())
    }

    pub(crate) fn abstains(oracle: &'static str, reason: impl Into<Cow<'static, str>>) -> Self {
        Self::new(oracle, Observation::Abstains, reason.into())
    }

    fn new(oracle: &'static str, observation: Observation, detail: Cow<'static, str>) -> Self {
        Self {
            oracle: oracle.into(),
            observation,
            detail,
            calls: Vec::new(),
        }
    }
}
