//! The hook among real files: policies as people save them, and scripts that are not what they seem.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod advice;
mod loading;
#[cfg(target_os = "linux")]
mod lost_work;
#[cfg(target_os = "linux")]
mod real_git;
#[cfg(target_os = "linux")]
mod real_help;
#[cfg(target_os = "linux")]
mod sandbox;
mod scripts;
mod tools;
#[path = "../setup/world.rs"]
mod world;

use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

const POLICY: &str = "home/.config/shellgate/policy.toml";

#[derive(Debug)]
struct Answer {
    verdict: String,
    reason: String,
}

/// A throw-away `home` and `project`.
struct World(world::World);

impl World {
    fn new() -> Self {
        Self(world::World::named("world", &["project"]))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        self.0.write(name, content);
        self
    }

    fn gate(&self) -> Command {
        let mut gate = world::at_home(env!("CARGO_BIN_EXE_shellgate"), self.path("home"));
        gate.env(world::MANAGED_VARIABLE, self.path("managed"));
        gate
    }

    fn bash(&self, command: &str) -> Answer {
        self.call("project", &[], "Bash", &json!({ "command": command }))
    }

    /// The paths that `check` says it left unread.
    fn unread(&self, command: &str) -> Vec<PathBuf> {
        let check = |arguments: &[&str]| {
            let mut gate = self.gate();
            gate.arg("check").args(arguments).arg(command);
            gate.current_dir(self.path("project"));
            String::from_utf8(gate.output().unwrap().stdout).unwrap()
        };
        let (record, report) = (check(&["--json"]), check(&[]));
        let record: Value = serde_json::from_str(&record).unwrap();
        let unread = record
            .get("unread")
            .and_then(Value::as_array)
            .into_iter()
            .flatten();
        let paths = unread.filter_map(|it| it.get("path")?.as_str());
        paths
            .filter(|it| report.contains(it))
            .map(PathBuf::from)
            .collect()
    }

    /// The session began in `project`, and has moved to `folder`.
    fn call(&self, folder: &str, arguments: &[&str], tool: &str, input: &Value) -> Answer {
        let mut payload = tempfile::tempfile().unwrap();
        let call = json!({ "tool_name": tool, "tool_input": input, "cwd": self.path(folder) });
        write!(payload, "{call}").unwrap();
        payload.rewind().unwrap();
        let output = self
            .gate()
            .arg("hook")
            .args(arguments)
            .current_dir(&self.0.root)
            .env("CLAUDE_PROJECT_DIR", self.path("project"))
            .stdin(payload)
            .output()
            .unwrap();
        let answer: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        let field = |name| {
            answer
                .pointer(&format!("/hookSpecificOutput/{name}"))
                .and_then(Value::as_str)
        };
        let verdict = field("permissionDecision").unwrap_or("pass");
        assert_eq!(
            output.status.code(),
            Some(if verdict == "deny" { 2 } else { 0 }),
            "{output:?}"
        );
        Answer {
            verdict: verdict.to_owned(),
            reason: field("permissionDecisionReason")
                .unwrap_or_default()
                .to_owned(),
        }
    }
}

impl Answer {
    #[track_caller]
    fn is(&self, verdict: &str) -> &Self {
        assert_eq!(self.verdict, verdict, "{}", self.reason);
        self
    }

    #[track_caller]
    fn says(&self, words: &str) -> &Self {
        assert!(
            self.reason.contains(words),
            "no {words:?} in {:?}",
            self.reason
        );
        self
    }
}
