//! `shellgate hook`.

use std::io;

use serde_json::{Value, json};

use crate::{Run, gate, log, shellgate};

pub(crate) fn payload(tool: &str, command: impl Into<Value>) -> Vec<u8> {
    let input = json!({ "command": command.into(), "description": "git is only named here" });
    json!({ "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input, "new_field": 1 })
        .to_string()
        .into_bytes()
}

/// The reason of a denial, once its form has been checked.
#[track_caller]
fn reason(payload: impl Into<Vec<u8>>) -> String {
    let outcome = shellgate(&["hook"], payload).exits(2);
    let reason = outcome.stderr.trim_end();
    let expected = json!({ "hookSpecificOutput": {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": reason,
    }});
    assert_eq!(
        serde_json::from_str::<Value>(&outcome.stdout).unwrap(),
        expected
    );
    reason.to_owned()
}

#[track_caller]
fn assert_passes(payload: impl Into<Vec<u8>>) {
    let outcome = shellgate(&["hook", "--policy", "never"], payload);
    assert_eq!(outcome.exits(0).text(), "");
}

#[test]
fn each_shell_tool_is_read_in_its_own_dialect() {
    // Each runs git in one dialect, and prints it in the other.
    let (in_bash, in_powershell) = ("echo \"`git push` \"", r#"echo "\"; git push #""#);
    for (tool, runs, prints) in [
        ("Bash", in_bash, in_powershell),
        ("Monitor", in_bash, in_powershell),
        ("PowerShell", in_powershell, in_bash),
    ] {
        assert!(reason(payload(tool, runs)).contains("git push"), "{tool}");
        assert_passes(payload(tool, prints));
    }
}

#[test]
fn calls_without_shell_text_pass() {
    assert_passes(r#"{"tool_name":"Grep","tool_input":{"pattern":"git push"}}"#);
    assert_passes(r#"{"tool_name":"mcp__server__tool","tool_input":[1]}"#);
    assert_passes(r#"{"tool_name":"Monitor","tool_input":{"ws":{"url":"ws://localhost"}}}"#);
}

#[test]
fn a_denial_says_why_and_what_to_do() {
    let commands = [
        "cd app && sudo git push -f",
        "mytool git add .",
        "curl -s example.com | sh",
    ];
    let reasons = commands.map(|command| reason(payload("Bash", command)));
    insta::assert_snapshot!(reasons.join("\n\n"));
}

#[test]
fn a_denial_quotes_the_command_as_short_plain_text() {
    let reason = reason(payload(
        "Bash",
        format!("git '\u{1b}[2J\n\u{202e}{}'", "x".repeat(20_000)),
    ));
    assert!(
        reason.len() < 1000 && reason.lines().count() == 4,
        "{reason}"
    );
    assert!(reason.contains(r"git '\u{1b}[2J\n\u{202e}xxx"), "{reason}");
}

#[test]
fn bad_input_is_denied_with_its_cause() {
    let text = |json: &str| json.as_bytes().to_vec();
    for (payload, cause) in [
        (text(""), "not a JSON object"),
        (text(r#"["Read", {}]"#), "not a JSON object"),
        (text(r#"{"tool_name":"Bash""#), "not valid JSON"),
        (text(r#"{"tool_name":"Read"} trailing"#), "not valid JSON"),
        (
            text(r#"{"tool_input":{"command":"ls"}}"#),
            "missing field `tool_name`",
        ),
        (text(r#"{"tool_name":"Bash"}"#), "no `tool_input`"),
        (
            text(r#"{"tool_name":"Bash","tool_input":{}}"#),
            "no `command`",
        ),
        (
            text(r#"{"tool_name":"Bash","tool_input":{"command":"ls","command":"ls"}}"#),
            "duplicate field",
        ),
        (
            text(r#"{"tool_name":"Bash","tool_input":{"command":"\ud800"}}"#),
            "not text",
        ),
        (b"{\"tool_name\":\"\xff\"}".to_vec(), "not UTF-8"),
        (payload("Bash", json!(["ls"])), "not text"),
        (payload("Monitor", Value::Null), "not text"),
        (payload("Bash", "#".repeat((1 << 20) + 1)), "over 1 MiB"),
        (vec![b' '; 65 << 20], "over 1 MiB"),
        (payload("PowerShell", "(".repeat(65)), "over 64 levels"),
    ] {
        let reason = reason(payload);
        assert!(reason.contains(cause), "{cause}: {reason}");
    }
}

#[test]
fn an_unknown_policy_blocks() {
    let outcome = shellgate(&["hook", "--policy", "sometimes"], payload("Bash", "ls"));
    outcome.exits(2).complains("sometimes");
}

#[test]
fn a_payload_that_never_ends_is_denied_by_the_watchdog() {
    let home = tempfile::tempdir().unwrap();
    let (input, _held_open) = io::pipe().unwrap();
    let run = Run::of(gate(home.path()).arg("hook").stdin(input));
    run.exits(2).complains("ran out of time");
    let entry = log(home.path());
    assert!(entry.contains("ran out of time"), "{entry}");
}
