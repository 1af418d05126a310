//! pi. An extension of ours starts the gate, and returns its reason.

use std::path::Path;
use std::{fs, io};

use serde_json::{Value, json};
use shellgate::Shell;

use super::agent::{Agent, Found, Shim, read_json};
use super::live::{Invocation, KEY, Live, PROMPT};
use super::tools::{Dialect, Does, Tool};
use super::{Names, claude};
use crate::doctor::Report;
use crate::mock::ToolCall;

pub(super) static PI: Agent = Agent {
    names: Names {
        id: "pi",
        agent: "pi",
        client: "pi",
        project_variable: "",
    },
    folders: &[("PI_CODING_AGENT_DIR", ""), ("HOME", ".pi/agent")],
    user_file: "extensions/shellgate.js",
    project_file: ".pi/extensions/shellgate.js",
    wiring: &Shim(include_str!("pi.js")),
    recognizes: |_| false,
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
        Tool {
            names: "write edit",
            does: Does::Edit("path"),
        },
    ],
    sample: |command, cwd| json!({ "cwd": cwd, "tool_name": "bash", "tool_input": { "command": command } }),
    answer: claude::answer,
    can_ask: false,
    next_step: None,
    examine,
    git_environment: &[],
    bridge: None,
    live: Some(Live {
        shell: |command| ToolCall::new("bash", json!({ "command": command })),
        invocation,
    }),
    logs: &[("PI_CODING_AGENT_SESSION_DIR", ""), ("", "sessions")],
};

fn examine(found: &Found<'_>, report: &mut Report) {
    for file in [
        found.project.join(".pi/settings.json"),
        found.user_folder.join("settings.json"),
    ] {
        let settings = read_json(&file);
        let mut entries = settings
            .get("extensions")
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .filter_map(Value::as_str);
        if entries
            .any(|it| it.starts_with(['-', '!']) && (it.contains("shellgate") || it.contains('*')))
        {
            report.problem(&format!(
                "`extensions` may leave it out in {}",
                file.display()
            ));
        }
    }
    if found.is_in_project {
        report.warning("pi skips a project's extensions until you trust the project");
    }
}

/// Only an extension can add a provider for one session.
fn invocation(url: &str, scratch: &Path) -> io::Result<Invocation> {
    let cost = json!({ "input": 0, "output": 0, "cacheRead": 0, "cacheWrite": 0 });
    let model = json!({ "id": "mock", "name": "mock", "input": ["text"], "cost": cost, "contextWindow": 1_000_000, "maxTokens": 1000 });
    let provider = json!({ "baseUrl": format!("{url}/v1"), "api": "openai-completions", "apiKey": KEY, "models": [model] });
    let extension = scratch.join("provider.js");
    let code = format!("export default (pi) => pi.registerProvider('shellgate', {provider});");
    fs::write(&extension, code)?;
    let options = "--offline --no-session --provider shellgate --model mock --print --extension";
    Ok(Invocation::new(options)
        .argument(extension.to_string_lossy())
        .argument(PROMPT))
}
