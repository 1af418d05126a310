//! Reads PowerShell with its own parser, in a resident pwsh that runs `CommandLister.cs`.

mod outline;
mod service;

use anyhow::Result;

pub use self::outline::{Landmark, Outliner};
use self::service::{Record, Service};
use super::reading::Reading;
use crate::Evidence;
use crate::names::is_git;

const ORACLE: &str = "PowerShell parser";

#[rustfmt::skip]
const INERT_COMMANDS: &[&str] = &[
    "cat", "cd", "dir", "echo", "gc", "gci", "Get-ChildItem", "Get-Content", "Get-Date",
    "Get-Location", "grep", "Join-Path", "ls", "Out-Host", "Out-Null", "Out-String", "pwd",
    "Select-String", "Set-Location", "sls", "Split-Path", "Test-Path", "Write-Error", "Write-Host",
    "Write-Output", "Write-Verbose", "Write-Warning",
];

const ALIAS_COMMANDS: [&str; 4] = ["Set-Alias", "New-Alias", "sal", "nal"];

pub(super) struct PowerShellParser(Service);

impl Default for PowerShellParser {
    fn default() -> Self {
        Self(Service::new("CommandLister"))
    }
}

impl PowerShellParser {
    pub(super) fn read(&mut self, texts: &[&str]) -> Result<Vec<Evidence>> {
        let answers = self.0.ask(texts)?.into_iter().map(|answer| match answer {
            Ok(record) => judge(&record),
            Err(reason) => Evidence::abstains(ORACLE, reason),
        });
        Ok(answers.collect())
    }
}

fn judge(record: &Record) -> Evidence {
    let is_among = |names: &[&str], name| names.iter().any(|it| it.eq_ignore_ascii_case(name));
    let mut reading = Reading::default();
    let mut name = "";
    for (kind, value) in record.fields() {
        match kind {
            "C" => name = value,
            "T" if is_git(name) => reading.see_git(|| value.to_owned()),
            "T" if is_among(&ALIAS_COMMANDS, name) && names_git_first(value) => {
                reading.object("an alias may be named git");
            }
            "T" if is_among(INERT_COMMANDS, name) => {}
            "T" => reading.doubt_command(name),
            "F" if value.rsplit(':').next().is_some_and(is_git) => {
                reading.object("a function is named git");
            }
            "F" => reading.doubt("it defines a function"),
            "D" => reading.doubt(format!("its {value} could start anything")),
            _ => reading.object(format!("syntax error: {value}")),
        }
    }
    reading.into_evidence(ORACLE)
}

/// Whether the first argument that is not a parameter's name is git.
fn names_git_first(command: &str) -> bool {
    let mut arguments = command.split_whitespace().skip(1);
    let first = arguments.find(|argument| !argument.starts_with('-'));
    first.is_some_and(|name| is_git(name.trim_matches(['\'', '"'])))
}
