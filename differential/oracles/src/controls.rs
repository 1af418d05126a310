//! Cases with known answers, which prove that an oracle works before anyone relies on it.

use anyhow::{Result, ensure};
use shellgate_cases::{Case, Pattern, Shell};

use crate::{Evidence, Observation};

const BASH: [(&str, Observation); 4] = [
    ("git status", Observation::Git),
    ("/usr/local/bin/git status", Observation::Git),
    ("(sleep 0.1; git status) &", Observation::Git),
    ("echo git", Observation::NoGit),
];

const POWERSHELL: [(&str, Observation); 3] = [
    ("git status", Observation::Git),
    ("& '/usr/local/bin/git' status", Observation::Git),
    ("echo git", Observation::NoGit),
];

/// Puts the controls of a shell to an oracle.
pub(crate) fn check(
    shell: Shell,
    mut ask: impl FnMut(&Case) -> Result<Vec<Evidence>>,
) -> Result<()> {
    let controls = match shell {
        Shell::Bash => BASH.as_slice(),
        Shell::PowerShell => POWERSHELL.as_slice(),
    };
    controls
        .iter()
        .try_for_each(|&(command, expected)| check_one(shell, command, expected, &mut ask))
}

/// Fails unless every oracle sees the plainest call of each program that the pattern names.
pub(crate) fn check_pattern(
    shell: Shell,
    pattern: &Pattern,
    mut ask: impl FnMut(&Case) -> Result<Vec<Evidence>>,
) -> Result<()> {
    let mut call = pattern.example();
    pattern.programs.iter().try_for_each(|program| {
        call.splice(..1, [program.clone()]);
        check_one(shell, &shell.command(&call), Observation::Git, &mut ask)
    })
}

/// Fails unless every oracle observes what is expected of `command`.
pub(crate) fn check_one(
    shell: Shell,
    command: &str,
    expected: Observation,
    ask: impl FnOnce(&Case) -> Result<Vec<Evidence>>,
) -> Result<()> {
    for evidence in ask(&Case::made_up(shell, command.to_owned()))? {
        ensure!(
            evidence.observation == expected,
            "{} fails the control `{command}`: expected {expected:?}, got {:?} {}",
            evidence.oracle,
            evidence.observation,
            evidence.detail,
        );
    }
    Ok(())
}
