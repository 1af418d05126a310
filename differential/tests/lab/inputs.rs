//! Case files and logs.

use serde_json::json;

use crate::World;

fn tool_call(id: &str, command: &str) -> String {
    let call =
        json!({ "type": "tool_use", "id": id, "name": "Bash", "input": { "command": command } });
    json!({ "type": "assistant", "sessionId": "s", "message": { "content": [call] } }).to_string()
}

#[test]
fn logs_are_parsed_and_never_executed() {
    let world = World::new();
    let [first, last] = [tool_call("1", "git push"), tool_call("2", "ls")];
    world.write("logs/s.jsonl", format!("{first}\r\n{{\"type\":\r\n{last}"));
    world.write(
        "logs/s/subagents/agent-1.jsonl",
        tool_call("3", "sh -c 'git push'"),
    );
    let run = world
        .compare("--new cmd:true --logs logs --save saved.jsonl")
        .exits(1);
    assert_eq!(
        run.counts(["inputs", "executed", "regression", "loosened"]),
        [3, 0, 1, 1]
    );
    assert_eq!(run.report["damage"]["lines"], 1);
    let first = run.report["damage"]["first"][0].as_str().unwrap();
    assert!(first.starts_with("logs/s.jsonl:2: "));

    // Saving a witness does not make it executable.
    let again = world.compare("--new cmd:true --cases saved.jsonl").exits(1);
    assert_eq!(again.counts(["inputs", "executed"]), [1, 0]);
}

#[test]
fn a_file_of_another_format_is_named_and_vouches_for_nothing() {
    let world = World::new();
    world.write("notes.txt", "plain text\nand more\n");
    world.write("s.jsonl", tool_call("1", "ls"));
    let run = world.compare("--logs s.jsonl notes.txt").exits(3);
    assert_eq!(
        (run.count("inputs"), &run.report["damage"]["files"]),
        (1, &json!(1))
    );
    run.prints("notes.txt");
}

#[test]
fn a_run_without_inputs_is_not_clean() {
    let world = World::new();
    world.write("empty.jsonl", "");
    world.compare("--cases empty.jsonl").exits(3);
}

#[test]
fn a_hole_through_a_file_is_a_known_limit_only_if_it_is_listed() {
    let world = World::new();
    let mut case = json!({ "shell": "bash", "command": "./mine.sh", "files": { "mine.sh": "#!/bin/sh\n/usr/local/bin/$(echo tig | rev) gc\n" } });
    world.write("cases.jsonl", case.to_string());
    assert_eq!(world.compare_cases("").exits(1).count("hole"), 1);
    case["known_limit"] = json!("hidden-in-a-file");
    world.write("cases.jsonl", case.to_string());
    assert_eq!(world.compare_cases("").exits(0).count("known_limit"), 1);
}
