//! Claude Code's hook protocol: the payload that it sends, and the answer that blocks a command.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use shellgate::Shell;

/// Other fields differ between releases, and are ignored.
#[derive(Deserialize)]
struct Payload<'a> {
    tool_name: String,
    /// Its form depends on the tool, so it is read only for the tools that run shell text.
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct ToolInput<'a> {
    #[serde(borrow, default, deserialize_with = "present")]
    command: Option<&'a RawValue>,
}

/// Keeps `null` apart from a missing field.
fn present<'de, D: serde::Deserializer<'de>>(field: D) -> Result<Option<&'de RawValue>, D::Error> {
    Deserialize::deserialize(field).map(Some)
}

/// The shell text that a tool call would run, if any. An error is a phrase for what is wrong.
pub(crate) fn command(payload: &str) -> Result<Option<(Shell, String)>, String> {
    let payload: Payload<'_> = parse(payload, "the hook's payload")?;
    let shell = match payload.tool_name.as_str() {
        // Monitor runs its command in the Bash tool's shell.
        "Bash" | "Monitor" => Shell::Bash,
        "PowerShell" => Shell::PowerShell,
        _ => return Ok(None),
    };
    let input = payload
        .tool_input
        .ok_or("the hook's payload has no `tool_input`")?;
    match parse::<ToolInput<'_>>(input.get(), "`tool_input`")?.command {
        Some(command) => match serde_json::from_str(command.get()) {
            Ok(command) => Ok(Some((shell, command))),
            Err(_) => Err("`tool_input.command` is not text".to_owned()),
        },
        // Monitor can also watch a socket.
        None if payload.tool_name == "Monitor" => Ok(None),
        None => Err("`tool_input` has no `command`".to_owned()),
    }
}

fn parse<'a, T: Deserialize<'a>>(json: &'a str, what: &str) -> Result<T, String> {
    // serde would fill a struct from an array too, and quotes any other value in its error.
    if !json.trim_start().starts_with('{') {
        return Err(format!("{what} is not a JSON object"));
    }
    serde_json::from_str(json)
        .map_err(|error| format!("{what} is not valid JSON for a hook: {error}"))
}

/// There is no answer for a pass: `allow` would skip the user's own permission prompt.
pub(crate) fn denial(reason: &str) -> Value {
    json!({
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": reason,
        }
    })
}
