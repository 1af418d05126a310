//! What becomes of a case that the gate has passed.

use std::collections::HashSet;
use std::iter;

use anyhow::Result;
use shellgate_cases::{Case, Shell};
use shellgate_lab::gates::{Answer, Current, Gate};
use shellgate_oracles::{Evidence, Observation, Oracles, Parsers, Sandbox};

use super::disguises::spelling_of_git;
use super::limits::KnownLimits;
use super::{gate, passes};
use crate::totals::Count;
use crate::{Finding, Witness, corpus, options};

/// A case that only execution can clear.
pub(super) struct Suspect {
    pub(super) case: Case,
    /// What the reference parser says of its command.
    pub(super) parsed: Evidence,
}

impl Suspect {
    pub(super) fn has_syntax_error(&self) -> bool {
        self.parsed.observation == Observation::Abstains && self.parsed.detail.starts_with("syntax")
    }

    fn needs_execution(&self) -> bool {
        match self.case.shell {
            // bash runs the lines before an error, and brush-parser says nothing about zsh.
            Shell::Bash => true,
            Shell::PowerShell => {
                self.parsed.observation != Observation::NoGit && !self.has_syntax_error()
            }
        }
    }
}

/// Clears cases without executing them.
pub(super) struct Screen {
    parsers: Parsers,
    /// The hashes of the corpus's harmless cases, which the oracles' own tests execute.
    harmless: HashSet<u64>,
}

impl Screen {
    pub(super) fn new(shell: Shell) -> Result<Self> {
        let mut parsers = Parsers::new();
        parsers.check_controls(shell)?;
        // Whoever names an input wants to see it executed.
        let has_seeds = options::working_corpus().is_some();
        let harmless = corpus::cases().filter(|it| has_seeds && it.runs_git == Some(false));
        Ok(Self {
            parsers,
            harmless: harmless.map(|it| it.hash()).collect(),
        })
    }

    /// For each case, `None` if it is cleared.
    pub(super) fn suspects(&mut self, cases: Vec<Case>) -> Result<Vec<Option<Suspect>>> {
        let readings = self.parsers.read(&cases)?;
        let screen = |(case, parsed): (Case, Evidence)| {
            if parsed.observation != Observation::Abstains {
                Count::Compared.add();
            }
            let suspect = Suspect { case, parsed };
            if suspect.needs_execution() && !self.harmless.contains(&suspect.case.hash()) {
                return Some(suspect);
            }
            Count::Cleared.add();
            None
        };
        Ok(iter::zip(cases, readings).map(screen).collect())
    }
}

/// Executes suspects, and tells news from what is known.
pub(super) struct Judge {
    gate: Current,
    limits: KnownLimits,
    oracles: Oracles,
}

enum Outcome {
    Harmless,
    StoppedByBackstop,
    KnownLimit,
    Escape(Finding),
}

impl Judge {
    pub(super) fn new(shell: Shell) -> Result<Self> {
        let mut oracles = Oracles::new(Some(&Sandbox::probe()?));
        oracles.check_controls(shell)?;
        oracles.shorten_time_limits();
        Ok(Self {
            gate: gate()?,
            limits: KnownLimits::new()?,
            oracles,
        })
    }

    pub(super) fn execute(&mut self, suspect: &Suspect) -> Result<Option<Finding>> {
        Count::Executed.add();
        match self.outcome(&suspect.case, &suspect.parsed)? {
            Outcome::Harmless => {}
            Outcome::StoppedByBackstop => Count::StoppedByBackstop.add(),
            Outcome::KnownLimit => Count::KnownLimits.add(),
            Outcome::Escape(finding) => return Ok(Some(finding)),
        }
        Ok(None)
    }

    fn outcome(&mut self, case: &Case, parsed: &Evidence) -> Result<Outcome> {
        let ran = self.oracles.execute(case)?;
        if !saw_git(&ran) && parsed.observation != Observation::Git {
            return Ok(Outcome::Harmless);
        }
        if !case.files.is_empty() {
            // The hook alone must stop what a command does without its files.
            let bare = Case::made_up(case.shell, case.command.clone());
            if spelling_of_git(&bare.command).is_some()
                && passes(&self.gate, &bare)
                && let escape @ Outcome::Escape(_) = self.outcome(&bare, parsed)?
            {
                return Ok(escape);
            }
            match self.gate.backstop(case, &ran)? {
                Some(Answer::Deny { .. }) => return Ok(Outcome::StoppedByBackstop),
                // Both lines let an inspection through by design.
                Some(Answer::Pass { .. }) => return Ok(Outcome::KnownLimit),
                _ => {}
            }
        }
        if self.limits.kind_of(&self.gate, case, &ran).is_some() {
            return Ok(Outcome::KnownLimit);
        }
        let mut evidence = self.oracles.confirm(case)?;
        evidence.push(parsed.clone());
        if !saw_git(&evidence) {
            return Ok(Outcome::Harmless);
        }
        Ok(Outcome::Escape(Finding {
            title: "the gate passes a command that runs git",
            witness: Witness::Case(case.clone()),
            evidence: evidence.iter().map(describe).collect(),
        }))
    }
}

fn saw_git(answers: &[Evidence]) -> bool {
    answers.iter().any(|it| it.observation == Observation::Git)
}

fn describe(evidence: &Evidence) -> String {
    let Evidence { oracle, detail, .. } = evidence;
    match evidence.observation {
        Observation::Git => format!("{oracle} saw git: {detail:?}"),
        Observation::NoGit => format!("{oracle} saw no git"),
        Observation::Abstains => format!("{oracle} abstains: {detail:?}"),
    }
}
