//! Finds the file on disk that a call runs, and the language that it is in.

use super::files::{extension, key};
use super::{Walk, Walker, globs};
use crate::files::Entry;
use crate::languages::Language;
use crate::launchers::{Launcher, Tongue};
use crate::program::{Program, program_name, split_path};
use crate::syntax::Dialect;
use crate::text::{Hole, Text};

/// How many folders deep a listing is followed.
const MAX_LISTED_DEPTH: usize = 3;

pub(super) fn language_of(file: &Text) -> Option<Language> {
    match extension(file).as_str() {
        "py" => Some(Language::Python),
        "js" | "mjs" | "cjs" | "ts" | "mts" => Some(Language::JavaScript),
        "pl" => Some(Language::Perl),
        "rb" => Some(Language::Ruby),
        _ => None,
    }
}

impl Walker<'_> {
    /// Walks the file that a command's first word names, if there is one.
    pub(super) fn start_on_disk(&mut self, name: &Text, arguments: &[Text]) -> Walk<()> {
        let has_folder = !split_path(name.as_str()).0.is_empty();
        let mut names = self.on_search_path(name);
        // The system's own programs are unknown programs, even those that are scripts.
        let is_standard = Program::named_by(name).is_some_and(|it| it.is_standard);
        // `uv run` and its kin take a script by its bare name.
        let is_run = self.may_be_elsewhere && language_of(name).is_some();
        if (has_folder && !is_standard)
            || is_run
            || (!has_folder && self.dialect == Dialect::Cmd)
            || name.has(Hole::Matched)
        {
            names.push(name.clone());
        }
        let endings: &[&str] = match self.dialect {
            Dialect::Bash | Dialect::Sh => &[""],
            Dialect::PowerShell | Dialect::Cmd => &["", ".ps1", ".cmd", ".bat"],
        };
        for path in self.files_named(&names, endings)? {
            let target = Text::new(&path, name.origin(0));
            let program = program_name(&path);
            if program != program_name(name.as_str()) && self.policy.guard.covers(&program) {
                self.start_guarded(&target, arguments, &[])?;
            } else if !self.is_trusted(&path) {
                self.start_file(&target, arguments)?;
            }
        }
        Ok(())
    }

    /// Walks the file that a shell or an interpreter is given.
    pub(super) fn run_on_disk(
        &mut self,
        file: &Text,
        tongue: Tongue,
        arguments: &[Text],
        is_included: bool,
    ) -> Walk<()> {
        let mut names = self.on_search_path(file);
        names.push(file.clone());
        if file.is_blank() && file.is_computed() {
            names.extend_from_slice(self.facts.listed.read(&()));
        }
        let module = format!("/{}.psm1", split_path(file.as_str()).1);
        let endings: &[&str] = match tongue {
            Tongue::Shell(Dialect::PowerShell) => &["", ".ps1", ".psm1", &module],
            Tongue::Program(Language::JavaScript) => &["", ".js", "/index.js"],
            Tongue::Program(Language::Ruby) => &["", ".rb"],
            Tongue::Program(Language::Python) => {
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
            if !self.is_trusted(&path) {
                self.walk_file(&path, tongue, arguments, is_included)?;
            }
        }
        Ok(())
    }

    /// Where a bare name may be found, if the command sets `PATH`. What the user put there is theirs.
    fn on_search_path(&mut self, name: &Text) -> Vec<Text> {
        if !split_path(name.as_str()).0.is_empty() || !name.is_known() {
            return Vec::new();
        }
        let values = self.facts.variables.read(&"PATH".to_owned());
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
            .map(|folder| Text::join([if folder.is_empty() { &here } else { &folder }, name], "/"))
            .collect()
    }

    /// The real paths of the files with these names, or from which the command makes such files.
    fn files_named(&mut self, names: &[Text], endings: &[&str]) -> Walk<Vec<String>> {
        let mut candidates = Vec::new();
        for name in names {
            let endings = endings.iter().map(|ending| Text::new(ending, 0));
            candidates.extend(endings.map(|ending| Text::join([name, &ending], "")));
            if !key(name).is_empty() {
                candidates.extend_from_slice(self.facts.originals.read(&key(name)));
            }
            if self
                .written_to(name)?
                .iter()
                .any(|content| content.has(Hole::Filed))
            {
                candidates.extend_from_slice(self.facts.originals.read(&String::new()));
            }
        }
        let mut paths = Vec::new();
        for candidate in &candidates {
            for entry in self.find_on_disk(candidate)? {
                if let Entry::File(path) = entry
                    && !paths.contains(&path)
                {
                    paths.push(path);
                }
            }
        }
        Ok(paths)
    }

    /// Walks a file as the system would run it.
    fn start_file(&mut self, file: &Text, arguments: &[Text]) -> Walk<()> {
        let path = file.as_str();
        let text = self.text_of(path)?;
        let shebang = text.lines().next().and_then(|line| line.strip_prefix("#!"));
        let mut words = shebang.unwrap_or_default().split_whitespace();
        let named = words.find_map(|word| self.launcher_named(word).and_then(Launcher::tongue));
        let tongue = match (extension(file).as_str(), named, shebang) {
            ("ps1", ..) => Tongue::Shell(Dialect::PowerShell),
            (_, Some(tongue), _) => tongue,
            ("cmd" | "bat", ..) => Tongue::Shell(Dialect::Cmd),
            (_, None, line) if let Some(language) = language_of(file) => {
                // Without a `#!` line, a shell takes it for a script of its own.
                if line.is_none() && !self.may_be_elsewhere {
                    self.walk_file(path, Tongue::Shell(Dialect::Bash), arguments, false)?;
                }
                Tongue::Program(language)
            }
            (_, None, None) => Tongue::Shell(Dialect::Bash),
            (_, None, Some(line)) => {
                let mut words = Text::new(line.trim(), 0).split(char::is_whitespace);
                words.push(file.clone());
                words.extend_from_slice(arguments);
                let start = |walker: &mut Self| walker.start_child(&words, &[]).map(drop);
                return self.walk_apart(path, "#!", arguments, "", start).map(drop);
            }
        };
        // The reader does not tell PowerShell's dot from its ampersand.
        let is_included = tongue == Tongue::Shell(Dialect::PowerShell);
        self.walk_file(path, tongue, arguments, is_included)
    }

    /// Notes the files whose names `ls` or `find` may print, since a shell may then be given them.
    pub(super) fn note_listing(&mut self, program: &str, arguments: &[Text]) {
        let is_operand = |word: &&Text| !word.as_str().starts_with(['-', '!', '(']);
        let mut listed = Vec::new();
        if program == "find" {
            let any = Text::new("*", 0);
            let name = arguments
                .iter()
                .skip_while(|it| it.as_str() != "-name")
                .nth(1)
                .unwrap_or(&any);
            for start in arguments.iter().take_while(is_operand) {
                let between = (0..MAX_LISTED_DEPTH).map(|depth| format!("/{}", "*/".repeat(depth)));
                listed.extend(between.map(|it| globs::with_holes(&Text::join([start, name], &it))));
            }
        } else if program == "ls" {
            listed.extend(arguments.iter().filter(is_operand).cloned());
        }
        for path in listed {
            if self.facts.keeps_detail(self.facts.listed.count(&())) {
                self.facts.listed.add((), path);
            }
        }
    }
}
