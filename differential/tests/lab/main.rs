//! The `shellgate-lab` command, with its real oracles.

#![allow(
    clippy::unwrap_used,
    clippy::indexing_slicing,
    clippy::panic,
    reason = "a test fails by panicking"
)]

mod certify;
mod exact;
mod gates;
mod inputs;
mod mutants;
mod policies;
mod results;
mod shards;
mod walk;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

const LAB: &str = env!("CARGO_BIN_EXE_shellgate-lab");

/// A working folder for runs of the lab.
struct Folder(TempDir);

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
    /// `Null` if none was written.
    report: Value,
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes `cases.jsonl` with these bash commands.
    fn write_cases(&self, commands: &[&str]) {
        let lines = commands
            .iter()
            .map(|command| json!({ "shell": "bash", "command": command }).to_string());
        self.write("cases.jsonl", lines.collect::<Vec<_>>().join("\n"));
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.0)
            .env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    /// What git prints. It must succeed.
    fn git(&self, arguments: &[&str]) -> String {
        let mut git = self.command("git");
        git.env("GIT_CONFIG_GLOBAL", "/dev/null");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
        let output = git.args(arguments).output().unwrap();
        assert!(output.status.success(), "git {arguments:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// Commits all files, in a new repository if there is none.
    fn commit(&self) -> String {
        self.git(&["init"]);
        self.git(&["add", "."]);
        self.git(&["commit", "--allow-empty", "--message", "Change"]);
        self.git(&["rev-parse", "HEAD"])
    }

    fn lab(&self, out: &str, arguments: &[&str]) -> Run {
        self.finish(out, self.command(LAB).args(arguments).args(["--out", out]))
    }

    fn compare(&self, arguments: &[&str]) -> Run {
        self.lab("out", &[&["compare"], arguments].concat())
    }

    fn finish(&self, out: &str, command: &mut Command) -> Run {
        let path = self.path(out).join("report.json");
        _ = fs::remove_file(&path);
        let output = command.output().unwrap();
        Run {
            code: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
            report: fs::read(path)
                .map_or(Value::Null, |bytes| serde_json::from_slice(&bytes).unwrap()),
        }
    }
}

impl Run {
    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn count(&self, key: &str) -> u64 {
        self.report["counts"][key].as_u64().unwrap()
    }

    fn witnesses(&self, result: &str) -> Vec<&Value> {
        let groups = self.report["groups"].as_array().unwrap().iter();
        let groups = groups.filter(|group| group["result"] == result);
        groups
            .flat_map(|group| group["witnesses"].as_array().unwrap())
            .collect()
    }
}
