//! Gemini's chats. A message is written again whenever one of its calls changes state.

use std::fs;
use std::path::{self, Path};

use super::json_lines::Record;
use super::session::{Session, Tool};
use super::{Logged, Reader};

pub(super) const READER: Reader = Reader {
    name: "a Gemini chat",
    owns,
    calls,
};

const SHELL: Tool<'_> = Tool {
    name: "run_shell_command",
    shell: None,
    folder: Some("dir_path"),
};

/// Longer than any path.
const MAX_MARKER_BYTES: u64 = 1 << 16;

fn owns(record: &Record<'_>) -> bool {
    let is_message = matches!(record.text("type").as_deref(), Some("user" | "gemini"));
    is_message && record.has("id") && record.has("content")
        || record.has("projectHash")
        || record.has("$set")
}

/// A chat holds only a hash of its project. The path is in a file beside the folder `chats`, in
/// which a subagent's chat lies one level down.
pub(super) fn project_of(log: &Path) -> Option<String> {
    let log = path::absolute(log).ok()?;
    let chats = log.ancestors().take(3).find(|it| it.ends_with("chats"))?;
    let marker = chats.with_file_name(".project_root");
    let metadata = marker.metadata().ok();
    metadata.filter(|it| it.is_file() && it.len() <= MAX_MARKER_BYTES)?;
    let project = fs::read_to_string(marker).ok()?;
    Some(project.trim().to_owned()).filter(|it| !it.is_empty())
}

fn calls(record: &Record<'_>, session: &mut Session) -> Vec<Logged> {
    if record.has("projectHash") {
        let folders: Vec<String> = record.get("directories").unwrap_or_default();
        let project = session.gemini_project.clone();
        session.folder = project.or_else(|| folders.into_iter().next());
    }
    // An update may restate the whole history.
    let update = record.object("$set");
    let restated = update.as_ref().unwrap_or(record).records("messages");
    let mut calls = calls_of(record, session);
    calls.extend(restated.flat_map(|it| calls_of(&it, session)));
    calls
}

fn calls_of(message: &Record<'_>, session: &mut Session) -> Vec<Logged> {
    if session.folder.is_none() && message.is("type", "user") {
        session.folder = workspace(message);
    }
    let calls = message.records("toolCalls");
    let calls = calls.filter(|it| it.is("name", SHELL.name));
    let read = |record: Record<'_>| {
        let call = session.call(&SHELL, &record, "args")?;
        session.is_new(record.text("id")).then_some(call)
    };
    calls.filter_map(read).collect()
}

/// A chat that was moved or piped still has the folders that the model was told of.
fn workspace(message: &Record<'_>) -> Option<String> {
    let text = message.records("content").next()?.text("text")?;
    let context = text.strip_prefix("<session_context>")?;
    let (_, list) = context.split_once("**Workspace Directories:**")?;
    let first = list.trim_start().lines().next()?;
    first.strip_prefix("- ").map(str::to_owned)
}
