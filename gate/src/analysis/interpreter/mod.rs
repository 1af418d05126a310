//! Goes over a script, and follows text to wherever it is run. These files hold the steps that may
//! lead back into a script. What is learnt on the way belongs to the interpreter's parts.

mod actions;
mod aliases;
mod arithmetic;
mod assignments;
mod branches;
mod calls;
mod cmd_values;
mod cmdlet_arguments;
mod code;
mod dotnet;
mod environment;
mod expressions;
mod files;
mod folders;
mod front_ends;
mod functions;
mod guarded;
mod jobs;
mod leads;
mod lookup;
mod modules;
mod nodes;
mod outputs;
mod receivers;
mod ref_names;
mod refusals;
mod scripts;
mod shell_files;
mod splices;
mod tasks;

use super::Limited;
use super::disk::Disk;
use super::facts::{EXACT_WALKS, Facts};
use super::finder::Finder;
use super::functions::{Calls, Functions};
use super::ledger::{Channel, Ledger};
use super::paths::Paths;
use super::protection::Protection;
use super::repositories::Repository;
use super::values::Stream;
use super::variables::{Scope, Variables};
use super::written::WrittenFiles;
use crate::budget::Budget;
use crate::cause::Cause;
use crate::path::Path;
use crate::programs::Evaluator;
use crate::rules::policy::Policy;
use crate::rules::shapes::Place;
use crate::syntax::Dialect;
use crate::text::{Hole, Text};
use crate::verdict::{Kind, Request, Shell, Verdict};
use branches::Branches;
use jobs::{Caches, Start};

struct Interpreter<'a> {
    policy: &'a Policy,
    budget: &'a Budget,
    caches: &'a Caches,
    ledger: Ledger<'a>,
    paths: Paths<'a>,
    variables: Variables,
    written: WrittenFiles,
    functions: Functions,
    calls: Calls,
    /// The repositories that a file sets up for itself.
    repositories: Facts<(), Repository>,
    branches: Branches,
    streams: Streams,
    /// The dialect of the script being walked.
    dialect: Dialect,
    following: Vec<Followed>,
    /// The files that are yet to get a walk of their own.
    starts: Vec<Start>,
}

/// What is known of the input and the output at the place being walked.
#[derive(Default)]
struct Streams {
    /// How many substitutions have been walked. One may use up part of a command's input.
    substitutions: usize,
    /// A live mention that a substitution printed, and may have sent to standard error.
    captured: Option<Text>,
    /// Stands for the script being walked, if a shell is still reading it from its input.
    unread_script: Option<Text>,
    /// Whether what is printed here goes anywhere but to the terminal.
    is_output_used: bool,
    /// PowerShell's `$_`, where it is known.
    item: Option<Text>,
    /// What `$_` will be in the script block that is walked next.
    next_item: Option<Text>,
    /// Whether an inline program has started what is being walked.
    is_in_program: bool,
}

/// Something that is being walked, and may lead back to itself.
#[derive(PartialEq, Eq)]
enum Followed {
    Renamed(String),
    Written(String),
    Function(String),
    Included(Path),
    /// All files that were read, as scripts with these arguments and this input.
    Stored(Evaluator, Vec<Text>, Stream),
}

pub(super) fn judge(policy: &Policy, request: &Request<'_>, budget: &Budget) -> Limited<Verdict> {
    let command = Text::new(request.command, 0);
    let caches = Caches::default();
    let disk = Disk::new(request);
    let mut this = Interpreter::new(Ledger::new(policy, budget, false), &disk, &caches);
    this.ledger.site = command.span();
    if request.shell == Shell::PowerShell {
        this.dialect = Dialect::PowerShell;
    }
    this.until_settled(|it| it.run_request(request.kind, &command))?;
    this.run_jobs();
    this.ledger.verdict(&command, disk.unread())
}

impl<'a> Interpreter<'a> {
    fn new(ledger: Ledger<'a>, disk: &'a Disk<'a>, caches: &'a Caches) -> Self {
        Self {
            policy: ledger.policy,
            budget: ledger.budget,
            caches,
            ledger,
            paths: Paths::new(disk),
            variables: Variables::default(),
            written: WrittenFiles::default(),
            functions: Functions::default(),
            calls: Calls::default(),
            repositories: Facts::default(),
            branches: Branches::default(),
            streams: Streams::default(),
            dialect: Dialect::Bash,
            following: Vec::new(),
            starts: Vec::new(),
        }
    }

    /// Repeats a walk until no fact that it read has changed since.
    fn until_settled(&mut self, walk: impl Fn(&mut Self) -> Limited<()>) -> Limited<()> {
        let start = (self.paths.folders.clone(), self.paths.may_be_elsewhere);
        for walks in 1.. {
            walk(self)?;
            let is_settled = self.ledger.settle()
                & self.paths.entered.settle()
                & self.variables.settle(self.ledger.is_lenient)
                & self.written.settle()
                & self.functions.settle()
                & self.repositories.settle()
                & self.branches.settle();
            // In a file, further walks would only add doubt.
            if is_settled || (self.is_lenient() && walks >= EXACT_WALKS) {
                break;
            }
            self.ledger.restart();
            (self.paths.folders, self.paths.may_be_elsewhere) = start.clone();
            self.variables.scope = Scope::default();
            self.paths.forget_success();
            (self.calls, self.streams, self.starts) = Default::default();
        }
        Ok(())
    }

    fn run_request(&mut self, kind: Kind<'_>, text: &Text) -> Limited<()> {
        if let Some(at) = text.as_str().find(Hole::is_marker) {
            let span = text.span_of(at..at + 1);
            self.ledger.opaque_at(span, Cause::ControlCharacter);
            return Ok(());
        }
        let input = self.ledger.on(Channel::ReplacedInput);
        match kind {
            Kind::Command => {
                // Outside any block, `$_` is empty.
                self.streams.item = Some(Text::default());
                self.run_script(self.dialect, text, &input).map(drop)
            }
            Kind::Edit => {
                self.ledger.allow_in(text, Place::Redirection)?;
                self.protection().check_write(text)
            }
            Kind::Call(arguments) => {
                // No argument has a place in the text, and none may forge a hole.
                let word = |it: &&str| Text::new(&it.replace(Hole::is_marker, "_"), text.len());
                let words = [text.clone()].into_iter().chain(arguments.iter().map(word));
                let words: Vec<Text> = words.collect();
                self.start(&words, &[], &input)?;
                if let Some(finding) = &mut self.ledger.worst {
                    finding.call = Some(Text::join(&words, " ").as_str().to_owned());
                }
                Ok(())
            }
        }
    }

    fn is_lenient(&self) -> bool {
        self.ledger.is_lenient
    }

    fn finder(&mut self) -> Finder<'_, 'a> {
        let Self { paths, ledger, .. } = self;
        Finder { paths, ledger }
    }

    fn protection(&mut self) -> Protection<'_, 'a> {
        Protection {
            paths: &self.paths,
            ledger: &mut self.ledger,
            is_output_used: self.streams.is_output_used,
        }
    }
}
