//! What the first release wrote and answered. Its binary made the fixtures: add to them, but never
//! make them again. `$ROOT` stands for a throw-away home, and `$GATE` for the binary.

#![cfg(unix)]
#![allow(
    clippy::indexing_slicing,
    clippy::panic,
    clippy::unwrap_used,
    reason = "a test fails by panicking"
)]

mod api;
mod compatible;

use std::fs;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

use compatible::assert_compatible;
use serde_json::{Value, json};

const GATE: &str = env!("CARGO_BIN_EXE_shellgate");
const LOG: &str = ".local/state/shellgate/denials.jsonl";
const SETTINGS: &str = ".claude/settings.json";

const POLICY: &str = include_str!("fixtures/policy.toml");
const DENIALS: &str = include_str!("fixtures/denials.jsonl");
const INSTALLED: &str = include_str!("fixtures/installed.txt");

/// Wording for people, and the clock.
const FREE: &[&str] = &["cause", "permissionDecisionReason", "time"];

/// A home with the released policy file. Commands run in it, too.
struct Home {
    root: PathBuf,
    _folder: tempfile::TempDir,
}

impl Home {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = Self {
            root: folder.path().canonicalize().unwrap(),
            _folder: folder,
        };
        home.write(".config/shellgate/policy.toml", POLICY);
        for script in ["ship.sh", "trusted.sh", "app/tools/ship.sh"] {
            home.write(script, "git push\n");
        }
        home.write("app/unclear.sh", "$(cat a) b\n");
        home
    }

    fn write(&self, name: &str, content: &str) {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        let text = fs::read_to_string(self.root.join(name)).unwrap();
        text.replace(self.root.to_str().unwrap(), "$ROOT")
    }

    /// What it prints. It must exit with `code`.
    #[track_caller]
    fn run(&self, arguments: &[&str], input: &str, code: i32) -> String {
        let root = self.root.to_str().unwrap();
        let mut file = tempfile::tempfile().unwrap();
        write!(file, "{}", input.replace("$ROOT", root)).unwrap();
        file.rewind().unwrap();
        let mut gate = Command::new(GATE);
        gate.current_dir(root).env_clear().env("HOME", root);
        gate.env("SHELLGATE_MANAGED_SETTINGS", root);
        let output = gate.args(arguments).stdin(file).output().unwrap();
        let status = output.status.code();
        assert_eq!(status, Some(code), "{arguments:?} {input}: {output:?}");
        String::from_utf8_lossy(&output.stdout).replace(root, "$ROOT")
    }
}

fn lines(text: &str) -> Vec<Value> {
    let parse = |line| serde_json::from_str(line).unwrap();
    text.lines().map(parse).collect()
}

fn words(list: &Value) -> Vec<&str> {
    let list = list.as_array().unwrap().iter();
    list.map(|it| it.as_str().unwrap()).collect()
}

#[test]
fn each_call_is_answered_and_logged_as_it_was() {
    let home = Home::new();
    for call in lines(include_str!("fixtures/calls.jsonl")) {
        let line = |it: &Value| it.as_str().map_or_else(|| it.to_string(), str::to_owned);
        let input: Vec<_> = call["input"].as_array().unwrap().iter().map(line).collect();
        let code = call["exit"].as_i64().unwrap().try_into().unwrap();
        let output = home.run(&words(&call["arguments"]), &input.join("\n"), code);
        assert_compatible(&call["output"], &lines(&output).into(), FREE);
    }
    assert_compatible(&lines(DENIALS).into(), &lines(&home.read(LOG)).into(), FREE);
}

#[test]
fn the_log_is_shown() {
    let home = Home::new();
    home.write(LOG, DENIALS);
    let shown = home.run(&["log", "--json", "-n", "99"], "", 0);
    assert_compatible(&lines(DENIALS).into(), &lines(&shown).into(), &[]);
    let shown = home.run(&["log", "--count", "99"], "", 0);
    assert!(shown.contains("git push"));
}

#[test]
fn each_shape_keeps_its_id_and_the_users_its_whole_record() {
    let listed = lines(&Home::new().run(&["shapes", "--json"], "", 0));
    for shape in lines(include_str!("fixtures/shapes.jsonl")) {
        let same = listed.iter().find(|it| it["id"] == shape["id"]);
        assert_compatible(&shape, same.unwrap_or(&Value::Null), &[]);
    }
}

#[test]
fn the_installed_hook_works_and_is_known_as_ours() {
    let home = Home::new();
    let gate = fs::canonicalize(GATE).unwrap();
    let installed = INSTALLED.replace("$GATE", gate.to_str().unwrap());
    let doctor = |code| home.run(&["doctor", "--managed", "none"], "", code);
    home.write(SETTINGS, &installed);
    let report = doctor(0);
    let hint = "ExitWorktree, Agent, MCP tools, new tools; run `shellgate install` again";
    assert!(report.contains("preset: read-only") && report.contains(hint));

    let settings: Value = serde_json::from_str(&installed).unwrap();
    let arguments = words(&settings["hooks"]["PreToolUse"][0]["hooks"][0]["args"]);
    for (command, code) in [("git status", 0), ("git push", 2)] {
        let payload = json!({ "tool_name": "Bash", "tool_input": { "command": command } });
        home.run(&arguments, &payload.to_string(), code);
    }

    home.run(&["install", "--policy", "read-only"], "", 0);
    let upgraded: Value = serde_json::from_str(&home.read(SETTINGS)).unwrap();
    let mut expected = settings["hooks"]["PreToolUse"].clone();
    expected[0]["matcher"] = json!("*");
    assert_eq!(upgraded["hooks"]["PreToolUse"], expected);
    assert!(!doctor(0).contains(hint));
    home.write(SETTINGS, &installed);
    home.run(&["uninstall"], "", 0);
    assert!(!home.root.join(SETTINGS).exists());
    doctor(1);
}
