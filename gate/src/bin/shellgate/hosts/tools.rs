//! Turns a tool call into what the gate judges, by an agent's table of tools.

use std::path::Path;

use serde_json::Value;
use shellgate::Shell;

pub(super) use super::dialects::{Dialect, run};
use super::{Action, Call, Payload, other_tools};

/// Lists of names here are separated by spaces.
pub(super) struct Tool {
    pub(super) names: &'static str,
    pub(super) does: Does,
}

#[derive(Clone, Copy)]
pub(super) enum Does {
    /// Runs the text in `command`.
    Run(Dialect),
    /// The same in the folder that one of these fields names, if it is given one.
    RunIn(Dialect, &'static str),
    /// The same as `Run` if it is given any.
    MayRun(Dialect),
    /// Writes the files that these fields name, and those of a patch.
    Edit(&'static str),
    /// Does what git would with these arguments, if its input meets the conditions.
    Git(&'static [&'static str], &'static [When]),
    /// Nothing, although it has a `command`.
    Nothing,
}

/// A field and a value, which may be given as text or not.
pub(super) enum When {
    Is(&'static str, &'static str),
    IsNot(&'static str, &'static str),
}

impl When {
    fn holds(&self, input: &Payload<'_>) -> bool {
        let (Self::Is(field, wanted) | Self::IsNot(field, wanted)) = self;
        let given = input.get::<Value>(field);
        let given = given.map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned));
        (given.as_deref() == Some(wanted)) == matches!(self, Self::Is(..))
    }
}

/// For a client that runs bash, except on Windows.
pub(super) const SYSTEM: Dialect = if cfg!(windows) {
    Dialect::Hidden
} else {
    Dialect::Known(Shell::Bash)
};

/// The fields that hold a patch, and the lines in one that name a file.
const PATCH: &str = "command patchText patch input";
const PATCH_HEADERS: [&str; 6] = [
    "*** Add File:",
    "*** Update File:",
    "*** Delete File:",
    "*** Move to:",
    "--- a/",
    "+++ b/",
];

/// What the payload asks for. `tables` are searched in order.
pub(super) fn calls(payload: &Payload<'_>, tables: &[&[Tool]]) -> Result<Vec<Call>, String> {
    let Some(name) = payload.first("tool_name toolName") else {
        return Err(
            "the hook's payload is not valid JSON for a hook: missing field `tool_name`".to_owned(),
        );
    };
    let tool = tables
        .iter()
        .copied()
        .flatten()
        .find(|it| it.names.split(' ').any(|it| it == name));
    let does = tool.map(|it| it.does);
    let raw = payload.raw("tool_input")?.or(payload.raw("toolArgs")?);
    // Some clients send the object as text, and a patch as bare text.
    let text = raw.and_then(|it| serde_json::from_str::<String>(it).ok());
    let json = text.as_deref().or(raw);
    let input = json.ok_or_else(|| "the hook's payload has no `tool_input`".to_owned());
    let input = input.and_then(|it| Payload::parse(it, "`tool_input`"));
    let mut folder = payload.first("cwd");
    // Not the input's: a client ignores the fields that its tool lacks.
    let shell = payload.first("shell");

    let actions = match (does, input) {
        (None, input) => {
            let json = if input.is_ok() { json } else { raw };
            return other_tools::calls(&name, json.unwrap_or("null"), folder.as_deref());
        }
        (Some(Does::Git(arguments, [])), _) => vec![Action::Program("git", arguments)],
        (Some(Does::Edit(_)), Err(_)) if let Some(patch) = &text => some(patched(patch))?,
        (Some(Does::Nothing), _) => Vec::new(),
        (Some(Does::Git(..)), Err(_)) if raw.is_none() => Vec::new(),
        (_, Err(error)) => return Err(error),
        (Some(Does::MayRun(_)), Ok(input)) if !input.has("command") => Vec::new(),
        (Some(Does::Run(dialect) | Does::MayRun(dialect)), Ok(input)) => {
            run(dialect, shell.as_deref(), input.text("command")?)
        }
        (Some(Does::RunIn(dialect, fields)), Ok(input)) => {
            input.check_unique()?;
            let own = input.first(fields).map(|it| below(folder.as_deref(), &it));
            folder = own.or(folder);
            run(dialect, shell.as_deref(), input.text("command")?)
        }
        (Some(Does::Edit(fields)), Ok(input)) => edits(fields, &input)?,
        (Some(Does::Git(arguments, conditions)), Ok(input)) => {
            input.check_unique()?;
            let is_met = conditions.iter().all(|it| it.holds(&input));
            Vec::from_iter(is_met.then_some(Action::Program("git", arguments)))
        }
    };
    Ok(Call::each(actions, folder.as_deref()))
}

/// Where a tool works that is told of `folder` in a session that works in `start`.
pub(super) fn below(start: Option<&str>, folder: &str) -> String {
    let in_home = Path::new(folder).strip_prefix("~").ok();
    let in_home = in_home.and_then(|it| Some(std::env::home_dir()?.join(it)));
    let path = in_home.unwrap_or_else(|| Path::new(start.unwrap_or_default()).join(folder));
    path.to_string_lossy().into_owned()
}

/// Tools that share a row have different fields, and ignore the others. So each that is given counts.
fn edits(fields: &str, input: &Payload<'_>) -> Result<Vec<Action>, String> {
    input.check_unique()?;
    let patches = PATCH.split(' ').filter_map(|it| input.first(it));
    let patches: Vec<String> = patches.collect();
    let mut edits: Vec<Action> = patches.iter().flat_map(|it| patched(it)).collect();
    for field in fields.split(' ').filter(|it| input.has(it)) {
        edits.extend(edit(input.text(field)?));
    }
    if edits.is_empty() && patches.is_empty() {
        return input.text(fields).map(edit);
    }
    some(edits)
}

/// Some clients drop an `@` before a path, as their users write one to mention a file, and take a URL.
pub(super) fn edit(path: String) -> Vec<Action> {
    let bare = ["@", "file://"].iter().find_map(|it| path.strip_prefix(it));
    let bare = bare.map(str::to_owned);
    [path].into_iter().chain(bare).map(Action::Edit).collect()
}

pub(super) fn patched(text: &str) -> Vec<Action> {
    let named = |line: &str| {
        let mut headers = PATCH_HEADERS.iter();
        let path = headers.find_map(|it| line.trim().strip_prefix(it))?;
        Some(Action::Edit(path.trim().to_owned()))
    };
    text.lines().filter_map(named).collect()
}

fn some(edits: Vec<Action>) -> Result<Vec<Action>, String> {
    if edits.is_empty() {
        return Err("the patch names no file, as `*** Update File: PATH` would".to_owned());
    }
    Ok(edits)
}
