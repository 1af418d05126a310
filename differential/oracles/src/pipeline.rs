//! All oracles as one thread uses them, from the quickest to the slowest.

use std::slice;
use std::sync::Arc;

use anyhow::{Context, Result};
use shellgate_cases::{Case, Executable, Shell};

use crate::{AnswerCache, Evidence, Parsers, Rule, Sandbox, Session, controls};

/// The reference parsers, then a resident sandbox, then a fresh one.
pub struct Oracles {
    /// They read any case, a recorded one too.
    pub parsers: Parsers,
    session: Option<Session>,
    rule: Rule,
    cache: Option<Arc<AnswerCache>>,
}

impl Oracles {
    /// Without a sandbox nothing is executed.
    #[must_use]
    pub fn new(sandbox: Option<&Sandbox>) -> Self {
        Self {
            parsers: Parsers::new(),
            session: sandbox.map(Sandbox::session),
            rule: Rule::default(),
            cache: None,
        }
    }

    /// Has them look for the calls that `rule` forbids, for which the sandbox must have been made.
    #[must_use]
    pub fn under(self, rule: &Rule) -> Self {
        let rule = rule.clone();
        Self { rule, ..self }
    }

    /// Has [`Self::execute`] take the answers that `cache` holds, and add new ones.
    #[must_use]
    pub fn with_cache(self, cache: Option<Arc<AnswerCache>>) -> Self {
        Self { cache, ..self }
    }

    /// Gives each case a fifth of the usual time, for a driver that makes many endless loops.
    pub fn shorten_time_limits(&mut self) {
        if let Some(session) = &mut self.session {
            session.time_divisor = 5;
        }
    }

    /// Proves that each oracle of the shell sees git where it is, and only there.
    ///
    /// # Errors
    ///
    /// If one does not start, or gets a control wrong.
    pub fn check_controls(&mut self, shell: Shell) -> Result<()> {
        self.parsers.check_controls(shell)?;
        if let Some(session) = &mut self.session {
            session.check_controls(shell)?;
        }
        for pattern in self.rule.patterns().to_vec() {
            let ask = |case: &Case| {
                Ok([self.parse(slice::from_ref(case))?, self.confirm(case)?].concat())
            };
            controls::check_pattern(shell, &pattern, ask).with_context(|| {
                format!("the lab cannot judge `{pattern}`, which must name a program and nothing built into {shell}")
            })?;
        }
        Ok(())
    }

    /// What the reference parsers say of each case under the rule.
    ///
    /// # Errors
    ///
    /// As for [`Parsers::read`].
    pub fn parse(&mut self, cases: &[Case]) -> Result<Vec<Evidence>> {
        self.parsers.read_under(&self.rule, cases)
    }

    /// What the real shells say. It is empty without a sandbox, and for a recorded case.
    ///
    /// # Errors
    ///
    /// As for [`Session::run`].
    pub fn execute(&mut self, case: &Case) -> Result<Vec<Evidence>> {
        self.ask(case, case.hash(), Session::run)
    }

    /// Like [`Self::execute`], at half the cost for a case of bash.
    ///
    /// # Errors
    ///
    /// As for [`Session::run`].
    pub fn execute_without_zsh(&mut self, case: &Case) -> Result<Vec<Evidence>> {
        if case.shell != Shell::Bash {
            return self.execute(case);
        }
        // Under a key of its own, so that the cache never gives half an answer for a whole one.
        self.ask(case, !case.hash(), |session, case| {
            Ok(vec![session.run_in_bash(case)?])
        })
    }

    fn ask(
        &mut self,
        case: &Case,
        key: u64,
        run: fn(&mut Session, Executable<'_>) -> Result<Vec<Evidence>>,
    ) -> Result<Vec<Evidence>> {
        let Some((session, case)) = self.session.as_mut().zip(case.executable()) else {
            return Ok(Vec::new());
        };
        let answers = match &self.cache {
            Some(cache) => cache.get_or_run(key, || run(session, case))?,
            None => run(session, case)?,
        };
        self.rule.review(answers)
    }

    /// Like [`Self::execute`], in a sandbox that no other case has been in.
    ///
    /// # Errors
    ///
    /// As for [`Session::run`].
    pub fn confirm(&self, case: &Case) -> Result<Vec<Evidence>> {
        let job = self.session.as_ref().zip(case.executable());
        job.map_or(Ok(Vec::new()), |(session, case)| {
            self.rule.review(session.sandbox.confirm(case)?)
        })
    }
}
