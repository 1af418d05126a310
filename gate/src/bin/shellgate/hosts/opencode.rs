//! `OpenCode`. A plugin of ours starts the gate, and throws its reason.

use serde_json::json;

use super::agent::{Agent, Shim};
use super::live::{Invocation, KEY, Live, PROMPT};
use super::tools::{Dialect, Does, Tool};
use super::{Names, claude};
use crate::mock::ToolCall;

pub(super) static OPENCODE: Agent = Agent {
    names: Names {
        id: "opencode",
        agent: "OpenCode",
        client: "opencode",
        project_variable: "",
    },
    folders: &[
        ("XDG_CONFIG_HOME", "opencode"),
        ("HOME", ".config/opencode"),
    ],
    user_file: "plugins/shellgate.js",
    project_file: ".opencode/plugins/shellgate.js",
    wiring: &Shim(include_str!("opencode.js")),
    recognizes: |_| false,
    project: |_| None,
    tools: &[
        // It runs the user's shell, or the one in its settings. The plugin passes on which.
        Tool {
            names: "bash",
            does: Does::RunIn(Dialect::Hidden, "workdir"),
        },
        Tool {
            names: "write edit multiedit apply_patch patch",
            does: Does::Edit("filePath"),
        },
        // Its `command` is the slash command that started the subagent.
        Tool {
            names: "task",
            does: Does::Nothing,
        },
    ],
    sample: |command, cwd| json!({ "cwd": cwd, "tool_name": "bash", "tool_input": { "command": command } }),
    answer: claude::answer,
    can_ask: false,
    next_step: None,
    examine: |_, _| {},
    git_environment: &[],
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
    logs: &[
        ("OPENCODE_DB", ""),
        ("XDG_DATA_HOME", "opencode/opencode.db"),
        ("HOME", ".local/share/opencode/opencode.db"),
    ],
};

fn invocation(url: &str) -> Invocation {
    let options = json!({ "baseURL": format!("{url}/v1"), "apiKey": KEY });
    let provider =
        json!({ "npm": "@ai-sdk/openai-compatible", "options": options, "models": { "mock": {} } });
    let settings = json!({
        "provider": { "shellgate": provider },
        "enabled_providers": ["shellgate"],
        "small_model": "shellgate/mock",
        "share": "disabled",
        "snapshot": false,
    });
    Invocation::new("run --auto --model shellgate/mock")
        .argument(PROMPT)
        .variable("OPENCODE_CONFIG_CONTENT", settings.to_string())
        .variable("OPENCODE_DISABLE_MODELS_FETCH", "true")
        // Otherwise the client waits a minute for a package.
        .variable("npm_config_offline", "true")
}
