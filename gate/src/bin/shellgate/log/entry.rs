//! One line of the log. Programs depend on these fields, so they may be added to and not changed.

use std::fmt::Write;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use shellgate::{Denial, Ground, Request, Shell};

use crate::hosts::{Action, Call};
use crate::terminal::shell_name;

pub(super) const VERSION: u64 = 1;

/// How each line begins. A quote inside a string is escaped, so this occurs nowhere else in it.
pub(super) const OPENING: &[u8] = br#"{"version":"#;

const MAX_COMMAND_BYTES: usize = 4096;
const MAX_FIELD_BYTES: usize = 1024;

#[derive(Deserialize, Serialize)]
pub(crate) struct Entry {
    version: u64,
    pub(super) time: String,
    pub(super) verdict: String,
    pub(super) ground: String,
    pub(super) cause: String,
    pub(super) file: Option<String>,
    pub(super) shell: Option<String>,
    pub(super) command: Option<String>,
    pub(super) truncated: bool,
    pub(super) folder: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) backstop: bool,
}

impl Entry {
    pub(crate) fn denial(denial: &Denial, call: &Call) -> Self {
        Self {
            ground: denial.ground.to_string(),
            file: denial.file.as_deref().map(field),
            ..Self::bad_input(&denial.cause, Some(call))
        }
    }

    pub(crate) fn question(denial: &Denial, call: &Call) -> Self {
        Self {
            verdict: "ask".to_owned(),
            ..Self::denial(denial, call)
        }
    }

    /// There is no `call` if the payload could not be read.
    pub(crate) fn bad_input(cause: &str, call: Option<&Call>) -> Self {
        let command = call.map(|call| as_command(&call.action));
        Self {
            version: VERSION,
            time: now(),
            verdict: "deny".to_owned(),
            ground: Ground::Input.to_string(),
            cause: field(cause),
            file: None,
            shell: call.map(|call| shell_name(call.action.request().shell).to_owned()),
            command: command.as_deref().map(|it| cut(it, MAX_COMMAND_BYTES)),
            truncated: command.is_some_and(|it| it.len() > MAX_COMMAND_BYTES),
            folder: call.and_then(|call| call.folder.as_deref()).map(field),
            backstop: false,
        }
    }

    pub(crate) fn command(&self) -> Option<&str> {
        self.command.as_deref()
    }

    /// The command to decide again, if all of it was logged.
    pub(super) fn request(&self) -> Option<Request<'_>> {
        let shell = match self.shell.as_deref()? {
            "powershell" => Shell::PowerShell,
            "bash" => Shell::Bash,
            _ => return None,
        };
        let command = self.command().filter(|_| !self.truncated)?;
        Some(Request::new(shell, command))
    }

    pub(crate) fn of_backstop(self) -> Self {
        Self {
            backstop: true,
            ..self
        }
    }
}

/// Version 1 shows every tool call as the command that would do the same.
fn as_command(action: &Action) -> String {
    match action {
        Action::Command(_, command) | Action::Perhaps(_, command) | Action::Guess(_, command) => {
            command.clone()
        }
        Action::Edit(path) => format!(": > '{}'", path.replace('\'', r"'\''")),
        Action::Program(program, arguments) => format!("{program} {}", arguments.join(" ")),
    }
}

fn field(text: &str) -> String {
    cut(text, MAX_FIELD_BYTES)
}

fn cut(text: &str, limit: usize) -> String {
    text.split_at(text.floor_char_boundary(limit)).0.to_owned()
}

/// A wrong clock must not panic, as `to_string` would before 1970 and after 9999.
fn now() -> String {
    let mut text = String::new();
    let time = SystemTime::now().max(UNIX_EPOCH);
    _ = write!(text, "{}", humantime::format_rfc3339_seconds(time));
    text
}
