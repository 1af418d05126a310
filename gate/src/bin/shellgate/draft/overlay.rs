//! The machine's files, with other content in one of them.

use std::io;
use std::path::Path;

use shellgate::{Entry, Files};

use crate::places::real_path;

#[derive(Debug)]
pub(super) struct Overlay<'a> {
    pub(super) files: &'a dyn Files,
    pub(super) path: &'a Path,
    pub(super) content: Vec<u8>,
}

impl Files for Overlay<'_> {
    fn working_folder(&self) -> String {
        self.files.working_folder()
    }

    fn folder_in(&self, variable: &str) -> Option<String> {
        self.files.folder_in(variable)
    }

    fn find(&self, path: &str) -> Option<Entry> {
        self.files.find(path)
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        if real_path(path.as_ref()) == real_path(self.path) {
            return Ok(self.content.iter().copied().take(limit).collect());
        }
        self.files.read(path, limit)
    }

    fn list(&self, folder: &str, limit: usize) -> Vec<String> {
        self.files.list(folder, limit)
    }

    fn list_folders(&self, folder: &str, limit: usize) -> Vec<String> {
        self.files.list_folders(folder, limit)
    }
}
