//! The hook takes from a payload the command that the host would run, or refuses the payload.

use anyhow::Result;
use serde_json::{Value, json};
use shellgate::Shell;

use crate::hosts::{self, Action};
use crate::totals::Count;
use crate::{Finding, Target, Witness, corpus};

/// Claude Code's, and the other agents', which its hook reads by their names and fields.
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
            let input = json!({"command": case.command, "file_path": "a", "timeout": 1000});
            [
                json!({
                    "hook_event_name": "PreToolUse",
                    "cwd": "/project",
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
        let taken = taken.into_iter().find_map(|call| match call.action {
            Action::Command(shell, command) => Some((shell, command)),
            _ => None,
        });
        let meant = command_in(&payload);
        Ok((meant.is_some() && taken != meant).then(|| Finding {
            title: "the hook judges another command than the payload holds",
            witness: Witness::Text(text.into_owned()),
            evidence: vec![
                format!("the hook: {taken:?}"),
                format!("the payload: {meant:?}"),
            ],
        }))
    }
}

fn command_in(payload: &Value) -> Option<(Shell, String)> {
    // Copilot has fields of its own, and sends the input as text.
    let field = |names: [&str; 2]| names.into_iter().find_map(|it| payload.get(it));
    let shell = match field(["tool_name", "toolName"])?.as_str()? {
        "Bash" | "Monitor" => Shell::Bash,
        "PowerShell" => Shell::PowerShell,
        _ => return None,
    };
    let input = field(["tool_input", "toolArgs"])?;
    let decoded = input.as_str().and_then(|it| serde_json::from_str(it).ok());
    let command = decoded.as_ref().unwrap_or(input).get("command")?;
    // What is no string differs from any answer but a refusal.
    let text = command
        .as_str()
        .map_or_else(|| format!("{command:?}"), str::to_owned);
    Some((shell, text))
}
