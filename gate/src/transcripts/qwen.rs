//! Qwen's chats: Claude Code's envelope around messages in Gemini's form. A subagent's file has the
//! same records.

use super::json_lines::Record;
use super::session::{Session, Tool};
use super::{Logged, Reader};

pub(super) const READER: Reader = Reader {
    name: "a Qwen chat",
    owns,
    calls,
};

fn owns(record: &Record<'_>) -> bool {
    record.has("sessionId") && record.object("message").is_some_and(|it| it.has("parts"))
}

fn calls(record: &Record<'_>, session: &mut Session) -> Vec<Logged> {
    session.note_folder(record);
    let message = record.object("message");
    let message = message.filter(|_| record.is("type", "assistant"));
    let parts = message.iter().flat_map(|it| it.records("parts"));
    parts.filter_map(|part| call(&part, session)).collect()
}

fn call(part: &Record<'_>, session: &Session) -> Option<Logged> {
    let call = part.object("functionCall")?;
    let name = call.text("name");
    let name = name.filter(|it| matches!(it.as_str(), "run_shell_command" | "monitor"))?;
    let tool = Tool {
        name: &name,
        shell: None,
        folder: Some("directory"),
    };
    session.call(&tool, &call, "args")
}
