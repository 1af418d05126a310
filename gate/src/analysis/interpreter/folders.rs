//! Follows the working folder.

use std::rc::Rc;

use super::{Interpreter, Limited};
use crate::analysis::disk::LOOK_COST;
use crate::analysis::ledger::Flag;
use crate::analysis::paths::{MAX_UNSEEN, distinct};
use crate::analysis::repositories::is_made;
use crate::files::Entry;
use crate::path::Path;
use crate::text::{Hole, Text};

impl Interpreter<'_> {
    pub(super) fn enter(&mut self, folder: &Text) -> Limited<()> {
        self.calls.leads += 1;
        self.paths.branch = None;
        let is_exact = self.is_lenient() && !folder.has(Hole::Matched);
        let found = if is_exact {
            Vec::new()
        } else {
            self.finder().find_here(folder)?
        };
        let mut entered: Vec<Path> = found.into_iter().filter_map(Entry::into_folder).collect();
        for folder in &entered {
            self.finder().note_spelled(folder);
        }
        let mut left = Vec::new();
        if self.is_lenient() && entered.is_empty() {
            // A script that works finds its folder, or makes it first.
            self.budget.spend(self.paths.folders.len() * LOOK_COST)?;
            entered = self.handed_folders(folder);
            if entered.is_empty() {
                entered = self.paths.located(folder);
            }
        } else if !self.is_lenient() && (entered.is_empty() || !folder.is_known()) {
            self.ledger.raise(Flag::Lost);
            if folder.is_known() || self.ledger.is_raised(Flag::MadeScratch) {
                let targets = self.paths.spelled_if_entered(folder);
                left.extend(
                    self.paths
                        .folders
                        .iter()
                        .filter(|it| !targets.contains(it))
                        .cloned(),
                );
            }
            // The command may make the folder first, or fail to enter it.
            entered.extend(self.paths.folders.iter().cloned());
            let room = if folder.is_inherited() {
                0
            } else {
                MAX_UNSEEN.saturating_sub(entered.len())
            };
            entered.extend(self.paths.spelled(folder).into_iter().take(room));
        }
        (self.paths.folders, self.paths.left) = (distinct(entered), left.into());
        for folder in self.paths.folders.iter() {
            // A function that enters a folder would otherwise lead further with each walk.
            if self.paths.entered.keeps_detail(&()) {
                self.paths.entered.add((), folder.clone());
            }
        }
        Ok(())
    }

    /// For a folder that a file takes from its arguments: those of them that are folders.
    fn handed_folders(&mut self, folder: &Text) -> Vec<Path> {
        if !(folder.has(Hole::Handed) && folder.is_blank()) {
            return Vec::new();
        }
        self.calls.runs_arguments = true;
        let handed = self.ledger.script.iter().flat_map(|it| &it.handed);
        let known = handed.filter(|it| it.is_known() && !it.is_empty());
        let mut places: Vec<Path> = known.flat_map(|it| self.paths.located(it)).collect();
        places.retain(|it| {
            matches!(self.paths.disk.find(it), Some(Entry::Folder(_)))
                || is_made(&mut self.repositories, it)
        });
        places
    }

    /// Follows `popd` and `cd -`.
    pub(super) fn go_back(&mut self, unknown: &Text) -> Limited<()> {
        if !self.is_lenient() {
            self.enter(unknown)?;
            self.paths.left = Rc::default();
            return Ok(());
        }
        let left = self.paths.folders.clone();
        let earlier = self.paths.every_folder();
        let earlier = earlier.iter().filter(|it| !left.contains(it));
        self.paths.folders = distinct(self.paths.start_folders.iter().chain(earlier).cloned());
        Ok(())
    }

    /// Walks something that cannot change the folder of what comes after it.
    pub(super) fn in_own_process<T>(
        &mut self,
        walk: impl FnOnce(&mut Self) -> Limited<T>,
    ) -> Limited<T> {
        let before = self.paths.folders.clone();
        let result = walk(self);
        self.paths.folders = before;
        result
    }

    /// Walks something that runs at an unknown time.
    pub(super) fn in_any_folder<T>(
        &mut self,
        walk: impl FnOnce(&mut Self) -> Limited<T>,
    ) -> Limited<T> {
        // In a file, a block is evidence only for the folder in which it stands.
        let everywhere = if self.is_lenient() {
            self.paths.folders.clone()
        } else {
            self.paths.every_folder()
        };
        let before = std::mem::replace(&mut self.paths.folders, everywhere.clone());
        let result = walk(self);
        if Rc::ptr_eq(&everywhere, &self.paths.folders) {
            self.paths.folders = before;
        }
        result
    }

    /// Where a program works that first enters `folders`, or `None` if that cannot be told.
    pub(super) fn working_folders(&mut self, folders: &[Text]) -> Option<Vec<Path>> {
        let is_lost = self.paths.may_be_elsewhere || self.ledger.is_raised(Flag::Lost);
        let has_search_path = self.variables.is_set("CDPATH");
        if is_lost || has_search_path || !folders.iter().all(Text::is_known) {
            return None;
        }
        let starts = self.paths.every_folder().to_vec();
        let enter =
            |starts: Vec<Path>, step: &Text| self.paths.spelled_from(&starts, step.as_str());
        Some(folders.iter().fold(starts, enter))
    }

    /// Whether a word names something on disk for such a program, or `None` if that cannot be told.
    pub(super) fn is_path(&mut self, folders: &[Text], word: &Text) -> Option<bool> {
        let paths = self.working_folders(&[folders, std::slice::from_ref(word)].concat())?;
        let exists = paths
            .iter()
            .any(|path| self.paths.disk.files.find(path).is_some());
        (exists || !self.written.may_make(word)).then_some(exists && !word.is_empty())
    }
}
