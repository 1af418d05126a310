//! The reference parsers, which read a case without running it.

mod bash;
mod powershell;
mod reading;

use std::slice;

use anyhow::{Context, Result};
use shellgate_cases::{Case, Shell};

use self::powershell::PowerShellParser;
pub use self::powershell::{Landmark, Outliner};
use crate::{Evidence, Rule, controls};

/// A reference parser for each shell. Keep one for each worker thread.
#[derive(Default)]
pub struct Parsers {
    powershell: PowerShellParser,
}

impl Parsers {
    /// Starts nothing: pwsh is started by the first PowerShell case.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// The evidence on each case, in order.
    ///
    /// # Errors
    ///
    /// If there is a PowerShell case, and pwsh is missing or does not start.
    pub fn read(&mut self, cases: &[Case]) -> Result<Vec<Evidence>> {
        self.read_under(&Rule::default(), cases)
    }

    pub(crate) fn read_under(&mut self, rule: &Rule, cases: &[Case]) -> Result<Vec<Evidence>> {
        let texts = |shell| -> Vec<&str> {
            let cases = cases.iter().filter(|case| case.shell == shell);
            cases.map(|case| case.command.as_str()).collect()
        };
        let mut bash = bash::read(rule, &texts(Shell::Bash))?.into_iter();
        let mut powershell = self
            .powershell
            .read(rule, &texts(Shell::PowerShell))?
            .into_iter();
        let in_order = cases.iter().map(|case| match case.shell {
            Shell::Bash => bash.next(),
            Shell::PowerShell => powershell.next(),
        });
        in_order
            .collect::<Option<_>>()
            .context("a parser left a case unanswered")
    }

    /// Proves that the shell's parser sees git where it is, and only there.
    ///
    /// # Errors
    ///
    /// If the parser does not start, or gets a control wrong.
    pub fn check_controls(&mut self, shell: Shell) -> Result<()> {
        controls::check(shell, |case| self.read(slice::from_ref(case)))
    }
}
