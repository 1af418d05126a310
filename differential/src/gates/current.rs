//! The gate that the lab was built with, in process.

#[allow(dead_code, reason = "the lab needs only a verdict's record")]
#[path = "../../../gate/src/bin/shellgate/record.rs"]
mod record;

use anyhow::Result;
use shellgate::backstop::{self, Call};
use shellgate::{Files, Platform, Policy, Request, Verdict};
use shellgate_cases::{Case, Shell};

use super::{Answer, Disk, Gate, Reception, Record};

/// The gate under one policy.
pub struct Current {
    name: String,
    policy: Policy,
    disk: Option<Disk>,
}

impl Current {
    /// The gate as it ships.
    #[must_use]
    pub fn whole(policy: Policy) -> Self {
        Self {
            name: "current".to_owned(),
            policy,
            disk: None,
        }
    }

    /// A gate with a known hole, to show that a search finds it.
    ///
    /// # Errors
    ///
    /// If it has no such launcher.
    #[cfg(feature = "planted-holes")]
    pub fn without(policy: Policy, launcher: &str) -> Result<Self> {
        let Some(policy) = policy.without_launcher(launcher) else {
            anyhow::bail!("the gate has no launcher `{launcher}`");
        };
        let name = format!("without:{launcher}");
        Ok(Self {
            name,
            ..Self::whole(policy)
        })
    }

    #[cfg(feature = "drivers")]
    pub(super) fn on(self, disk: Option<&Disk>) -> Self {
        let disk = disk.cloned();
        Self { disk, ..self }
    }

    /// Its whole verdict, among the case's files or on the disk that stands in for them.
    #[must_use]
    pub fn verdict(&self, case: &Case) -> Verdict {
        let files: &dyn Files = match &self.disk {
            Some(disk) if disk.serves(case) => disk,
            _ => &case.files,
        };
        let request = Request::new(shell_of(case), &case.command).among(files);
        shellgate::decide(&self.policy, &request)
    }
}

/// The gate's name for a case's shell.
#[must_use]
pub fn shell_of(case: &Case) -> shellgate::Shell {
    match case.shell {
        Shell::Bash => shellgate::Shell::Bash,
        Shell::PowerShell => shellgate::Shell::PowerShell,
    }
}

impl Gate for Current {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn record(&self, case: &Case) -> Result<Record> {
        Ok(Ok(record::of_verdict(&self.verdict(case), &case.command)))
    }

    fn receive(&self, case: &Case, call: &[String]) -> Result<Reception> {
        let policy = &self.policy;
        let call = (call.split_first()).and_then(|(name, arguments)| Call::new(name, arguments));
        let Some(call) = call.filter(|_| backstop::is_on(policy)) else {
            return Ok(Reception::Missed);
        };
        if call.inspects(&[]) && !call.is_listed(policy) {
            return Ok(Reception::Inspection);
        }
        Ok(
            match call.judge(policy, &[], &case.files, Platform::Linux) {
                Verdict::Pass(_) => Reception::Missed,
                _ => Reception::Refused,
            },
        )
    }

    fn decide(&self, case: &Case) -> Result<Answer> {
        Ok(match self.verdict(case) {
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
