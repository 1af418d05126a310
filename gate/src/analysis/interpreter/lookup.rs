//! Finds the file on disk that a call runs, and the language that it is in.

use std::rc::Rc;

use super::jobs::Task;
use super::{Interpreter, Limited};
use crate::analysis::paths::distinct;
use crate::analysis::written::key;
use crate::files::Entry;
use crate::languages::Language;
use crate::path::Path;
use crate::program_name::{Program, extension, program_name, split_path};
use crate::programs::{Evaluator, Launcher};
use crate::source::SourceFile;
use crate::syntax::Dialect;
use crate::text::{Hole, Text};

fn is_batch_file(path: &str) -> bool {
    matches!(extension(path).as_str(), "cmd" | "bat")
}

impl Interpreter<'_> {
    /// Walks the file that a command's first word names, if there is one.
    pub(super) fn start_on_disk(&mut self, name: &Text, arguments: &[Text]) -> Limited<()> {
        let has_folder = !split_path(name.as_str()).0.is_empty();
        let mut names = self.on_search_path(name);
        // The system's own programs are unknown programs, even those that are scripts.
        let is_standard = Program::named_by(name).is_some_and(|it| it.is_standard);
        // `uv run`, `start` and their kin take a script by its bare name.
        let is_run = self.paths.may_be_elsewhere
            && (Language::of_file(name.as_str()).is_some() || is_batch_file(name.as_str()));
        if (has_folder && !is_standard)
            || is_run
            || (!has_folder && self.dialect == Dialect::Cmd)
            || (name.has(Hole::Matched) && self.ledger.script.is_none())
        {
            names.push(name.clone());
        }
        let endings: &[&str] = match self.dialect {
            Dialect::Bash | Dialect::Sh => &[""],
            _ => &["", ".ps1", ".cmd", ".bat"],
        };
        for path in self.files_named(&names, endings)? {
            let target = Text::new(&path, name.origin(0));
            let program = program_name(&path);
            if program != program_name(name.as_str())
                && let Some(guarded) = self.policy.guard.find(&program)
            {
                self.start_guarded(guarded, &[&[target], arguments].concat(), &[], true)?;
                if guarded.is_main() {
                    continue;
                }
            }
            if self.is_interpreter(&path) && !self.paths.disk.may_open(&path) {
                // A virtual environment's `python` is a link to the system's.
            } else if let Some(file) = self.finder().open(&path)? {
                self.start_file(
                    file,
                    self.is_lenient() || name.has(Hole::Matched),
                    arguments,
                )?;
            }
        }
        Ok(())
    }

    pub(super) fn is_interpreter(&self, path: &str) -> bool {
        self.launcher_named(path)
            .is_some_and(|it| it.evaluator().is_some())
    }

    /// Walks the file that a shell or an interpreter is given.
    pub(super) fn run_on_disk(
        &mut self,
        file: &Text,
        evaluator: Evaluator,
        arguments: &[Text],
        is_included: bool,
    ) -> Limited<()> {
        let mut names = self.on_search_path(file);
        names.push(file.clone());
        let bare = file.tail(if file.as_str().starts_with("./") {
            2
        } else {
            0
        });
        if bare.is_blank() && bare.is_computed() {
            names.extend_from_slice(self.written.listed.read(&()));
        }
        let module = format!("/{}.psm1", split_path(file.as_str()).1);
        let endings: &[&str] = match evaluator {
            Evaluator::Shell(Dialect::PowerShell) => &["", ".ps1", ".psm1", &module],
            Evaluator::Program(Language::JavaScript) => &["", ".js", "/index.js"],
            Evaluator::Program(Language::Ruby) => &["", ".rb"],
            Evaluator::Program(Language::Python) => {
                // `python -m name` may mean a package.
                names.extend(
                    file.as_str()
                        .strip_suffix(".py")
                        .map(|it| file.slice(0..it.len())),
                );
                &["", "/__main__.py"]
            }
            _ => &[""],
        };
        for path in self.files_named(&names, endings)? {
            if let Some(file) = self.finder().open(&path)? {
                self.walk_file(file, evaluator, arguments, is_included)?;
            }
        }
        Ok(())
    }

    /// Where a bare name may be found, if the command sets `PATH`. What the user put there is theirs.
    pub(super) fn on_search_path(&mut self, name: &Text) -> Vec<Text> {
        if !split_path(name.as_str()).0.is_empty() || !name.is_known() {
            return Vec::new();
        }
        let is_in_file = self.is_lenient();
        let values = self.variables.values.read(&"PATH".to_owned());
        let paths = values.iter().flat_map(|value| &value.words);
        // A colon after a drive's letter separates nothing.
        let folders = paths.flat_map(|path| {
            let separator = if path.as_str().contains(';') {
                ';'
            } else {
                ':'
            };
            path.split(|it| it == separator)
        });
        let here = Text::new(".", name.origin(0));
        folders
            .filter(|folder| !(is_in_file && folder.is_inherited()))
            .map(|folder| Text::join([if folder.is_empty() { &here } else { &folder }, name], "/"))
            .collect()
    }

    /// The real paths of the files with these names, or from which the command makes such files.
    fn files_named(&mut self, names: &[Text], endings: &[&str]) -> Limited<Vec<Path>> {
        let mut candidates = Vec::new();
        for name in names {
            let endings = endings.iter().map(|ending| Text::new(ending, 0));
            candidates.extend(endings.map(|ending| Text::join([name, &ending], "")));
            if !key(name).is_empty() {
                candidates.extend_from_slice(self.written.originals.read(&key(name)));
            }
            if self
                .written
                .to(&self.ledger, name)?
                .iter()
                .any(|content| content.has(Hole::Filed))
            {
                candidates.extend_from_slice(self.written.originals.read(&String::new()));
            }
        }
        let mut paths = Vec::new();
        for candidate in &candidates {
            let found = self.finder().find_on_disk(candidate)?;
            for path in found.into_iter().filter_map(Entry::into_file) {
                self.finder().note_spelled(&path);
                paths.push(path);
            }
        }
        Ok(distinct(paths).to_vec())
    }

    /// Walks a file as the system would run it. A wildcard or an empty variable can put any file in
    /// a program's place, so with `needs_sign` only its name or its `#!` line make it a script.
    fn start_file(
        &mut self,
        source: Rc<SourceFile>,
        needs_sign: bool,
        arguments: &[Text],
    ) -> Limited<()> {
        let file = &Text::new(&source.path, 0);
        let shebang = source
            .text
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("#!"));
        let mut words = shebang.unwrap_or_default().split_whitespace();
        let named = words.find_map(|word| self.launcher_named(word).and_then(Launcher::evaluator));
        let evaluator = match (extension(file.as_str()).as_str(), named, shebang) {
            ("ps1", ..) => Evaluator::Shell(Dialect::PowerShell),
            (_, Some(evaluator), _) => evaluator,
            _ if is_batch_file(file.as_str()) => Evaluator::Shell(Dialect::Batch),
            (_, None, line) if let Some(language) = Language::of_file(file.as_str()) => {
                // Without a `#!` line, a shell takes it for a script of its own.
                if line.is_none() && !self.paths.may_be_elsewhere && !needs_sign {
                    self.walk_file(
                        source.clone(),
                        Evaluator::Shell(Dialect::Bash),
                        arguments,
                        false,
                    )?;
                }
                Evaluator::Program(language)
            }
            (ending, None, None) if needs_sign && !matches!(ending, "" | "sh") => return Ok(()),
            (_, None, None) => Evaluator::Shell(Dialect::Bash),
            (_, None, Some(_)) => {
                return self.start_job(source, Task::Shebang, arguments).map(drop);
            }
        };
        // The reader does not tell PowerShell's dot from its ampersand.
        let is_included = evaluator == Evaluator::Shell(Dialect::PowerShell)
            // A batch file runs in its caller's shell.
            || (evaluator == Evaluator::Shell(Dialect::Batch)
                && self.dialect == Dialect::Cmd
                && self.is_lenient());
        self.walk_file(source, evaluator, arguments, is_included)
    }
}
