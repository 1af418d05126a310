//! Reads case files as a user would give them. The gate tests the reader of lines, and of logs.

use std::path::Path;

use serde_json::json;

use super::{Item, parse_cases, parse_logs, read_cases};

const CASE: &str = r#"{"shell":"zsh","command":"ls"}"#;
const CALL: &str = r#"{"type":"assistant","message":{"content":[{"type":"tool_use","name":"PowerShell","input":{"command":"ls"}}]}}"#;

fn show(items: impl IntoIterator<Item = Item>) -> Vec<String> {
    let show = |item| match item {
        Item::Case(case) => format!("{}: {}", case.shell, case.command),
        Item::DamagedLine { place, cause } => format!("line {}: {cause}", place.line),
        Item::UnusableFile { cause, .. } => format!("file: {cause}"),
    };
    items.into_iter().map(show).collect()
}

fn cases(text: &str) -> Vec<String> {
    show(parse_cases("cases.jsonl", text))
}

#[test]
fn the_corpus_is_read_whole() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus");
    for item in read_cases(&corpus) {
        // The cases for policies have verdicts, and no label.
        let is_whole = matches!(&item, Item::Case(case) if case.runs_git.is_some() || case.origin.to_string().contains("policies"));
        assert!(is_whole, "{item:?}");
    }
}

#[test]
fn a_case_keeps_its_labels_files_and_place() {
    let text = r#"
{"shell":"bash","command":"x","files":{"a/b":"c"},"runs_git":true,"known_limit":"k"}"#;
    let [Item::Case(case)] = &parse_cases("f", text)[..] else {
        panic!("expected one case");
    };
    assert_eq!(case.origin.to_string(), "f:2");
    assert_eq!(case.files["a/b"], "c");
    assert_eq!(case.runs_git, Some(true));
    assert_eq!(case.known_limit.as_deref(), Some("k"));
    assert!(case.executable().is_some());
}

#[test]
fn an_origin_of_any_value_forbids_execution() {
    for origin in [json!("agent"), json!(null), json!(false), json!({})] {
        let line = json!({"shell": "bash", "command": "x", "origin": origin}).to_string();
        let items = parse_cases("f", &line);
        assert!(matches!(&items[..], [Item::Case(case)] if case.executable().is_none()));
    }
}

#[test]
fn a_bad_case_names_its_field() {
    for (line, cause) in [
        (r#"{"command":"x"}"#, "`shell` is missing"),
        (r#"{"shell":"fish","command":"x"}"#, "`shell`: unknown"),
        (r#"{"shell":"bash","command":1}"#, "`command`: invalid"),
        (r#"{"shell":"bash","command":"","format":"2"}"#, "`format`"),
        (r#"{"format":2}"#, "belongs in a case file of format 2"),
    ] {
        let items = cases(&format!("{line}\n{CASE}"));
        assert!(
            items[0].starts_with(&format!("line 1: {cause}")),
            "{items:?}"
        );
        assert_eq!(items[1..], ["bash: ls"]);
    }
}

#[test]
fn files_must_stay_inside_the_folder() {
    for path in [
        "/a",
        "../a",
        "a/../../b",
        r"..\a",
        r"C:\a",
        r"\a",
        "",
        ".",
        "a/",
        "a\0",
    ] {
        let line = json!({"shell": "bash", "command": "x", "files": {path: ""}});
        assert!(cases(&line.to_string())[0].starts_with("line 1: `files`"));
    }
}

#[test]
fn a_logged_command_is_never_executable() {
    let items = parse_logs("log", CALL.as_bytes());
    assert!(matches!(&items[..], [Item::Case(case)] if case.executable().is_none()));
    assert_eq!(show(items), ["powershell: ls"]);
}

#[test]
fn another_format_is_named_once() {
    for (line, format) in [
        (CALL, "like a Claude Code transcript"),
        (r#"{"type":"session_meta","payload":{}}"#, "like a Codex"),
        (r#"{"format":2}"#, "format 2"),
    ] {
        for times in [1, 3000] {
            let items = cases(&format!("{line}\n").repeat(times));
            let is_named = |it: &str| it.starts_with("file: ") && it.contains(format);
            assert!(matches!(&items[..], [it] if is_named(it)), "{items:?}");
        }
    }
}
