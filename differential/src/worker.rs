//! Puts cases before the gates and the oracles, on all cores.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

use anyhow::{Result, anyhow};
use shellgate_cases::Case;
use shellgate_oracles::{Evidence, Observation, Parsers, Sandbox, Session};

use crate::corpus;
use crate::gates::Gate;
use crate::rule::Rule;
use crate::vocabulary::{Answer, Outcome};

/// The gate recurses to a fixed depth, but reference parsers need more than a thread's default.
const STACK_BYTES: usize = 64 << 20;

/// A case with all that was said about it.
#[derive(Clone)]
pub(crate) struct Judged {
    pub(crate) case: Case,
    pub(crate) hash: u64,
    pub(crate) new: Answer,
    pub(crate) old: Answer,
    pub(crate) parsed: Evidence,
    /// What the real shells said. Empty unless it was executed.
    pub(crate) ran: Vec<Evidence>,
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

    pub(crate) fn evidence(&self) -> Vec<Evidence> {
        let oracles = [&self.parsed].into_iter().chain(&self.ran).cloned();
        oracles.chain(self.label_evidence()).collect()
    }

    pub(crate) fn observation(&self) -> Observation {
        let others = self
            .ran
            .iter()
            .map(|it| it.observation)
            .chain(self.label_evidence().map(|it| it.observation));
        others.fold(self.parsed.observation, Observation::max)
    }

    pub(crate) fn outcome(&self) -> Outcome {
        let is_listed = corpus::known_limit(&self.case, self.hash).is_some();
        Outcome::of(&self.new, &self.old, self.observation(), is_listed)
    }

    /// What its group in the report is called.
    pub(crate) fn label(&self) -> &str {
        let limit = corpus::known_limit(&self.case, self.hash);
        limit
            .filter(|_| self.outcome() == Outcome::KnownLimit)
            .unwrap_or_else(|| self.new.label())
    }
}

/// What one thread works with.
pub(crate) struct Worker<'a> {
    pub(crate) new: &'a dyn Gate,
    pub(crate) old: &'a dyn Gate,
    rule: &'a Rule,
    pub(crate) parsers: Parsers,
    pub(crate) sandbox: Option<(&'a Sandbox, Session<'a>)>,
}

impl<'a> Worker<'a> {
    pub(crate) fn new(
        new: &'a dyn Gate,
        old: &'a dyn Gate,
        rule: &'a Rule,
        sandbox: Option<&'a Sandbox>,
    ) -> Self {
        Self {
            new,
            old,
            rule,
            parsers: Parsers::new(),
            sandbox: sandbox.map(|it| (it, it.session())),
        }
    }

    /// Asks both gates and the reference parser.
    pub(crate) fn judge(&mut self, cases: Vec<Case>) -> Result<Vec<Judged>> {
        let answers = self.parsers.read(&cases)?;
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
    pub(crate) fn execute(&mut self, judged: &mut Judged) -> Result<()> {
        if let (Some((_, session)), Some(case)) = (&mut self.sandbox, judged.case.executable()) {
            judged.ran = session.run(case)?;
            self.review(judged);
        }
        Ok(())
    }

    /// Like [`Self::execute`], in a sandbox that no other case has been in.
    pub(crate) fn execute_afresh(&self, judged: &mut Judged) -> Result<()> {
        if let (Some((sandbox, _)), Some(case)) = (&self.sandbox, judged.case.executable()) {
            judged.ran = sandbox.confirm(case)?;
            self.review(judged);
        }
        Ok(())
    }

    fn review(&self, judged: &mut Judged) {
        for evidence in &mut judged.ran {
            self.rule.review(&judged.case, evidence);
        }
    }
}

/// As many as were asked for, or else one for each core.
pub(crate) fn threads(jobs: Option<NonZeroUsize>) -> usize {
    jobs.or_else(|| thread::available_parallelism().ok())
        .map_or(1, NonZeroUsize::get)
}

/// Hands each job to the next free worker. The first error stops them all.
pub(crate) fn share_out<B: Send, J>(
    workers: &mut [B],
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut B, J) -> Result<()> + Sync,
) -> Result<()> {
    let jobs = Mutex::new(jobs.fuse());
    let has_failed = AtomicBool::new(false);
    let next = || {
        lock(&jobs)
            .next()
            .filter(|_| !has_failed.load(Ordering::Relaxed))
    };
    let serve = |worker: &mut B| {
        let result = std::iter::from_fn(next).try_for_each(|job| work(worker, job));
        result.inspect_err(|_| has_failed.store(true, Ordering::Relaxed))
    };
    thread::scope(|scope| {
        let start = |worker| {
            thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, || serve(worker))
        };
        let threads: Vec<_> = workers.iter_mut().map(start).collect();
        let results: Vec<_> = threads
            .into_iter()
            .map(|thread| thread?.join().map_err(|_| anyhow!("a worker panicked"))?)
            .collect();
        results.into_iter().collect()
    })
}

/// A worker's panic ends the run anyway, so poison means nothing here.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
