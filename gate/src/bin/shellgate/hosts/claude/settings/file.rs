//! A settings file as bytes, and whether Claude Code would load it.

use std::io;
use std::path::{Path, PathBuf};

use super::format::Settings;
use super::validity;
use crate::places;

/// More than Claude Code loads, so that `uninstall` still works on such a file.
pub(crate) const MAX_BYTES: u64 = 16 << 20;
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(crate) struct SettingsFile {
    pub(crate) path: PathBuf,
    /// Without a byte-order mark. A missing or blank file reads as an empty object.
    pub(crate) json: String,
    pub(crate) settings: Settings,
    has_mark: bool,
    size: usize,
}

impl SettingsFile {
    /// An error names the file, and is safe to print.
    pub(crate) fn read(path: &Path) -> io::Result<Self> {
        let bytes = places::read(path, MAX_BYTES).map_err(places::at(path))?;
        Self::of(path, &bytes.unwrap_or_default())
    }

    /// The file at `path`, if it held `bytes`.
    pub(crate) fn of(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        Self::parse(path, bytes).map_err(places::at(path))
    }

    fn parse(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let text = str::from_utf8(bytes)
            .map_err(|_| io::Error::other("it is not UTF-8; save it in that encoding"))?;
        let json = match text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text) {
            blank if blank.trim_ascii().is_empty() => "{}\n",
            json => json,
        };
        Ok(Self {
            path: path.to_owned(),
            json: json.to_owned(),
            settings: Settings::parse(json)?,
            has_mark: text.starts_with(BYTE_ORDER_MARK),
            size: bytes.len(),
        })
    }

    /// The bytes that hold `json`, with this file's byte-order mark.
    pub(crate) fn encode(&self, json: &str) -> Vec<u8> {
        let mark = if self.has_mark { BYTE_ORDER_MARK } else { "" };
        [mark, json].concat().into_bytes()
    }

    /// Why Claude Code would ignore all of it, as a user's or a project's settings.
    pub(crate) fn flaws(&self) -> Vec<String> {
        validity::flaws(&self.settings.all, self.size)
    }

    /// The same for managed settings and a plugin's hooks, where a wrong value elsewhere is skipped.
    pub(crate) fn flaws_of_hooks(&self) -> Vec<String> {
        validity::flaws_of_hooks(&self.settings.all, self.size)
    }
}
