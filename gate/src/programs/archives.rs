//! Programs that write files which an archive, a folder or a patch names.

use super::{Action, Content, Invocation, MAX_JOINED, Plan, named_files, with_effects};
use crate::names::Names;
use crate::options;
use crate::program_name::split_path;
use crate::text::Text;

pub(super) fn tar(call: &Invocation<'_>) -> Plan {
    // It takes its first argument for letters even without a dash.
    let has = |letter, long: Names| {
        call.arguments.iter().enumerate().position(|(index, word)| {
            let word = word.as_str();
            let is_cluster = (index == 0 || word.starts_with('-')) && !word.starts_with("--");
            let letters = word
                .trim_start_matches('-')
                .split(|it: char| !it.is_alphabetic())
                .next();
            let name = word.split('=').next().unwrap_or_default();
            (is_cluster && letters.is_some_and(|it| it.contains(letter)))
                || long.iter().any(|it| name.starts_with(it))
        })
    };
    let mut paths = call.named_files();
    let is_whole = has('x', Names("--ext --get --remove")).is_some();
    if !is_whole {
        let archive = has('f', Names("--file")).and_then(|at| call.arguments.get(at..));
        let archive = archive.unwrap_or_default();
        let is_attached = archive
            .first()
            .is_some_and(|it| it.as_str().contains(['=', '.']));
        paths = named_files(archive.chunks(1).take(if is_attached { 1 } else { 2 }));
    } else if !call.input.is_empty() {
        paths.push(call.unknown_input.clone());
    }
    Ok(vec![Action::Change { paths, is_whole }])
}

/// Its options are too many to list, so only its first operand is certainly no target.
pub(super) fn rsync(call: &Invocation<'_>) -> Plan {
    let has = |start| {
        call.arguments
            .iter()
            .any(|it| it.as_str().starts_with(start))
    };
    let files = call.named_files();
    let Some((target, sources)) = files.split_last() else {
        return Ok(Vec::new());
    };
    let removes = has("--remove-s");
    let mut paths: Vec<Text> = files.iter().skip(usize::from(!removes)).cloned().collect();
    for source in sources.iter().take(MAX_JOINED) {
        let name = source.tail(split_path(source.as_str()).0.len());
        paths.push(Text::join([target, &name], "/"));
    }
    // With a closing slash it copies what is in a folder.
    let is_whole = sources.iter().any(|it| it.as_str().ends_with(['/', '.']));
    if is_whole && has("--del") && !has("--filter") && !has("--exclude") {
        paths.push(hidden_files(target));
    }
    Ok(vec![Action::Change {
        paths,
        is_whole: is_whole || removes,
    }])
}

/// The pattern for the names in a folder that begin with a dot.
pub(super) fn hidden_files(folder: &Text) -> Text {
    Text::join([folder, &Text::new(".*", folder.origin(0))], "/")
}

pub(super) fn patch(call: &Invocation<'_>) -> Plan {
    let (mut folder, mut is_dry) = (Text::new(".", call.unknown.origin(0)), false);
    let mut rest = call.arguments;
    while let Some(word) = rest.split_off_first() {
        if word.as_str().starts_with('-') {
            options::read_any(word, &mut rest, Names("-d -i --directory"), |it| {
                match it.name {
                    "-d" | "--directory" => folder = it.value().unwrap_or_default(),
                    name => is_dry |= name == "--dry-run",
                }
            });
        }
    }
    let patches = call.named_files();
    let write = Action::overwrite(call.unknown, Content::Unknown);
    let patch = (!is_dry).then_some(Action::Patch { folder, patches });
    with_effects(call, [write].into_iter().chain(patch))
}

/// How the lines of a patch begin that name a file.
const HEADERS: [&str; 10] = [
    "*** Add File: ",
    "*** Delete File: ",
    "*** Move to: ",
    "*** Update File: ",
    "*** ",
    "+++ ",
    "--- ",
    "Index: ",
    "rename from ",
    "rename to ",
];

/// The files that a patch names, with and without the first folder, which `-p1` drops.
pub(crate) fn patched_files(patch: &str) -> impl Iterator<Item = &str> {
    let named = patch.lines().filter_map(|line| {
        let rest = HEADERS.iter().find_map(|it| line.strip_prefix(it))?;
        Some(rest.split_whitespace().next()?.trim_matches('"'))
    });
    named
        .flat_map(|path| [Some(path), path.split_once('/').map(|it| it.1)])
        .flatten()
}
