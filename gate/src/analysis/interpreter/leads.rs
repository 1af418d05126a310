//! Tells cheaply that some text of a file can lead to no guarded program, as most cannot. It is
//! then neither parsed nor walked. None of this applies to the command, or under strict scripts.

use super::{Interpreter, Limited};
use crate::files::Entry;
use crate::languages::Language;
use crate::names::Names;
use crate::program_name::{Program, program_name, split_path};
use crate::programs::Trait;
use crate::syntax::{Call, Dialect, Expr};
use crate::text::{Hole, Text};

/// The extensions of shell scripts.
const SCRIPT_EXTENSIONS: Names = Names("sh bash zsh ksh ps1 psm1 cmd bat");

fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_separator = |it: char| {
        it.is_ascii_whitespace()
            || matches!(
                it,
                '"' | '\'' | '`' | ';' | '&' | '|' | '(' | ')' | '<' | '>' | '='
            )
    };
    text.split(is_separator)
        .filter(|it| !it.is_empty() && !it.starts_with('-'))
}

/// Whether a word has the form of a script's path.
fn may_be_script(word: &str) -> bool {
    let (folder, name) = split_path(word);
    match name.rsplit_once('.') {
        Some((_, ending)) => {
            SCRIPT_EXTENSIONS.contains(ending) || Language::of_file(name).is_some()
        }
        None => !folder.is_empty(),
    }
}

fn has_commands(word: &Expr) -> bool {
    match word {
        Expr::Literal(_) | Expr::Variable(_) => false,
        Expr::Concat(parts) | Expr::Either(parts) | Expr::Derived(parts, _) => {
            parts.iter().any(has_commands)
        }
        Expr::Joined(inner) | Expr::Split(inner) | Expr::Glob(inner) => has_commands(inner),
        _ => true,
    }
}

impl Interpreter<'_> {
    /// Whether a text has a guarded program for a word, or a variable that is named after one.
    pub(super) fn names_guarded(&self, text: &str) -> bool {
        self.policy.guard.letters(text).any(|at| {
            let (before, after) = (text.get(..at.start), text.get(at.end..));
            !before.is_some_and(|it| it.ends_with(|last: char| last.is_alphabetic() || last == '.'))
                && !after.is_some_and(|it| it.starts_with(char::is_alphabetic))
        })
    }

    /// Whether some text names a guarded program, or anything that could run a file.
    pub(super) fn may_lead_on(&self, text: &str) -> bool {
        let leads_on = |word| may_be_script(word) || self.runs_tasks(word) || self.runs_files(word);
        let unquoted = || text.replace(['"', '\'', '\\'], "");
        words(text).any(leads_on) || self.policy.guard.letters(&unquoted()).next().is_some()
    }

    fn runs_files(&self, word: &str) -> bool {
        self.policy.programs.has(Trait::RunsFiles, word)
            || (!word.contains(['/', '$', '_']) && self.is_interpreter(word))
    }

    /// The same for shell text, which could also run what the file is given.
    pub(super) fn script_may_lead_on(&mut self, text: &str) -> bool {
        let environment = self.variables.environment();
        let values = environment.iter().flat_map(|(_, value)| &value.words);
        let mut given = values.chain(self.ledger.script.iter().flat_map(|it| &it.handed));
        self.may_lead_on(text)
            || given.any(|it| it.has(Hole::Matched) || self.may_lead_on(it.as_str()))
            || environment.iter().any(|(name, _)| name == "PATH")
    }

    /// A narrower test, for the lines of a script that is too large to walk.
    pub(super) fn line_leads_on(&mut self, line: &str) -> bool {
        self.names_guarded(line)
            || words(line).any(|word| {
                let is_file = |found: Vec<Entry>| matches!(found.first(), Some(Entry::File(_)));
                if word.contains('$') || !may_be_script(word) {
                    return self.runs_tasks(word)
                        || (may_be_script(word) && split_path(word).1.contains('.'));
                }
                !word.starts_with('/')
                    && self
                        .finder()
                        .find_on_disk(&Text::new(word, 0))
                        .is_ok_and(is_file)
            })
    }

    /// Whether a call starts a program that the gate does not follow.
    pub(super) fn leads_nowhere(&mut self, call: &Call) -> bool {
        let Some((Expr::Literal(name), arguments)) = call.words.split_first() else {
            return false;
        };
        // A function's output matters only if it could be a temporary folder.
        if self.calls.idle.contains(name.as_str())
            && !(self.streams.is_output_used && self.variables.has_evident_value)
        {
            return true;
        }
        let is_followed = |program: Program| {
            let only_prints = self.policy.programs.has(Trait::OnlyPrints, &program.name)
                && !self.streams.is_output_used;
            !program.is_standard
                || (!only_prints && self.launcher_for(&program).is_some())
                || self.policy.guard.covers(&program.name)
                || self.runs_tasks(&program.name)
        };
        let is_shell = |word: &Expr| matches!(word, Expr::Literal(it) if !it.as_str().starts_with('-') && self.runs_files(it.as_str()));
        // cmd looks for any name but its own commands' in the working folder.
        let is_no_file = self.dialect == Dialect::Bash
            || (self.dialect == Dialect::Cmd
                && self.policy.programs.has(Trait::OnlyPrints, name.as_str())
                && !self.streams.is_output_used);
        if !is_no_file
            || !call.environment.is_empty()
            || Program::named_by(name).is_none_or(is_followed)
            || (!self.policy.programs.has(Trait::OnlyPrints, name.as_str())
                && arguments.iter().any(is_shell))
        {
            return false;
        }
        let name = program_name(name.as_str());
        self.functions.definitions.read(&name).is_empty()
            && self.written.renames.read(&name).is_empty()
            && (self.policy.programs.has(Trait::OnlyPrints, &name)
                || !self.variables.is_set("PATH"))
    }

    /// Walks only the commands in the arguments of such a call.
    pub(super) fn pass_over(&mut self, call: &Call, input: &[Text]) -> Limited<Vec<Text>> {
        let mut words = Vec::new();
        for word in &call.words {
            if self.streams.is_output_used || has_commands(word) {
                words.extend(
                    self.evaluate(word, input)?
                        .into_iter()
                        .flat_map(|it| it.words),
                );
            }
        }
        if let Some((program, arguments)) = words.split_first() {
            self.written
                .note_listing(&self.ledger, program.as_str(), arguments);
        }
        Ok(vec![
            self.ledger
                .widen(Hole::Computed, words.iter().chain(input))?,
        ])
    }

    /// Walks something whose output goes into a value, a pipe or a file.
    pub(super) fn using_output<T>(
        &mut self,
        walk: impl FnOnce(&mut Self) -> Limited<T>,
    ) -> Limited<T> {
        let outer = std::mem::replace(&mut self.streams.is_output_used, true);
        let result = walk(self);
        self.streams.is_output_used = outer;
        result
    }
}
