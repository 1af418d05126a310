//! A settings file on disk, which is replaced in one step or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::format::Settings;
use crate::places;

const MAX_BYTES: u64 = 16 << 20;
const MAX_LINKS: usize = 40;
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(crate) struct SettingsFile {
    pub(crate) path: PathBuf,
    /// Without a byte-order mark. A missing or blank file reads as an empty object.
    pub(crate) json: String,
    pub(crate) settings: Settings,
    has_mark: bool,
}

impl SettingsFile {
    /// An error names the file, and is safe to print.
    pub(crate) fn read(path: &Path) -> io::Result<Self> {
        Self::parse(path).map_err(places::at(path))
    }

    fn parse(path: &Path) -> io::Result<Self> {
        let text = String::from_utf8(places::read(path, MAX_BYTES)?.unwrap_or_default())
            .map_err(|_| io::Error::other("it is not UTF-8; save it in that encoding"))?;
        let json = match text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&text) {
            blank if blank.trim_ascii().is_empty() => "{}\n",
            json => json,
        };
        Ok(Self {
            path: path.to_owned(),
            json: json.to_owned(),
            settings: Settings::parse(json)?,
            has_mark: text.starts_with(BYTE_ORDER_MARK),
        })
    }

    /// Keeps the file's owner, permissions and byte-order mark, and any link that leads to it.
    pub(crate) fn write(&self, json: &str) -> io::Result<()> {
        let target = self.target()?;
        let folder = target.parent().ok_or(io::ErrorKind::InvalidInput)?;
        let old = self.writable()?;
        fs::create_dir_all(folder)?;

        let mut new = tempfile::Builder::new()
            .prefix(".shellgate-")
            .make_in(folder, |path| File::create_new(path))?;
        // Before the text goes in, as settings can hold keys.
        if let Some(old) = old {
            keep_owner(new.as_file(), &old)?;
            new.as_file().set_permissions(old.permissions())?;
        }
        let mark = if self.has_mark { BYTE_ORDER_MARK } else { "" };
        new.write_all([mark, json].concat().as_bytes())?;
        new.as_file().sync_all()?;
        new.persist(target)?;
        Ok(())
    }

    /// Removes the file, and the `.claude` folder around it if that is then empty.
    pub(crate) fn remove(&self) -> io::Result<()> {
        self.writable()?;
        fs::remove_file(&self.path)?;
        let folder = self.path.parent().filter(|it| it.ends_with(".claude"));
        _ = folder.map(fs::remove_dir);
        Ok(())
    }

    /// A rename would replace a read-only file without a word.
    fn writable(&self) -> io::Result<Option<Metadata>> {
        match fs::metadata(&self.path) {
            Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
            old => Ok(old.ok()),
        }
    }

    /// Where links lead, even if no file is there yet.
    fn target(&self) -> io::Result<PathBuf> {
        let mut path = self.path.clone();
        for _ in 0..MAX_LINKS {
            let Ok(next) = fs::read_link(&path) else {
                return Ok(path);
            };
            path.pop();
            path.push(next);
        }
        Err(io::Error::other("its links form a loop"))
    }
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
