//! The folder in the user's cache where mutants are made: a copy of the sources, and a build of it
//! that stays warm from run to run.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::sources::Sources;
use crate::cache;

/// What the plugin's tests need and git ignores.
const TOOLS: &str = ".tools";

pub(super) struct WorkingCopy {
    folder: PathBuf,
    lock: File,
}

impl WorkingCopy {
    /// Takes the first working copy that no other run is using, and brings it up to date.
    pub(super) fn open(sources: &Sources) -> Result<Self> {
        let (folder, lock) = cache::first_free("mutants", "tree")?;
        let copy = Self { folder, lock };
        let copied = copy.copy(sources);
        copied.with_context(|| format!("cannot copy the sources to {}", copy.folder.display()))?;
        Ok(copy)
    }

    /// Writes only what differs, since cargo goes by a file's time. That also undoes the mutant
    /// that a killed run has left.
    fn copy(&self, sources: &Sources) -> Result<()> {
        let tree = self.tree();
        for entry in WalkDir::new(&tree).min_depth(1).contents_first(true) {
            let entry = entry?;
            let path = entry.path();
            if entry.file_type().is_dir() {
                // Only an empty folder is to go.
                _ = fs::remove_dir(path);
                continue;
            }
            let source = sources.files().get(path.strip_prefix(&tree)?);
            if source.is_none_or(|source| !fs::read(path).is_ok_and(|it| it == source.content)) {
                fs::remove_file(path)?;
            }
        }
        for (name, source) in sources.files() {
            let path = tree.join(name);
            if !path.exists() {
                fs::create_dir_all(path.parent().unwrap_or(&tree))?;
                fs::write(&path, &source.content)?;
            }
            fs::set_permissions(&path, source.permissions.clone())?;
        }
        Ok(symlink(sources.root().join(TOOLS), tree.join(TOOLS))?)
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(super) fn tree(&self) -> PathBuf {
        self.folder.join("tree")
    }

    /// A child that has this open keeps the working copy taken, even if the lab is killed.
    pub(super) fn share_lock(&self) -> Result<File> {
        Ok(self.lock.try_clone()?)
    }
}
