//! Which past sessions are a project's.

use std::io;
use std::path::{Path, PathBuf};

use crate::places;

/// A repository counts as a whole, with the sessions that began in its folders and worktrees.
pub(crate) struct Project {
    pub(super) folder: PathBuf,
    repository: Option<PathBuf>,
}

/// Windows puts a prefix before a real path, which that of a folder that is gone lacks.
fn plain(path: &Path) -> &Path {
    let rest = path.to_str().and_then(|it| it.strip_prefix(r"\\?\"));
    rest.map_or(path, Path::new)
}

impl Project {
    pub(crate) fn at(folder: &Path) -> Self {
        let folder = places::real_path(folder);
        Self {
            repository: places::repository(&folder).map(Path::to_owned),
            folder,
        }
    }

    pub(crate) fn root(&self) -> &Path {
        self.repository.as_ref().unwrap_or(&self.folder)
    }

    /// Whether a session that began in the folder which a log names is one of its own.
    pub(crate) fn holds(&self, began: &str) -> bool {
        let began = places::recorded_folder(Some(began)).map_or(began.into(), places::real_path);
        match &self.repository {
            Some(root) => plain(&began).starts_with(plain(root)),
            None => plain(&began) == plain(&self.folder),
        }
    }

    /// The `logs` that were found in `store`, unless there are none.
    pub(super) fn found(&self, store: &Path, logs: Vec<PathBuf>) -> io::Result<Vec<PathBuf>> {
        if !logs.is_empty() {
            return Ok(logs);
        }
        let (store, root) = (places::show(store), places::show(self.root()));
        Err(io::Error::other(format!(
            "{store} holds no session of {root}"
        )))
    }
}
