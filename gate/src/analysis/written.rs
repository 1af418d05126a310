//! Keeps track of the files that the command itself writes.
//!
//! A path can be spelled in too many ways, so these files are told apart by their last name alone.

use super::facts::Facts;
use super::ledger::{Channel, Flag, Ledger};
use super::values::Stream;
use super::{Limited, globs};
use crate::budget::NODE_COST;
use crate::cause::Cause;
use crate::names::Names;
use crate::program_name::{extension, file_name, program_name, split_path};
use crate::programs::Trait;
use crate::text::{Hole, Text};

/// Files that no program runs unless it is told their name.
const PROSE_EXTENSIONS: Names = Names("md mdx txt rst adoc log csv diff patch pipe");

/// The name under which a file's content is kept. It is empty if the name is not known.
pub(super) fn key(file: &Text) -> String {
    let name = program_name(file.as_str());
    // PowerShell's cmdlets expand wildcards in a path by themselves.
    if name.contains(|it| Hole::is_marker(it) || it == '*') {
        String::new()
    } else {
        name
    }
}

/// Whether the path may lead to a descriptor or to a view of a process, from any working folder.
pub(super) fn may_be_special(file: &Text) -> bool {
    let name = split_path(file.as_str()).1;
    Names("stdin stdout stderr tty environ cmdline comm").contains(name)
        || name.parse::<u32>().is_ok()
        || name.starts_with(Hole::Number.marker())
        || file.as_str().contains("/dev/tcp/")
}

/// Whether whatever is appended to the text begins a new line of a script.
pub(super) fn ends_a_line(text: &Text) -> bool {
    text.as_str()
        .strip_suffix('\n')
        .is_some_and(|line| !line.trim_end().ends_with(['\\', '`']))
}

#[derive(Default)]
pub(super) struct WrittenFiles {
    /// What was written, by file name. The empty name stands for files with unknown names.
    pub(super) contents: Facts<String, Text>,
    /// The files whose contents may be pieces of one text.
    pub(super) appended: Facts<String, ()>,
    /// The files that an inline program may write.
    pub(super) named_inline: Facts<String, ()>,
    /// The programs that a name was made to stand for.
    pub(super) renames: Facts<String, Text>,
    /// The files on disk from which a file of this name may have been made. Under the empty name
    /// are those whose content may have been written anywhere.
    pub(super) originals: Facts<String, Text>,
    /// Each part of the paths of the files that are written.
    parts: Facts<String, ()>,
    /// The paths that a listing may print.
    pub(super) listed: Facts<(), Text>,
}

impl WrittenFiles {
    pub(super) fn settle(&mut self) -> bool {
        self.contents.settle()
            & self.appended.settle()
            & self.named_inline.settle()
            & self.renames.settle()
            & self.originals.settle()
            & self.parts.settle()
            & self.listed.settle()
    }

    pub(super) fn note_contents(
        &mut self,
        ledger: &mut Ledger<'_>,
        file: &Text,
        contents: &[Text],
        appends: bool,
        is_powershell: bool,
    ) -> Limited<()> {
        ledger.budget.spend(file.len() + NODE_COST)?;
        ledger.raise(Flag::MadeFile);
        ledger.note_file_name(file)?;
        self.note_path(file);
        let key = key(file);
        if key.is_empty() {
            ledger.store_on(Channel::Edited, contents)?;
        } else if PROSE_EXTENSIONS.contains(&extension(file.as_str())) && key != "cmakelists.txt" {
            ledger.note_prose(&key, contents)?;
        } else {
            ledger.store(contents)?;
        }
        if appends {
            self.appended.add(key.clone(), ());
        }
        for content in contents.iter().filter(|content| !content.is_empty()) {
            // The path may be on the drive `function:`, where writing defines a command.
            if is_powershell && file.has_unknown_start() && !key.contains('.') {
                ledger.account(content, None, Cause::MentionToComputedPath)?;
            }
            let files = &self.contents;
            ledger
                .budget
                .spend(content.len() * (1 + files.count(&key)))?;
            let is_exact = files.has(&key, content) || files.keeps_detail(&key);
            let content = if is_exact && (!appends || ends_a_line(content)) {
                content.clone()
            } else {
                ledger.widen(Hole::Computed, [content])?
            };
            self.contents.add(key.clone(), content);
        }
        Ok(())
    }

    pub(super) fn note_path(&mut self, file: &Text) {
        for part in file
            .as_str()
            .split(['/', '\\'])
            .filter(|it| !it.contains(Hole::is_marker))
        {
            self.parts.add(file_name(part), ());
        }
    }

    /// Whether the command may make a file or a folder at this path.
    pub(super) fn may_make(&mut self, path: &Text) -> bool {
        let name = file_name(path.as_str());
        !self.parts.read(&name).is_empty()
            || !self
                .named_inline
                .read(&program_name(path.as_str()))
                .is_empty()
    }

    pub(super) fn note_original(&mut self, key: String, original: &Text) {
        if self.originals.keeps_detail(&key) {
            self.originals.add(key, original.clone());
        }
    }

    pub(super) fn rename(
        &mut self,
        ledger: &mut Ledger<'_>,
        name: &Text,
        program: &Text,
    ) -> Limited<()> {
        let key = key(name);
        let renames = &self.renames;
        ledger
            .budget
            .spend(program.len() * (1 + renames.count(&key)))?;
        if key.is_empty() {
            // Any unknown program may be the one that was renamed.
            return ledger.store(std::slice::from_ref(program));
        }
        let is_exact = renames.has(&key, program) || renames.keeps_detail(&key);
        let program = if is_exact {
            program.clone()
        } else {
            ledger.widen(Hole::Computed, [program])?
        };
        self.renames.add(key, program);
        Ok(())
    }

    /// The content of one of `files`. What the command did not write was there before it.
    pub(super) fn read_files(
        &mut self,
        ledger: &mut Ledger<'_>,
        files: &[Text],
        input: &[Text],
    ) -> Limited<Stream> {
        if files.iter().all(|file| file.as_str() == "/dev/null") {
            return Ok(vec![Text::default()]);
        }
        let mut contents = Vec::new();
        for file in files {
            contents.extend(self.to(ledger, file)?);
        }
        if contents.iter().all(Text::is_inherited)
            && !files
                .iter()
                .any(|file| may_be_special(file) || file.is_computed())
        {
            for file in files {
                self.note_original(String::new(), file);
            }
            let is_kept = |file| self.originals.has(&String::new(), file);
            if ledger.is_lenient || files.iter().all(is_kept) {
                return Ok(vec![Text::hole(Hole::Filed, ledger.site.start)]);
            }
        }
        Ok(vec![
            ledger.widen(Hole::Computed, contents.iter().chain(input))?,
        ])
    }

    /// Stands for all of `file`, if it is one that the command does not write and that can be kept
    /// among the originals.
    pub(super) fn note_whole(&mut self, ledger: &Ledger<'_>, file: &Text) -> Limited<Option<Text>> {
        let (any, name) = (String::new(), key(file));
        if name.is_empty()
            || file.is_computed()
            || may_be_special(file)
            || !self.to(ledger, file)?.is_empty()
            || !self.named_inline.read(&name).is_empty()
        {
            return Ok(None);
        }
        self.note_original(any.clone(), file);
        let is_kept = self.originals.has(&any, file);
        Ok(is_kept.then(|| Text::stored_script(ledger.site.start)))
    }

    /// All that the command may have written to `file`.
    pub(super) fn to(&mut self, ledger: &Ledger<'_>, file: &Text) -> Limited<Stream> {
        if ledger.is_lenient && self.contents.is_empty() {
            return Ok(Vec::new());
        }
        let key = key(file);
        let contents: Stream = if !key.is_empty() {
            self.contents.read(&key).to_vec()
        } else if ledger.is_lenient || (file.is_known() && !file.as_str().contains('*')) {
            Vec::new()
        } else {
            // The letters after the last hole still rule most files out.
            let ending = file_name(file.as_str());
            let ending = ending
                .rsplit(|it| Hole::is_marker(it) || it == '*')
                .next()
                .unwrap_or_default();
            ledger.budget.spend(self.contents.keys())?;
            self.contents
                .read_where(|name| name.is_empty() || name.ends_with(ending))
                .cloned()
                .collect()
        };
        ledger.budget.spend(contents.iter().map(Text::len).sum())?;
        Ok(contents)
    }

    /// Notes the files whose names `ls` or `find` may print, since a shell may then be given them.
    pub(super) fn note_listing(&mut self, ledger: &Ledger<'_>, program: &str, arguments: &[Text]) {
        let is_operand = |word: &&Text| !word.as_str().starts_with(['-', '!', '(']);
        let mut listed = Vec::new();
        if ledger.policy.programs.has(Trait::ListsTree, program) {
            let any = Text::new("*", 0);
            let name = arguments
                .iter()
                .skip_while(|it| it.as_str() != "-name")
                .nth(1)
                .unwrap_or(&any);
            for start in arguments.iter().take_while(is_operand) {
                listed.push(globs::with_holes(&Text::join([start, name], "/**/")));
            }
        } else if ledger.policy.programs.has(Trait::ListsOperands, program) {
            listed.extend(arguments.iter().filter(is_operand).cloned());
            if listed.is_empty() {
                listed.push(globs::with_holes(&Text::new("*", 0)));
            }
        }
        // In a file, a listing of an unknown folder is no evidence of any script.
        listed.retain(|it| !ledger.is_lenient || !it.as_str().starts_with(Hole::is_marker));
        for path in listed {
            if self.listed.keeps_detail(&()) {
                self.listed.add((), path);
            }
        }
    }

    /// Notes each quoted string in a program that writes files as the name of one.
    pub(super) fn note_quoted_names(&mut self, ledger: &Ledger<'_>, code: &Text) -> Limited<()> {
        // A string goes on after a backslash and a line break.
        for name in (code.as_str().replace("\\\n", ""))
            .split(['"', '\''])
            .filter(|it| !it.contains(char::is_whitespace))
        {
            ledger.budget.spend(NODE_COST)?;
            self.named_inline.add(program_name(name), ());
        }
        Ok(())
    }

    /// Python finds a module in the working folder before the standard one of that name.
    pub(super) fn imports_inline_file(
        &mut self,
        ledger: &Ledger<'_>,
        code: &Text,
    ) -> Limited<bool> {
        let code = code.as_str().replace("\\\n", " ");
        let statements = code.split(['\n', ';', ':']);
        let modules = statements.flat_map(|statement| {
            let mut words = statement.split(|it: char| it.is_whitespace() || ",.".contains(it));
            let first = words.find(|it| !it.is_empty());
            words.take_while(move |_| matches!(first, Some("import" | "from")))
        });
        let mut imports_one = false;
        for module in modules {
            ledger.budget.spend(NODE_COST)?;
            imports_one |= !self.named_inline.read(&format!("{module}.py")).is_empty();
        }
        Ok(imports_one)
    }
}
