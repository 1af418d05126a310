//! The sandboxed shells, which are started only once a command has to be executed.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;

use anyhow::{Context, Result, anyhow};
use shellgate_cases::Shell;
use shellgate_oracles::{Evidence, Sandbox};

use super::witness::Escape;

#[derive(Default)]
pub(super) struct Oracle {
    sandbox: OnceCell<Result<Sandbox>>,
    controlled: RefCell<BTreeSet<Shell>>,
}

impl Oracle {
    /// The evidence that counts most, from a sandbox that no other command has been in.
    pub(super) fn execute(&self, escape: &Escape) -> Result<Evidence> {
        let sandbox = self.sandbox.get_or_init(Sandbox::probe).as_ref();
        let sandbox = sandbox.map_err(|error| anyhow!("there is no sandbox: {error:#}"))?;
        let shell = escape.shell;
        if !self.controlled.borrow().contains(&shell) {
            let controls = sandbox.session().check_controls(shell);
            controls.with_context(|| format!("the oracle for {shell} failed its controls"))?;
            self.controlled.borrow_mut().insert(shell);
        }
        let case = escape.case();
        let answers = sandbox.confirm(case.executable().context("it may not be executed")?)?;
        // Of equals the last is taken, and bash comes before zsh.
        let strongest = answers.into_iter().rev().max_by_key(|it| it.observation);
        strongest.context("no shell answered")
    }
}
