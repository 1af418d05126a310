//! GitHub Copilot CLI. It also loads a project's Claude Code settings, and then sends Claude Code's
//! envelope and names of tools around fields of its own.

use serde_json::{Value, json};
use shellgate::Shell;

use super::Names;
use super::agent::{Agent, Entries, Found, read_json};
use super::live::{Invocation, Live, PROMPT};
use super::tools::{Dialect, Does, Tool};
use crate::doctor::Report;
use crate::mock::ToolCall;

/// Set for a hook. From Claude Code's settings the client starts one without its `args`.
pub(super) const VARIABLE: &str = "COPILOT_CLI";

/// The project's files in which `disableAllHooks` counts.
const SETTINGS: [&str; 4] = [
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
];

pub(super) static COPILOT: Agent = Agent {
    names: Names {
        id: "copilot",
        agent: "Copilot",
        client: "copilot",
        project_variable: "COPILOT_PROJECT_DIR",
    },
    folders: &[("COPILOT_HOME", ""), ("HOME", ".copilot")],
    user_file: "hooks/shellgate.json",
    project_file: ".github/hooks/shellgate.json",
    wiring: &Entries {
        events: &["preToolUse"],
        // The command runs when the time is over.
        entry: |_, launch| json!({ "type": "command", "exec": launch.program, "args": launch.arguments, "timeoutSec": 30 }),
        ending: "",
        version: Some(1),
        allows_comments: false,
    },
    recognizes: |payload| {
        payload.has("toolName") || (payload.has("timestamp") && !payload.has("transcript_path"))
    },
    project: |_| None,
    tools: &[
        Tool {
            names: "bash",
            does: Does::Run(Dialect::Known(Shell::Bash)),
        },
        Tool {
            names: "powershell",
            does: Does::Run(Dialect::Known(Shell::PowerShell)),
        },
        // Under Claude Code's name, either of those.
        Tool {
            names: "Bash",
            does: Does::Run(super::tools::SYSTEM),
        },
        Tool {
            names: "create edit apply_patch str_replace_editor Write Edit",
            does: Does::Edit("path file_path"),
        },
    ],
    sample: |command, cwd| json!({ "cwd": cwd, "toolName": "bash", "toolArgs": { "command": command } }),
    // The model never hears what is on standard error.
    answer: |decision, reason| json!({ "permissionDecision": decision, "permissionDecisionReason": reason }),
    can_ask: true,
    next_step: None,
    examine,
    git_environment: &["core.fsmonitor=false", "credential.interactive=never"],
    // No setting gives its shell a variable.
    bridge: None,
    live: Some(Live {
        shell: |command| {
            ToolCall::new(
                "bash",
                json!({ "command": command, "description": "probe" }),
            )
        },
        invocation: |url, _| Ok(invocation(url)),
    }),
    logs: &[("", "session-state")],
};

fn examine(found: &Found<'_>, report: &mut Report) {
    for file in SETTINGS
        .iter()
        .map(|it| found.project.join(it))
        .chain([found.file.to_owned()])
    {
        if read_json(&file).get("disableAllHooks") == Some(&Value::Bool(true)) {
            report.problem(&format!("`disableAllHooks` is true in {}", file.display()));
        }
    }
    if found.is_in_project {
        report.warning("Copilot skips a project's hooks until you trust its folder");
    }
}

fn invocation(url: &str) -> Invocation {
    Invocation::new("--allow-all-tools --model mock --prompt")
        .argument(PROMPT)
        .variable("COPILOT_OFFLINE", "true")
        .variable("COPILOT_PROVIDER_BASE_URL", format!("{url}/v1"))
        .variable("COPILOT_PROVIDER_TYPE", "openai")
        .variable("COPILOT_PROVIDER_TRANSPORT", "http")
}
