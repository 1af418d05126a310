//! Programs that run nothing, but make files that the same command may run.

use super::options::{operands, output_files};
use super::{Action, Content, Invocation, Plan, with_effects};
use crate::cause::Cause;
use crate::names::Names;
use crate::options;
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

/// The options of `cp`, `mv`, `ln` and `install` that take the next word.
const COPY_VALUED: Names = Names("-g -m -o -S -t --group --mode --owner --suffix");

pub(super) fn copy(call: &Invocation<'_>) -> Plan {
    let (mut originals, mut folder, mut is_whole) = (Vec::new(), None, false);
    let mut links = Names("ln mklink").contains(&call.program.name);
    let mut rest = call.arguments;
    while let Some(word) = rest.split_off_first() {
        match word.as_str() {
            "--" => originals.extend_from_slice(std::mem::take(&mut rest)),
            // Any start of `--target-directory` will do.
            option if option.starts_with("--t") => {
                let attached = word.split_once('=').map(|it| it.1);
                folder = attached.or_else(|| rest.split_off_first().cloned());
            }
            option if option.len() > 1 && option.starts_with('-') => {
                options::read_any(word, &mut rest, COPY_VALUED, |it| match it.name {
                    "-t" => folder = it.value(),
                    "-s" | "-l" => links = true,
                    name if name.starts_with("--l") || name.starts_with("--sy") => links = true,
                    name => is_whole |= name == "-T" || name.starts_with("--no-t"),
                });
            }
            _ => originals.push(word.clone()),
        }
    }
    let has_target = folder.is_none() && originals.len() > 1;
    let target = originals.pop_if(|_| has_target);
    let is_file = |target: &Text| !matches!(split_path(target.as_str()).1, "" | "." | "..");
    let transfer = folder.or(target.clone()).map(|target| Action::Transfer {
        originals: originals.clone(),
        target,
    });
    let paths = Vec::from_iter(target.clone());
    let change = is_whole.then_some(Action::Change { paths, is_whole });
    let doubt = target.as_ref().filter(|_| links).and_then(doubt_link);
    let naming = match target.filter(is_file) {
        Some(copy) => Action::Copy { originals, copy },
        // In a folder, each copy keeps its name.
        None => Action::Create(originals),
    };
    with_effects(
        call,
        [naming]
            .into_iter()
            .chain(transfer)
            .chain(change)
            .chain(doubt),
    )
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
