//! Programs that run nothing, but whose output is known well enough to follow.

use super::{Action, Content, Invocation, Plan, with_effects};
use crate::cause::Cause;
use crate::cursor::Cursor;
use crate::names::Names;
use crate::syntax::{Dialect, decode_escapes};
use crate::text::{Hole, Text};

pub(super) fn prints(call: &Invocation<'_>, text: Option<Text>) -> Plan {
    with_effects(
        call,
        [Action::Print(text.map_or(Content::Unknown, Content::Text))],
    )
}

/// Shells differ on `echo`'s options, and on whether it decodes escapes without `-e`.
pub(super) fn echo(call: &Invocation<'_>) -> Plan {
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

pub(super) fn printf(call: &Invocation<'_>) -> Plan {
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

/// Deleting control characters, such as carriage returns, leaves what a script means as it is.
pub(super) fn tr(call: &Invocation<'_>) -> Plan {
    let is_invisible = |it: char| it.is_control() && !"\n\t".contains(it) && !Hole::is_marker(it);
    let content = match (call.arguments, call.input) {
        ([option, set], _)
            if option.as_str() == "-d"
                && has_only_plain_escapes(set)
                && let set = decode_escapes(set)
                && set.as_str().chars().all(is_invisible) =>
        {
            Content::InputWithout(set)
        }
        ([option, _], [count]) if option.as_str() == "-d" && count.is(Hole::Number) => {
            Content::Input
        }
        _ => Content::Unknown,
    };
    with_effects(call, [Action::Print(content)])
}

/// A format of numeric fields alone prints a number.
pub(super) fn date(call: &Invocation<'_>) -> Plan {
    let is_numeric = |field: &str| {
        let letter = field.trim_start_matches(|it: char| it.is_ascii_digit());
        Names("d H j m M N s S y Y").contains(letter)
    };
    let is_number = matches!(call.arguments, [format]
        if format.as_str().strip_prefix("+%").is_some_and(|it| it.split('%').all(is_numeric)));
    prints(
        call,
        is_number.then(|| Text::hole(Hole::Number, call.unknown.origin(0))),
    )
}

/// With one file at most, `grep -c` prints only a number.
pub(super) fn grep(call: &Invocation<'_>) -> Plan {
    let is_operand = |word: &Text| word.is_known() && !word.as_str().starts_with('-');
    let only_counts =
        |option: &str| option.contains('c') && option.chars().all(|it| "-EFcivwx".contains(it));
    let is_number = call.arguments.split_first().is_some_and(|(option, rest)| {
        option.as_str().starts_with('-')
            && only_counts(option.as_str())
            && rest.len() <= 2
            && rest.iter().all(is_operand)
    });
    prints(
        call,
        is_number.then(|| Text::hole(Hole::Number, call.unknown.origin(0))),
    )
}

/// These respell a path's drive and separators, and keep its names.
pub(super) fn convert_path(call: &Invocation<'_>) -> Plan {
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

/// A link is followed later, where the file is looked for.
pub(super) fn real_path(call: &Invocation<'_>) -> Plan {
    let path = match (call.program.name.as_str(), call.arguments) {
        ("realpath", [path]) => Some(path),
        // A wildcard may match several, and a drive may hold things other than files.
        ("resolve-path" | "convert-path", [path]) => {
            Some(path).filter(|it| !it.as_str().contains(['*', '?', '[', ':']))
        }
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
