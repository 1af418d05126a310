//! `shellgate install`, `uninstall`, `doctor` and `log`, each in a throw-away home.

#![cfg(unix)]
#![allow(
    clippy::indexing_slicing,
    clippy::unwrap_used,
    reason = "a test fails by panicking"
)]

mod doctor;
mod install;
mod log;

use std::fs;
use std::io::{Seek, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::{Value, json};

const GATE: &str = env!("CARGO_BIN_EXE_shellgate");
const USER: &str = "home/.claude/settings.json";
const PROJECT: &str = "project/.claude/settings.json";
const LOCAL: &str = "project/.claude/settings.local.json";
const POLICY: &str = "home/.config/shellgate/policy.toml";

/// A throw-away `home` and `project`, under a name that would need quoting in a shell.
struct World {
    root: PathBuf,
    _folder: tempfile::TempDir,
}

#[derive(Debug, PartialEq)]
struct Outcome {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Outcome {
    #[track_caller]
    fn assert(&self, code: i32, text: &str) -> &Self {
        let (stdout, stderr) = (&self.stdout, &self.stderr);
        assert!(
            self.code == Some(code) && (stdout.contains(text) || stderr.contains(text)),
            "expected {code} and {text:?}, got {:?}:\n{stdout}{stderr}",
            self.code
        );
        self
    }
}

impl World {
    fn new() -> Self {
        let folder = tempfile::TempDir::with_prefix("a b é ").unwrap();
        let root = folder.path().canonicalize().unwrap();
        for name in ["home", "project"] {
            fs::create_dir(root.join(name)).unwrap();
        }
        Self {
            root,
            _folder: folder,
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// The path, once its folder is there.
    fn prepare(&self, name: &str) -> PathBuf {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        self.path(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.prepare(name), content).unwrap();
    }

    fn link(&self, name: &str, target: impl AsRef<Path>) {
        std::os::unix::fs::symlink(target, self.prepare(name)).unwrap();
    }

    fn make_fifo(&self, name: &str) {
        let status = Command::new("mkfifo").arg(self.prepare(name)).status();
        assert!(status.unwrap().success());
    }

    fn set_mode(&self, name: &str, mode: u32) {
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(mode)).unwrap();
    }

    fn mode(&self, name: &str) -> u32 {
        fs::metadata(self.path(name)).unwrap().permissions().mode() & 0o777
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    fn count_files(&self, folder: &str) -> usize {
        fs::read_dir(self.path(folder)).unwrap().count()
    }

    fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(self.path("project"))
            .env_clear()
            .env("HOME", self.path("home"));
        command
    }

    fn run(&self, arguments: &[&str]) -> Outcome {
        outcome(&mut self.command(GATE, arguments))
    }

    fn hook(&self, command: &str) -> Outcome {
        outcome(self.command(GATE, &["hook"]).stdin(self.payload(command)))
    }

    fn payload(&self, command: &str) -> fs::File {
        let input = json!({ "command": command });
        let call = json!({ "tool_name": "Bash", "tool_input": input, "cwd": self.path("project") });
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(call.to_string().as_bytes()).unwrap();
        file.rewind().unwrap();
        file
    }
}

fn outcome(command: &mut Command) -> Outcome {
    command.output().unwrap().into()
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Settings with one group of hooks.
fn settings(matcher: &str, hooks: &Value) -> String {
    json!({ "hooks": { "PreToolUse": [{ "matcher": matcher, "hooks": hooks }] } }).to_string()
}
