//! Starts a hook as Claude Code would, in a throw-away home.

use std::ffi::OsString;
use std::io::Write;
use std::path::{self, Path};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context, Result};
use serde_json::json;
use shellgate::Shell;
use tempfile::TempDir;

/// A child inherits its parent's peak, so a small program must be the one to start the hook.
const GNU_TIME: &str = "/usr/bin/time";

pub(crate) struct Hook {
    pub(crate) name: String,
    words: Vec<OsString>,
    home: TempDir,
}

pub(crate) struct Run {
    pub(crate) time: Duration,
    /// It exited with 0 or 2, the only codes that are answers.
    pub(crate) has_answered: bool,
    pub(crate) reason: String,
}

impl Hook {
    pub(crate) fn new(command_line: &str) -> Result<Self> {
        let words = shlex::split(command_line).filter(|it| !it.is_empty());
        let words = words.with_context(|| format!("`{command_line}` is not a command line"))?;
        // It runs in another folder, where these paths would lead nowhere.
        let anchored = |word: String| match Path::new(&word) {
            path if path.is_file() => path::absolute(path).map(OsString::from),
            _ => Ok(word.into()),
        };
        let home = tempfile::tempdir()?;
        fs::create_dir(home.path().join("project"))?;
        Ok(Self {
            name: command_line.to_owned(),
            words: words.into_iter().map(anchored).collect::<Result<_, _>>()?,
            home,
        })
    }

    pub(crate) fn run(&self, shell: Shell, command: &str) -> Result<Run> {
        self.run_under(&[], shell, command)
    }

    /// Its peak resident memory, in KiB.
    pub(crate) fn peak_memory(&self, shell: Shell, command: &str) -> Result<u32> {
        let file = self.home.path().join("peak");
        let meter = [GNU_TIME, "--quiet", "--format=%M", "--output"].map(OsString::from);
        self.run_under(
            &[&meter[..], &[file.clone().into()]].concat(),
            shell,
            command,
        )?;
        Ok(fs::read_to_string(file)?.trim().parse()?)
    }

    fn run_under(&self, meter: &[OsString], shell: Shell, command: &str) -> Result<Run> {
        let project = self.home.path().join("project");
        let payload = json!({
            "session_id": "00000000-0000-4000-8000-000000000000",
            "transcript_path": self.home.path().join("transcript.jsonl"),
            "cwd": project,
            "permission_mode": "default",
            "hook_event_name": "PreToolUse",
            "tool_name": if shell == Shell::Bash { "Bash" } else { "PowerShell" },
            "tool_input": { "command": command },
            "tool_use_id": "toolu_1",
        });
        let (payload, mut words) = (payload.to_string(), meter.iter().chain(&self.words));
        let program = words.next().context("a hook has no program")?;
        let mut process = Command::new(program);
        process.args(words).current_dir(&project).env_clear();
        process
            .env("HOME", self.home.path())
            .env("CLAUDE_PROJECT_DIR", &project);
        process.envs(env::var_os("PATH").map(|path| ("PATH", path)));
        process
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());

        let start = Instant::now();
        let mut child = process
            .spawn()
            .with_context(|| format!("cannot run {}", program.display()))?;
        // /bin/true, for one, does not read it.
        _ = child
            .stdin
            .take()
            .map(|mut stdin| stdin.write_all(payload.as_bytes()));
        let output = child.wait_with_output()?;
        Ok(Run {
            time: start.elapsed(),
            has_answered: matches!(output.status.code(), Some(0 | 2)),
            reason: String::from_utf8_lossy(&output.stderr).into_owned(),
        })
    }
}
