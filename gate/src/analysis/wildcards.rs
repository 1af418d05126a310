//! Finds what a path names on disk, also where it has holes.

use super::disk::{Gap, LOOK_COST};
use super::{Interpreter, Limited};
use crate::budget::NODE_COST;
use crate::files::{Entry, Files, ancestors, is_absolute, is_inside, join};
use crate::text::{Hole, Text};

/// How many paths one pattern may stand for, and how many names a folder may have.
const MAX_MATCHES: usize = 10_000;

const MAX_PATH_BYTES: usize = 4096;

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
pub(super) fn is_blank(part: &str) -> bool {
    !part.is_empty() && part.chars().all(Hole::is_marker) && !part.contains(Hole::Matched.marker())
}

/// Whether a part of a path is `**`.
fn is_recursive(part: &str) -> bool {
    part.chars().all(Hole::is_marker) && part.matches(Hole::Matched.marker()).count() == 2
}

impl Interpreter<'_> {
    /// What exists at a path. A loop may come back to it from a folder that is entered further on.
    pub(super) fn find_on_disk(&mut self, path: &Text) -> Limited<Vec<Entry>> {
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

    pub(super) fn find_from(&mut self, folders: &[String], path: &Text) -> Limited<Vec<Entry>> {
        if path.is_empty() || path.len() > MAX_PATH_BYTES {
            return Ok(Vec::new());
        }
        let path = self.expanded(path.as_str());
        let folders = self.with_likely_folders(folders);
        let mut places = match path.find(Hole::is_marker) {
            None if is_absolute(&path) => vec![join("/", &path)],
            None => folders.iter().map(|folder| join(folder, &path)).collect(),
            Some(hole) => self.matching(&folders, &path, hole)?,
        };
        places.retain(|it| !it.contains(Hole::is_marker));
        self.budget.spend(places.len() * LOOK_COST)?;
        let mut found = Vec::new();
        for place in places {
            match self.disk.find(&place) {
                Some(entry) => found.push(entry),
                // A listing gives this in place of bytes that are not UTF-8.
                None if place.contains(char::REPLACEMENT_CHARACTER) => {
                    self.leave_unread(&place, Gap::Unreadable);
                }
                None => {}
            }
        }
        found.dedup();
        Ok(found)
    }

    /// The places that a path with holes may name. The first hole is at byte `hole`.
    fn matching(&mut self, folders: &[String], path: &str, hole: usize) -> Limited<Vec<String>> {
        let known = path.get(..hole).and_then(|it| it.rfind(['/', '\\']));
        let (known, rest) = path.split_at(known.map_or(0, |at| at + 1));
        let mut parts = rest.split(['/', '\\']).peekable();
        let mut places: Vec<String> = if known.trim_start_matches(['.', '/', '\\']).is_empty()
            && parts.next_if(|it| is_blank(it)).is_some()
        {
            while parts.next_if(|it| is_blank(it)).is_some() {}
            folders
                .iter()
                .cloned()
                .chain(self.likely_folders())
                .collect()
        } else {
            folders.iter().map(|folder| join(folder, known)).collect()
        };
        for part in parts {
            places.sort_unstable();
            places.dedup();
            let mut next = Vec::new();
            while let Some(place) = places.pop().filter(|_| next.len() <= MAX_MATCHES) {
                if !part.contains(Hole::is_marker) {
                    next.push(join(&place, part));
                } else if is_recursive(part) {
                    let inside = self.names_in(&place, part)?.into_iter();
                    places.extend(inside.filter(|it| !it.ends_with("/node_modules")));
                    next.push(place);
                } else if self.is_pattern(part, &place) {
                    next.extend(self.names_in(&place, part)?);
                }
            }
            if next.len() > MAX_MATCHES {
                self.leave_unread(path, Gap::Matches);
            }
            places = next;
        }
        places.sort_unstable();
        places.dedup();
        Ok(places)
    }

    /// The paths in a folder whose names fit a pattern.
    fn names_in(&mut self, folder: &str, pattern: &str) -> Limited<Vec<String>> {
        let Some(Entry::Folder(real)) = self.disk.find(folder) else {
            return Ok(Vec::new());
        };
        if self.script.is_some() && !self.disk.may_open(&real) {
            self.leave_unread(&real, Gap::Outside);
            return Ok(Vec::new());
        }
        let list = |(folder, only_folders): &(String, bool)| {
            let list = if *only_folders {
                Files::list_folders
            } else {
                Files::list
            };
            list(self.disk.files, folder, MAX_MATCHES + 1).into()
        };
        let names = self
            .disk
            .listings
            .get_or((real, is_recursive(pattern)), list);
        if names.len() > MAX_MATCHES {
            self.leave_unread(&join(folder, pattern), Gap::Matches);
        }
        self.budget
            .spend(LOOK_COST + names.len() * (NODE_COST + pattern.len()))?;
        let is_shown = |name: &&String| !name.starts_with('.') || pattern.starts_with('.');
        let names = names
            .iter()
            .filter(is_shown)
            .filter(|name| fits(pattern, name));
        Ok(names.map(|name| join(folder, name)).collect())
    }

    /// Whether the holes in a part of a path stand for each name in `folder`. The command's own do,
    /// within reason. In a file only wildcards do, or `"$dir/$tool"` would start every file.
    fn is_pattern(&self, part: &str, folder: &str) -> bool {
        let is_narrow = !is_blank(part) || !is_inside(&self.disk.working_folder, folder);
        part.contains(Hole::Matched.marker()) || (self.script.is_none() && is_narrow)
    }

    /// The folders, with a guess for each whose start is not known.
    fn with_likely_folders(&self, folders: &[String]) -> Vec<String> {
        let guesses = |folder: &String| {
            let mut parts = folder.split('/').skip_while(|it| !is_blank(it));
            match parts.next().filter(|_| self.is_lenient()) {
                Some(_) => {
                    let rest = parts.collect::<Vec<_>>().join("/");
                    self.likely_folders()
                        .iter()
                        .map(|it| join(it, &rest))
                        .collect()
                }
                None => vec![folder.clone()],
            }
        };
        folders.iter().flat_map(guesses).collect()
    }

    /// What an unknown folder at the start of a path usually is, whether it came from `$PWD`,
    /// `dirname "$0"` or `$PSScriptRoot`: the script's own, or one above it in the project.
    fn likely_folders(&self) -> Vec<String> {
        let project = &self.disk.working_folder;
        let above = self
            .script
            .iter()
            .flat_map(|script| ancestors(&script.file.path).skip(1).enumerate());
        let above = above.take_while(|(steps, folder)| *steps == 0 || is_inside(folder, project));
        above
            .map(|(_, folder)| folder)
            .chain([project.clone()])
            .collect()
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
