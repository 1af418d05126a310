//! Replaces one of the user's files in one step, or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::places;

const MAX_LINKS: usize = 40;
const MAX_ATTEMPTS: usize = 5;

/// Gives the file the content that `change` makes of its present one, and returns what else that
/// found. `None` stands for no file on both sides, and the same content leaves the file untouched.
///
/// If the file changes meanwhile, `change` is called again, so it must do nothing but compute. Its
/// errors come back as they are. All others name the file, and are safe to print.
pub(crate) fn edit<T>(
    path: &Path,
    limit: u64,
    mut change: impl FnMut(Option<&[u8]>) -> io::Result<(Option<Vec<u8>>, T)>,
) -> io::Result<T> {
    let mut held = None;
    for _ in 0..MAX_ATTEMPTS {
        let old = places::read(path, limit).map_err(places::at(path))?;
        let (new, found) = change(old.as_deref())?;
        if new == old {
            return Ok(found);
        }
        // Not before now, as it makes the folder.
        held.get_or_insert_with(|| lock(path));
        if swap(path, limit, old.as_deref(), new.as_deref()).map_err(places::at(path))? {
            return Ok(found);
        }
    }
    let error = io::Error::other("another program keeps changing it");
    Err(places::at(path)(error))
}

/// Returns whether the file still held `old`. Other programs know nothing of our lock, so the slow
/// work comes first, and only the rename follows the comparison.
fn swap(path: &Path, limit: u64, old: Option<&[u8]>, new: Option<&[u8]>) -> io::Result<bool> {
    writable(path)?;
    let staged = new.map(|it| stage(path, it)).transpose()?;
    if places::read(path, limit)?.as_deref() != old {
        return Ok(false);
    }
    match staged {
        Some((new, target)) => system::rename(new, &target)?,
        None => fs::remove_file(path)?,
    }
    Ok(true)
}

/// A new file with the old one's owner and permissions, and where it must go for links to hold.
fn stage(path: &Path, content: &[u8]) -> io::Result<(NamedTempFile, PathBuf)> {
    let target = target(path)?;
    let folder = target.parent().ok_or(io::ErrorKind::InvalidInput)?;
    let old = writable(path)?;
    fs::create_dir_all(folder)?;

    let mut new = tempfile::Builder::new()
        .prefix(".shellgate-")
        .make_in(folder, |path| File::create_new(path))?;
    // Before the text goes in, as settings can hold keys.
    if let Some(old) = old {
        system::keep_owner(new.as_file(), &old)?;
        new.as_file().set_permissions(old.permissions())?;
    }
    new.write_all(content)?;
    new.as_file().sync_all()?;
    Ok((new, target))
}

/// Keeps our other processes from the file until it is dropped. The lock is for the folder, since
/// the file gets replaced. Where the system refuses it, there is none.
fn lock(path: &Path) -> Option<File> {
    let target = target(path).ok()?;
    fs::create_dir_all(target.parent()?).ok()?;
    system::lock(target.parent()?).ok()
}

/// A rename would replace a read-only file without a word.
fn writable(path: &Path) -> io::Result<Option<Metadata>> {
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

#[cfg(unix)]
mod system {
    use std::os::unix::fs::{MetadataExt, fchown};

    use super::{File, Metadata, NamedTempFile, Path, io};

    pub(super) fn lock(folder: &Path) -> io::Result<File> {
        let folder = File::open(folder)?;
        folder.lock().map(|()| folder)
    }

    pub(super) fn rename(new: NamedTempFile, target: &Path) -> io::Result<()> {
        Ok(new.persist(target).map(drop)?)
    }

    /// Under `sudo` the new file would be root's.
    pub(super) fn keep_owner(new: &File, old: &Metadata) -> io::Result<()> {
        let made = new.metadata()?;
        if (made.uid(), made.gid()) == (old.uid(), old.gid()) {
            return Ok(());
        }
        fchown(new, Some(old.uid()), Some(old.gid()))
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::fs::OpenOptionsExt;
    use std::time::Duration;
    use std::{fs, thread};

    use super::{File, Metadata, NamedTempFile, Path, io};

    /// Windows refuses what collides with another process's open file, and has no way to wait.
    fn patiently<T>(attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
        const PAUSE: Duration = Duration::from_millis(20);
        const MAX_PAUSES: usize = 250;
        let mut tries = (0..MAX_PAUSES).map(|_| attempt().inspect_err(|_| thread::sleep(PAUSE)));
        tries.find(Result::is_ok).unwrap_or_else(&attempt)
    }

    /// A folder cannot be locked, so this is a file that nobody else can open, and that goes with us.
    pub(super) fn lock(folder: &Path) -> io::Result<File> {
        const DELETE_ON_CLOSE: u32 = 0x0400_0000;
        let mut options = File::options();
        options.write(true).create(true);
        options.share_mode(0).custom_flags(DELETE_ON_CLOSE);
        patiently(|| options.open(folder.join(".shellgate-lock")))
    }

    pub(super) fn rename(new: NamedTempFile, target: &Path) -> io::Result<()> {
        let new = new.into_temp_path();
        patiently(|| fs::rename(&new, target))
    }

    /// A new file gets the rights of its folder.
    #[expect(clippy::unnecessary_wraps, reason = "it can fail on Unix")]
    pub(super) fn keep_owner(_new: &File, _old: &Metadata) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMIT: u64 = 1 << 20;

    /// Runs `change` on a file that holds `start`, and that becomes each of `edits` in turn behind
    /// its back. Returns whether that succeeded, and the content at the end.
    fn check(
        start: Option<&str>,
        edits: &[Option<&str>],
        change: fn(&str) -> Option<String>,
    ) -> (bool, Option<String>) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let put = |content: Option<&str>| match content {
            Some(text) => fs::write(&path, text).unwrap(),
            None => _ = fs::remove_file(&path),
        };
        put(start);
        let mut edits = edits.iter();
        let result = edit(&path, LIMIT, |old| {
            if let Some(content) = edits.next() {
                put(*content);
            }
            let new = change(str::from_utf8(old.unwrap_or_default()).unwrap());
            Ok((new.map(Into::into), ()))
        });
        let end = fs::read_to_string(&path).ok();
        let files = fs::read_dir(folder.path()).unwrap().count();
        assert_eq!(files, usize::from(end.is_some()));
        (result.is_ok(), end)
    }

    #[test]
    fn an_edit_made_meanwhile_is_kept() {
        let add = |old: &str| Some(format!("{old}+"));
        let done = |text: &str| (true, Some(text.to_owned()));
        assert_eq!(check(Some("a"), &[Some("b")], add), done("b+"));
        assert_eq!(check(None, &[Some("b"), Some("c")], add), done("c+"));
        assert_eq!(check(Some("a"), &[None], add), done("+"));

        let remove = |old: &str| Some(old.replace('+', "")).filter(|it| !it.is_empty());
        assert_eq!(check(Some("+"), &[], remove), (true, None));
        assert_eq!(check(Some("+"), &[Some("b+")], remove), done("b"));
    }

    #[test]
    fn a_file_that_keeps_changing_is_left_to_its_writer() {
        let edits: [_; MAX_ATTEMPTS] = ["1", "2", "3", "4", "5"].map(Some);
        let outcome = check(None, &edits, |_| Some("ours".to_owned()));
        assert_eq!(outcome, (false, Some("5".to_owned())));
    }

    #[cfg(unix)]
    #[test]
    fn a_second_attempt_keeps_our_other_processes_out() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let is_locked = || File::open(folder.path()).unwrap().try_lock().is_err();
        let mut locked = Vec::new();
        let change = |_: Option<&[u8]>| {
            locked.push(is_locked());
            fs::write(&path, "theirs")?;
            Ok((Some(b"ours".to_vec()), ()))
        };
        edit(&path, LIMIT, change).unwrap();
        assert_eq!((locked, is_locked()), (vec![false, true], false));
    }
}
