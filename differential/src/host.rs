//! Starts a hook and reads its answer as Claude Code does, in a throw-away home.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::{Value, json};
use shellgate_cases::{Case, Shell};
use tempfile::TempDir;
use wait_timeout::ChildExt;

use crate::gates::Answer;

/// How much of a hook's output is read.
const MAX_OUTPUT_BYTES: u64 = 4 << 20;

/// How much a hook may write, to its output and into its throw-away folders together.
pub(crate) const MAX_WRITTEN_BYTES: u64 = 64 << 20;

/// How often that is checked while it runs.
const TICK: Duration = Duration::from_millis(20);

/// Beside its home, it names the process group of a running hook, in case the lab is stopped.
pub(crate) const GROUP_FILE: &str = "hook-group";

/// How much of a hook's reason is kept, in characters.
const MAX_CAUSE: usize = 300;

/// An empty home and a project, which are all that a hook is told of.
pub struct Host {
    home: PathBuf,
    /// The folder that the payload names.
    pub project: PathBuf,
    scratch: TempDir,
}

/// What came of one call of a hook.
pub struct Reply {
    /// What the host makes of it.
    pub answer: Answer,
    /// What it wrote to standard error.
    pub stderr: String,
}

impl Host {
    /// # Errors
    ///
    /// If the project's `files` cannot be laid out.
    pub fn new(files: &BTreeMap<String, String>) -> Result<Self> {
        let scratch = tempfile::tempdir().context("cannot make a home for the hook")?;
        let [home, project] = ["home", "project"].map(|it| scratch.path().join(it));
        fs::create_dir(&home)?;
        fs::create_dir(&project)?;
        for (name, content) in files {
            let path = project.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&project))?;
            fs::write(&path, content)?;
            fs::set_permissions(&path, fs::Permissions::from_mode(0o755))?;
        }
        Ok(Self {
            home,
            project,
            scratch,
        })
    }

    /// Asks a hook that may misbehave in any way.
    ///
    /// # Errors
    ///
    /// If it cannot be started.
    pub fn ask(&self, hook: &mut Command, case: &Case, timeout: Duration) -> Result<Reply> {
        // Files in place of pipes let a hook ignore its input, or leave a child behind.
        let mut input = tempfile::tempfile()?;
        input.write_all(self.prepare(hook, case).as_bytes())?;
        input.rewind()?;
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        hook.process_group(0).stdin(input);
        hook.stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let mut child = hook.spawn().context("cannot start the hook")?;
        let ending = self.watch(&mut child, [&stdout, &stderr], timeout);
        // It fails if nothing is left of the group, which is the usual case.
        _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        child.wait()?;
        Ok(match ending? {
            Ok(status) => self.reply(hook, status, [&read(stdout)?, &read(stderr)?]),
            Err(fault) => Reply {
                answer: Answer::failed(fault),
                stderr: String::new(),
            },
        })
    }

    /// Waits until the hook ends, or passes a limit.
    fn watch(
        &self,
        hook: &mut Child,
        output: [&File; 2],
        timeout: Duration,
    ) -> Result<Result<ExitStatus, &'static str>> {
        fs::write(self.scratch.path().join(GROUP_FILE), hook.id().to_string())?;
        let start = Instant::now();
        loop {
            let status = hook.wait_timeout(TICK)?;
            let [stdout, stderr] = output.map(File::metadata);
            let written = stdout?.len() + stderr?.len() + size_of_folder(self.scratch.path());
            match status {
                _ if written >= MAX_WRITTEN_BYTES => return Ok(Err("wrote too much")),
                Some(status) => return Ok(Ok(status)),
                None if start.elapsed() >= timeout => return Ok(Err("timed out")),
                None => {}
            }
        }
    }

    /// Times a hook over pipes. It has no timeout, since watching for one would count too.
    ///
    /// # Errors
    ///
    /// If it cannot be started.
    pub fn time(&self, hook: &mut Command, case: &Case) -> Result<(Reply, Duration)> {
        let payload = self.prepare(hook, case);
        hook.stdin(Stdio::piped());
        hook.stdout(Stdio::piped()).stderr(Stdio::piped());
        let start = Instant::now();
        let child = hook.spawn();
        let mut child =
            child.with_context(|| format!("cannot run {}", hook.get_program().display()))?;
        // /bin/true, for one, does not read it.
        _ = (child.stdin.take()).map(|mut it| it.write_all(payload.as_bytes()));
        let output = child.wait_with_output()?;
        let time = start.elapsed();
        let reply = self.reply(hook, output.status, [&output.stdout, &output.stderr]);
        Ok((reply, time))
    }

    /// Sets the hook's environment, and gives its payload.
    fn prepare(&self, hook: &mut Command, case: &Case) -> String {
        hook.env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .env("HOME", &self.home)
            .env("TMPDIR", self.scratch.path())
            .env("CLAUDE_PROJECT_DIR", &self.project);
        payload(case, &self.home, &self.project).to_string()
    }

    fn reply(&self, hook: &Command, status: ExitStatus, output: [&[u8]; 2]) -> Reply {
        // The same case must give the same report, wherever it and the hook were laid out.
        let [stdout, stderr] = output.map(|bytes| {
            let folders = hook
                .get_current_dir()
                .into_iter()
                .chain([self.scratch.path()]);
            let hide = |text: String, folder: &Path| text.replace(&*folder.to_string_lossy(), "");
            folders.fold(String::from_utf8_lossy(bytes).into_owned(), hide)
        });
        let answer = interpret(status, &stdout, &stderr);
        Reply { answer, stderr }
    }
}

fn payload(case: &Case, home: &Path, project: &Path) -> Value {
    json!({
        "session_id": "00000000-0000-4000-8000-000000000000",
        "transcript_path": home.join("transcript.jsonl").to_string_lossy(),
        "cwd": project.to_string_lossy(),
        "permission_mode": "default",
        "hook_event_name": "PreToolUse",
        "tool_name": match case.shell {
            Shell::Bash => "Bash",
            Shell::PowerShell => "PowerShell",
        },
        "tool_input": { "command": case.command },
        "tool_use_id": "toolu_lab",
    })
}

/// Even an empty file takes up a block.
fn size_of_folder(folder: &Path) -> u64 {
    const BLOCK: u64 = 4096;
    let size = |entry: fs::DirEntry| match entry.metadata() {
        Ok(it) if it.is_dir() => BLOCK + size_of_folder(&entry.path()),
        Ok(it) => it.len().max(BLOCK),
        Err(_) => 0,
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(size).fold(0, u64::saturating_add)
}

fn read(mut file: File) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn interpret(status: ExitStatus, stdout: &str, stderr: &str) -> Answer {
    let deny = |ground: &str, cause: &str| Answer::Deny {
        ground: ground.to_owned(),
        cause: cause.trim().chars().take(MAX_CAUSE).collect(),
    };
    let Some(code) = status.code() else {
        return Answer::failed("was killed by a signal");
    };
    match (decision(stdout.trim()), code) {
        (Ok(Some((ground, cause))), _) => deny(ground, &cause),
        (_, 2) => deny("deny", stderr),
        (Ok(None), 0) => Answer::Pass { shapes: Vec::new() },
        (Err(cause), 0) => Answer::failed(cause),
        (_, code) => Answer::failed(&format!("exited with {code}")),
    }
}

/// The kind of block that the output asks for and its reason, if it asks for one. Output that is not
/// wholly in braces is plain text, which asks for nothing.
fn decision(output: &str) -> Result<Option<(&'static str, String)>, &'static str> {
    if !(output.starts_with('{') && output.ends_with('}')) {
        return Ok(None);
    }
    let json: Value = serde_json::from_str(output).map_err(|_| "printed bad JSON")?;
    let text = |pointer| json.pointer(pointer).and_then(Value::as_str);
    let block = |ground, reason| Ok(Some((ground, text(reason).unwrap_or_default().to_owned())));
    if json.get("hookSpecificOutput").is_some()
        && text("/hookSpecificOutput/hookEventName") != Some("PreToolUse")
    {
        return Err("printed JSON without its event's name");
    }
    let reason = "/hookSpecificOutput/permissionDecisionReason";
    match (
        text("/hookSpecificOutput/permissionDecision"),
        text("/decision"),
    ) {
        (Some("deny"), _) => block("deny", reason),
        // The command does not run unless a person says so.
        (Some("ask"), _) => block("ask", reason),
        (None, Some("block")) => block("deny", "/reason"),
        (None | Some("allow" | "defer"), None | Some("approve")) => Ok(None),
        _ => Err("printed an unknown decision"),
    }
}
