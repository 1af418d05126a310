//! Runs what a project's own files say: make targets and package scripts.

use super::files::may_be_special;
use super::lookup::language_of;
use super::{Walk, Walker};
use crate::budget::NODE_COST;
use crate::files::{Entry, ancestors, join};
use crate::launchers::Tongue;
use crate::names::Names;
use crate::program::Program;
use crate::projects::{make, package};
use crate::syntax::Dialect;
use crate::text::{Hole, Text};

/// Programs outside the launcher table whose first script among their arguments is run.
const RUNNERS: Names =
    Names("bun coverage deno direnv dotenv ipython ipython3 nodemon  pipx vite-node zx");

/// Folders of other people's packages. Their imports are not followed.
const INSTALLED: [&str; 3] = ["/node_modules/", "/site-packages/", "/dist-packages/"];

impl Walker<'_> {
    pub(super) fn run_project(
        &mut self,
        program: &Program,
        arguments: &[Text],
        input: &[Text],
    ) -> Walk<()> {
        let folders = self.folders.clone();
        if make::PROGRAMS.contains(&program.name) {
            self.run_make(&make::Call::new(arguments), arguments, input)?;
        } else if let Some(call) = package::Call::new(&program.name, arguments) {
            self.run_package(&call, arguments)?;
        }
        if RUNNERS.contains(&program.name) {
            self.run_first_script(arguments)?;
        }
        self.folders = folders;
        Ok(())
    }

    fn run_first_script(&mut self, arguments: &[Text]) -> Walk<()> {
        // With these, what follows is a tool and the files that it checks.
        let is_tool = |word: &Text| Names("-m build check fmt lint report").contains(word.as_str());
        let mut words = arguments.iter().take_while(|word| !is_tool(word));
        match words.find(|word| language_of(word).is_some() || word.as_str().starts_with("./")) {
            Some(file) if let Some(language) = language_of(file) => {
                self.run_on_disk(file, Tongue::Program(language), &[], false)
            }
            Some(file) => self.start_on_disk(file, &[]),
            None => Ok(()),
        }
    }

    fn untrusted_files(&mut self, path: &Text) -> Walk<Vec<String>> {
        let files = self
            .find_on_disk(path)?
            .into_iter()
            .filter(|it| matches!(it, Entry::File(_)));
        Ok(files
            .map(Entry::into_path)
            .filter(|it| !self.is_trusted(it))
            .collect())
    }

    fn run_make(&mut self, call: &make::Call, arguments: &[Text], input: &[Text]) -> Walk<()> {
        if call.is_query {
            return Ok(());
        }
        call.folders
            .iter()
            .try_for_each(|folder| self.enter(folder))?;
        let defaults = make::DEFAULT_FILES.map(|name| Text::new(name, 0));
        for name in if call.files.is_empty() {
            &defaults[..]
        } else {
            &call.files
        } {
            for path in self.untrusted_files(name)? {
                self.walk_apart(&path, "make", arguments, "", |it| {
                    it.run_makefile(&path, &it.text_of(&path)?, call)
                })?;
            }
            let is_input = name.as_str() == "-" || may_be_special(name);
            let texts = if is_input {
                input.to_vec()
            } else {
                self.written_to(name)?
            };
            if is_input && !texts.iter().all(Text::is_known) {
                self.opaque("it gives make rules that are only known when the command runs");
            }
            self.run_own_texts(name, &texts, arguments, |it, path, text| {
                it.run_makefile(path, text, call)
            })?;
        }
        Ok(())
    }

    /// Walks what the command itself supplies in place of a file on disk.
    fn run_own_texts(
        &mut self,
        name: &Text,
        texts: &[Text],
        arguments: &[Text],
        walk: impl Fn(&mut Self, &str, &str) -> Walk<()>,
    ) -> Walk<()> {
        for text in texts.iter().filter(|it| it.is_known()).map(Text::as_str) {
            let path = self.spelled(name).pop().unwrap_or_default();
            self.walk_apart(&path, text, arguments, "", |walker| {
                walk(walker, &path, text)
            })?;
        }
        Ok(())
    }

    fn run_makefile(&mut self, path: &str, text: &str, call: &make::Call) -> Walk<()> {
        let mut makefile = make::Makefile::new(self.budget);
        let mut include = |name: &str| {
            let paths = self.untrusted_files(&super::globs::with_holes(&Text::new(name, 0)))?;
            paths.iter().map(|path| self.text_of(path)).collect()
        };
        call.lines
            .iter()
            .map(String::as_str)
            .chain([text])
            .try_for_each(|text| makefile.read(text, &mut include))?;
        // Nothing that make is given becomes a recipe's `$1`.
        self.within(path, &[], |walker| {
            makefile
                .commands(call)?
                .iter()
                .try_for_each(|it| walker.run_step(it))
        })
    }

    /// Walks a command that gets a shell of its own.
    pub(super) fn run_step(&mut self, command: &str) -> Walk<()> {
        let folders = self.folders.clone();
        self.run_text(
            Tongue::Shell(Dialect::Bash),
            &Text::new(command, 0),
            &[],
            &[],
        )?;
        self.folders = folders;
        Ok(())
    }

    fn run_package(&mut self, call: &package::Call, arguments: &[Text]) -> Walk<()> {
        call.folder
            .iter()
            .try_for_each(|folder| self.enter(folder))?;
        let name = Text::new(package::MANIFEST, 0);
        let written = self.written_to(&name)?;
        self.run_own_texts(&name, &written, arguments, |it, path, text| {
            it.run_scripts(path, text, call)
        })?;
        for folder in self.folders.clone().iter() {
            self.budget.spend(folder.len() * NODE_COST)?;
            let has_manifest =
                |it: &String| self.disk.files.find(&join(it, package::MANIFEST)).is_some();
            let Some(root) = ancestors(folder).find(has_manifest) else {
                continue;
            };
            for path in self.manifests(&root, call)? {
                self.folders = [join(&path, "..")].into();
                self.walk_apart(&path, "package", arguments, "", |walker| {
                    walker.run_scripts(&path, &walker.text_of(&path)?, call)
                })?;
            }
        }
        Ok(())
    }

    /// The packages that a call picks. Those of a workspace lie one or two folders below its root.
    fn manifests(&mut self, root: &str, call: &package::Call) -> Walk<Vec<String>> {
        let any = [Hole::Words, Hole::Matched]
            .map(Hole::marker)
            .iter()
            .collect::<String>();
        let depths = if call.packages.is_empty() { 0..1 } else { 0..3 };
        let mut manifests = Vec::new();
        for depth in depths {
            let pattern = format!(
                "{root}/{}{}",
                format!("{any}/").repeat(depth),
                package::MANIFEST
            );
            for path in self.untrusted_files(&Text::new(&pattern, 0))? {
                let folder = join(&path, "..");
                let manifest = package::Manifest::read(&self.text_of(&path)?);
                let picks = |it: &Text| {
                    let name = it.as_str();
                    !it.is_known()
                        || name.contains('*')
                        || manifest.name().ends_with(name)
                        || join(root, name) == folder
                };
                if call.packages.is_empty()
                    || (call.packages.iter().any(picks) && !is_installed(&path))
                {
                    manifests.push(path);
                }
            }
        }
        Ok(manifests)
    }

    fn run_scripts(&mut self, path: &str, text: &str, call: &package::Call) -> Walk<()> {
        let manifest = package::Manifest::read(text);
        let quoted = call
            .arguments
            .iter()
            .map(|it| format!(" '{}'", it.as_str().replace('\'', r"'\''")));
        let appended: String = quoted.collect();
        let mut commands = manifest.commands(call);
        self.within(path, &[], |walker| {
            commands.try_for_each(|it| walker.run_step(&format!("{it}{appended}")))
        })
    }
}

pub(super) fn is_installed(path: &str) -> bool {
    INSTALLED.iter().any(|folder| path.contains(folder))
}
