//! Where the lab keeps what it can make again.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use shellgate_oracles::{AnswerCache, Sandbox};

pub(crate) fn folder() -> Result<PathBuf> {
    let caches = dirs::cache_dir().context("there is no folder for caches")?;
    Ok(caches.join("shellgate-lab"))
}

/// What the real shells said in earlier runs.
pub(crate) fn answers(sandbox: &Sandbox) -> Result<Arc<AnswerCache>> {
    Ok(AnswerCache::open(&folder()?.join("answers"), sandbox)?.into())
}

/// The first numbered folder under `row` that no other run is using, with a folder `inner` in it.
/// It is this run's for as long as the returned file is open.
pub(crate) fn first_free(row: impl AsRef<Path>, inner: &str) -> Result<(PathBuf, File)> {
    let row = folder()?.join(row);
    let mut number = 0_u32;
    let mut claim = || loop {
        number += 1;
        let folder = row.join(number.to_string());
        fs::create_dir_all(folder.join(inner))?;
        let mut options = File::options();
        let lock = options
            .read(true)
            .append(true)
            .create(true)
            .open(folder.join("lock"))?;
        match lock.try_lock() {
            Ok(()) => return Ok((folder.canonicalize()?, lock)),
            Err(TryLockError::WouldBlock) => {}
            Err(TryLockError::Error(error)) => return Err(error),
        }
    };
    claim().with_context(|| format!("cannot write to {}", row.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_in_use_is_passed_over() {
        let row = tempfile::tempdir().unwrap();
        let claim = || first_free(&row, "inner").unwrap();
        let (first, lock) = claim();
        assert_ne!(claim().0, first);
        lock.unlock().unwrap();
        assert_eq!(claim().0, first);
    }
}
