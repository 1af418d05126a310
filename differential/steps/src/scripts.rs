//! How a shell script could skip a step, or hide that it failed.

use std::collections::BTreeSet;

use regex_lite::Regex;

use crate::required::{INHERITED, STRAIGHT_SCRIPTS, StraightScript};

/// Ends well whatever went before, or stops the shell from stopping at a failure.
const HIDES_FAILURE: &str = r"\|\|\s*(true\b|:|echo\b|printf\b)|\bexit\s*(0\b|;|$)|\bset\s+\+|\btrap\b.*\b(exit|ERR)\b|[^&>]&$";

/// Builtins that decide whether or where a later line runs, or what its name stands for.
const STEERING: &[&str] = &[
    ".", "alias", "builtin", "case", "cd", "command", "declare", "enable", "eval", "exec", "exit",
    "export", "for", "function", "hash", "if", "pushd", "return", "set", "shopt", "source", "trap",
    "until", "while",
];

#[expect(
    clippy::expect_used,
    reason = "the patterns are constants, and the tests compile each"
)]
fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// The project's scripts that a script or a workflow names.
pub(crate) fn named_in(text: &str) -> Vec<String> {
    let (name, text) = (pattern(r"\bscripts/[\w-]+(\.\w+)?"), lines(text).join("\n"));
    name.find_iter(&text)
        .map(|it| it.as_str().to_owned())
        .collect()
}

pub(crate) fn faults(path: &str, text: &str) -> Vec<String> {
    if let Some(required) = STRAIGHT_SCRIPTS.iter().find(|it| it.path == path) {
        return straight_faults(required, &lines(text));
    }
    let mut faults = loose_faults(text, &[]);
    if lines(text)
        .first()
        .is_none_or(|it| it != "set -euo pipefail")
    {
        faults.push("it does not begin with `set -euo pipefail`".to_owned());
    }
    faults
}

fn straight_faults(required: &StraightScript, lines: &[String]) -> Vec<String> {
    let gone = required
        .lines
        .iter()
        .filter(|it| !lines.iter().any(|line| line == *it));
    let not_begun = required
        .beginnings
        .iter()
        .filter(|it| !lines.iter().any(|line| line.starts_with(**it)));
    let missing = gone
        .chain(not_begun)
        .map(|line| format!("`{}` is missing", line.trim()));

    let plain_words = pattern(r"^[\w./-]+( [\w./*=,-]+)*$");
    let is_plain = |line: &str| {
        plain_words.is_match(line)
            && line
                .split(' ')
                .next()
                .is_some_and(|it| !STEERING.contains(&it))
    };
    let others = lines
        .iter()
        .filter(|line| !required.lines.contains(&line.as_str()) && !is_plain(line));
    missing
        .chain(others.map(|line| format!("`{line}` is not a plain command")))
        .collect()
}

/// For text that needs branches and functions. `given` are the variables that its caller sets.
pub(crate) fn loose_faults(text: &str, given: &[&str]) -> Vec<String> {
    let (lines, hides_failure) = (lines(text), pattern(HIDES_FAILURE));
    let hiding = lines.iter().filter(|line| hides_failure.is_match(line));
    let hiding = hiding.map(|line| format!("`{line}` can hide a failure"));

    let inherited = inherited(&lines.join("\n"));
    let unknown = inherited
        .iter()
        .filter(|it| !INHERITED.iter().chain(given).any(|name| name == it));
    hiding
        .chain(unknown.map(|name| format!("it reads the variable {name}, which could skip a step")))
        .collect()
}

/// The variables that the text reads from its environment. An assignment counts only for what
/// comes after its line, since `x=${x:-}` still inherits.
fn inherited(text: &str) -> BTreeSet<String> {
    let single_quoted = pattern(r#"("(?:[^"\\]|\\.)*")|'[^']*'"#);
    let reads = pattern(r"(?:\$\{?[#!]?|\[ -v |printenv |\(\(\s*!?)([A-Za-z_]\w*)");
    let sets = pattern(r"\b([A-Za-z_]\w*)\+?=|\bfor (\w+) in\b");
    let (mut set, mut inherited) = (BTreeSet::new(), BTreeSet::new());
    let names = |regex: &Regex, line| -> Vec<String> {
        let groups = regex
            .captures_iter(line)
            .filter_map(|it| it.get(1).or(it.get(2)));
        groups.map(|it| it.as_str().to_owned()).collect()
    };
    let text = single_quoted.replace_all(text, "$1");
    for line in text.lines() {
        inherited.extend(
            names(&reads, line)
                .into_iter()
                .filter(|it| !set.contains(it)),
        );
        set.extend(names(&sets, line));
    }
    inherited
}

/// Without comments and indentation, and with continued lines joined.
fn lines(text: &str) -> Vec<String> {
    let code = text
        .lines()
        .map(str::trim)
        .filter(|it| !it.starts_with('#'));
    let joined = code.collect::<Vec<_>>().join("\n").replace("\\\n", "");
    joined
        .lines()
        .filter(|it| !it.is_empty())
        .map(str::to_owned)
        .collect()
}
