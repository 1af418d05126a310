//! Qwen Code. It sends Claude Code's envelope with Gemini's names of tools.

use serde_json::{Value, json};

use super::agent::{Agent, Entries, Found, json_at};
use super::live::{Invocation, KEY, Live, PROMPT};
use super::tools::{Does, SYSTEM, Tool};
use super::{Names, claude};
use crate::doctor::Report;
use crate::mock::ToolCall;

pub(super) static QWEN: Agent = Agent {
    names: Names {
        id: "qwen",
        agent: "Qwen",
        client: "qwen",
        project_variable: "QWEN_PROJECT_DIR",
    },
    folders: &[("QWEN_HOME", ""), ("HOME", ".qwen")],
    user_file: "settings.json",
    project_file: ".qwen/settings.json",
    wiring: &Entries {
        events: &["PreToolUse"],
        // The command runs when the time is over.
        entry: |_, launch| json!({ "matcher": ".*", "hooks": [{ "type": "command", "name": "shellgate", "command": launch.line() + Entries::OR_BLOCK, "timeout": 30 }] }),
        ending: Entries::OR_BLOCK,
        version: None,
        allows_comments: true,
    },
    recognizes: |payload| payload.has("timestamp") && payload.has("transcript_path"),
    project: |_| None,
    tools: &[
        Tool {
            names: "run_shell_command monitor",
            does: Does::RunIn(SYSTEM, "directory"),
        },
        Tool {
            names: "write_file edit notebook_edit",
            does: Does::Edit("file_path notebook_path"),
        },
        Tool {
            names: "enter_worktree",
            does: claude::ENTER_WORKTREE,
        },
        Tool {
            names: "exit_worktree",
            does: claude::DISCARD_WORKTREE,
        },
        Tool {
            names: "agent",
            does: claude::ISOLATE,
        },
    ],
    sample: |command, cwd| json!({ "cwd": cwd, "tool_name": "run_shell_command", "tool_input": { "command": command } }),
    answer: claude::answer,
    can_ask: true,
    next_step: None,
    examine,
    git_environment: &[],
    // It rejects `BASH_ENV` in its settings, and keeps the PATH that it was started with.
    bridge: None,
    live: Some(Live {
        shell: |command| ToolCall::new("run_shell_command", json!({ "command": command })),
        invocation: |url, _| Ok(invocation(url)),
    }),
    logs: &[("QWEN_RUNTIME_DIR", "projects"), ("", "projects")],
};

fn examine(found: &Found<'_>, report: &mut Report) {
    let files = [
        found.project.join(".qwen/settings.json"),
        found.user_folder.join("settings.json"),
    ];
    if let Some((file, Value::Bool(true))) = json_at(&files, "/disableAllHooks") {
        report.problem(&format!("`disableAllHooks` is true in {}", file.display()));
    }
}

fn invocation(url: &str) -> Invocation {
    Invocation::new(&format!(
        "--auth-type openai --openai-base-url {url}/v1 --openai-api-key {KEY} --model shellgate-mock \
         --approval-mode yolo --allowed-mcp-server-names none --chat-recording=false --prompt"
    ))
    .argument(PROMPT)
    // A container could not reach the mock.
    .variable("QWEN_SANDBOX", "false")
}
