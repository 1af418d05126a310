//! Reads files of JSON Lines that other programs wrote, and treats damage as data. The lab's case
//! files are a second [`Format`].

mod record;
mod sources;
mod stream;
mod zstd;

use std::path::Path;
use std::sync::Arc;

pub use record::Record;
pub use sources::{Items, parse, read};
pub(super) use sources::{files_under, open, read_each, read_file};
pub(super) use stream::{SQLITE_HEADER, content};

/// What the records of one kind of file mean. Each file gets a fresh value.
pub trait Format: Default + Send + 'static {
    /// What a record may hold.
    type Value: Send;

    /// What a file of this format is, as in "not a case file".
    const NAME: &str;

    /// How the names of such files in a folder end.
    const ENDINGS: &[&str];

    /// The value for the file at `path`, for a format to which that tells something.
    #[must_use]
    fn of_file(_path: &Path) -> Self {
        Self::default()
    }

    /// Reads the next record of the file.
    fn read(&mut self, record: &Record<'_>) -> Reading<Self::Value>;
}

/// What a format makes of a record.
pub enum Reading<T> {
    /// A record of this format: each of its values, or why that one cannot be read.
    Own(Vec<Result<T, String>>),
    /// A record of the named other format.
    Foreign(String),
    /// Skipped, since formats gain records.
    Unknown,
}

/// A value, or the reason why some input gave none. A cause may hold any text from the file.
#[derive(Debug)]
pub enum Item<T> {
    /// A value, and the line that holds it.
    Value(Line, T),
    /// A line that could not be used, and why. Reading goes on after it.
    DamagedLine(Line, String),
    /// A file or folder that cannot be read or is in another format. It yields nothing else.
    UnusableFile(Arc<Path>, String),
}

/// A line of a file.
#[derive(Clone, Debug)]
pub struct Line {
    /// The file.
    pub path: Arc<Path>,
    /// Counted from 1.
    pub number: u64,
}
