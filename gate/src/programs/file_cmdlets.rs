//! PowerShell's cmdlets that make files which the same command may run.

use super::binding::{Bound, Signature, word};
use super::file_writers::doubt_link;
use super::{Action, Content, Invocation, MAX_JOINED, Plan, with_effects};
use crate::names::Names;
use crate::text::Text;

/// The paths given for a parameter. If there are none, they come from the pipeline.
fn paths(call: &Invocation<'_>, bound: &Bound<'_>) -> Vec<Text> {
    bound
        .get("path")
        .map_or_else(|| vec![call.unknown.clone()], <[Text]>::to_vec)
}

/// When the arguments are not bound, any of them may be a path.
fn writes_any_argument(call: &Invocation<'_>) -> Plan {
    let files = call.arguments.to_vec();
    with_effects(call, [Action::fill(files)])
}

pub(super) fn set_content(call: &Invocation<'_>, signature: &Signature) -> Plan {
    let Ok(bound) = signature.bind(call) else {
        return writes_any_argument(call);
    };
    if bound.get("variable").is_some() {
        return with_effects(call, []);
    }
    let content = match bound.get("value") {
        _ if bound.get("nonewline").is_some() || bound.get("asbytestream").is_some() => {
            Content::Unknown
        }
        Some(lines) => Content::Text(Text::join(lines, "\n").into_line()),
        None => Content::Input,
    };
    let appends =
        Names("add-content ac").contains(&call.program.name) || bound.get("append").is_some();
    with_effects(
        call,
        [Action::Write {
            files: paths(call, &bound),
            content,
            appends,
        }],
    )
}

pub(super) fn new_item(call: &Invocation<'_>, signature: &Signature) -> Plan {
    let Ok(bound) = signature.bind(call) else {
        return writes_any_argument(call);
    };
    let files = match (bound.get("path"), word(&bound, "name")) {
        (Some(folders), Some(name)) if folders.len() <= MAX_JOINED => folders
            .iter()
            .map(|it| Text::join([it, &name], "/"))
            .collect(),
        (_, Some(name)) => vec![name],
        (_, None) => paths(call, &bound),
    };
    let kind = word(&bound, "itemtype").map(|kind| kind.as_str().to_lowercase());
    // The other kinds are links, and may be abbreviated.
    let is_link = kind.is_some_and(|kind| !kind.starts_with(['f', 'd']));
    let doubt = files.iter().filter(|_| is_link).find_map(doubt_link);
    with_effects(
        call,
        doubt
            .into_iter()
            .chain([match (word(&bound, "value"), files.as_slice()) {
                (Some(original), [copy]) if is_link => Action::Copy {
                    originals: vec![original],
                    copy: copy.clone(),
                },
                _ if is_link => Action::fill(files),
                (text, _) => Action::Write {
                    files,
                    content: text.map_or(Content::Input, Content::Text),
                    appends: false,
                },
            }]),
    )
}

pub(super) fn copy_item(call: &Invocation<'_>, signature: &Signature) -> Plan {
    let Ok(bound) = signature.bind(call) else {
        return writes_any_argument(call);
    };
    let Some(target) = word(&bound, "destination") else {
        return with_effects(call, []);
    };
    let originals = paths(call, &bound);
    let copy = Action::Copy {
        originals: originals.clone(),
        copy: target.clone(),
    };
    with_effects(call, [copy, Action::Transfer { originals, target }])
}

pub(super) fn web_request(call: &Invocation<'_>) -> Plan {
    // A cmdlet's own parameter wins over the common `-OutVariable`, however short the name.
    let names_file =
        |name: &Text| name.len() > 1 && "-outfile:".starts_with(&name.as_str().to_lowercase());
    let file = call
        .arguments
        .iter()
        .skip_while(|it| !names_file(it))
        .nth(1);
    with_effects(
        call,
        file.map(|file| Action::overwrite(file, Content::Unknown)),
    )
}
