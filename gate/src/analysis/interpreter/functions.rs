//! Functions in files on disk, which count only where they are called.

use std::rc::Rc;

use super::jobs::{Outcome, Task};
use super::{Followed, Interpreter, Limited};
use crate::analysis::functions::{Called, Definition, Library};
use crate::analysis::ledger::Flag;
use crate::analysis::paths::is_temporary;
use crate::analysis::script::Script;
use crate::analysis::values::Stream;
use crate::analysis::variables::Binding;
use crate::budget::NODE_COST;
use crate::program_name::{program_name, split_path};
use crate::source::{Location, SourceFile};
use crate::syntax::{self, Dialect, Node};
use crate::text::{Hole, Text};

/// How many of its own arguments a wrapper may have before the command that it runs.
const MAX_OWN_ARGUMENTS: usize = 3;

impl Interpreter<'_> {
    pub(super) fn keep_function(&mut self, name: &Text, body: &Rc<[Node]>) {
        let Some(script) = self.ledger.script.clone() else {
            return;
        };
        self.calls.idle.remove(&program_name(name.as_str()));
        let definition = Definition {
            script,
            at: name.origin(0),
            dialect: self.dialect,
            body: body.clone(),
        };
        self.functions
            .definitions
            .add(program_name(name.as_str()), definition);
    }

    /// In a file, an alias counts as a function does.
    pub(super) fn define_alias(&mut self, name: &Text, code: &Text) -> Limited<()> {
        if !self.is_lenient() {
            return self.run_text_later(self.dialect, code).map(drop);
        }
        let script = syntax::read_roughly(self.dialect, &code.filled("${1}"), self.budget)?;
        self.define_function(name);
        self.keep_function(name, &script.body.into());
        Ok(())
    }

    /// Takes over what a sourced file leaves in the shell.
    pub(super) fn take_in(&mut self, file: Rc<SourceFile>, dialect: Dialect, outcome: &Outcome) {
        for binding in &mut self.variables.scope.bindings {
            binding.take_if(
                |it| matches!(it, Binding::Variable(name) if outcome.variables.contains(name)),
            );
        }
        for (holds, flag) in [
            (outcome.changes_folder, Flag::Lost),
            (outcome.steers, Flag::Steered),
        ] {
            if holds {
                self.ledger.raise(flag);
            }
        }
        let library = Library {
            file,
            dialect,
            functions: outcome.functions.clone(),
        };
        self.functions.libraries.add((), library);
    }

    /// Walks the functions of this name that come from files on disk, and returns what they print.
    pub(super) fn call_function(&mut self, name: &String, arguments: &[Text]) -> Limited<Stream> {
        let libraries = self.functions.libraries.read(&());
        if let Some(owner) = libraries.iter().find(|it| it.functions.contains(name))
            && !self.policy.is_strict()
        {
            let (file, task) = (
                owner.file.clone(),
                Task::Function(name.clone(), libraries.to_vec()),
            );
            self.start_job(file, task, arguments)?;
        }
        if !self.is_lenient() {
            return Ok(Vec::new());
        }
        self.run_definitions(name, arguments, |it| it.ledger.chain())
    }

    /// Walks the command's call of a function from one of the files that it has sourced.
    pub(super) fn run_function(
        &mut self,
        name: &String,
        libraries: &[Library],
        arguments: &[Text],
    ) -> Limited<()> {
        for library in libraries {
            self.include(&library.file, library.dialect, &[], Vec::new())?;
        }
        self.run_definitions(name, arguments, |_| Vec::new())
            .map(drop)
    }

    fn run_definitions(
        &mut self,
        name: &String,
        arguments: &[Text],
        chain: fn(&Self) -> Vec<Location>,
    ) -> Limited<Stream> {
        let definitions = self.functions.definitions.read(name).to_vec();
        if definitions.is_empty() {
            return Ok(Vec::new());
        }
        // A second call with the same arguments from the same folders would find the same. Unless
        // the function runs its arguments, it only matters which of them are temporary folders.
        let kept = |it: &Text| {
            if is_temporary(it.as_str()) {
                it.clone()
            } else {
                Text::default()
            }
        };
        let mut folders: Vec<Text> = arguments.iter().map(kept).collect();
        while folders.pop_if(|it| it.is_empty()).is_some() {}
        folders.push(Text::hole(Hole::Handed, 0));
        let is_used = self.streams.is_output_used;
        let [any, exact] = [folders, arguments.to_vec()]
            .map(|it| (name.clone(), it, self.paths.folders.clone(), is_used));
        if let Some(called) = self
            .calls
            .walked
            .get(&any)
            .or(self.calls.walked.get(&exact))
            .cloned()
        {
            self.calls.leads += usize::from(!self.calls.idle.contains(name));
            self.paths.folders = called.folders;
            return Ok(called.printed);
        }
        let (outer, leads) = (
            std::mem::take(&mut self.calls.runs_arguments),
            self.calls.leads,
        );
        let mut printed = Vec::new();
        for definition in definitions {
            let script = Script {
                handed: arguments.to_vec(),
                chain: chain(self),
                ..definition.script
            };
            printed.extend(self.within(script, |this| {
                this.dialect = definition.dialect;
                this.follow(Followed::Function(name.clone()), |it| {
                    it.run_all(&definition.body, &[])
                })
            })?);
        }
        let call = if std::mem::replace(&mut self.calls.runs_arguments, outer) {
            exact
        } else {
            any
        };
        if self.calls.leads == leads {
            self.calls.idle.insert(name.clone());
        }
        let folders = self.paths.folders.clone();
        self.calls.walked.insert(
            call,
            Called {
                printed: printed.clone(),
                folders,
            },
        );
        Ok(printed)
    }

    /// Walks a script's call of what it was handed, as `"$@"` is, or of a function or a file that it
    /// picks by that, as `"do_$1"` is.
    pub(super) fn guess_call(&mut self, name: &Text, arguments: &[Text]) -> Limited<()> {
        let Some(script) = self
            .ledger
            .script
            .clone()
            .filter(|_| name.has(Hole::Handed))
        else {
            return Ok(());
        };
        (self.calls.runs_arguments, self.calls.leads) = (true, self.calls.leads + 1);
        for (skipped, word) in script.handed.iter().enumerate().take(MAX_OWN_ARGUMENTS + 1) {
            self.budget.spend(NODE_COST)?;
            if !name.is_blank() {
                let (folder, last) = split_path(name.as_str());
                let picked = Text::new(last, 0).filled(word.as_str());
                if folder.is_empty() {
                    self.call_function(&program_name(picked.as_str()), arguments)?;
                } else {
                    self.start_on_disk(
                        &Text::join([&Text::new(folder, 0), &picked], ""),
                        arguments,
                    )?;
                }
            } else if !word.is_blank() && !word.is_empty() {
                let handed = script.handed.get(skipped..).unwrap_or_default();
                let is_own = |word: &&Text| !word.is_blank();
                let words: Vec<Text> = handed
                    .iter()
                    .chain(arguments.iter().filter(is_own))
                    .cloned()
                    .collect();
                // One argument may be a whole command line, for `eval` or `sh -c`.
                let here = script
                    .file
                    .at(script.offset.unwrap_or(self.ledger.site.start));
                self.within(
                    Script::at(&here, script.chain.clone()),
                    |this| match handed {
                        [line] if line.as_str().contains(' ') => {
                            this.run_text_later(this.dialect, line)
                        }
                        _ => this.start(&words, &[], &[]),
                    },
                )?;
            }
        }
        Ok(())
    }
}
