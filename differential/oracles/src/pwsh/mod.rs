//! The host's PowerShell, and the C# that we load into it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow};
use shellgate_process::find_program;

/// The options that come before a command's text.
pub(crate) const OPTIONS: [&str; 3] = ["-NoProfile", "-NonInteractive", "-Command"];

pub(crate) const ENVIRONMENT: [(&str, &str); 10] = [
    ("POWERSHELL_TELEMETRY_OPTOUT", "1"),
    ("POWERSHELL_UPDATECHECK", "Off"),
    // Each of these two would open a socket in /tmp.
    ("POWERSHELL_DIAGNOSTICS_OPTOUT", "1"),
    ("DOTNET_EnableDiagnostics", "0"),
    // It maps code through a huge file, which a limit on file size forbids.
    ("DOTNET_EnableWriteXorExecute", "0"),
    // By default the collector sizes its nursery by the processor's cache, up to 256 MB.
    ("DOTNET_GCgen0size", "0x800000"),
    ("DOTNET_GCHeapHardLimit", "0x10000000"),
    ("DOTNET_gcConcurrent", "0"),
    // Profiling and spinning take processor time from the other workers.
    ("DOTNET_TieredPGO", "0"),
    ("DOTNET_ThreadPool_UnfairSemaphoreSpinLimit", "0"),
];

/// The file name of the compiled C#.
pub(crate) const ASSEMBLY: &str = "Oracles.dll";

const SOURCES: [(&str, &str); 5] = [
    ("ParserService.cs", include_str!("ParserService.cs")),
    ("Outliner.cs", include_str!("Outliner.cs")),
    ("CommandLister.cs", include_str!("CommandLister.cs")),
    ("CaseRunner.cs", include_str!("CaseRunner.cs")),
    ("SharedRunspace.cs", include_str!("SharedRunspace.cs")),
];

/// A pwsh outside the sandbox that runs `script` in the throw-away folder `home`.
pub(crate) fn command(home: &Path, script: &str) -> Result<Command> {
    let program = find_program("pwsh").context("pwsh is not on PATH; install PowerShell 7")?;
    let mut command = Command::new(program);
    command
        .args(OPTIONS)
        .arg(script)
        .current_dir(home)
        .env_clear()
        .envs(ENVIRONMENT)
        .env("PATH", "/usr/bin:/bin")
        .env("HOME", home)
        .env("TMPDIR", home);
    Ok(command)
}

pub(crate) fn version() -> Result<String> {
    let home = tempfile::tempdir()?;
    output(home.path(), "[Console]::Write($PSVersionTable.PSVersion)")
}

/// The folder of the real pwsh. The one on `PATH` is often a wrapper, so we ask it.
pub(crate) fn installation() -> Result<PathBuf> {
    let home = tempfile::tempdir()?;
    Ok(output(home.path(), "[Console]::Write($PSHOME)")?.into())
}

/// The compiled C#. The compiler takes seconds and 100 MB, so it runs once, in a pwsh of its own.
pub(crate) fn assembly() -> Result<&'static [u8]> {
    static COMPILED: LazyLock<Result<Vec<u8>>> = LazyLock::new(compile);
    COMPILED.as_deref().map_err(|error| anyhow!("{error:#}"))
}

fn compile() -> Result<Vec<u8>> {
    let home = tempfile::tempdir()?;
    for (name, source) in SOURCES {
        fs::write(home.path().join(name), source)?;
    }
    // Add-Type fails on a warning, which makes it the linter too.
    let script = format!("Add-Type -Path *.cs -OutputAssembly {ASSEMBLY} -ErrorAction Stop");
    output(home.path(), &script)?;
    fs::read(home.path().join(ASSEMBLY)).context("pwsh compiled no assembly")
}

fn output(home: &Path, script: &str) -> Result<String> {
    let output = shellgate_process::output(&mut command(home, script)?);
    output.with_context(|| format!("pwsh failed on `{script}`"))
}
