//! Works out which files a program may change from those that it is handed, and has each protected.

use super::Limited;
use super::agents::hidden_folders;
use super::globs::{has_wildcards, with_holes};
use super::ledger::Flag;
use super::own_repository::Reading;
use super::protection::{Protected, Protection};
use crate::files::Entry;
use crate::languages::{QuotedPath, changes_folders, quoted_paths};
use crate::program_name::{file_name, split_path};
use crate::programs::{Invocation, Trait, named_files};
use crate::rules::packs::PACKS;
use crate::syntax::Dialect;
use crate::text::{Hole, Text};

/// The word as the pattern that a program may take it for, though the shell did not.
fn as_pattern(word: &Text) -> Text {
    if has_wildcards(word) {
        with_holes(word)
    } else {
        word.clone()
    }
}

fn is_unknown(path: &Text) -> bool {
    path.is_blank() && !path.has(Hole::Matched)
}

impl Protection<'_, '_> {
    /// Any program but a known reader may change the files that it is given.
    pub(super) fn check_program(&mut self, call: &Invocation<'_>) -> Limited<()> {
        if self.ledger.is_lenient {
            return Ok(());
        }
        let (program, policy) = (&call.program.name, self.ledger.policy);
        let is = |wanted| policy.programs.has(wanted, program);
        if !is(Trait::OnlyReads) || program == "shellgate" {
            self.check_wiring(program, call.arguments);
            self.check_client(program, call.arguments);
        }
        if is(Trait::OnlyReads) {
            // What a lister prints may be what is removed.
            if !is(Trait::PrintsPaths) || !self.ledger.is_raised(Flag::RemovedUnknown) {
                return Ok(());
            }
            let files = if is(Trait::ListsTree) {
                call.found_files()
            } else {
                call.named_files()
            };
            return if self.is_output_used {
                self.check_changes(&files, !is(Trait::ListsTree))
            } else {
                files.iter().try_for_each(|it| self.check_argument(it))
            };
        }
        if is(Trait::SetsModes) {
            self.ledger.raise(Flag::MadeExecutable);
        }
        let mut files = call.named_files();
        if is(Trait::Removes) && (files.is_empty() || files.iter().any(is_unknown)) {
            self.ledger.raise(Flag::RemovedUnknown);
            files.extend(call.piped_files());
        }
        if is(Trait::Removes) {
            let has_target = is(Trait::Moves) && files.len() > 1;
            for path in files.iter().rev().skip(usize::from(has_target)) {
                self.check_above_backstop(path);
                self.check_own_program(&as_pattern(path));
            }
        }
        // What is moved into a folder that is there is judged as a copy. An option may name another.
        let is_plain_move = is(Trait::Moves)
            && files.len() > 1
            && call
                .arguments
                .iter()
                .all(|it| it.is_known() && !it.as_str().starts_with('-'));
        for (index, path) in files.iter().enumerate() {
            let only_receives = is_plain_move && index + 1 == files.len() && self.is_folder(path);
            self.check_handed(path)?;
            // Whatever is written to a link reaches its target.
            if is(Trait::Links) {
                self.check_write(path)?;
            }
            if (is(Trait::Removes) || is(Trait::FillsFolders)) && !only_receives {
                self.check_folder(path)?;
            }
            if is(Trait::Removes) {
                self.check_removal(call, path, is(Trait::Moves));
            } else {
                self.check_repository(path);
            }
        }
        Ok(())
    }

    /// The same for a script on disk.
    pub(super) fn check_script(&mut self, arguments: &[Text]) -> Limited<()> {
        if self.ledger.is_lenient {
            return Ok(());
        }
        for path in &named_files(arguments.chunks(1)) {
            self.check_handed(path)?;
            self.check_repository(path);
        }
        Ok(())
    }

    /// For the files that a row says a call changes. The program may expand wildcards by itself.
    pub(super) fn check_changes(&mut self, paths: &[Text], is_whole: bool) -> Limited<()> {
        if self.ledger.is_lenient {
            return Ok(());
        }
        for path in paths {
            if is_whole && is_unknown(path) {
                self.ledger.raise(Flag::RemovedUnknown);
            }
            self.check_handed(path)?;
            self.check_trusted(path)?;
            self.check_repository(&as_pattern(path));
            if is_whole {
                self.check_folder(path)?;
            }
        }
        Ok(())
    }

    /// For what lies below a path that a method deletes or moves away.
    pub(super) fn check_gone(&mut self, path: &Text) {
        if self.ledger.is_lenient {
            return;
        }
        self.check_above_backstop(path);
        self.check_own_program(path);
        if let Some(pack) = self.paths.holds_own_repository(path) {
            self.protect(Protected::Repository(pack.name), path);
        }
    }

    /// For a copy at `target` or in it.
    pub(super) fn check_copy(&mut self, original: &Text, target: &Text) -> Limited<()> {
        if self.ledger.is_lenient {
            return Ok(());
        }
        let whole = original.slice(0..original.as_str().trim_end_matches(['/', '\\']).len());
        let name = whole.tail(split_path(whole.as_str()).0.len());
        let copy = Text::join([target, &name], "/");
        // A backup of a repository is no change to one.
        if PACKS
            .iter()
            .any(|pack| pack.paths.repository == Some(&file_name(name.as_str())))
        {
            self.check_repository(&copy);
            return Ok(());
        }
        self.check_write(&copy)?;
        self.check_agents_folder(&copy)?;
        if name.as_str() == "." {
            self.check_folder(&copy)?;
        } else if hidden_folders().any(|it| it == file_name(name.as_str())) {
            self.check_agents_folder(original)?;
        }
        // A folder becomes the target if that is not there yet.
        let found = |path| {
            self.paths
                .spelled(path)
                .iter()
                .find_map(|it| self.paths.disk.find(it))
        };
        let name = split_path(target.as_str()).1;
        if !matches!(found(original), Some(Entry::Folder(_))) || found(target).is_some() {
            Ok(())
        } else if name.starts_with('.') {
            self.check_folder(target)
        } else {
            self.check_agents_folder(target)
        }
    }

    /// An inline program that can write files may write any that it names, also in parts.
    pub(super) fn check_code(&mut self, code: &Text, arguments: &[Text]) -> Limited<()> {
        let is_whole = changes_folders(code.as_str());
        let handed = arguments.iter().map(|it| QuotedPath {
            path: it.clone(),
            is_idle: false,
        });
        for QuotedPath { path, is_idle } in quoted_paths(code).into_iter().chain(handed) {
            self.check_argument(&path)?;
            self.check_trusted(&path)?;
            if is_idle || self.ledger.is_lenient {
                continue;
            }
            if is_whole {
                self.check_folder(&path)?;
            }
            // Many programs name the folder only to leave it out.
            let reading = self.reading();
            if let Some((pack, rest)) = self.paths.in_own_repository(&path, reading)
                && (is_whole || !rest.is_empty())
                && !rest.contains(char::is_whitespace)
            {
                self.protect(Protected::Repository(pack.name), &path);
            }
        }
        Ok(())
    }

    fn is_folder(&self, path: &Text) -> bool {
        let places = self.paths.spelled(path);
        places
            .iter()
            .all(|it| matches!(self.paths.disk.find(it), Some(Entry::Folder(_))))
    }

    fn check_handed(&mut self, path: &Text) -> Limited<()> {
        self.check_hooks(path);
        self.check_argument(path)
    }

    fn reading(&mut self) -> Reading {
        Reading {
            matches_hidden: self.ledger.is_raised(Flag::MatchesHidden),
            has_scratch: self.ledger.is_raised(Flag::MadeScratch),
            follows_links: false,
        }
    }

    fn check_repository(&mut self, path: &Text) {
        let reading = self.reading();
        // With a space in it, it is a sentence that begins with such a path.
        if let Some((pack, rest)) = self.paths.in_own_repository(path, reading)
            && !rest.contains(char::is_whitespace)
        {
            self.protect(Protected::Repository(pack.name), path);
        }
    }

    fn check_removal(&mut self, call: &Invocation<'_>, path: &Text, may_be_target: bool) {
        let mut reading = Reading {
            follows_links: true,
            ..self.reading()
        };
        // PowerShell and cmd leave wildcards to the command, which takes hidden files by force.
        let expands = matches!(call.dialect, Dialect::PowerShell | Dialect::Cmd);
        let is_forced = |it: &Text| it.as_str().to_lowercase().starts_with("-fo");
        reading.matches_hidden |=
            expands && call.arguments.iter().any(is_forced) && !call.excludes_files();
        let pattern = if expands {
            as_pattern(path)
        } else {
            path.clone()
        };
        let protected = match self.paths.in_own_repository(&pattern, reading) {
            Some((pack, rest)) if pack.paths.lock.is_some_and(|it| rest.ends_with(it)) => {
                Some(Protected::Lock(pack.name))
            }
            Some((pack, _)) => Some(Protected::Repository(pack.name)),
            None if may_be_target => None,
            None => self
                .paths
                .holds_own_repository(path)
                .map(|it| Protected::Repository(it.name)),
        };
        if let Some(protected) = protected {
            self.protect(protected, path);
        }
    }
}
