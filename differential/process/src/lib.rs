//! Runs the lab's child processes: once for their output, or resident to answer many requests.

mod resident;

use std::env;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub use resident::{NoAnswer, Resident};

/// What a program prints.
///
/// # Errors
///
/// If it does not start, or fails. The error holds its standard error.
pub fn output_bytes(command: &mut Command) -> Result<Vec<u8>> {
    let program = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output();
    let output = output.with_context(|| format!("cannot run {program}"))?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{program}: {}", stderr.trim());
    Ok(output.stdout)
}

/// What a program prints, as exact text.
///
/// # Errors
///
/// As for [`output_bytes`], or if that is not UTF-8.
pub fn output(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8(output_bytes(command)?)?)
}

/// Looks a program up on our own `PATH`, which the children do not inherit.
#[must_use]
pub fn find_program(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(name))
        .find(|path| path.is_file())
        .and_then(|path| std::path::absolute(path).ok())
}
