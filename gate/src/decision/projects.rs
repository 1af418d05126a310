//! Runs what a project's own files say: make targets, package scripts and programs.

use super::lookup::language_of;
use super::{Walk, Walker};
use crate::budget::NODE_COST;
use crate::files::{Entry, ancestors, join};
use crate::guard::{GIT, is_subcommand_of_git};
use crate::languages::Language;
use crate::launchers::Tongue;
use crate::names::Names;
use crate::program::Program;
use crate::projects::program::{self, Module};
use crate::projects::{make, package};
use crate::syntax::Dialect;
use crate::text::{Hole, Text};

/// How many files of one program are read, and how many bytes in all.
const MAX_MODULES: usize = 128;
const MAX_PROGRAM_BYTES: usize = 1 << 20;

/// Programs outside the launcher table whose first script among their arguments is run.
const RUNNERS: Names =
    Names("bun coverage deno direnv dotenv ipython ipython3 nodemon  pipx vite-node zx");

/// Folders of other people's packages. Their imports are not followed.
const INSTALLED: [&str; 3] = ["/node_modules/", "/site-packages/", "/dist-packages/"];

impl Walker<'_> {
    pub(super) fn run_project(&mut self, program: &Program, arguments: &[Text]) -> Walk<()> {
        let folders = self.folders.clone();
        if make::PROGRAMS.contains(&program.name) {
            self.run_make(&make::Call::new(arguments), arguments)?;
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

    fn run_make(&mut self, call: &make::Call, arguments: &[Text]) -> Walk<()> {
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
                self.walk_apart(&path, "make", arguments, "", |walker| {
                    walker.run_makefile(&path, call)
                })?;
            }
        }
        Ok(())
    }

    fn run_makefile(&mut self, path: &str, call: &make::Call) -> Walk<()> {
        let mut makefile = make::Makefile::new(self.budget);
        let text = self.text_of(path)?;
        let mut include = |name: &str| {
            let paths = self.untrusted_files(&super::globs::with_holes(&Text::new(name, 0)))?;
            paths.iter().map(|path| self.text_of(path)).collect()
        };
        call.lines
            .iter()
            .chain([&text])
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
    fn run_step(&mut self, command: &str) -> Walk<()> {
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
                    walker.run_scripts(&path, call)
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

    fn run_scripts(&mut self, path: &str, call: &package::Call) -> Walk<()> {
        let manifest = package::Manifest::read(&self.text_of(path)?);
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

    /// Walks a program in a file.
    pub(super) fn walk_program(
        &mut self,
        path: &str,
        language: Language,
        arguments: &[Text],
    ) -> Walk<()> {
        let walk =
            |walker: &mut Self| walker.run_modules(language, path, &walker.text_of(path)?, true);
        self.walk_apart(path, &format!("{language:?}"), arguments, "", walk)
            .map(drop)
    }

    /// Walks the files that an inline program loads.
    pub(super) fn run_imports(&mut self, language: Language, code: &Text) -> Walk<()> {
        let Some(folder) = self
            .folders
            .first()
            .filter(|_| self.script.is_none() || self.is_lenient())
        else {
            return Ok(());
        };
        let path = join(folder, "-");
        let walk = |walker: &mut Self| walker.run_modules(language, &path, code.as_str(), false);
        self.walk_apart(&path, code.as_str(), &[], "", walk)
            .map(drop)
    }

    /// `judges_first` says whether the first module's own text has yet to be judged.
    fn run_modules(
        &mut self,
        language: Language,
        path: &str,
        source: &str,
        judges_first: bool,
    ) -> Walk<()> {
        let first = Module::read(language, path, source);
        if judges_first && (first.is_none() || !self.is_lenient()) {
            self.run_text(Tongue::Program(language), &Text::new(source, 0), &[], &[])?;
        }
        let modules = self.load(language, first)?;
        if !self.is_lenient() {
            return modules.iter().skip(1).try_for_each(|module| {
                let text = Text::new(&self.text_of(&module.path)?, 0);
                self.within(&module.path, &[], |it| {
                    it.run_text(Tongue::Program(language), &text, &[], &[])
                        .map(drop)
                })
            });
        }
        let handed = self
            .script
            .as_ref()
            .map(|it| it.handed.clone())
            .unwrap_or_default();
        for launch in program::launches(&modules, self.budget)? {
            if (!judges_first && launch.file == path)
                || (launch.is_guess && !self.reads_as_guarded_call(&launch.words))
            {
                continue;
            }
            self.within(launch.file, &handed, |walker| match launch.words.first() {
                Some(line) if line.as_str().contains(' ') => walker.run_step(line.as_str()),
                _ => walker.start_child(&launch.words, &[]).map(drop),
            })?;
        }
        Ok(())
    }

    /// `["git", "push"]` does, and a list of tools such as `["git", "make"]` does not.
    fn reads_as_guarded_call(&self, words: &[Text]) -> bool {
        let mut words = words
            .iter()
            .flat_map(|word| word.as_str().split_whitespace());
        words
            .next()
            .zip(words.next())
            .is_some_and(|(program, next)| {
                self.policy.guard.covers(program) && (program != GIT || is_subcommand_of_git(next))
            })
    }

    /// The module with all that it loads from the project, nearest first.
    fn load(&mut self, language: Language, first: Option<Module>) -> Walk<Vec<Module>> {
        let mut modules = Vec::from_iter(first);
        let (mut next, mut bytes) = (0, 0);
        let entry = modules.first().map(|it| join(&it.path, ".."));
        while let Some(module) = modules.get(next).filter(|it| !is_installed(&it.path)) {
            next += 1;
            let mut folders = vec![join(&module.path, "..")];
            folders.extend(entry.iter().chain(self.folders.first()).cloned());
            folders.dedup();
            for import in module.imports() {
                self.budget.spend(folders.len() * NODE_COST)?;
                let mut found = folders
                    .iter()
                    .filter_map(|folder| self.disk.files.find(&join(folder, &import)));
                let Some(Entry::File(path)) = found.next() else {
                    continue;
                };
                if modules.len() == MAX_MODULES || bytes > MAX_PROGRAM_BYTES {
                    self.opaque("its program has too many files to read");
                    return Ok(modules);
                } else if !self.is_trusted(&path)
                    && !is_installed(&path)
                    && modules.iter().all(|it| it.path != path)
                {
                    let text = self.text_of(&path)?;
                    bytes += text.len();
                    modules.extend(Module::read(language, &path, &text));
                }
            }
        }
        Ok(modules)
    }
}

fn is_installed(path: &str) -> bool {
    INSTALLED.iter().any(|folder| path.contains(folder))
}
