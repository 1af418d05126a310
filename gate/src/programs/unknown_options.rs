//! What a call may do when it has an option that its row does not list.

use std::collections::BTreeSet;

use super::options::Options;
use super::{Action, Evaluator, Invocation, Plan, Source};
use crate::cause::Cause;
use crate::program_name::Program;
use crate::text::{Hole, Text};

/// Each unknown option may double the ways to read a call.
const MAX_READINGS: usize = 32;

/// Plans the call without each unknown option, once as a switch and once with a value. Nothing
/// vouches for a mention in such a call. With `may_run_text` it stays opaque if the option could
/// make the program run a value or its input, or is short for a listed one.
pub(super) fn each_reading(
    call: &Invocation<'_>,
    options: &Options,
    may_run_text: bool,
    plan: impl Fn(&Invocation<'_>) -> Plan,
) -> Plan {
    match plan(call) {
        Err(Cause::UnknownOption) => {}
        known => return known,
    }
    let mut actions = vec![Action::Unknown(call.arguments.to_vec())];
    let mut is_doubtful = call.input.iter().any(|it| !it.is_empty());
    let mut seen = BTreeSet::new();
    let mut pending = vec![call.arguments.to_vec()];
    while let Some(arguments) = &pending.pop() {
        match plan(&Invocation { arguments, ..*call }) {
            Ok(planned) => actions.extend(planned),
            Err(Cause::UnknownOption) if seen.len() < MAX_READINGS => {
                let (index, at) = options
                    .first_unknown(arguments)
                    .ok_or(Cause::UnknownOption)?;
                let word = arguments.get(index).map_or("", Text::as_str);
                is_doubtful |= options.is_abbreviation(word);
                let readings = without_option(arguments, index, at).ok_or(Cause::UnknownOption)?;
                for (reading, value) in readings {
                    is_doubtful |= value.as_ref().is_some_and(may_be_code);
                    let script = value.filter(|it| may_run_text && it.as_str().contains('/'));
                    actions.extend(script.map(|it| Action::Start(vec![it])));
                    if seen.insert(reading.clone()) {
                        pending.push(reading);
                    }
                }
            }
            Err(cause) => actions.push(Action::Opaque(cause)),
        }
    }
    if may_run_text {
        // It may also have the program edit its operands, as gawk's `-i inplace` does.
        actions.push(Action::Change {
            paths: call.named_files(),
            is_whole: false,
        });
        actions.extend(is_doubtful.then_some(Action::Opaque(Cause::UnknownOption)));
    } else {
        // A word that can name no program was a value.
        let is_value = |words: &[Text]| words.first().and_then(Program::named_by).is_none();
        actions.retain(|it| !matches!(it, Action::Start(words) if is_value(words)));
    }
    Ok(actions)
}

fn may_be_code(value: &Text) -> bool {
    let is_plain =
        |it: char| it.is_alphanumeric() || "%+,-./:=@_".contains(it) || it == Hole::Number.marker();
    !value.as_str().chars().all(is_plain)
}

/// The arguments without the option at byte `at` of one of them, and the value that went with it.
fn without_option(
    arguments: &[Text],
    index: usize,
    at: usize,
) -> Option<Vec<(Vec<Text>, Option<Text>)>> {
    let (before, [word, after @ ..]) = arguments.split_at(index) else {
        return None;
    };
    let reading = |kept: Text, after: &[Text]| {
        let kept = Some(kept).filter(|it| it.len() > 1);
        [before, kept.as_slice(), after].concat()
    };
    let known = word.slice(0..at);
    let mut readings = Vec::new();
    let attached = if at == 0 {
        word.split_once('=').map(|it| it.1)
    } else {
        Some(word.tail(word.as_str().ceil_char_boundary(at + 1))).filter(|it| !it.is_empty())
    };
    if !word
        .slice(0..word.len() - attached.as_ref().map_or(0, Text::len))
        .is_known()
    {
        return None;
    } else if let Some(value) = attached {
        // More letters may follow a switch.
        if at > 0 && value.as_str().starts_with(char::is_alphabetic) {
            readings.push((reading(Text::join([&known, &value], ""), after), None));
        }
        readings.push((reading(known, after), Some(value)));
    } else {
        readings.push((reading(known.clone(), after), None));
        if let [value, after @ ..] = after
            && !value.as_str().starts_with('-')
        {
            readings.push((reading(known, after), Some(value.clone())));
        }
    }
    Some(readings)
}

/// The first operands, with all that follows each. Any of them may be what a launcher runs.
fn possible_commands(arguments: &[Text]) -> Vec<&[Text]> {
    let mut commands = Vec::new();
    let (mut operands, mut may_be_value) = (0, false);
    for (at, argument) in arguments.iter().enumerate() {
        let word = argument.as_str();
        if operands == 2 {
            break;
        } else if !word.starts_with('-') {
            commands.extend(arguments.get(at..));
            // Any number of options may come first, each with a value that looks like an operand.
            operands += usize::from(!may_be_value);
        }
        may_be_value = word.starts_with('-') && word != "--" && !word.contains('=');
    }
    commands
}

pub(super) fn start_any_operand(arguments: &[Text]) -> Vec<Action> {
    let starts = possible_commands(arguments).into_iter();
    let starts = starts.map(|words| Action::Start(words.to_vec()));
    [Action::Unknown(arguments.to_vec())]
        .into_iter()
        .chain(starts)
        .collect()
}

pub(super) fn evaluate_any_operand(evaluator: Evaluator, arguments: &[Text]) -> Vec<Action> {
    let evaluate = |(word, rest): (&Text, &[Text])| {
        let source = if word.as_str().contains(' ') {
            Source::Inline(word.clone())
        } else {
            Source::File(word.clone())
        };
        Action::evaluate(evaluator, source, rest)
    };
    let commands = possible_commands(arguments).into_iter();
    commands
        .filter_map(<[_]>::split_first)
        .map(evaluate)
        .collect()
}
