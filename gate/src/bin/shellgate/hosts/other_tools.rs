//! Tools that no agent's table has, as those of MCP servers. Their names and fields are the evidence.

use shellgate::Shell;

use super::tools::{self, Dialect};
use super::{Action, Payload};

/// The reference git server's tools, and their calls. `{field}` is that field, if it is given.
const GIT_SERVER: [(&str, &str); 13] = [
    ("add", "add -- {files}"),
    ("branch", "branch --list"),
    ("checkout", "checkout {branch_name}"),
    ("commit", "commit -m {message}"),
    ("create_branch", "branch {branch_name} {base_branch}"),
    ("diff", "diff {target}"),
    ("diff_staged", "diff --cached"),
    ("diff_unstaged", "diff"),
    ("init", "init"),
    ("log", "log"),
    ("reset", "reset"),
    ("show", "show {revision}"),
    ("status", "status"),
];

/// Fields that hold a command in any tool.
const COMMAND: [&str; 4] = ["command", "cmd", "commands", "command_line"];

/// Those that hold one if the tool's name or its `language` has one of the words for a shell.
const TYPED: [&str; 6] = ["code", "script", "input", "text", "keys", "chars"];
const SHELLS: [&str; 10] = [
    "bash",
    "sh",
    "zsh",
    "shell",
    "shellscript",
    "powershell",
    "pwsh",
    "terminal",
    "process",
    "tmux",
];

/// Words in the name of a tool that changes files, and the fields that name those.
const WRITING: [&str; 6] = ["write", "edit", "create", "move", "delete", "replace"];
const PATHS: [&str; 5] = ["path", "file_path", "filePath", "source", "destination"];

pub(super) fn actions(tool: &str, input: &Payload<'_>) -> Result<Vec<Action>, String> {
    let tool = tool.to_lowercase();
    let has_word = |text: &str, words: &[&str]| {
        text.split(|it: char| !it.is_ascii_alphanumeric())
            .any(|it| words.contains(&it))
    };
    let language = input.first("language shell").map(|it| it.to_lowercase());
    let is_shell = has_word(language.as_ref().unwrap_or(&tool), &SHELLS);
    let mut actions = Vec::from_iter(git_call(&tool, input));
    for field in COMMAND.iter().chain(TYPED.iter().filter(|_| is_shell)) {
        input.raw(field)?;
        for command in commands(field, input) {
            let named = language
                .as_deref()
                .or(Some(&tool).filter(|_| is_shell).map(String::as_str));
            actions.extend(tools::run(Dialect::Hidden, named, command));
        }
    }
    if has_word(&tool, &WRITING) {
        actions.extend(
            PATHS
                .iter()
                .filter_map(|it| input.first(it))
                .flat_map(tools::edit),
        );
    }
    Ok(actions)
}

fn quoted(words: &[String]) -> String {
    let quoted = words.iter().map(|it| {
        shlex::try_quote(&it.replace('\0', ""))
            .unwrap_or_default()
            .into_owned()
    });
    quoted.collect::<Vec<_>>().join(" ")
}

/// A list is several commands or the words of one, and a program's arguments may stand beside it.
fn commands(field: &str, input: &Payload<'_>) -> Vec<String> {
    let arguments = ["args", "arguments"]
        .iter()
        .find_map(|it| input.get::<Vec<String>>(it));
    match (input.first(field), input.get::<Vec<String>>(field)) {
        (Some(text), _) => {
            vec![arguments.map_or(text.clone(), |it| format!("{text} {}", quoted(&it)))]
        }
        (_, Some(list)) if field.ends_with('s') => list,
        (_, list) => Vec::from_iter(list.map(|it| quoted(&it))),
    }
}

/// Each client puts the server's name before the tool's in its own way.
fn git_call(tool: &str, input: &Payload<'_>) -> Option<Action> {
    let starts = tool.match_indices("git_").filter_map(|(at, start)| {
        let (before, name) = (tool.get(..at)?, tool.get(at + start.len()..)?);
        let is_word =
            !before.ends_with(char::is_alphanumeric) && name.starts_with(char::is_alphabetic);
        is_word.then_some(name)
    });
    let name = starts.last()?;
    let words = match GIT_SERVER.iter().find(|it| it.0 == name) {
        Some((_, call)) => {
            let word = |word: &str| match word.strip_prefix('{').and_then(|it| it.strip_suffix('}'))
            {
                Some(field) => input
                    .first(field)
                    .map(|it| vec![it])
                    .or(input.get(field))
                    .unwrap_or_default(),
                None => vec![word.to_owned()],
            };
            quoted(&call.split(' ').flat_map(word).collect::<Vec<_>>())
        }
        // Another server's tool may give the subcommand any option.
        None => format!("{} \"$@\"", quoted(&[name.replace('_', "-")])),
    };
    Some(Action::Command(Shell::Bash, format!("git {words}")))
}
