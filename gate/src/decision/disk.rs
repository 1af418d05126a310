//! Walks the files on disk that a command runs.
//!
//! Each file gets a walk of its own. By default that walk is *lenient*: only a call counts, which
//! neither the policy nor `read-only` permits. Other people's scripts are full of text that the
//! gate cannot confirm, and the agent could not rewrite them.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::facts::Facts;

use super::folders::LOOK_COST;

use super::ledger::Finding;
use super::{Walk, Walker};
use crate::budget::Budget;
use crate::files::Files;
use crate::launchers::Tongue;
use crate::syntax::Dialect;
use crate::text::{Hole, Text};
use crate::verdict::Ground;

/// How much of a file is read.
const MAX_FILE_BYTES: usize = 1 << 20;

/// A longer script is walked only if it mentions a guarded program. Such scripts are generated.
const MAX_PLAIN_BYTES: usize = 1 << 17;

/// How long a chain of files may be.
const MAX_DEPTH: usize = 16;

/// What all the walks of one decision share.
pub(super) struct Disk<'a> {
    pub(super) files: &'a dyn Files,
    pub(super) working_folder: String,
    /// Where the host keeps its settings, if that is not the usual place.
    pub(super) host_folder: Option<String>,
    /// Files do not spend the command's own budget.
    budget: Budget,
    /// Each walk that has begun. One that meets itself again finds nothing more.
    outcomes: RefCell<BTreeMap<String, Outcome>>,
}

impl<'a> Disk<'a> {
    pub(super) fn new(files: &'a dyn Files) -> Self {
        Self {
            files,
            working_folder: files.working_folder(),
            host_folder: files.folder_in("CLAUDE_CONFIG_DIR"),
            budget: Budget::default(),
            outcomes: RefCell::default(),
        }
    }

    /// The start of a file as text. It is empty if the file is no text or cannot be read, as the
    /// command could then not run it as a script either.
    fn read(&self, path: &str) -> String {
        const HEAD_BYTES: usize = 256;
        // Windows PowerShell writes UTF-16, which the decoder knows by its byte-order mark.
        let read = |limit| {
            let bytes = self.files.read(path, limit).unwrap_or_default();
            encoding_rs::UTF_8.decode(&bytes).0.into_owned()
        };
        // A shell tells a compiled program by the same sign.
        if read(HEAD_BYTES)
            .lines()
            .next()
            .is_none_or(|line| line.contains('\0'))
        {
            return String::new();
        }
        read(MAX_FILE_BYTES)
            .replace('\0', "")
            .replace(Hole::is_marker, "_")
    }
}

/// A file that is being walked.
#[derive(Clone)]
pub(super) struct Script {
    pub(super) path: String,
    /// The arguments of the file, or of the function in it that is being walked.
    pub(super) handed: Vec<Text>,
    /// How many files lead to it, itself included.
    pub(super) depth: usize,
}

/// What the walk of a file came to.
#[derive(Clone, Default)]
pub(super) struct Outcome {
    finding: Option<Finding>,
    pub(super) functions: Vec<String>,
    pub(super) variables: Vec<String>,
    pub(super) steers_git: bool,
    pub(super) changes_folder: bool,
}

impl<'a> Walker<'a> {
    pub(super) fn text_of(&self, path: &str) -> Walk<String> {
        let text = self.disk.read(path);
        self.budget.spend(LOOK_COST + text.len())?;
        Ok(text)
    }

    pub(super) fn walk_file(
        &mut self,
        path: &str,
        tongue: Tongue,
        arguments: &[Text],
        is_included: bool,
    ) -> Walk<()> {
        let dialect = match tongue {
            Tongue::Shell(dialect) => dialect,
            Tongue::Program(language) => return self.walk_program(path, language, arguments),
            Tongue::Foreign if self.policy.is_strict() => {
                self.opaque("it runs a script in a language that the gate does not read");
                return Ok(());
            }
            // Its plain calls look as they do in bash.
            Tongue::Foreign => Dialect::Bash,
        };
        if is_included && self.is_lenient() {
            return self.include(path, dialect, arguments);
        }
        let text = self.text_of(path)?;
        let walk = |walker: &mut Self| walker.run_whole(dialect, &text);
        let outcome = self.walk_apart(path, &format!("{dialect:?}"), arguments, &text, walk)?;
        if is_included {
            self.take_in(path, dialect, outcome);
        }
        Ok(())
    }

    /// Walks a file as a part of the one that is being walked.
    pub(super) fn include(&mut self, path: &str, dialect: Dialect, arguments: &[Text]) -> Walk<()> {
        let text = self.text_of(path)?;
        let what = format!("included {path}");
        self.within(path, arguments, |walker| {
            walker.follow(what, |walker| {
                walker.run_whole(dialect, &text).map(|()| Vec::new())
            })
        })
        .map(drop)
    }

    /// Walks a part of a file for which the arguments are `handed`.
    pub(super) fn within<T>(
        &mut self,
        path: &str,
        handed: &[Text],
        walk: impl FnOnce(&mut Self) -> Walk<T>,
    ) -> Walk<T> {
        let script = Script {
            path: path.to_owned(),
            handed: handed.to_vec(),
            depth: self.script.as_ref().map_or(1, |outer| outer.depth),
        };
        let outer = self.script.replace(script);
        let result = walk(self);
        self.script = outer;
        result
    }

    fn run_whole(&mut self, dialect: Dialect, text: &str) -> Walk<()> {
        let is_plain = || self.policy.guard.mentions(text).next().is_none();
        if !self.is_lenient() {
            return self.run_script(dialect, &Text::new(text, 0), &[]).map(drop);
        } else if text.len() > MAX_PLAIN_BYTES && is_plain() {
            return Ok(());
        }
        // Whatever `sh` is, bash's reading of a script finds its calls.
        let dialect = if dialect == Dialect::Sh {
            Dialect::Bash
        } else {
            dialect
        };
        self.run_script(dialect, &Text::new(text, 0), &[]).map(drop)
    }

    /// Gives the file at `path` a walk of its own, and reports what that finds at the present
    /// site. `task` tells walks of one file apart, and `source` is the text to scan for mentions.
    pub(super) fn walk_apart(
        &mut self,
        path: &str,
        task: &str,
        handed: &[Text],
        source: &str,
        walk: impl Fn(&mut Self) -> Walk<()>,
    ) -> Walk<Outcome> {
        let environment = self.environment();
        let words = handed
            .iter()
            .chain(environment.iter().flat_map(|(_, value)| &value.words));
        let key = format!(
            "{path}\0{task}\0{}\0{}",
            self.folders.join("\0"),
            Text::join(words, "\0").as_str()
        );
        self.budget.spend(key.len())?;
        let known = self.disk.outcomes.borrow().get(&key).cloned();
        let outcome = if let Some(outcome) = known {
            outcome
        } else {
            self.disk
                .outcomes
                .borrow_mut()
                .insert(key.clone(), Outcome::default());
            let mut facts = Facts::about_file(!self.policy.is_strict());
            for (name, value) in environment {
                facts.exported.add(name.clone(), ());
                facts.variables.add(name, value);
            }
            let script = Script {
                path: path.to_owned(),
                handed: handed.to_vec(),
                depth: self.script.as_ref().map_or(0, |outer| outer.depth) + 1,
            };
            let outcome = self.outcome_within_limits(&script, facts, source, walk)?;
            self.disk.outcomes.borrow_mut().insert(key, outcome.clone());
            outcome
        };
        if let Some(finding) = outcome.finding.clone() {
            let file = finding.file.clone().or_else(|| Some(path.to_owned()));
            self.ledger.record(Finding {
                span: self.site,
                file,
                ..finding
            });
        }
        Ok(outcome)
    }

    fn outcome_within_limits(
        &self,
        script: &Script,
        facts: Facts,
        source: &str,
        walk: impl Fn(&mut Self) -> Walk<()>,
    ) -> Walk<Outcome> {
        let cause = if script.depth > MAX_DEPTH {
            format!("its scripts start one another over {MAX_DEPTH} levels deep")
        } else if self.policy.is_strict() && source.len() >= MAX_FILE_BYTES / 2 {
            "the script is too long to be read in full".to_owned()
        } else {
            match self.outcome_of(script, &self.disk.budget, facts, source, walk) {
                Ok(outcome) => return Ok(outcome),
                Err(limit) if self.policy.is_strict() => {
                    format!("its scripts cannot be followed: {limit}")
                }
                Err(_) => return self.skim(script),
            }
        };
        Ok(Outcome {
            finding: Some(self.ledger.finding(Ground::Input, self.site, &cause)),
            ..Outcome::default()
        })
    }

    /// What is left to do for a script that takes too much work, as a `configure` does: each line
    /// that mentions a guarded program is read by itself. That spends the command's own budget.
    fn skim(&self, script: &Script) -> Walk<Outcome> {
        let text = self.text_of(&script.path)?;
        let lines = text
            .lines()
            .filter(|line| self.policy.guard.mentions(line).next().is_some());
        let lines: Vec<&str> = lines.map(str::trim_start).collect();
        let walk = |walker: &mut Self| {
            lines
                .iter()
                .try_for_each(|line| walker.run_whole(Dialect::Bash, line))
        };
        self.outcome_of(script, self.budget, Facts::about_file(true), "", walk)
    }

    fn outcome_of(
        &self,
        script: &Script,
        budget: &'a Budget,
        mut facts: Facts,
        source: &str,
        walk: impl Fn(&mut Self) -> Walk<()>,
    ) -> Walk<Outcome> {
        loop {
            let mut walker = Self::new(self.policy, budget, self.disk, facts, Dialect::Bash);
            walker.folders = self.folders.clone();
            walker.may_be_elsewhere = self.may_be_elsewhere;
            walker.script = Some(script.clone());
            walk(&mut walker)?;
            let steers_git = walker.steers_git(true);
            facts = walker.facts;
            if facts.settle() {
                return Ok(Outcome {
                    finding: walker.ledger.close(&Text::new(source, 0))?,
                    steers_git,
                    changes_folder: facts.folders.count(&()) > 0,
                    functions: facts.functions.read_all().map(|it| it.0.clone()).collect(),
                    variables: facts.variables.read_all().map(|it| it.0.clone()).collect(),
                });
            }
        }
    }
}
