//! Cursor, as its documentation describes it. No client was run.

use serde_json::json;

use super::Names;
use super::agent::{Agent, Entries};
use super::tools::{Dialect, Does, Tool};

/// Set for a hook. Whether the client passes on the `args` in Claude Code's settings is not known.
pub(super) const VARIABLE: &str = "CURSOR_VERSION";

/// With `failClosed`, silence is a failure. An empty object is none, and grants nothing.
const ENDING: &str = " && echo '{}' || exit 2";

pub(super) static CURSOR: Agent = Agent {
    names: Names {
        id: "cursor",
        agent: "Cursor",
        client: "cursor-agent",
        project_variable: "CURSOR_PROJECT_DIR",
    },
    folders: &[("HOME", ".cursor")],
    user_file: "hooks.json",
    project_file: ".cursor/hooks.json",
    wiring: &Entries {
        // The first has only a `command` and a `cwd`. The second is for every tool.
        events: &["beforeShellExecution", "preToolUse"],
        entry: |_, launch| json!({ "command": launch.line() + ENDING, "timeout": 30, "failClosed": true }),
        ending: ENDING,
        version: Some(1),
        allows_comments: false,
    },
    recognizes: |payload| {
        let is_own_event = |event: String| event.starts_with(char::is_lowercase);
        payload.has("cursor_version")
            || payload.has("conversation_id")
            || payload.first("hook_event_name").is_some_and(is_own_event)
    },
    project: |payload| payload.get::<Vec<_>>("workspace_roots")?.into_iter().next(),
    tools: &[
        Tool {
            names: "Shell",
            does: Does::RunIn(Dialect::Hidden, "working_directory cwd"),
        },
        Tool {
            names: "Write Edit StrReplace Delete ApplyPatch EditNotebook",
            does: Does::Edit("file_path path target_notebook"),
        },
    ],
    sample: |command, cwd| json!({ "hook_event_name": "beforeShellExecution", "cwd": cwd, "command": command }),
    answer: |decision, reason| json!({ "permission": decision, "user_message": reason, "agent_message": reason }),
    // It is reported to run the call after a question from `preToolUse`.
    can_ask: false,
    next_step: None,
    examine: |_, report| {
        report.warning("this wiring follows Cursor's documentation, and was never tried in Cursor");
    },
    git_environment: &[],
    bridge: None,
    live: None,
    logs: &[("", "projects/{project}/agent-transcripts")],
};
