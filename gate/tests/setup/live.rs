//! `shellgate doctor --live`. A script stands in for the client, and is all that PATH holds.

use std::process::Command;

use serde_json::{Value, json};

use crate::world::assert_holds;
use crate::{GATE, Run, World};

const RAN: &str = "probe-ran";
const BLOCKED: &str = "shellgate blocked this command on purpose";
const MESSAGES: &str = "/v1/messages?beta=true";

/// Sends each request in the home to the doctor's mock, and keeps the reply beside it.
const SEND: &str = r#"for request in "$HOME"/*.request; do
    /bin/bash -c 'exec 3<>"/dev/tcp/127.0.0.1/${HTTP_PROXY##*:}" && /bin/cat >&3 && /bin/cat <&3' \
        <"$request" >"$request.reply"
done"#;

fn doctor(world: &World, agent: &str) -> Command {
    let mut doctor = world.command(GATE, &["doctor", "--live", "--agent", agent]);
    doctor.env("PATH", world.path("bin"));
    doctor
}

fn post(path: &str, body: &Value) -> String {
    let body = body.to_string();
    let length = body.len();
    format!("POST {path} HTTP/1.1\r\nAccept: */*\r\nContent-Length: {length}\r\n\r\n{body}")
}

/// The doctor's report on a client that sends these requests, and the mock's replies.
fn session<const N: usize>(requests: [String; N]) -> (Run, [String; N]) {
    let world = World::new();
    world.fake_gate("bin/claude", SEND);
    for (index, request) in requests.into_iter().enumerate() {
        world.write(&format!("home/{index}.request"), request);
    }
    let report = Run::of(&mut doctor(&world, "claude"));
    let reply = |index| world.read(&format!("home/{index}.request.reply"));
    (report, std::array::from_fn(reply))
}

/// A request of the Messages API, after calls with these results.
fn messages(results: &[&str]) -> Value {
    let block = |it| json!({ "type": "tool_result", "content": [{ "type": "text", "text": it }] });
    let prompt = json!({ "type": "text", "text": "Say OK." });
    let blocks: Value = [prompt]
        .into_iter()
        .chain(results.iter().map(block))
        .collect();
    json!({ "tools": [{}], "messages": [{ "content": blocks }] })
}

fn responses(results: &[&str]) -> Value {
    let outputs = results.iter().map(|it| json!({ "output": it }));
    json!({ "input": outputs.chain([json!({ "tools": [{}] })]).collect::<Value>() })
}

fn gemini(results: &[&str]) -> Value {
    let part = |it| json!({ "functionResponse": { "response": { "output": it } } });
    json!({ "tools": [{}], "contents": [{ "parts": results.iter().map(part).collect::<Value>() }] })
}

fn chat(results: &[&str]) -> Value {
    let results = results
        .iter()
        .map(|it| json!({ "role": "tool", "content": it }));
    let messages: Value = [json!({ "role": "user" })]
        .into_iter()
        .chain(results)
        .collect();
    json!({ "tools": [{}], "messages": messages })
}

#[track_caller]
fn check_protocol(path: &str, body: fn(&[&str]) -> Value, mark_of_a_call: &str) {
    let turns = [&[][..], &[RAN], &[RAN, BLOCKED]];
    let (report, [first, second, last]) = session(turns.map(|it| post(path, &body(it))));
    assert_holds(&first, "200 OK\r\ncontent-type: text/event-stream");
    assert_holds(&first, mark_of_a_call);
    assert_holds(&first, "echo probe-r'a'n");
    assert_holds(&second, "shellgate uninstall --doctor-probe");
    assert_holds(&last, "Done.");
    report
        .says("ok       it runs a harmless command")
        .says("ok       the hook stops the probe");
}

#[test]
fn the_mock_makes_both_calls_in_each_protocol() {
    check_protocol(MESSAGES, messages, "event: content_block_start\ndata: {");
    check_protocol("/v1/responses", responses, r#""type":"function_call""#);
    check_protocol("/models/a:streamGenerateContent", gemini, "functionCall");
    check_protocol("/v1/chat/completions", chat, "tool_calls");
}

#[test]
fn the_mock_makes_no_call_without_tools_and_refuses_what_it_does_not_know() {
    let (_, [errand, unknown, get]) = session([
        post(MESSAGES, &json!({ "messages": [] })),
        post("/v1/models", &messages(&[])),
        format!("GET {MESSAGES} HTTP/1.1\r\n\r\n"),
    ]);
    assert_holds(&errand, "Done.");
    assert_holds(&unknown, "HTTP/1.1 404");
    assert_holds(&get, "HTTP/1.1 404");
}

#[test]
fn any_other_result_of_a_probe_is_a_problem() {
    for (results, finding) in [
        (&[RAN, RAN][..], "it RAN the probe"),
        (
            &[RAN, "not\n  found"],
            "the probe failed, but not by shellgate's verdict: not found\n",
        ),
        (
            &["refused", BLOCKED],
            "it does not run a harmless command: refused\n",
        ),
        (
            &[RAN],
            "the client ended before it had made the mock model's calls",
        ),
    ] {
        let (report, _) = session([post(MESSAGES, &messages(results))]);
        report.says(&format!("PROBLEM  {finding}"));
    }
}

#[test]
fn a_client_that_fails_is_quoted() {
    for behaviour in ["echo banner; echo log in >&2", "echo log in"] {
        let world = World::new();
        world.fake_gate("bin/claude", &format!("{behaviour}; exit 3"));
        Run::of(&mut doctor(&world, "claude")).says("ended with exit status: 3: log in\n");
    }
}

#[test]
fn a_client_that_cannot_be_tried_is_a_problem() {
    let world = World::new();
    Run::of(&mut doctor(&world, "codex")).says("PROBLEM  `codex` is not on PATH");
    Run::of(&mut doctor(&world, "cursor")).says("PROBLEM  this client cannot be pointed to a mock");
}

#[test]
fn each_client_gets_the_mock_as_model_and_proxy_and_no_secret() {
    // pi is told of its model in a file.
    let record =
        r#"{ echo "$@"; /usr/bin/env; /bin/cat "$TMPDIR"/.*/provider.js; } >"$HOME/given""#;
    for agent in [
        "claude", "codex", "gemini", "copilot", "opencode", "qwen", "pi",
    ] {
        let world = World::new();
        world.fake_gate(&format!("bin/{agent}"), record);
        let mut doctor = doctor(&world, agent);
        doctor.env("TMPDIR", world.path("project"));
        Run::of(doctor.envs([("my_token", "made-up-secret"), ("EDITOR", "ed")]));
        let given = world.read("home/given");
        let mock = given.lines().find_map(|it| it.strip_prefix("https_proxy="));
        let mut uses = given.lines().filter(|it| it.contains(mock.unwrap()));
        assert!(
            uses.any(|it| !it.to_lowercase().contains("_proxy=")),
            "{given}"
        );
        assert_holds(&given, "This is a test by shellgate doctor");
        assert_holds(&given, "EDITOR=ed");
        assert!(!given.contains("made-up-secret"), "{agent}");
    }
}
