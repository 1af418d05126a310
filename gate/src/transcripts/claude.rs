//! Claude Code's transcripts. A subagent's file has the same records.

use super::json_lines::Record;
use super::session::{Session, Tool, cwd};
use super::{Logged, Reader};
use crate::verdict::Shell;

pub(super) const READER: Reader = Reader {
    name: "a Claude Code transcript",
    owns,
    calls,
};

fn owns(record: &Record<'_>) -> bool {
    match record.text("type").as_deref() {
        Some("assistant" | "user") if record.has("message") => true,
        Some("summary" | "file-history-snapshot" | "queue-operation") => true,
        Some(_) => record.has("sessionId"),
        None => false,
    }
}

/// Only assistant records count: progress and `call-started` records repeat their calls.
fn calls(record: &Record<'_>, session: &mut Session) -> Vec<Logged> {
    session.folder = cwd(record);
    if !record.is("type", "assistant") {
        return Vec::new();
    }
    let message = record.object("message");
    let blocks = message.iter().flat_map(|it| it.records("content"));
    blocks.filter_map(|block| call(&block, session)).collect()
}

fn call(block: &Record<'_>, session: &mut Session) -> Option<Logged> {
    let name = block
        .text("name")
        .filter(|_| block.is("type", "tool_use"))?;
    let shell = match name.as_str() {
        "Bash" | "Monitor" => Shell::Bash,
        "PowerShell" => Shell::PowerShell,
        _ => return None,
    };
    let tool = Tool {
        name: &name,
        shell: Some(shell),
        folder: None,
    };
    let call = session.call(&tool, block, "input")?;
    session.is_new(block.text("id")).then_some(call)
}
