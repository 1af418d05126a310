//! Functions in files on disk, which count only where they are called.

use std::rc::Rc;

use super::disk::Outcome;
use super::facts::Channel;

use super::{Walk, Walker};
use crate::budget::NODE_COST;
use crate::program::{program_name, split_path};
use crate::syntax::{self, Dialect, Node};
use crate::text::Text;

/// How many of its own arguments a wrapper may have before the command that it runs.
const MAX_OWN_ARGUMENTS: usize = 3;

/// A function in a file on disk.
#[derive(Clone)]
pub(super) struct Definition {
    path: String,
    at: usize,
    dialect: Dialect,
    body: Rc<[Node]>,
}

impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        (&self.path, self.at) == (&other.path, other.at)
    }
}

/// A file that the command has sourced.
#[derive(Clone)]
pub(super) struct Library {
    path: String,
    dialect: Dialect,
    functions: Vec<String>,
}

impl PartialEq for Library {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

impl Walker<'_> {
    pub(super) fn keep_function(&mut self, name: &Text, body: &[Node]) {
        let definition = Definition {
            path: self
                .script
                .as_ref()
                .map(|it| it.path.clone())
                .unwrap_or_default(),
            at: name.origin(0),
            dialect: self.dialect,
            body: body.into(),
        };
        self.facts
            .definitions
            .add(program_name(name.as_str()), definition);
    }

    /// In a file, an alias counts as a function does.
    pub(super) fn define_alias(&mut self, name: &Text, code: &Text) -> Walk<()> {
        if !self.is_lenient() {
            return self.run_text_later(self.dialect, code).map(drop);
        }
        let script = syntax::salvage(self.dialect, &code.filled("${1}"), self.budget)?;
        self.define_function(name);
        self.keep_function(name, &script.body);
        Ok(())
    }

    /// Takes over what a sourced file leaves in the shell.
    pub(super) fn take_in(&mut self, path: &str, dialect: Dialect, outcome: Outcome) {
        // Scopes end at positions in this list, so an entry is blanked and not removed.
        self.assigned
            .iter_mut()
            .filter(|name| outcome.variables.contains(name))
            .for_each(String::clear);
        for (holds, channel) in [
            (outcome.changes_folder, Channel::Lost),
            (outcome.steers_git, Channel::Steered),
        ] {
            if holds {
                self.facts.put(channel, Text::default());
            }
        }
        let library = Library {
            path: path.to_owned(),
            dialect,
            functions: outcome.functions,
        };
        self.facts.libraries.add((), library);
    }

    /// Walks the functions of this name that come from files on disk.
    pub(super) fn call_function(&mut self, name: &String, arguments: &[Text]) -> Walk<()> {
        let libraries = self.facts.libraries.read(&()).to_vec();
        if let Some(owner) = libraries.iter().find(|it| it.functions.contains(name))
            && !self.policy.is_strict()
        {
            self.walk_apart(&owner.path, &format!("{name}()"), arguments, "", |walker| {
                for library in &libraries {
                    walker.include(&library.path, library.dialect, &[])?;
                }
                walker.call_function(name, arguments)
            })?;
        }
        if !self.is_lenient() {
            return Ok(());
        }
        // A second call with the same arguments from the same folders would find the same.
        let definitions = self.facts.definitions.read(name).to_vec();
        let call = || {
            format!(
                "{name}\0{}\0{}",
                Text::join(arguments, "\0").as_str(),
                self.folders.join("\0")
            )
        };
        if definitions.is_empty() || !self.calls.insert(call()) {
            return Ok(());
        }
        for definition in definitions {
            let outer = std::mem::replace(&mut self.dialect, definition.dialect);
            self.within(&definition.path, arguments, |walker| {
                walker.follow(format!("function {name}"), |it| {
                    it.run_all(&definition.body, &[])
                })
            })?;
            self.dialect = outer;
        }
        Ok(())
    }

    /// A script that starts a computed name mostly runs what it was handed, as `"$@"` does, or picks
    /// a function or a file by it, as `"do_$1"` does.
    pub(super) fn guess_call(&mut self, name: &Text, arguments: &[Text]) -> Walk<()> {
        let Some(script) = self
            .script
            .clone()
            .filter(|_| self.is_lenient() && name.is_computed())
        else {
            return Ok(());
        };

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
                self.within(&script.path, &[], |walker| match handed {
                    [line] if line.as_str().contains(' ') => {
                        walker.run_text_later(walker.dialect, line)
                    }
                    _ => walker.start(&words, &[], &[]),
                })?;
            }
        }
        Ok(())
    }
}
