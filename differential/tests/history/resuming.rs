//! Runs that are killed, cut short, repeated or changed.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::fixture::{Fixture, Run, hook, lineage};

#[test]
fn a_killed_run_resumes_to_the_same_report() {
    let fixture = Fixture::new();
    fixture.commit_hook("Block git", &[]);
    fixture.commit_hook("Trust wrappers", &["env", "nice", "eval"]);
    // This commit's hook waits for as long as the test holds the pipe open.
    let stalling = format!(
        "cat {}\n{}",
        fixture.path("pipe").display(),
        hook(&["nice", "eval"])
    );
    fixture.commit("Distrust env", &[("hook.sh", &stalling)]);
    fixture.commit_hook("Distrust nice", &["eval"]);
    Run::of(fixture.command("mkfifo").arg("pipe")).exits(0);
    let pipe = File::options()
        .read(true)
        .write(true)
        .open(fixture.path("pipe"));

    let mut command = fixture.replay_command(&["--timeout", "600"]);
    let mut lab = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(lab.stderr.take().unwrap()).lines();
    assert!(progress.any(|line| line.unwrap().contains("[2/4]")));
    // Meanwhile its folder is taken, but it can be looked at, and another name is free.
    let twin = fixture.replay(&[]);
    let summary = Run::of(&mut fixture.history(&["--out", "out", "--summary"]));
    let beside = fixture.replay(&["--run-name", "beside", "--max-commits", "1"]);
    lab.kill().unwrap();
    lab.wait().unwrap();
    fs::remove_file(fixture.path("pipe")).unwrap();
    drop(pipe);
    twin.exits(2).says("another run is using out");
    summary.exits(3).says("2 of 4 walked");
    beside
        .exits(3)
        .says("1 of 4 walked")
        .says("--max-commits stopped it");

    let resumed = fixture.replay(&[]).exits(1).says("[3/4]");
    assert!(!resumed.text.contains("[2/4]"));
    fixture.replay(&["--run-name", "beside"]).exits(1);
    fixture.replay(&["--run-name", "whole"]).exits(1);
    for file in ["findings-replay.md", "findings-ALL.md", "state-replay.json"] {
        let whole = fixture.read(&format!("out/whole/{file}"));
        assert_eq!(fixture.read(&format!("out/{file}")), whole);
        assert_eq!(fixture.read(&format!("out/beside/{file}")), whole);
    }
}

#[test]
fn a_finished_run_is_skipped_and_its_reports_need_no_repository() {
    let fixture = Fixture::new();
    fixture.commit_hook("Block git", &["env"]);
    let build = format!("echo built >> {}", fixture.path("builds").display());
    fixture.replay(&["--build", &build]).exits(1);
    (fixture.replay(&["--build", &build]).exits(1)).says("replay: already finished");
    assert_eq!(fixture.read("builds"), "built\n");

    let report = fixture.read("out/findings-ALL.md");
    assert!(report.contains("| broad | not run |"));
    fs::remove_file(fixture.path("out/findings-ALL.md")).unwrap();
    fs::remove_dir_all(fixture.path("repo")).unwrap();
    Run::of(&mut fixture.history(&["--out", "out", "--report-only"])).exits(1);
    assert_eq!(fixture.read("out/findings-ALL.md"), report);
}

#[test]
fn builds_that_failed_for_want_of_a_tool_are_tried_again() {
    let fixture = Fixture::new();
    let hole = fixture.commit_hook("Block git", &["env"]);
    let fix = fixture.commit_hook("Distrust env", &[]);
    let build = format!("sh {}", fixture.path("tool").display());
    fixture
        .replay(&["--build", &build])
        .exits(3)
        .says("2 unknown");
    fixture.write("tool", "true");
    fixture
        .replay(&["--build", &build])
        .exits(0)
        .says("0 unknown");
    assert_eq!(
        fixture.lineages("replay"),
        [lineage(&[("opened", &hole), ("fixed", &fix)])]
    );
}

#[test]
fn a_new_command_is_traced_from_the_first_commit() {
    let fixture = Fixture::new();
    let hole = fixture.commit_hook("Block git", &["command"]);
    let fix = fixture.commit_hook("Distrust command", &[]);
    fixture.replay(&[]).exits(0).says("0 opened");
    fixture.write_cases(&["command git push"]);
    fixture.replay(&[]).exits(0).says("it begins again");
    assert_eq!(
        fixture.lineages("replay"),
        [lineage(&[("opened", &hole), ("fixed", &fix)])]
    );
}

#[test]
fn a_state_that_does_not_fit_is_refused_and_kept() {
    let fixture = Fixture::new();
    fixture.commit_hook("Block git", &[]);
    fixture.replay(&[]).exits(0);
    let state = fixture.read("out/state-replay.json");
    let refuses = |state: &str, arguments: &[&str], cause: &str| {
        fixture.write("out/state-replay.json", state);
        fixture.replay(arguments).exits(2).says(cause);
        assert_eq!(fixture.read("out/state-replay.json"), state);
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
    fixture.git(&["commit", "--amend", "--message", "Rewrite the past"]);
    refuses(&state, &[], "which does not lead to HEAD");
}
