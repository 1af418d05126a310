//! Keeps track of the files that the command itself writes.
//!
//! A path can be spelled in too many ways, so these files are told apart by their last name alone.

use std::cell::LazyCell;

use super::facts::Channel;
use super::values::Stream;
use super::{Interpreter, Limited};
use crate::budget::NODE_COST;
use crate::cause::Cause;

use crate::names::Names;
use crate::program_name::{file_name, program_name, split_path};
use crate::rules::packs::PACKS;
use crate::syntax::Dialect;
use crate::text::{Hole, Span, Text};
use crate::verdict::Ground;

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

pub(super) fn extension(file: &Text) -> String {
    let name = file_name(file.as_str());
    name.rsplit_once('.')
        .map(|(_, extension)| extension.to_owned())
        .unwrap_or_default()
}

/// Whether the path may lead to a descriptor or to a view of a process, from any working folder.
pub(super) fn may_be_special(file: &Text) -> bool {
    let name = split_path(file.as_str()).1;
    Names("stdin stdout stderr tty environ cmdline comm").contains(name)
        || name.parse::<u32>().is_ok()
        || name.starts_with(Hole::Number.marker())
        || file.as_str().contains("/dev/tcp/")
}

/// In `s/x/name/` the slashes are no part of a path, so they must not make the mention a folder.
pub(super) fn without_slashes(code: &Text) -> Text {
    Text::join(&code.split(|it| it == '/'), " ")
}

/// Whether whatever is appended to the text begins a new line of a script.
pub(super) fn ends_a_line(text: &Text) -> bool {
    text.as_str()
        .strip_suffix('\n')
        .is_some_and(|line| !line.trim_end().ends_with(['\\', '`']))
}

impl Interpreter<'_> {
    pub(super) fn write(&mut self, file: &Text, contents: &[Text], appends: bool) -> Limited<()> {
        if matches!(
            file.as_str(),
            "" | "/dev/null" | "/dev/stdout" | "/dev/stderr"
        ) {
            return Ok(());
        }
        // Scripts write much, and little of it could be a script that matters.
        let is_script =
            |it: &Text| it.as_str().starts_with("#!") || self.names_guarded(it.as_str());
        if self.is_lenient() && (key(file).is_empty() || !contents.iter().any(is_script)) {
            return Ok(());
        }
        self.protect_from_write(file)?;
        self.note_contents(file, contents, appends)
    }

    fn note_contents(&mut self, file: &Text, contents: &[Text], appends: bool) -> Limited<()> {
        self.budget.spend(file.len() + NODE_COST)?;
        self.facts.put(Channel::MadeFile, Text::default());
        self.create(file)?;
        let key = key(file);
        if key.is_empty() {
            self.store_on(Channel::Edited, contents)?;
        } else if PROSE_EXTENSIONS.contains(&extension(file)) && key != "cmakelists.txt" {
            self.note_prose(&key, contents)?;
        } else {
            self.store(contents)?;
        }
        if appends {
            self.facts.appended.add(key.clone(), ());
        }
        for content in contents.iter().filter(|content| !content.is_empty()) {
            // The path may be on the drive `function:`, where writing defines a command.
            if self.dialect == Dialect::PowerShell && file.has_unknown_start() && !key.contains('.')
            {
                self.ledger
                    .account(content, None, Cause::MentionToComputedPath)?;
            }
            let files = &self.facts.files;
            self.budget.spend(content.len() * (1 + files.count(&key)))?;
            let is_exact = files.has(&key, content) || self.facts.keeps_detail(files.count(&key));
            let content = if is_exact && (!appends || ends_a_line(content)) {
                content.clone()
            } else {
                self.widen(Hole::Computed, [content])?
            };
            self.facts.files.add(key.clone(), content);
        }
        Ok(())
    }

    fn note_prose(&mut self, key: &str, contents: &[Text]) -> Limited<()> {
        for content in contents {
            let mention = self.ledger.live_mention(content)?;
            if let Some(mention) = mention.or(self.ledger.disguised_mention(content)?) {
                self.facts.prose.add(key.to_owned(), mention);
            }
        }
        Ok(())
    }

    /// The mentions in the prose files whose names occur anywhere in `text`.
    pub(super) fn prose_named_in(&mut self, text: &Text) -> Limited<Vec<Text>> {
        self.budget
            .spend(self.facts.prose.keys() * (text.len() + 1))?;
        let lower = LazyCell::new(|| text.as_str().to_lowercase());
        Ok(self
            .facts
            .prose
            .read_where(|name| lower.contains(name))
            .cloned()
            .collect())
    }

    pub(super) fn create(&mut self, file: &Text) -> Limited<()> {
        let name = file.tail(split_path(file.as_str()).0.len());
        if let Some(mention) = self.ledger.live_mention(&name)? {
            self.facts.put(Channel::FileName, mention);
        }
        Ok(())
    }

    /// The name of the pipe that a process substitution opens.
    pub(super) fn write_pipe(&mut self, contents: &[Text], span: Span) -> Limited<Text> {
        let name = Text::new(
            &format!("/proc-substitution/{}.pipe", span.start),
            span.start,
        );
        self.write(&name, contents, false)?;
        Ok(name)
    }

    /// Makes `copy` stand for `original`, as a program and as a written file.
    pub(super) fn copy(&mut self, original: &Text, copy: &Text, input: &[Text]) -> Limited<()> {
        self.budget.spend(copy.len())?;
        let folder = split_path(original.as_str())
            .0
            .trim_end_matches(['/', '\\']);
        let holds_programs = folder.ends_with(Hole::is_marker)
            || file_name(folder) == "bin"
            || PACKS
                .iter()
                .any(|pack| pack.folders.contains(&file_name(folder)));
        let name = program_name(original.as_str());
        if holds_programs && self.policy.guard.covers(&name) {
            // No later command that runs the copy would mention the program.
            let cause = Cause::RenamedProgram;
            let finding = self
                .ledger
                .finding_on(&name, Ground::Mention, original.span(), cause);
            self.ledger.record(finding);
        }
        if may_be_special(original) {
            self.write(copy, &[self.widen(Hole::Computed, input)?], false)?;
        }
        // The copy may be a link, through which the original is written too.
        for (from, to) in [(original, copy), (copy, original)] {
            let contents = self.written_to(from)?;
            if !contents.is_empty()
                && (from == original || !key(from).is_empty() && !key(to).is_empty())
            {
                let is_in_pieces = !self.facts.appended.read(&key(from)).is_empty();
                self.note_contents(to, &contents, is_in_pieces)?;
            }
        }
        self.rename(copy, original)
    }

    /// Notes where on disk the content of each new file comes from.
    pub(super) fn transfer(&mut self, originals: &[Text], target: &Text) -> Limited<()> {
        self.protect_from_write(target)?;
        self.facts.put(Channel::MadeFile, Text::default());
        for original in originals {
            self.budget
                .spend(original.len() + target.len() + NODE_COST)?;
            let name = original.tail(split_path(original.as_str()).0.len());
            let copy = Text::join([target, &name], "/");
            self.protect_from_write(&copy)?;
            if [".", self.policy.host.folder].contains(&name.as_str()) {
                self.protect_folder(&copy)?;
            }
            for key in [key(original), key(target)] {
                self.note_original(key, original);
            }
        }
        Ok(())
    }

    fn note_original(&mut self, key: String, original: &Text) {
        if self.facts.keeps_detail(self.facts.originals.count(&key)) {
            self.facts.originals.add(key, original.clone());
        }
    }

    pub(super) fn rename(&mut self, name: &Text, program: &Text) -> Limited<()> {
        let key = key(name);
        let renames = &self.facts.renames;
        self.budget
            .spend(program.len() * (1 + renames.count(&key)))?;
        if key.is_empty() {
            // Any unknown program may be the one that was renamed.
            return self.store(std::slice::from_ref(program));
        }
        let is_exact = renames.has(&key, program) || self.facts.keeps_detail(renames.count(&key));
        let program = if is_exact {
            program.clone()
        } else {
            self.widen(Hole::Computed, [program])?
        };
        self.facts.renames.add(key, program);
        Ok(())
    }

    /// The content of one of `files`. What the command did not write was there before it.
    pub(super) fn read_files(&mut self, files: &[Text], input: &[Text]) -> Limited<Stream> {
        if files.iter().all(|file| file.as_str() == "/dev/null") {
            return Ok(vec![Text::default()]);
        }
        let mut contents = Vec::new();
        for file in files {
            contents.extend(self.written_to(file)?);
        }
        if contents.iter().all(Text::is_inherited)
            && !files
                .iter()
                .any(|file| may_be_special(file) || file.is_computed())
        {
            for file in files {
                self.note_original(String::new(), file);
            }
            return Ok(vec![Text::hole(Hole::Filed, self.site.start)]);
        }
        Ok(vec![
            self.widen(Hole::Computed, contents.iter().chain(input))?,
        ])
    }

    /// An edited script on disk is still a script on disk, unless the edit could put a mention in it.
    pub(super) fn edit(&mut self, files: &[Text], arguments: &[Text]) -> Limited<()> {
        // This makes a script from Windows fit to run, and leaves any other as it is.
        let strips_returns = matches!(arguments, [_, script, _] if script.as_str() == r"s/\r$//");
        let is_changed = |content: &Text| !strips_returns || content.as_str().contains('\r');
        let code: Vec<Text> = arguments
            .iter()
            .take(arguments.len() - files.len())
            .map(without_slashes)
            .collect();
        let result = [self.widen(Hole::Computed, &code)?];
        let has_mention = self.ledger.live_mention(&result[0])?.is_some();
        for file in files {
            self.protect_from_write(file)?;
            if has_mention || self.written_to(file)?.iter().any(is_changed) {
                self.write(file, &result, false)?;
            }
        }
        Ok(())
    }

    /// All that the command may have written to `file`.
    pub(super) fn written_to(&mut self, file: &Text) -> Limited<Stream> {
        if self.is_lenient() && self.facts.files.is_empty() {
            return Ok(Vec::new());
        }
        let key = key(file);
        let contents: Stream = if !key.is_empty() {
            self.facts.files.read(&key).to_vec()
        } else if self.is_lenient() || (file.is_known() && !file.as_str().contains('*')) {
            Vec::new()
        } else {
            // The letters after the last hole still rule most files out.
            let ending = file_name(file.as_str());
            let ending = ending
                .rsplit(|it| Hole::is_marker(it) || it == '*')
                .next()
                .unwrap_or_default();
            self.budget.spend(self.facts.files.keys())?;
            self.facts
                .files
                .read_where(|name| name.is_empty() || name.ends_with(ending))
                .cloned()
                .collect()
        };
        self.budget.spend(contents.iter().map(Text::len).sum())?;
        Ok(contents)
    }
}
