//! Builtins that assign variables or evaluate their names. bash takes a subscript in any such name
//! for arithmetic, and runs the substitutions in it.

use super::options::Options;
use super::{Action, Content, Invocation, Launcher, Method, Plan, Scope, ordinary, shells};
use crate::cause::Cause;
use crate::names::{Names, sieved};
use crate::text::{Hole, Text};
use crate::verdict::bash;

fn set_unknown(name: &Text, call: &Invocation<'_>, hole: Hole) -> Action {
    Action::Set {
        name: name.clone(),
        value: call.unknown.with_holes(Hole::Computed, hole),
        is_certain: false,
    }
}

fn declare(call: &Invocation<'_>) -> Plan {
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

fn read(call: &Invocation<'_>) -> Plan {
    let parsed = Options::new("Aa:d:ei:N:n:p:rst:u:", "").parse(call.arguments)?;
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
fn mapfile(call: &Invocation<'_>) -> Plan {
    let parsed = Options::new("d:n:O:s:tu:", "").parse(call.arguments)?;
    let mut actions = vec![Action::Keep(call.arguments.to_vec())];
    actions.extend(
        parsed
            .operands
            .iter()
            .map(|name| set_unknown(name, call, Hole::Words)),
    );
    Ok(actions)
}

fn getopts(call: &Invocation<'_>) -> Plan {
    let mut actions = vec![Action::Keep(call.arguments.to_vec())];
    actions.extend(
        call.arguments
            .get(1)
            .map(|name| set_unknown(name, call, Hole::Computed)),
    );
    Ok(actions)
}

fn set(call: &Invocation<'_>) -> Plan {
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

fn arithmetic_operands(call: &Invocation<'_>) -> Plan {
    Ok(call
        .arguments
        .iter()
        .cloned()
        .map(Action::Arithmetic)
        .collect())
}

/// Given an element, or in zsh an array, these take words out of the array.
fn shorten(call: &Invocation<'_>) -> Plan {
    let mut actions = arithmetic_operands(call)?;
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
fn test(call: &Invocation<'_>) -> Plan {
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

fn hash(call: &Invocation<'_>) -> Plan {
    const MAX_PATH_BYTES: usize = 256;
    let parsed = Options::new("dlp:rt", "").parse(call.arguments)?;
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

pub(super) const LAUNCHERS: &[Launcher] = &[
    Launcher {
        names: sieved("export declare local readonly typeset"),
        scope: Scope::Posix,
        method: Method::Custom(declare),
        examples: &[
            bash("export tool=git; $tool"),
            bash("export cc=git; make"),
            bash("declare -n a=b"),
            bash(r"declare -a a='($(g\it))'"),
            bash(r"declare -i n; n='a[$(g\it)]'"),
        ],
        near_misses: &[
            bash(r#"export PYTHON=python3; "$PYTHON" -V"#),
            bash("local hint=git"),
        ],
    },
    Launcher {
        names: sieved("read"),
        scope: Scope::Posix,
        method: Method::Custom(read),
        examples: &[
            bash("tool=ls; read tool; $tool"),
            bash(r"read 'a[$(g\it)]'"),
        ],
        near_misses: &[bash(
            r#"echo git | while read -r line; do echo "$line"; done"#,
        )],
    },
    Launcher {
        names: sieved("mapfile readarray"),
        scope: Scope::Posix,
        method: Method::Custom(mapfile),
        examples: &[
            bash(r#"job=(ls); mapfile -t job; "${job[@]}""#),
            bash(r"mapfile -C 'g\it' -c 1"),
        ],
        near_misses: &[bash("mapfile -t lines <<< git")],
    },
    Launcher {
        names: sieved("getopts"),
        scope: Scope::Posix,
        method: Method::Custom(getopts),
        examples: &[bash(r#"a=l; getopts g a -g; "${a}it""#)],
        near_misses: &[bash("getopts g flag git")],
    },
    Launcher {
        names: sieved("set"),
        scope: Scope::Posix,
        method: Method::Custom(set),
        examples: &[
            bash("set -k"),
            bash("set -a; cc=git; make"),
            bash(r#"set -- git; launch "$1""#),
        ],
        near_misses: &[bash("set -euo pipefail"), bash("set -- git")],
    },
    Launcher {
        names: sieved("let wait integer float exit logout return break continue ulimit"),
        scope: Scope::Posix,
        method: Method::Custom(arithmetic_operands),
        examples: &[
            bash(r"let 'a[$(g\it)]'"),
            bash(r"exit 'path[$(g\it)]'"),
            bash("n=$(grep git log); let n"),
        ],
        near_misses: &[bash("let git=1"), bash("exit $?")],
    },
    Launcher {
        names: sieved("unset shift"),
        scope: Scope::Posix,
        method: Method::Custom(shorten),
        examples: &[
            bash(r#"job=(echo git push); unset 'job[0]'; "${job[@]}""#),
            bash(r#"job=(echo git); shift job; "${job[@]}""#),
        ],
        near_misses: &[bash("unset git"), bash("shift 2")],
    },
    Launcher {
        names: sieved("test ["),
        scope: Scope::Posix,
        method: Method::Custom(test),
        examples: &[
            bash(r"test -v 'a[$(g\it)]'"),
            bash(r#"name=$(grep git log); test -v "$name""#),
        ],
        near_misses: &[bash(r#"[ "$tool" = git ]"#)],
    },
    Launcher {
        names: sieved("hash"),
        scope: Scope::Posix,
        method: Method::Custom(hash),
        examples: &[
            bash("hash -p /usr/bin/git vcs; vcs"),
            bash("hash ls=/usr/bin/git; ls"),
        ],
        near_misses: &[bash("hash git")],
    },
];
