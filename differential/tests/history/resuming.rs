//! Runs that are killed, cut short, repeated or changed.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::fixture::{hook, run};
use crate::world::World;

#[test]
fn a_killed_run_resumes_to_the_same_report() {
    let world = World::new();
    world.commit_hook("Block git", &[]);
    world.commit_hook("Trust wrappers", &["env", "nice", "eval"]);
    // This commit's hook waits for as long as the test holds the pipe open.
    let stalling = format!(
        "cat {}\n{}",
        world.path("pipe").display(),
        hook(&["nice", "eval"])
    );
    world.commit("Distrust env", &[("hook.sh", &stalling)]);
    world.commit_hook("Distrust nice", &["eval"]);
    world.make_fifo("pipe");
    let pipe = File::options()
        .read(true)
        .write(true)
        .open(world.path("pipe"));

    let mut command = world.replay_command(&["--timeout", "600"]);
    let mut lab = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(lab.stderr.take().unwrap()).lines();
    assert!(progress.any(|line| line.unwrap().contains("[2/4]")));
    // Meanwhile its folder is taken, but it can be looked at, and another name is free.
    let twin = world.replay(&[]);
    let summary = run(&mut world.history(&["--out", "out", "--summary"]));
    let beside = world.replay(&["--run-name", "beside", "--max-commits", "1"]);
    lab.kill().unwrap();
    lab.wait().unwrap();
    fs::remove_file(world.path("pipe")).unwrap();
    drop(pipe);
    twin.assert(2, "another run is using out");
    summary.assert(3, "2 of 4 walked");
    beside
        .assert(3, "1 of 4 walked")
        .says("--max-commits stopped it");

    let resumed = world.replay(&[]).assert(1, "[3/4]");
    assert!(!resumed.text().contains("[2/4]"));
    world.replay(&["--run-name", "beside"]).exits(1);
    world.replay(&["--run-name", "whole"]).exits(1);
    for file in ["findings-replay.md", "findings-ALL.md", "state-replay.json"] {
        let whole = world.read(&format!("out/whole/{file}"));
        assert_eq!(world.read(&format!("out/{file}")), whole);
        assert_eq!(world.read(&format!("out/beside/{file}")), whole);
    }
}

#[test]
fn a_finished_run_is_skipped_and_its_reports_need_no_repository() {
    let world = World::new();
    world.commit_hook("Block git", &["env"]);
    let build = format!("echo built >> {}", world.path("builds").display());
    world.replay(&["--build", &build]).exits(1);
    world
        .replay(&["--build", &build])
        .assert(1, "replay: already finished");
    assert_eq!(world.read("builds"), "built\n");

    let report = world.read("out/findings-ALL.md");
    assert!(report.contains("| broad | not run |"));
    fs::remove_file(world.path("out/findings-ALL.md")).unwrap();
    fs::remove_dir_all(world.path("repo")).unwrap();
    run(&mut world.history(&["--out", "out", "--report-only"])).exits(1);
    assert_eq!(world.read("out/findings-ALL.md"), report);
}

#[test]
fn builds_that_failed_for_want_of_a_tool_are_tried_again() {
    let world = World::new();
    let hole = world.commit_hook("Block git", &["env"]);
    let fix = world.commit_hook("Distrust env", &[]);
    let build = format!("sh {}", world.path("tool").display());
    world.replay(&["--build", &build]).assert(3, "2 unknown");
    world.write("tool", "true");
    world.replay(&["--build", &build]).assert(0, "0 unknown");
    world.assert_lineages("replay", &[&[("opened", &hole), ("fixed", &fix)]]);
}

#[test]
fn a_new_command_is_traced_from_the_first_commit() {
    let world = World::new();
    let hole = world.commit_hook("Block git", &["command"]);
    let fix = world.commit_hook("Distrust command", &[]);
    world.replay(&[]).assert(0, "0 opened");
    world.write_cases(&["command git push"]);
    world.replay(&[]).assert(0, "it begins again");
    world.assert_lineages("replay", &[&[("opened", &hole), ("fixed", &fix)]]);
}

#[test]
fn a_state_that_does_not_fit_is_refused_and_kept() {
    let world = World::new();
    world.commit_hook("Block git", &[]);
    world.replay(&[]).exits(0);
    let state = world.read("out/state-replay.json");
    let refuses = |state: &str, arguments: &[&str], cause: &str| {
        world.write("out/state-replay.json", state);
        world.replay(arguments).assert(2, cause);
        assert_eq!(world.read("out/state-replay.json"), state);
    };

    let other_hook = "--hook was `sh hook.sh` and is now `bash hook.sh`";
    refuses(&state, &["--hook", "bash hook.sh"], other_hook);
    refuses(
        &state,
        &["--grep", "x"],
        "--grep was not given and is now `x`",
    );
    refuses(state.split_at(state.len() / 2).0, &[], "it is damaged: EOF");
    refuses(r#"{"format": 1}"#, &[], "it is damaged: missing field");
    refuses(r#"{"format": 2}"#, &[], "it is of format 2");
    world.git_in_repo(&["commit", "--amend", "--message", "Rewrite the past"]);
    refuses(&state, &[], "which does not lead to HEAD");
}
