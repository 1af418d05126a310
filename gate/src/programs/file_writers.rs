//! Programs that run nothing, but make files that the same command may run.

use super::{Action, Content, Invocation, Launcher, Method, Plan, Scope, with_effects};
use crate::cause::Cause;
use crate::names::{Names, sieved};
use crate::program_name::split_path;
use crate::text::Text;
use crate::verdict::bash;

fn operands(call: &Invocation<'_>) -> Vec<Text> {
    let mut has_ended = false;
    let is_operand = |argument: &&Text| {
        let word = argument.as_str();
        let is_operand = has_ended || word == "-" || !word.starts_with('-');
        has_ended |= word == "--";
        is_operand
    };
    call.arguments.iter().filter(is_operand).cloned().collect()
}

fn tee(call: &Invocation<'_>) -> Plan {
    let appends = call
        .arguments
        .iter()
        .any(|it| it.as_str().starts_with('-') || it.has_unknown_start());
    let write = Action::Write {
        files: operands(call),
        content: Content::Input,
        appends,
    };
    with_effects(call, [write, Action::Print(Content::Input)])
}

fn create(call: &Invocation<'_>) -> Plan {
    with_effects(call, [Action::Create(operands(call))])
}

pub(super) fn copy(call: &Invocation<'_>) -> Plan {
    let mut originals = operands(call);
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
            originals: operands(call),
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

/// The files that `-o` and its kin name. Any cluster of letters with an `o` in it may be one.
pub(super) fn output_files(call: &Invocation<'_>) -> Vec<Action> {
    let mut files = Vec::new();
    let mut arguments = call.arguments.iter().peekable();
    while let Some(argument) = arguments.next() {
        let word = argument.as_str();
        let attached = if word.starts_with("--o") || word.starts_with("of=") || word == "-out" {
            Some(
                argument
                    .split_once('=')
                    .map(|(_, file)| file)
                    .unwrap_or_default(),
            )
        } else {
            let is_cluster = word.starts_with('-') && !word.starts_with("--");
            word.find(['o', 'O'])
                .filter(|_| is_cluster)
                .map(|at| argument.tail(at + 1))
        };
        files.extend(attached.and_then(|file| {
            if file.is_empty() {
                arguments.peek().copied().cloned()
            } else {
                Some(file)
            }
        }));
    }
    files.retain(|file| file.as_str() != "-");
    vec![Action::Write {
        files,
        content: Content::Unknown,
        appends: false,
    }]
}

fn saves(call: &Invocation<'_>) -> Plan {
    with_effects(call, output_files(call))
}

/// These may also take the file's name from the address, or from a file of options.
fn downloads(call: &Invocation<'_>) -> Plan {
    let has = |letter, long| {
        let is_short =
            |word: &str| word.starts_with('-') && !word.starts_with("--") && word.contains(letter);
        call.arguments
            .iter()
            .any(|it| is_short(it.as_str()) || it.as_str().starts_with(long))
    };
    let mut actions = output_files(call);
    if call.program.name == "wget" || has('O', "--remote-name") {
        actions.push(Action::Write {
            files: operands(call),
            content: Content::Unknown,
            appends: false,
        });
    }
    actions.extend(has('K', "--config").then(|| Action::overwrite(call.unknown, Content::Unknown)));
    with_effects(call, actions)
}

/// The second operand is the output.
fn filters_to_file(call: &Invocation<'_>) -> Plan {
    let files = operands(call).into_iter().skip(1).collect();
    with_effects(
        call,
        [Action::Write {
            files,
            content: Content::Unknown,
            appends: false,
        }],
    )
}

/// The input says which files to write.
fn writes_anywhere(call: &Invocation<'_>) -> Plan {
    with_effects(call, [Action::overwrite(call.unknown, Content::Unknown)])
}

pub(super) const LAUNCHERS: &[Launcher] = &[
    Launcher {
        names: sieved("tee"),
        scope: Scope::Any,
        method: Method::Custom(tee),
        examples: &[
            bash(r#"tee job <<< "git push"; sh job"#),
            bash("echo git push | tee -- -x; sh ./-x"),
        ],
        near_misses: &[bash(r#"tee job <<< "echo git"; sh job"#)],
    },
    Launcher {
        names: sieved("touch mkdir"),
        scope: Scope::Any,
        method: Method::Custom(create),
        examples: &[bash("touch git; launch *"), bash("mkdir git; launch $(ls)")],
        near_misses: &[bash("mkdir git; make")],
    },
    Launcher {
        names: sieved("cp mv ln copy move mklink"),
        scope: Scope::Any,
        method: Method::Custom(copy),
        examples: &[
            bash("ln -s /usr/bin/git vcs"),
            bash(r"cp /bin/sh run; ./run -c g\\it"),
            bash("echo git push > a.txt; mv a.txt b; sh b"),
        ],
        near_misses: &[bash("cp -r src/git backup")],
    },
    Launcher {
        names: sieved("dd base64 shuf iconv openssl"),
        scope: Scope::Any,
        method: Method::Custom(saves),
        examples: &[bash("dd of=job; sh job"), bash("iconv -ojob in; sh job")],
        near_misses: &[bash("dd of=image; sh job")],
    },
    Launcher {
        names: sieved("curl wget"),
        scope: Scope::Any,
        method: Method::Custom(downloads),
        examples: &[
            bash("curl -so job example.com; sh job"),
            bash("wget https://example.com/job; sh job"),
        ],
        near_misses: &[bash("curl -o page example.com; sh job")],
    },
    Launcher {
        names: sieved("uniq xxd"),
        scope: Scope::Any,
        method: Method::Custom(filters_to_file),
        examples: &[bash("echo 6769740a | xxd -r -p - job; sh job")],
        near_misses: &[bash("uniq -c log; sh job")],
    },
    Launcher {
        names: sieved("patch apply_patch"),
        scope: Scope::Any,
        method: Method::Custom(writes_anywhere),
        examples: &[bash(r#"patch <<< "+git push"; sh job"#)],
        near_misses: &[bash(r#"patch <<< "+git push""#)],
    },
];
