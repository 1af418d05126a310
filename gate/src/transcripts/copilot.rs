//! Copilot's events. Those of subagents are in the same file.

use super::json_lines::Record;
use super::session::{Session, Tool};
use super::{Logged, Reader};

pub(super) const READER: Reader = Reader {
    name: "a Copilot session",
    owns,
    calls,
};

fn owns(record: &Record<'_>) -> bool {
    let kind = record.text("type").unwrap_or_default();
    let family = kind.split_once('.').unwrap_or_default().0;
    matches!(family, "session" | "user" | "assistant" | "tool") && record.has("data")
}

fn calls(record: &Record<'_>, session: &mut Session) -> Vec<Logged> {
    let event = record.text("type").zip(record.object("data"));
    let call = event.and_then(|(kind, data)| read(&kind, &data, session));
    call.into_iter().collect()
}

fn read(kind: &str, data: &Record<'_>, session: &mut Session) -> Option<Logged> {
    match kind {
        "session.start" | "session.resume" => session.note_folder(&data.object("context")?),
        "session.context_changed" => session.note_folder(data),
        // It is written before the hooks are asked, so a blocked call has one too.
        "tool.execution_start" => return call(data, session),
        _ => {}
    }
    None
}

fn call(data: &Record<'_>, session: &Session) -> Option<Logged> {
    let name = data.text("toolName")?;
    let tool = Tool::named_for_shell(&name)?;
    let (call, _) = session.call(&tool, data, "arguments")?;
    Some((call, data.text("toolCallId")))
}
