//! Claude Code's hook protocol: the payload that it sends, and the answer that blocks a command.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use shellgate::Shell;

/// Other fields differ between releases, and are ignored.
#[derive(Deserialize)]
struct Payload<'a> {
    tool_name: String,
    cwd: Option<String>,
    /// Its form depends on the tool, so it is read only for the tools that are judged.
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct ToolInput<'a> {
    #[serde(borrow, default, deserialize_with = "present")]
    command: Option<&'a RawValue>,
    #[serde(borrow, alias = "notebook_path")]
    file_path: Option<&'a RawValue>,
}

/// A tool call, as the shell command that does the same.
pub(crate) struct Call {
    pub(crate) shell: Shell,
    pub(crate) command: String,
    pub(crate) folder: Option<String>,
}

/// Keeps `null` apart from a missing field.
fn present<'de, D: serde::Deserializer<'de>>(field: D) -> Result<Option<&'de RawValue>, D::Error> {
    Deserialize::deserialize(field).map(Some)
}

/// `None` for a call that the gate does not judge. An error is a phrase for what is wrong.
pub(crate) fn call(payload: &str) -> Result<Option<Call>, String> {
    let payload: Payload<'_> = parse(payload, "the hook's payload")?;
    let input = || {
        let input = payload
            .tool_input
            .ok_or("the hook's payload has no `tool_input`")?;
        parse::<ToolInput<'_>>(input.get(), "`tool_input`")
    };
    let (shell, command) = match payload.tool_name.as_str() {
        // Monitor can also watch a socket. It runs a command in the Bash tool's shell.
        "Monitor" if input()?.command.is_none() => return Ok(None),
        "Bash" | "Monitor" => (Shell::Bash, text(input()?.command, "command")?),
        "PowerShell" => (Shell::PowerShell, text(input()?.command, "command")?),
        "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => {
            let path = text(input()?.file_path, "file_path")?;
            (
                Shell::Bash,
                format!(": > '{}'", path.replace('\'', r"'\''")),
            )
        }
        "EnterWorktree" => (Shell::Bash, "git worktree add worktree".to_owned()),
        _ => return Ok(None),
    };
    let folder = payload.cwd.filter(|it| !it.is_empty());
    Ok(Some(Call {
        shell,
        command,
        folder,
    }))
}

fn text(field: Option<&RawValue>, name: &str) -> Result<String, String> {
    let field = field.ok_or_else(|| format!("`tool_input` has no `{name}`"))?;
    serde_json::from_str(field.get()).map_err(|_| format!("`tool_input.{name}` is not text"))
}

fn parse<'a, T: Deserialize<'a>>(json: &'a str, what: &str) -> Result<T, String> {
    // serde would fill a struct from an array too, and quotes any other value in its error.
    if !json.trim_start().starts_with('{') {
        return Err(format!("{what} is not a JSON object"));
    }
    serde_json::from_str(json)
        .map_err(|error| format!("{what} is not valid JSON for a hook: {error}"))
}

pub(crate) fn denial(reason: &str) -> Value {
    answer("deny", reason)
}

pub(crate) fn question(reason: &str) -> Value {
    answer("ask", reason)
}

/// There is no answer for a pass: `allow` would skip the user's own permission prompt.
fn answer(decision: &str, reason: &str) -> Value {
    json!({
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": decision,
            "permissionDecisionReason": reason,
        }
    })
}
