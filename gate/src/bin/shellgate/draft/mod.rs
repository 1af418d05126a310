//! A policy file with patterns added in memory, so that it can be tried before it is saved.

mod edit;
mod overlay;

use std::io;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use shellgate::{Files, Policy};

use crate::arguments::Rule;
use crate::message::escape;
use crate::places;
use overlay::Overlay;

/// More than a policy may have, which the loader then says.
pub(crate) const MAX_BYTES: u64 = 1 << 20;

pub(crate) struct Draft {
    path: PathBuf,
    text: String,
    encoding: &'static Encoding,
    has_mark: bool,
}

impl Draft {
    /// A file at `path` that holds only this preset.
    pub(crate) fn of_preset(path: &Path, preset: &str) -> Self {
        Self {
            path: path.to_owned(),
            text: format!("preset = \"{preset}\"\n"),
            encoding: UTF_8,
            has_mark: false,
        }
    }

    /// A missing file reads as an empty one. Errors here and below are safe to print.
    pub(crate) fn read(path: &Path) -> io::Result<Self> {
        let bytes = places::read(path, MAX_BYTES).map_err(places::at(path))?;
        Self::of(path, &bytes.unwrap_or_default())
    }

    /// The file at `path`, if it held `bytes`.
    pub(crate) fn of(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        // Windows PowerShell writes UTF-16, which the decoder knows by its byte-order mark.
        let (text, encoding, is_damaged) = UTF_8.decode(bytes);
        if is_damaged {
            let error = io::Error::other("it is not UTF-8; save it in that encoding");
            return Err(places::at(path)(error));
        }
        Ok(Self {
            path: path.to_owned(),
            text: text.into_owned(),
            encoding,
            has_mark: Encoding::for_bom(bytes).is_some(),
        })
    }

    /// Adds to `allow` under `[commands]`. Returns whether the pattern is new there.
    pub(crate) fn allow(&mut self, pattern: &str) -> io::Result<bool> {
        let edited = edit::with_allowed(&self.text, pattern).map_err(places::at(&self.path))?;
        Ok(edited.map(|text| self.text = text).is_some())
    }

    /// The policy that would be in force among `files` once this is saved.
    pub(crate) fn load(&self, files: &dyn Files) -> io::Result<Policy> {
        let policy = Some(places::utf8("the policy", &self.path)?.to_owned());
        Rule { policy }.load(&self.over(files))
    }

    /// The same after [`Self::allow`], when only the new pattern can be at fault.
    pub(crate) fn load_with_new_pattern(&self, files: &dyn Files) -> io::Result<Policy> {
        let path = places::utf8("the policy", &self.path)?;
        Policy::load(Some(path), &self.over(files)).map_err(|error| {
            // The line that it names is in no file yet.
            let error = error.to_string();
            let named = path.replace(std::path::MAIN_SEPARATOR, "/");
            let problem = error
                .strip_prefix(&named)
                .and_then(|it| it.split_once(": "));
            io::Error::other(escape(problem.map_or(&error, |(_, problem)| problem)))
        })
    }

    fn over<'a>(&'a self, files: &'a dyn Files) -> Overlay<'a> {
        Overlay {
            files,
            path: &self.path,
            content: self.bytes(),
        }
    }

    /// In the file's own encoding. The library writes no UTF-16.
    pub(crate) fn bytes(&self) -> Vec<u8> {
        let text = [if self.has_mark { "\u{feff}" } else { "" }, &self.text].concat();
        if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.into_bytes()
        }
    }
}
