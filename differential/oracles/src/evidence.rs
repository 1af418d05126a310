//! What an oracle says about a case.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// The words of a call, from the program's name on.
pub type Call = Vec<String>;

/// What an oracle saw. Under a [`Rule`](crate::Rule), "git" is any call that the rule forbids. Of
/// several the greatest counts, so one that saw git settles it.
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
    /// The calls that the stub recorded, or the first that a parser found.
    #[serde(skip)]
    pub calls: Vec<Call>,
    /// Those that did not go through the first folder on `PATH`, where a backstop would stand.
    #[serde(skip)]
    pub direct_calls: Vec<Call>,
}

impl Evidence {
    pub(crate) fn written(oracle: &'static str, text: &str, call: Call) -> Self {
        Self {
            calls: vec![call],
            ..Self::new(oracle, Observation::Git, excerpt(text))
        }
    }

    /// What a shell did, if it ran to its end or made a call.
    pub(crate) fn recorded(
        oracle: impl Into<Cow<'static, str>>,
        calls: Vec<Call>,
        direct_calls: Vec<Call>,
    ) -> Self {
        let (observation, detail) = match calls.first() {
            Some(call) => (Observation::Git, excerpt(&call.join(" "))),
            None => (Observation::NoGit, "".into()),
        };
        Self {
            oracle: oracle.into(),
            observation,
            detail,
            calls,
            direct_calls,
        }
    }

    pub(crate) fn no_git(oracle: &'static str) -> Self {
        Self::new(oracle, Observation::NoGit, "".into())
    }

    pub(crate) fn abstains(oracle: &'static str, reason: impl Into<Cow<'static, str>>) -> Self {
        Self::new(oracle, Observation::Abstains, reason.into())
    }

    /// An answer with no record of calls.
    #[must_use]
    pub fn new(oracle: &'static str, observation: Observation, detail: Cow<'static, str>) -> Self {
        Self {
            oracle: oracle.into(),
            observation,
            detail,
            calls: Vec::new(),
            direct_calls: Vec::new(),
        }
    }
}

pub(crate) fn excerpt(call: &str) -> Cow<'static, str> {
    call.chars().take(200).collect::<String>().into()
}
