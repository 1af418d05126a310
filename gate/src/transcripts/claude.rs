//! Claude Code's transcripts. A subagent's file has the same records.

use super::json_lines::Record;
use super::{Command, Placed, SeenCalls};
use crate::verdict::Shell;

pub(super) fn owns(record: &Record<'_>) -> bool {
    match record.text("type").as_deref() {
        Some("assistant" | "user") if record.has("message") => true,
        Some("summary" | "file-history-snapshot" | "queue-operation") => true,
        Some(_) => record.has("sessionId"),
        None => false,
    }
}

/// Only assistant records count: progress and `call-started` records repeat their calls.
pub(super) fn calls(record: &Record<'_>, seen: &mut SeenCalls) -> Vec<Placed> {
    if record.text("type").as_deref() != Some("assistant") {
        return Vec::new();
    }
    let message: Option<Record<'_>> = record.get("message");
    let blocks = message.iter().flat_map(|it| it.records("content"));
    let commands = blocks.filter_map(|block| call(&block, seen));
    commands.map(|it| (it, folder(record))).collect()
}

pub(super) fn folder(record: &Record<'_>) -> Option<String> {
    record.text("cwd").filter(|it| !it.is_empty())
}

fn call(block: &Record<'_>, seen: &mut SeenCalls) -> Option<Command> {
    block.text("type").filter(|kind| kind == "tool_use")?;
    let tool = block.text("name")?;
    let shell = match tool.as_str() {
        "Bash" | "Monitor" => Shell::Bash,
        "PowerShell" => Shell::PowerShell,
        _ => return None,
    };
    // A sound log has calls without a command: those that failed validation, and a Monitor that
    // watches a socket.
    let input = block.required::<Record<'_>>("input");
    let command = input.and_then(|it| it.optional("command")).transpose()?;
    seen.is_new(block.text("id")).then(|| match command {
        Ok(command) => Ok((shell, command)),
        Err(cause) => Err(format!("a call of {tool} cannot be read: {cause}")),
    })
}
