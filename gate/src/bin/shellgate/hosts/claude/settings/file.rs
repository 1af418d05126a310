//! A settings file on disk, which is replaced in one step or not at all.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::format::Settings;
use crate::{places, replace};

const MAX_BYTES: u64 = 16 << 20;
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
        let mark = if self.has_mark { BYTE_ORDER_MARK } else { "" };
        replace::file(&self.path, [mark, json].concat().as_bytes())
    }

    /// Removes the file, and the `.claude` folder around it if that is then empty.
    pub(crate) fn remove(&self) -> io::Result<()> {
        replace::writable(&self.path)?;
        fs::remove_file(&self.path)?;
        let folder = self.path.parent().filter(|it| it.ends_with(".claude"));
        _ = folder.map(fs::remove_dir);
        Ok(())
    }
}
