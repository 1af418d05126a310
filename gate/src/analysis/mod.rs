//! The decision: a pure function from a policy and a command to a verdict.
//!
//! An [`Interpreter`] goes over the script and follows text to wherever it is run. It does not follow
//! the order of events. What the command assigns, writes or renames anywhere is a [fact](facts)
//! that holds everywhere, and the walk is repeated until it learns nothing new.

mod actions;
mod arithmetic;
mod calls;
mod cmdlet_arguments;
mod code;
mod disk;
mod dotnet;
mod environment;
mod expressions;
mod facts;
mod files;
mod folders;
mod functions;
mod globs;
mod guarded;
mod jobs;
mod leads;
mod ledger;
mod lookup;
mod modules;
mod nodes;
mod protection;
mod receivers;
mod repositories;
mod scripts;
mod shell_files;
mod steering;
mod tasks;
mod values;
mod variables;
mod wildcards;

use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use crate::budget::{Budget, Limit, MAX_COMMAND_BYTES};
use crate::cause::Cause;
use crate::rules::policy::Policy;
use crate::rules::shapes::Place;
use crate::syntax::Dialect;
use crate::text::{Hole, Span, Text};
use crate::verdict::{Denial, Ground, Kind, Request, Shell, Verdict};
use disk::Disk;
use facts::{Channel, Facts};
use functions::Calls;
use jobs::{Script, Start};
use ledger::Ledger;

/// Decides whether a command may run. It reads nothing but its arguments, and every failure denies.
#[must_use]
pub fn decide(policy: &Policy, request: &Request<'_>) -> Verdict {
    deny_on_failure(|| judge(policy, request))
}

fn deny_on_failure(decide: impl FnOnce() -> Result<Verdict, Limit>) -> Verdict {
    // Nothing that the closure changes outlives it.
    match panic::catch_unwind(AssertUnwindSafe(decide)) {
        Ok(Ok(verdict)) => verdict,
        Ok(Err(limit)) => input_denial(limit.into()),
        Err(_) => input_denial(Cause::Panic),
    }
}

fn input_denial(cause: Cause) -> Verdict {
    Verdict::Deny(Denial {
        ground: Ground::Input,
        span: None,
        cause: cause.phrase(""),
        cause_id: cause.id(),
        program: None,
        file: None,
        chain: Vec::new(),
        call: None,
    })
}

fn judge(policy: &Policy, request: &Request<'_>) -> Result<Verdict, Limit> {
    if request.command.len() > MAX_COMMAND_BYTES {
        return Err(Limit::Size);
    }
    let command = Text::new(request.command, 0);
    let dialect = match request.shell {
        Shell::Bash => Dialect::Bash,
        Shell::PowerShell => Dialect::PowerShell,
    };
    let budget = Budget::default();
    let disk = Disk::new(request.files, policy.host);
    let mut facts = Facts::default();
    loop {
        let mut interpreter = Interpreter::new(policy, &budget, &disk, facts, dialect);
        interpreter.site = command.span();
        interpreter.run_request(request.kind, &command)?;
        if interpreter.facts.settle() {
            interpreter.run_jobs();
            return interpreter.ledger.verdict(&command, disk.unread());
        }
        facts = interpreter.facts;
    }
}

/// One walk over a command. Its methods are spread over this module's files by subject.
struct Interpreter<'a> {
    policy: &'a Policy,
    budget: &'a Budget,
    disk: &'a Disk<'a>,
    facts: Facts,
    ledger: Ledger<'a>,
    /// The dialect of the script being walked.
    dialect: Dialect,
    /// The innermost command being walked, at which findings point.
    site: Span,
    /// Variables that have certainly been assigned by now, and functions that have been defined.
    assigned: Vec<String>,
    /// How many scripts enclose the place being walked.
    scripts: usize,
    /// Renamed programs and written files that are being followed, to stop at cycles.
    following: Vec<String>,
    /// How many substitutions have been walked. One may use up part of a command's input.
    substitutions: usize,
    /// A live mention that a substitution printed, and may have sent to standard error.
    captured: Option<Text>,
    /// Stands for the script being walked, if a shell is still reading it from its input.
    unread_script: Option<Text>,
    /// The folders in which the shell may be by now.
    folders: Rc<[String]>,
    /// The ones in which the file that is being walked began.
    start_folders: Rc<[String]>,
    /// Whether a launcher may have moved to another folder, or to another machine.
    may_be_elsewhere: bool,
    /// The file on disk that is being walked, unless it is the command itself.
    script: Option<Script>,
    calls: Calls,
    /// How many calls have led somewhere, and the functions in which none did.
    leads: usize,
    idle_functions: BTreeSet<String>,
    /// Whether what is printed here goes anywhere but to the terminal.
    is_output_used: bool,
    /// Whether the function that is being walked has started what it was handed.
    runs_arguments: bool,
    /// The files that are yet to get a walk of their own.
    starts: Vec<Start>,
}

/// A step of the walk. Findings go to the ledger, so only a limit ends it.
type Limited<T> = Result<T, Limit>;

impl<'a> Interpreter<'a> {
    fn new(
        policy: &'a Policy,
        budget: &'a Budget,
        disk: &'a Disk<'a>,
        facts: Facts,
        dialect: Dialect,
    ) -> Self {
        Self {
            policy,
            budget,
            disk,
            ledger: Ledger::new(policy, budget, facts.is_lenient),
            facts,
            dialect,
            site: Span::default(),
            assigned: Vec::new(),
            scripts: 0,
            following: Vec::new(),
            substitutions: 0,
            captured: None,
            unread_script: None,
            folders: Rc::new([disk.working_folder.clone()]),
            start_folders: Rc::default(),
            may_be_elsewhere: false,
            script: None,
            calls: Calls::new(),
            leads: 0,
            idle_functions: BTreeSet::new(),
            is_output_used: false,
            runs_arguments: false,
            starts: Vec::new(),
        }
    }

    fn run_request(&mut self, kind: Kind<'_>, text: &Text) -> Limited<()> {
        if let Some(at) = text.as_str().find(Hole::is_marker) {
            self.opaque_at(text.span_of(at..at + 1), Cause::ControlCharacter);
            return Ok(());
        }
        let input = self.facts.on(Channel::ReplacedInput);
        match kind {
            Kind::Command => self.run_script(self.dialect, text, &input).map(drop),
            Kind::Edit => {
                self.allow_in(text, Place::Redirection)?;
                self.protect_from_write(text)
            }
            Kind::Call(arguments) => {
                // No argument has a place in the text, and none may forge a hole.
                let word = |it: &&str| Text::new(&it.replace(Hole::is_marker, "_"), text.len());
                let words: Vec<Text> = [text.clone()]
                    .into_iter()
                    .chain(arguments.iter().map(word))
                    .collect();
                self.start(&words, &[], &input).map(drop)
            }
        }
    }

    /// Whether a file on disk is being walked, in which only certain calls count.
    fn is_lenient(&self) -> bool {
        self.facts.is_lenient
    }

    fn opaque(&mut self, cause: Cause) {
        self.opaque_at(self.site, cause);
    }

    /// For what is too common to refuse outright, and cannot run a name that is spelled nowhere
    /// unless the command goes to the trouble of computing it.
    fn opaque_if_mentioned(&mut self, cause: Cause) {
        if self.facts.is_on(Channel::Ambient) {
            self.opaque(cause);
        }
    }

    fn opaque_at(&mut self, span: Span, cause: Cause) {
        self.ledger.find(Ground::Opaque, span, cause);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_denies() {
        let Verdict::Deny(denial) = deny_on_failure(|| panic!("a fault")) else {
            panic!("a panic passed");
        };
        assert_eq!((denial.ground, denial.cause_id), (Ground::Input, "panic"));
    }
}
