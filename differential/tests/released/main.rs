//! The files that the first release of the lab wrote. Add to the fixtures, but never make them again.

#![allow(
    clippy::indexing_slicing,
    clippy::unwrap_used,
    reason = "a test fails by panicking"
)]

#[path = "../../../gate/tests/released/compatible.rs"]
mod compatible;
#[path = "../../../gate/tests/setup/world.rs"]
mod world;

use std::fs;
use std::path::Path;
use std::process::Command;

use compatible::assert_compatible;
use world::{Run, World};

impl World {
    /// With a copy of each fixture.
    fn new() -> Self {
        let world = Self::named("released", &["home"]);
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/fixtures");
        for file in fs::read_dir(fixtures).unwrap().flatten() {
            fs::copy(file.path(), world.root.join(file.file_name())).unwrap();
        }
        world
    }

    fn command(&self, line: &str) -> Command {
        let mut command = self.isolated(env!("CARGO_BIN_EXE_shellgate-lab"));
        command.args(line.split(' '));
        command
    }

    #[track_caller]
    fn lab(&self, line: &str, code: i32) {
        Run::of(&mut self.command(line)).exits(code);
    }

    #[track_caller]
    fn assert_wrote(&self, fixture: &str, written: &str, free: &[&str]) {
        assert_compatible(&self.json(fixture), &self.json(written), free);
    }
}

#[test]
fn a_comparison_keeps_its_report_and_exit_codes() {
    let world = World::new();
    let compare = "compare --execute 0 --out out --cases";
    world.lab(&format!("{compare} cases.jsonl --new cmd:true"), 1);
    // Words for people may change, and a group's label is one.
    let free = [
        "build",
        "cause",
        "detail",
        "label",
        "not_executed",
        "reproduce",
    ];
    world.assert_wrote("report.json", "out/report.json", &free);
    world.lab(&format!("{compare} cases.jsonl"), 0);
    world.lab(&format!("{compare} missing.jsonl"), 2);
}

#[test]
fn shards_are_merged() {
    let world = World::new();
    world.lab("merge shard-1.json shard-2.json --out out", 1);
    world.assert_wrote("report.json", "out/report.json", &[]);
    assert!(world.json("out/report.json")["counts"]["unvouched"].is_null());
    world.lab("merge shard-1.json --out out", 3);
}

#[test]
fn clean_shards_without_digests_are_not_called_safe() {
    let world = World::new();
    for name in ["shard-1.json", "shard-2.json"] {
        let mut shard = world.json(name);
        shard["groups"] = serde_json::json!([]);
        for counts in shard["shells"].as_object_mut().unwrap().values_mut() {
            (counts["regression"], counts["hole"]) = (0.into(), 0.into());
        }
        world.write(name, shard.to_string());
    }
    let mut merge = world.command("merge shard-1.json shard-2.json --out out");
    let run = Run::of(&mut merge).assert(0, "it could not be checked");
    assert!(!run.stdout.to_lowercase().contains("safe"));
}

#[test]
fn a_walk_keeps_its_record() {
    let world = World::new();
    world.lab("walk --spot --gate cmd:true --max-states 1 --out out", 1);
    // These grow with the alphabet.
    let free = ["bash", "powershell", "edges", "passed", "executed"];
    world.assert_wrote("walk.json", "out/report.json", &free);
}

#[test]
fn a_walks_record_is_read() {
    let world = World::new();
    world.write("old/report.json", world.read("walk.json"));
    // Without shells, the walk that follows ends at once.
    let mut walk = world.command("walk --spot --carry old --out out");
    Run::of(walk.env("PATH", &world.root)).assert(3, "did not reach a clean fixpoint");
}

#[test]
fn an_audit_keeps_its_state_and_resumes_from_it() {
    let world = World::new();
    // The state names these very commits.
    for hook in ["exit 2", "exit 0"] {
        world.write("repo/hook.sh", hook);
        let dates =
            ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|it| (it, "2000-01-01T00:00:00Z"));
        world.git(&["init", "repo"]);
        world.git(&["-C", "repo", "add", "."]);
        let commit = ["-C", "repo", "commit", "-m", hook];
        Run::of(world.git_command().args(commit).envs(dates)).exits(0);
    }
    let audit = |out| {
        let line = format!("history --repo repo --variants=replay --cases=cases.jsonl --out {out}");
        Run::of(world.command(&line).args(["--hook", "sh hook.sh"])).exits(1)
    };
    let state = "state-replay.json";
    audit("new");
    world.assert_wrote(
        state,
        "new/state-replay.json",
        &["title", "evidence", "remarks"],
    );

    world.write("old/state-replay.json", world.read(state));
    world.lab("history --out old --report-only", 1);
    audit("old").says("already finished");
}
