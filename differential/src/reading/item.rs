//! What reading a file yields.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use shellgate::transcripts::Call;
use shellgate::transcripts::json_lines::{self, Line};
use shellgate_cases::{Case, Origin, Place, Shell};

use super::case_file::Entry;

/// A case, or the reason why some input gave none. A cause may hold any text from the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    /// A command to be judged.
    Case(Case),
    /// A line that could not be used. Reading goes on after it.
    DamagedLine {
        /// The line.
        place: Place,
        /// What is wrong with it.
        cause: String,
    },
    /// A file that cannot be read, or is in another format. It yields nothing else.
    UnusableFile {
        /// The file, or a folder.
        path: Arc<Path>,
        /// What is wrong with it.
        cause: String,
    },
}

impl Item {
    pub(super) fn written(item: json_lines::Item<Entry>) -> Self {
        Self::of(item, Entry::at)
    }

    pub(super) fn logged(item: json_lines::Item<Call>) -> Self {
        Self::of(item, |call, place| {
            let shell = match call.shell {
                shellgate::Shell::PowerShell => Shell::PowerShell,
                _ => Shell::Bash,
            };
            Case::new(shell, call.command, Origin::Recorded(place))
        })
    }

    fn of<T>(item: json_lines::Item<T>, convert: fn(T, Place) -> Case) -> Self {
        let place = |Line { path, number }| Place { path, line: number };
        match item {
            json_lines::Item::Value(line, value) => Self::Case(convert(value, place(line))),
            json_lines::Item::DamagedLine(line, cause) => Self::DamagedLine {
                place: place(line),
                cause,
            },
            json_lines::Item::UnusableFile(path, cause) => Self::UnusableFile { path, cause },
        }
    }

    /// # Errors
    ///
    /// If it is no case, with the place and the cause.
    pub fn into_case(self) -> Result<Case> {
        match self {
            Self::Case(case) => Ok(case),
            Self::DamagedLine { place, cause } => bail!("{place}: {cause}"),
            Self::UnusableFile { path, cause } => bail!("{}: {cause}", path.display()),
        }
    }
}
