//! Follows the working folder, and finds the files on disk that a path may name.

use std::rc::Rc;

use super::facts::Channel;
use super::{Walk, Walker};
use crate::budget::NODE_COST;
use crate::files::{Entry, ancestors, is_absolute, is_inside, join};
use crate::names::Names;
use crate::text::{Hole, Text};

/// How many places are followed for the working folder, or for one path.
const MAX_PLACES: usize = 64;

/// How many names in one folder are matched against a pattern.
const MAX_LISTED: usize = 1024;

/// The price of asking the system about one path.
pub(super) const LOOK_COST: usize = 8 * NODE_COST;

/// Folders that the user chose.
const USERS_FOLDERS: Names = Names(
    "HOME USERPROFILE TMPDIR TEMP TMP APPDATA LOCALAPPDATA XDG_CONFIG_HOME CLAUDE_CONFIG_DIR",
);

const STAND_IN: &str = "/_";

/// A plain path that stands for the folder in a variable, even inside a nested script. The real
/// path could hold anything.
pub(super) fn stand_in(variable: &str) -> Option<String> {
    let variable = if variable == "$home" {
        "HOME"
    } else {
        variable
    };
    USERS_FOLDERS
        .contains(variable)
        .then(|| format!("{STAND_IN}{variable}"))
}

/// Whether a name fits a pattern in which holes stand for anything.
pub(super) fn fits(pattern: &str, name: &str) -> bool {
    let mut parts = pattern.split(Hole::is_marker);
    let Some(rest) = name.strip_prefix(parts.next().unwrap_or_default()) else {
        return false;
    };
    let Some(last) = parts.next_back() else {
        return rest.is_empty();
    };
    let rest = parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1));
    rest.is_some_and(|rest| rest.ends_with(last))
}

/// Whether a part of a path says nothing at all, as a wildcard still does.
fn is_blank(part: &str) -> bool {
    !part.is_empty() && part.chars().all(Hole::is_marker) && !part.contains(Hole::Matched.marker())
}

fn add_new(places: &mut Vec<String>, more: impl IntoIterator<Item = String>) {
    for place in more {
        if places.len() < MAX_PLACES && !places.contains(&place) {
            places.push(place);
        }
    }
}

impl Walker<'_> {
    pub(super) fn enter(&mut self, folder: &Text) -> Walk<()> {
        let found = self.find_from(&self.folders.clone(), folder)?;
        let is_folder = |entry: &Entry| matches!(entry, Entry::Folder(_));
        let mut entered = Vec::new();
        add_new(
            &mut entered,
            found.into_iter().filter(is_folder).map(Entry::into_path),
        );
        if entered.is_empty() || !folder.is_known() {
            self.facts.put(Channel::Lost, Text::default());
            // The command may make the folder first, or fail to enter it.
            let named = if folder.is_inherited() {
                Vec::new()
            } else {
                self.spelled(folder)
            };
            add_new(&mut entered, self.folders.iter().cloned().chain(named));
        }
        for folder in &entered {
            // A function that enters a folder would otherwise lead further with each walk.
            if self.facts.keeps_detail(self.facts.folders.count(&())) {
                self.facts.folders.add((), folder.clone());
            }
        }
        self.folders = entered.into();
        Ok(())
    }

    pub(super) fn may_still_be_in(&mut self, earlier: &Rc<[String]>) {
        if !Rc::ptr_eq(earlier, &self.folders) {
            let mut folders = self.folders.to_vec();
            add_new(&mut folders, earlier.iter().cloned());
            self.folders = folders.into();
        }
    }

    fn every_folder(&mut self) -> Rc<[String]> {
        let mut folders = self.folders.to_vec();
        add_new(&mut folders, self.facts.folders.read(&()).iter().cloned());
        folders.into()
    }

    /// Walks something that runs at an unknown time.
    pub(super) fn in_any_folder<T>(&mut self, walk: impl FnOnce(&mut Self) -> Walk<T>) -> Walk<T> {
        let everywhere = self.every_folder();
        let before = std::mem::replace(&mut self.folders, everywhere.clone());
        let result = walk(self);
        if Rc::ptr_eq(&everywhere, &self.folders) {
            self.folders = before;
        }
        result
    }

    /// The path with the user's own folders spelled out.
    fn expanded(&self, path: &str) -> String {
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
        let variable = variable.filter(|it| USERS_FOLDERS.contains(it));
        let folder = variable.and_then(|it| self.disk.files.folder_in(it));
        folder.map_or_else(|| path.to_owned(), |folder| folder + rest)
    }

    /// The path from each folder in which the shell may be, with its holes left in.
    pub(super) fn spelled(&self, path: &Text) -> Vec<String> {
        let path = self.expanded(path.as_str());
        let folders = self
            .folders
            .iter()
            .take(if is_absolute(&path) { 1 } else { MAX_PLACES });
        folders.map(|folder| join(folder, &path)).collect()
    }

    /// What exists at a path. A loop may come back to it from a folder that is entered further on.
    pub(super) fn find_on_disk(&mut self, path: &Text) -> Walk<Vec<Entry>> {
        let found = self.find_from(&self.folders.clone(), path)?;
        if !found.is_empty() || is_absolute(path.as_str()) {
            return Ok(found);
        }
        let everywhere = self.every_folder();
        if everywhere.len() == self.folders.len() {
            return Ok(found);
        }
        self.find_from(&everywhere, path)
    }

    fn find_from(&mut self, folders: &[String], path: &Text) -> Walk<Vec<Entry>> {
        const MAX_PATH_BYTES: usize = 4096;
        if path.is_empty() || path.len() > MAX_PATH_BYTES {
            return Ok(Vec::new());
        }
        let path = self.expanded(path.as_str());
        let places = match path.find(Hole::is_marker) {
            None if is_absolute(&path) => vec![join("/", &path)],
            None => folders.iter().map(|folder| join(folder, &path)).collect(),
            Some(hole) => self.matching(folders, &path, hole)?,
        };
        self.budget.spend(places.len() * LOOK_COST)?;
        let mut found: Vec<Entry> = places
            .iter()
            .filter_map(|it| self.disk.files.find(it))
            .collect();
        found.dedup();
        Ok(found)
    }

    /// The places that a path with holes may name. The first hole is at byte `hole`.
    fn matching(&mut self, folders: &[String], path: &str, hole: usize) -> Walk<Vec<String>> {
        let known = path.get(..hole).and_then(|it| it.rfind(['/', '\\']));
        let (known, rest) = path.split_at(known.map_or(0, |at| at + 1));
        let mut parts = rest.split(['/', '\\']).peekable();
        let mut places = Vec::new();
        if known.trim_start_matches(['.', '/', '\\']).is_empty()
            && parts.next_if(|it| is_blank(it)).is_some()
        {
            while parts.next_if(|it| is_blank(it)).is_some() {}
            add_new(
                &mut places,
                folders.iter().cloned().chain(self.likely_folders()),
            );
        } else {
            add_new(
                &mut places,
                folders.iter().map(|folder| join(folder, known)),
            );
        }
        for part in parts {
            let mut next = Vec::new();
            for place in &places {
                if !part.contains(Hole::is_marker) {
                    next.push(join(place, part));
                    continue;
                } else if !self.is_pattern(part, place) {
                    continue;
                }
                let names = self.disk.files.list(place, MAX_LISTED);
                self.budget
                    .spend(LOOK_COST + names.len() * (NODE_COST + part.len()))?;
                let is_shown = |name: &&String| !name.starts_with('.') || part.starts_with('.');
                let names = names
                    .iter()
                    .filter(is_shown)
                    .filter(|name| fits(part, name));
                add_new(&mut next, names.map(|name| join(place, name)));
            }
            places = next;
        }
        Ok(places)
    }

    /// Whether the holes in a part of a path stand for each name in `folder`. The command's own do,
    /// within reason. In a file only wildcards do, or `"$dir/$tool"` would start every file.
    fn is_pattern(&self, part: &str, folder: &str) -> bool {
        let is_narrow = !is_blank(part) || !is_inside(&self.disk.working_folder, folder);
        part.contains(Hole::Matched.marker()) || (self.script.is_none() && is_narrow)
    }

    /// What an unknown folder at the start of a path usually is, whether it came from `$PWD`,
    /// `dirname "$0"` or `$PSScriptRoot`: the script's own, or one above it in the project.
    fn likely_folders(&self) -> Vec<String> {
        let project = &self.disk.working_folder;
        let above = self
            .script
            .iter()
            .flat_map(|script| ancestors(&script.path).skip(1).enumerate());
        let above = above.take_while(|(steps, folder)| *steps == 0 || is_inside(folder, project));
        above
            .map(|(_, folder)| folder)
            .chain([project.clone()])
            .collect()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hole_fits_any_part_of_a_name() {
        let fits = |pattern: &str, name| fits(&pattern.replace('*', "\u{11}"), name);
        assert!(fits("a", "a") && fits("*", "a") && fits("a*b*c", "a-b-c") && fits("**.sh", ".sh"));
        assert!(
            !fits("a", "ab") && !fits("a*a", "a") && !fits("a*b*c", "a-c") && !fits("b*", "ab")
        );
    }
}
