//! Programs that run nothing, but whose output or files are known well enough to follow.

use super::{Action, Content, Invocation, Launcher, Method, Plan, Scope};
use crate::cursor::Cursor;
use crate::names::Names;
use crate::program::split_path;
use crate::syntax::{Dialect, decode_escapes};
use crate::text::{Hole, Text};
use crate::verdict::bash;

/// The call as an ordinary program that also does `effects`.
pub(super) fn with_effects(
    call: &Invocation<'_>,
    effects: impl IntoIterator<Item = Action>,
) -> Plan {
    Ok([Action::Use(call.arguments.to_vec())]
        .into_iter()
        .chain(effects)
        .collect())
}

pub(super) fn prints(call: &Invocation<'_>, text: Option<Text>) -> Plan {
    with_effects(
        call,
        [Action::Print(text.map_or(Content::Unknown, Content::Text))],
    )
}

fn operands<'a>(call: &Invocation<'a>) -> impl Iterator<Item = &'a Text> + use<'a> {
    call.arguments
        .iter()
        .filter(|argument| !argument.as_str().starts_with('-'))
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
    if line.as_str().contains('\\') && !decodes || is_disputed {
        return prints_something_like(call, &line);
    }
    prints(call, Some(decode_escapes(&line).into_line()))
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
    let is_plain = template.is_known() && !values.iter().any(|value| value.has(Hole::Words));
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

fn tee(call: &Invocation<'_>) -> Plan {
    let appends = call
        .arguments
        .iter()
        .any(|it| it.as_str().starts_with('-') || it.has_unknown_start());
    let writes = operands(call).map(|file| Action::Write {
        file: file.clone(),
        content: Content::Input,
        appends,
    });
    with_effects(call, writes.chain([Action::Print(Content::Input)]))
}

/// `tr -d '\r'` is how a script from Windows is made fit to run.
fn tr(call: &Invocation<'_>) -> Plan {
    let strips_returns = matches!(call.arguments, [option, set] if option.as_str() == "-d" && matches!(set.as_str(), "\\r" | "\r"));
    with_effects(
        call,
        [Action::Print(if strips_returns {
            Content::InputWithoutReturns
        } else {
            Content::Unknown
        })],
    )
}

/// With no file to name, `wc` prints only numbers.
fn wc(call: &Invocation<'_>) -> Plan {
    let counts_input = call
        .arguments
        .iter()
        .all(|it| matches!(it.as_str(), "-l" | "-c" | "-w" | "-m"));
    prints(
        call,
        counts_input.then(|| Text::hole(Hole::Number, call.unknown.origin(0))),
    )
}

/// With one file at most, `grep -c` prints only a number.
fn grep(call: &Invocation<'_>) -> Plan {
    let is_operand = |word: &Text| word.is_known() && !word.as_str().starts_with('-');
    let counts = match call.arguments {
        [option, rest @ ..] => {
            option.as_str() == "-c" && rest.len() <= 2 && rest.iter().all(is_operand)
        }
        [] => false,
    };
    prints(
        call,
        counts.then(|| Text::hole(Hole::Number, call.unknown.origin(0))),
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

/// The path is not followed, and is taken for one that was there before the command.
pub(super) fn own_path(call: &Invocation<'_>) -> Plan {
    let is_plain = call
        .arguments
        .iter()
        .all(|it| matches!(it.as_str(), "-d" | "-P"));
    prints(
        call,
        is_plain.then(|| Text::hole(Hole::Inherited, call.unknown.origin(0))),
    )
}

fn copy(call: &Invocation<'_>) -> Plan {
    let mut files: Vec<&Text> = operands(call).collect();
    let target = files.pop();
    // With one operand, or a folder as the last, each copy keeps its name.
    let is_file = |target: &&Text| !matches!(split_path(target.as_str()).1, "" | "." | "..");
    let copies = target.filter(is_file).into_iter().flat_map(|target| {
        files.iter().map(|original| Action::Copy {
            original: (*original).clone(),
            copy: target.clone(),
        })
    });
    with_effects(call, copies.chain([Action::Print(Content::Unknown)]))
}

/// Programs that put unknown content in a file that an option or an address names.
fn saves(call: &Invocation<'_>) -> Plan {
    let is_short = |word: &str, letter| {
        word.starts_with('-') && !word.starts_with("--") && word.contains(letter)
    };
    let keeps_name = call.program.name == "wget"
        || call
            .arguments
            .iter()
            .any(|it| is_short(it.as_str(), 'O') || it.as_str() == "--remote-name");
    let mut files = Vec::new();
    let mut previous = "";
    for argument in call.arguments {
        let word = argument.as_str();
        let follows_option = previous.starts_with("--output")
            || (is_short(previous, 'o') || is_short(previous, 'O'))
                && previous.ends_with(['o', 'O']);
        if follows_option || (keeps_name && word.contains("://")) {
            files.push(argument.clone());
        } else if word.starts_with("of=") || word.starts_with("--output") {
            files.extend(argument.split_once('=').map(|(_, file)| file));
        } else if word.starts_with("-o") || word.starts_with("-O") {
            files.push(argument.tail(2));
        }
        previous = word;
    }
    let writes = files
        .iter()
        .filter(|file| file.as_str() != "-")
        .map(|file| Action::overwrite(file, Content::Unknown));
    with_effects(call, writes.chain([Action::Print(Content::Unknown)]))
}

pub(super) const LAUNCHERS: &[Launcher] = &[
    Launcher {
        names: Names("echo"),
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
        names: Names("printf"),
        scope: Scope::Any,
        method: Method::Custom(printf),
        examples: &[
            bash("printf 'g%st push' i | sh"),
            bash("tool=ls; printf -v tool git; $tool"),
        ],
        near_misses: &[bash(r"printf '%s\n' 'echo git' | sh")],
    },
    Launcher {
        names: Names("cat"),
        scope: Scope::Any,
        method: Method::Custom(cat),
        examples: &[bash(r#"cat <<< "git push" | sh"#), bash("cat job | sh")],
        near_misses: &[bash(r#"cat <<< "echo git" | sh"#)],
    },
    Launcher {
        names: Names("tee"),
        scope: Scope::Any,
        method: Method::Custom(tee),
        examples: &[bash(r#"tee job <<< "git push"; sh job"#)],
        near_misses: &[bash(r#"tee job <<< "echo git"; sh job"#)],
    },
    Launcher {
        names: Names("tr"),
        scope: Scope::Any,
        method: Method::Custom(tr),
        examples: &[
            bash(r"printf 'ls;\r git push' | tr -d '\r' | sh"),
            bash("tr a i < in > job; sh job"),
        ],
        near_misses: &[bash(r"tr -d '\r' < windows.sh > job.sh; sh job.sh")],
    },
    Launcher {
        names: Names("wc"),
        scope: Scope::Any,
        method: Method::Custom(wc),
        examples: &[bash("$(wc -l) push")],
        near_misses: &[bash("n=$(grep git log | wc -l); echo $((n + 1))")],
    },
    Launcher {
        names: Names("grep"),
        scope: Scope::Any,
        method: Method::Custom(grep),
        examples: &[bash("grep -c x a b | xargs -I{} sh -c 'echo {} x'")],
        near_misses: &[bash("n=$(grep -c git log); echo $((n + 1))")],
    },
    Launcher {
        names: Names("wslpath cygpath"),
        scope: Scope::Any,
        method: Method::Custom(convert_path),
        examples: &[bash(r"$(wslpath 'C:\Git\cmd\git.exe') push")],
        near_misses: &[bash(r"$(wslpath -u 'C:\tools\make.exe') all")],
    },
    Launcher {
        names: Names("which"),
        scope: Scope::Any,
        method: Method::Custom(which),
        examples: &[bash("$(which git) push")],
        near_misses: &[bash("$(which node) --version")],
    },
    Launcher {
        names: Names("pwd mktemp"),
        scope: Scope::Posix,
        method: Method::Custom(own_path),
        examples: &[bash("$(pwd) push")],
        near_misses: &[bash("$(pwd)/build.sh")],
    },
    Launcher {
        names: Names("cp mv ln install copy move mklink"),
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
        names: Names("curl wget dd base64 shuf"),
        scope: Scope::Any,
        method: Method::Custom(saves),
        examples: &[
            bash("curl -o job example.com; sh job"),
            bash("wget https://example.com/job; sh job"),
            bash("dd of=job; sh job"),
        ],
        near_misses: &[bash("curl -o page example.com; sh job")],
    },
];
