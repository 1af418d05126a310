//! Follows the working folder.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::disk::LOOK_COST;
use super::facts::Channel;
use super::wildcards::is_blank;
use super::{Interpreter, Limited};
use crate::files::{Entry, is_absolute, is_inside, join, real_path};
use crate::names::Names;
use crate::rules::hosts::Host;
use crate::source::SCRATCH_FOLDER;
use crate::text::{Hole, Text};

/// How many folders that may not exist are followed. Each `cd` that can fail doubles them.
const MAX_UNSEEN: usize = 64;

/// Folders that the user chose.
const USERS_FOLDERS: Names =
    Names("HOME USERPROFILE TMPDIR TEMP TMP APPDATA LOCALAPPDATA XDG_CONFIG_HOME");

const STAND_IN: &str = "/_";

fn is_users_folder(variable: &str, host: &Host) -> bool {
    USERS_FOLDERS.contains(variable) || variable == host.folder_variable
}

/// A plain path that stands for the folder in a variable, even inside a nested script. The real
/// path could hold anything.
pub(super) fn stand_in(variable: &str, host: &Host) -> Option<String> {
    let variable = if variable == "$home" {
        "HOME"
    } else {
        variable
    };
    is_users_folder(variable, host).then(|| format!("{STAND_IN}{variable}"))
}

pub(super) fn is_temporary(path: &str) -> bool {
    let folders = [SCRATCH_FOLDER, "/_TMPDIR", "/_TEMP", "/_TMP"];
    path.starts_with(STAND_IN) && folders.iter().any(|it| is_inside(path, it))
}

/// The folders without repeats, in their order.
pub(super) fn distinct(folders: impl IntoIterator<Item = String>) -> Rc<[String]> {
    let mut seen = BTreeSet::new();
    folders
        .into_iter()
        .filter(|it| seen.insert(it.clone()))
        .collect()
}

/// Where `path` leads from `folder`. A path whose start is not known could lead anywhere, and above
/// an unknown folder is another one.
fn locate(folder: &str, path: &str) -> String {
    let is_unknown = path.starts_with(Hole::is_marker) && !path.contains(Hole::Matched.marker());
    let (start, path) = match path.split_once(['/', '\\']) {
        Some((root, rest)) if is_absolute(path) => (format!("{root}/"), rest),
        _ if is_unknown => ("/".to_owned(), path),
        _ => (folder.to_owned(), path),
    };
    // A value is the same folder with quotes and without. An argument comes from outside.
    let path = Text::new(path, 0);
    let computed = if path.has(Hole::Handed) {
        Hole::Inherited
    } else {
        Hole::Computed
    };
    let path = path
        .without_tags()
        .with_holes(Hole::Words, computed)
        .with_holes(Hole::Computed, computed)
        .with_holes(Hole::Unquoted, Hole::Inherited);
    path.as_str().split(['/', '\\']).fold(start, |place, part| {
        let stays = part == ".." && place.rsplit('/').next().is_some_and(is_blank);
        if stays { place } else { join(&place, part) }
    })
}

impl Interpreter<'_> {
    pub(super) fn enter(&mut self, folder: &Text) -> Limited<()> {
        self.leads += 1;
        let is_exact = self.is_lenient() && !folder.has(Hole::Matched);
        let found = if is_exact {
            Vec::new()
        } else {
            self.find_from(&self.folders.clone(), folder)?
        };
        let is_folder = |entry: &Entry| matches!(entry, Entry::Folder(_));
        let mut entered: Vec<String> = found
            .into_iter()
            .filter(is_folder)
            .map(Entry::into_path)
            .collect();
        for folder in &entered {
            self.note_spelled(folder);
        }
        if self.is_lenient() && entered.is_empty() {
            // A script that works finds its folder, or makes it first.
            self.budget.spend(self.folders.len() * LOOK_COST)?;
            entered = self.handed_folders(folder);
            if entered.is_empty() {
                entered = self.located(folder);
            }
        } else if !self.is_lenient() && (entered.is_empty() || !folder.is_known()) {
            self.facts.put(Channel::Lost, Text::default());
            // The command may make the folder first, or fail to enter it.
            entered.extend(self.folders.iter().cloned());
            let room = if folder.is_inherited() {
                0
            } else {
                MAX_UNSEEN.saturating_sub(entered.len())
            };
            entered.extend(self.spelled(folder).into_iter().take(room));
        }
        self.folders = distinct(entered);
        for folder in self.folders.iter() {
            // A function that enters a folder would otherwise lead further with each walk.
            if self.facts.keeps_detail(self.facts.folders.count(&())) {
                self.facts.folders.add((), folder.clone());
            }
        }
        Ok(())
    }

    /// For a folder that a file takes from its arguments: those of them that are folders.
    fn handed_folders(&mut self, folder: &Text) -> Vec<String> {
        if !(folder.has(Hole::Handed) && folder.is_blank()) {
            return Vec::new();
        }
        self.runs_arguments = true;
        let handed = self.script.iter().flat_map(|it| &it.handed);
        let known = handed.filter(|it| it.is_known() && !it.is_empty());
        let mut places: Vec<String> = known.flat_map(|it| self.located(it)).collect();
        places.retain(|it| {
            matches!(self.disk.find(it), Some(Entry::Folder(_))) || self.makes_repository_at(it)
        });
        places
    }

    /// Follows `popd` and `cd -`.
    pub(super) fn go_back(&mut self, unknown: &Text) -> Limited<()> {
        if !self.is_lenient() {
            return self.enter(unknown);
        }
        let left = self.folders.clone();
        let earlier = self.every_folder();
        let earlier = earlier.iter().filter(|it| !left.contains(it));
        self.folders = distinct(self.start_folders.iter().chain(earlier).cloned());
        Ok(())
    }

    pub(super) fn may_still_be_in(&mut self, earlier: &Rc<[String]>) {
        if !Rc::ptr_eq(earlier, &self.folders) {
            let folders = distinct(self.folders.iter().chain(earlier.iter()).cloned());
            let (seen, unseen): (Vec<_>, Vec<_>) = folders
                .iter()
                .cloned()
                .partition(|it| folders.len() <= MAX_UNSEEN || self.disk.find(it).is_some());
            self.folders = seen
                .into_iter()
                .chain(unseen.into_iter().take(MAX_UNSEEN))
                .collect();
        }
    }

    pub(super) fn every_folder(&mut self) -> Rc<[String]> {
        let start = self.start_folders.clone();
        let entered = self.facts.folders.read(&());
        if entered.is_empty() {
            return self.folders.clone();
        }
        distinct(
            self.folders
                .iter()
                .chain(entered)
                .chain(start.iter())
                .cloned(),
        )
    }

    /// Walks something that cannot change the folder of what comes after it.
    pub(super) fn in_own_process<T>(
        &mut self,
        walk: impl FnOnce(&mut Self) -> Limited<T>,
    ) -> Limited<T> {
        let before = self.folders.clone();
        let result = walk(self);
        self.folders = before;
        result
    }

    /// Walks something that runs at an unknown time.
    pub(super) fn in_any_folder<T>(
        &mut self,
        walk: impl FnOnce(&mut Self) -> Limited<T>,
    ) -> Limited<T> {
        // In a file, a block is evidence only for the folder in which it stands.
        let everywhere = if self.is_lenient() {
            self.folders.clone()
        } else {
            self.every_folder()
        };
        let before = std::mem::replace(&mut self.folders, everywhere.clone());
        let result = walk(self);
        if Rc::ptr_eq(&everywhere, &self.folders) {
            self.folders = before;
        }
        result
    }

    /// The path with the user's own folders spelled out.
    pub(super) fn expanded(&self, path: &str) -> String {
        let (first, rest) = path.split_at(
            path.get(1..)
                .and_then(|it| it.find(['/', '\\']))
                .map_or(path.len(), |at| at + 1),
        );
        let variable = if first == "~" {
            Some("HOME")
        } else {
            first.strip_prefix(STAND_IN)
        };
        let variable = variable.filter(|it| is_users_folder(it, self.policy.host));
        let folder = variable.and_then(|it| self.disk.files.folder_in(it));
        folder.map_or_else(|| path.to_owned(), |folder| folder + rest)
    }

    /// The path from each folder in which the shell may be, with its holes left in.
    pub(super) fn spelled(&self, path: &Text) -> Vec<String> {
        let path = self.expanded(path.as_str());
        let folders = self
            .folders
            .iter()
            .take(if is_absolute(&path) { 1 } else { usize::MAX });
        folders.map(|folder| join(folder, &path)).collect()
    }

    /// The same, with links followed and with nothing taken for known that is not.
    pub(super) fn located(&self, path: &Text) -> Vec<String> {
        let path = self.expanded(path.as_str());
        let places = distinct(self.folders.iter().map(|folder| locate(folder, &path)));
        let real = |it: &String| {
            if it.contains(Hole::is_marker) {
                it.clone()
            } else {
                real_path(self.disk.files, it)
            }
        };
        places.iter().map(real).collect()
    }

    /// Whether a word names something on disk, for a program that first enters `folders`. It is
    /// `None` if that cannot be told.
    pub(super) fn is_path(&mut self, folders: &[&Text], word: &Text) -> Option<bool> {
        let is_here = !self.may_be_elsewhere && !self.facts.is_on(Channel::Lost);
        let has_search_path = !self.facts.variables.read(&"CDPATH".to_owned()).is_empty();
        if !is_here
            || has_search_path
            || !word.is_known()
            || !folders.iter().all(|it| it.is_known())
        {
            return None;
        }
        let mut starts = self.every_folder().to_vec();
        for start in &mut starts {
            for step in folders.iter().copied().chain([word]) {
                *start = join(start, &self.expanded(step.as_str()));
            }
        }
        Some(
            !word.is_empty()
                && starts
                    .iter()
                    .any(|path| self.disk.files.find(path).is_some()),
        )
    }
}
