//! What each client is told.

use serde_json::json;

use super::{CLIENTS, CODEX, COPILOT, COPILOT_AS_CLAUDE, CURSOR, CURSOR_SHELL, GEMINI, QWEN};
use crate::{GATE, POLICY, PROJECT, Run, World, holding, settings};

const ASKING: &str = "preset = 'any'\n[commands]\nask = ['git push']\ndeny = ['git reset']";
const COMMANDS: [(&str, &str); 3] = [
    ("git log", "pass"),
    ("git reset", "deny"),
    ("git push", "ask"),
];

#[test]
fn each_gets_its_own_form_and_no_question_that_it_would_mishandle() {
    let world = World::new();
    world.write(POLICY, ASKING);
    for client in &CLIENTS {
        for (command, wanted) in COMMANDS {
            let run = client.expect(&world, &client.shell_payload(&world, command), wanted);
            assert_eq!(run.stdout.contains(command), wanted != "pass", "{run:?}");
        }
    }
}

#[test]
fn a_bad_payload_is_denied_in_the_clients_form() {
    let world = World::new();
    for client in &CLIENTS {
        let good = client.shell_payload(&world, "ls").to_string();
        let with = |input| client.payload(&world, client.shell_tool, input).to_string();
        for payload in [
            String::new(),
            "[]".to_owned(),
            "{}".to_owned(),
            good.trim_end_matches('}').to_owned(),
            good.replace(r#""command":"ls""#, r#""command":"ls","command":"ls""#),
            with(json!({})),
            with(json!({ "command": ["ls"] })),
            with(json!("ls")),
        ] {
            let run = client.send(&world, &payload);
            assert_eq!(client.read(&run), "deny", "{}: {payload}", client.agent);
        }
        let marked = client.send(&world, &format!("\u{feff}{good}"));
        assert_eq!(client.read(&marked), "pass");
    }
}

#[test]
fn a_broken_policy_denies() {
    let world = World::new();
    world.write(POLICY, "preset =");
    for client in &CLIENTS {
        let run = client.expect(&world, &client.shell_payload(&world, "ls"), "deny");
        run.complains("policy.toml");
    }
}

#[test]
fn a_hook_that_was_wired_for_claude_code_tells_who_calls() {
    let world = World::new();
    world.write(POLICY, ASKING);
    for client in [
        CODEX,
        GEMINI,
        COPILOT,
        COPILOT_AS_CLAUDE,
        QWEN,
        CURSOR,
        CURSOR_SHELL,
    ] {
        for (command, wanted) in COMMANDS {
            let payload = client.shell_payload(&world, command);
            let unnamed = world.answer(&["hook"], &payload.to_string());
            assert_eq!(unnamed, client.expect(&world, &payload, wanted));
        }
    }
}

#[test]
fn a_client_that_drops_the_arguments_gets_the_policy_in_them() {
    let world = World::new();
    let hook = json!([{ "type": "command", "command": crate::world::real_path(GATE), "args": ["hook", "--policy", "read-only"] }]);
    world.write(PROJECT, settings("*", &hook));
    for (client, variable) in [
        (COPILOT_AS_CLAUDE, "COPILOT_CLI"),
        (CURSOR, "CURSOR_VERSION"),
    ] {
        for (command, wanted) in [("git log", "pass"), ("git push", "deny")] {
            let payload = holding(&client.shell_payload(&world, command).to_string());
            let run = Run::of(world.command(GATE, &[]).env(variable, "1").stdin(payload));
            assert_eq!(client.read(&run), wanted, "{variable}: {command}");
        }
    }
    world.run(&[]).assert(2, "Usage");
}

#[test]
fn denials_join_the_log_of_the_first_release() {
    let world = World::new();
    let old = include_str!("../../released/fixtures/denials.jsonl");
    let root = crate::world::with_slashes(world.path("project").to_str().unwrap());
    let old = old.replace("$ROOT", &root);
    world.write("home/.local/state/shellgate/denials.jsonl", &old);
    for client in &CLIENTS {
        client.expect(&world, &client.shell_payload(&world, "git gc"), "deny");
    }
    let run = world.run(&["log", "--json", "-n", "100"]).exits(0);
    assert_eq!(
        run.stdout.lines().count(),
        old.lines().count() + CLIENTS.len()
    );
    assert_eq!(run.stdout.matches(r#""git gc""#).count(), CLIENTS.len());
    world
        .run(&["log", "-n", "100"])
        .assert(0, "git gc")
        .says("sh ship.sh");
}
