//! Gives each file that a command runs a walk of its own, with its own facts and budget.
//!
//! A walk only lists the files that it would run. They are taken from a queue afterwards, so that
//! neither a long chain nor a cycle costs any stack.
//!
//! By default the walk of a file is *lenient*: only a call counts, which changes the project's
//! repository or a remote. Other people's scripts are full of text that the gate cannot confirm,
//! and the agent could not rewrite them.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::modules::Imported;
use super::{Interpreter, Limited};
use crate::analysis::disk::{Cache, Gap};
use crate::analysis::functions::Library;
use crate::analysis::ledger::{Finding, Ledger};
use crate::analysis::paths::{Folders, is_temporary};
use crate::analysis::repositories::Repository;
use crate::analysis::script::Script;
use crate::analysis::values::Fields;
use crate::budget::MAX_WORK;
use crate::languages::Language;
use crate::languages::modules::Module;
use crate::path::Path;
use crate::source::{Location, SourceFile};
use crate::syntax::{self, Dialect};
use crate::tasks::{make, package};
use crate::text::{Hole, Span, Text};
use crate::verdict::Ground;

/// How many walks of files one command gets.
const MAX_JOBS: usize = 10_000;

/// What one decision has worked out of its files.
#[derive(Default)]
pub(super) struct Caches {
    pub(super) scripts: Cache<(Rc<SourceFile>, Dialect), Rc<syntax::Script>>,
    pub(super) modules: Cache<(Path, Language), Rc<Module>>,
    /// The file that each import of a module loads, by the module and the folders that are searched.
    pub(super) imports: Cache<(Path, Vec<Path>), Imported>,
    outcomes: Cache<Rc<Job>, Rc<Outcome>>,
}

/// What is done with a file.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Task {
    Script(Dialect),
    /// It is sourced, so that what it defines stays.
    Library(Dialect),
    /// It is handed to the unknown program on its `#!` line.
    Shebang,
    Program(Language),
    /// It is an inline program that has been judged, but for the modules that it loads.
    Imports(Language),
    Make(make::Call),
    Package(package::Call),
    /// One of its functions is called, in a shell that has sourced these files.
    Function(String, Vec<Library>),
}

/// All that the walk of a file depends on.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Job {
    file: Rc<SourceFile>,
    task: Task,
    arguments: Vec<Text>,
    folders: Folders,
    may_be_elsewhere: bool,
    environment: Vec<(String, Fields)>,
    repositories: Vec<Repository>,
}

impl Job {
    /// Whether both enter a file at the same point, whatever else they are given.
    fn repeats(&self, other: &Self) -> bool {
        self.file.path == other.file.path
            && match (&self.task, &other.task) {
                (Task::Make(one), Task::Make(other)) => one.targets == other.targets,
                (Task::Package(one), Task::Package(other)) => one.scripts == other.scripts,
                _ => self.task == other.task && self.arguments.first() == other.arguments.first(),
            }
    }
}

/// A job, and the place that asks for it.
#[derive(Clone)]
pub(super) struct Start {
    job: Rc<Job>,
    site: Span,
    chain: Vec<Location>,
}

/// What the walk of a file came to.
#[derive(Default)]
pub(super) struct Outcome {
    finding: Option<Finding>,
    starts: Vec<Start>,
    pub(super) functions: Vec<String>,
    pub(super) variables: Vec<String>,
    pub(super) steers: bool,
    pub(super) changes_folder: bool,
}

impl Interpreter<'_> {
    /// Walks a part of a file.
    pub(super) fn within<T>(
        &mut self,
        script: Script,
        walk: impl FnOnce(&mut Self) -> Limited<T>,
    ) -> Limited<T> {
        self.ledger.locate_finding();
        let outer = (
            self.ledger.script.replace(script),
            self.ledger.site,
            self.dialect,
        );
        let result = walk(self);
        self.ledger.locate_finding();
        (self.ledger.script, self.ledger.site, self.dialect) = outer;
        result
    }

    /// Asks for the walk of a file.
    pub(super) fn start_job(
        &mut self,
        file: Rc<SourceFile>,
        task: Task,
        arguments: &[Text],
    ) -> Limited<Rc<Job>> {
        self.calls.leads += 1;
        let environment = self.variables.environment();
        let values = environment.iter().flat_map(|(_, value)| &value.words);
        for word in values.chain(arguments) {
            self.budget.spend(word.len() + size_of::<Text>())?;
            if self.ledger.script.is_none() {
                word.split(|it| "=: ".contains(it))
                    .iter()
                    .for_each(|it| self.finder().note_spelled_word(it));
            }
        }
        let job = Rc::new(Job {
            file,
            task,
            arguments: arguments.to_vec(),
            folders: self.paths.folders.clone(),
            may_be_elsewhere: self.paths.may_be_elsewhere,
            environment,
            repositories: self.repositories.read(&()).to_vec(),
        });
        self.starts.push(Start {
            job: job.clone(),
            site: self.ledger.site,
            chain: self.ledger.chain(),
        });
        Ok(job)
    }

    /// Walks the files that the command runs and all that those run, nearest first.
    pub(super) fn run_jobs(&mut self) {
        // Each with the index of the one that asked for it.
        let mut queue: Vec<(Start, Option<usize>)> = Vec::new();
        queue.extend(self.starts.drain(..).map(|start| (start, None)));
        let mut seen = BTreeSet::new();
        for next in 0.. {
            let entries = std::iter::successors(queue.get(next), |it| queue.get(it.1?));
            let line: Vec<&Start> = entries.map(|it| &it.0).collect();
            let (Some(Start { job, .. }), Some(first)) = (line.first(), line.last()) else {
                break;
            };
            // A second round of a cycle may see what the first one set. A third would see no more.
            let rounds = line.iter().filter(|it| it.job.repeats(job)).count();
            if self.ledger.is_decided() || rounds > 2 || !seen.insert(self.essence(job)) {
                continue;
            }
            self.ledger.site = first.site;
            let outcome = self.outcome(job);
            if let Some(finding) = outcome.finding.clone() {
                let before = line.iter().rev().flat_map(|it| it.chain.iter().cloned());
                self.ledger.record(Finding {
                    span: first.site,
                    chain: before.chain(finding.chain.iter().cloned()).collect(),
                    ..finding
                });
            }
            queue.extend(outcome.starts.iter().map(|it| (it.clone(), Some(next))));
        }
    }

    fn is_strict_in(&self, job: &Job) -> bool {
        self.policy.is_strict() || job.file.is_supplied
    }

    /// The job without the words that can tell a lenient walk nothing, such as a compiler's flags. A
    /// build runs the same files over and over with other such words.
    fn essence(&self, job: &Rc<Job>) -> Rc<Job> {
        if self.is_strict_in(job) {
            return job.clone();
        }
        let tells = |word: &Text| {
            let path = word.as_str();
            let exists = || {
                let places = self
                    .paths
                    .disk
                    .resolver
                    .places_from(job.folders.iter(), path);
                places.iter().any(|it| self.paths.disk.find(it).is_some())
            };
            let is_name = !path.starts_with('-') && !path.contains(['/', '.']);
            !word.is_empty()
                && (is_name || is_temporary(path) || word.has(Hole::Matched) || exists())
        };
        let telling = |text: &Text| {
            let words = text.split(char::is_whitespace).into_iter();
            let value = |word: Text| match word.split_once('=') {
                Some((name, value))
                    if !name.as_str().starts_with('-') || value.as_str().contains('/') =>
                {
                    value
                }
                _ => word,
            };
            words.map(value).filter(tells).collect::<Vec<_>>()
        };
        let mut task = job.task.clone();
        let mut words: Vec<Text> = job.arguments.iter().flat_map(telling).collect();
        let mut values: BTreeSet<Text> = job
            .environment
            .iter()
            .flat_map(|it| &it.1.words)
            .flat_map(telling)
            .collect();
        if let Task::Make(call) = &mut task {
            values.extend(
                call.lines
                    .drain(..)
                    .flat_map(|it| telling(&Text::new(&it, 0))),
            );
        }
        words.extend(values);
        Rc::new(Job {
            file: job.file.clone(),
            task,
            arguments: words,
            folders: job.folders.clone(),
            may_be_elsewhere: job.may_be_elsewhere,
            environment: Vec::new(),
            repositories: job.repositories.clone(),
        })
    }

    pub(super) fn outcome(&mut self, job: &Rc<Job>) -> Rc<Outcome> {
        if let Some(outcome) = self.caches.outcomes.get(job) {
            return outcome;
        } else if self.caches.outcomes.len() >= MAX_JOBS {
            self.finder().leave_unread(&job.file.path, Gap::Walks);
            return Rc::default();
        }
        // A file that sources itself finds nothing more there.
        self.caches.outcomes.set(job.clone(), Rc::default());
        let _own_work = self.budget.apart(MAX_WORK);
        let mut ledger = Ledger::new(self.policy, self.budget, !self.is_strict_in(job));
        ledger.script = Some(Script::new(&job.file, &job.arguments, Vec::new()));
        let mut this = Self::new(ledger, self.paths.disk, self.caches);
        for (name, value) in job.environment.iter().cloned() {
            this.variables.exported.add(name.clone(), ());
            this.variables.values.add(name, value);
        }
        for repository in &job.repositories {
            this.repositories.add((), repository.clone());
        }
        this.paths.folders = job.folders.clone();
        this.paths.start_folders = job.folders.clone();
        this.paths.may_be_elsewhere = job.may_be_elsewhere;
        if let Err(limit) = this.until_settled(|it| it.do_task(job)) {
            this.finder().leave_unread(&job.file.path, limit.into());
        }
        self.caches
            .outcomes
            .set(job.clone(), Rc::new(this.close(job)))
    }

    fn do_task(&mut self, job: &Job) -> Limited<()> {
        let file = &job.file;
        match &job.task {
            Task::Script(Dialect::Bash | Dialect::Sh)
                if self.is_lenient() && !self.script_may_lead_on(&file.text) =>
            {
                Ok(())
            }
            Task::Script(dialect) | Task::Library(dialect) => self.run_whole(*dialect, file),
            Task::Shebang => self.run_shebang(file, &job.arguments),
            Task::Program(language) => self.run_modules(*language, file),
            Task::Imports(language) => self.run_imported_modules(*language, file),
            Task::Make(call) => self.run_makefile(file, call),
            Task::Package(call) => self.run_package_scripts(file, call),
            Task::Function(name, libraries) => self.run_function(name, libraries, &job.arguments),
        }
    }

    fn close(&mut self, job: &Job) -> Outcome {
        let is_scanned =
            matches!(job.task, Task::Script(_) | Task::Library(_)) && !self.is_lenient();
        if is_scanned && let Err(limit) = self.ledger.rescan(&job.file.code()) {
            self.ledger
                .find(Ground::Input, self.ledger.site, limit.into());
        }
        self.ledger.locate_finding();
        Outcome {
            finding: self.ledger.worst.take(),
            starts: std::mem::take(&mut self.starts),
            steers: self
                .policy
                .guard
                .programs()
                .filter(|it| it.needs_shape())
                .any(|it| {
                    self.variables
                        .steer(&mut self.ledger, it.pack, true)
                        .is_some()
                }),
            changes_folder: self.paths.entered.count(&()) > 0,
            functions: self
                .functions
                .names
                .read_all()
                .map(|it| it.0.clone())
                .collect(),
            variables: self
                .variables
                .values
                .read_all()
                .map(|it| it.0.clone())
                .collect(),
        }
    }
}
