//! Codex's rollouts. Its tools do not name a shell, so that is gathered from earlier records.

use std::path::Path;

use super::json_lines::Record;
use super::{Command, Placed, SeenCalls, argv, javascript};
use crate::verdict::Shell;

pub(super) fn owns(record: &Record<'_>) -> bool {
    match record.text("type").as_deref() {
        Some("session_meta" | "turn_context" | "response_item" | "event_msg" | "compacted") => {
            record.has("payload")
        }
        // Early releases wrote response items bare, between `record_type` lines.
        Some("function_call" | "local_shell_call") => true,
        Some("message") => record.has("role") && record.has("content"),
        _ => record.has("record_type"),
    }
}

#[derive(Default)]
pub(super) struct Session {
    /// The user's shell, as the latest environment context names it.
    shell: Option<String>,
    pub(super) folder: Option<String>,
}

impl Session {
    pub(super) fn calls(&mut self, record: &Record<'_>, seen: &mut SeenCalls) -> Vec<Placed> {
        let payload: Option<Record<'_>> = record.get("payload");
        let item = payload.as_ref().unwrap_or(record);
        match record.text("type").unwrap_or_default().as_str() {
            "session_meta" => {
                *self = Self::default();
                self.note_folder(item);
            }
            "turn_context" => self.note_folder(item),
            "message" | "response_item" if item.has("role") => self.note_shell(item),
            "response_item" | "function_call" | "local_shell_call" => {
                let calls = self.calls_of_item(item);
                // Some model providers number their calls anew in each turn.
                let id = item.text("call_id").map(|id| format!("{id} {calls:?}"));
                if !calls.is_empty() && seen.is_new(id) {
                    return calls;
                }
            }
            _ => {}
        }
        Vec::new()
    }

    fn note_folder(&mut self, context: &Record<'_>) {
        if let Some(folder) = context.text("cwd").filter(|it| !it.is_empty()) {
            self.folder = Some(folder);
        }
    }

    /// A call may name a folder of its own, which starts in the session's.
    fn folder_of(&self, own: Option<String>) -> Option<String> {
        match (&self.folder, own.filter(|it| !it.is_empty())) {
            (Some(folder), Some(own)) if !is_of_windows(&own) => {
                Some(Path::new(folder).join(own).to_string_lossy().into_owned())
            }
            (folder, own) => own.or_else(|| folder.clone()),
        }
    }

    fn note_shell(&mut self, message: &Record<'_>) {
        if message.text("role").as_deref() == Some("assistant") {
            return;
        }
        for text in message.records("content").filter_map(|it| it.text("text")) {
            let context = text.trim_start().strip_prefix("<environment_context>");
            let shell = context.and_then(|it| it.split_once("<shell>")?.1.split_once("</shell>"));
            if let Some((shell, _)) = shell {
                self.shell = Some(shell.trim().to_owned());
            }
        }
    }

    fn calls_of_item(&self, item: &Record<'_>) -> Vec<Placed> {
        let kind = item.text("type").unwrap_or_default();
        let tool = item.text("name").unwrap_or_else(|| kind.clone());
        let calls = match (kind.as_str(), tool.as_str()) {
            ("function_call", "exec_command") => vec![self.function_call(item, "cmd")],
            ("function_call", "shell_command" | "shell" | "container.exec") => {
                vec![self.function_call(item, "command")]
            }
            ("local_shell_call", _) => {
                vec![self.call(item.required("action"), "command")]
            }
            ("custom_tool_call", "exec") => self.script_calls(item),
            _ => Vec::new(),
        };
        let explain = |cause| format!("a call of {tool:.40} cannot be read: {cause}");
        let calls = calls.into_iter();
        calls
            .map(|(command, folder)| (command.map_err(explain), folder))
            .collect()
    }

    fn function_call(&self, item: &Record<'_>, field: &str) -> Placed {
        match item.required::<String>("arguments") {
            Ok(arguments) => self.call(Record::parse(&arguments), field),
            Err(cause) => (Err(cause), None),
        }
    }

    fn script_calls(&self, item: &Record<'_>) -> Vec<Placed> {
        let calls = match item.required::<String>("input") {
            Ok(script) => javascript::exec_commands(&script),
            Err(cause) => vec![Err(cause)],
        };
        let place = |call: Result<javascript::ExecCommand, String>| match call {
            Ok(it) => (
                self.text_call(it.shell.as_deref(), it.cmd),
                self.folder_of(it.workdir),
            ),
            Err(cause) => (Err(cause), None),
        };
        calls.into_iter().map(place).collect()
    }

    fn call(&self, arguments: Result<Record<'_>, String>, field: &str) -> Placed {
        let own = |it: &Record<'_>| it.text("workdir").or_else(|| it.text("working_directory"));
        let folder = self.folder_of(arguments.as_ref().ok().and_then(own));
        (arguments.and_then(|it| self.command(&it, field)), folder)
    }

    fn command(&self, arguments: &Record<'_>, field: &str) -> Command {
        match arguments.get::<Vec<String>>(field) {
            Some(words) => argv::command(&words, self.default_shell()),
            None => self.text_call(
                arguments.text("shell").as_deref(),
                arguments.required(field)?,
            ),
        }
    }

    fn text_call(&self, program: Option<&str>, text: String) -> Command {
        let program = program.filter(|it| !it.is_empty());
        match program.or(self.shell.as_deref()) {
            Some(program) => argv::text_in(program, text, self.default_shell()),
            None => Ok((self.default_shell(), text)),
        }
    }

    fn default_shell(&self) -> Shell {
        match self.shell.as_deref().and_then(argv::shell_named) {
            Some(shell) => shell,
            None if self.folder.as_deref().is_some_and(is_of_windows) => Shell::PowerShell,
            None => Shell::Bash,
        }
    }
}

fn is_of_windows(folder: &str) -> bool {
    matches!(folder.as_bytes(), [_, b':', ..] | [b'\\', b'\\', ..])
}
