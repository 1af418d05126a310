//! Each agent's records, cut down to the fields that matter.

use std::fs;

use serde_json::{Value, json};
use shellgate::transcripts::json_lines;
use shellgate::transcripts::{self, SessionLog};

use crate::{function, placed};

fn lines(records: &[Value]) -> String {
    records.iter().map(|it| it.to_string() + "\n").collect()
}

fn read(text: &str) -> Vec<String> {
    placed(json_lines::parse::<SessionLog>("log", text.as_bytes()))
}

/// The log at `name` in a folder that also holds `others`.
fn read_among(others: &[(&str, &str)], name: &str, log: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in others.iter().chain([&(name, log)]) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    placed(transcripts::read(folder.path()))
}

fn rollout(mode: &str) -> String {
    lines(&[json!({"type": "session_meta", "payload": {"cwd": "/p", "history_mode": mode}})])
}

fn item(payload: &Value) -> String {
    lines(&[json!({"type": "response_item", "payload": payload})])
}

fn script(id: &str, text: &str) -> String {
    item(&json!({"type": "custom_tool_call", "name": "exec", "call_id": id, "input": text}))
}

fn output(text: &str) -> String {
    item(&json!({"type": "custom_tool_call_output", "output": [{"text": text}]}))
}

fn execution(id: &str, command: &Value, url: &str) -> String {
    let item = json!({"type": "CommandExecution", "id": id, "command": command, "cwd": url, "source": "unified_exec_startup"});
    lines(&[json!({"type": "event_msg", "payload": {"type": "item_completed", "item": item}})])
}

fn ran(id: &str, text: &str) -> String {
    execution(id, &json!(["/bin/bash", "-lc", text]), "file:///p/run")
}

#[test]
fn a_codex_call_counts_once_whether_it_ran_or_was_blocked() {
    let request = |id: &str, text: &str| {
        let arguments = json!({"cmd": text}).to_string();
        item(
            &json!({"type": "function_call", "name": "exec_command", "call_id": id, "arguments": arguments}),
        )
    };
    let log = [
        rollout("paginated"),
        request("1", "a"),
        request("2", "blocked"),
        request("3", "a"),
        ran("3", "a"),
        ran("1", "a"),
        ran("4", "alone"),
        ran("4", "alone"),
        ran("5", "b").replace("unified_exec_startup", "user_shell"),
        ran("6", "b").replace("startup", "interaction"),
        ran("7", "b").replace("CommandExecution", "McpToolCall"),
        execution("8", &json!("b"), "file:///p"),
        ran("9", "b").replace("item_completed", "item_started"),
    ];
    let expected = [
        "bash in /p: a",
        "bash in /p: blocked",
        "bash in /p: a",
        "bash in /p/run: alone",
        "line 12: a call of CommandExecution cannot be read: `command`: invalid type: string \"b\", expected a sequence",
    ];
    assert_eq!(read(&log.concat()), expected);
}

#[test]
fn a_codex_script_is_completed_by_its_executions() {
    let blocked = "Command blocked by PreToolUse hook: no";
    let log = [
        rollout("paginated"),
        script("1", "tools.exec_command({cmd: 'slow'}); tools.exec_command({cmd: name})"),
        output("Script completed"),
        script("2", "for (;;) tools.exec_command({cmd: 'loop'})"),
        ran("x1", "slow"),
        ran("x2", "computed"),
        ran("x3", "loop"),
        ran("x4", "loop"),
        script(
            "3",
            "tools.exec_command({cmd: 'stopped', workdir}); tools.exec_command({cmd: name});
             tools.exec_command({cmd: 'spread', ...rest}); tools.exec_command({cmd: 'a', shell: it})",
        ),
        ran("x5", "spread"),
        ran("x6", "named"),
        ran("x7", "a"),
        output(blocked),
        script("4", "tools.exec_command({cmd: name})"),
        output(blocked),
    ];
    let expected = [
        "bash in /p: slow",
        "bash in /p: loop",
        "bash in /p/run: computed",
        "bash in /p/run: loop",
        "bash in /p/run: spread",
        "bash in /p/run: named",
        "bash in /p/run: a",
        "bash in /p: stopped",
        "line 15: a call of exec cannot be read: its `cmd` is not a literal string",
    ];
    assert_eq!(read(&log.concat()), expected);

    let older = rollout("legacy") + &script("1", "tools.exec_command({cmd: 'a', workdir})");
    assert_eq!(read(&older), ["bash in /p: a"]);
    // No other argument bears on what runs, so this call need not wait for an execution.
    let timed = rollout("paginated") + &script("1", "tools.exec_command({cmd: 'a', wait: 5})");
    assert_eq!(read(&timed), ["bash in /p: a"]);
}

#[test]
fn a_codex_execution_names_its_shell_and_folder() {
    let pwsh = json!(["pwsh.exe", "-NoProfile", "-Command", "a"]);
    for (url, folder) in [
        ("file:///my%20app/%C3%A9", "/my app/é"),
        ("file:///C:/my%20app", r"C:\my app"),
        ("file://server/share", r"\\server\share"),
        ("/plain%20", "/plain%20"),
    ] {
        let expected = format!("powershell in {folder}: a");
        assert_eq!(read(&execution("1", &pwsh, url)), [expected]);
    }
}

fn gemini(calls: &[(&str, Value)]) -> Value {
    let call =
        |(id, args): &(&str, Value)| json!({"id": id, "name": "run_shell_command", "args": args});
    json!({"id": "m", "type": "gemini", "content": "", "toolCalls": calls.iter().map(call).collect::<Value>()})
}

#[test]
fn gemini_repeats_its_calls() {
    let first = gemini(&[("1", json!({"command": "a"}))]);
    let second = gemini(&[
        ("2", json!({"command": "a", "dir_path": "sub"})),
        ("3", json!({})),
    ]);
    let third = gemini(&[("4", json!({"command": "b", "dir_path": "/q"}))]);
    let other = json!({"id": "n", "type": "gemini", "content": "", "toolCalls": [{"name": "mcp", "args": {"command": "c"}}]});
    let log = lines(&[
        json!({"sessionId": "s", "projectHash": "0", "directories": ["/p"]}),
        first.clone(),
        first.clone(),
        second,
        other,
        json!({"$set": {"messages": [first, third]}}),
    ]);
    assert_eq!(
        read(&log),
        ["bash in /p: a", "bash in /p/sub: a", "bash in /q: b"]
    );
}

#[test]
fn gemini_keeps_the_folder_beside_its_chats() {
    let context = "<session_context>\n- **Workspace Directories:**\n  - /told\n  - /added\n";
    let log = lines(&[
        json!({"sessionId": "s", "projectHash": "0"}),
        json!({"id": "u", "type": "user", "content": [{"text": context}]}),
        gemini(&[("1", json!({"command": "a"}))]),
    ]);
    let marker = [("app/.project_root", "c:\\app\n")];
    for name in ["app/chats/a.jsonl", "app/chats/parent/a.jsonl"] {
        assert_eq!(
            read_among(&marker, name, &log),
            [r"powershell in c:\app: a"]
        );
    }
    assert_eq!(
        read_among(&marker, "app/a.jsonl", &log),
        ["bash in /told: a"]
    );
    let no_path = [("app/.project_root", &*"x".repeat(1 << 17))];
    assert_eq!(
        read_among(&no_path, "app/chats/a.jsonl", &log),
        ["bash in /told: a"]
    );
}

fn copilot(tool: &str, command: &Value) -> Value {
    let data = json!({"toolCallId": "1", "toolName": tool, "arguments": {"command": command}});
    json!({"type": "tool.execution_start", "data": data})
}

#[test]
fn copilot_follows_the_sessions_folder() {
    let request = json!({"name": "bash", "arguments": {"command": "a"}});
    let log = lines(&[
        json!({"type": "session.start", "data": {"context": {"cwd": "/p"}}}),
        json!({"type": "assistant.message", "data": {"toolRequests": [request]}}),
        copilot("bash", &json!("a")),
        json!({"type": "session.context_changed", "data": {"cwd": "/q"}}),
        copilot("powershell", &json!("b")),
        json!({"type": "session.resume", "data": {"context": {"cwd": "/r"}}}),
        copilot("bash", &json!("a")),
        copilot("str_replace_editor", &json!("view")),
        copilot("bash", &json!(1)),
    ]);
    let expected = [
        "bash in /p: a",
        "powershell in /q: b",
        "bash in /r: a",
        "line 9: a call of bash cannot be read: `command`: invalid type: integer `1`, expected a string",
    ];
    assert_eq!(read(&log), expected);
}

fn qwen(folder: &str, tool: &str, args: &Value) -> Value {
    let parts = json!([{"text": "t"}, {"functionCall": {"id": "1", "name": tool, "args": args}}]);
    json!({"sessionId": "s", "type": "assistant", "cwd": folder, "message": {"parts": parts}})
}

#[test]
fn qwen_is_told_from_claude_code() {
    let log = lines(&[
        qwen("/p", "run_shell_command", &json!({"command": "a"})),
        json!({"sessionId": "s", "type": "system", "cwd": "/p"}),
        qwen("/p", "monitor", &json!({"command": "b", "directory": "/q"})),
        qwen("/p", "other", &json!({"command": "c"})),
        qwen(r"C:\p", "run_shell_command", &json!({"command": "d"})),
    ]);
    assert_eq!(
        read(&log),
        ["bash in /p: a", "bash in /q: b", r"powershell in C:\p: d"]
    );
}

fn pi(tool: &str, command: &str) -> Value {
    json!({"type": "toolCall", "id": "1", "name": tool, "arguments": {"command": command}})
}

#[test]
fn pi_names_its_shells_and_lists_nested_calls() {
    let message = |it: Value| json!({"type": "message", "message": it});
    let nested = json!([pi("bash", "c"), {"name": "bash", "argumentsBytes": 9000}]);
    let log = lines(&[
        json!({"type": "session", "id": "s", "cwd": r"C:\p"}),
        json!({"type": "model_change", "id": "1"}),
        message(json!({"role": "user", "content": "go"})),
        message(
            json!({"role": "assistant", "content": [pi("bash", "a"), pi("read", "x"), pi("powershell", "b")]}),
        ),
        message(json!({"role": "bashExecution", "command": "typed by the user"})),
        message(json!({"role": "toolResult", "nestedCalls": {"calls": nested}})),
    ]);
    let expected = [
        r"bash in C:\p: a",
        r"powershell in C:\p: b",
        r"bash in C:\p: c",
        "line 6: a call of bash cannot be read: `arguments` is missing",
    ];
    assert_eq!(read(&log), expected);
}

fn cursor(tool: &str, input: &Value) -> Value {
    let block = json!({"type": "tool_use", "name": tool, "input": input});
    json!({"role": "assistant", "message": {"content": [block]}})
}

#[test]
fn cursor_shows_its_system_only_in_paths() {
    let log = lines(&[
        cursor("Shell", &json!({"command": "a"})),
        cursor("Read", &json!({"command": "x"})),
        json!({"type": "turn_ended", "status": "success"}),
        cursor(
            "Shell",
            &json!({"command": "b", "working_directory": r"d:\w"}),
        ),
    ]);
    let under = |name| read_among(&[], &format!("{name}/agent-transcripts/1/1.jsonl"), &log);
    assert_eq!(
        under("home-you-app"),
        ["bash in ?: a", r"powershell in d:\w: b"]
    );
    assert_eq!(under("c-Users-you-app")[0], "powershell in ?: a");
}

#[test]
fn agents_may_share_a_pipe_and_keep_their_folders() {
    let a = json!({"command": "a"});
    let log = rollout("legacy")
        + &function("exec_command", &json!({"cmd": "a"}))
        + &lines(&[
            json!({"sessionId": "s", "projectHash": "0"}),
            gemini(&[("1", a.clone())]),
            qwen("/q", "monitor", &a),
            cursor("Shell", &a),
        ]);
    assert_eq!(
        read(&log),
        ["/p", "?", "/q", "?"].map(|it| format!("bash in {it}: a"))
    );
}

#[test]
fn a_call_that_two_logs_hold_counts_once() {
    let log = |id: &str, time: &str, command: &str| {
        let block =
            json!({"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}});
        let text = lines(&[
            json!({"type": "assistant", "timestamp": time, "message": {"content": [block]}}),
        ]);
        json_lines::parse::<SessionLog>("log", text.as_bytes())
    };
    for (id, time, command, calls) in [
        ("toolu_01AbCdEfGhIjKl", "later", "a", 1),
        ("toolu_01AbCdEfGhIjKl", "then", "b", 2),
        ("functions.bash:0", "then", "a", 1),
        ("functions.bash:0", "later", "a", 2),
        ("", "then", "a", 2),
    ] {
        let items = log(id, "then", "a")
            .into_iter()
            .chain(log(id, time, command));
        assert_eq!(
            transcripts::without_copies(items).count(),
            calls,
            "{id} {time}"
        );
    }
}

#[test]
fn a_store_gives_the_logs_of_one_project() {
    let store = tempfile::tempdir().unwrap();
    let call = |folder| lines(&[qwen(folder, "monitor", &json!({"command": "a"}))]);
    for (name, text) in [
        ("a.jsonl", "\u{feff}".to_owned() + &rollout("legacy")),
        ("b.jsonl", call("/q") + &call("/p")),
        ("c.jsonl", "cut}\n".to_owned() + &call("/p") + &call("/q")),
        ("d.jsonl", "{}\n".to_owned()),
        ("e.jsonl.zst", "not an archive".to_owned()),
    ] {
        fs::write(store.path().join(name), text).unwrap();
    }
    let found = |path| transcripts::logs_of(&store.path().join(path), &|it| it == "/p");
    let expected = ["a.jsonl", "c.jsonl", "e.jsonl.zst"];
    assert_eq!(found(""), expected.map(|it| store.path().join(it)));
    assert!(found("missing").is_empty());
}
