//! pi's sessions. A file is a tree of entries, and the calls of every branch count.

use super::json_lines::Record;
use super::session::{Session, Tool, cwd};
use super::{Logged, Reader};

pub(super) const READER: Reader = Reader {
    name: "a pi session",
    owns,
    calls,
};

fn owns(record: &Record<'_>) -> bool {
    match record.text("type").as_deref() {
        Some("session") => record.has("id") && record.has("cwd"),
        Some("message") => record.has("message"),
        _ => false,
    }
}

fn calls(record: &Record<'_>, session: &mut Session) -> Vec<Logged> {
    if record.is("type", "session") {
        session.folder = cwd(record);
    }
    let Some(message) = record.object("message") else {
        return Vec::new();
    };
    let blocks = message.records("content");
    let own = blocks.filter(|it| it.is("type", "toolCall"));
    // The calls that a script or another tool made are listed with its result.
    let nested = message.object("nestedCalls");
    let nested = nested.iter().flat_map(|it| it.records("calls"));
    let calls = own.chain(nested);
    calls.filter_map(|it| call(&it, session)).collect()
}

fn call(block: &Record<'_>, session: &Session) -> Option<Logged> {
    let name = block.text("name")?;
    let tool = Tool::named_for_shell(&name)?;
    session.call(&tool, block, "arguments")
}
