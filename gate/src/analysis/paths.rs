//! The folders in which the shell may be, and where a path leads from them.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::disk::Disk;
use super::facts::Facts;
use crate::files::real_path;
use crate::names::Names;
use crate::path::{Path, is_absolute, is_inside};
use crate::rules::hosts;
use crate::source::{SCRATCH_FOLDER, STAND_IN};
use crate::text::{Hole, Text};

pub(super) type Folders = Rc<[Path]>;

/// How many folders that may not exist are followed. Each `cd` that can fail doubles them.
pub(super) const MAX_UNSEEN: usize = 64;

/// Folders that the user chose.
const USERS_FOLDERS: Names =
    Names("HOME USERPROFILE TMPDIR TEMP TMP APPDATA LOCALAPPDATA XDG_CONFIG_HOME");

fn is_users_folder(variable: &str) -> bool {
    USERS_FOLDERS.contains(variable) || hosts::movers().any(|it| it.0 == variable)
}

/// A plain path that stands for the folder in a variable, even inside a nested script. The real
/// path could hold anything.
pub(super) fn stand_in(variable: &str) -> Option<String> {
    let variable = if variable == "$home" {
        "HOME"
    } else {
        variable
    };
    is_users_folder(variable).then(|| format!("{STAND_IN}{variable}"))
}

pub(super) fn is_temporary(path: &str) -> bool {
    let folders = [SCRATCH_FOLDER, "/_TMPDIR", "/_TEMP", "/_TMP"];
    path.starts_with(STAND_IN) && folders.iter().any(|it| is_inside(path, it))
}

/// The folders without repeats, in their order.
pub(super) fn distinct(folders: impl IntoIterator<Item = Path>) -> Folders {
    let mut seen = BTreeSet::new();
    folders
        .into_iter()
        .filter(|it| seen.insert(it.clone()))
        .collect()
}

/// Where a relative path leads from `start`. Above an unknown folder is another one.
fn locate(start: Path, path: &str) -> Path {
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
        if stays { place } else { place.join(part) }
    })
}

/// Whether a part of a path says nothing at all, as a wildcard still does.
pub(super) fn is_blank(part: &str) -> bool {
    !part.is_empty() && part.chars().all(Hole::is_marker) && !part.contains(Hole::Matched.marker())
}

pub(super) struct Paths<'a> {
    pub(super) disk: &'a Disk<'a>,
    /// The folders in which the shell may be by now.
    pub(super) folders: Folders,
    /// Those of them that it has left if the last `cd` succeeded, as it has after `&&`.
    pub(super) left: Folders,
    /// In the same way, the branch that is checked out if the last calls succeeded.
    pub(super) branch: Option<Text>,
    /// The ones in which the file that is being walked began.
    pub(super) start_folders: Folders,
    /// Every folder that is entered.
    pub(super) entered: Facts<(), Path>,
    /// Whether a launcher may have moved to another folder, or to another machine.
    pub(super) may_be_elsewhere: bool,
}

impl<'a> Paths<'a> {
    pub(super) fn new(disk: &'a Disk<'a>) -> Self {
        Self {
            disk,
            folders: Rc::new([disk.working_folder.clone()]),
            left: Rc::default(),
            branch: None,
            start_folders: Rc::default(),
            entered: Facts::default(),
            may_be_elsewhere: false,
        }
    }

    /// For a place that is reached whether or not the last command succeeded.
    pub(super) fn forget_success(&mut self) {
        (self.left, self.branch) = Default::default();
    }

    pub(super) fn may_still_be_in(&mut self, earlier: &Folders) {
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

    pub(super) fn every_folder(&mut self) -> Folders {
        let start = self.start_folders.clone();
        let entered = self.entered.read(&());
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
        let variable = variable.filter(|it| is_users_folder(it));
        let folder = variable.and_then(|it| self.disk.files.folder_in(it));
        folder.map_or_else(|| path.to_owned(), |folder| folder + rest)
    }

    /// The path from each folder in which the shell may be, with its holes left in.
    pub(super) fn spelled(&self, path: &Text) -> Vec<Path> {
        self.spelled_from(self.folders.iter(), path.as_str())
    }

    pub(super) fn spelled_from<'f>(
        &self,
        folders: impl IntoIterator<Item = &'f Path>,
        path: &str,
    ) -> Vec<Path> {
        self.disk
            .resolver
            .places_from(folders, &self.expanded(path))
    }

    /// The same without the folders that the shell has left.
    pub(super) fn spelled_if_entered(&self, path: &Text) -> Vec<Path> {
        if self.left.is_empty() || is_absolute(&self.expanded(path.as_str())) {
            return self.spelled(path);
        }
        let folders = self.folders.iter().filter(|it| !self.left.contains(it));
        self.spelled_from(folders, path.as_str())
    }

    /// The same, with links followed and with nothing taken for known that is not.
    pub(super) fn located(&self, path: &Text) -> Vec<Path> {
        let path = self.expanded(path.as_str());
        // A path whose start is not known could lead anywhere.
        let places = if path.starts_with(Hole::is_marker) && !path.contains(Hole::Matched.marker())
        {
            Rc::new([locate(Path::new("/"), &path)])
        } else {
            let folders = self.folders.iter();
            let starts = folders.flat_map(|it| self.disk.resolver.starts(it, &path));
            distinct(starts.map(|(start, rest)| locate(start, &rest)))
        };
        let real = |it: &Path| {
            if it.contains(Hole::is_marker) {
                it.clone()
            } else {
                real_path(self.disk.files, it)
            }
        };
        places.iter().map(real).collect()
    }
}
