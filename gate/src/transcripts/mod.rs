//! The shell calls in agents' session logs. Only the `shellgate` command and the lab use this, and
//! it is no part of the stable interface.
//!
//! Each record is recognised by itself, so logs of both agents may share a pipe.

mod argv;
mod claude;
mod codex;
mod javascript;
pub mod json_lines;

use std::collections::HashSet;
use std::hash::BuildHasher;

use crate::verdict::Shell;
use json_lines::{Format, Reading, Record};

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
}

/// The shell and the text of a call, or why they cannot be read.
type Command = Result<(Shell, String), String>;

/// A command, and the folder that its record names.
type Placed = (Command, Option<String>);

/// The format of Claude Code's transcripts and Codex's rollouts.
#[derive(Default)]
pub struct SessionLog {
    seen: SeenCalls,
    codex: codex::Session,
    project: Option<String>,
}

impl Format for SessionLog {
    type Value = Call;

    const NAME: &str = "a Claude Code transcript or a Codex rollout";
    const ENDINGS: &[&str] = &[".jsonl", ".jsonl.zst"];

    fn read(&mut self, record: &Record<'_>) -> Reading<Call> {
        let (calls, folder) = if codex::owns(record) {
            let calls = self.codex.calls(record, &mut self.seen);
            (calls, self.codex.folder.clone())
        } else if claude::owns(record) {
            (
                claude::calls(record, &mut self.seen),
                claude::folder(record),
            )
        } else if record.has("shell") && record.has("command") && !record.has("type") {
            let is_denial = record.has("verdict") && record.has("time");
            let format = if is_denial {
                "shellgate's own log"
            } else {
                "a case file"
            };
            return Reading::Foreign(format.to_owned());
        } else {
            return Reading::Unknown;
        };
        self.project = self.project.take().or(folder);
        let call = |(command, folder): Placed| {
            command.map(|(shell, command)| Call {
                shell,
                command,
                folder,
                project: self.project.clone(),
            })
        };
        Reading::Own(calls.into_iter().map(call).collect())
    }
}

/// The kind of log that a record comes from, if any.
#[must_use]
pub fn format_of(record: &Record<'_>) -> Option<&'static str> {
    if codex::owns(record) {
        Some("a Codex rollout")
    } else {
        claude::owns(record).then_some("a Claude Code transcript")
    }
}

/// The ids of a file's calls, as hashes so that each takes the same small space.
#[derive(Default)]
struct SeenCalls(HashSet<u64>);

impl SeenCalls {
    fn is_new(&mut self, id: Option<String>) -> bool {
        id.is_none_or(|id| id.is_empty() || self.0.insert(self.0.hasher().hash_one(id)))
    }
}
