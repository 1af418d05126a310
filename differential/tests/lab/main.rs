//! The `shellgate-lab` command, with its real oracles.

#![allow(
    clippy::unwrap_used,
    clippy::indexing_slicing,
    clippy::panic,
    reason = "a test fails by panicking"
)]

mod certify;
mod endings;
mod exact;
mod gates;
mod inputs;
mod mutants;
mod needs;
mod policies;
mod projects;
mod results;
mod rules;
mod secrets;
mod shards;
mod walk;
#[path = "../../../gate/tests/setup/world.rs"]
mod world;

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use world::{Run, World, assert_holds};

const LAB: &str = env!("CARGO_BIN_EXE_shellgate-lab");

impl World {
    fn new() -> Self {
        Self::named("lab", &[])
    }

    /// Writes `cases.jsonl` with these bash commands.
    fn write_cases(&self, commands: &[&str]) {
        let case = |it| json!({ "shell": "bash", "command": it }).to_string();
        let lines: Vec<_> = commands.iter().map(case).collect();
        self.write("cases.jsonl", lines.join("\n"));
    }

    /// `line` holds the arguments, quoted as for a shell.
    fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shlex::split(line).unwrap());
        command.current_dir(&self.root);
        command.env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    fn lab(&self, out: &str, line: &str) -> Run {
        self.finish(out, self.command(LAB, line).args(["--out", out]))
    }

    fn compare(&self, options: &str) -> Run {
        self.lab("out", &format!("compare {options}"))
    }

    /// On the commands of [`Self::write_cases`].
    fn compare_cases(&self, options: &str) -> Run {
        self.compare(&format!("--cases cases.jsonl {options}"))
    }

    fn finish(&self, out: &str, command: &mut Command) -> Run {
        let report = self.path(out).join("report.json");
        _ = fs::remove_file(&report);
        Run::writing(&report, command)
    }
}

impl Run {
    #[track_caller]
    fn count(&self, key: &str) -> u64 {
        self.report["counts"][key].as_u64().unwrap()
    }

    #[track_caller]
    fn counts<const N: usize>(&self, keys: [&str; N]) -> [u64; N] {
        keys.map(|key| self.count(key))
    }

    fn witnesses(&self, result: &str) -> Vec<&Value> {
        let groups = self.report["groups"].as_array().unwrap().iter();
        let groups = groups.filter(|group| group["result"] == result);
        groups
            .flat_map(|group| group["witnesses"].as_array().unwrap())
            .collect()
    }
}
