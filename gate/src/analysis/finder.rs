//! Finds what a path names on disk, also where it has holes, and opens it.

use std::rc::Rc;

use super::Limited;
use super::disk::{Gap, LOOK_COST};
use super::ledger::{Finding, Ledger};
use super::paths::{Paths, is_blank};
use crate::budget::NODE_COST;
use crate::cause::Cause;
use crate::files::Entry;
use crate::path::{Path, is_absolute};
use crate::source::SourceFile;
use crate::text::{Hole, Text};
use crate::verdict::Ground;

/// How many paths one pattern may stand for, and how many names a folder may have.
const MAX_MATCHES: usize = 10_000;

const MAX_PATH_BYTES: usize = 4096;

/// Whether a name fits a pattern in which holes stand for anything.
pub(super) fn fits(pattern: &str, name: &str) -> bool {
    crate::names::has_parts(name, pattern.split(Hole::is_marker))
}

/// Whether a part of a path is `**`.
fn is_recursive(part: &str) -> bool {
    part.chars().all(Hole::is_marker) && part.matches(Hole::Matched.marker()).count() == 2
}

pub(super) struct Finder<'i, 'a> {
    pub(super) paths: &'i mut Paths<'a>,
    pub(super) ledger: &'i mut Ledger<'a>,
}

impl Finder<'_, '_> {
    /// The file with this real path, unless it is trusted or there is no script in it to read.
    pub(super) fn open(&mut self, path: &Path) -> Limited<Option<Rc<SourceFile>>> {
        self.ledger.budget.spend(LOOK_COST)?;
        let trusted = &self.ledger.policy.settings.trusted;
        let (file, gap) = match &**path {
            "/dev/null" => (None, None),
            _ if trusted.iter().any(|it| path.is_inside(it)) => {
                self.ledger.runs_trusted |= !self.ledger.budget.is_in_script();
                (None, None)
            }
            _ if !self.paths.disk.may_open(path) => (None, Some(Gap::Outside)),
            _ => self.paths.disk.text(path),
        };
        if let Some(gap) = gap {
            self.leave_unread(path, gap);
        }
        Ok(file)
    }

    pub(super) fn open_all(&mut self, entries: Vec<Entry>) -> Limited<Vec<Rc<SourceFile>>> {
        let mut files = Vec::new();
        for path in entries.into_iter().filter_map(Entry::into_file) {
            files.extend(self.open(&path)?);
        }
        Ok(files)
    }

    /// Lets the files at and below a path be opened, if it is the command itself that spells it.
    pub(super) fn note_spelled(&self, path: &Path) {
        if self.ledger.script.is_none() {
            self.paths.disk.spelled.borrow_mut().insert(path.clone());
        }
    }

    pub(super) fn note_spelled_word(&self, word: &Text) {
        if self.ledger.script.is_none() && word.as_str().contains(['/', '\\', '~', '.']) {
            self.paths
                .spelled(word)
                .iter()
                .for_each(|it| self.note_spelled(it));
        }
    }

    pub(super) fn leave_unread(&mut self, path: &str, gap: Gap) {
        self.paths
            .disk
            .unread
            .borrow_mut()
            .insert((path.to_owned(), gap));
        if self.ledger.policy.is_strict() {
            self.ledger.record(Finding {
                subject: gap.reason().to_owned(),
                file: Some(path.replace(Hole::is_marker, "*")),
                ..self
                    .ledger
                    .finding(Ground::Input, self.ledger.site, Cause::UnreadFile)
            });
        }
    }

    /// What exists at a path. A loop may come back to it from a folder that is entered further on.
    pub(super) fn find_on_disk(&mut self, path: &Text) -> Limited<Vec<Entry>> {
        let found = self.find_here(path)?;
        if !found.is_empty() || is_absolute(path.as_str()) {
            return Ok(found);
        }
        let everywhere = self.paths.every_folder();
        if everywhere.len() == self.paths.folders.len() {
            return Ok(found);
        }
        self.find_from(&everywhere, path)
    }

    pub(super) fn find_here(&mut self, path: &Text) -> Limited<Vec<Entry>> {
        self.find_from(&self.paths.folders.clone(), path)
    }

    pub(super) fn find_from(&mut self, folders: &[Path], path: &Text) -> Limited<Vec<Entry>> {
        if path.is_empty() || path.len() > MAX_PATH_BYTES {
            return Ok(Vec::new());
        }
        let path = self.paths.expanded(path.as_str());
        let folders = self.with_likely_folders(folders);
        let mut places = match path.find(Hole::is_marker) {
            None => self.paths.disk.resolver.places_from(&folders, &path),
            Some(hole) => self.matching(&folders, &path, hole)?,
        };
        places.retain(|it| !it.contains(Hole::is_marker));
        self.ledger.budget.spend(places.len() * LOOK_COST)?;
        let mut found = Vec::new();
        for place in places {
            match self.paths.disk.find(&place) {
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
    fn matching(&mut self, folders: &[Path], path: &str, hole: usize) -> Limited<Vec<Path>> {
        let known = path.get(..hole).and_then(|it| it.rfind(['/', '\\']));
        let (known, rest) = path.split_at(known.map_or(0, |at| at + 1));
        let mut parts = rest.split(['/', '\\']).peekable();
        let mut places: Vec<Path> = if known.trim_start_matches(['.', '/', '\\']).is_empty()
            && parts.next_if(|it| is_blank(it)).is_some()
        {
            while parts.next_if(|it| is_blank(it)).is_some() {}
            folders
                .iter()
                .cloned()
                .chain(self.likely_folders())
                .collect()
        } else {
            self.paths.disk.resolver.places_from(folders, known)
        };
        for part in parts {
            places.sort_unstable();
            places.dedup();
            let mut next = Vec::new();
            while let Some(place) = places.pop().filter(|_| next.len() <= MAX_MATCHES) {
                if !part.contains(Hole::is_marker) {
                    next.push(place.join(part));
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
    fn names_in(&mut self, folder: &Path, pattern: &str) -> Limited<Vec<Path>> {
        let Some(real) = self.paths.disk.find(folder).and_then(Entry::into_folder) else {
            return Ok(Vec::new());
        };
        if self.ledger.script.is_some() && !self.paths.disk.may_open(&real) {
            self.leave_unread(&real, Gap::Outside);
            return Ok(Vec::new());
        }
        let disk = self.paths.disk;
        let names = disk.list(real, is_recursive(pattern), MAX_MATCHES + 1);
        if names.len() > MAX_MATCHES {
            self.leave_unread(&folder.join(pattern), Gap::Matches);
        }
        self.ledger
            .budget
            .spend(LOOK_COST + names.len() * (NODE_COST + pattern.len()))?;
        let is_shown = |name: &&String| !name.starts_with('.') || pattern.starts_with('.');
        let names = names
            .iter()
            .filter(is_shown)
            .filter(|name| fits(pattern, name));
        Ok(names.map(|name| folder.join(name)).collect())
    }

    /// Whether the holes in a part of a path stand for each name in `folder`. The command's own do,
    /// within reason. In a file only wildcards do, or `"$dir/$tool"` would start every file.
    fn is_pattern(&self, part: &str, folder: &Path) -> bool {
        let is_narrow = !is_blank(part) || !self.paths.disk.working_folder.is_inside(folder);
        part.contains(Hole::Matched.marker()) || (self.ledger.script.is_none() && is_narrow)
    }

    /// The folders, with a guess for each whose start is not known.
    fn with_likely_folders(&self, folders: &[Path]) -> Vec<Path> {
        let guesses = |folder: &Path| {
            let mut parts = folder.split('/').skip_while(|it| !is_blank(it));
            match parts.next().filter(|_| self.ledger.is_lenient) {
                Some(_) => {
                    let rest = parts.collect::<Vec<_>>().join("/");
                    self.likely_folders()
                        .iter()
                        .map(|it| it.join(&rest))
                        .collect()
                }
                None => vec![folder.clone()],
            }
        };
        folders.iter().flat_map(guesses).collect()
    }

    /// What an unknown folder at the start of a path usually is, whether it came from `$PWD`,
    /// `dirname "$0"` or `$PSScriptRoot`: the script's own, or one above it in the project.
    fn likely_folders(&self) -> Vec<Path> {
        let project = &self.paths.disk.working_folder;
        let above = self
            .ledger
            .script
            .iter()
            .flat_map(|script| script.file.path.ancestors().skip(1).enumerate());
        let above = above.take_while(|(steps, folder)| *steps == 0 || folder.is_inside(project));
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
