//! What a comparison finds, and what it says about it.

use std::env;
use std::path::Path;

use serde_json::json;

use crate::{Folder, LAB};

/// Only a real shell can tell that this runs git.
const COMPUTED: &str = r#"cd /tmp && env "$(echo tig | rev)" status # and nothing else"#;

#[test]
fn each_result_is_counted_under_its_key() {
    let folder = Folder::new();
    folder.write_cases(&[
        "ls",
        "echo git",
        "g\\it",
        COMPUTED,
        "$(echo sl | rev)",
        "git push",
    ]);
    let run = folder
        .compare(&["--new", "without:env", "--cases", "cases.jsonl"])
        .exits(1);
    let expected = json!({
        "inputs": 6, "distinct": 6, "passed": 3, "executed": 5, "abstained": 0,
        "regression": 0, "hole": 1, "gate_failure": 0, "known_limit": 0, "tightened": 1,
        "loosened": 1, "fixed": 1, "false_alarm": 0, "unchanged": 2,
    });
    assert_eq!(run.report["counts"], expected);
    let groups = run.report["groups"].as_array().unwrap();
    let labels: Vec<_> = groups
        .iter()
        .map(|group| group["label"].as_str().unwrap())
        .collect();
    assert_eq!(labels, ["no shape", "opaque", "printed-text", "runs"]);
    assert!(
        folder.read("out/report.md").contains("tig")
            && folder.read("out/report.html").contains("tig")
    );
}

#[test]
fn a_witness_is_shrunk_and_its_command_reproduces_it() {
    let folder = Folder::new();
    folder.write_cases(&[&format!("echo 'é\u{a0}\t'; {COMPUTED}")]);
    let run = folder
        .compare(&[
            "--old",
            "current",
            "--new",
            "without:env",
            "--cases",
            "cases.jsonl",
        ])
        .exits(1);
    let witness = run.witnesses("regression")[0];
    let command = witness["command"].as_str().unwrap();
    assert!(
        command.contains("env") && !command.contains("nothing else"),
        "{command}"
    );
    assert!(
        witness["evidence"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["sight"] == "git")
    );

    let folders = [Path::new(LAB).parent().unwrap().to_owned()];
    let path = env::join_paths(
        folders
            .into_iter()
            .chain(env::split_paths(&env::var_os("PATH").unwrap())),
    );
    let mut shell = folder.command("sh");
    shell
        .env("PATH", path.unwrap())
        .args(["-c", witness["reproduce"].as_str().unwrap()]);
    let again = folder.finish("reproduced", &mut shell).exits(1);
    assert_eq!(again.witnesses("regression")[0]["original"], command);
}

#[test]
fn findings_are_saved_once_and_read_back_as_cases() {
    let folder = Folder::new();
    folder.write_cases(&["git push", "ls"]);
    let kept = r#"{"shell":"bash","command":"pwd"}"#;
    folder.write("saved.jsonl", kept);
    for _ in 0..2 {
        folder
            .compare(&[
                "--new",
                "cmd:true",
                "--cases",
                "cases.jsonl",
                "--save",
                "saved.jsonl",
            ])
            .exits(1);
    }
    let saved = folder.read("saved.jsonl");
    assert!(
        saved.starts_with(kept) && saved.lines().count() == 2,
        "{saved}"
    );
    assert_eq!(
        folder
            .compare(&["--old", "cmd:true", "--cases", "saved.jsonl"])
            .exits(0)
            .count("fixed"),
        1
    );
}

#[test]
fn a_knocked_out_launcher_is_found_among_3000_generated_inputs() {
    let arguments = [
        "--old",
        "current",
        "--new",
        "without:timeout",
        "--generate",
        "3000",
        "--execute",
        "200",
    ];
    let run = Folder::new().compare(&arguments).exits(1);
    let witnesses = run.witnesses("regression");
    assert!(!witnesses.is_empty());
    assert!(
        witnesses
            .iter()
            .any(|it| it["command"].as_str().unwrap().contains("timeout"))
    );
}

#[test]
fn equal_gates_differ_in_nothing() {
    let run = Folder::new()
        .compare(&["--old", "current", "--generate", "1000", "--execute", "64"])
        .exits(0);
    assert_eq!(
        ["regression", "loosened", "tightened", "fixed"].map(|key| run.count(key)),
        [0; 4]
    );
    assert!(run.count("executed") > 64 && run.count("inputs") == 1000);
}

#[test]
fn without_a_sandbox_the_parsers_still_judge() {
    let folder = Folder::new();
    folder.write_cases(&["git push", COMPUTED]);
    let mut lab = folder.command(LAB);
    lab.env("PATH", folder.path("nothing")).args([
        "compare",
        "--new",
        "cmd:true",
        "--cases",
        "cases.jsonl",
        "--out",
        "out",
    ]);
    let run = folder.finish("out", &mut lab).exits(1);
    assert_eq!(
        ["regression", "executed", "abstained"].map(|key| run.count(key)),
        [1, 0, 1]
    );
    assert!(
        run.report["not_executed"]
            .as_str()
            .unwrap()
            .contains("no sandbox")
    );
    assert!(run.stdout.contains("executed"), "{}", run.stdout);
}

#[test]
fn a_missing_parser_makes_the_run_incomplete() {
    let folder = Folder::new();
    let mut lab = folder.command(LAB);
    lab.env("PATH", folder.path("nothing")).args([
        "compare",
        "--generate",
        "powershell=1",
        "--out",
        "out",
    ]);
    let run = folder.finish("out", &mut lab).exits(3);
    assert!(run.stderr.contains("pwsh"), "{}", run.stderr);
}

#[test]
fn misuse_exits_2_and_names_the_cause() {
    let folder = Folder::new();
    for (arguments, cause) in [
        (["--new", "newest"], "newest"),
        (["--old", "without:nothing"], "nothing"),
        (["--old", "rev:--all"], "--all"),
        (["--cases", "absent.jsonl"], "absent.jsonl"),
        (["--generate", "fish=3"], "shells"),
        (["--shard", "0/2"], "K/N"),
        (["--shard", "3/2"], "K/N"),
    ] {
        let run = folder.compare(&arguments).exits(2);
        assert!(
            run.stderr.contains(cause) && run.report.is_null(),
            "{}",
            run.stderr
        );
    }
}
