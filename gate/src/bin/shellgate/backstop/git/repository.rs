//! Finds repositories as git does, without starting it.

use std::fs;
use std::path::{Path, PathBuf};

use super::config;
use crate::places;

const MAX_BYTES: u64 = 1 << 20;

pub(super) struct Repository {
    /// The `.git` or the bare folder by which it was found.
    pub(super) entry: PathBuf,
    /// The real paths of one worktree's own files, and of those that all share.
    git_dir: PathBuf,
    pub(super) common: PathBuf,
    /// The work tree, unless the settings say otherwise.
    pub(super) top: Option<PathBuf>,
}

/// Where a path leads, as far as it exists.
pub(super) fn real_path(path: &Path) -> PathBuf {
    let real = |start: &Path| {
        Some(
            start
                .canonicalize()
                .ok()?
                .join(path.strip_prefix(start).ok()?),
        )
    };
    let real = path
        .ancestors()
        .find_map(real)
        .unwrap_or_else(|| path.to_owned());
    real.components().collect()
}

pub(super) fn read(path: &Path) -> Option<String> {
    let bytes = places::read(path, MAX_BYTES).ok()??;
    Some(String::from_utf8_lossy(&bytes).trim_end().to_owned())
}

impl Repository {
    /// Those that git would consider from `path` upward, the last being the one that it takes. It
    /// passes over a damaged one, so an empty `.git` cannot hide the repository above.
    pub(super) fn around(path: &Path) -> Vec<Self> {
        Self::below(&[], path)
    }

    /// The same for a search that does not go up into any of these folders.
    pub(super) fn below(ceilings: &[PathBuf], path: &Path) -> Vec<Self> {
        let (start, mut found) = (real_path(path), Vec::new());
        let is_open = |folder: &&Path| *folder == start || ceilings.iter().all(|it| it != folder);
        for folder in start.ancestors().take_while(is_open) {
            let inner = Self::open(&folder.join(".git"), Some(folder));
            let bare = || Self::open(folder, None).filter(Self::is_valid);
            found.extend(inner);
            if found.last().is_some_and(Self::is_valid) {
                break;
            } else if let Some(bare) = bare() {
                found.push(bare);
                break;
            }
        }
        found
    }

    /// The common folder of each one that git may take a remote's path for.
    pub(super) fn addressed(path: &Path) -> Vec<PathBuf> {
        let path: PathBuf = path.components().collect();
        let folders = [path.with_added_extension("git"), path];
        let entries = folders.into_iter().flat_map(|it| [it.join(".git"), it]);
        let found = entries.filter_map(|it| Self::open(&it, None));
        found.map(|it| it.common).collect()
    }

    pub(super) fn open(entry: &Path, top: Option<&Path>) -> Option<Self> {
        let git_dir = if fs::metadata(entry).ok()?.is_dir() {
            entry.to_owned()
        } else {
            entry
                .with_file_name("")
                .join(read(entry)?.strip_prefix("gitdir: ")?)
        };
        let common = git_dir.join(read(&git_dir.join("commondir")).unwrap_or_default());
        Some(Self {
            entry: entry.to_owned(),
            git_dir: real_path(&git_dir),
            common: real_path(&common),
            top: top.map(Path::to_owned),
        })
    }

    pub(super) fn is_valid(&self) -> bool {
        let is_head = |text: String| match text.strip_prefix("ref:") {
            Some(name) => name.trim_start().starts_with("refs/"),
            None => text.len() >= 40 && text.bytes().all(|it| it.is_ascii_hexdigit()),
        };
        read(&self.git_dir.join("HEAD")).is_some_and(is_head)
            && ["objects", "refs"]
                .iter()
                .all(|it| self.common.join(it).is_dir())
    }

    pub(super) fn work_tree(&self) -> Option<PathBuf> {
        let files = [
            self.common.join("config"),
            self.git_dir.join("config.worktree"),
        ];
        let text = files.map(|it| read(&it).unwrap_or_default()).join("\n");
        let is_bare = config::values(&text, "bare").last() == Some("true");
        match config::values(&text, "worktree").last() {
            Some(tree) => Some(self.git_dir.join(tree)),
            // A bare repository can have linked worktrees.
            None => self
                .top
                .clone()
                .filter(|_| !is_bare || self.git_dir != self.common),
        }
    }

    /// What a link could lend it from another repository.
    pub(super) fn parts(&self) -> impl Iterator<Item = PathBuf> {
        let shared = ["refs", "config", "packed-refs"].map(|it| self.common.join(it));
        let parts = shared.into_iter().chain([self.git_dir.join("index")]);
        parts.filter(|it| it.is_symlink())
    }
}
