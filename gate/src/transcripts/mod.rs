//! The shell calls in agents' session logs. Only the `shellgate` command and the lab use this, and
//! it is no part of the stable interface.
//!
//! Each record is recognised by itself, so logs of several agents may share a pipe. A call counts
//! whether or not it was allowed to run.

mod argv;
mod claude;
mod codex;
mod copies;
mod copilot;
mod cursor;
mod files;
mod gemini;
mod javascript;
pub mod json_lines;
mod opencode;
mod pi;
mod qwen;
mod session;

use std::path::Path;

use crate::verdict::Shell;
pub use copies::without_copies;
pub use files::{logs_of, read, read_sessions};
use json_lines::{Format, Reading, Record};
use session::Session;

/// A command that an agent gave to a shell.
#[derive(Debug)]
pub struct Call {
    /// The shell that it was meant for.
    pub shell: Shell,
    /// Its text.
    pub command: String,
    /// Where it was to run, in the spelling of the system that wrote the log.
    pub folder: Option<String>,
    /// The first folder that the log names, in which the session began.
    pub project: Option<String>,
    /// What it shares with its copies in other logs, if the log gives it an id.
    mark: Option<u64>,
}

/// The shell and the text of a call, or why they cannot be read.
type Command = Result<(Shell, String), String>;

/// A command, and the folder that its record names.
type Placed = (Command, Option<String>);

/// A call, and its id.
type Logged = (Placed, Option<String>);

/// One agent's kind of JSON Lines.
struct Reader {
    name: &'static str,
    owns: fn(&Record<'_>) -> bool,
    calls: fn(&Record<'_>, &mut Session) -> Vec<Logged>,
}

/// Qwen copies Claude Code's envelope, so it is asked before.
const READERS: &[Reader] = &[
    codex::READER,
    qwen::READER,
    claude::READER,
    gemini::READER,
    copilot::READER,
    pi::READER,
    cursor::READER,
];

/// The format of every agent that logs in JSON Lines.
#[derive(Default)]
pub struct SessionLog {
    session: Session,
    project: Option<String>,
}

impl Format for SessionLog {
    type Value = Call;

    const NAME: &str = "an agent's session log";
    const ENDINGS: &[&str] = &[".jsonl", ".jsonl.zst"];

    fn of_file(path: &Path) -> Self {
        let mut log = Self::default();
        log.session.gemini_project = gemini::project_of(path);
        log.session.is_cursor_on_windows = cursor::is_from_windows(path);
        log
    }

    fn read(&mut self, record: &Record<'_>) -> Reading<Call> {
        let Some(reader) = reader_of(record) else {
            return foreign(record);
        };
        let calls = (reader.calls)(record, &mut self.session);
        self.project = self.project.take().or_else(|| self.session.folder.clone());
        let call = |it| call(it, record, self.project.clone());
        Reading::Own(calls.into_iter().map(call).collect())
    }
}

/// The kind of log that a record comes from, if any.
#[must_use]
pub fn format_of(record: &Record<'_>) -> Option<&'static str> {
    reader_of(record).map(|it| it.name)
}

fn reader_of(record: &Record<'_>) -> Option<&'static Reader> {
    READERS.iter().find(|it| (it.owns)(record))
}

fn foreign(record: &Record<'_>) -> Reading<Call> {
    if !record.has("shell") || !record.has("command") || record.has("type") {
        Reading::Unknown
    } else if record.has("verdict") && record.has("time") {
        Reading::Foreign("shellgate's own log".to_owned())
    } else {
        Reading::Foreign("a case file".to_owned())
    }
}

fn call(
    ((command, folder), id): Logged,
    record: &Record<'_>,
    project: Option<String>,
) -> Result<Call, String> {
    command.map(|(shell, command)| Call {
        mark: id.and_then(|id| copies::mark(&id, &command, record)),
        shell,
        command,
        folder,
        project,
    })
}
