//! Programs that run nothing, but make files that the same command may run.

use super::options::{operands, output_files};
use super::{Action, Content, Invocation, Plan, with_effects};
use crate::cause::Cause;
use crate::names::Names;
use crate::program_name::split_path;
use crate::text::Text;

pub(super) fn tee(call: &Invocation<'_>) -> Plan {
    let appends = call
        .arguments
        .iter()
        .any(|it| it.as_str().starts_with('-') || it.has_unknown_start());
    let write = Action::Write {
        files: operands(call.arguments),
        content: Content::Input,
        appends,
    };
    with_effects(call, [write, Action::Print(Content::Input)])
}

pub(super) fn copy(call: &Invocation<'_>) -> Plan {
    let mut originals = operands(call.arguments);
    let target = if originals.len() > 1 {
        originals.pop()
    } else {
        None
    };
    let is_file = |target: &Text| !matches!(split_path(target.as_str()).1, "" | "." | "..");
    // With `-t` the folder comes first.
    let names_target = |word: &Text| {
        word.as_str().starts_with("--t")
            || (!word.as_str().starts_with("--")
                && word.as_str().starts_with('-')
                && word.as_str().ends_with('t'))
    };
    let mut rest = call.arguments.iter().skip_while(|word| !names_target(word));
    let folder = rest.next().and_then(|option| {
        option
            .split_once('=')
            .map(|it| it.1)
            .or_else(|| rest.next().cloned())
    });
    let transfer = match folder {
        Some(target) => Some(Action::Transfer {
            originals: operands(call.arguments),
            target,
        }),
        None => target.clone().map(|target| Action::Transfer {
            originals: originals.clone(),
            target,
        }),
    };
    let links = Names("ln mklink").contains(&call.program.name)
        || call
            .arguments
            .iter()
            .any(|it| Names("-s -l --link --symbolic-link").contains(it.as_str()));
    let doubt = target.as_ref().filter(|_| links).and_then(doubt_link);
    let naming = match target.filter(is_file) {
        Some(copy) => Action::Copy { originals, copy },
        // In a folder, each copy keeps its name.
        None => Action::Create(originals),
    };
    with_effects(call, [naming].into_iter().chain(transfer).chain(doubt))
}

/// Whatever is written to any file may reach the target of a link whose name is computed.
pub(super) fn doubt_link(link: &Text) -> Option<Action> {
    let is_computed = link.tail(split_path(link.as_str()).0.len()).is_computed();
    is_computed.then_some(Action::OpaqueIfMentioned(Cause::ComputedLink))
}

/// These may also take the file's name from the address, or from a file of options.
pub(super) fn downloads(call: &Invocation<'_>) -> Plan {
    let has = |letter, long| {
        let is_short =
            |word: &str| word.starts_with('-') && !word.starts_with("--") && word.contains(letter);
        call.arguments
            .iter()
            .any(|it| is_short(it.as_str()) || it.as_str().starts_with(long))
    };
    let mut actions = vec![Action::fill(output_files(call.arguments))];
    if call.program.name == "wget" || has('O', "--remote-name") {
        actions.push(Action::fill(operands(call.arguments)));
    }
    actions.extend(has('K', "--config").then(|| Action::overwrite(call.unknown, Content::Unknown)));
    with_effects(call, actions)
}
