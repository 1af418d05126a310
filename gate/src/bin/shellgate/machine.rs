//! The real files and folders, as the gate may see them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::{Deserialize, Serialize};
use shellgate::{Entry, Files, Platform};

use crate::hosts::{PROJECT_VARIABLE, USER_VARIABLE};
use crate::path_names::PathNames;
use crate::places;
use crate::real_paths::{Real, RealPaths};

const WORKING_FOLDER: &str = "the working folder";

pub(crate) const PLATFORM: Platform = if cfg!(windows) {
    Platform::Windows
} else if cfg!(target_os = "macos") {
    Platform::MacOs
} else {
    Platform::Linux
};

/// The folders that say where the policy, the project and the host's settings are, by variable.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub(crate) struct Folders(BTreeMap<String, PathBuf>);

impl Folders {
    fn variables() -> [&'static str; 5] {
        // The library takes the project from this variable, whichever the agent is.
        [
            "HOME",
            "XDG_CONFIG_HOME",
            "APPDATA",
            PROJECT_VARIABLE,
            USER_VARIABLE,
        ]
    }

    /// Those of this process.
    pub(crate) fn given() -> Self {
        let given = Self::variables().into_iter().filter_map(|variable| {
            let folder = match variable {
                "HOME" => places::home().ok(),
                "APPDATA" => places::roaming_folder(),
                _ => places::folder_in(variable),
            };
            Some((variable.to_owned(), folder?))
        });
        Self(given.collect())
    }

    pub(crate) fn with_project(mut self, project: &Path) -> Self {
        self.0
            .insert(PROJECT_VARIABLE.to_owned(), project.to_owned());
        self
    }

    pub(crate) fn get(&self, variable: &str) -> Option<PathBuf> {
        self.0.get(variable).cloned()
    }
}

#[derive(Debug)]
pub(crate) struct Machine {
    working_folder: String,
    folders: Folders,
    real_paths: RealPaths,
    names: PathNames,
}

impl Machine {
    /// The machine as a command sees it that starts in `folder`, or else where this process is.
    ///
    /// It is an error if a folder on which the policy depends has a path that is not UTF-8, as no
    /// policy file could name it. An error is safe to print.
    pub(crate) fn at(folder: Option<&str>) -> io::Result<Self> {
        Self::with(Folders::given(), folder)
    }

    /// The same in a session that began in `project`.
    pub(crate) fn in_project(project: &Path, folder: &Path) -> io::Result<Self> {
        let mut folders = Folders::given();
        if project != folder || folders.get(PROJECT_VARIABLE).is_some() {
            folders = folders.with_project(project);
        }
        Self::with(folders, Some(places::utf8(WORKING_FOLDER, folder)?))
    }

    /// The same for an agent that started with these folders.
    pub(crate) fn with(folders: Folders, folder: Option<&str>) -> io::Result<Self> {
        let unknown = |error| io::Error::other(format!("{WORKING_FOLDER} is not known: {error}"));
        let mut machine = Self {
            working_folder: String::new(),
            folders,
            real_paths: RealPaths::new(),
            names: PathNames::default(),
        };
        // A folder that really has U+FFFD in its name may lie beside the one that the host meant.
        if folder.is_some_and(|it| it.contains(char::REPLACEMENT_CHARACTER)) {
            places::utf8(WORKING_FOLDER, &env::current_dir().map_err(unknown)?)?;
        }
        let folder = std::path::absolute(folder.unwrap_or(".")).map_err(unknown)?;
        machine.working_folder = machine.real_folder(WORKING_FOLDER, &folder)?;
        for (variable, folder) in &machine.folders.0 {
            machine.real_folder(variable, folder)?;
        }
        Ok(machine)
    }

    fn names_in(
        &self,
        folder: &str,
        limit: usize,
        keeps: fn(&fs::DirEntry) -> bool,
    ) -> Vec<String> {
        let entries = fs::read_dir(self.names.path(folder))
            .into_iter()
            .flatten()
            .flatten();
        let name = |entry: fs::DirEntry| {
            entry.file_name().into_string().unwrap_or_else(|_| {
                let path = self.names.text(&entry.path());
                path.rsplit('/').next().unwrap_or_default().to_owned()
            })
        };
        let mut names: Vec<String> = entries.filter(keeps).take(limit).map(name).collect();
        names.sort();
        names
    }

    /// Where a folder leads, if both paths are UTF-8. It need not exist.
    fn real_folder(&self, what: &str, folder: &Path) -> io::Result<String> {
        if let Ok(real) = self.real_paths.find(places::utf8(what, folder)?) {
            places::utf8(what, &real.path)?;
            return Ok(self.names.text(&real.path));
        }
        if places::is_altered(folder) {
            return Err(places::not_utf8(what, folder));
        }
        Ok(self.names.text(folder))
    }
}

impl Files for Machine {
    fn working_folder(&self) -> String {
        self.working_folder.clone()
    }

    fn folder_in(&self, variable: &str) -> Option<String> {
        let folder = if Folders::variables().contains(&variable) {
            self.folders.get(variable)
        } else {
            places::folder_in(variable)
        };
        folder.map(|it| self.names.text(&it))
    }

    fn find(&self, path: &str) -> Option<Entry> {
        let real = match self.names.path(path) {
            Cow::Borrowed(_) => self.real_paths.find(path).ok()?,
            Cow::Owned(meant) => Real::at(&meant).ok()?,
        };
        let kind = if real.is_folder {
            Entry::Folder
        } else {
            Entry::File
        };
        Some(kind(self.names.text(&real.path)))
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let (file, length) = places::open_regular(&self.names.path(path))?;
        // The kernel's own files claim to be empty, and reading some of them waits as well.
        let length = usize::try_from(length).map_or(limit, |it| it.min(limit));
        read_start(file, length)
    }

    fn list(&self, folder: &str, limit: usize) -> Vec<String> {
        self.names_in(folder, limit, |_| true)
    }

    fn list_folders(&self, folder: &str, limit: usize) -> Vec<String> {
        self.names_in(folder, limit, |it| {
            it.file_type().is_ok_and(|it| it.is_dir())
        })
    }

    fn own_program(&self) -> Vec<String> {
        // The settings may name a link to it.
        let called = env::args_os().next().map(PathBuf::from);
        let paths = env::current_exe().into_iter().chain(called);
        let whole = paths.filter(|it| it.is_absolute());
        whole.map(|it| self.names.text(&it)).collect()
    }
}

/// Usually one system call, where `read_to_end` would feel its way in growing steps.
fn read_start(mut file: fs::File, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    let mut filled = 0;
    while let Some(rest @ [_, ..]) = bytes.get_mut(filled..) {
        match file.read(rest) {
            Ok(0) => bytes.truncate(filled),
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(bytes)
}
