//! What this binary does under a guarded program's name: it judges the call, and becomes the real
//! program or refuses. A crash is a refusal too, since nothing else starts the real one.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, iter};

use shellgate::backstop::{self, Call};
use shellgate::{Shell, Verdict, decide};

use super::git::alias::Meaning;
use super::real::{self, Real};
use super::session::{self, Session};
use super::{exemptions, git, system};
use crate::hosts::{self, Action};
use crate::log::{self, Entry};
use crate::machine::PLATFORM;
use crate::message;

/// git's own status for a fatal error. Scripts take a 1 for an answer, such as "there are changes".
const REFUSED: u8 = 128;

/// The guarded program under whose name this process was started.
pub(crate) fn name() -> Option<&'static str> {
    let first = PathBuf::from(env::args_os().next().unwrap_or_default());
    // A caller may put any name in the first argument. The hook is spared the question.
    let started_from = (!first.ends_with("shellgate")).then(system::started_from)?;
    let paths = || iter::once(&first).chain(&started_from);
    backstop::programs().find(|name| paths().any(|it| system::is_named(it, name)))
}

/// What the caller is told, and what the log keeps.
struct Refusal(String, Entry);

struct Request<'a> {
    program: &'static str,
    arguments: &'a [String],
    call: Call,
    folder: PathBuf,
}

pub(crate) fn run(program: &'static str) -> u8 {
    let own_folder = own_folder();
    let own_folder = own_folder.as_deref();
    // A caller may have found us through its own PATH, and have given us another.
    let folders = real::search_path().into_iter();
    let sessions = match Session::among(folders.chain(own_folder.map(Path::to_owned))) {
        Ok(sessions) => sessions,
        Err(error) => return refuse(&message::for_broken_backstop(&error.to_string())),
    };
    let real = Real {
        name: program,
        sessions: &sessions,
        own_folder,
    };

    for arguments in &system::readings() {
        let Some(call) = Call::new(program, arguments) else {
            return REFUSED;
        };
        let request = Request {
            program,
            arguments,
            call,
            // In a folder that has been removed, a call can still name another.
            folder: env::current_dir().unwrap_or_else(|_| "/".into()),
        };
        // Every session judges, so that one inside another can only tighten.
        for session in &sessions {
            if let Err(refusal) = request.judge(session, &real) {
                let Refusal(reason, entry) = *refusal;
                _ = log::append_in(session.log_folder(), &entry.of_backstop());
                return refuse(&reason);
            }
        }
    }
    match real.command() {
        Ok(mut command) => {
            system::pass_arguments(&mut command);
            real::become_process(command)
        }
        Err(error) => real::cannot_start(program.as_ref(), &error),
    }
}

/// The session's folder that the path of this process leads through, or else its first folder.
fn own_folder() -> Option<PathBuf> {
    const MAX_LINKS: usize = 8;
    let next = |link: &PathBuf| Some(link.with_file_name("").join(link.read_link().ok()?));
    let paths = iter::successors(system::started_from(), next).take(MAX_LINKS);
    let mut folders = paths
        .filter_map(|it| it.parent().map(Path::to_owned))
        .peekable();
    let first = folders.peek().cloned();
    folders.find(|it| session::is_session_folder(it)).or(first)
}

fn refuse(reason: &str) -> u8 {
    _ = writeln!(io::stderr(), "{reason}");
    REFUSED
}

impl Request<'_> {
    fn judge(&self, session: &Session, real: &Real<'_>) -> Result<(), Box<Refusal>> {
        if exemptions::is_typed(session, real.sessions) || exemptions::is_clients_own(session) {
            return Ok(());
        }
        // A policy can name no folder whose path is not UTF-8, so the project's holds there.
        let folder = Some(&self.folder).filter(|it| it.to_str().is_some());
        let (machine, policy) =
            session
                .load(folder.unwrap_or(&session.project))
                .map_err(|error| {
                    let cause = error.to_string();
                    let entry = Entry::bad_input(&cause, Some(&self.for_log()));
                    Refusal(message::for_bad_policy(&cause), entry)
                })?;
        let changed = session.changed_variables();
        if !backstop::is_on(&policy)
            || (self.call.inspects(&changed) && !self.call.is_listed(&policy))
            || !git::reaches_project(self.arguments, &self.folder, session, real)
        {
            return Ok(());
        }
        let mut verdict = self.call.judge(&policy, &changed, &machine, PLATFORM);
        // Where no shape is needed, an alias passes by its own name.
        if matches!(verdict, Verdict::Pass(_))
            && let Some(meaning) = git::alias::meaning(self.arguments, real)
        {
            verdict = match meaning {
                Meaning::Call(call) => call.judge(&policy, &changed, &machine, PLATFORM),
                Meaning::Script(text) => decide(
                    &policy,
                    &shellgate::Request::new(Shell::Bash, &text)
                        .among(&machine)
                        .on(PLATFORM),
                ),
            };
        }
        let (denial, asks) = match verdict {
            Verdict::Pass(_) => return Ok(()),
            Verdict::Deny(denial) => (denial, false),
            Verdict::Ask(denial) => (denial, true),
            _ => {
                let cause = "the verdict is of an unknown kind";
                let entry = Entry::bad_input(cause, Some(&self.for_log()));
                return Err(Refusal(message::for_broken_backstop(cause), entry).into());
            }
        };
        if exemptions::is_let_through(session, &policy) {
            return Ok(());
        }
        let mut reason = message::for_caller(&policy, &denial, self.program, asks);
        if git::has_new_stash(session) {
            reason += "\nIf that stashed your work, `git stash pop` brings it back.";
        }
        Err(Refusal(reason, Entry::denial(&denial, &self.for_log())).into())
    }

    fn for_log(&self) -> hosts::Call {
        let words = iter::once(self.program).chain(self.arguments.iter().map(String::as_str));
        hosts::Call {
            // No argument can hold the one character that has no quotation.
            action: Action::Command(Shell::Bash, shlex::try_join(words).unwrap_or_default()),
            folder: Some(self.folder.to_string_lossy().into_owned()),
        }
    }
}
