//! Which agent a record comes from, and what a file is called that comes from none.

use shellgate::transcripts::{self, json_lines::Record};

use crate::{CASE, bash, log};

#[track_caller]
fn check(format: Option<&str>, records: &[&str]) {
    for text in records {
        let record: Record<'_> = serde_json::from_str(text).unwrap();
        assert_eq!(transcripts::format_of(&record), format, "{text}");
    }
}

#[test]
fn a_record_is_known_by_its_type_and_its_fields() {
    let codex = [
        r#"{"type":"compacted","payload":{}}"#,
        r#"{"type":"function_call"}"#,
        r#"{"type":"message","role":"user","content":[]}"#,
        r#"{"record_type":"state"}"#,
    ];
    check(Some("a Codex rollout"), &codex);
    let claude = [
        r#"{"type":"user","message":{}}"#,
        r#"{"type":"summary"}"#,
        r#"{"type":"progress","sessionId":"s"}"#,
        r#"{"type":"user","message":{"parts":[]}}"#,
    ];
    check(Some("a Claude Code transcript"), &claude);
    let gemini = [
        r#"{"type":"user","id":"1","content":""}"#,
        r#"{"projectHash":"0"}"#,
        r#"{"$set":{}}"#,
    ];
    check(Some("a Gemini chat"), &gemini);
    let pi = [
        r#"{"type":"session","id":"s","cwd":"/p"}"#,
        r#"{"type":"message","message":{}}"#,
    ];
    check(Some("a pi session"), &pi);
    check(
        Some("a Copilot session"),
        &[r#"{"type":"tool.new","data":{}}"#],
    );
    check(
        Some("a Cursor transcript"),
        &[r#"{"role":"user","message":{}}"#],
    );
}

#[test]
fn a_record_with_only_some_of_those_is_no_agents() {
    check(
        None,
        &[
            r#"{"type":"compacted"}"#,
            r#"{"type":"message","role":"user"}"#,
            r#"{"type":"message","content":[]}"#,
            r#"{"type":"user","id":"1"}"#,
            r#"{"type":"user","content":""}"#,
            r#"{"id":"1","content":""}"#,
            r#"{"type":"session","id":"s"}"#,
            r#"{"type":"session","cwd":"/p"}"#,
            r#"{"type":"tool.new"}"#,
            r#"{"type":"other.new","data":{}}"#,
            r#"{"role":"user"}"#,
            r#"{"message":{}}"#,
            r#"{"type":"new","role":"user","message":{}}"#,
        ],
    );
}

#[test]
fn a_file_is_named_by_its_first_line() {
    for (line, format) in [
        (
            r#"{"shell":"sh","command":"a","verdict":"deny","time":1}"#,
            "shellgate's own log",
        ),
        (
            r#"{"shell":"sh","command":"a","verdict":"deny"}"#,
            "a case file",
        ),
        (r#"{"shell":"sh","command":"a","time":1}"#, "a case file"),
        (
            r#"{"shell":"sh","command":"a","type":"new"}"#,
            "JSON of another kind",
        ),
        (r#"{"shell":"sh"}"#, "JSON of another kind"),
        (r#"{"command":"a"}"#, "JSON of another kind"),
    ] {
        let expected = format!("file: not an agent's session log: it looks like {format}");
        assert_eq!(log(format!("{line}\nplain text")), [expected]);
    }
}

#[test]
fn a_foreign_record_in_a_log_is_damage() {
    assert_eq!(
        log(bash("a") + CASE),
        ["bash: a", "line 2: belongs in a case file"]
    );
}

#[test]
fn a_file_is_given_up_after_a_thousand_bad_lines() {
    let after = |lines| log("text\n".repeat(lines) + &bash("a")).pop().unwrap();
    assert_eq!(after(999), "bash: a");
    assert!(after(1000).starts_with("file: "));
}
