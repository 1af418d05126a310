//! Runs a Python, JavaScript, Perl or Ruby program on disk, with the files that it loads.

use super::projects::is_installed;
use super::{Walk, Walker};
use crate::budget::NODE_COST;
use crate::files::{Entry, join};
use crate::guard::{GIT, is_subcommand_of_git};
use crate::languages::Language;
use crate::launchers::Tongue;
use crate::projects::program::{self, Module};
use crate::text::Text;

/// How many files of one program are read, and how many bytes in all.
const MAX_MODULES: usize = 128;
const MAX_PROGRAM_BYTES: usize = 1 << 20;

impl Walker<'_> {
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
