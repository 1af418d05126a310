//! `shellgate-lab certify`, with a stub in place of the long steps.

use std::env;

use serde_json::json;

use crate::{LAB, Run, World, assert_holds};

const STUBS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lab/certify/stubs");

const CERTIFICATE: &str = "target/certificate/certificate.json";

/// A repository with the tags in order, each on its own commit and the last on HEAD.
fn project(tags: &[&str]) -> World {
    let world = World::new();
    world.write(".gitignore", "/target\n/stub\n");
    for tag in tags {
        world.commit_all();
        world.git(&["tag", tag]);
    }
    let comparison = json!({ "counts": { "inputs": 9, "executed": 3, "unvouched": 0 } });
    world.write("stub/compare.json", comparison.to_string());
    report_walk(&world, "fixpoint", "HEAD", None);
    world
}

fn report_walk(world: &World, conclusion: &str, walked: &str, carried_to: Option<&str>) {
    let walked = world.git(&["rev-parse", walked]);
    let report = json!({
        "conclusion": conclusion, "walked_commit": walked, "carried_to": carried_to,
        "counts": { "splits": 2 },
    });
    world.write("stub/walk.json", report.to_string());
}

/// The run's report is the certificate.
fn certify_with(world: &World, path: &str) -> Run {
    let mut command = world.command(LAB, "certify");
    command.env("PATH", format!("{STUBS}:{path}"));
    Run::writing(&world.path(CERTIFICATE), &mut command)
}

fn certify(world: &World) -> Run {
    certify_with(world, &env::var("PATH").unwrap())
}

#[track_caller]
fn assert_refused(run: Run, code: i32, reason: &str) {
    assert!(run.assert(code, reason).report.is_null());
}

#[test]
fn a_certificate_names_its_commit_the_previous_release_and_the_walked_commit() {
    let world = project(&["v0.9.0", "v0.10.0-rc1", "v0.10.0", "other", "v0.11.0"]);
    let [walked, head] = ["HEAD~", "HEAD"].map(|it| world.git(&["rev-parse", it]));
    report_walk(&world, "fixpoint", &walked, Some(&head));
    let certificate = certify(&world).exits(0).report;
    assert_eq!(certificate["commit"], head);
    assert_eq!(certificate["previous_release"], "v0.10.0");
    assert_eq!(certificate["walk"]["walked_commit"], walked);
    let calls = world.read("stub/calls");
    for step in [
        "mutants --tables",
        "--test corpus",
        "--old rev:refs/tags/v0.10.0 ",
        "walk --coverage",
    ] {
        assert_holds(&calls, step);
    }
    let page = world.read("target/certificate/certificate.md");
    assert_holds(&page, &format!("`{walked}` and carried forward"));
    assert_holds(&page, "fixpoint is weakened by 2 split signatures");
    assert_eq!(certificate["caveats"].as_array().unwrap().len(), 1);
}

#[test]
fn a_dirty_tree_takes_an_earlier_certificate_away() {
    let world = project(&["first"]);
    certify(&world).exits(0);
    assert!(world.read("stub/calls").contains("--old baseline "));
    world.write("stray", "");
    assert_refused(certify(&world), 2, "the work tree is dirty");
}

#[test]
fn a_missing_oracle_gives_none() {
    let world = project(&["first"]);
    let git = env::split_paths(&env::var_os("PATH").unwrap())
        .map(|it| it.join("git"))
        .find(|it| it.exists());
    world.link("stub/git", git.unwrap());
    assert_refused(certify_with(&world, "stub"), 3, "an oracle is missing");
}

#[test]
fn a_failed_or_unfinished_step_gives_none() {
    for (step, exit, code, reason) in [
        ("test", "101", 1, "\"corpus\" failed"),
        ("walk", "3", 3, "\"walk\" did not finish"),
    ] {
        let world = project(&["first"]);
        world.write(&format!("stub/{step}.exit"), exit);
        assert_refused(certify(&world), code, reason);
    }
}

#[test]
fn a_spot_walk_or_a_walk_of_another_commit_gives_none() {
    let world = project(&["first", "second"]);
    report_walk(&world, "spot_clean", "HEAD", None);
    assert_refused(certify(&world), 3, "did not reach its fixpoint");
    report_walk(&world, "fixpoint", "first", None);
    assert_refused(certify(&world), 3, "not of this commit");
}
