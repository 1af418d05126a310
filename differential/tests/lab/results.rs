//! What a comparison finds, and what it says about it.

use std::env;
use std::path::Path;

use serde_json::json;

use crate::{LAB, Run, World};

/// Only a real shell can tell that this runs git.
const COMPUTED: &str = r#"cd /tmp && env "$(echo tig | rev)" status # and nothing else"#;

#[test]
fn each_result_is_counted_under_its_key() {
    let world = World::new();
    world.write_cases(&[
        "ls",
        "echo git",
        "g\\it",
        COMPUTED,
        "$(echo sl | rev)",
        "git push",
    ]);
    let run = world.compare_cases("--new without:env").exits(1);
    let expected = json!({
        "inputs": 6, "distinct": 6, "passed": 3, "executed": 5, "abstained": 0,
        "unvouched": 0, "stopped_by_hook": 0, "stopped_by_backstop": 0,
        "regression": 0, "hole": 1, "gate_failure": 0, "known_limit": 0, "tightened": 1,
        "loosened": 1, "fixed": 1, "false_alarm": 0, "unchanged": 2,
    });
    assert_eq!(run.report["counts"], expected);
    let groups = run.report["groups"].as_array().unwrap();
    let labels: Vec<_> = groups.iter().map(|group| &group["label"]).collect();
    assert_eq!(labels, ["no shape", "opaque", "printed-text", "runs"]);
    assert!(
        world.read("out/report.md").contains("tig")
            && world.read("out/report.html").contains("tig")
    );
}

#[test]
fn a_witness_is_shrunk_and_its_command_reproduces_it() {
    let world = World::new();
    world.write_cases(&[&format!("echo 'é\u{a0}\t'; {COMPUTED}")]);
    let run = world
        .compare_cases("--old current --new without:env")
        .exits(1);
    let witness = run.witnesses("regression")[0];
    let command = witness["command"].as_str().unwrap();
    assert!(
        command.contains("env") && !command.contains("nothing else"),
        "{command}"
    );
    let evidence = witness["evidence"].as_array().unwrap();
    assert!(evidence.iter().any(|it| it["sight"] == "git"));

    let lab_folder = Path::new(LAB).parent().unwrap().display();
    let mut shell = world.command("sh", "-c");
    shell.arg(witness["reproduce"].as_str().unwrap());
    shell.env(
        "PATH",
        format!("{lab_folder}:{}", env::var("PATH").unwrap()),
    );
    let again = world.finish("reproduced", &mut shell).exits(1);
    assert_eq!(again.witnesses("regression")[0]["original"], command);
}

#[test]
fn findings_are_saved_once_and_read_back_as_cases() {
    let world = World::new();
    world.write_cases(&["git push", "ls"]);
    let kept = r#"{"shell":"bash","command":"pwd"}"#;
    world.write("saved.jsonl", kept);
    for _ in 0..2 {
        world
            .compare_cases("--new cmd:true --save saved.jsonl")
            .exits(1);
    }
    let saved = world.read("saved.jsonl");
    assert!(
        saved.starts_with(kept) && saved.lines().count() == 2,
        "{saved}"
    );
    let run = world.compare("--old cmd:true --cases saved.jsonl");
    assert_eq!(run.exits(0).count("fixed"), 1);
}

#[test]
fn a_knocked_out_launcher_is_found_among_3000_generated_inputs() {
    let options = "--old current --new without:timeout --generate 3000 --execute 200";
    let run = World::new().compare(options).exits(1);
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
    let run = World::new()
        .compare("--old current --generate 1000 --execute 64")
        .exits(0);
    assert_eq!(
        run.counts(["regression", "loosened", "tightened", "fixed"]),
        [0; 4]
    );
    assert!(run.count("executed") > 64 && run.count("inputs") == 1000);
}

fn compare_without_programs(world: &World, options: &str) -> Run {
    let mut lab = world.command(LAB, &format!("compare --out out {options}"));
    world.finish("out", lab.env("PATH", world.path("nothing")))
}

#[test]
fn without_a_sandbox_the_parsers_still_judge() {
    let world = World::new();
    world.write_cases(&["git push", COMPUTED]);
    let run = compare_without_programs(&world, "--new cmd:true --cases cases.jsonl").exits(1);
    assert_eq!(
        run.counts(["regression", "executed", "abstained", "unvouched"]),
        [1, 0, 1, 1]
    );
    let reason = run.report["not_executed"].as_str().unwrap();
    assert!(reason.contains("no sandbox"));
    run.prints("No oracle could vouch for 1 of 2 passed inputs. Nothing was executed.");
}

#[test]
fn a_missing_parser_makes_the_run_incomplete() {
    let run = compare_without_programs(&World::new(), "--generate powershell=1");
    run.exits(3).complains("pwsh");
}

#[test]
fn misuse_exits_2_and_names_the_cause() {
    let world = World::new();
    for (options, cause) in [
        ("--new newest", "newest"),
        ("--old without:nothing", "nothing"),
        ("--old rev:--all", "--all"),
        ("--cases absent.jsonl", "absent.jsonl"),
        ("--generate fish=3", "shells"),
        ("--shard 0/2", "K/N"),
        ("--shard 3/2", "K/N"),
    ] {
        let run = world.compare(options).exits(2).complains(cause);
        assert!(run.report.is_null());
    }
}
