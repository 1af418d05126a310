//! Holds `read-only` to real git: nothing that the preset lets pass may change a repository.
//!
//! Each option of each row is tried with words after it that would do harm if git read the call in
//! another way than the gate does, say by not taking the next word for the option's value.

use std::collections::{BTreeMap, BTreeSet};

use shellgate::{Policy, Request, Shell};

use crate::sandbox::{self, passes, spelled, starts};

const TAILS: [&str; 8] = [
    "",
    "new",
    "topic new",
    "--output=leak",
    "-O./tool line",
    "-D topic",
    "-- --output=leak",
    "HEAD -- --output=leak",
];

/// The calls of one row that pass.
fn calls(
    policy: &Policy,
    command: &str,
    options: &str,
    examples: &[Request<'_>],
) -> BTreeSet<String> {
    let starts = starts(command);
    let options = options.split_whitespace().chain([""]).map(spelled);
    let mut calls = BTreeSet::new();
    for (index, option) in options.enumerate() {
        // Alternatives that share their options also share git's parser for them.
        let start = starts
            .iter()
            .cycle()
            .nth(index)
            .filter(|_| !option.is_empty());
        for start in start.map_or(starts.as_slice(), std::slice::from_ref) {
            calls.extend(TAILS.map(|tail| format!("{start}{option} {tail}")));
        }
    }
    let plain = examples
        .iter()
        .filter(|it| it.shell == Shell::Bash && !it.command.contains('$'));
    for example in plain {
        calls.extend(TAILS.map(|tail| format!("{} {tail}", example.command)));
    }
    calls.retain(|call| passes(policy, call));
    calls
}

/// Runs each line in a scratch repository, and returns the lines that changed it.
fn lines_that_change(lines: &[String]) -> Vec<String> {
    sandbox::run(include_str!("scratch.sh"), &[], lines)
}

#[test]
fn nothing_that_read_only_permits_changes_a_repository() {
    let policy = Policy::load(Some("read-only"), &BTreeMap::new()).unwrap();
    let (mut rows, mut count) = (Vec::new(), 0);
    for shape in policy.shapes() {
        let Some((command, options)) = shape.call else {
            continue;
        };
        let calls = Vec::from_iter(calls(&policy, command, options, &shape.examples));
        assert!(!calls.is_empty(), "no call of {} passes", shape.id);
        count += calls.len();
        rows.push(calls.join("; "));
    }
    println!("{count} calls of {} shapes", rows.len());
    let changing = lines_that_change(&rows);
    let calls: Vec<String> = changing
        .iter()
        .flat_map(|row| row.split("; "))
        .map(str::to_owned)
        .collect();
    assert!(changing.is_empty(), "{:#?}", lines_that_change(&calls));
}

#[test]
fn each_kind_of_change_is_noticed() {
    let changing = [
        "git branch new",
        "git config user.name other",
        "git diff --output=leak",
        "git grep -O./tool line",
        "git add file",
        "git checkout -- file",
        "git hash-object -w tool",
        "git config --global user.name other",
    ];
    let lines: Vec<String> = ["git status"]
        .into_iter()
        .chain(changing)
        .map(str::to_owned)
        .collect();
    assert_eq!(lines_that_change(&lines), changing);
}
