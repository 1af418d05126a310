//! Finds and opens the files behind a path.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::iter;
use std::path::Path;

use walkdir::WalkDir;

use super::stream::JsonLines;
use super::zstd::Frames;
use super::{Format, Item};

/// What some files yield.
pub type Items<T> = Box<dyn Iterator<Item = Item<T>> + Send>;

/// Reads the bytes of a file, with `name` as its path.
#[must_use]
pub fn parse<F: Format>(name: &str, bytes: &[u8]) -> Vec<Item<F::Value>> {
    JsonLines::<_, F>::new(Path::new(name).into(), bytes).collect()
}

/// Streams a file, which may be a pipe, or every file of the format under a folder, sorted by name.
#[must_use]
pub fn read<F: Format>(path: &Path) -> Items<F::Value> {
    read_each(path, F::ENDINGS, read_file::<F>)
}

pub(in crate::transcripts) fn read_each<T: Send + 'static>(
    path: &Path,
    endings: &'static [&str],
    read_file: fn(&Path) -> Items<T>,
) -> Items<T> {
    if !path.is_dir() {
        return read_file(path);
    }
    let mut files = files_under(path, endings).peekable();
    if files.peek().is_none() {
        let cause = format!("a folder without any *{} file", endings.join(" or *"));
        return unusable(path, cause);
    }
    let folder = path.to_owned();
    Box::new(files.flat_map(move |file| match file {
        Ok(file) => read_file(file.path()),
        Err(error) => {
            let cause = error.io_error().map_or(error.to_string(), cannot_be_read);
            unusable(error.path().unwrap_or(&folder), cause)
        }
    }))
}

/// Links to folders are not followed, so none can loop. A pipe is left out, as it might never end,
/// but a broken link stays in, to be reported.
pub(in crate::transcripts) fn files_under(
    folder: &Path,
    endings: &'static [&str],
) -> impl Iterator<Item = walkdir::Result<walkdir::DirEntry>> + use<> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        endings.iter().any(|ending| name.ends_with(ending))
            && entry.path().metadata().map_or(true, |it| it.is_file())
    };
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    entries.filter(move |entry| entry.as_ref().map_or(true, is_wanted))
}

pub(in crate::transcripts) fn read_file<F: Format>(path: &Path) -> Items<F::Value> {
    match open(path) {
        Ok(reader) => Box::new(JsonLines::<_, F>::new(path.into(), reader)),
        Err(error) => unusable(path, cannot_be_read(&error)),
    }
}

pub(in crate::transcripts) fn open(path: &Path) -> io::Result<Box<dyn BufRead + Send>> {
    let file = BufReader::new(File::open(path)?);
    let extension = path.extension().unwrap_or_default();
    Ok(if extension.eq_ignore_ascii_case("zst") {
        Box::new(BufReader::new(Frames::new(file)))
    } else {
        Box::new(file)
    })
}

fn cannot_be_read(error: &io::Error) -> String {
    format!("cannot be read: {error}")
}

fn unusable<T: Send + 'static>(path: &Path, cause: String) -> Items<T> {
    Box::new(iter::once(Item::UnusableFile(path.into(), cause)))
}
