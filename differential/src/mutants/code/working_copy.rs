//! The folder in the user's cache where mutants are made: a copy of the sources, and a build of it
//! that stays warm from run to run.

use std::collections::HashMap;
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
        copy.update(sources, &HashMap::new())?;
        Ok(copy)
    }

    /// Makes the tree hold the sources, with the `mutated` texts in place of their originals.
    pub(super) fn update(&self, sources: &Sources, mutated: &HashMap<&Path, String>) -> Result<()> {
        let copied = self.copy(sources, mutated);
        copied.with_context(|| format!("cannot copy the sources to {}", self.folder.display()))
    }

    /// Writes only what differs, since cargo goes by a file's time.
    fn copy(&self, sources: &Sources, mutated: &HashMap<&Path, String>) -> Result<()> {
        let content = |name: &Path| match mutated.get(name) {
            Some(text) => Some(text.as_bytes()),
            None => sources.files().get(name).map(|it| it.content.as_slice()),
        };
        let tree = self.tree();
        for entry in WalkDir::new(&tree).min_depth(1).contents_first(true) {
            let entry = entry?;
            let path = entry.path();
            if entry.file_type().is_dir() {
                // Only an empty folder is to go.
                _ = fs::remove_dir(path);
                continue;
            }
            let wanted = content(path.strip_prefix(&tree)?);
            if wanted.is_none_or(|wanted| !fs::read(path).is_ok_and(|it| it == wanted)) {
                fs::remove_file(path)?;
            }
        }
        for (name, source) in sources.files() {
            let path = tree.join(name);
            if !path.exists() {
                fs::create_dir_all(path.parent().unwrap_or(&tree))?;
                fs::write(&path, content(name).unwrap_or_default())?;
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
