//! The gate that the lab was built with, in process.

use anyhow::{Context, Result};
use shellgate::{Policy, Request, Verdict};
use shellgate_cases::{Case, Shell};

use super::Gate;
use crate::vocabulary::Answer;

pub(super) struct Current {
    name: String,
    policy: Policy,
}

impl Current {
    pub(super) fn whole() -> Self {
        Self {
            name: "current".to_owned(),
            policy: Policy::never(),
        }
    }

    /// A gate with a known hole, to show that a comparison finds it.
    pub(super) fn without(launcher: &str) -> Result<Self> {
        let policy = Policy::never().without_launcher(launcher);
        Ok(Self {
            name: format!("without:{launcher}"),
            policy: policy.with_context(|| format!("the gate has no launcher `{launcher}`"))?,
        })
    }
}

/// The gate's name for a case's shell.
pub(crate) fn shell_of(case: &Case) -> shellgate::Shell {
    match case.shell {
        Shell::Bash => shellgate::Shell::Bash,
        Shell::PowerShell => shellgate::Shell::PowerShell,
    }
}

impl Gate for Current {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn decide(&self, case: &Case) -> Result<Answer> {
        Ok(
            match shellgate::decide(&self.policy, &Request::new(shell_of(case), &case.command)) {
                Verdict::Pass(pass) => {
                    Answer::passed_by(pass.grants.into_iter().map(|grant| grant.shape))
                }
                Verdict::Deny(denial) => Answer::Deny {
                    ground: denial.ground.to_string(),
                    cause: denial.cause,
                },
                other => anyhow::bail!("the lab does not know the verdict {other:?}"),
            },
        )
    }
}
