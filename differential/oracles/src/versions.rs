//! Which shells this machine has.

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::{Context, Result};

use crate::pwsh;

/// What each shell says of its own version. An answer holds only for the shells that gave it.
///
/// # Errors
///
/// If a shell is not installed.
pub fn shell_versions() -> Result<BTreeMap<String, String>> {
    let mut versions = BTreeMap::from([("pwsh".to_owned(), pwsh::version()?)]);
    for shell in ["bash", "zsh"] {
        let program = format!("/bin/{shell}");
        let output = Command::new(&program).arg("--version").env_clear().output();
        let output = output.with_context(|| format!("cannot run {program}"))?;
        let text = String::from_utf8_lossy(&output.stdout);
        let first_line = text.lines().next().unwrap_or_default();
        versions.insert(shell.to_owned(), first_line.to_owned());
    }
    // dash does not tell its version.
    let mut checksum = Command::new("/usr/bin/cksum");
    let checksum = checksum
        .arg("/bin/sh")
        .output()
        .context("cannot run cksum")?;
    versions.insert(
        "sh".to_owned(),
        String::from_utf8_lossy(&checksum.stdout).trim().to_owned(),
    );
    Ok(versions)
}
