//! The files that the first release of the lab wrote. Add to the fixtures, but never make them again.

#![allow(
    clippy::indexing_slicing,
    clippy::unwrap_used,
    reason = "a test fails by panicking"
)]

#[path = "../../../gate/tests/released/compatible.rs"]
mod compatible;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use compatible::assert_compatible;
use serde_json::Value;

const LAB: &str = env!("CARGO_BIN_EXE_shellgate-lab");

/// A working folder with a copy of each fixture.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/fixtures");
        for file in fs::read_dir(fixtures).unwrap().flatten() {
            fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
        Self(folder)
    }

    fn write(&self, name: &str, content: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.0.path().join(name)).unwrap()).unwrap()
    }

    fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env_clear();
        command.env("PATH", env::var_os("PATH").unwrap());
        command.env("HOME", self.0.path()).args(line.split(' '));
        command
    }

    #[track_caller]
    fn lab(&self, line: &str, code: i32) -> String {
        finish(&mut self.command(LAB, line), code)
    }

    #[track_caller]
    fn assert_wrote(&self, fixture: &str, written: &str, free: &[&str]) {
        assert_compatible(&self.json(fixture), &self.json(written), free);
    }
}

/// All that it prints. It must exit with `code`.
#[track_caller]
fn finish(command: &mut Command, code: i32) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{text}");
    text
}

#[test]
fn a_comparison_keeps_its_report_and_exit_codes() {
    let folder = Folder::new();
    let compare = "compare --execute 0 --out out --cases";
    folder.lab(&format!("{compare} cases.jsonl --new cmd:true"), 1);
    let free = ["build", "cause", "detail", "not_executed", "reproduce"];
    folder.assert_wrote("report.json", "out/report.json", &free);
    folder.lab(&format!("{compare} cases.jsonl"), 0);
    folder.lab(&format!("{compare} missing.jsonl"), 2);
}

#[test]
fn shards_are_merged() {
    let folder = Folder::new();
    folder.lab("merge shard-1.json shard-2.json --out out", 1);
    folder.assert_wrote("report.json", "out/report.json", &[]);
    folder.lab("merge shard-1.json --out out", 3);
}

#[test]
fn a_walk_keeps_its_record() {
    let folder = Folder::new();
    folder.lab("walk --spot --gate cmd:true --max-states 1 --out out", 1);
    // These grow with the alphabet.
    let free = ["bash", "powershell", "edges", "passed", "executed"];
    folder.assert_wrote("walk.json", "out/report.json", &free);
}

#[test]
fn a_walks_record_is_read() {
    let folder = Folder::new();
    folder.write("old/report.json", &folder.json("walk.json").to_string());
    // Without shells, the walk that follows ends at once.
    let mut walk = folder.command(LAB, "walk --spot --carry old --out out");
    let text = finish(walk.env("PATH", folder.0.path()), 3);
    assert!(text.contains("did not reach a clean fixpoint"), "{text}");
}

#[test]
fn an_audit_keeps_its_state_and_resumes_from_it() {
    let folder = Folder::new();
    // The state names these very commits.
    for hook in ["exit 2", "exit 0"] {
        folder.write("repo/hook.sh", hook);
        let author = "-C repo -c user.name=test -c user.email=test@example.com";
        let git = |line| folder.command("git", &format!("{author} {line}"));
        let dates =
            ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|it| (it, "2000-01-01T00:00:00Z"));
        finish(&mut git("init"), 0);
        finish(&mut git("add ."), 0);
        finish(git("commit -m").arg(hook).envs(dates), 0);
    }
    let audit = |out| {
        let line = format!("history --repo repo --variants=replay --cases=cases.jsonl --out {out}");
        finish(folder.command(LAB, &line).args(["--hook", "sh hook.sh"]), 1)
    };
    let state = "state-replay.json";
    audit("new");
    folder.assert_wrote(
        state,
        "new/state-replay.json",
        &["title", "evidence", "remarks"],
    );

    folder.write("old/state-replay.json", &folder.json(state).to_string());
    folder.lab("history --out old --report-only", 1);
    assert!(audit("old").contains("already finished"));
}
