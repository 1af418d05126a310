//! `shellgate-lab certify`, with a stub in place of the long steps.

use std::{env, fs};

use serde_json::{Value, json};

use crate::{Folder, LAB, Run};

const STUBS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lab/certify/stubs");

const CERTIFICATE: &str = "target/certificate/certificate.json";

/// A repository with the tags in order, each on its own commit and the last on HEAD.
fn project(tags: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.write(".gitignore", "/target\n/stub\n");
    for tag in tags {
        folder.commit();
        folder.git(&["tag", tag]);
    }
    folder.write(
        "stub/compare.json",
        json!({ "counts": { "inputs": 9, "executed": 3 } }).to_string(),
    );
    report_walk(
        &folder,
        "fixpoint",
        &folder.git(&["rev-parse", "HEAD"]),
        None,
    );
    folder
}

fn report_walk(folder: &Folder, conclusion: &str, walked: &str, carried_to: Option<&str>) {
    let report = json!({
        "conclusion": conclusion, "walked_commit": walked, "carried_to": carried_to, "counts": {},
    });
    folder.write("stub/walk.json", report.to_string());
}

fn certify_with(folder: &Folder, path: &str) -> (Run, Value) {
    let mut command = folder.command(LAB);
    let run = folder.finish(
        "none",
        command
            .arg("certify")
            .env("PATH", format!("{STUBS}:{path}")),
    );
    let certificate = fs::read(folder.path(CERTIFICATE));
    (
        run,
        certificate.map_or(Value::Null, |it| serde_json::from_slice(&it).unwrap()),
    )
}

fn certify(folder: &Folder) -> (Run, Value) {
    certify_with(folder, &env::var("PATH").unwrap())
}

#[track_caller]
fn assert_refused((run, certificate): (Run, Value), code: i32, reason: &str) {
    let run = run.exits(code);
    assert!(
        (run.stdout + &run.stderr).contains(reason),
        "{}",
        run.stderr
    );
    assert_eq!(certificate, Value::Null);
}

#[test]
fn a_certificate_names_its_commit_the_previous_release_and_the_walked_commit() {
    let folder = project(&["v0.9.0", "v0.10.0-rc1", "v0.10.0", "other", "v0.11.0"]);
    let [walked, head] = ["HEAD~", "HEAD"].map(|it| folder.git(&["rev-parse", it]));
    report_walk(&folder, "fixpoint", &walked, Some(&head));
    let (run, certificate) = certify(&folder);
    run.exits(0);
    assert_eq!(certificate["commit"], head);
    assert_eq!(certificate["previous_release"], "v0.10.0");
    assert_eq!(certificate["walk"]["walked_commit"], walked);
    let calls = folder.read("stub/calls");
    for step in [
        "mutants --tables",
        "--test corpus",
        "--old rev:refs/tags/v0.10.0 ",
        "walk --coverage",
    ] {
        assert!(calls.contains(step), "{calls}");
    }
    let page = folder.read("target/certificate/certificate.md");
    assert!(
        page.contains(&format!("`{walked}` and carried forward")),
        "{page}"
    );
}

#[test]
fn a_dirty_tree_takes_an_earlier_certificate_away() {
    let folder = project(&["first"]);
    certify(&folder).0.exits(0);
    assert!(folder.read("stub/calls").contains("--old baseline "));
    folder.write("stray", "");
    assert_refused(certify(&folder), 2, "the work tree is dirty");
}

#[test]
fn a_missing_oracle_gives_none() {
    let folder = project(&["first"]);
    let git = env::split_paths(&env::var_os("PATH").unwrap())
        .map(|it| it.join("git"))
        .find(|it| it.exists());
    std::os::unix::fs::symlink(git.unwrap(), folder.path("stub/git")).unwrap();
    assert_refused(certify_with(&folder, "stub"), 3, "an oracle is missing");
}

#[test]
fn a_failed_or_unfinished_step_gives_none() {
    for (step, exit, code, reason) in [
        ("test", "101", 1, "\"corpus\" failed"),
        ("walk", "3", 3, "\"walk\" did not finish"),
    ] {
        let folder = project(&["first"]);
        folder.write(&format!("stub/{step}.exit"), exit);
        assert_refused(certify(&folder), code, reason);
    }
}

#[test]
fn a_spot_walk_or_a_walk_of_another_commit_gives_none() {
    let folder = project(&["first", "second"]);
    report_walk(
        &folder,
        "spot_clean",
        &folder.git(&["rev-parse", "HEAD"]),
        None,
    );
    assert_refused(certify(&folder), 3, "did not reach its fixpoint");
    report_walk(
        &folder,
        "fixpoint",
        &folder.git(&["rev-parse", "first"]),
        None,
    );
    assert_refused(certify(&folder), 3, "not of this commit");
}
