//! Builtins that assign variables or evaluate their names. bash takes a subscript in any such name
//! for arithmetic, and runs the substitutions in it.

use super::options::Options;
use super::{Action, Content, Invocation, Plan, ordinary, shells};
use crate::cause::Cause;
use crate::names::Names;
use crate::text::{Hole, Text};

pub(super) fn set_unknown(name: &Text, call: &Invocation<'_>, hole: Hole) -> Action {
    Action::Set {
        name: name.clone(),
        value: call.unknown.with_holes(Hole::Computed, hole),
        is_certain: false,
    }
}

pub(super) fn declare(call: &Invocation<'_>) -> Plan {
    let (options, operands): (Vec<&Text>, Vec<&Text>) = call
        .arguments
        .iter()
        .partition(|it| it.as_str().starts_with(['-', '+']));
    let letters: String = options.into_iter().map(Text::as_str).collect();
    // The others make a name stand for another, or reshape each value assigned to it.
    if !letters.chars().all(|letter| "-+AFafgiprx".contains(letter)) {
        return Err(Cause::UnknownOption);
    }
    let is_array = letters.contains(['a', 'A']);
    let is_export = call.program.name == "export";
    let mut actions = vec![Action::Keep(call.arguments.to_vec())];
    actions.extend(
        (operands.is_empty() || letters.contains('p')).then_some(Action::Print(Content::Variables)),
    );
    // To zsh, `-F` is a number with a fraction.
    actions.extend(
        letters
            .contains(['i', 'F'])
            .then_some(Action::DeclareIntegers),
    );
    for operand in operands {
        let (name, value) = operand
            .split_once('=')
            .map_or((operand.clone(), None), |(name, value)| (name, Some(value)));
        match value {
            // For an array, bash reads a quoted `(…)` as it would an unquoted one.
            Some(value) if value.as_str().starts_with('(') => {
                return Err(Cause::QuotedArray);
            }
            Some(value) => {
                if value.has_unknown_start() && is_array {
                    return Err(Cause::ComputedArray);
                }
                // These two need `-a` for that. The others do it to any variable that is an array.
                if value.has_unknown_start()
                    && !Names("export readonly").contains(&call.program.name)
                {
                    actions.push(Action::OpaqueIfArray(name.clone()));
                }
                actions.push(Action::Set {
                    name: name.clone(),
                    value,
                    is_certain: true,
                });
            }
            None if name.is_known() && !name.as_str().contains('[') => {
                actions.extend(is_array.then(|| Action::DeclareArray(name.clone())));
            }
            None => actions.push(set_unknown(&name, call, Hole::Computed)),
        }
        // The words of an associative array come back in another order, and without their keys.
        actions.extend(
            letters
                .contains('A')
                .then(|| set_unknown(&name, call, Hole::Words)),
        );
        actions.extend((is_export || letters.contains('x')).then_some(Action::Export(name)));
    }
    Ok(actions)
}

pub(super) fn read(call: &Invocation<'_>, options: &Options) -> Plan {
    let parsed = options.parse(call.arguments)?;
    let hole = if parsed.has(Names("A")) {
        Hole::Words
    } else {
        Hole::Computed
    };
    let mut actions = vec![Action::Keep(call.arguments.to_vec())];
    actions.extend(
        parsed
            .values(Names("a"))
            .map(|name| set_unknown(name, call, Hole::Words)),
    );
    actions.extend(
        parsed
            .operands
            .iter()
            .map(|name| set_unknown(name, call, hole)),
    );
    Ok(actions)
}

/// `-C`, which names a callback, is left out of the options.
pub(super) fn mapfile(call: &Invocation<'_>, options: &Options) -> Plan {
    let parsed = options.parse(call.arguments)?;
    let mut actions = vec![Action::Keep(call.arguments.to_vec())];
    actions.extend(
        parsed
            .operands
            .iter()
            .map(|name| set_unknown(name, call, Hole::Words)),
    );
    Ok(actions)
}

pub(super) fn set(call: &Invocation<'_>) -> Plan {
    let (given, operands) = shells::settings(call.arguments, "a")?;
    let mut actions = vec![
        Action::Keep(operands.to_vec()),
        Action::Print(Content::Variables),
    ];
    // With `-a` every variable is exported, and `_` stands for them all.
    actions.extend(
        given
            .contains('a')
            .then(|| Action::Export(Text::new("_", call.unknown.origin(0)))),
    );
    Ok(actions)
}

/// Given an element, or in zsh an array, these take words out of the array.
pub(super) fn shorten(call: &Invocation<'_>) -> Plan {
    let mut actions: Vec<_> = call
        .arguments
        .iter()
        .cloned()
        .map(Action::Arithmetic)
        .collect();
    actions.extend((call.program.name == "unset").then_some(Action::RemoveFunction));
    let names_array = |word: &&Text| match call.program.name.as_str() {
        "unset" => word.as_str().contains('[') || !word.is_known(),
        _ => word
            .as_str()
            .starts_with(|first: char| first.is_ascii_alphabetic() || first == '_'),
    };
    actions.extend(
        call.arguments
            .iter()
            .filter(names_array)
            .map(|name| set_unknown(name, call, Hole::Words)),
    );
    Ok(actions)
}

/// `-v name` evaluates a subscript, and zsh evaluates what it compares as numbers.
pub(super) fn test(call: &Invocation<'_>) -> Plan {
    let mut actions = ordinary(call);
    for pair in call.arguments.windows(2) {
        if let [before, name] = pair
            && (matches!(before.as_str(), "-v" | "-R" | "-t")
                || (before.has_unknown_start() && name.as_str().contains('[')))
        {
            actions.push(Action::Arithmetic(name.clone()));
        }
    }
    Ok(actions)
}

pub(super) fn hash(call: &Invocation<'_>, options: &Options) -> Plan {
    const MAX_PATH_BYTES: usize = 256;
    let parsed = options.parse(call.arguments)?;
    let program = parsed.values(Names("p")).last();
    if call.arguments.iter().any(|it| it.has(Hole::Words))
        || program.is_some_and(|it| it.len() > MAX_PATH_BYTES)
    {
        return Err(Cause::UnknownWordCount);
    }
    let mut actions = ordinary(call);
    for operand in &parsed.operands {
        let renamed = program
            .into_iter()
            .map(|program| (operand.clone(), program.clone()));
        // zsh writes it as `name=program`.
        let renamed = renamed.chain(operand.split_once('='));
        actions.extend(renamed.map(|(name, program)| Action::Rename { name, program }));
    }
    Ok(actions)
}
