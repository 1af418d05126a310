//! Claude Code's hook protocol: the payload that it sends, and the answer that blocks a command.

use std::path::Path;

use serde_json::{Value, json};
use shellgate::Shell;

use crate::hosts::tools::{Dialect, Does, Tool, When};
use crate::hosts::{Entrance, Payload, Start};

/// Names a file for the Bash tool's shell, and is set only for the start of a session.
pub(super) const SCRIPT_VARIABLE: &str = "CLAUDE_ENV_FILE";

const ADD_WORKTREE: &[&str] = &["worktree", "add", "worktree"];

pub(in crate::hosts) const ENTER_WORKTREE: Does = Does::Git(ADD_WORKTREE, &[]);
pub(in crate::hosts) const ISOLATE: Does =
    Does::Git(ADD_WORKTREE, &[When::Is("isolation", "worktree")]);
pub(in crate::hosts) const DISCARD_WORKTREE: Does = Does::Git(
    &["worktree", "remove", "--force", "worktree"],
    &[
        When::Is("discard_changes", "true"),
        When::IsNot("action", "keep"),
    ],
);

pub(in crate::hosts) const TOOLS: &[Tool] = &[
    Tool {
        names: "Bash",
        does: Does::Run(Dialect::Known(Shell::Bash)),
    },
    Tool {
        names: "PowerShell",
        does: Does::Run(Dialect::Known(Shell::PowerShell)),
    },
    // It can also watch a socket. It runs a command in the Bash tool's shell.
    Tool {
        names: "Monitor",
        does: Does::MayRun(Dialect::Known(Shell::Bash)),
    },
    Tool {
        names: "Write Edit MultiEdit NotebookEdit",
        does: Does::Edit("file_path notebook_path"),
    },
    Tool {
        names: "EnterWorktree",
        does: ENTER_WORKTREE,
    },
    Tool {
        names: "ExitWorktree",
        does: DISCARD_WORKTREE,
    },
    Tool {
        names: "Agent Task",
        does: ISOLATE,
    },
    // Their `command` is a prompt's name, or part of an answer.
    Tool {
        names: "Skill SlashCommand StructuredOutput",
        does: Does::Nothing,
    },
    Tool {
        names: "Read Glob Grep WebFetch WebSearch",
        does: Does::Nothing,
    },
];

pub(super) fn start(payload: &Payload<'_>) -> Option<Start> {
    (payload.first("hook_event_name")? == "SessionStart").then(|| Start {
        session: payload.first("session_id").unwrap_or_default(),
        folder: payload.first("cwd"),
        is_continued: payload.first("source").is_some_and(|it| it == "compact"),
        entrance: Entrance::Script(std::env::var_os(SCRIPT_VARIABLE).map(Into::into)),
    })
}

/// In the mode `bypassPermissions`, Claude Code 2.1.358 drops a hook's `ask` and runs the call if
/// it touches a path that Claude Code itself guards in other modes, such as `.claude/` or
/// `.bashrc`. Any command can be made to touch one, so no question is safe there.
pub(super) fn why_not_ask(payload: &Payload<'_>) -> Option<&'static str> {
    let mode = payload.get::<Option<String>>("permission_mode");
    let is_reliable = !payload.has("permission_mode")
        || mode.is_some_and(|it| it.as_deref() != Some("bypassPermissions"));
    (!is_reliable).then_some(
        "The user would be asked about this, but Claude Code can skip the question while \
         permissions are bypassed. They can do it themselves, or switch to another permission mode.",
    )
}

pub(in crate::hosts) fn sample(command: &str, cwd: &Path) -> Value {
    json!({ "hook_event_name": "PreToolUse", "cwd": cwd, "tool_name": "Bash", "tool_input": { "command": command } })
}

/// There is no answer for a pass: `allow` would skip the user's own permission prompt.
pub(in crate::hosts) fn answer(decision: &str, reason: &str) -> Value {
    json!({
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": decision,
            "permissionDecisionReason": reason,
        }
    })
}
