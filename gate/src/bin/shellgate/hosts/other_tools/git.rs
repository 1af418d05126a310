//! Tools that are named for a call of git.

use serde_json::Value;
use shellgate::Shell;

use super::commands::{ARGUMENTS, spelled};
use super::{FOLDER, Fields, Name, quoted};
use crate::hosts::Action;

/// The reference git server's tools, and their calls. `{field}` is that field, if it is given.
const CALLS: [(&str, &str); 13] = [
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

/// Other servers use the same names. These tools only inspect in each, whatever fields they have.
const INSPECTING: &str = "diff diff_staged diff_unstaged log show status";

/// The reference server's other fields, which change nothing.
const IDLE: &str = "branch_type contains not_contains";

/// After the name of a server, these tell a call from a tool that is only about git.
const SUBCOMMANDS: &str = "add am apply blame branch checkout cherry_pick clean clone commit config
    create_branch diff fetch init log merge mv pull push rebase remote reset restore revert rm show
    stash status submodule switch tag worktree";

/// The fields that hold a whole call.
const CALL: &str = "subcommand command cmd";

/// `None` unless the tool runs git. `whole` is its name with that of its server.
pub(super) fn actions(own: &Name, whole: &Name, fields: &Fields<'_>) -> Option<Vec<Action>> {
    let name = whole.after("git")?;
    let given = fields.named(CALL).chain(fields.named(ARGUMENTS));
    let given = given.map(spelled).collect::<Vec<_>>().join(" ");
    let subcommand = SUBCOMMANDS
        .split_whitespace()
        .find(|it| name.starts_with(it));
    let is_named_git = own.words().next() == Some("git");
    let line = if let Some(call) = known_call(&name, fields) {
        format!("git {call} {given}")
    } else if let Some(subcommand) = subcommand {
        // Its fields may stand for any option.
        format!("git {} \"$@\"", subcommand.replace('_', "-"))
    } else if given.starts_with("git ") {
        given
    } else if own.has("git") && !given.is_empty() {
        format!("git {given}")
    } else if is_named_git {
        "git \"$@\"".to_owned()
    } else {
        return None;
    };
    Some(vec![Action::Command(
        Shell::Bash,
        line.trim_end().to_owned(),
    )])
}

fn known_call(name: &Name, fields: &Fields<'_>) -> Option<String> {
    let call = CALLS.iter().find(|it| name.is(it.0))?.1;
    let field = |word: &'static str| word.strip_prefix('{')?.strip_suffix('}');
    let is_known = |(key, value): &(Name, &Value)| {
        key.is(FOLDER)
            || key.is(IDLE)
            || **value == false
            || call.split(' ').filter_map(field).any(|it| key.is(it))
    };
    let word = |word| field(word).map_or_else(|| vec![word.to_owned()], |it| fields.texts(it));
    let words: Vec<String> = call.split(' ').flat_map(word).collect();
    (name.is(INSPECTING) || fields.0.iter().all(is_known)).then(|| quoted(&words))
}
