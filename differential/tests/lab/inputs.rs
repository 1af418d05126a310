//! Case files and logs.

use serde_json::json;

use crate::Folder;

fn tool_call(id: &str, command: &str) -> String {
    let call =
        json!({ "type": "tool_use", "id": id, "name": "Bash", "input": { "command": command } });
    json!({ "type": "assistant", "sessionId": "s", "message": { "content": [call] } }).to_string()
}

#[test]
fn logs_are_parsed_and_never_executed() {
    let folder = Folder::new();
    folder.write(
        "logs/s.jsonl",
        [
            tool_call("1", "git push"),
            "{\"type\":".to_owned(),
            tool_call("2", "ls"),
        ]
        .join("\r\n"),
    );
    folder.write(
        "logs/s/subagents/agent-1.jsonl",
        tool_call("3", "sh -c 'git push'"),
    );
    let run = folder
        .compare(&[
            "--new",
            "cmd:true",
            "--logs",
            "logs",
            "--save",
            "saved.jsonl",
        ])
        .exits(1);
    assert_eq!(
        ["inputs", "executed", "regression", "loosened"].map(|key| run.count(key)),
        [3, 0, 1, 1]
    );
    assert_eq!(run.report["damage"]["lines"], 1);
    assert!(
        run.report["damage"]["first"][0]
            .as_str()
            .unwrap()
            .starts_with("logs/s.jsonl:2: ")
    );

    // Saving a witness does not make it executable.
    let again = folder
        .compare(&["--new", "cmd:true", "--cases", "saved.jsonl"])
        .exits(1);
    assert_eq!(["inputs", "executed"].map(|key| again.count(key)), [1, 0]);
}

#[test]
fn a_file_of_another_format_is_named_and_vouches_for_nothing() {
    let folder = Folder::new();
    folder.write("notes.txt", "plain text\nand more\n");
    folder.write("s.jsonl", tool_call("1", "ls"));
    let run = folder.compare(&["--logs", "s.jsonl", "notes.txt"]).exits(3);
    assert_eq!(
        (run.count("inputs"), &run.report["damage"]["files"]),
        (1, &json!(1))
    );
    assert!(run.stdout.contains("notes.txt"), "{}", run.stdout);
}

#[test]
fn a_run_without_inputs_is_not_clean() {
    let folder = Folder::new();
    folder.write("empty.jsonl", "");
    folder.compare(&["--cases", "empty.jsonl"]).exits(3);
}

#[test]
fn a_hole_through_a_file_is_a_known_limit_only_if_it_is_listed() {
    let folder = Folder::new();
    let mut case = json!({ "shell": "bash", "command": "./mine.sh", "files": { "mine.sh": "#!/bin/sh\n$(echo tig | rev) gc\n" } });
    folder.write("cases.jsonl", case.to_string());
    assert_eq!(
        folder
            .compare(&["--cases", "cases.jsonl"])
            .exits(1)
            .count("hole"),
        1
    );
    case["known_limit"] = json!("hidden-in-a-file");
    folder.write("cases.jsonl", case.to_string());
    assert_eq!(
        folder
            .compare(&["--cases", "cases.jsonl"])
            .exits(0)
            .count("known_limit"),
        1
    );
}
