//! Tools that no agent's table has, as those of MCP servers. Their names and fields are the evidence.

mod commands;
mod git;
mod name;

use serde_json::{Map, Value};
use shellgate::Shell;

use super::{Action, Call, tools};
use name::Name;

/// The fields in which a tool is told where to work.
const FOLDER: &str = "cwd dir directory folder dir_path directory_path workdir work_dir working_dir
    working_directory working_folder repo_path repository_path";

/// Words in the name of a tool that changes files, and the fields that name those.
const WRITING: &str = "append copy create delete edit editor insert modify move overwrite patch
    remove rename replace save update write";
const WRITTEN: &str = "path paths file files file_path filepath file_name filename notebook_path
    relative_path path_in_project target target_file target_path dest destination destination_path
    new_path";

/// The same for one that takes files away, and whole folders too.
const REMOVING: &str = "delete move remove rename";
const REMOVED: &str = "path paths source source_path src old_path";

const PATCH: &str = "patch patch_text diff input";

/// One object in a tool's input. The names of its fields are compared by their words.
struct Fields<'a>(Vec<(Name, &'a Value)>);

impl<'a> Fields<'a> {
    fn of(object: &'a Map<String, Value>) -> Self {
        let given = object.iter().filter(|it| !it.1.is_null());
        Self(given.map(|(key, it)| (Name::new(key), it)).collect())
    }

    fn named(&self, names: &str) -> impl Iterator<Item = &'a Value> {
        self.0.iter().filter(|it| it.0.is(names)).map(|it| it.1)
    }

    fn texts(&self, names: &str) -> Vec<String> {
        self.named(names).flat_map(words).collect()
    }
}

/// The text, or those in the list.
fn words(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(words).collect(),
        Value::Number(_) | Value::Bool(_) => vec![value.to_string()],
        Value::Object(_) | Value::Null => Vec::new(),
    }
}

/// For bash. No program can be given the one character that has no quotation.
fn quoted(words: &[String]) -> String {
    let ended = words.iter().filter_map(|it| it.split('\0').next());
    shlex::try_join(ended).unwrap_or_default()
}

/// All that the tool may do with this input, in a session that works in `start`.
pub(super) fn calls(tool: &str, input: &str, start: Option<&str>) -> Result<Vec<Call>, String> {
    let input: Value = serde_json::from_str(input)
        .map_err(|error| format!("`tool_input` is not valid JSON for a hook: {error}"))?;
    // Only some clients set the server's name off from the tool's.
    let own = Name::new(tool.rsplit("__").next().unwrap_or(tool));
    let whole = Name::new(tool);
    let mut calls = Vec::new();
    let mut pending = vec![(&input, start.map(str::to_owned), true)];
    while let Some((value, above, is_top)) = pending.pop() {
        let fields = match value {
            Value::Object(object) => Fields::of(object),
            Value::Array(items) => {
                pending.extend(items.iter().map(|it| (it, above.clone(), false)));
                continue;
            }
            _ => continue,
        };
        let named = fields.texts(FOLDER);
        let mut folders: Vec<_> = named
            .iter()
            .map(|it| Some(tools::below(above.as_deref(), it)))
            .collect();
        if folders.is_empty() {
            folders.push(above);
        }
        let git = is_top
            .then(|| git::actions(&own, &whole, &fields))
            .flatten();
        let mut actions = git.unwrap_or_else(|| commands::actions(&whole, &fields, is_top));
        actions.extend(changes(&own, &fields));
        for folder in &folders {
            calls.extend(Call::each(actions.clone(), folder.as_deref()));
        }
        let folder = folders.into_iter().next().flatten();
        let inner = fields
            .0
            .iter()
            .filter(|it| it.1.is_object() || it.1.is_array());
        pending.extend(inner.map(|it| (it.1, folder.clone(), false)));
    }
    Ok(calls)
}

fn changes(tool: &Name, fields: &Fields<'_>) -> Vec<Action> {
    let mut actions = Vec::new();
    if tool.has(WRITING) {
        actions.extend(fields.texts(WRITTEN).into_iter().flat_map(tools::edit));
        for patch in fields.texts(PATCH) {
            actions.extend(tools::patched(&patch));
        }
    }
    if tool.has(REMOVING) {
        let removal = |it| Action::Guess(Shell::Bash, format!("rm -r -- {}", quoted(&[it])));
        actions.extend(fields.texts(REMOVED).into_iter().map(removal));
    }
    actions
}
