//! What reading a file yields.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};

use crate::{Case, Place};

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
