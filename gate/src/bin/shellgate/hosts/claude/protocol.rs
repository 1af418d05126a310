//! Claude Code's hook protocol: the payload that it sends, and the answer that blocks a command.

use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;
use shellgate::Shell;

use super::{Action, Call, Start};

/// Names a file for the Bash tool's shell, and is set only for the start of a session.
pub(super) const SCRIPT_VARIABLE: &str = "CLAUDE_ENV_FILE";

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

/// Keeps `null` apart from a missing field.
fn present<'de, D: serde::Deserializer<'de>>(field: D) -> Result<Option<&'de RawValue>, D::Error> {
    Deserialize::deserialize(field).map(Some)
}

pub(super) fn call(payload: &str) -> Result<Option<Call>, String> {
    let payload: Payload<'_> = parse(payload, "the hook's payload")?;
    let input = || {
        let input = payload
            .tool_input
            .ok_or("the hook's payload has no `tool_input`")?;
        parse::<ToolInput<'_>>(input.get(), "`tool_input`")
    };
    let command = |shell| text(input()?.command, "command").map(|it| Action::Command(shell, it));
    let action = match payload.tool_name.as_str() {
        // Monitor can also watch a socket. It runs a command in the Bash tool's shell.
        "Monitor" if input()?.command.is_none() => return Ok(None),
        "Bash" | "Monitor" => command(Shell::Bash)?,
        "PowerShell" => command(Shell::PowerShell)?,
        "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => {
            Action::Edit(text(input()?.file_path, "file_path")?)
        }
        "EnterWorktree" => Action::Program("git", &["worktree", "add", "worktree"]),
        _ => return Ok(None),
    };
    let folder = payload.cwd.filter(|it| !it.is_empty());
    Ok(Some(Call { action, folder }))
}

pub(super) fn start(payload: &str) -> Option<Start> {
    #[derive(Deserialize)]
    struct Event {
        hook_event_name: String,
        #[serde(default)]
        session_id: String,
        cwd: Option<String>,
        source: Option<String>,
    }

    let event: Event = parse(payload, "").ok()?;
    (event.hook_event_name == "SessionStart").then(|| Start {
        session: event.session_id,
        folder: event.cwd.filter(|it| !it.is_empty()),
        is_continued: event.source.as_deref() == Some("compact"),
        script: std::env::var_os(SCRIPT_VARIABLE).map(Into::into),
    })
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

/// In the mode `bypassPermissions`, Claude Code 2.1.358 drops a hook's `ask` and runs the call if
/// it touches a path that Claude Code itself guards in other modes, such as `.claude/` or
/// `.bashrc`. Any command can be made to touch one, so no question is safe there.
pub(super) fn why_not_ask(payload: &str) -> Option<&'static str> {
    #[derive(Deserialize)]
    struct Session {
        permission_mode: Option<String>,
    }

    let is_reliable = serde_json::from_str::<Session>(payload)
        .is_ok_and(|it| it.permission_mode.as_deref() != Some("bypassPermissions"));
    (!is_reliable).then_some(
        "The user would be asked about this, but Claude Code can skip the question while \
         permissions are bypassed. They can do it themselves, or switch to another permission mode.",
    )
}

/// There is no answer for a pass: `allow` would skip the user's own permission prompt.
pub(super) fn answer(decision: &str, reason: &str) -> String {
    json!({
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": decision,
            "permissionDecisionReason": reason,
        }
    })
    .to_string()
}
