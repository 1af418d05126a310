//! `shellgate hook` on the tools that are no shell and no editor. The cases are model-labelled.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{POLICY, World};

#[derive(Deserialize)]
struct Case {
    tool: String,
    input: Value,
    /// The text of the user's policy.
    #[serde(default)]
    policy: String,
    #[serde(default)]
    files: BTreeMap<String, String>,
    verdict: String,
}

fn verdict(case: &Case) -> String {
    let world = World::new();
    world.write(POLICY, &case.policy);
    for (name, text) in &case.files {
        world.write(&format!("project/{name}"), text);
    }
    let cwd = world.path("project");
    let payload = json!({ "cwd": cwd, "tool_name": case.tool, "tool_input": case.input });
    let run = world.answer(&["hook"], &payload.to_string());
    if run.code == 0 && run.text().is_empty() {
        return "pass".to_owned();
    }
    let answer: Value = serde_json::from_str(&run.stdout).unwrap();
    let decision = &answer["hookSpecificOutput"]["permissionDecision"];
    assert_eq!(run.code, if decision == "ask" { 0 } else { 2 });
    decision.as_str().unwrap().to_owned()
}

#[test]
fn each_tool_gets_its_verdict() {
    let cases = include_str!("other_tools.jsonl");
    let wrong = cases.lines().filter_map(|line| {
        let case: Case = serde_json::from_str(line).unwrap();
        let verdict = verdict(&case);
        (verdict != case.verdict).then(|| format!("{verdict}: {line}"))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(
        !cases.is_empty() && wrong.is_empty(),
        "\n{}",
        wrong.join("\n")
    );
}

#[test]
fn input_that_cannot_be_read_is_denied() {
    let deep = format!("{}{}", "[".repeat(200), "]".repeat(200));
    for (tool, input) in [
        ("mcp__a__run", format!(r#"{{"steps":{deep}}}"#)),
        ("mcp__a__run", r#"{"command":"git push \ud800"}"#.to_owned()),
        (
            "Agent",
            r#"{"isolation":"none","isolation":"worktree"}"#.to_owned(),
        ),
    ] {
        let payload = format!(r#"{{"tool_name":"{tool}","tool_input":{input}}}"#);
        World::new()
            .answer(&["hook"], &payload)
            .assert(2, "`tool_input`");
    }
}
