//! Session logs. Each record is recognised by itself, so logs of both agents may share a pipe.

mod argv;
mod claude;
mod codex;
mod javascript;

use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_128;

use crate::case_file::CaseFile;
use crate::json_lines::{Format, Reading};
use crate::record::Record;
use crate::{Case, Origin, Place, Shell};

/// The shell and the text of a call, or why they cannot be read.
type Call = Result<(Shell, String), String>;

#[derive(Default)]
pub(crate) struct SessionLog {
    seen: SeenCalls,
    codex: codex::Session,
}

impl Format for SessionLog {
    const NAME: &str = "a Claude Code transcript or a Codex rollout";

    fn read(&mut self, record: &Record<'_>, place: &Place) -> Reading {
        let calls = if codex::owns(record) {
            self.codex.calls(record, &mut self.seen)
        } else if claude::owns(record) {
            claude::calls(record, &mut self.seen)
        } else if record.has("shell") && record.has("command") && !record.has("type") {
            return Reading::Foreign(CaseFile::NAME.to_owned());
        } else {
            return Reading::Unknown;
        };
        let case = |(shell, command)| Case::new(shell, command, Origin::Recorded(place.clone()));
        Reading::Own(calls.into_iter().map(|call| call.map(case)).collect())
    }
}

/// The kind of log that a record comes from, if any.
pub(crate) fn format_of(record: &Record<'_>) -> Option<&'static str> {
    if codex::owns(record) {
        Some("a Codex rollout")
    } else {
        claude::owns(record).then_some("a Claude Code transcript")
    }
}

/// The ids of a file's calls, as hashes so that each takes the same small space.
#[derive(Default)]
struct SeenCalls(HashSet<u128>);

impl SeenCalls {
    fn is_new(&mut self, id: Option<String>) -> bool {
        id.is_none_or(|id| id.is_empty() || self.0.insert(xxh3_128(id.as_bytes())))
    }
}
