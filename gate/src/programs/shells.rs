//! Unix shells, and the builtins by which a shell runs more text.

use super::options::Options;
use super::{Action, Content, Evaluator, Invocation, Plan, Source, ordinary};
use crate::cause::Cause;
use crate::names::Names;
use crate::syntax::Dialect;
use crate::text::{Hole, Text};

/// Letters of `set` and of a shell's command line that leave the reading of text as it is.
const PLAIN_LETTERS: &str = "CETbefhlmnpuvx";

/// The same for the names after `-o` and `-O`.
const PLAIN_SETTINGS: Names = Names(
    "errexit errtrace functrace monitor noclobber noglob nounset pipefail posix verbose xtrace
    localoptions nomonitor dotglob extglob failglob globstar inherit_errexit lastpipe nocaseglob nocasematch nullglob",
);

/// Reads the options that `set` and a shell have in common. Returns the letters among `others`
/// that were given, and the operands.
pub(super) fn settings<'a>(
    mut rest: &'a [Text],
    others: &str,
) -> Result<(String, &'a [Text]), Cause> {
    let mut given = String::new();
    while let Some((word, after)) = rest.split_first()
        && let Some(letters) = word.as_str().strip_prefix(['-', '+'])
    {
        rest = after;
        if matches!(word.as_str(), "-" | "--") {
            break;
        }
        for letter in letters.chars() {
            if matches!(letter, 'o' | 'O') {
                let Some((setting, after)) = rest.split_first() else {
                    continue;
                };
                if setting.as_str() == "allexport" && others.contains('a') {
                    given.push('a');
                } else if !PLAIN_SETTINGS.contains(setting.as_str()) {
                    return Err(Cause::UnknownOption);
                }
                rest = after;
            } else if others.contains(letter) {
                given.push(letter);
            } else if !PLAIN_LETTERS.contains(letter) {
                return Err(Cause::UnknownOption);
            }
        }
    }
    Ok((given, rest))
}

pub(super) fn shell(call: &Invocation<'_>, evaluator: Evaluator) -> Plan {
    let is_plain = |word: &&Text| {
        Names("--login --noediting --noprofile --norc --no-rcs --posix --verbose")
            .contains(word.as_str())
    };
    let skipped = call.arguments.iter().take_while(is_plain).count();
    let arguments = call.arguments.get(skipped..).unwrap_or_default();
    match arguments {
        [only] if matches!(only.as_str(), "--version" | "--help") => {
            return Ok(vec![Action::Print(Content::Unknown)]);
        }
        // It only checks the syntax, provided that no later option switches that off again.
        [first, second, ..]
            if first.as_str() == "-n"
                && !second.as_str().starts_with(['-', '+'])
                && !second.has_unknown_start() =>
        {
            return Ok(vec![
                Action::Keep(arguments.to_vec()),
                Action::Print(Content::Unknown),
            ]);
        }
        _ => {}
    }
    let (given, operands) = settings(arguments, "cis")?;
    let action = match operands.split_first() {
        Some((code, arguments)) if given.contains('c') => {
            Action::evaluate(evaluator, Source::Inline(code.clone()), arguments)
        }
        Some((file, arguments)) if !given.contains('s') => {
            if file.has_unknown_start()
                && (file.has(Hole::Words) || !arguments.is_empty())
                && !file.as_str().contains('/')
            {
                return Err(Cause::ComputedShellOption);
            }
            Action::evaluate(evaluator, Source::File(file.clone()), arguments)
        }
        // An interactive shell expands history, and zsh then has no comments.
        _ if given.contains('i') => return Err(Cause::InteractiveShell),
        _ => Action::evaluate(evaluator, Source::Input, operands),
    };
    // With both, dash runs the text and then reads its input.
    let has_both = given.contains('c') && given.contains('s');
    let input = has_both.then(|| Action::evaluate(evaluator, Source::Input, &[]));
    Ok([action].into_iter().chain(input).collect())
}

/// Any code for such a shell is opaque. A script on disk is an unknown program.
pub(super) fn foreign_shell(call: &Invocation<'_>, evaluator: Evaluator) -> Plan {
    let (source, arguments) = match call.arguments.split_first() {
        None => (Source::Input, call.arguments),
        Some((only, [])) if matches!(only.as_str(), "--version" | "--help") => {
            return Ok(ordinary(call));
        }
        Some((first, rest)) if first.as_str().starts_with('-') => {
            (Source::Inline(first.clone()), rest)
        }
        Some((file, rest)) => (Source::File(file.clone()), rest),
    };
    Ok(vec![Action::evaluate(evaluator, source, arguments)])
}

fn without_end_of_options(arguments: &[Text]) -> &[Text] {
    match arguments.split_first() {
        Some((first, rest)) if first.as_str() == "--" => rest,
        _ => arguments,
    }
}

pub(super) fn eval(call: &Invocation<'_>) -> Plan {
    Ok(vec![Action::script(
        call.dialect,
        Text::join(without_end_of_options(call.arguments), " "),
    )])
}

pub(super) fn source(call: &Invocation<'_>) -> Plan {
    let Some((file, arguments)) = without_end_of_options(call.arguments).split_first() else {
        return Ok(Vec::new());
    };
    if file.as_str().starts_with('-') {
        return Err(Cause::UnknownOption);
    }
    Ok(vec![Action::evaluate(
        Evaluator::Shell(call.dialect),
        Source::Included(file.clone()),
        arguments,
    )])
}

pub(super) fn trap(call: &Invocation<'_>) -> Plan {
    let code = without_end_of_options(call.arguments).first();
    let code = code.filter(|code| !matches!(code.as_str(), "-" | "-l" | "-p"));
    Ok(Vec::from_iter(code.map(|code| {
        Action::EvaluateLater(call.dialect, code.clone())
    })))
}

pub(super) fn exec(call: &Invocation<'_>, options: &Options) -> Plan {
    let parsed = options.parse(call.arguments)?;
    if parsed.operands.is_empty() {
        return Ok(vec![Action::TakeOverStreams]);
    }
    // A program such as busybox picks what to be by the name that it is given.
    let name = parsed.values(Names("a")).cloned().collect::<Vec<_>>();
    if !name.iter().all(Text::is_known) {
        return Err(Cause::ComputedProcessName);
    }
    let mut actions = Vec::from_iter((!name.is_empty()).then_some(Action::Unknown(name)));
    actions.push(Action::Start(parsed.operands));
    Ok(actions)
}

/// An alias changes how later text is read, which is not followed.
pub(super) fn alias(call: &Invocation<'_>) -> Plan {
    let mut actions = vec![
        Action::Keep(call.arguments.to_vec()),
        Action::Print(Content::Unknown),
    ];
    for argument in call
        .arguments
        .iter()
        .filter(|it| it.as_str().contains('=') || !it.is_known())
    {
        actions.push(Action::Opaque(Cause::Alias));
        actions.extend(
            argument
                .split_once('=')
                .map(|(name, code)| Action::Alias { name, code }),
        );
    }
    Ok(actions)
}

/// `jobs -x` runs a command.
pub(super) fn jobs(call: &Invocation<'_>) -> Plan {
    if call
        .arguments
        .iter()
        .any(|it| it.as_str().contains('x') || !it.is_known())
    {
        return Err(Cause::UnknownOption);
    }
    Ok(vec![Action::Print(Content::Variables)])
}

/// It runs every file in a folder.
pub(super) fn run_parts(call: &Invocation<'_>) -> Plan {
    let origin = call.unknown.origin(0);
    let any_name = [Hole::Words, Hole::Matched].map(|hole| Text::hole(hole, origin));
    let folders = call
        .arguments
        .iter()
        .filter(|it| !it.as_str().starts_with('-'));
    let files = folders.map(|folder| Text::join([folder, &Text::join(&any_name, "")], "/"));
    let scripts =
        files.map(|file| Action::evaluate(Evaluator::Shell(Dialect::Sh), Source::File(file), &[]));
    Ok(ordinary(call).into_iter().chain(scripts).collect())
}

/// `shopt` and zsh's `setopt`, which writes names in any case and with underscores anywhere.
pub(super) fn options(call: &Invocation<'_>) -> Plan {
    let is_plain = |word: &Text| {
        let name = word.as_str().replace('_', "").to_lowercase();
        PLAIN_SETTINGS.contains(word.as_str())
            || PLAIN_SETTINGS.contains(&name)
            || Names("-s -u -q -p nonomatch nomatch").contains(&name)
    };
    if call.arguments.iter().all(is_plain) {
        let is_hidden = |word: &Text| word.as_str().to_lowercase().starts_with("dot");
        let hidden = call
            .arguments
            .iter()
            .any(is_hidden)
            .then_some(Action::MatchHidden);
        Ok(hidden
            .into_iter()
            .chain([Action::Print(Content::Unknown)])
            .collect())
    } else {
        Err(Cause::RedefiningBuiltin)
    }
}
