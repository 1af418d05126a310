//! The log's two files. Nothing here may change a verdict, so nothing waits for another process,
//! and an entry that cannot be written is dropped.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Entry;
use crate::places;
pub(crate) use system::create_folder;

pub(crate) const STATE_VARIABLE: &str = "XDG_STATE_HOME";

pub(super) const CURRENT: &str = "denials.jsonl";
pub(super) const PREVIOUS: &str = "denials.1.jsonl";

/// At this size the current file takes the place of the previous one.
const FULL_BYTES: u64 = 512 << 10;

/// The room above that is for hooks that append while another one holds the lock.
pub(super) const MAX_BYTES: u64 = 2 * FULL_BYTES;

pub(crate) fn folder() -> io::Result<PathBuf> {
    let state = match places::folder_in(STATE_VARIABLE) {
        Some(state) => state,
        None => places::home()?.join(".local").join("state"),
    };
    Ok(state.join("shellgate"))
}

/// This blocks on a disk that does not answer, which no flag of `open` guards against.
pub(crate) fn append(entry: &Entry) -> io::Result<()> {
    append_in(&folder()?, entry)
}

pub(crate) fn append_in(folder: &Path, entry: &Entry) -> io::Result<()> {
    let mut line = serde_json::to_vec(entry)?;
    line.push(b'\n');

    // Once created, it would pass for the user's home, with no policy in it.
    if places::is_altered(folder) {
        return Err(io::ErrorKind::NotFound.into());
    }
    create_folder(folder)?;
    let path = folder.join(CURRENT);
    let mut file = open(&path)?;
    if file.metadata()?.len() >= FULL_BYTES {
        // Another hook may have moved this file since we opened it, hence the second look.
        if file.try_lock().is_ok() && fs::metadata(&path).is_ok_and(|it| it.len() >= FULL_BYTES) {
            fs::rename(&path, folder.join(PREVIOUS))?;
        }
        file = open(&path)?;
    }
    if file.metadata()?.len() + line.len() as u64 > MAX_BYTES || !system::may_write(MAX_BYTES) {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    // The system does not mix one write in append mode with another's.
    file.write(&line).map(drop)
}

fn open(path: &Path) -> io::Result<File> {
    // Windows cannot lock a file that is open for appending alone.
    system::open(File::options().read(true).append(true).create(true), path)
}

/// Commands can hold secrets, so the folder and the file are for their owner alone.
#[cfg(unix)]
mod system {
    use std::fs::{self, DirBuilder, File, OpenOptions, Permissions};
    use std::io;
    use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
    use std::path::Path;

    use rustix::fs::OFlags;
    use rustix::process::{Resource, getrlimit};

    pub(crate) fn create_folder(path: &Path) -> io::Result<()> {
        DirBuilder::new().recursive(true).mode(0o700).create(path)?;
        let mode = fs::metadata(path)?.permissions().mode();
        if mode & 0o077 != 0 {
            fs::set_permissions(path, Permissions::from_mode(mode & 0o700))?;
        }
        Ok(())
    }

    pub(super) fn open(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
        // A FIFO would make us wait, and a link would put the agent's text into some other file.
        let flags = (OFlags::NONBLOCK | OFlags::NOFOLLOW).bits().cast_signed();
        let file = options.mode(0o600).custom_flags(flags).open(path)?;
        if !file.metadata()?.is_file() {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        file.set_permissions(Permissions::from_mode(0o600))?;
        Ok(file)
    }

    /// A write past `ulimit -f` kills the process, and the exit status would be lost with it.
    pub(super) fn may_write(bytes: u64) -> bool {
        let limit = getrlimit(Resource::Fsize).current;
        limit.is_none_or(|limit| limit >= bytes)
    }
}

/// On Windows, what lies in the user's profile inherits its privacy.
#[cfg(not(unix))]
mod system {
    use std::fs::{self, File, OpenOptions};
    use std::io;
    use std::path::Path;

    pub(crate) fn create_folder(path: &Path) -> io::Result<()> {
        fs::create_dir_all(path)
    }

    pub(super) fn open(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
        options.open(path)
    }

    pub(super) fn may_write(_bytes: u64) -> bool {
        true
    }
}
