//! Replaces one of the user's files in one step, or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const MAX_LINKS: usize = 40;

/// Keeps the file's owner and permissions, and any link that leads to it.
pub(crate) fn file(path: &Path, content: &[u8]) -> io::Result<()> {
    let target = target(path)?;
    let folder = target.parent().ok_or(io::ErrorKind::InvalidInput)?;
    let old = writable(path)?;
    fs::create_dir_all(folder)?;

    let mut new = tempfile::Builder::new()
        .prefix(".shellgate-")
        .make_in(folder, |path| File::create_new(path))?;
    // Before the text goes in, as settings can hold keys.
    if let Some(old) = old {
        keep_owner(new.as_file(), &old)?;
        new.as_file().set_permissions(old.permissions())?;
    }
    new.write_all(content)?;
    new.as_file().sync_all()?;
    new.persist(target)?;
    Ok(())
}

/// Keeps our other processes from the file until it is dropped. The lock is on the folder, since
/// the file gets replaced. Where a folder cannot be locked, as on Windows, there is none.
pub(crate) fn lock(path: &Path) -> Option<File> {
    let target = target(path).ok()?;
    fs::create_dir_all(target.parent()?).ok()?;
    let folder = File::open(target.parent()?).ok()?;
    folder.lock().ok().map(|()| folder)
}

/// A rename would replace a read-only file without a word.
pub(crate) fn writable(path: &Path) -> io::Result<Option<Metadata>> {
    match fs::metadata(path) {
        Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        old => Ok(old.ok()),
    }
}

/// Where links lead, even if no file is there yet.
fn target(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(next) = fs::read_link(&path) else {
            return Ok(path);
        };
        path.pop();
        path.push(next);
    }
    Err(io::Error::other("its links form a loop"))
}

/// Under `sudo` the new file would be root's.
#[cfg(unix)]
fn keep_owner(new: &File, old: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    let made = new.metadata()?;
    if (made.uid(), made.gid()) == (old.uid(), old.gid()) {
        return Ok(());
    }
    fchown(new, Some(old.uid()), Some(old.gid()))
}

#[cfg(not(unix))]
fn keep_owner(_new: &File, _old: &Metadata) -> io::Result<()> {
    Ok(())
}
