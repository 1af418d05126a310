//! Programs that run nothing, but whose output is known well enough to follow.

use super::{Action, Content, Invocation, Launcher, Method, Plan, Scope, with_effects};
use crate::cause::Cause;
use crate::cursor::Cursor;
use crate::names::sieved;
use crate::syntax::{Dialect, decode_escapes};
use crate::text::{Hole, Text};
use crate::verdict::bash;

pub(super) fn prints(call: &Invocation<'_>, text: Option<Text>) -> Plan {
    with_effects(
        call,
        [Action::Print(text.map_or(Content::Unknown, Content::Text))],
    )
}

/// Shells differ on `echo`'s options, and on whether it decodes escapes without `-e`.
fn echo(call: &Invocation<'_>) -> Plan {
    let (decodes, words) = match call.arguments.split_first() {
        Some((first, rest)) if first.as_str() == "-e" && call.dialect == Dialect::Bash => {
            (true, rest)
        }
        _ => (false, call.arguments),
    };
    let line = Text::join(words, " ");
    let is_disputed = words
        .first()
        .is_some_and(|first| first.as_str().starts_with('-'));
    if is_disputed || (line.as_str().contains('\\') && !(decodes && has_only_plain_escapes(&line)))
    {
        return prints_something_like(call, &line);
    }
    prints(call, Some(decode_escapes(&line).into_line()))
}

/// Whether every `echo` and `printf` decodes the text alike.
fn has_only_plain_escapes(text: &Text) -> bool {
    let others = text.as_str().replace("\\\\", "");
    others
        .split('\\')
        .skip(1)
        .all(|escape| escape.starts_with(['n', 'r', 't']))
}

/// Unknown output that has the mentions of `text`, both as it is and with its escapes decoded.
fn prints_something_like(call: &Invocation<'_>, text: &Text) -> Plan {
    let cases = [Content::Unknown, Content::Text(decode_escapes(text))];
    with_effects(call, cases.map(Action::Print))
}

fn printf(call: &Invocation<'_>) -> Plan {
    let (variable, arguments) = match call.arguments {
        [option, name, rest @ ..] if option.as_str() == "-v" => (Some(name.clone()), rest),
        [option, rest @ ..] if option.as_str().starts_with("-v") => (Some(option.tail(2)), rest),
        all => (None, all),
    };
    let arguments = match arguments {
        [first, rest @ ..] if first.as_str() == "--" => rest,
        all => all,
    };
    let Some((template, values)) = arguments.split_first() else {
        return prints(call, None);
    };
    if template.as_str().starts_with("-v") {
        return Err(Cause::UnknownOption);
    }
    let text = format(template, values);
    let mut actions = match &text {
        Some(_) => prints(call, text.clone())?,
        None => prints_something_like(call, &Text::join(arguments, " "))?,
    };
    if text.is_none() {
        // zsh evaluates the value for `%d`, `%n` assigns, and a computed template may be `-v`.
        let may_evaluate =
            |value: &&Text| value.as_str().contains('[') && value.as_str().contains(['$', '`']);
        actions.extend(
            values
                .iter()
                .filter(may_evaluate)
                .cloned()
                .map(Action::Arithmetic),
        );
        actions.extend(
            template
                .has_unknown_start()
                .then_some(Action::SetAnyVariable),
        );
    }
    let value = text.unwrap_or_else(|| call.unknown.clone());
    actions.extend(variable.map(|name| Action::Set {
        name,
        value,
        is_certain: true,
    }));
    Ok(actions)
}

/// What `printf` prints, if the template has only `%s` and `%%`.
fn format(template: &Text, values: &[Text]) -> Option<Text> {
    const MAX_REPEATED_BYTES: usize = 1 << 20;
    let is_plain = template.is_known()
        && has_only_plain_escapes(template)
        && !values.iter().any(|value| value.has(Hole::Words));
    if !is_plain || template.len().saturating_mul(values.len()) > MAX_REPEATED_BYTES {
        return None;
    }
    let mut values = values.iter().peekable();
    let mut output = Text::default();
    loop {
        let mut cursor = Cursor::new(template);
        let mut takes_values = false;
        while cursor.peek().is_some() {
            output.append(&decode_escapes(&cursor.take_while(|next| next != '%')));
            if cursor.eat("%s") {
                takes_values = true;
                output.append(values.next().unwrap_or(&Text::default()));
            } else if cursor.eat("%") {
                cursor.sees("%").then(|| cursor.copy_to(&mut output))?;
            }
        }
        if !takes_values || values.peek().is_none() {
            return Some(output);
        }
    }
}

/// zsh's `print` can also assign a variable.
fn print(call: &Invocation<'_>) -> Plan {
    let assigns = call
        .arguments
        .iter()
        .any(|it| it.as_str().starts_with('-') && it.as_str().contains(['v', 'z']));
    let expands = call
        .arguments
        .iter()
        .any(|it| it.as_str().starts_with('-') && it.as_str().contains(['P', 'f']));
    if assigns || expands {
        return Err(Cause::UnknownOption);
    }
    prints_something_like(call, &Text::join(call.arguments, " "))
}

fn cat(call: &Invocation<'_>) -> Plan {
    let copies_input =
        call.arguments.is_empty() || matches!(call.arguments, [only] if only.as_str() == "-");
    with_effects(
        call,
        [Action::Print(if copies_input {
            Content::Input
        } else {
            Content::Unknown
        })],
    )
}

/// `tr -d '\r'` is how a script from Windows is made fit to run.
fn tr(call: &Invocation<'_>) -> Plan {
    let content = match (call.arguments, call.input) {
        ([option, set], _) if option.as_str() == "-d" && matches!(set.as_str(), "\\r" | "\r") => {
            Content::InputWithoutReturns
        }
        ([option, _], [count]) if option.as_str() == "-d" && count.is(Hole::Number) => {
            Content::Input
        }
        _ => Content::Unknown,
    };
    with_effects(call, [Action::Print(content)])
}

fn number(call: &Invocation<'_>, is_number: bool) -> Plan {
    prints(
        call,
        is_number.then(|| Text::hole(Hole::Number, call.unknown.origin(0))),
    )
}

fn date(call: &Invocation<'_>) -> Plan {
    number(
        call,
        matches!(call.arguments, [format] if matches!(format.as_str(), "+%s" | "+%s%N")),
    )
}

/// With no file to name, `wc` prints only numbers.
fn wc(call: &Invocation<'_>) -> Plan {
    let counts_input = call
        .arguments
        .iter()
        .all(|it| matches!(it.as_str(), "-l" | "-c" | "-w" | "-m"));
    number(call, counts_input)
}

/// With one file at most, `grep -c` prints only a number.
fn grep(call: &Invocation<'_>) -> Plan {
    let is_operand = |word: &Text| word.is_known() && !word.as_str().starts_with('-');
    let only_counts =
        |option: &str| option.contains('c') && option.chars().all(|it| "-EFcivwx".contains(it));
    number(
        call,
        call.arguments.split_first().is_some_and(|(option, rest)| {
            option.as_str().starts_with('-')
                && only_counts(option.as_str())
                && rest.len() <= 2
                && rest.iter().all(is_operand)
        }),
    )
}

/// These respell a path's drive and separators, and keep its names.
fn convert_path(call: &Invocation<'_>) -> Plan {
    let path = match call.arguments {
        [path] => Some(path),
        [option, path] if option.as_str() == "-u" => Some(path),
        _ => None,
    };
    let is_absolute = |path: &&Text| matches!(path.as_str().get(1..3), Some(":/" | ":\\"));
    let slash = Text::new("/", call.unknown.origin(0));
    prints(
        call,
        path.filter(is_absolute)
            .map(|path| path.tail(2).replace("\\", &slash)),
    )
}

/// A path in a folder that is not the command's choice.
pub(super) fn somewhere(name: &Text) -> Text {
    Text::join([&Text::hole(Hole::Inherited, name.origin(0)), name], "/")
}

pub(super) fn which(call: &Invocation<'_>) -> Plan {
    let name = match call.arguments {
        [name] if !name.as_str().starts_with('-') => Some(somewhere(name)),
        _ => None,
    };
    prints(call, name)
}

/// A link is followed later, where the file is looked for.
fn real_path(call: &Invocation<'_>) -> Plan {
    let path = match (call.program.name.as_str(), call.arguments) {
        ("realpath", [path]) => Some(path),
        ("readlink", [option, path]) if matches!(option.as_str(), "-e" | "-f") => Some(path),
        _ => None,
    };
    let path = path.filter(|it| {
        it.is_known() && !it.as_str().starts_with('-') && !it.as_str().ends_with(['.', '/'])
    });
    prints(
        call,
        path.map(|it| {
            if it.as_str().starts_with('/') {
                it.clone()
            } else {
                somewhere(it)
            }
        }),
    )
}

/// The path is not followed, and is taken for one that was there before the command.
pub(super) fn own_path(call: &Invocation<'_>) -> Plan {
    let is_plain = call
        .arguments
        .iter()
        .all(|it| matches!(it.as_str(), "-d" | "-P"));
    let path = is_plain.then(|| Text::hole(Hole::Inherited, call.unknown.origin(0)));
    if call.program.name == "mktemp" {
        let path = Content::Temporary(path.unwrap_or_else(|| call.unknown.clone()));
        return with_effects(call, [Action::Print(path)]);
    }
    prints(call, path)
}

pub(super) const LAUNCHERS: &[Launcher] = &[
    Launcher {
        names: sieved("echo"),
        scope: Scope::Any,
        method: Method::Custom(echo),
        examples: &[
            bash("echo git push | sh"),
            bash(r"echo -e '\x67it push' | sh"),
            bash(r"echo '\x67it' | launch"),
        ],
        near_misses: &[bash("echo echo git | sh")],
    },
    Launcher {
        names: sieved("printf"),
        scope: Scope::Any,
        method: Method::Custom(printf),
        examples: &[
            bash("printf 'g%st push' i | sh"),
            bash("tool=ls; printf -v tool git; $tool"),
        ],
        near_misses: &[bash(r"printf '%s\n' 'echo git' | sh")],
    },
    Launcher {
        names: sieved("cat"),
        scope: Scope::Any,
        method: Method::Custom(cat),
        examples: &[bash(r#"cat <<< "git push" | sh"#), bash("cat job | sh")],
        near_misses: &[bash(r#"cat <<< "echo git" | sh"#)],
    },
    Launcher {
        names: sieved("tr"),
        scope: Scope::Any,
        method: Method::Custom(tr),
        examples: &[
            bash(r"printf 'ls;\r git push' | tr -d '\r' | sh"),
            bash("tr a i < in > job; sh job"),
        ],
        near_misses: &[bash(r"tr -d '\r' < windows.sh > job.sh; sh job.sh")],
    },
    Launcher {
        names: sieved("wc"),
        scope: Scope::Any,
        method: Method::Custom(wc),
        examples: &[bash("$(wc -l) push")],
        near_misses: &[bash("n=$(grep git log | wc -l); echo $((n + 1))")],
    },
    Launcher {
        names: sieved("grep"),
        scope: Scope::Any,
        method: Method::Custom(grep),
        examples: &[bash("grep -c x a b | xargs -I{} sh -c 'echo {} x'")],
        near_misses: &[bash("n=$(grep -c git log); echo $((n + 1))")],
    },
    Launcher {
        names: sieved("wslpath cygpath"),
        scope: Scope::Any,
        method: Method::Custom(convert_path),
        examples: &[bash(r"$(wslpath 'C:\Git\cmd\git.exe') push")],
        near_misses: &[bash(r"$(wslpath -u 'C:\tools\make.exe') all")],
    },
    Launcher {
        names: sieved("which"),
        scope: Scope::Any,
        method: Method::Custom(which),
        examples: &[bash("$(which git) push")],
        near_misses: &[bash("$(which node) --version")],
    },
    Launcher {
        names: sieved("realpath readlink"),
        scope: Scope::Any,
        method: Method::Custom(real_path),
        examples: &[
            bash("$(realpath /usr/bin/git) push"),
            bash("$(readlink vcs) push"),
        ],
        near_misses: &[bash(r#""$(readlink -f build.sh)""#)],
    },
    Launcher {
        names: sieved("pwd mktemp"),
        scope: Scope::Posix,
        method: Method::Custom(own_path),
        examples: &[bash("$(pwd) push")],
        near_misses: &[bash("$(pwd)/build.sh")],
    },
    Launcher {
        names: sieved("print"),
        scope: Scope::Posix,
        method: Method::Custom(print),
        examples: &[bash("tool=ls; print -v tool -f %s%s gi t; $tool")],
        near_misses: &[bash("print -r -- 'git push'")],
    },
    Launcher {
        names: sieved("date"),
        scope: Scope::Any,
        method: Method::Custom(date),
        examples: &[bash("start=$(date +git); echo $((start))")],
        near_misses: &[bash("start=$(date +%s); grep -r git .; echo $((start))")],
    },
];
