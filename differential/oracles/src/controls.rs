//! Cases with known answers, which prove that an oracle works before anyone relies on it.

use anyhow::{Result, ensure};
use shellgate_cases::{Case, Origin, Shell};

use crate::{Sight, Testimony};

const BASH: [(&str, Sight); 4] = [
    ("git status", Sight::Git),
    ("/usr/local/bin/git status", Sight::Git),
    ("(sleep 0.1; git status) &", Sight::Git),
    ("echo git", Sight::NoGit),
];

const POWERSHELL: [(&str, Sight); 3] = [
    ("git status", Sight::Git),
    ("& '/usr/local/bin/git' status", Sight::Git),
    ("echo git", Sight::NoGit),
];

/// Puts the controls of a shell to an oracle.
pub(crate) fn check(
    shell: Shell,
    mut ask: impl FnMut(&Case) -> Result<Vec<Testimony>>,
) -> Result<()> {
    let controls = match shell {
        Shell::Bash => BASH.as_slice(),
        Shell::PowerShell => POWERSHELL.as_slice(),
    };
    controls
        .iter()
        .try_for_each(|&(command, expected)| check_one(shell, command, expected, &mut ask))
}

/// Fails unless every testimony on `command` has the expected sight.
pub(crate) fn check_one(
    shell: Shell,
    command: &str,
    expected: Sight,
    ask: impl FnOnce(&Case) -> Result<Vec<Testimony>>,
) -> Result<()> {
    let origin = Origin::Generated { seed: 0, index: 0 };
    for testimony in ask(&Case::new(shell, command.to_owned(), origin))? {
        ensure!(
            testimony.sight == expected,
            "{} fails the control `{command}`: expected {expected:?}, got {:?} {}",
            testimony.oracle,
            testimony.sight,
            testimony.detail,
        );
    }
    Ok(())
}
