//! The command line.

use clap::{Args, Parser, Subcommand, ValueEnum};
use serde::Deserialize;
use shellgate::{Policy, Shell};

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
    /// The command is only read, never run. Exits 0 if it passes, 1 if it is denied, and 2 for
    /// misuse or bad input.
    Check(CheckOptions),
    /// List the shapes in which a command may mention git
    Shapes(ShapesOptions),
}

#[derive(Args)]
pub(crate) struct Rule {
    /// The rule to apply. `never` allows no git at all
    #[arg(long, value_name = "PRESET", default_value = "never", value_parser = preset)]
    pub(crate) policy: Policy,
}

fn preset(name: &str) -> Result<Policy, &'static str> {
    match name {
        "never" => Ok(Policy::never()),
        _ => Err("the only preset is `never`"),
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
