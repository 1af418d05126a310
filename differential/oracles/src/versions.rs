//! Which shells this machine has.

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::Result;
use shellgate_process::output;

use crate::pwsh;

/// What each shell says of its own version. An answer holds only for the shells that gave it.
///
/// # Errors
///
/// If a shell is not installed.
pub fn shell_versions() -> Result<BTreeMap<String, String>> {
    let mut versions = BTreeMap::from([("pwsh".to_owned(), pwsh::version()?)]);
    for shell in ["bash", "zsh"] {
        let mut command = Command::new(format!("/bin/{shell}"));
        let text = output(command.arg("--version").env_clear())?;
        let first_line = text.lines().next().unwrap_or_default();
        versions.insert(shell.to_owned(), first_line.to_owned());
    }
    // dash does not tell its version.
    let checksum = output(Command::new("/usr/bin/cksum").arg("/bin/sh"))?;
    versions.insert("sh".to_owned(), checksum.trim().to_owned());
    Ok(versions)
}
