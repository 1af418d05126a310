//! Reads session logs as a user would give them.

#![cfg(test)]

mod agents;
mod formats;
mod opencode;
mod scripts;

use std::fs;
use std::path::Path;

use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::{Value, json};
use shellgate::transcripts::json_lines::{self, Item};
use shellgate::transcripts::{self, Call, SessionLog};

const CASE: &str = r#"{"shell":"zsh","command":"ls"}"#;

fn show(items: impl IntoIterator<Item = Item<Call>>) -> Vec<String> {
    let show = |item: Item<Call>| match item {
        Item::Value(_, call) => format!(
            "{}: {}",
            format!("{:?}", call.shell).to_lowercase(),
            call.command
        ),
        Item::DamagedLine(line, cause) => format!("line {}: {cause}", line.number),
        Item::UnusableFile(_, cause) => format!("file: {cause}"),
    };
    items.into_iter().map(show).collect()
}

/// As [`show`], with each call's folder.
fn placed(items: impl IntoIterator<Item = Item<Call>>) -> Vec<String> {
    let place = |item: Item<Call>| match item {
        Item::Value(_, call) => {
            let shell = format!("{:?}", call.shell).to_lowercase();
            let folder = call.folder.as_deref().unwrap_or("?");
            format!("{shell} in {folder}: {}", call.command)
        }
        other => show([other]).concat(),
    };
    items.into_iter().map(place).collect()
}

fn read_logs(path: &Path) -> impl Iterator<Item = Item<Call>> + use<> {
    transcripts::read(path)
}

fn log(bytes: impl AsRef<[u8]>) -> Vec<String> {
    show(json_lines::parse::<SessionLog>("log", bytes.as_ref()))
}

fn claude(id: &str, tool: &str, input: &Value) -> String {
    let block = json!({"type": "tool_use", "id": id, "name": tool, "input": input});
    json!({"type": "assistant", "message": {"content": [block]}}).to_string() + "\n"
}

fn bash(command: &str) -> String {
    claude(command, "Bash", &json!({"command": command}))
}

fn codex(payload: &Value) -> String {
    json!({"type": "response_item", "payload": payload}).to_string() + "\n"
}

fn function(tool: &str, arguments: &Value) -> String {
    codex(&json!({"type": "function_call", "name": tool, "arguments": arguments.to_string()}))
}

fn environment(shell: &str) -> String {
    let text = format!("<environment_context>\n<shell>{shell}</shell>\n</environment_context>");
    codex(&json!({"type": "message", "role": "user", "content": [{"text": text}]}))
}

#[test]
fn line_ends_marks_and_unknown_records_change_nothing() {
    let dress =
        |line: &str| format!("\u{feff}{{\"type\":\"new\"}}\r\n\r\n \n\u{feff}{line}\r\n{{}}");
    assert_eq!(log(dress(bash("ls").trim())), ["bash: ls"]);
    assert!(log("").is_empty());
    assert!(log(r#"{"type":"summary"}"#).is_empty());
    assert!(log(r#"{"type":"user","message":{"content":"half \ud83d"}}"#).is_empty());
}

#[test]
fn reading_goes_on_after_damage() {
    let long = "x".repeat(65 << 20) + "\n";
    let (first, last) = (bash("a"), bash("b"));
    let lines: [&[u8]; 6] = [
        b"tail\"}\n",
        first.as_bytes(),
        b"\xff\n[1]\n",
        long.as_bytes(),
        last.as_bytes(),
        b"{\"type\":\"assis",
    ];
    let expected = [
        "line 1: not JSON: expected ident",
        "bash: a",
        "line 3: not UTF-8",
        "line 4: not a JSON object",
        "line 5: longer than 64 MiB",
        "bash: b",
        "line 7: the JSON is cut off",
    ];
    assert_eq!(log(lines.concat()), expected);
    assert_eq!(log("{\"type\":\"assis"), ["line 1: the JSON is cut off"]);
}

#[test]
fn a_line_at_the_limit_does_not_take_the_next_with_it() {
    let read = |length| log("x".repeat(length) + "\n" + &bash("a"));
    let within = ["line 1: not JSON: expected value", "bash: a"];
    assert_eq!(read((64 << 20) - 1), within);
    assert_eq!(read(64 << 20)[1..], ["bash: a"]);
}

#[test]
fn an_archive_that_is_cut_off_keeps_its_earlier_calls() {
    let folder = tempfile::tempdir().unwrap();
    let frame = compress_to_vec(bash("a").as_bytes(), CompressionLevel::Fastest);
    let archive = [&frame, &frame[..20]].concat();
    fs::write(folder.path().join("a.jsonl.zst"), archive).unwrap();
    let items = show(read_logs(folder.path()));
    assert_eq!(items[0], "bash: a");
    assert!(matches!(&items[1..], [it] if it.starts_with("line 2: cannot be read from here on")));
}

#[test]
fn another_format_is_named_once() {
    let call = bash("ls");
    let pretty = format!("{:#}\n", call.parse::<Value>().unwrap());
    let utf16: Vec<u8> = call.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for times in [1, 3000] {
        for (items, format) in [
            (log(format!("{CASE}\n").repeat(times)), "like a case file"),
            (log("git status\n".repeat(times)), "plain text"),
            (log(pretty.repeat(times)), "pretty-printed"),
            (log(format!("[\n{call}]\n").repeat(times)), "an array"),
            (log(utf16.repeat(times)), "UTF-16"),
            (log(b"\x89PNG\r\n".repeat(times)), "binary"),
            (log("{\"a\":1}\n".repeat(times)), "another kind"),
        ] {
            let is_named = |it: &str| it.starts_with("file: ") && it.contains(format);
            assert!(matches!(&items[..], [it] if is_named(it)), "{items:?}");
        }
    }
}

#[test]
fn claude_calls_count_once_each() {
    let lines = [
        bash("a"),
        bash("a"),
        bash("repeat").replace("assistant", "call-started"),
        claude("2", "PowerShell", &json!({"command": "b"})),
        claude("3", "Monitor", &json!({"command": "a"})),
        claude("4", "Monitor", &json!({"ws": {}})),
        claude("5", "Bash", &json!({})),
        claude("6", "Other", &json!({"command": "c"})),
        claude("7", "Bash", &json!({"command": 1})),
    ];
    let items = log(lines.concat());
    assert_eq!(items[..3], ["bash: a", "powershell: b", "bash: a"]);
    assert!(matches!(&items[3..], [it] if it.starts_with("line 9: a call of Bash")));
}

#[test]
fn codex_text_runs_in_the_shell_that_the_log_names() {
    let call = function("exec_command", &json!({"cmd": "a b"}));
    let lines = [
        &call,
        r#"{"type":"turn_context","payload":{"cwd":"C:\\work"}}"#,
        "\n",
        &call,
        &environment("cmd"),
        &call,
        &environment("zsh"),
        &function("shell_command", &json!({"command": "c"})),
        &function("exec_command", &json!({"cmd": "d", "shell": "pwsh"})),
        &function("write_stdin", &json!({"chars": "e"})),
        &function("exec_command", &json!({})),
    ];
    let expected = [
        "bash: a b",
        "powershell: a b",
        "powershell: & 'cmd' '/c' 'a b'",
        "bash: c",
        "powershell: d",
        "line 10: a call of exec_command cannot be read: `cmd` is missing",
    ];
    assert_eq!(log(lines.concat()), expected);
}

#[test]
fn codex_argv_is_unwrapped_or_quoted() {
    for (shell, argv, expected) in [
        ("pwsh", json!(["/bin/bash", "-lc", "a; b"]), "bash: a; b"),
        (
            "sh",
            json!(["PowerShell.exe", "-NoProfile", "-Command", "a"]),
            "powershell: a",
        ),
        (
            "sh",
            json!(["bash", "-c", "$0", "git"]),
            "bash: bash -c '$0' git",
        ),
        ("sh", json!(["bash", "-x", "a.sh"]), "bash: bash -x a.sh"),
        (
            "sh",
            json!(["pwsh", "a.ps1", "-c", "b"]),
            "bash: pwsh a.ps1 -c b",
        ),
        ("sh", json!(["rg", "a b"]), "bash: rg 'a b'"),
        ("pwsh", json!(["rg", "a'’"]), "powershell: & 'rg' 'a''’’'"),
    ] {
        let arguments = json!({"command": argv});
        let local = codex(&json!({"type": "local_shell_call", "action": arguments}));
        let lines = [environment(shell), function("shell", &arguments), local];
        assert_eq!(log(lines.concat()), [expected; 2]);
    }
}

#[test]
fn codex_scripts_give_their_literal_commands() {
    let script = r#"
        // tools.exec_command({cmd: "comment"})
        const quote = /['"]/, note = 'tools.exec_command({cmd: "string"})';
        await tools.exec_command({env: {cmd: "inner"}, "cmd": "a\n\x41\ud83d\ude00\u{1f600}\""});
        await tools.exec_command({cmd: `b $c`, shell: 'pwsh',});
        await tools.exec_command({cmd: "d" + e});
        await tools.exec_command({cmd: `${f}`});
        await tools.exec_command(g);
    "#;
    let call = codex(&json!({"type": "custom_tool_call", "name": "exec", "input": script}));
    let expected = [
        "bash: a\nA😀😀\"",
        "powershell: b $c",
        "line 1: a call of exec cannot be read: its `cmd` is not a literal string",
    ];
    assert_eq!(log(call), expected);
}

#[test]
fn a_folder_is_read_in_order_with_subagents_and_archives() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    assert!(show(read_logs(folder.path()))[0].starts_with("file: a folder without"));
    assert!(show(read_logs(&at("missing")))[0].starts_with("file: cannot be read"));

    fs::create_dir_all(at("a/subagents")).unwrap();
    let frame = |text| compress_to_vec(bash(text).as_bytes(), CompressionLevel::Fastest);
    let skippable = b"\x50\x2a\x4d\x18\x01\0\0\0!".to_vec();
    let archive = [frame("3"), skippable, frame("4")].concat();
    fs::write(at("b.jsonl.zst"), &archive).unwrap();
    fs::write(at("c.jsonl.zst"), &archive[..20]).unwrap();
    fs::write(at("a.jsonl"), bash("2")).unwrap();
    fs::write(at("a/subagents/agent-1.jsonl"), bash("1")).unwrap();
    fs::write(at("a/subagents/agent-1.meta.json"), "{}").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), at("a/loop.jsonl")).unwrap();
    let items = show(read_logs(folder.path()));
    assert_eq!(items[..4], ["bash: 1", "bash: 2", "bash: 3", "bash: 4"]);
    assert!(matches!(&items[4..], [it] if it.starts_with("file: cannot be read")));
}

#[cfg(unix)]
#[test]
fn a_pipe_yields_before_it_ends() {
    use std::io::Write;
    use std::os::fd::AsRawFd;

    let (reader, mut writer) = std::io::pipe().unwrap();
    write!(writer, "{}", bash("ls")).unwrap();
    let items = read_logs(Path::new(&format!("/dev/fd/{}", reader.as_raw_fd())));
    assert_eq!(show(items.take(1)), ["bash: ls"]);
}

#[cfg(unix)]
#[test]
fn a_call_has_its_folder_and_that_of_the_session() {
    let folders = |lines: &[String]| {
        let items = json_lines::parse::<SessionLog>("log", lines.concat().as_bytes());
        let both = |item: Item<Call>| match item {
            Item::Value(_, call) => json!([call.project, call.folder]),
            other => panic!("{other:?}"),
        };
        items.into_iter().map(both).collect::<Value>()
    };
    let within =
        |folder: &str, line: String| line.replacen('{', &format!(r#"{{"cwd":"{folder}","#), 1);
    let prompt = json!({"type": "user", "message": {}}).to_string() + "\n";
    let lines = [bash("a"), within("/p", prompt), within("/p/sub", bash("b"))];
    assert_eq!(folders(&lines), json!([[null, null], ["/p", "/p/sub"]]));

    let script = "tools.exec_command({cmd: 'a', workdir: '/script'})";
    let action = json!({"command": ["a"], "working_directory": "/local"});
    let lines = [
        json!({"type": "session_meta", "payload": {"cwd": "/p"}}).to_string() + "\n",
        function("exec_command", &json!({"cmd": "a"})),
        function("exec_command", &json!({"cmd": "a", "workdir": "sub"})),
        function("shell", &json!({"command": ["a"], "workdir": r"C:\w"})),
        codex(&json!({"type": "local_shell_call", "action": action})),
        codex(&json!({"type": "custom_tool_call", "name": "exec", "input": script})),
    ];
    let expected = ["/p", "/p/sub", r"C:\w", "/local", "/script"].map(|it| ["/p", it]);
    assert_eq!(folders(&lines), json!(expected));
}
