//! Puts our hook into the text of a settings file, or takes it out. The rest keeps its bytes.

use std::io;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstRootNode};

use super::format::{Handler, Hook, Settings};
use super::wiring::MATCHER;

const HOOKS: &str = "hooks";
const EVENT: &str = "PreToolUse";

pub(crate) struct Edited {
    pub(crate) json: String,
    /// Whether no setting at all is left.
    pub(crate) is_empty: bool,
}

/// `json` without the hooks in `old`, which are in the file's order, and with `new` at the end.
pub(crate) fn replace(json: &str, old: &[Hook<'_>], new: Option<&Handler>) -> io::Result<Edited> {
    let root = CstRootNode::parse(json, &ParseOptions::default())
        .map_err(|error| io::Error::other(error.to_string()))?;
    let top = root
        .object_value()
        .filter(|top| change(top, old, new).is_some())
        .ok_or_else(|| io::Error::other("its hooks have an unexpected form"))?;
    let json = root.to_string();
    // The library also speaks JSON with comments, which Claude Code would not load.
    Settings::parse(&json)?;
    Ok(Edited {
        json,
        is_empty: top.properties().is_empty(),
    })
}

fn change(top: &CstObject, old: &[Hook<'_>], new: Option<&Handler>) -> Option<()> {
    let events = top.object_value_or_create(HOOKS)?;
    let groups = events.array_value_or_create(EVENT)?;
    if let Some(handler) = new {
        groups.append(group(handler));
    }
    // From the end, so that the places of the others hold.
    for hook in old.iter().rev() {
        remove(&groups, hook)?;
    }
    if groups.elements().is_empty() {
        events.get(EVENT)?.remove();
    }
    if events.properties().is_empty() {
        top.get(HOOKS)?.remove();
    }
    Some(())
}

fn remove(groups: &CstArray, hook: &Hook<'_>) -> Option<()> {
    let group = groups.elements().get(hook.group)?.as_object()?;
    match group.array_value(HOOKS)?.elements().as_slice() {
        [_] => group.remove(),
        handlers => handlers.get(hook.index)?.clone().remove(),
    }
    Some(())
}

fn group(handler: &Handler) -> CstInputValue {
    let handler = object([
        ("type", Some(handler.kind.as_str().into())),
        ("command", handler.command.clone().map(Into::into)),
        ("args", handler.args.clone().map(Into::into)),
        ("timeout", handler.timeout.map(Into::into)),
        ("onFailure", handler.on_failure.clone().map(Into::into)),
    ]);
    object([
        ("matcher", Some(MATCHER.into())),
        (HOOKS, Some(vec![handler].into())),
    ])
}

fn object<const N: usize>(fields: [(&str, Option<CstInputValue>); N]) -> CstInputValue {
    let given = |(key, value): (&str, Option<_>)| Some((key.to_owned(), value?));
    CstInputValue::Object(fields.into_iter().filter_map(given).collect())
}
