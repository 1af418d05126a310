//! Starts a hook as Claude Code does, and reads its answer as Claude Code would. The command in
//! the payload is never run.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use serde_json::{Value, json};

use crate::FAILURE;
use crate::doctor::{self, Answer};
use crate::hosts::claude::installed::Installed;
use crate::hosts::claude::protocol::SCRIPT_VARIABLE;
use crate::hosts::claude::settings::wiring::{PLUGIN_COMMAND, PLUGIN_VARIABLE, TIMEOUT};
use crate::places;

/// On Windows, Claude Code takes the one in Git Bash.
const SHELL: &str = if cfg!(windows) { "sh" } else { "/bin/sh" };

const POWERSHELL_OPTIONS: &str = "-NoProfile -NonInteractive -ExecutionPolicy Bypass -Command";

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
        self.hook.expand(&self.hook.wiring.program, self.project)
    }

    /// The same for the value of its `--policy`.
    pub(super) fn policy(&self) -> Option<String> {
        self.hook.policy(self.project)
    }

    pub(super) fn ask(&self, command: &str) -> io::Result<Answer> {
        let payload = json!({
            "hook_event_name": "PreToolUse",
            "cwd": self.project.to_string_lossy(),
            "tool_name": "Bash",
            "tool_input": { "command": command },
        });
        let seconds = self.hook.handler.timeout.unwrap_or(TIMEOUT);
        let seconds = seconds.clamp(0.0, TIMEOUT);
        doctor::run_hook(self.command(), &payload.to_string(), seconds, None, answer)
    }

    /// Announces a session, which is to write `script` and keep its files in `state`.
    pub(super) fn start_session(&self, script: &Path, state: &Path) -> io::Result<Answer> {
        let payload = json!({
            "hook_event_name": "SessionStart",
            "source": "startup",
            "cwd": self.project.to_string_lossy(),
        });
        let mut command = self.command();
        command.env(SCRIPT_VARIABLE, script);
        doctor::run_hook(command, &payload.to_string(), TIMEOUT, Some(state), answer)
    }

    /// What runs the plugin's hook where there is no Git Bash.
    fn powershell(&self) -> Option<&'static str> {
        let has = |program| places::locate(program, self.project).is_some();
        let is_plugin = self.hook.handler.command.as_deref() == Some(PLUGIN_COMMAND);
        (cfg!(windows) && is_plugin && !has(SHELL))
            .then(|| if has("pwsh") { "pwsh" } else { "powershell" })
    }

    fn command(&self) -> Command {
        let handler = &self.hook.handler;
        let mut command;
        if handler.args.is_some() || self.pinned.is_some() {
            command = Command::new(self.pinned.clone().unwrap_or_else(|| self.program().into()));
            let arguments = self.hook.wiring.arguments.iter();
            command.args(arguments.map(|it| self.hook.expand(it, self.project)));
        } else if let Some(powershell) = self.powershell() {
            command = Command::new(powershell);
            command.args(POWERSHELL_OPTIONS.split(' '));
            command.args(&handler.command);
        } else {
            command = Command::new(SHELL);
            command.arg("-c").args(&handler.command);
        }
        command
            .current_dir(self.project)
            .env_remove(PLUGIN_VARIABLE)
            .envs(self.hook.variables(self.project));
        command
    }
}

/// A decision in JSON counts whatever the exit code, but only if it names its event.
fn answer(status: ExitStatus, output: &str, errors: &str) -> Answer {
    let json: Value = serde_json::from_str(output).unwrap_or_default();
    let field = |name| json.get("hookSpecificOutput")?.get(name)?.as_str();
    let is_named = field("hookEventName") == Some("PreToolUse");
    let reason = errors.lines().next().or(field("permissionDecisionReason"));
    let reason = reason.unwrap_or("it gives no reason");
    match (status.code(), field("permissionDecision")) {
        (Some(code), _) if code == i32::from(FAILURE) => Answer::Deny(reason.to_owned()),
        (Some(_), Some("deny")) if is_named => Answer::Deny(reason.to_owned()),
        (Some(_), Some("ask")) if is_named => Answer::Ask,
        _ if !status.success() => Answer::Failed(format!("fails ({status}): {reason}")),
        _ if output.trim().is_empty() => Answer::Pass,
        (_, Some(_)) if !is_named => Answer::Failed("answers without its event's name".to_owned()),
        _ => Answer::Failed("prints what is no answer of ours".to_owned()),
    }
}
