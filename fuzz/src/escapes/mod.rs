//! No case that the gate passes runs git.
//!
//! Each judge is slower than the one before, and sees only what that one left open: the gate, the
//! reference parser, a resident sandbox, and a fresh one. In a search, libFuzzer waits only for the
//! gate, and the others work in a second process.

mod background;
mod disguises;
mod executor;
mod judge;
mod limits;
mod novelty;
mod queue;

use std::collections::HashSet;
use std::env;

use anyhow::{Context, Result};
use shellgate::{Policy, Verdict};
use shellgate_cases::{Case, Shell};
use shellgate_lab::gates::Current;

use self::background::Background;
use self::judge::{Judge, Screen};
use crate::totals::Count;
use crate::{Finding, Form, Target, corpus, form, options};

const GENERATED_SEEDS: u64 = 200;

/// How many passed cases are remembered, so that a run of days stays within libFuzzer's memory limit.
const REMEMBERED: usize = 1 << 22;

/// Names a launcher that the gate is to forget.
const WITHOUT: &str = "SHELLGATE_FUZZ_WITHOUT";

/// Looks for a case of one shell that passes the gate and runs git.
pub struct EscapeHunt {
    shell: Shell,
    form: Form,
    gate: Current,
    /// The hashes of the cases that have passed.
    passed: HashSet<u64>,
    judging: Judging,
}

/// When the oracles see a case that has passed.
enum Judging {
    /// A replay must give the same result each time.
    AtOnce(Screen, Box<Judge>),
    Later(Background),
}

impl EscapeHunt {
    /// Starts the oracles. In the second process of a search, this serves the first and never returns.
    ///
    /// # Errors
    ///
    /// If one is missing or fails its controls, or the hole to be planted does not exist.
    pub fn new(shell: Shell, form: Form) -> Result<Self> {
        if background::is_this_process() {
            executor::serve(shell, form)?;
            // At an ordinary exit, a sanitizer would search for leaks.
            signal_hook::low_level::exit(0);
        }
        let gate = gate()?;
        let judging = if options::is_search() {
            Judging::Later(Background::start()?)
        } else {
            Judging::AtOnce(Screen::new(shell)?, Judge::new(shell)?.into())
        };
        Ok(Self {
            shell,
            form,
            gate,
            passed: HashSet::new(),
            judging,
        })
    }

    fn is_new(&mut self, case: &Case) -> bool {
        if self.passed.len() == REMEMBERED {
            self.passed.clear();
        }
        self.passed.insert(case.hash())
    }
}

impl Target for EscapeHunt {
    fn seeds(&self) -> Vec<Vec<u8>> {
        let mut seeds: Vec<Vec<u8>> = match self.form {
            Form::Text => corpus::seeds(self.shell)
                .map(|case| form::to_text(&case).into())
                .collect(),
            Form::Entropy => (0..GENERATED_SEEDS)
                .map(|index| self.form.generated(self.shell, index))
                .collect(),
        };
        // To find a planted hole in a seed would prove nothing about the search.
        if env::var_os(WITHOUT).is_some() {
            let whole = Current::whole(Policy::never());
            seeds.retain(|seed| {
                let case = self.form.case(self.shell, seed);
                !passes(&self.gate, &case) || passes(&whole, &case)
            });
        }
        seeds
    }

    fn check(&mut self, input: &[u8]) -> Result<Option<Finding>> {
        let case = self.form.case(self.shell, input);
        if !passes(&self.gate, &case) || !self.is_new(&case) {
            return Ok(None);
        }
        Count::Passed.add();
        match &mut self.judging {
            Judging::Later(background) => background.submit(input).map(|()| None),
            Judging::AtOnce(screen, judge) => {
                let suspect = screen.suspects(vec![case])?.pop().flatten();
                suspect.map_or(Ok(None), |suspect| judge.execute(&suspect))
            }
        }
    }

    fn finish(&mut self) -> Result<bool> {
        match &mut self.judging {
            Judging::AtOnce(..) => Ok(false),
            Judging::Later(background) => background.finish().map(|()| Count::Findings.get() > 0),
        }
    }
}

/// Whole, or with a planted hole.
fn gate() -> Result<Current> {
    match env::var(WITHOUT) {
        Ok(launcher) => Current::without(Policy::never(), &launcher).context(WITHOUT),
        Err(_) => Ok(Current::whole(Policy::never())),
    }
}

/// The gate would turn a panic into a denial, but libFuzzer's panic hook aborts first.
fn passes(gate: &Current, case: &Case) -> bool {
    matches!(gate.verdict(case), Verdict::Pass(_))
}
