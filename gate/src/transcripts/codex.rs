//! Codex's rollouts. A call is read from the model's request, which a blocked one has too. Its tools
//! do not name a shell, so that is gathered from earlier records.
//!
//! Newer releases also record each execution. That counts only if no request spelled it out, as when
//! a script computes its commands.

use std::collections::{HashMap, HashSet};
use std::mem;

use percent_encoding::percent_decode_str;

use super::json_lines::Record;
use super::session::{Session, is_of_windows, unreadable, usual_shell};
use super::{Command, Logged, Placed, Reader, argv, javascript};
use crate::verdict::Shell;

pub(super) const READER: Reader = Reader {
    name: "a Codex rollout",
    owns,
    calls,
};

const SCRIPT_TOOL: &str = "exec";

/// All that a script's output says of a call that a hook stopped.
const BLOCKED: &str = "blocked by PreToolUse hook";

#[derive(Default)]
pub(super) struct Rollout {
    /// The user's shell, as the latest environment context names it.
    shell: Option<String>,
    records_executions: bool,
    /// The ids of the requests that were counted.
    requests: HashSet<String>,
    /// How many executions of each text were counted in scripts. No id ties the two, and a slow
    /// command is recorded after its script has ended.
    literals: HashMap<String, usize>,
    /// The latest script's calls with computed arguments, until their executions tell more. Each
    /// has its text, if that is a literal.
    computed: Vec<(Option<String>, Placed)>,
}

fn owns(record: &Record<'_>) -> bool {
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

fn calls(record: &Record<'_>, session: &mut Session) -> Vec<Logged> {
    let payload = record.object("payload");
    let item = payload.as_ref().unwrap_or(record);
    let calls = read(record, item, session).into_iter();
    let id = || {
        item.text("call_id")
            .or_else(|| item.object("item")?.text("id"))
    };
    calls.map(|call| (call, id())).collect()
}

fn read(record: &Record<'_>, item: &Record<'_>, session: &mut Session) -> Vec<Placed> {
    match record.text("type").unwrap_or_default().as_str() {
        "session_meta" => {
            session.folder = None;
            session.note_folder(item);
            session.codex = Rollout {
                records_executions: item.is("history_mode", "paginated"),
                ..Rollout::default()
            };
        }
        "turn_context" => session.note_folder(item),
        "message" | "response_item" if item.has("role") => note_shell(item, session),
        "response_item" | "function_call" | "local_shell_call" => return requests(item, session),
        "event_msg" if item.is("type", "item_completed") => {
            let call = item.object("item").and_then(|it| execution(&it, session));
            return call.into_iter().collect();
        }
        _ => {}
    }
    Vec::new()
}

fn note_shell(message: &Record<'_>, session: &mut Session) {
    if message.is("role", "assistant") {
        return;
    }
    for text in message.records("content").filter_map(|it| it.text("text")) {
        let context = text.trim_start().strip_prefix("<environment_context>");
        let shell = context.and_then(|it| it.split_once("<shell>")?.1.split_once("</shell>"));
        if let Some((shell, _)) = shell {
            session.codex.shell = Some(shell.trim().to_owned());
        }
    }
}

fn requests(item: &Record<'_>, session: &mut Session) -> Vec<Placed> {
    let kind = item.text("type").unwrap_or_default();
    let tool = item.text("name").unwrap_or_else(|| kind.clone());
    let call = match (kind.as_str(), tool.as_str()) {
        ("function_call", "exec_command") => function_call(item, "cmd", session),
        ("function_call", "shell_command" | "shell" | "container.exec") => {
            function_call(item, "command", session)
        }
        ("local_shell_call", _) => call(item.required("action"), "command", session),
        ("custom_tool_call", SCRIPT_TOOL) => return script_calls(item, session),
        ("custom_tool_call_output", _) => return blocked_calls(item, session),
        _ => return Vec::new(),
    };
    session.codex.requests.extend(item.text("call_id"));
    // Some model providers number their calls anew in each turn.
    let id = item.text("call_id").map(|id| format!("{id} {call:?}"));
    let call = session.is_new(id).then(|| explained(&tool, call));
    call.into_iter().collect()
}

fn function_call(item: &Record<'_>, field: &str, session: &Session) -> Placed {
    match item.required::<String>("arguments") {
        Ok(arguments) => call(Record::parse(&arguments), field, session),
        Err(cause) => (Err(cause), None),
    }
}

fn call(arguments: Result<Record<'_>, String>, field: &str, session: &Session) -> Placed {
    let own = |it: &Record<'_>| it.text("workdir").or_else(|| it.text("working_directory"));
    let folder = session.folder_of(arguments.as_ref().ok().and_then(own));
    let command = arguments.and_then(|it| match it.get::<Vec<String>>(field) {
        Some(words) => argv::command(&words, default_shell(session)),
        None => text_call(it.text("shell").as_deref(), it.required(field)?, session),
    });
    (command, folder)
}

fn script_calls(item: &Record<'_>, session: &mut Session) -> Vec<Placed> {
    let script = match item.required::<String>("input") {
        Ok(script) => script,
        Err(cause) => return vec![explained(SCRIPT_TOOL, (Err(cause), None))],
    };
    if !session.is_new(item.text("call_id").map(|id| format!("{id} {script}"))) {
        return Vec::new();
    }
    session.codex.computed.clear();
    let mut calls = Vec::new();
    for call in javascript::exec_commands(&script) {
        let text = call.as_ref().ok().map(|it| it.cmd.clone());
        let is_literal = call.as_ref().is_ok_and(|it| it.is_literal);
        let call = match call {
            Ok(it) => (
                text_call(it.shell.as_deref(), it.cmd, session),
                session.folder_of(it.workdir),
            ),
            Err(cause) => (Err(cause), None),
        };
        let call = explained(SCRIPT_TOOL, call);
        if session.codex.records_executions && !is_literal {
            session.codex.computed.push((text, call));
        } else {
            calls.push(session.codex.count(text, call));
        }
    }
    calls
}

/// A blocked call has no execution, so what its script shows is all that will be known.
fn blocked_calls(output: &Record<'_>, session: &mut Session) -> Vec<Placed> {
    let parts = output.records("output").filter_map(|it| it.text("text"));
    let mut texts = parts.chain(output.text("output"));
    if session.codex.computed.is_empty() || !texts.any(|it| it.contains(BLOCKED)) {
        return Vec::new();
    }
    let calls = mem::take(&mut session.codex.computed).into_iter();
    calls
        .map(|(text, call)| session.codex.count(text, call))
        .collect()
}

fn execution(item: &Record<'_>, session: &mut Session) -> Option<Placed> {
    // No hook sees the user's own commands, or text for a program that is already running.
    let source = item.text("source").unwrap_or_default();
    if !item.is("type", "CommandExecution")
        || matches!(source.as_str(), "user_shell" | "unified_exec_interaction")
    {
        return None;
    }
    let id = item.text("id");
    let requests = &session.codex.requests;
    if id.as_ref().is_some_and(|it| requests.contains(it)) || !session.is_new(id) {
        return None;
    }
    let words = item.required::<Vec<String>>("command");
    if let Ok([.., text]) = words.as_deref()
        && session.codex.was_counted(text)
    {
        return None;
    }
    let command = words.and_then(|it| argv::command(&it, default_shell(session)));
    let folder = session.folder_of(item.text("cwd").map(path_of));
    Some(explained("CommandExecution", (command, folder)))
}

impl Rollout {
    fn count(&mut self, text: Option<String>, call: Placed) -> Placed {
        if let Some(text) = text {
            *self.literals.entry(text).or_default() += 1;
        }
        call
    }

    /// Strikes off the call of a script that led to this execution.
    fn was_counted(&mut self, text: &str) -> bool {
        if let Some(count @ 1..) = self.literals.get_mut(text) {
            *count -= 1;
            return true;
        }
        let with = |text| self.computed.iter().position(|it| it.0.as_deref() == text);
        if let Some(index) = with(Some(text)).or_else(|| with(None)) {
            drop(self.computed.remove(index));
        }
        false
    }
}

/// The path in a file URL, as the system that wrote it spells one.
fn path_of(url: String) -> String {
    let Some(rest) = url.strip_prefix("file://") else {
        return url;
    };
    let rest = percent_decode_str(rest).decode_utf8_lossy();
    match rest.strip_prefix('/') {
        Some(path) if is_of_windows(path) => path.replace('/', r"\"),
        Some(_) => rest.into_owned(),
        None => format!(r"\\{}", rest.replace('/', r"\")),
    }
}

fn explained(tool: &str, (command, folder): Placed) -> Placed {
    (command.map_err(|cause| unreadable(tool, &cause)), folder)
}

fn text_call(program: Option<&str>, text: String, session: &Session) -> Command {
    let program = program.filter(|it| !it.is_empty());
    match program.or(session.codex.shell.as_deref()) {
        Some(program) => argv::text_in(program, text, default_shell(session)),
        None => Ok((default_shell(session), text)),
    }
}

fn default_shell(session: &Session) -> Shell {
    let named = session.codex.shell.as_deref().and_then(argv::shell_named);
    named.unwrap_or_else(|| usual_shell(session.folder.as_deref()))
}
