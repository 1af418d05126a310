//! The command line.

use std::io;
use std::path::Path;

use clap::{Args, Parser, Subcommand, ValueEnum};
use serde::Deserialize;
use shellgate::{Files, Policy, Shell};

use crate::message;

/// Stops a coding agent's bash and PowerShell commands from running git.
#[derive(Parser)]
#[command(version)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Answer a PreToolUse call from Claude Code, read from standard input
    ///
    /// Exits 0 in silence to leave the decision to Claude Code, and 2 to block the command.
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    Hook(Rule),
    /// Show the verdict on a command, and the text that decided it
    ///
    /// The command is only read, never run. Exits 0 if it passes, 1 if it is denied or the user would be
    /// asked, and 2 for
    /// misuse or bad input.
    Check(CheckOptions),
    /// List the shapes in which a command may mention or call git
    Shapes(ShapesOptions),
}

#[derive(Args)]
pub(crate) struct Rule {
    /// A preset (never, read-only, everyday) or a policy file, in place of the user's own file
    #[arg(long, value_name = "PRESET|FILE")]
    pub(crate) policy: Option<String>,
}

impl Rule {
    /// The policy in force among `files`. An error is safe to print.
    pub(crate) fn load(&self, files: &dyn Files) -> io::Result<Policy> {
        // A relative path is the user's, so it starts where this process does.
        let file = self
            .policy
            .as_ref()
            .filter(|it| Path::new(it).is_file() && it.contains(['.', '/']));
        let file = file.map(std::path::absolute).transpose()?;
        let file = file.as_deref().map(Path::to_string_lossy);
        Policy::load(file.as_deref().or(self.policy.as_deref()), files).map_err(|error| {
            io::Error::other(format!(
                "the policy is broken: {}",
                message::escape(&error.to_string())
            ))
        })
    }
}

#[derive(Args)]
pub(crate) struct CheckOptions {
    /// The shell that would run the command
    #[arg(long, value_enum, default_value_t)]
    pub(crate) shell: ShellName,
    #[command(flatten)]
    pub(crate) rule: Rule,
    /// Print the verdict as one line of JSON
    #[arg(long)]
    pub(crate) json: bool,
    /// Read {"shell","command"} lines from standard input, and print one JSON verdict for each
    #[arg(long, conflicts_with_all = ["command", "shell"])]
    pub(crate) batch: bool,
    /// The command, as one argument [default: standard input]
    pub(crate) command: Option<String>,
}

#[derive(Args)]
pub(crate) struct ShapesOptions {
    #[command(flatten)]
    pub(crate) rule: Rule,
    /// Print one line of JSON for each shape
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Clone, Copy, Default, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ShellName {
    /// bash, and zsh as well
    #[default]
    #[value(alias = "zsh")]
    #[serde(alias = "zsh")]
    Bash,
    /// PowerShell on any system
    #[value(alias = "pwsh")]
    #[serde(alias = "pwsh")]
    Powershell,
}

impl From<ShellName> for Shell {
    fn from(name: ShellName) -> Self {
        match name {
            ShellName::Bash => Self::Bash,
            ShellName::Powershell => Self::PowerShell,
        }
    }
}
