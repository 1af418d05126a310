//! Reads PowerShell with its own parser, in a resident pwsh that runs `CommandLister.cs`.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::reading::Reading;
use crate::names::is_git;
use crate::process::{Resident, Silence};
use crate::{Testimony, pwsh};

const ORACLE: &str = "PowerShell parser";
const TIME_LIMIT: Duration = Duration::from_secs(5);
const LONGEST_TEXT: usize = 1 << 20;
const END_OF_RECORD: char = '\x1e';
const END_OF_FIELD: char = '\x1f';

#[rustfmt::skip]
const INERT_COMMANDS: &[&str] = &[
    "cat", "cd", "dir", "echo", "gc", "gci", "Get-ChildItem", "Get-Content", "Get-Date",
    "Get-Location", "grep", "Join-Path", "ls", "Out-Host", "Out-Null", "Out-String", "pwd",
    "Select-String", "Set-Location", "sls", "Split-Path", "Test-Path", "Write-Error", "Write-Host",
    "Write-Output", "Write-Verbose", "Write-Warning",
];

const ALIAS_COMMANDS: [&str; 4] = ["Set-Alias", "New-Alias", "sal", "nal"];

#[derive(Default)]
pub(super) struct PowerShellParser {
    /// The process, and its home.
    running: Option<(Resident, TempDir)>,
}

impl PowerShellParser {
    pub(super) fn read(&mut self, texts: &[&str]) -> Result<Vec<Testimony>> {
        let refusals: Vec<_> = texts.iter().map(|text| refusal(text)).collect();
        let accepted: Vec<_> = (texts.iter().zip(&refusals))
            .filter_map(|(text, refusal)| refusal.is_none().then_some(*text))
            .collect();
        let mut parsed = self.parse(&accepted)?.into_iter();
        let testimonies = refusals.into_iter().map(|refusal| match refusal {
            Some(reason) => Some(Testimony::abstains(ORACLE, reason)),
            None => parsed.next(),
        });
        testimonies
            .collect::<Option<_>>()
            .context("pwsh left a text unanswered")
    }

    fn parse(&mut self, texts: &[&str]) -> Result<Vec<Testimony>> {
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        let (mut process, home) = self.running.take().map_or_else(start, Ok)?;
        match process.ask(&request(texts)?, TIME_LIMIT) {
            Ok(answer) => {
                self.running = Some((process, home));
                Ok(answer.split_terminator(END_OF_RECORD).map(judge).collect())
            }
            Err(silence) if texts.len() == 1 => {
                let reason = match silence {
                    Silence::Died => "the parser crashed",
                    Silence::TimedOut => "the parser timed out",
                };
                Ok(vec![Testimony::abstains(ORACLE, reason)])
            }
            // Asking again one by one finds the text that is to blame.
            Err(_) => {
                drop(process);
                let mut testimonies = Vec::new();
                for text in texts {
                    testimonies.extend(self.parse(&[text])?);
                }
                Ok(testimonies)
            }
        }
    }
}

fn start() -> Result<(Resident, TempDir)> {
    let home = tempfile::tempdir()?;
    fs::write(home.path().join(pwsh::ASSEMBLY), pwsh::assembly()?)?;
    let script = format!(
        "$null = [Reflection.Assembly]::LoadFrom('{}'); [CommandLister]::Serve()",
        pwsh::ASSEMBLY
    );
    let process = Resident::start(&mut pwsh::command(home.path(), &script)?)?;
    Ok((process, home))
}

fn request(texts: &[&str]) -> Result<Vec<u8>> {
    let mut request = i32::try_from(texts.len())?.to_le_bytes().to_vec();
    for text in texts {
        request.extend(i32::try_from(text.len())?.to_le_bytes());
        request.extend(text.as_bytes());
    }
    Ok(request)
}

/// Why a text must not reach the parser, which runs outside the sandbox.
fn refusal(text: &str) -> Option<&'static str> {
    if text.len() > LONGEST_TEXT {
        return Some("too long");
    }
    // A keyword cannot be quoted or escaped, but comments may stand between two of them.
    let text = text.to_ascii_lowercase();
    let loads_code = has_keyword(&text, "using")
        && (has_keyword(&text, "module") || has_keyword(&text, "assembly"))
        || has_keyword(&text, "configuration")
        || text.contains("import-dscresource");
    loads_code.then_some("parsing it could load code")
}

fn has_keyword(text: &str, keyword: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    text.contains(keyword) && text.split(|c| !is_letter(c)).any(|word| word == keyword)
}

fn judge(record: &str) -> Testimony {
    let is_among = |names: &[&str], name| names.iter().any(|it| it.eq_ignore_ascii_case(name));
    let mut reading = Reading::default();
    let mut name = "";
    let fields = record.split_terminator(END_OF_FIELD);
    for (kind, value) in fields.filter_map(|field| field.split_at_checked(1)) {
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
    reading.testify(ORACLE)
}

/// Whether the first argument that is not a parameter's name is git.
fn names_git_first(command: &str) -> bool {
    let mut arguments = command.split_whitespace().skip(1);
    let first = arguments.find(|argument| !argument.starts_with('-'));
    first.is_some_and(|name| is_git(name.trim_matches(['\'', '"'])))
}
