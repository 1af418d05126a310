//! Which calls are forbidden.

mod matcher;

use std::sync::Arc;

use anyhow::Result;
use shellgate_cases::Pattern;

use crate::names::{GIT, is_git, is_named};
use crate::{Call, Effects, Evidence, Observation, Promise};

/// What the oracles look for. By default that is any call of git.
#[derive(Clone, Default)]
pub struct Rule {
    git: Git,
    patterns: Vec<Pattern>,
}

/// Which calls of git are forbidden, besides those that a pattern names.
#[derive(Clone, Default)]
enum Git {
    #[default]
    All,
    /// Those that break a promise when real git runs them.
    Breaking(Arc<Effects>),
    None,
}

impl Rule {
    /// A rule that forbids nothing.
    #[must_use]
    pub fn open() -> Self {
        Self {
            git: Git::None,
            patterns: Vec::new(),
        }
    }

    /// A rule that forbids the calls of git which break `promise`.
    ///
    /// # Errors
    ///
    /// As for [`Effects::new`].
    pub fn keeping(promise: Promise) -> Result<Self> {
        Ok(Self {
            git: Git::Breaking(Effects::new(promise)?.into()),
            patterns: Vec::new(),
        })
    }

    /// This rule, with the calls that fit one of `patterns` forbidden too.
    #[must_use]
    pub fn forbidding(mut self, patterns: &[Pattern]) -> Self {
        self.patterns.extend_from_slice(patterns);
        self
    }

    pub(crate) fn patterns(&self) -> &[Pattern] {
        &self.patterns
    }

    /// The programs of which it forbids some call.
    pub(crate) fn programs(&self) -> impl Iterator<Item = &str> {
        let git = (!matches!(self.git, Git::None)).then_some(GIT);
        let named = self.patterns.iter().flat_map(|it| &it.programs);
        git.into_iter().chain(named.map(String::as_str))
    }

    /// Whether a command of this name starts one of them.
    pub(crate) fn watches(&self, name: &str) -> bool {
        (self.programs()).any(|it| is_named(name, it) || (it == GIT && is_git(name)))
    }

    /// What can be told from a call's words, without running it.
    #[must_use]
    pub fn judge_words(&self, call: &[String]) -> Observation {
        let Some((name, arguments)) = call.split_first() else {
            return Observation::Abstains;
        };
        let as_git = match self.git {
            Git::All if is_git(name) => Observation::Git,
            Git::Breaking(_) if is_git(name) => Observation::Abstains,
            _ => Observation::NoGit,
        };
        gravest(self.fits(name, arguments).chain([as_git]))
    }

    /// Only a call that a stub has recorded is run, so none from a log ever is.
    fn judge_recorded(&self, call: &Call) -> Result<Observation> {
        Ok(match (&self.git, call.split_first()) {
            (Git::Breaking(effects), Some((name, arguments))) if is_git(name) => {
                gravest(self.fits(name, arguments).chain([effects.judge(call)?]))
            }
            _ => self.judge_words(call),
        })
    }

    fn fits(&self, name: &str, arguments: &[String]) -> impl Iterator<Item = Observation> {
        (self.patterns.iter()).map(move |pattern| matcher::fit(pattern, name, arguments))
    }

    /// Leaves only the forbidden calls in what the shells recorded.
    pub(crate) fn review(&self, mut answers: Vec<Evidence>) -> Result<Vec<Evidence>> {
        for evidence in answers.iter_mut().filter(|it| !it.calls.is_empty()) {
            let mut observations = Vec::new();
            for call in std::mem::take(&mut evidence.calls) {
                let observation = self.judge_recorded(&call)?;
                observations.push(observation);
                if observation == Observation::Git {
                    evidence.calls.push(call);
                }
            }
            (evidence.direct_calls).retain(|call| evidence.calls.contains(call));
            evidence.observation = gravest(observations.into_iter());
            evidence.detail = match (evidence.calls.first(), evidence.observation) {
                (Some(call), _) => crate::evidence::excerpt(&call.join(" ")),
                (None, Observation::NoGit) => "the rule permits each call".into(),
                (None, _) => "it cannot tell whether a call is forbidden".into(),
            };
        }
        Ok(answers)
    }
}

/// Of several calls, or several reasons to forbid one, any doubt outweighs an acquittal.
fn gravest(observations: impl Iterator<Item = Observation>) -> Observation {
    let doubts = observations.filter(|it| *it != Observation::NoGit);
    doubts.max().unwrap_or(Observation::NoGit)
}
