//! The backstop, without a real git. `tests/plugin/backstop/` has it with one, in the sandbox.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod effects;
mod verdicts;

// These run lines for sh. `tests/windows/` has what differs there.
#[cfg(unix)]
mod approvals;
#[cfg(unix)]
mod bridge;
#[cfg(unix)]
mod exemptions;
#[cfg(unix)]
mod home;
#[cfg(unix)]
mod pushes;
#[cfg(unix)]
mod real_git;
#[cfg(unix)]
mod refusals;
#[cfg(unix)]
mod repositories;
#[cfg(unix)]
mod sessions;
#[cfg(unix)]
mod settings;
#[cfg(unix)]
mod shells;
#[cfg(unix)]
#[path = "../setup/world.rs"]
mod world;

use shellgate::backstop::Call;

/// The call in `NAME=VALUE… git ARGUMENT…`, and those variables.
fn parse(line: &str) -> (Call, Vec<(String, String)>) {
    let mut words = shlex::split(line).unwrap().into_iter();
    let assignment = |word: String| {
        let (name, value) = word.split_once('=')?;
        Some((name.to_owned(), value.to_owned()))
    };
    // This takes the program's name off as well.
    let variables = words.by_ref().map_while(assignment).collect();
    let arguments: Vec<String> = words.collect();
    (Call::new("git", &arguments).unwrap(), variables)
}

/// Reports every line for which `outcome` is not the one of its group.
#[track_caller]
fn check_groups(outcome: impl Fn(&str) -> String, groups: &[(&str, &[&str])]) {
    let mut wrong = Vec::new();
    for (expected, lines) in groups {
        let found = lines.iter().map(|line| (line, outcome(line)));
        let found = found.filter(|it| it.1 != *expected);
        wrong.extend(found.map(|(line, it)| format!("{line}\n    {it}, and not {expected}")));
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
