//! The sandboxed shells, which are started only once a command has to be executed.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;

use anyhow::{Context, Result, anyhow};
use itertools::Itertools;
use shellgate_cases::{Case, Pattern, Shell};
use shellgate_oracles::{Evidence, Observation, Oracles, Sandbox};

use super::witness::Escape;
use crate::forbidden::Forbidden;
use crate::rule::Rule;

pub(super) struct Oracle {
    rule: shellgate_oracles::Rule,
    sandbox: OnceCell<Result<Sandbox>>,
    controlled: RefCell<BTreeSet<Shell>>,
}

impl Oracle {
    pub(super) fn new(patterns: &[Pattern]) -> Result<Self> {
        Ok(Self {
            rule: Forbidden::by(&Rule::stated(None, patterns)?)?.for_oracles()?,
            sandbox: OnceCell::new(),
            controlled: RefCell::default(),
        })
    }

    /// The evidence that counts most, from a sandbox that no other command has been in.
    pub(super) fn execute(&self, escape: &Escape) -> Result<Evidence> {
        let answers = self.oracles(escape.shell)?.confirm(&escape.case())?;
        // Of equals the last is taken, and bash comes before zsh.
        let strongest = answers.into_iter().rev().max_by_key(|it| it.observation);
        strongest.context("no shell answered")
    }

    /// Those of the cases that make a forbidden call.
    pub(super) fn breaking_the_rule(&self, mut cases: Vec<Case>) -> Result<Vec<Case>> {
        let mut breaking = Vec::new();
        cases.sort_by_key(|case| case.shell);
        for (shell, cases) in &cases.into_iter().chunk_by(|case| case.shell) {
            let mut oracles = self.oracles(shell)?;
            for case in cases {
                let answers = oracles.execute(&case)?;
                if answers.iter().any(|it| it.observation == Observation::Git) {
                    breaking.push(case);
                }
            }
        }
        Ok(breaking)
    }

    fn oracles(&self, shell: Shell) -> Result<Oracles> {
        let sandbox = self.sandbox.get_or_init(|| Sandbox::probe_for(&self.rule));
        let sandbox = (sandbox.as_ref()).map_err(|it| anyhow!("there is no sandbox: {it:#}"))?;
        let mut oracles = Oracles::new(Some(sandbox)).under(&self.rule);
        if !self.controlled.borrow().contains(&shell) {
            let controls = oracles.check_controls(shell);
            controls.with_context(|| format!("the oracle for {shell} failed its controls"))?;
            self.controlled.borrow_mut().insert(shell);
        }
        Ok(oracles)
    }
}
