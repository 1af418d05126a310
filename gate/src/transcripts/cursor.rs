//! Cursor's transcripts, as public examples show them: the format is not documented, and no client
//! was run. They name neither the session's folder nor a shell, and calls have no ids.

use std::path::Path;

use super::json_lines::Record;
use super::session::{Session, Tool};
use super::{Logged, Reader};
use crate::verdict::Shell;

pub(super) const READER: Reader = Reader {
    name: "a Cursor transcript",
    owns,
    calls,
};

fn owns(record: &Record<'_>) -> bool {
    record.has("role") && record.has("message") && !record.has("type")
}

/// A project's folder is named after its path, so `c-Users-you-app` comes from a drive.
pub(super) fn is_from_windows(log: &Path) -> bool {
    let transcripts = log.ancestors().find(|it| it.ends_with("agent-transcripts"));
    let name = transcripts.and_then(|it| it.parent()?.file_name());
    let name = name.unwrap_or_default().as_encoded_bytes();
    matches!(name, [drive, b'-', ..] if drive.is_ascii_alphabetic())
}

fn calls(record: &Record<'_>, session: &mut Session) -> Vec<Logged> {
    // In a pipe, the folder would be that of another agent's log.
    session.folder = None;
    let tool = Tool {
        name: "Shell",
        shell: session.is_cursor_on_windows.then_some(Shell::PowerShell),
        folder: Some("working_directory"),
    };
    let message = record.object("message");
    let blocks = message.iter().flat_map(|it| it.records("content"));
    blocks
        .filter(|it| it.is("type", "tool_use") && it.is("name", tool.name))
        .filter_map(|it| session.call(&tool, &it, "input"))
        .collect()
}
