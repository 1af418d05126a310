//! Runs what a project's own files say: make targets and package scripts.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::jobs::Task;
use super::{Interpreter, Limited};
use crate::analysis::disk::Gap;
use crate::analysis::globs;
use crate::analysis::script::{Part, Script};
use crate::analysis::written::may_be_special;
use crate::budget::NODE_COST;
use crate::cause::Cause;
use crate::languages::Language;
use crate::path::Path;
use crate::program_name::Program;
use crate::programs::{CHECKS, Evaluator, Trait};
use crate::rules::front_ends;
use crate::source::SourceFile;
use crate::syntax::Dialect;
use crate::tasks::{make, package};
use crate::text::{Hole, Text};

/// Folders of other people's packages. Their imports are not followed.
const INSTALLED: [&str; 3] = ["/node_modules/", "/site-packages/", "/dist-packages/"];

pub(super) fn is_installed(path: &str) -> bool {
    INSTALLED.iter().any(|folder| path.contains(folder))
}

impl Interpreter<'_> {
    /// Whether a program runs what a project's files say, or is a front end.
    pub(super) fn runs_tasks(&self, name: &str) -> bool {
        use Trait::{RunsEachScript, RunsFirstScript, RunsMakefile, RunsPackage, StartsManager};
        let traits = [
            RunsMakefile,
            RunsPackage,
            RunsEachScript,
            StartsManager,
            RunsFirstScript,
        ];
        self.policy.programs.has_any(&traits, name) || front_ends::named(name).is_some()
    }

    fn is_followed(&self, name: &str) -> bool {
        self.runs_tasks(name) || self.launcher_named(name).is_some()
    }

    pub(super) fn run_project(
        &mut self,
        program: &Program,
        arguments: &[Text],
        input: &[Text],
    ) -> Limited<()> {
        self.run_tasks(program, arguments, input)?;
        if self
            .policy
            .programs
            .has(Trait::RunsFirstScript, &program.name)
        {
            self.run_first_script(arguments)?;
        }
        Ok(())
    }

    pub(super) fn run_tasks(
        &mut self,
        program: &Program,
        arguments: &[Text],
        input: &[Text],
    ) -> Limited<()> {
        if self.policy.programs.has(Trait::RunsMakefile, &program.name) {
            self.budget.spend(arguments.len() * NODE_COST)?;
            self.in_own_process(|this| this.run_make(make::Call::new(arguments), input))?;
        }
        for call in
            package::Call::readings(&self.policy.programs, &program.name, arguments, self.budget)?
        {
            self.in_own_process(|this| this.run_package(call, input))?;
        }
        Ok(())
    }

    fn run_first_script(&mut self, arguments: &[Text]) -> Limited<()> {
        // With these, what follows is a tool and the files that it checks.
        let is_tool = |word: &Text| word.as_str() == "-m" || CHECKS.contains(word.as_str());
        let mut words = arguments.iter().take_while(|word| !is_tool(word));
        match words.find(|word| {
            Language::of_file(word.as_str()).is_some() || word.as_str().starts_with("./")
        }) {
            Some(file) if let Some(language) = Language::of_file(file.as_str()) => {
                self.run_on_disk(file, Evaluator::Program(language), &[], false)
            }
            Some(file) => self.start_on_disk(file, &[]),
            None => Ok(()),
        }
    }

    /// Enters the folder that an option names. A runner gives up if that is not there.
    fn enter_for_task(&mut self, folder: &Text) -> Limited<()> {
        if folder.is_known() {
            self.finder().note_spelled_word(folder);
            self.paths.folders = self.paths.located(folder).into();
            return Ok(());
        }
        self.enter(folder)
    }

    fn run_make(&mut self, mut call: make::Call, input: &[Text]) -> Limited<()> {
        call.folders
            .iter()
            .try_for_each(|it| self.enter_for_task(it))?;
        if let Some(script) = &self.ledger.script {
            // In a file, what is not known is no evidence of any target or makefile.
            let has_targets = !call.targets.is_empty();
            call.targets.retain(|it| !it.contains(Hole::is_marker));
            call.is_query |= has_targets && call.targets.is_empty();
            let is_found =
                |it: &&Path| script.part != Part::Recipe || !it.contains(Hole::is_marker);
            self.paths.folders = self
                .paths
                .folders
                .iter()
                .filter(is_found)
                .cloned()
                .collect();
        }
        if call.is_query {
            return Ok(());
        }
        let defaults = make::DEFAULT_FILES.map(|name| Text::new(name, 0));
        for name in if call.files.is_empty() {
            &defaults[..]
        } else {
            &call.files
        } {
            self.finder().note_spelled_word(name);
            let found = if self.ledger.script.is_none() && call.folders.is_empty() {
                self.finder().find_on_disk(name)?
            } else {
                self.finder().find_here(name)?
            };
            let mut files = self.finder().open_all(found)?;
            let is_input = name.as_str() == "-" || may_be_special(name);
            let texts = if is_input {
                input.to_vec()
            } else {
                self.written.to(&self.ledger, name)?
            };
            if is_input && !texts.iter().all(Text::is_known) {
                self.ledger.opaque(Cause::ComputedMakeRules);
            }
            files.extend(self.supplied(name, &texts));
            let folders = self.paths.folders.clone();
            for file in files {
                // Each makefile that is found by its usual name runs in its own folder.
                let own = file.path.parent();
                let is_own = call.files.is_empty() && folders.contains(&own);
                self.paths.folders = if is_own {
                    [own].into()
                } else {
                    folders.clone()
                };
                self.start_job(file, Task::Make(call.clone()), &[])?;
            }
            self.paths.folders = folders;
        }
        Ok(())
    }

    /// What the command itself supplies in place of a file on disk.
    fn supplied(&self, name: &Text, texts: &[Text]) -> Vec<Rc<SourceFile>> {
        let path = || {
            self.paths
                .spelled(name)
                .pop()
                .map(String::from)
                .unwrap_or_default()
        };
        let known = texts.iter().filter(|it| it.is_known());
        // What a file on disk writes is read as leniently as that file.
        let file = if self.is_lenient() {
            SourceFile::new
        } else {
            SourceFile::supplied
        };
        known.map(|text| file(&path(), text.as_str())).collect()
    }

    pub(super) fn run_makefile(&mut self, file: &Rc<SourceFile>, call: &make::Call) -> Limited<()> {
        let mut makefile = make::Makefile::new(self.budget, call);
        makefile.read(file, call, &mut |name| {
            let found = self
                .finder()
                .find_on_disk(&globs::with_holes(&Text::new(name, 0)))?;
            self.finder().open_all(found)
        })?;
        let commands = makefile.commands(call);
        if makefile.has_dropped_values() {
            self.finder().leave_unread(&file.path, Gap::Values);
        }
        commands?.iter().try_for_each(|(command, location)| {
            let script = Script {
                part: Part::Recipe,
                ..Script::at(location, Vec::new())
            };
            self.within(script, |this| {
                this.run_step(&command.replace(make::UNDEFINED, ""))?;
                // With one more operand, a call that lists things may make one.
                let may_differ = this.names_guarded(command) || !this.is_lenient();
                if may_differ && command.contains(make::UNDEFINED) {
                    this.run_step(command)?;
                }
                Ok(())
            })
        })
    }

    /// Walks a command that gets a shell of its own.
    pub(super) fn run_step(&mut self, command: &str) -> Limited<()> {
        if self.is_lenient() && !self.script_may_lead_on(command) {
            return Ok(());
        }
        let (shell, command) = (Evaluator::Shell(Dialect::Bash), Text::new(command, 0));
        self.in_own_process(|this| this.run_text(shell, &command, &[], &[]).map(drop))
    }

    fn run_package(&mut self, mut call: package::Call, input: &[Text]) -> Limited<()> {
        call.folder
            .take()
            .iter()
            .try_for_each(|it| self.enter_for_task(it))?;
        if self.ledger.script.is_some() {
            // In a file, an unknown name is no evidence of any script.
            call.scripts.retain(|it| !it.starts_with(Hole::is_marker));
        }
        // Only a program that the gate follows is worth a look at the scripts' names.
        let mut fallback = std::mem::take(&mut call.fallback);
        if !fallback
            .first()
            .is_some_and(|it| self.is_followed(it.as_str()))
        {
            fallback.clear();
        }
        let name = Text::new(package::MANIFEST, 0);
        let mut is_found = false;
        let written = self.written.to(&self.ledger, &name)?;
        for file in self.supplied(&name, &written) {
            self.start_job(file, Task::Package(call.clone()), &[])?;
        }
        let (folders, picks) = (
            self.paths.folders.clone(),
            std::mem::take(&mut call.packages),
        );
        for folder in folders.iter() {
            for file in self.manifests(folder, &picks)? {
                self.paths.folders = [file.path.parent()].into();
                is_found = true;
                if let Some(name) = fallback.first()
                    && !package::Manifest::read(&file.text).has_script(name.as_str())
                {
                    self.start_child(&fallback, input)?;
                }
                self.start_job(file, Task::Package(call.clone()), &[])?;
            }
        }
        match fallback.split_first() {
            Some((name, arguments)) if !is_found => self.guess_front_end(name, arguments),
            _ => Ok(()),
        }
    }

    /// The nearest package at or above a folder, or else those that are picked from its workspace.
    fn manifests(&mut self, folder: &Path, picks: &[Text]) -> Limited<Vec<Rc<SourceFile>>> {
        let name = Text::new(package::MANIFEST, 0);
        let mut nearest = Vec::new();
        for above in folder.ancestors() {
            let found = self
                .finder()
                .find_from(std::slice::from_ref(&above), &name)?;
            let is_last = !found.is_empty() && picks.is_empty();
            let files = self.finder().open_all(found)?;
            let members = if picks.is_empty() {
                None
            } else {
                self.members(&above, &files)?
            };
            if let Some(members) = members {
                return self.picked(&above, &members, files, picks);
            } else if nearest.is_empty() {
                nearest = files;
            }
            if is_last || (!picks.is_empty() && !self.paths.disk.may_open(&above.parent())) {
                break;
            }
        }
        match nearest.first().map(|it| it.path.parent()) {
            // Without a list of members, pnpm takes every package below.
            Some(root) if !picks.is_empty() => {
                self.picked(&root, &["**".to_owned()], nearest, picks)
            }
            _ => Ok(nearest),
        }
    }

    /// The patterns for the packages of the workspace whose root is `folder`, if it is one.
    fn members(
        &mut self,
        folder: &Path,
        manifests: &[Rc<SourceFile>],
    ) -> Limited<Option<Vec<String>>> {
        let found = self.finder().find_from(
            std::slice::from_ref(folder),
            &Text::new(package::PNPM_WORKSPACE, 0),
        )?;
        let listed = self.finder().open_all(found)?;
        let mut patterns: Vec<String> = listed
            .iter()
            .flat_map(|it| package::pnpm_members(&it.text))
            .collect();
        patterns.extend(
            manifests
                .iter()
                .flat_map(|it| package::Manifest::read(&it.text).members()),
        );
        Ok(Some(patterns).filter(|it| !it.is_empty()))
    }

    fn picked(
        &mut self,
        root: &Path,
        members: &[String],
        mut files: Vec<Rc<SourceFile>>,
        picks: &[Text],
    ) -> Limited<Vec<Rc<SourceFile>>> {
        for pattern in members.iter().filter(|it| !it.starts_with('!')) {
            let pattern = Text::new(&format!("{pattern}/{}", package::MANIFEST), 0);
            let found = self
                .finder()
                .find_from(std::slice::from_ref(root), &globs::with_holes(&pattern))?;
            files.extend(self.finder().open_all(found)?);
        }
        let mut seen = BTreeSet::new();
        files.retain(|file| {
            let folder = file.path.parent();
            let is_picked = |pick: &Text| {
                pick.is_blank()
                    || root.join(pick.as_str()) == folder
                    || package::Manifest::read(&file.text).fits(pick)
            };
            seen.insert(folder.clone()) && !is_installed(&file.path) && picks.iter().any(is_picked)
        });
        Ok(files)
    }

    pub(super) fn run_package_scripts(
        &mut self,
        file: &Rc<SourceFile>,
        call: &package::Call,
    ) -> Limited<()> {
        for (command, offset) in package::Manifest::read(&file.text).commands(call) {
            self.within(Script::at(&file.at(offset), Vec::new()), |it| {
                it.run_step(&command)
            })?;
        }
        Ok(())
    }
}
