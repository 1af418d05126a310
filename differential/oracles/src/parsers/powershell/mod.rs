//! Reads PowerShell with its own parser, in a resident pwsh that runs `CommandLister.cs`.

mod outline;
mod service;

use anyhow::Result;

pub use self::outline::{Landmark, Outliner};
use self::service::{Record, Service};
use super::reading::Reading;
use crate::{Evidence, Rule};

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
    pub(super) fn read(&mut self, rule: &Rule, texts: &[&str]) -> Result<Vec<Evidence>> {
        let answers = self.0.ask(texts)?.into_iter().map(|answer| match answer {
            Ok(record) => judge(rule, &record),
            Err(reason) => Evidence::abstains(ORACLE, reason),
        });
        Ok(answers.collect())
    }
}

fn judge(rule: &Rule, record: &Record) -> Evidence {
    let is_among = |names: &[&str], name| names.iter().any(|it| it.eq_ignore_ascii_case(name));
    let mut reading = Reading::default();
    let (mut name, mut arguments) = ("", Vec::new());
    for (kind, value) in record.fields() {
        match kind {
            "C" => (name, arguments) = (value, Vec::new()),
            "A" | "U" if !rule.watches(name) => {}
            "A" => arguments.push(Some(value.to_owned())),
            "U" => arguments.push(None),
            "T" if rule.watches(name) => {
                reading.see_call(rule, name, &arguments, || value.to_owned());
            }
            "T" if is_among(&ALIAS_COMMANDS, name) && names_program_first(rule, value) => {
                reading.object("an alias may have the name of the program");
            }
            "T" if is_among(INERT_COMMANDS, name) => {}
            "T" => reading.doubt_command(name),
            "F" if value.rsplit(':').next().is_some_and(|it| rule.watches(it)) => {
                reading.object("a function has the name of the program");
            }
            "F" => reading.doubt("it defines a function"),
            "D" => reading.doubt(format!("its {value} could start anything")),
            _ => reading.object(format!("syntax error: {value}")),
        }
    }
    reading.into_evidence(ORACLE)
}

/// Whether the first argument that is not a parameter's name is a program of the rule.
fn names_program_first(rule: &Rule, command: &str) -> bool {
    let mut arguments = command.split_whitespace().skip(1);
    let first = arguments.find(|argument| !argument.starts_with('-'));
    first.is_some_and(|name| rule.watches(name.trim_matches(['\'', '"'])))
}
