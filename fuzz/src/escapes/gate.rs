//! The gate under test, whole or with a planted hole.

use std::env;

use anyhow::{Context, Result};
use shellgate::{Policy, Request, Verdict, decide};
use shellgate_cases::{Case, Shell};

/// Names a launcher that the gate is to forget.
const WITHOUT: &str = "SHELLGATE_FUZZ_WITHOUT";

pub(super) struct Gate {
    whole: Policy,
    holed: Option<Policy>,
}

impl Gate {
    pub(super) fn from_environment() -> Result<Self> {
        let plant = |launcher: String| {
            let policy = Policy::never().without_launcher(&launcher);
            policy.with_context(|| format!("{WITHOUT}: the gate has no launcher `{launcher}`"))
        };
        Ok(Self {
            whole: Policy::never(),
            holed: env::var(WITHOUT).ok().map(plant).transpose()?,
        })
    }

    pub(super) fn passes(&self, case: &Case) -> bool {
        passes(self.under_test(), case)
    }

    pub(super) fn passes_by_planted_hole(&self, case: &Case) -> bool {
        self.holed.is_some() && self.passes(case) && !passes(&self.whole, case)
    }

    pub(super) fn cause_of_denial(&self, shell: Shell, command: &str) -> Option<String> {
        match verdict(self.under_test(), shell, command) {
            Verdict::Deny(denial) => Some(denial.cause),
            _ => None,
        }
    }

    fn under_test(&self) -> &Policy {
        self.holed.as_ref().unwrap_or(&self.whole)
    }
}

fn passes(policy: &Policy, case: &Case) -> bool {
    matches!(verdict(policy, case.shell, &case.command), Verdict::Pass(_))
}

/// The gate would turn a panic into a denial, but libFuzzer's panic hook aborts first.
fn verdict(policy: &Policy, shell: Shell, command: &str) -> Verdict {
    let shell = match shell {
        Shell::Bash => shellgate::Shell::Bash,
        Shell::PowerShell => shellgate::Shell::PowerShell,
    };
    decide(policy, &Request::new(shell, command))
}
