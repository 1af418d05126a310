//! Runs what a project's own files say: make targets and package scripts.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::disk::Gap;
use super::files::may_be_special;
use super::jobs::{Part, Script, Task};
use super::lookup::language_of;
use super::{Interpreter, Limited, globs};
use crate::cause::Cause;
use crate::files::{Entry, ancestors, join};
use crate::program_name::Program;
use crate::programs::Evaluator;
use crate::programs::Trait;
use crate::source::SourceFile;
use crate::syntax::Dialect;
use crate::tasks::{make, package};
use crate::text::{Hole, Text};

/// Folders of other people's packages. Their imports are not followed.
const INSTALLED: [&str; 3] = ["/node_modules/", "/site-packages/", "/dist-packages/"];

pub(super) fn is_installed(path: &str) -> bool {
    INSTALLED.iter().any(|folder| path.contains(folder))
}

/// Whether a program runs what a project's files say.
pub(super) fn runs_tasks(name: &str) -> bool {
    [
        Trait::RunsMakefile,
        Trait::RunsPackage,
        Trait::RunsFirstScript,
    ]
    .iter()
    .any(|it| it.is_of(name))
}

impl Interpreter<'_> {
    pub(super) fn run_project(
        &mut self,
        program: &Program,
        arguments: &[Text],
        input: &[Text],
    ) -> Limited<()> {
        let folders = self.folders.clone();
        if Trait::RunsMakefile.is_of(&program.name) {
            self.run_make(make::Call::new(arguments), input)?;
        } else if let Some(call) = package::Call::new(&program.name, arguments) {
            self.run_package(call)?;
        }
        self.folders = folders;
        if Trait::RunsFirstScript.is_of(&program.name) {
            self.run_first_script(arguments)?;
        }
        Ok(())
    }

    fn run_first_script(&mut self, arguments: &[Text]) -> Limited<()> {
        // With these, what follows is a tool and the files that it checks.
        let is_tool =
            |word: &Text| word.as_str() == "-m" || package::CHECKS.contains(word.as_str());
        let mut words = arguments.iter().take_while(|word| !is_tool(word));
        match words.find(|word| language_of(word).is_some() || word.as_str().starts_with("./")) {
            Some(file) if let Some(language) = language_of(file) => {
                self.run_on_disk(file, Evaluator::Program(language), &[], false)
            }
            Some(file) => self.start_on_disk(file, &[]),
            None => Ok(()),
        }
    }

    fn open_all(&mut self, entries: Vec<Entry>) -> Limited<Vec<Rc<SourceFile>>> {
        let mut files = Vec::new();
        for entry in entries {
            if let Entry::File(path) = entry {
                files.extend(self.open(&path)?);
            }
        }
        Ok(files)
    }

    /// Enters the folder that an option names. A runner gives up if that is not there.
    fn enter_for_task(&mut self, folder: &Text) -> Limited<()> {
        if folder.is_known() {
            self.note_spelled_word(folder);
            self.folders = self.located(folder).into();
            return Ok(());
        }
        self.enter(folder)
    }

    fn run_make(&mut self, mut call: make::Call, input: &[Text]) -> Limited<()> {
        call.folders
            .iter()
            .try_for_each(|it| self.enter_for_task(it))?;
        if let Some(script) = &self.script {
            // In a file, what is not known is no evidence of any target or makefile.
            let has_targets = !call.targets.is_empty();
            call.targets.retain(|it| !it.contains(Hole::is_marker));
            call.is_query |= has_targets && call.targets.is_empty();
            let is_found =
                |it: &&String| script.part != Part::Recipe || !it.contains(Hole::is_marker);
            self.folders = self.folders.iter().filter(is_found).cloned().collect();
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
            self.note_spelled_word(name);
            let found = if self.script.is_none() && call.folders.is_empty() {
                self.find_on_disk(name)?
            } else {
                self.find_from(&self.folders.clone(), name)?
            };
            let mut files = self.open_all(found)?;
            let is_input = name.as_str() == "-" || may_be_special(name);
            let texts = if is_input {
                input.to_vec()
            } else {
                self.written_to(name)?
            };
            if is_input && !texts.iter().all(Text::is_known) {
                self.opaque(Cause::ComputedMakeRules);
            }
            files.extend(self.supplied(name, &texts));
            let folders = self.folders.clone();
            for file in files {
                // Each makefile that is found by its usual name runs in its own folder.
                let own = join(&file.path, "..");
                let is_own = call.files.is_empty() && folders.contains(&own);
                self.folders = if is_own {
                    [own].into()
                } else {
                    folders.clone()
                };
                self.start_job(file, Task::Make(call.clone()), &[])?;
            }
            self.folders = folders;
        }
        Ok(())
    }

    /// What the command itself supplies in place of a file on disk.
    fn supplied(&self, name: &Text, texts: &[Text]) -> Vec<Rc<SourceFile>> {
        let path = || self.spelled(name).pop().unwrap_or_default();
        let known = texts.iter().filter(|it| it.is_known());
        known
            .map(|text| SourceFile::new(&path(), text.as_str()))
            .collect()
    }

    pub(super) fn run_makefile(&mut self, file: &Rc<SourceFile>, call: &make::Call) -> Limited<()> {
        let mut makefile = make::Makefile::new(self.budget, call);
        makefile.read(file, call, &mut |name| {
            let found = self.find_on_disk(&globs::with_holes(&Text::new(name, 0)))?;
            self.open_all(found)
        })?;
        let commands = makefile.commands(call);
        if makefile.has_dropped_values() {
            self.leave_unread(&file.path, Gap::Values);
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

    fn run_package(&mut self, mut call: package::Call) -> Limited<()> {
        call.folder
            .take()
            .iter()
            .try_for_each(|it| self.enter_for_task(it))?;
        if self.script.is_some() {
            // In a file, an unknown name is no evidence of any script.
            call.scripts.retain(|it| !it.starts_with(Hole::is_marker));
        }
        let name = Text::new(package::MANIFEST, 0);
        let written = self.written_to(&name)?;
        for file in self.supplied(&name, &written) {
            self.start_job(file, Task::Package(call.clone()), &[])?;
        }
        let (folders, picks) = (self.folders.clone(), std::mem::take(&mut call.packages));
        for folder in folders.iter() {
            for file in self.manifests(folder, &picks)? {
                self.folders = [join(&file.path, "..")].into();
                self.start_job(file, Task::Package(call.clone()), &[])?;
            }
        }
        Ok(())
    }

    /// The nearest package at or above a folder, or else those that are picked from its workspace.
    fn manifests(&mut self, folder: &str, picks: &[Text]) -> Limited<Vec<Rc<SourceFile>>> {
        let name = Text::new(package::MANIFEST, 0);
        let mut nearest = Vec::new();
        for above in ancestors(folder) {
            let found = self.find_from(std::slice::from_ref(&above), &name)?;
            let is_last = !found.is_empty() && picks.is_empty();
            let files = self.open_all(found)?;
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
            if is_last || (!picks.is_empty() && !self.disk.may_open(&join(&above, ".."))) {
                break;
            }
        }
        match nearest.first().map(|it| join(&it.path, "..")) {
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
        folder: &str,
        manifests: &[Rc<SourceFile>],
    ) -> Limited<Option<Vec<String>>> {
        let found = self.find_from(&[folder.to_owned()], &Text::new(package::PNPM_WORKSPACE, 0))?;
        let listed = self.open_all(found)?;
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
        root: &str,
        members: &[String],
        mut files: Vec<Rc<SourceFile>>,
        picks: &[Text],
    ) -> Limited<Vec<Rc<SourceFile>>> {
        for pattern in members.iter().filter(|it| !it.starts_with('!')) {
            let pattern = Text::new(&format!("{pattern}/{}", package::MANIFEST), 0);
            let found = self.find_from(&[root.to_owned()], &globs::with_holes(&pattern))?;
            files.extend(self.open_all(found)?);
        }
        let mut seen = BTreeSet::new();
        files.retain(|file| {
            let folder = join(&file.path, "..");
            let is_picked = |pick: &Text| {
                pick.is_blank()
                    || join(root, pick.as_str()) == folder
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
