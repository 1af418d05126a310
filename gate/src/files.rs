//! The gate's read-only view of the machine.

use std::collections::BTreeMap;
use std::fmt::Debug;

use crate::path::{Path, is_inside};

/// What the gate may know of the files around a command.
///
/// Paths are absolute, with `/` between their parts. On Windows they begin like `C:/` or `//host/share/`.
/// No method may block on a FIFO or a device.
pub trait Files: Debug + Sync {
    /// The folder in which the command starts.
    fn working_folder(&self) -> String;

    /// The folder that an environment variable such as `HOME` names, if it is set.
    fn folder_in(&self, variable: &str) -> Option<String>;

    /// What is at a path once links are followed, if anything.
    fn find(&self, path: &str) -> Option<Entry>;

    /// At most `limit` bytes from the start of a regular file.
    ///
    /// # Errors
    ///
    /// Of the kind `NotFound` if nothing is there, and of another if it cannot be read.
    fn read(&self, path: &str, limit: usize) -> std::io::Result<Vec<u8>>;

    /// At most `limit` of the names in a folder.
    fn list(&self, folder: &str, limit: usize) -> Vec<String>;

    /// The same for the folders in it, without links to any. A search goes down through these.
    fn list_folders(&self, folder: &str, limit: usize) -> Vec<String> {
        let is_folder = |path: String| self.find(&path) == Some(Entry::Folder(path));
        let mut names = self.list(folder, limit);
        names.retain(|name| is_folder(Path::new(folder).join(name).into()));
        names
    }

    /// The paths of the program that is deciding, which no command may change unasked.
    fn own_program(&self) -> Vec<String> {
        Vec::new()
    }
}

/// A file or a folder that exists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A folder, with its real path.
    Folder(String),
    /// Anything else, with its real path.
    File(String),
}

impl Entry {
    pub(crate) fn into_path(self) -> Path {
        let (Self::Folder(path) | Self::File(path)) = self;
        Path::new(path)
    }

    pub(crate) fn into_file(self) -> Option<Path> {
        matches!(self, Self::File(_)).then(|| self.into_path())
    }

    pub(crate) fn into_folder(self) -> Option<Path> {
        matches!(self, Self::Folder(_)).then(|| self.into_path())
    }
}

const PROJECT: &str = "/project";

fn in_project(key: &str) -> String {
    Path::new(PROJECT).join(key).into()
}

/// Files in memory. A relative key lies in the working folder `/project`, and the home is `/home`.
impl Files for BTreeMap<String, String> {
    fn working_folder(&self) -> String {
        PROJECT.to_owned()
    }

    fn folder_in(&self, variable: &str) -> Option<String> {
        (variable == "HOME").then(|| "/home".to_owned())
    }

    fn find(&self, path: &str) -> Option<Entry> {
        let mut files = self.keys().map(|key| in_project(key));
        match files.find(|file| is_inside(file, path)) {
            Some(file) if file == path => Some(Entry::File(file)),
            None if !is_inside(PROJECT, path) => None,
            _ => Some(Entry::Folder(path.to_owned())),
        }
    }

    fn read(&self, path: &str, limit: usize) -> std::io::Result<Vec<u8>> {
        let file = self.iter().find(|(key, _)| in_project(key) == path);
        let (_, content) = file.ok_or(std::io::ErrorKind::NotFound)?;
        Ok(content.bytes().take(limit).collect())
    }

    fn list(&self, folder: &str, limit: usize) -> Vec<String> {
        let files = self.keys().map(|key| in_project(key));
        let names = files.filter_map(|file| {
            let inside = file.strip_prefix(folder)?.strip_prefix('/')?;
            inside.split('/').next().map(str::to_owned)
        });
        let mut names: Vec<String> = names.collect();
        names.dedup();
        names.truncate(limit);
        names
    }
}

/// The path with links followed as far as it exists.
pub(crate) fn real_path(files: &dyn Files, path: &Path) -> Path {
    /// Each costs a system call. A link further up has been followed in the working folder.
    const MAX_MISSING_PARTS: usize = 4;
    let real = path.ancestors().take(MAX_MISSING_PARTS).find_map(|start| {
        let rest = path.strip_prefix(&*start)?.trim_start_matches('/');
        Some(files.find(&start)?.into_path().join(rest))
    });
    real.unwrap_or_else(|| path.clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_in_memory_imply_their_folders() {
        let files = BTreeMap::from([("a/b".to_owned(), "text".to_owned())]);
        let found = ["/project/a", "/project/a/b", "/project/ab"].map(|it| files.find(it));
        let folder = Entry::Folder("/project/a".to_owned());
        let file = Entry::File("/project/a/b".to_owned());
        assert_eq!(found, [Some(folder), Some(file), None]);
        assert_eq!(files.read("/project/a/b", 2).unwrap(), b"te");
        assert_eq!(files.list("/project", 9), ["a"]);
    }
}
