//! The gate that the lab was built with, in process.

use anyhow::{Context, Result};
use shellgate::{Policy, Request, Verdict};
use shellgate_cases::{Case, Shell};

use super::Gate;
use crate::rule::Rule;
use crate::vocabulary::Answer;

pub(super) struct Current {
    name: String,
    policy: Policy,
}

impl Current {
    pub(super) fn whole(rule: &Rule) -> Self {
        Self {
            name: "current".to_owned(),
            policy: rule.policy.clone(),
        }
    }

    /// A gate with a known hole, to show that a comparison finds it.
    pub(super) fn without(rule: &Rule, launcher: &str) -> Result<Self> {
        let policy = rule.policy.clone().without_launcher(launcher);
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
        let request = Request::new(shell_of(case), &case.command).among(&case.files);
        Ok(match shellgate::decide(&self.policy, &request) {
            Verdict::Pass(pass) => {
                Answer::passed_by(pass.grants.into_iter().map(|grant| grant.shape))
            }
            // The command does not run unless a person says so.
            Verdict::Deny(denial) | Verdict::Ask(denial) => Answer::Deny {
                ground: denial.ground.to_string(),
                cause: denial.cause,
            },
            other => anyhow::bail!("the lab does not know the verdict {other:?}"),
        })
    }
}
