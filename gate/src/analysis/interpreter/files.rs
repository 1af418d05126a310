//! Follows what a command writes, copies and edits.

use super::{Interpreter, Limited};
use crate::analysis::ledger::Flag;
use crate::analysis::written::{key, may_be_special};
use crate::budget::NODE_COST;
use crate::cause::Cause;
use crate::files::Entry;
use crate::path::is_absolute;
use crate::program_name::{file_name, program_name, split_path};
use crate::programs::patched_files;
use crate::rules::packs::PACKS;
use crate::syntax::Dialect;
use crate::text::{Hole, Span, Text};
use crate::verdict::Ground;

/// In `s/x/name/` the slashes are no part of a path, so they must not make the mention a folder.
pub(super) fn without_slashes(code: &Text) -> Text {
    Text::join(&code.split(|it| it == '/'), " ")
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
        // A listed name may be that of any file which the command lists.
        if file.has(Hole::Named) {
            self.ledger.raise(Flag::RemovedUnknown);
        }
        self.protection().check_write(file)?;
        self.note_contents(file, contents, appends)
    }

    fn note_contents(&mut self, file: &Text, contents: &[Text], appends: bool) -> Limited<()> {
        let is_powershell = self.dialect == Dialect::PowerShell;
        self.written
            .note_contents(&mut self.ledger, file, contents, appends, is_powershell)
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
        self.ledger.note_odd_name(original);
        self.ledger.note_odd_name(copy);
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
            self.write(copy, &[self.ledger.widen(Hole::Computed, input)?], false)?;
        }
        // The copy may be a link, through which the original is written too.
        for (from, to) in [(original, copy), (copy, original)] {
            let contents = self.written.to(&self.ledger, from)?;
            if !contents.is_empty()
                && (from == original || !key(from).is_empty() && !key(to).is_empty())
            {
                let is_in_pieces = !self.written.appended.read(&key(from)).is_empty();
                self.note_contents(to, &contents, is_in_pieces)?;
            }
        }
        self.written.rename(&mut self.ledger, copy, original)
    }

    /// Notes where on disk the content of each new file comes from.
    pub(super) fn transfer(&mut self, originals: &[Text], target: &Text) -> Limited<()> {
        self.protection().check_write(target)?;
        self.ledger.raise(Flag::MadeFile);
        self.ledger.note_odd_name(target);
        self.written.note_path(target);
        for original in originals {
            self.budget
                .spend(original.len() + target.len() + NODE_COST)?;
            self.protection().check_copy(original, target)?;
            self.written.note_path(original);
            for key in [key(original), key(target)] {
                self.written.note_original(key, original);
            }
        }
        Ok(())
    }

    /// Protects the files that a patch names.
    pub(super) fn patch(&mut self, folder: &Text, patches: &[Text], input: &[Text]) -> Limited<()> {
        if self.is_lenient() {
            return Ok(());
        }
        if input.iter().any(Text::is_computed) {
            self.ledger.raise(Flag::PipedPatch);
        }
        let mut texts = [patches, input].concat();
        let mut files = patches.to_vec();
        // The input may be that of any file which the command reads.
        files.extend_from_slice(self.written.originals.read(&String::new()));
        for file in &files {
            texts.extend(self.written.to(&self.ledger, file)?);
            for path in self
                .finder()
                .find_here(file)?
                .into_iter()
                .filter_map(Entry::into_file)
            {
                texts.extend(self.paths.disk.text(&path).0.map(|it| it.code()));
            }
        }
        for text in &texts {
            self.budget.spend(text.len())?;
            for name in patched_files(text.as_str()) {
                let name = Text::new(name, self.ledger.site.start);
                let file = if is_absolute(name.as_str()) {
                    name
                } else {
                    Text::join([folder, &name], "/")
                };
                self.protection().check_write(&file)?;
            }
        }
        Ok(())
    }

    /// An edited script on disk is still a script on disk, unless the edit could put a mention in it.
    pub(super) fn edit(&mut self, files: &[Text], arguments: &[Text]) -> Limited<()> {
        let code: Vec<Text> = arguments
            .iter()
            .take(arguments.len() - files.len())
            .map(without_slashes)
            .collect();
        let result = [self.ledger.widen(Hole::Computed, &code)?];
        let has_mention = self.ledger.live_mention(&result[0])?.is_some();
        for file in files {
            self.protection().check_write(file)?;
            self.written.note_path(file);
            if has_mention || !self.written.to(&self.ledger, file)?.is_empty() {
                self.write(file, &result, false)?;
            }
        }
        Ok(())
    }
}
