//! What the earlier records of a log have told, and the steps that all readers share.

use std::collections::HashSet;
use std::hash::BuildHasher;

use super::json_lines::Record;
use super::{Logged, codex};
use crate::verdict::Shell;

#[derive(Default)]
pub(super) struct Session {
    /// Where a call runs unless it names a folder.
    pub(super) folder: Option<String>,
    /// The ids of calls, as hashes so that each takes the same small space.
    seen: HashSet<u64>,
    pub(super) codex: codex::Rollout,
    /// These two agents tell it only by where the file lies.
    pub(super) gemini_project: Option<String>,
    pub(super) is_cursor_on_windows: bool,
}

/// A tool that takes its text in `command`.
pub(super) struct Tool<'a> {
    pub(super) name: &'a str,
    /// `None` if the client chooses the shell and does not log it.
    pub(super) shell: Option<Shell>,
    /// The argument with which a call names a folder of its own.
    pub(super) folder: Option<&'static str>,
}

impl<'a> Tool<'a> {
    /// For a client that has one tool for each shell, and calls it by that shell's name.
    pub(super) fn named_for_shell(name: &'a str) -> Option<Self> {
        let shell = match name {
            "bash" => Shell::Bash,
            "powershell" => Shell::PowerShell,
            _ => return None,
        };
        Some(Self {
            name,
            shell: Some(shell),
            folder: None,
        })
    }
}

impl Session {
    pub(super) fn is_new(&mut self, id: Option<String>) -> bool {
        id.is_none_or(|id| id.is_empty() || self.seen.insert(self.seen.hasher().hash_one(id)))
    }

    pub(super) fn note_folder(&mut self, record: &Record<'_>) {
        self.folder = cwd(record).or(self.folder.take());
    }

    /// A call's own folder starts in the session's.
    pub(super) fn folder_of(&self, own: Option<String>) -> Option<String> {
        match (&self.folder, own.filter(|it| !it.is_empty())) {
            // The log may come from another system than this one.
            (Some(folder), Some(own)) if !is_of_windows(&own) && !own.starts_with('/') => Some(
                format!("{}/{own}", folder.strip_suffix('/').unwrap_or(folder)),
            ),
            (folder, own) => own.or_else(|| folder.clone()),
        }
    }

    /// The call whose arguments are in `field`. A sound log has calls without a command: those that
    /// failed validation or were cut short, and a monitor that watches a socket.
    pub(super) fn call(&self, tool: &Tool<'_>, record: &Record<'_>, field: &str) -> Option<Logged> {
        let read = |arguments: Record<'_>| {
            let Some(text) = arguments.optional("command")? else {
                return Ok(None);
            };
            let folder = self.folder_of(tool.folder.and_then(|it| arguments.text(it)));
            let shell = tool.shell.unwrap_or_else(|| usual_shell(folder.as_deref()));
            Ok(Some((Ok((shell, text)), folder)))
        };
        let call = record.required(field).and_then(read);
        let call = call.unwrap_or_else(|cause| Some((Err(unreadable(tool.name, &cause)), None)));
        Some((call?, record.text("id")))
    }
}

pub(super) fn cwd(record: &Record<'_>) -> Option<String> {
    record.text("cwd").filter(|it| !it.is_empty())
}

pub(super) fn unreadable(tool: &str, cause: &str) -> String {
    format!("a call of {tool:.40} cannot be read: {cause}")
}

/// The spelling of a folder shows which system wrote the log.
pub(super) fn usual_shell(folder: Option<&str>) -> Shell {
    if folder.is_some_and(is_of_windows) {
        Shell::PowerShell
    } else {
        Shell::Bash
    }
}

pub(super) fn is_of_windows(folder: &str) -> bool {
    matches!(folder.as_bytes(), [_, b':', ..] | [b'\\', b'\\', ..])
}
