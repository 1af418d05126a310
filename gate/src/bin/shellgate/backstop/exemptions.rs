//! The calls that complete whatever the policy says of their words: the user's, the client's, and
//! those of a command that the hook let through on purpose.

use std::path::{Path, PathBuf};
use std::{env, process};

use shellgate::{Policy, Request, backstop};

use super::processes::{self, Process};
use super::session::{Origin, Session};
use super::shells::{SHELL_VARIABLE, TYPED_VARIABLE};
use super::{approvals, system};
use crate::machine::{Machine, PLATFORM};

/// Whether the hook has judged the call by this session's rule, or the user has typed it.
pub(super) fn is_typed(session: &Session, all: &[Session]) -> bool {
    let names = env::var(TYPED_VARIABLE).unwrap_or_default();
    let is_named = |it: &Session| names.split(' ').any(|name| name == it.name());
    let mut hooked = all.iter().filter(|it| it.origin == Origin::Hook);
    hooked.any(|it| is_named(it) && it.has_rule_of(session))
}

pub(super) fn is_clients_own(session: &Session) -> bool {
    let parent = || processes::lineage().next()?.parent;
    session.origin == Origin::Client
        && parent().is_some_and(|it| is_first(session, it))
        && env::var(SHELL_VARIABLE) != Ok(process::id().to_string())
}

/// Whether the process is the one that started the session, or the command that took its place.
fn is_first(session: &Session, id: u32) -> bool {
    let first = session.processes.first();
    first.is_some_and(|it| system::has_replaced(id, *it))
}

/// Whether the call comes from an approved command, a permitted front end or a trusted script.
pub(super) fn is_let_through(session: &Session, policy: &Policy) -> bool {
    // A trusted script may have started the agent itself.
    let is_outside = |it: &Process| session.processes.iter().skip(1).any(|id| *id == it.id);
    let lineage: Vec<Process> = processes::lineage()
        .take_while(|it| !is_outside(it))
        .collect();

    let command = lineage.iter().rfind(|it| !is_first(session, it.id));
    let is = |test: Test, process: &Process| starts(test, process, session, policy);
    // A shell becomes its last command, so the call of a script may be the front end's child too.
    let caller = lineage
        .first_chunk()
        .filter(|[own, it]| own.script == it.script);
    command.is_some_and(|it| approvals::covers(session, it))
        || caller.is_some_and(|[_, it]| is(backstop::runs_front_end, it))
        || (lineage.iter().skip(1)).any(|it| is(backstop::runs_trusted, it))
}

type Test = fn(&Policy, &Request<'_>) -> bool;

fn starts(test: Test, process: &Process, session: &Session, policy: &Policy) -> bool {
    let is_whole = |it: &str| Path::new(it).has_root();
    let words = process.words.iter().map(String::as_str);
    let words: Vec<&str> = match process.words.as_slice() {
        // npm replaces its arguments with a title.
        [title] if !is_whole(title) && !title.starts_with('.') => title.split(' ').collect(),
        _ => words.collect(),
    };
    // The system puts a script's interpreter before its path.
    let script = words
        .get(1..)
        .filter(|it| it.first().is_some_and(|it| is_whole(it)));
    let script = script.filter(|_| words.first().is_some_and(|it| backstop::is_interpreter(it)));
    let calls = [words.as_slice()].into_iter().chain(script);
    calls
        .filter_map(<[_]>::split_first)
        .any(|(program, arguments)| {
            let machine = |it: &PathBuf| Machine::with(session.folders.clone(), it.to_str()).ok();
            process.folders.iter().filter_map(machine).any(|machine| {
                test(
                    policy,
                    &Request::call(program, arguments)
                        .among(&machine)
                        .on(PLATFORM),
                )
            })
        })
}
