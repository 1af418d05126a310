//! Puts cases before two gates and the oracles.

use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use shellgate_cases::Case;
use shellgate_oracles::{Effects, Evidence, Observation, Oracles};

use super::construct::Prober;
use crate::corpus;
use crate::forbidden::Forbidden;
use crate::gates::{Answer, Gate, INSPECTION};
use crate::outcome::Outcome;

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
    /// What hid a forbidden call from the new gate, if that names no shapes.
    pub(super) construct: Option<&'static str>,
}

impl Judged {
    /// A case file's label speaks only where no oracle does.
    fn label_evidence(&self) -> Option<Evidence> {
        let is_silent = self.ran.is_empty() && self.parsed.observation == Observation::Abstains;
        self.case
            .runs_git
            .filter(|_| is_silent)
            .map(|runs_git| {
                if runs_git {
                    Observation::Git
                } else {
                    Observation::NoGit
                }
            })
            .map(|observation| Evidence::new("label", observation, "the case file says so".into()))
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

    /// The forbidden call that an oracle saw, by the best witness.
    pub(super) fn call(&self) -> Option<&[String]> {
        let mut oracles = self.ran.iter().chain([&self.parsed]);
        oracles.find_map(|it| it.calls.first()).map(Vec::as_slice)
    }

    pub(super) fn outcome(&self) -> Outcome {
        if self.new.label() == INSPECTION {
            return Outcome::KnownLimit;
        }
        let is_listed = corpus::known_limit(&self.case, self.hash).is_some();
        Outcome::of(&self.new, &self.old, self.observation(), is_listed)
    }

    /// What its group in the report is called.
    pub(super) fn label(&self) -> &str {
        let limit = corpus::known_limit(&self.case, self.hash);
        limit
            .filter(|_| self.outcome() == Outcome::KnownLimit)
            .or(self.construct)
            .unwrap_or_else(|| self.new.label())
    }
}

/// What one thread works with.
pub(super) struct Worker<'a> {
    pub(super) new: &'a dyn Gate,
    pub(super) old: &'a dyn Gate,
    pub(super) forbidden: &'a Forbidden,
    /// For a new gate that names no shapes.
    pub(super) prober: Option<&'a Prober<'a>>,
    pub(super) oracles: Oracles,
    /// Real git, which tells whether a call changes anything. Few runs need it.
    pub(super) changes: &'a LazyLock<Result<Effects>>,
}

impl Worker<'_> {
    /// Asks both gates and the reference parser.
    pub(super) fn judge(&mut self, cases: Vec<Case>) -> Result<Vec<Judged>> {
        let answers = self.oracles.parse(&cases)?;
        let judged = cases.into_iter().zip(answers).map(|(mut case, parsed)| {
            case.runs_git
                .take_if(|it| !self.forbidden.follows_label(*it));
            let setting = self.forbidden.setting_of(&case);
            Ok(Judged {
                hash: case.hash(),
                new: self.new.decide(&setting)?,
                old: self.old.decide(&setting)?,
                case,
                parsed,
                ran: Vec::new(),
                construct: None,
            })
        });
        judged.collect()
    }

    /// Asks the real shells too, if there is a sandbox and the case may be executed.
    pub(super) fn execute(&mut self, judged: &mut Judged) -> Result<()> {
        judged.ran = self.oracles.execute(&judged.case)?;
        self.ask_backstops(judged)
    }

    pub(super) fn execute_without_zsh(&mut self, judged: &mut Judged) -> Result<()> {
        judged.ran = self.oracles.execute_without_zsh(&judged.case)?;
        self.ask_backstops(judged)
    }

    /// Like [`Self::execute`], in a sandbox that no other case has been in.
    pub(super) fn confirm(&self, judged: &mut Judged) -> Result<()> {
        judged.ran = self.oracles.confirm(&judged.case)?;
        self.ask_backstops(judged)
    }

    pub(super) fn name_construct(&self, judged: &mut Judged) -> Result<()> {
        if let (Some(prober), Some(call)) = (self.prober, judged.call())
            && matches!(judged.outcome(), Outcome::Regression | Outcome::Hole)
        {
            judged.construct = Some(prober.culprit(&judged.case, call)?);
        }
        Ok(())
    }

    fn ask_backstops(&self, judged: &mut Judged) -> Result<()> {
        // A backstop passes a call that the agent has typed.
        if judged.case.files.is_empty() || judged.parsed.observation == Observation::Git {
            return Ok(());
        }
        let setting = self.forbidden.setting_of(&judged.case);
        for (gate, answer) in [(self.new, &mut judged.new), (self.old, &mut judged.old)] {
            if matches!(answer, Answer::Pass { .. })
                && let Some(together) = gate.backstop(&setting, &judged.ran)?
                && (together.label() != INSPECTION || self.only_inspects(&judged.ran)?)
            {
                *answer = together;
            }
        }
        Ok(())
    }

    /// A backstop's own word does not excuse a call.
    fn only_inspects(&self, ran: &[Evidence]) -> Result<bool> {
        let changes = self.changes.as_ref().map_err(|it| anyhow!("{it:#}"))?;
        let mut calls = ran.iter().flat_map(|it| &it.calls);
        calls.try_fold(true, |all, call| {
            Ok(all && changes.judge(call)? != Observation::Git)
        })
    }
}
