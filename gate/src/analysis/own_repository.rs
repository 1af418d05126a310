//! Tells whether a path leads into the folder in which the project's repository keeps its files.

use super::finder::fits;
use super::paths::{Paths, is_blank};
use crate::files::real_path;
use crate::path::Path;
use crate::program_name::file_name;
use crate::rules::packs::{PACKS, Pack};
use crate::text::{Hole, Text};

/// What the rest of a command says about its paths.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// Whether any wildcard matches a name that begins with a dot.
    pub(super) matches_hidden: bool,
    /// Whether an unknown folder is more likely one that the command made than the project.
    pub(super) has_scratch: bool,
    /// Whether a link is worth a look at the disk, though the path does not spell the folder.
    pub(super) follows_links: bool,
}

impl Paths<'_> {
    /// The pack whose folder the path leads to, and the rest of the path.
    pub(super) fn in_own_repository(
        &self,
        path: &Text,
        reading: Reading,
    ) -> Option<(&'static Pack, String)> {
        PACKS.iter().find_map(|pack| {
            let name = pack.paths.repository?;
            let mut parts = path.as_str().split(['/', '\\']).peekable();
            if parts.next_if(|it| is_blank(it)).is_some() {
                let is_own =
                    !reading.has_scratch && parts.next().is_some_and(|it| file_name(it) == name);
                return is_own.then(|| (pack, parts.collect::<Vec<_>>().join("/")));
            }
            let rest = self.spelled_if_entered(path).into_iter().find_map(|place| {
                let is_named = place
                    .split('/')
                    .any(|it| it.starts_with('.') && fits(&file_name(it), name));
                let is_pattern = place.contains(Hole::Matched.marker());
                if !(is_named || reading.follows_links || (is_pattern && reading.matches_hidden)) {
                    return None;
                }
                // Removing a link leaves its target alone.
                let is_through = path.as_str().ends_with('/');
                let real = match place.rsplit_once('/').filter(|_| !is_through) {
                    Some((_, last)) => real_path(self.disk.files, &place.parent()).join(last),
                    None => real_path(self.disk.files, &place),
                };
                let mut folders = self.repository_folders(pack).into_iter();
                folders.find_map(|folder| {
                    let rest =
                        below(&place, &folder, reading).or_else(|| below(&real, &folder, reading));
                    rest.filter(|_| !is_pattern || self.disk.find(&folder).is_some())
                })
            });
            Some((pack, rest?))
        })
    }

    /// The pack whose folder lies right in the one with this name.
    pub(super) fn holds_own_repository(&self, folder: &Text) -> Option<&'static Pack> {
        // An empty value would leave only the folder before it.
        let last = folder.as_str().rsplit(['/', '\\']).next();
        let places = self.spelled_if_entered(folder);
        let is_top = |top: &&Path| {
            let mut rests = places
                .iter()
                .filter_map(|it| it.below(top, self.disk.platform));
            rests.any(|it| it.len() <= 1)
        };
        let top = self.disk.project().iter().find(is_top);
        let top = top.filter(|_| !matches!(last, Some("" | ".")))?;
        let exists = |name| self.disk.find(&top.join(name)).is_some();
        PACKS
            .iter()
            .find(|pack| pack.paths.repository.is_some_and(exists))
    }

    /// In a linked work tree, a file stands in the folder's place and names a part of the real one.
    fn repository_folders(&self, pack: &Pack) -> Vec<Path> {
        let name = pack.paths.repository.unwrap_or_default();
        let mut folders = Vec::new();
        for top in self.disk.project() {
            let linked = self.disk.linked_folder(top, name);
            folders.extend(
                linked
                    .iter()
                    .flat_map(Path::ancestors)
                    .find(|it| file_name(it) == name),
            );
            folders.push(top.join(name));
        }
        folders
    }

    /// Whether the project has a file of this name which its repository does not track.
    pub(super) fn is_untracked(&self, pack: &Pack, file: &str) -> bool {
        /// The list of a project of half a million files.
        const MAX_LIST_BYTES: usize = 1 << 26;
        let (Some(name), Some(list)) = (pack.paths.repository, pack.paths.tracked) else {
            return false;
        };
        self.disk.project().iter().any(|top| {
            let folder = || {
                self.disk
                    .linked_folder(top, name)
                    .unwrap_or_else(|| top.join(name))
            };
            let list = || {
                self.disk
                    .files
                    .read(&folder().join(list), MAX_LIST_BYTES)
                    .unwrap_or_default()
            };
            self.disk.find(&top.join(file)).is_some()
                && memchr::memmem::find(&list(), file.as_bytes()).is_none()
        })
    }
}

/// The rest of a path that is `folder` or lies below it. Of its holes, only wildcards match.
fn below(place: &Path, folder: &Path, reading: Reading) -> Option<String> {
    let mut parts = place.split('/');
    // With its colon, a drive would have no name.
    let file_name = |part: &str| file_name(part.trim_end_matches(':'));
    let is_match = |name: &str| {
        parts.next().is_some_and(|part| {
            let is_shown =
                !name.starts_with('.') || part.starts_with('.') || reading.matches_hidden;
            let is_open = part.contains(Hole::Matched.marker()) && is_shown;
            (is_open || !part.contains(Hole::is_marker)) && fits(&file_name(part), &file_name(name))
        })
    };
    folder
        .split('/')
        .all(is_match)
        .then(|| parts.collect::<Vec<_>>().join("/"))
}
