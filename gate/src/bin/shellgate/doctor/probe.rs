//! Starts a hook as Claude Code does, and reads its answer as Claude Code would. The command in
//! the payload is never run.

use std::env;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use serde_json::{Value, json};
use wait_timeout::ChildExt;

use super::survey::Installed;
use crate::settings::wiring::{self, PLUGIN_VARIABLE, PROJECT_VARIABLE, TIMEOUT};
use crate::{FAILURE, log};

/// On Windows, Claude Code takes the one in Git Bash.
const SHELL: &str = if cfg!(windows) { "sh" } else { "/bin/sh" };

const MAX_OUTPUT_BYTES: u64 = 16 << 10;

pub(super) enum Answer {
    Pass,
    Ask,
    /// With the reason.
    Deny(String),
    /// With what the hook did instead of answering.
    Failed(String),
}

pub(super) struct Probe<'a> {
    hook: &'a Installed,
    project: &'a Path,
    pinned: Option<PathBuf>,
}

impl<'a> Probe<'a> {
    pub(super) fn new(hook: &'a Installed, project: &'a Path) -> Self {
        Self {
            hook,
            project,
            pinned: None,
        }
    }

    /// Starts this file and no shell, which a stranger's quoting could lead to another.
    pub(super) fn pinned_to(self, program: PathBuf) -> Self {
        Self {
            pinned: Some(program),
            ..self
        }
    }

    /// The program that the hook names, with its variables filled in.
    pub(super) fn program(&self) -> String {
        self.expand(&self.hook.wiring.program)
    }

    /// The same for the value of its `--policy`.
    pub(super) fn policy(&self) -> Option<String> {
        self.hook.wiring.policy().map(|it| self.expand(it))
    }

    pub(super) fn ask(&self, command: &str) -> io::Result<Answer> {
        let payload = json!({
            "hook_event_name": "PreToolUse",
            "cwd": self.project.to_string_lossy(),
            "tool_name": "Bash",
            "tool_input": { "command": command },
        });
        // Files in place of pipes let a broken hook ignore its input, or leave a child behind.
        let scratch = tempfile::tempdir()?;
        let [input, output, errors] = ["in", "out", "err"].map(|it| scratch.path().join(it));
        fs::write(&input, payload.to_string())?;
        let started = self
            .command()
            // A probe is no denial of the agent's, so it goes to a log that is thrown away.
            .env(log::STATE_VARIABLE, scratch.path())
            .stdin(File::open(input)?)
            .stdout(File::create(&output)?)
            .stderr(File::create(&errors)?)
            .spawn();
        let mut child = match started {
            Ok(child) => child,
            Err(error) => return Ok(Answer::Failed(format!("cannot be started: {error}"))),
        };
        let seconds = self
            .hook
            .handler
            .timeout
            .unwrap_or(TIMEOUT)
            .clamp(0.0, TIMEOUT);
        let Some(status) = child.wait_timeout(Duration::from_secs_f64(seconds))? else {
            stop(&mut child)?;
            return Ok(Answer::Failed(format!("gives no answer in {seconds} s")));
        };
        Ok(answer(status, &start_of(&output)?, &start_of(&errors)?))
    }

    fn command(&self) -> Command {
        let handler = &self.hook.handler;
        let mut command;
        if handler.args.is_some() || self.pinned.is_some() {
            command = Command::new(self.pinned.clone().unwrap_or_else(|| self.program().into()));
            command.args(self.hook.wiring.arguments.iter().map(|it| self.expand(it)));
        } else {
            command = Command::new(SHELL);
            command.arg("-c").args(&handler.command);
        }
        command
            .current_dir(self.project)
            .env_remove(PLUGIN_VARIABLE)
            .envs(self.variables());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command
    }

    fn variables(&self) -> impl Iterator<Item = (&str, &Path)> {
        let root = self.hook.plugin_root.as_deref();
        let root = root.map(|root| (PLUGIN_VARIABLE, root));
        root.into_iter().chain([(PROJECT_VARIABLE, self.project)])
    }

    fn expand(&self, word: &str) -> String {
        // Only a shell knows `~` and `$HOME`.
        let home = env::home_dir().filter(|_| self.hook.handler.args.is_none());
        let word = match word.strip_prefix("~/") {
            Some(rest) if home.is_some() => format!("$HOME/{rest}"),
            _ => word.to_owned(),
        };
        let home = home.as_deref().map(|home| ("HOME", home));
        self.variables()
            .chain(home)
            .fold(word, |word, (name, folder)| {
                wiring::expand(&word, name, &folder.to_string_lossy())
            })
    }
}

fn stop(child: &mut Child) -> io::Result<()> {
    // Behind a shell or the launcher, the gate is a grandchild.
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    }
    child.kill()?;
    child.wait().map(drop)
}

fn start_of(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(MAX_OUTPUT_BYTES)
        .read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn answer(status: ExitStatus, output: &str, errors: &str) -> Answer {
    let json: Value = serde_json::from_str(output).unwrap_or_default();
    let decision = json.pointer("/hookSpecificOutput/permissionDecision");
    let reason = errors.lines().next().unwrap_or("it gives no reason");
    match decision.and_then(Value::as_str) {
        _ if status.code() == Some(FAILURE.into()) => Answer::Deny(reason.to_owned()),
        _ if !status.success() => Answer::Failed(format!("fails ({status}): {reason}")),
        Some("deny") => Answer::Deny(reason.to_owned()),
        Some("ask") => Answer::Ask,
        _ if output.trim().is_empty() => Answer::Pass,
        _ => Answer::Failed("prints what is no answer of ours".to_owned()),
    }
}
