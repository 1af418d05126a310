//! Puts our hooks into the text of a settings file, or takes them out. The rest keeps its bytes.

use std::io;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstRootNode};

use super::format::{Hook, Settings};
use super::wiring::NewHook;

const HOOKS: &str = "hooks";

pub(crate) struct Edited {
    pub(crate) json: String,
    /// Whether no setting at all is left.
    pub(crate) is_empty: bool,
}

/// `json` without the hooks in `old`, which are in the file's order, and with `new` at the end.
pub(crate) fn replace(json: &str, old: &[Hook<'_>], new: &[NewHook]) -> io::Result<Edited> {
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

fn change(top: &CstObject, old: &[Hook<'_>], new: &[NewHook]) -> Option<()> {
    let events = top.object_value_or_create(HOOKS)?;
    for new in new {
        events
            .array_value_or_create(new.event.name())?
            .append(group(new));
    }
    // From the end, so that the places of the others hold.
    for hook in old.iter().rev() {
        let groups = events.array_value(hook.event.name())?;
        remove(&groups, hook)?;
        if groups.elements().is_empty() {
            events.get(hook.event.name())?.remove();
        }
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

fn group(
    NewHook {
        matcher, handler, ..
    }: &NewHook,
) -> CstInputValue {
    let handler = object([
        ("type", Some(handler.kind.as_str().into())),
        ("command", handler.command.clone().map(Into::into)),
        ("args", handler.args.clone().map(Into::into)),
        ("timeout", handler.timeout.map(Into::into)),
        ("onFailure", handler.on_failure.clone().map(Into::into)),
    ]);
    object([
        ("matcher", matcher.map(Into::into)),
        (HOOKS, Some(vec![handler].into())),
    ])
}

fn object<const N: usize>(fields: [(&str, Option<CstInputValue>); N]) -> CstInputValue {
    let given = |(key, value): (&str, Option<_>)| Some((key.to_owned(), value?));
    CstInputValue::Object(fields.into_iter().filter_map(given).collect())
}
