//! The hook takes from a payload the command that the host would run, or refuses the payload.

use anyhow::Result;
use serde_json::{Value, json};
use shellgate::Shell;

use crate::hosts::{self, Action};
use crate::totals::Count;
use crate::{Finding, Target, Witness, corpus};

/// Claude Code's, one that is in no table, and the other agents'.
const TOOLS: [&str; 9] = [
    "Bash",
    "PowerShell",
    "Monitor",
    "Write",
    "mcp__shell__run",
    "run_shell_command",
    "Shell",
    "bash",
    "apply_patch",
];

/// Holds the hook's reading of a payload to that of a general JSON decoder.
pub struct HookPayload;

impl Target for HookPayload {
    fn seeds(&self) -> Vec<Vec<u8>> {
        let cases = corpus::sample().into_iter();
        let payloads = cases.zip(TOOLS.iter().cycle()).flat_map(|(case, tool)| {
            let input = json!({"command": case.command, "file_path": "a", "directory": "b", "timeout": 1000});
            [
                json!({
                    "hook_event_name": "PreToolUse",
                    "cwd": "/project",
                    "shell": "/bin/zsh",
                    "tool_name": tool,
                    "tool_input": input,
                }),
                json!({"cwd": "/project", "toolName": tool, "toolArgs": input.to_string()}),
            ]
        });
        payloads.map(|it| it.to_string().into_bytes()).collect()
    }

    fn check(&mut self, input: &[u8]) -> Result<Option<Finding>> {
        let text = String::from_utf8_lossy(input);
        // A refused payload denies the command.
        let Ok(taken) = hosts::calls(&text) else {
            return Ok(None);
        };
        Count::Passed.add();
        // The hook skips over fields that this decoder may refuse, such as half a surrogate pair.
        let Ok(payload) = serde_json::from_str(&text) else {
            return Ok(None);
        };
        Count::Compared.add();
        let texts = taken.into_iter().filter_map(|call| match call.action {
            Action::Command(shell, text)
            | Action::Perhaps(shell, text)
            | Action::Guess(shell, text) => Some((shell, text)),
            _ => None,
        });
        let (taken, meant): (Vec<_>, _) = (texts.collect(), commands_in(&payload));
        let is_missed = meant.iter().flatten().any(|it| !taken.contains(it));
        Ok(is_missed.then(|| Finding {
            title: "the hook judges another command than the payload holds",
            witness: Witness::Text(text.into_owned()),
            evidence: vec![
                format!("the hook: {taken:?}"),
                format!("the payload: {meant:?}"),
            ],
        }))
    }
}

/// The command, with each shell that may run it.
fn commands_in(payload: &Value) -> Option<Vec<(Shell, String)>> {
    // Copilot has fields of its own, and sends the input as text.
    let field = |names: [&str; 2]| names.into_iter().find_map(|it| payload.get(it));
    let shells: &[Shell] = match field(["tool_name", "toolName"])?.as_str()? {
        "Bash" | "Monitor" | "run_shell_command" => &[Shell::Bash],
        "PowerShell" => &[Shell::PowerShell],
        "Shell" | "bash" => &[Shell::Bash, Shell::PowerShell],
        _ => return None,
    };
    let input = field(["tool_input", "toolArgs"])?;
    let decoded = input.as_str().and_then(|it| serde_json::from_str(it).ok());
    let command = decoded.as_ref().unwrap_or(input).get("command")?;
    // What is no string differs from any answer but a refusal.
    let text = command
        .as_str()
        .map_or_else(|| format!("{command:?}"), str::to_owned);
    Some(shells.iter().map(|it| (*it, text.clone())).collect())
}
