//! Drives the real Claude Code client, only ever inside the sandbox and against the mock model.

use std::process::Command;

use serde_json::{Value, json};

use crate::mock_model::{MockModel, ToolCall, tool_result};
use crate::sandbox::{self, Sandbox};

/// What became of the model's tool call.
#[derive(Debug)]
pub(crate) struct Outcome {
    /// Whether the client lists the call among its permission denials.
    pub(crate) denied: bool,
    /// What the model was told.
    pub(crate) tool_result: String,
}

/// How a user starts the client.
pub(crate) struct Setup {
    pub(crate) start: &'static [&'static str],
    pub(crate) shell: &'static str,
    pub(crate) options: &'static [&'static str],
}

/// With permissions bypassed, only the hook can stop a command.
pub(crate) const USUAL: Setup = Setup {
    start: &[sandbox::CLIENT],
    shell: "/bin/bash",
    options: &["--permission-mode=bypassPermissions"],
};

/// In print mode there is nobody to ask, so each question is declined.
pub(crate) const DECLINING: Setup = Setup {
    options: &["--permission-mode=acceptEdits"],
    ..USUAL
};

pub(crate) const APPROVING: Setup = Setup {
    options: &[
        "--permission-mode=acceptEdits",
        "--permission-prompt-tool=mcp__user__approve",
        r#"--mcp-config={"mcpServers": {"user": {"command": "/opt/bin/approver"}}}"#,
    ],
    ..USUAL
};

/// Runs `claude plugin ARGUMENTS`, which must succeed.
pub(crate) fn plugin(sandbox: &Sandbox, arguments: &[&str]) {
    let model = MockModel::start(|_| Ok(None));
    run(sandbox, &model, &USUAL, &[&["plugin"], arguments].concat());
}

/// What `claude doctor` prints.
pub(crate) fn doctor(sandbox: &Sandbox) -> String {
    let model = MockModel::start(|_| Ok(None));
    String::from_utf8(run(sandbox, &model, &USUAL, &["doctor"])).unwrap()
}

/// Runs a session in which the model gives `command` to `tool`.
pub(crate) fn call_tool(sandbox: &Sandbox, tool: &'static str, command: &str) -> Outcome {
    let input = json!({"command": command, "description": "test"});
    call(sandbox, tool, input)
}

/// Runs a session in which the model calls `tool` with `input`.
pub(crate) fn call(sandbox: &Sandbox, tool: &'static str, input: Value) -> Outcome {
    call_with(sandbox, &USUAL, tool, input)
}

pub(crate) fn call_with(
    sandbox: &Sandbox,
    setup: &Setup,
    tool: &'static str,
    input: Value,
) -> Outcome {
    let call = ToolCall { tool, input };
    let model = MockModel::start(move |it| Ok(tool_result(it).is_none().then(|| call.clone())));
    let arguments = [&["--print", "Go.", "--output-format=json"], setup.options].concat();
    let summary: Value = serde_json::from_slice(&run(sandbox, &model, setup, &arguments)).unwrap();
    let requests = model.requests();
    let result = requests
        .iter()
        .find_map(tool_result)
        .unwrap_or_else(|| panic!("the model got no tool result: {summary}"));
    Outcome {
        denied: summary["permission_denials"][0]["tool_name"] == tool,
        tool_result: match &result["content"] {
            Value::String(text) => text.clone(),
            blocks => blocks.to_string(),
        },
    }
}

fn run(_: &Sandbox, model: &MockModel, setup: &Setup, arguments: &[&str]) -> Vec<u8> {
    let output = Command::new(setup.start[0])
        .args(&setup.start[1..])
        .args(arguments)
        .env_clear()
        .envs([
            ("HOME", sandbox::HOME),
            ("PATH", sandbox::PATH),
            ("SHELL", setup.shell),
            ("ANTHROPIC_API_KEY", "made-up"),
            ("ANTHROPIC_BASE_URL", &model.url),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
            ("CLAUDE_CODE_MAX_RETRIES", "0"),
            ("CLAUDE_CODE_USE_POWERSHELL_TOOL", "1"),
            ("POWERSHELL_TELEMETRY_OPTOUT", "1"),
        ])
        .output()
        .unwrap();
    assert!(output.status.success(), "claude {arguments:?}: {output:?}");
    output.stdout
}
