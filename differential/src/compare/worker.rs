//! Puts cases before two gates and the oracles.

use anyhow::Result;
use shellgate_cases::Case;
use shellgate_oracles::{Evidence, Observation, Oracles, Sandbox};

use crate::corpus;
use crate::gates::{Answer, Gate};
use crate::outcome::Outcome;
use crate::rule::Rule;

/// A case with all that was said about it.
#[derive(Clone)]
pub(super) struct Judged {
    pub(super) case: Case,
    pub(super) hash: u64,
    pub(super) new: Answer,
    pub(super) old: Answer,
    pub(super) parsed: Evidence,
    /// What the real shells said. Empty unless it was executed.
    pub(super) ran: Vec<Evidence>,
}

impl Judged {
    /// A case file's label speaks only where no oracle does.
    fn label_evidence(&self) -> Option<Evidence> {
        let is_silent = self.ran.is_empty() && self.parsed.observation == Observation::Abstains;
        self.case
            .runs_git
            .filter(|_| is_silent)
            .map(|runs_git| Evidence {
                oracle: "label".into(),
                observation: if runs_git {
                    Observation::Git
                } else {
                    Observation::NoGit
                },
                detail: "the case file says so".into(),
                calls: Vec::new(),
            })
    }

    pub(super) fn evidence(&self) -> Vec<Evidence> {
        let oracles = [&self.parsed].into_iter().chain(&self.ran).cloned();
        oracles.chain(self.label_evidence()).collect()
    }

    pub(super) fn observation(&self) -> Observation {
        let others = self
            .ran
            .iter()
            .map(|it| it.observation)
            .chain(self.label_evidence().map(|it| it.observation));
        others.fold(self.parsed.observation, Observation::max)
    }

    pub(super) fn outcome(&self) -> Outcome {
        let is_listed = corpus::known_limit(&self.case, self.hash).is_some();
        Outcome::of(&self.new, &self.old, self.observation(), is_listed)
    }

    /// What its group in the report is called.
    pub(super) fn label(&self) -> &str {
        let limit = corpus::known_limit(&self.case, self.hash);
        limit
            .filter(|_| self.outcome() == Outcome::KnownLimit)
            .unwrap_or_else(|| self.new.label())
    }
}

/// What one thread works with.
pub(super) struct Worker<'a> {
    pub(super) new: &'a dyn Gate,
    pub(super) old: &'a dyn Gate,
    rule: &'a Rule,
    pub(super) oracles: Oracles,
}

impl<'a> Worker<'a> {
    pub(super) fn new(
        new: &'a dyn Gate,
        old: &'a dyn Gate,
        rule: &'a Rule,
        sandbox: Option<&Sandbox>,
    ) -> Self {
        Self {
            new,
            old,
            rule,
            oracles: Oracles::new(sandbox),
        }
    }

    /// Asks both gates and the reference parser.
    pub(super) fn judge(&mut self, cases: Vec<Case>) -> Result<Vec<Judged>> {
        let answers = self.oracles.parsers.read(&cases)?;
        let judged = cases
            .into_iter()
            .zip(answers)
            .map(|(mut case, mut parsed)| {
                self.rule.review(&case, &mut parsed);
                // The label does not say how git is run.
                case.runs_git
                    .take_if(|runs_git| *runs_git && !self.rule.forbids_all());
                let (new, old) = (self.new.decide(&case)?, self.old.decide(&case)?);
                Ok(Judged {
                    hash: case.hash(),
                    case,
                    new,
                    old,
                    parsed,
                    ran: Vec::new(),
                })
            });
        judged.collect()
    }

    /// Asks the real shells too, if there is a sandbox and the case may be executed.
    pub(super) fn execute(&mut self, judged: &mut Judged) -> Result<()> {
        judged.ran = self.oracles.execute(&judged.case)?;
        self.review(judged);
        Ok(())
    }

    /// Like [`Self::execute`], in a sandbox that no other case has been in.
    pub(super) fn confirm(&self, judged: &mut Judged) -> Result<()> {
        judged.ran = self.oracles.confirm(&judged.case)?;
        self.review(judged);
        Ok(())
    }

    fn review(&self, judged: &mut Judged) {
        for evidence in &mut judged.ran {
            self.rule.review(&judged.case, evidence);
        }
    }
}
