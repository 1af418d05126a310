//! All oracles as one thread uses them, from the quickest to the slowest.

use anyhow::Result;
use shellgate_cases::{Case, Shell};

use crate::{Evidence, Parsers, Sandbox, Session};

/// The reference parsers, then a resident sandbox, then a fresh one.
pub struct Oracles {
    /// They read any case, a recorded one too.
    pub parsers: Parsers,
    session: Option<Session>,
}

impl Oracles {
    /// Without a sandbox nothing is executed.
    #[must_use]
    pub fn new(sandbox: Option<&Sandbox>) -> Self {
        Self {
            parsers: Parsers::new(),
            session: sandbox.map(Sandbox::session),
        }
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
        (self.session.as_mut()).map_or(Ok(()), |session| session.check_controls(shell))
    }

    /// What the real shells say. It is empty without a sandbox, and for a recorded case.
    ///
    /// # Errors
    ///
    /// As for [`Session::run`].
    pub fn execute(&mut self, case: &Case) -> Result<Vec<Evidence>> {
        let job = self.session.as_mut().zip(case.executable());
        job.map_or(Ok(Vec::new()), |(session, case)| session.run(case))
    }

    /// Like [`Self::execute`], in a sandbox that no other case has been in.
    ///
    /// # Errors
    ///
    /// As for [`Session::run`].
    pub fn confirm(&self, case: &Case) -> Result<Vec<Evidence>> {
        let job = self.session.as_ref().zip(case.executable());
        job.map_or(Ok(Vec::new()), |(session, case)| {
            session.sandbox.confirm(case)
        })
    }
}
