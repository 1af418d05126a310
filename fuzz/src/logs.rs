//! The lab's readers keep their promises on any bytes: a logged command is never executable, a
//! case's files stay in its folder, and damage costs no later line.

use std::path::{Component, Path};

use anyhow::Result;
use serde_json::{Value, json};
use shellgate_cases::Case;
use shellgate_lab::reading::{Item, parse_cases, parse_logs};

use crate::totals::Count;
use crate::{Finding, Target, Witness, corpus};

/// Checks the readers of session logs and case files.
pub struct SessionLogs;

impl Target for SessionLogs {
    fn seeds(&self) -> Vec<Vec<u8>> {
        let files = corpus::sample().into_iter().flat_map(|case| {
            let logs = logs_of_other_agents(&case.command);
            files_with(&case).into_iter().chain(logs)
        });
        files.map(String::into_bytes).collect()
    }

    fn check(&mut self, input: &[u8]) -> Result<Option<Finding>> {
        let text = String::from_utf8_lossy(input);
        let logged = parse_logs("log", input);
        let written = parse_cases("cases", &text);
        if cases(&logged).chain(cases(&written)).next().is_some() {
            Count::Passed.add();
        }
        let title = if cases(&logged).any(|case| case.executable().is_some()) {
            "a logged command may be executed"
        } else if cases(&written).any(leaves_its_folder) {
            "a case has a file outside its folder"
        } else if is_refused_in_part(&logged) || is_refused_in_part(&written) {
            "an unusable file yields something else too"
        } else if hides_the_next_line(input) {
            "a sound line is lost after these"
        } else {
            return Ok(None);
        };
        Ok(Some(Finding {
            title,
            witness: Witness::Text(text.into_owned()),
            evidence: vec![
                format!("as a log: {logged:?}"),
                format!("as cases: {written:?}"),
            ],
        }))
    }
}

fn cases(items: &[Item]) -> impl Iterator<Item = &Case> {
    items.iter().filter_map(|item| match item {
        Item::Case(case) => Some(case),
        Item::DamagedLine { .. } | Item::UnusableFile { .. } => None,
    })
}

fn leaves_its_folder(case: &Case) -> bool {
    let mut parts = case.files.keys().flat_map(|it| Path::new(it).components());
    parts.any(|part| !matches!(part, Component::Normal(_) | Component::CurDir))
}

fn is_refused_in_part(items: &[Item]) -> bool {
    items.len() > 1
        && items
            .iter()
            .any(|it| matches!(it, Item::UnusableFile { .. }))
}

/// The first line settles the format, so that the file cannot be refused as a whole.
fn hides_the_next_line(input: &[u8]) -> bool {
    let [first, last] = ["first", "last"].map(|it| format!("\n{}\n", claude_call(it)));
    let items = parse_logs("log", &[first.as_bytes(), input, last.as_bytes()].concat());
    !matches!(items.last(), Some(Item::Case(case)) if case.command == "last")
}

/// It has no id, since a call whose id was seen before is skipped.
fn claude_call(command: &str) -> Value {
    let block = json!({"type": "tool_use", "name": "Bash", "input": {"command": command}});
    json!({"type": "assistant", "message": {"content": [block]}})
}

/// The command in a case file, and in each kind of record of Claude Code and Codex.
fn files_with(case: &Case) -> [String; 7] {
    let command = &case.command;
    let context = "<environment_context><shell>pwsh</shell></environment_context>";
    let rollout = |call: Value| {
        let message = json!({"type": "message", "role": "user", "content": [{"text": context}]});
        lines(&[
            json!({"type": "session_meta", "payload": {"cwd": r"C:\project"}}),
            json!({"type": "response_item", "payload": message}),
            json!({"type": "response_item", "payload": call}),
        ])
    };
    let function = |name, arguments: Value| {
        let arguments = arguments.to_string();
        json!({"type": "function_call", "call_id": "1", "name": name, "arguments": arguments})
    };
    let script = format!(
        "await tools.exec_command({{cmd: {}}}); // `x`",
        json!(command)
    );
    let argv = ["sh", "-c", command];
    let execution = json!({"type": "CommandExecution", "command": argv, "cwd": "file:///a%20b"});
    let computed = "tools.exec_command({cmd}); tools.exec_command({cmd: 'a', workdir})";
    let computed = json!({"type": "custom_tool_call", "name": "exec", "input": computed});
    let output = json!({"type": "custom_tool_call_output", "output": "blocked by PreToolUse hook"});
    [
        lines(&[
            json!({"type": "session_meta", "payload": {"history_mode": "paginated"}}),
            json!({"type": "response_item", "payload": computed}),
            json!({"type": "event_msg", "payload": {"type": "item_completed", "item": execution}}),
            json!({"type": "response_item", "payload": output}),
        ]),
        claude_call(command).to_string(),
        rollout(function(
            "exec_command",
            json!({"cmd": command, "shell": "cmd"}),
        )),
        rollout(function(
            "shell",
            json!({"command": ["bash", "-lc", command]}),
        )),
        rollout(json!({"type": "local_shell_call", "action": {"command": ["env", command]}})),
        rollout(json!({"type": "custom_tool_call", "name": "exec", "input": script})),
        json!({"format": 1, "shell": case.shell, "command": command, "files": {"a/b": ""}})
            .to_string(),
    ]
}

/// The command as Gemini, Qwen, Copilot, pi and Cursor log it. OpenCode's is read only from a file.
fn logs_of_other_agents(command: &str) -> [String; 5] {
    let input = json!({"command": command});
    let call = json!({"id": "1", "name": "run_shell_command", "args": input});
    let context = "<session_context>**Workspace Directories:**\n- /project";
    let qwen = json!({"parts": [{"functionCall": call}]});
    let copilot = json!({"toolName": "bash", "arguments": input});
    let pi = json!({"type": "toolCall", "name": "bash", "arguments": input});
    let cursor = json!({"type": "tool_use", "name": "Shell", "input": input});
    [
        lines(&[
            json!({"sessionId": "1", "projectHash": "1"}),
            json!({"id": "1", "type": "user", "content": [{"text": context}]}),
            json!({"id": "2", "type": "gemini", "content": "", "toolCalls": [call]}),
        ]),
        lines(&[json!({"sessionId": "1", "type": "assistant", "message": qwen})]),
        lines(&[
            json!({"type": "session.start", "data": {"context": {"cwd": "/project"}}}),
            json!({"type": "tool.execution_start", "data": copilot}),
        ]),
        lines(&[
            json!({"type": "session", "id": "1", "cwd": "/project"}),
            json!({"type": "message", "message": {"content": [pi]}}),
        ]),
        lines(&[json!({"role": "assistant", "message": {"content": [cursor]}})]),
    ]
}

fn lines(records: &[Value]) -> String {
    records.iter().map(|it| it.to_string() + "\n").collect()
}
