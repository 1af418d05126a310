//! The real files and folders, as the gate may see them.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{env, fs};

use shellgate::{Entry, Files};

#[derive(Debug)]
pub(crate) struct Machine {
    working_folder: String,
}

impl Machine {
    /// The machine as a command sees it that starts in `folder`, or else where this process is.
    pub(crate) fn at(folder: Option<&str>) -> io::Result<Self> {
        let folder = std::path::absolute(folder.unwrap_or("."))?;
        let real = fs::canonicalize(&folder).unwrap_or(folder);
        Ok(Self {
            working_folder: with_slashes(&real),
        })
    }
}

fn with_slashes(path: &Path) -> String {
    let path = path
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/");
    // Windows puts this before a real path.
    path.strip_prefix("//?/").unwrap_or(&path).to_owned()
}

impl Files for Machine {
    fn working_folder(&self) -> String {
        self.working_folder.clone()
    }

    fn folder_in(&self, variable: &str) -> Option<String> {
        let folder = match variable {
            "HOME" => env::home_dir(),
            _ => env::var_os(variable).map(PathBuf::from),
        };
        folder
            .filter(|it| it.is_absolute())
            .map(|it| with_slashes(&it))
    }

    fn find(&self, path: &str) -> Option<Entry> {
        let kind = if fs::metadata(path).ok()?.is_dir() {
            Entry::Folder
        } else {
            Entry::File
        };
        Some(kind(with_slashes(&fs::canonicalize(path).ok()?)))
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        // Opening a FIFO waits for a writer.
        let metadata = fs::metadata(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotADirectory => io::ErrorKind::NotFound.into(),
            _ => error,
        })?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        // The kernel's own files claim to be empty, and reading some of them waits as well.
        let mut bytes = Vec::new();
        fs::File::open(path)?
            .take(metadata.len().min(limit as u64))
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn list(&self, folder: &str, limit: usize) -> Vec<String> {
        let entries = fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .take(limit);
        let mut names: Vec<String> = entries
            .map(|it| it.file_name().to_string_lossy().into_owned())
            .collect();
        names.sort();
        names
    }
}
