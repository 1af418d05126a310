//! Where commits are built. From one to the next the folders stay, and unchanged files keep their
//! times, so that an incremental compiler redoes only what the commit changed.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use walkdir::WalkDir;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::cache;
use crate::gates::Repository;

/// How many of its last lines explain a failed build.
const LOG_LINES: usize = 4;

/// One run has the sole use of it. Another beside it gets its own.
pub(super) struct BuildFolder {
    command: String,
    folder: PathBuf,
    lock: File,
}

impl BuildFolder {
    pub(super) fn open(repository: &Repository, command: &str) -> Result<Self> {
        let place = repository.git_folder().as_os_str().as_encoded_bytes();
        let key = xxh3_64_with_seed(command.as_bytes(), xxh3_64(place));
        let (folder, lock) = cache::first_free(format!("history/{key:016x}"), "cache")?;
        Ok(Self {
            command: command.to_owned(),
            folder,
            lock,
        })
    }

    pub(super) fn tree(&self) -> PathBuf {
        self.folder.join("tree")
    }

    /// Replaces the tree as a whole, so that nothing of an earlier build can pass for this commit's.
    pub(super) fn lay_out(&self, repository: &Repository, commit: &str) -> Result<()> {
        let (tree, next) = (self.tree(), self.folder.join("next"));
        let replace = || -> Result<()> {
            remove(&next)?;
            fs::create_dir(&next)?;
            repository.export(commit, &next)?;
            keep_times(&tree, &next)?;
            remove(&tree)?;
            Ok(fs::rename(&next, &tree)?)
        };
        replace().with_context(|| format!("cannot lay it out in {}", self.folder.display()))
    }

    /// Why the tree does not build, if it does not.
    pub(super) fn build(&self) -> Result<Option<String>> {
        let (tree, cache) = (self.tree(), self.folder.join("cache"));
        let mut log = tempfile::tempfile()?;
        let status = Command::new("/bin/sh")
            .args(["-c", &self.command])
            .current_dir(&tree)
            .env("BUILD_CACHE", &cache)
            .env_remove("GIT_DIR")
            // The file is empty. Through it, a build that outlives a killed lab keeps the lock.
            .stdin(self.lock.try_clone()?)
            .stdout(log.try_clone()?)
            .stderr(log.try_clone()?)
            .status()
            .context("cannot start a shell for the build")?;
        // A signal says nothing about the commit.
        let code = status.code().context("the build was killed by a signal")?;
        if code == 0 {
            return Ok(None);
        }

        let mut bytes = Vec::new();
        log.rewind()?;
        log.read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes)
            .replace(&*tree.to_string_lossy(), ".")
            .replace(&*cache.to_string_lossy(), "$BUILD_CACHE");
        let mut lines: Vec<_> = text.trim().lines().rev().take(LOG_LINES).collect();
        lines.reverse();
        let cause = format!("the build exited with {code}. {}", lines.join("\n"));
        Ok(Some(cause.trim_end().to_owned()))
    }
}

impl Drop for BuildFolder {
    /// A compiler's daemon may still have the file open.
    fn drop(&mut self) {
        _ = self.lock.unlock();
    }
}

/// A folder that does not exist counts as removed.
fn remove(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

/// Gives each file in `new` the time of its twin in `old`, if it has one.
fn keep_times(old: &Path, new: &Path) -> Result<()> {
    let mut twins = Vec::new();
    for entry in WalkDir::new(new) {
        let entry = entry?;
        let (path, before) = (entry.path(), old.join(entry.path().strip_prefix(new)?));
        // A compiler would take an old file behind a changed link for one that it has built.
        if fs::read_link(path).ok() != fs::read_link(&before).ok() {
            return Ok(());
        }
        if entry.file_type().is_file()
            && before.is_file()
            && fs::read(&before).ok() == Some(fs::read(path)?)
        {
            twins.push((entry.into_path(), before.metadata()?.modified()?));
        }
    }
    for (path, time) in twins {
        File::open(path)?.set_modified(time)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn only_unchanged_files_keep_their_times_and_none_if_a_link_changes() {
        for (link, expected) in [("same", [true, false]), ("edited", [false, false])] {
            let [old, new] = [("before", "same"), ("after", link)].map(|(text, target)| {
                let tree = tempfile::tempdir().unwrap();
                fs::write(tree.path().join("same"), "text").unwrap();
                fs::write(tree.path().join("edited"), text).unwrap();
                symlink(target, tree.path().join("link")).unwrap();
                tree
            });
            let names = ["same", "edited"];
            for name in names {
                let file = File::open(old.path().join(name)).unwrap();
                file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
            }
            keep_times(old.path(), new.path()).unwrap();
            let time = |name| new.path().join(name).metadata().unwrap().modified();
            let kept = names.map(|name| time(name).unwrap() == SystemTime::UNIX_EPOCH);
            assert_eq!(kept, expected, "{link}");
        }
    }
}
