//! Runs a Python, JavaScript, Perl or Ruby program, with the files that it loads.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::jobs::Task;
use super::tasks::is_installed;
use super::{Interpreter, Limited};
use crate::analysis::disk::Gap;
use crate::analysis::repositories::only_inspects;
use crate::analysis::script::{Part, Script};
use crate::budget::{MAX_WORK, NODE_COST, QUICK_WORK};
use crate::files::Entry;
use crate::languages::Language;
use crate::languages::modules::{self, Import, Launch, Module, Program};
use crate::path::Path;
use crate::programs::Evaluator;
use crate::rules::patterns::Doubt;
use crate::source::{Location, SourceFile};
use crate::text::{Hole, Text};

/// How many files of one program are read.
const MAX_MODULES: usize = 128;

/// For each import of a module, the file with the project's own code that it loads.
pub(super) type Imported = Rc<[Option<Path>]>;

/// How the path of an inline program ends.
const INLINE: &str = "/-";

impl<'a> Interpreter<'a> {
    /// Walks a program in a file.
    pub(super) fn run_modules(&mut self, language: Language, file: &Rc<SourceFile>) -> Limited<()> {
        if !(modules::reads(language) && self.is_lenient()) {
            self.run_text(Evaluator::Program(language), &file.code(), &[], &[])?;
        }
        if !modules::reads(language) {
            return Ok(());
        }
        let program = self.load(language, self.module(language, file))?;
        self.run_loaded(language, &program, &|it| Some(it.clone()), 0);
        Ok(())
    }

    /// Asks for a walk of the files that the command's inline program loads.
    pub(super) fn run_imports(&mut self, language: Language, code: &Text) -> Limited<()> {
        if self.ledger.script.is_none() && modules::reads(language) {
            self.start_job(self.inline_file(code), Task::Imports(language), &[])?;
        }
        Ok(())
    }

    pub(super) fn run_imported_modules(
        &mut self,
        language: Language,
        inline: &Rc<SourceFile>,
    ) -> Limited<()> {
        let program = self.load(language, Module::new(language, inline.clone()))?;
        let locate = |it: &Location| (!Rc::ptr_eq(&it.file, inline)).then(|| it.clone());
        self.run_loaded(language, &program, &locate, 1);
        Ok(())
    }

    /// Walks a program that stands in a script, as it would be walked in a file of its own.
    pub(super) fn run_embedded(
        &mut self,
        language: Language,
        code: &Text,
        arguments: &[Text],
    ) -> Limited<()> {
        let Some(script) = self.ledger.script.clone() else {
            return Ok(());
        };
        let inline = self.inline_file(code);
        let program = self.load(language, Module::new(language, inline.clone()))?;
        let locate = |it: &Location| {
            let offset = script.offset.unwrap_or(code.origin(it.offset));
            Some(if Rc::ptr_eq(&it.file, &inline) {
                script.file.at(offset)
            } else {
                it.clone()
            })
        };
        let handed = arguments.to_vec();
        self.within(
            Script {
                handed,
                ..script.clone()
            },
            |it| {
                it.run_loaded(language, &program, &locate, 0);
                Ok(())
            },
        )
    }

    /// An inline program loads modules as a file in the working folder would.
    fn inline_file(&self, code: &Text) -> Rc<SourceFile> {
        let folder = self
            .paths
            .folders
            .first()
            .unwrap_or(&self.paths.disk.working_folder);
        // The reader marks the values in a string with `Computed`.
        SourceFile::new(
            &[folder, INLINE].concat(),
            code.with_holes(Hole::Computed, Hole::Words).as_str(),
        )
    }

    fn module(&self, language: Language, file: &Rc<SourceFile>) -> Rc<Module> {
        let key = (file.path.clone(), language);
        self.caches
            .modules
            .get_or(key, |_| Module::new(language, file.clone()))
    }

    /// The module with all that it loads from the project, nearest first.
    fn load(&mut self, language: Language, first: Rc<Module>) -> Limited<Program<'a>> {
        let roots = [
            Some(first.file.path.parent()),
            self.paths.folders.first().cloned(),
        ];
        let mut indices = BTreeMap::from([(first.file.path.clone(), 0)]);
        let mut program = Program::new(first, self.budget);
        for next in 0.. {
            let Some(module) = program.modules.get(next).cloned() else {
                break;
            };
            if is_installed(&module.file.path) {
                continue;
            }
            let mut folders = vec![module.file.path.parent()];
            folders.extend(
                roots
                    .iter()
                    .flatten()
                    .filter(|_| language != Language::JavaScript)
                    .cloned(),
            );
            folders.dedup();
            self.budget
                .spend(module.imports.len() * folders.len() * NODE_COST)?;
            for (index, path) in self.imported_files(&module, folders).iter().enumerate() {
                let Some(path) = path else { continue };
                if let Some(loaded) = indices.get(path) {
                    program.link(*loaded, next, index);
                } else if program.modules.len() == MAX_MODULES {
                    self.finder().leave_unread(path, Gap::Modules);
                } else if let Some(file) = self.finder().open(path)? {
                    indices.insert(path.clone(), program.modules.len());
                    program.link(program.modules.len(), next, index);
                    program.modules.push(self.module(language, &file));
                }
            }
        }
        Ok(program)
    }

    fn imported_files(&self, module: &Module, folders: Vec<Path>) -> Imported {
        let resolve = |(_, folders): &(Path, Vec<Path>)| {
            let file = |import: &Import| {
                let paths = folders
                    .iter()
                    .flat_map(|folder| import.paths().map(|it| folder.join(&it)));
                let found = paths
                    .filter_map(|it| self.paths.disk.find(&it))
                    .find(|it| matches!(it, Entry::File(_)));
                let is_code =
                    |path: &Path| !is_installed(path) && path.rsplit('.').next() != Some("json");
                found.map(Entry::into_path).filter(is_code)
            };
            module.imports.iter().map(file).collect()
        };
        let key = (module.file.path.clone(), folders);
        // Inline programs share their path.
        if module.file.path.ends_with(INLINE) {
            resolve(&key)
        } else {
            self.caches.imports.get_or(key, resolve)
        }
    }

    /// Walks the modules from the index `first` on. `locate` tells how to report a place in one.
    fn run_loaded(
        &mut self,
        language: Language,
        program: &Program<'_>,
        locate: &dyn Fn(&Location) -> Option<Location>,
        first: usize,
    ) {
        // Under the full rule, the first module has been judged as any inline program is.
        let first = if self.is_lenient() { first } else { 1 };
        for (index, module) in program.modules.iter().enumerate().skip(first) {
            let _own_work = self.budget.apart(if self.is_lenient() {
                QUICK_WORK
            } else {
                MAX_WORK
            });
            let result = if self.is_lenient() {
                let mut launches = Vec::new();
                let search = program.find_launches(index, &|it| self.may_matter(it), &mut launches);
                // A search that was cut short may have missed that a repository is made there.
                let is_placed =
                    |it: &Launch| !it.folder.as_ref().is_some_and(Text::has_unknown_start);
                launches.retain(|it| search.is_ok() || is_placed(it));
                let _own_work = self.budget.apart(QUICK_WORK);
                let mut seen = BTreeSet::new();
                let mut new = launches
                    .iter()
                    .filter(|it| seen.insert((&it.words, &it.folder, it.is_guess)));
                new.try_for_each(|it| self.run_launch(it, locate))
                    .and(search)
            } else {
                let code = module.file.code();
                self.within(Script::new(&module.file, &[], Vec::new()), |this| {
                    this.run_text(Evaluator::Program(language), &code, &[], &[])
                        .map(drop)
                })
            };
            if let Err(limit) = result {
                self.finder().leave_unread(&module.file.path, limit.into());
            }
        }
    }

    fn may_matter(&self, command: &str) -> bool {
        let words = Text::new(command, 0).split(|it| it == ' ');
        let is_plain = !command.contains([';', '&', '|', '\n', '`', '(']);
        match words.split_first() {
            Some((name, arguments))
                if is_plain
                    && let Some(program) = self
                        .policy
                        .guard
                        .find(name.as_str())
                        .filter(|it| it.pack.is_main && it.name == name.as_str()) =>
            {
                !only_inspects(program.pack, arguments)
                    || program.listing(arguments, Doubt::Misses).is_some()
            }
            _ => self.may_lead_on(command),
        }
    }

    fn run_launch(
        &mut self,
        launch: &Launch,
        locate: &dyn Fn(&Location) -> Option<Location>,
    ) -> Limited<()> {
        let Some(outer) = self.ledger.script.as_ref() else {
            return Ok(());
        };
        let mut chain = outer.chain.clone();
        chain.extend(launch.chain.iter().filter_map(locate));
        let Some(last) = chain
            .pop()
            .filter(|_| !launch.is_guess || self.reads_as_guarded_call(&launch.words))
        else {
            return Ok(());
        };
        let script = Script {
            handed: outer.handed.clone(),
            part: Part::Launch,
            ..Script::at(&last, chain)
        };
        self.within(script, |this| {
            this.in_own_process(|this| {
                launch.folder.iter().try_for_each(|it| this.enter(it))?;
                match launch.words.first() {
                    Some(line) if line.as_str().contains(' ') => this.run_step(line.as_str()),
                    _ => this.start_child(&launch.words, &[]).map(drop),
                }
            })
        })
    }

    /// A name with a subcommand does, and a list of the names of tools does not.
    fn reads_as_guarded_call(&self, words: &[Text]) -> bool {
        let mut words = words
            .iter()
            .flat_map(|word| word.as_str().split_whitespace());
        words
            .next()
            .zip(words.next())
            .is_some_and(|(program, next)| {
                self.policy.guard.find(program).is_some_and(|it| {
                    it.name != program
                        || it.pack.after(&[]).next().is_none()
                        || it.pack.after(&[]).any(|it| it == next)
                })
            })
    }
}
