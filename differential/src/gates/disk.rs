//! The real disk, on which an exact comparison judges the cases that have no files of their own.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use shellgate::{Entry, Files};
use shellgate_cases::Case;

/// The working folder and the home that both gates share, since records hold paths.
#[derive(Clone, Debug)]
pub struct Disk {
    pub(super) folder: String,
    pub(super) home: String,
}

impl Disk {
    /// `home` is empty, and stands in for the folder if there is none.
    ///
    /// # Errors
    ///
    /// If either is no folder, or has a path that is not UTF-8.
    pub fn new(folder: Option<&Path>, home: &Path) -> Result<Self> {
        let real = |path: &Path| {
            ensure!(path.is_dir(), "{} is not a folder", path.display());
            let real = path.canonicalize()?.into_os_string().into_string().ok();
            real.with_context(|| format!("the path of {} is not UTF-8", path.display()))
        };
        Ok(Self {
            folder: real(folder.unwrap_or(home))?,
            home: real(home)?,
        })
    }

    pub(super) fn serves(&self, case: &Case) -> bool {
        self.folder != self.home && case.files.is_empty()
    }
}

fn names(folder: &str, limit: usize, keeps: fn(&fs::DirEntry) -> bool) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
    let mut names: Vec<String> = entries.filter(keeps).take(limit).map(name).collect();
    names.sort();
    names
}

/// The binary's view, without its cache and its care for names that are not UTF-8.
impl Files for Disk {
    fn working_folder(&self) -> String {
        self.folder.clone()
    }

    fn folder_in(&self, variable: &str) -> Option<String> {
        (variable == "HOME").then(|| self.home.clone())
    }

    fn find(&self, path: &str) -> Option<Entry> {
        let is_folder = fs::metadata(path).ok()?.is_dir();
        let kind = if is_folder {
            Entry::Folder
        } else {
            Entry::File
        };
        Some(kind(fs::canonicalize(path).ok()?.to_str()?.to_owned()))
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let metadata = fs::metadata(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotADirectory => io::ErrorKind::NotFound.into(),
            _ => error,
        })?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        let length = file.metadata()?.len().min(limit as u64);
        file.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn list(&self, folder: &str, limit: usize) -> Vec<String> {
        names(folder, limit, |_| true)
    }

    fn list_folders(&self, folder: &str, limit: usize) -> Vec<String> {
        names(folder, limit, |it| {
            it.file_type().is_ok_and(|it| it.is_dir())
        })
    }
}
