//! Turns a tool call into what the gate judges, by an agent's table of tools.

use shellgate::Shell;

use super::{Action, Call, Payload, other_tools};

/// Lists of names here are separated by spaces. Of several fields, the first that is given counts.
pub(super) struct Tool {
    pub(super) names: &'static str,
    pub(super) does: Does,
}

#[derive(Clone, Copy)]
pub(super) enum Does {
    /// Runs the text in `command`.
    Run(Dialect),
    /// The same if it is given any.
    MayRun(Dialect),
    /// Writes the file that one of these fields names, or those of a patch.
    Edit(&'static str),
    /// Does what git would with these arguments, if the field has this JSON or no field is named.
    Git(
        &'static [&'static str],
        Option<(&'static str, &'static str)>,
    ),
    /// Nothing, although it has a `command`.
    Nothing,
}

#[derive(Clone, Copy)]
pub(super) enum Dialect {
    Known(Shell),
    /// The client does not say which shell runs the text.
    Hidden,
}

/// For a client that runs bash, except on Windows.
pub(super) const SYSTEM: Dialect = if cfg!(windows) {
    Dialect::Hidden
} else {
    Dialect::Known(Shell::Bash)
};

/// The fields in which a tool is told where to work.
const FOLDER: &str = "workdir working_directory directory dir_path repo_path cwd";

/// The fields that hold a patch, and the lines in one that name a file.
const PATCH: &str = "command patchText patch input";
const PATCH_HEADERS: [&str; 4] = [
    "*** Add File:",
    "*** Update File:",
    "*** Delete File:",
    "*** Move to:",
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
    let input = text
        .as_deref()
        .or(raw)
        .ok_or_else(|| "the hook's payload has no `tool_input`".to_owned());
    let input = input.and_then(|it| Payload::parse(it, "`tool_input`"));

    let actions = match (does, &input) {
        (Some(Does::Git(arguments, None)), _) => vec![Action::Program("git", arguments)],
        (Some(Does::Edit(_)), Err(_)) if let Some(patch) = &text => patched(patch)?,
        (None, Err(_)) | (Some(Does::Nothing), _) => Vec::new(),
        (Some(Does::Git(..)), Err(_)) if raw.is_none() => Vec::new(),
        (_, Err(error)) => return Err(error.clone()),
        (None, Ok(input)) => other_tools::actions(&name, input)?,
        (Some(Does::MayRun(_)), Ok(input)) if !input.has("command") => Vec::new(),
        (Some(Does::Run(dialect) | Does::MayRun(dialect)), Ok(input)) => {
            let named = input.first("shell").or(payload.first("shell"));
            run(dialect, named.as_deref(), input.text("command")?)
        }
        (Some(Does::Edit(fields)), Ok(input)) => match input.first(PATCH) {
            Some(patch) if !fields.split(' ').any(|it| input.has(it)) => patched(&patch)?,
            _ => edit(input.text(fields)?),
        },
        (Some(Does::Git(arguments, Some((field, json)))), Ok(input)) => Vec::from_iter(
            (input.raw(field)? == Some(json)).then_some(Action::Program("git", arguments)),
        ),
    };
    let start = payload.first("cwd");
    let folder = match (&start, input.ok().and_then(|it| it.first(FOLDER))) {
        (Some(start), Some(own)) => Some(
            std::path::Path::new(start)
                .join(own)
                .to_string_lossy()
                .into_owned(),
        ),
        (start, own) => own.or(start.clone()),
    };
    Ok(actions
        .into_iter()
        .map(|action| Call {
            action,
            folder: folder.clone(),
        })
        .collect())
}

/// Where the dialect is hidden, the likelier one is the shell that is `named`, or the system's own.
pub(super) fn run(dialect: Dialect, named: Option<&str>, command: String) -> Vec<Action> {
    if let Dialect::Known(shell) = dialect {
        return vec![Action::Command(shell, command)];
    }
    let is_powershell = |name: &str| {
        ["pwsh", "powershell"]
            .iter()
            .any(|it| name.to_lowercase().contains(it))
    };
    let [likely, other] = if named.map_or(cfg!(windows), is_powershell) {
        [Shell::PowerShell, Shell::Bash]
    } else {
        [Shell::Bash, Shell::PowerShell]
    };
    vec![
        Action::Command(likely, command.clone()),
        Action::Perhaps(other, command),
    ]
}

/// Some clients drop an `@` before a path, as their users write one to mention a file.
pub(super) fn edit(path: String) -> Vec<Action> {
    let bare = path.strip_prefix('@').map(str::to_owned);
    [path].into_iter().chain(bare).map(Action::Edit).collect()
}

fn patched(patch: &str) -> Result<Vec<Action>, String> {
    let named = |line: &str| {
        let path = PATCH_HEADERS
            .iter()
            .find_map(|it| line.trim().strip_prefix(it))?;
        Some(Action::Edit(path.trim().to_owned()))
    };
    let edits: Vec<Action> = patch.lines().filter_map(named).collect();
    if edits.is_empty() {
        return Err("the patch names no file, as `*** Update File: PATH` would".to_owned());
    }
    Ok(edits)
}
