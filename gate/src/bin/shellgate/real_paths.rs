//! Follows the links in a path. `fs::canonicalize` asks the system about each part of each path,
//! and a decision in a large project looks at thousands that share a few folders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, io};

/// `check --batch` may run for hours, while links change.
const MAX_AGE: Duration = Duration::from_millis(100);

/// What is at a path once links are followed.
pub(crate) struct Real {
    pub(crate) path: PathBuf,
    pub(crate) is_folder: bool,
}

impl Real {
    pub(crate) fn at(path: &Path) -> io::Result<Self> {
        Ok(Self {
            is_folder: fs::metadata(path)?.is_dir(),
            path: fs::canonicalize(path)?,
        })
    }
}

/// Remembers where folders lead, but never whether something exists.
#[derive(Debug)]
pub(crate) struct RealPaths(Mutex<Folders>);

#[derive(Debug)]
struct Folders {
    since: Instant,
    real: BTreeMap<String, PathBuf>,
}

impl RealPaths {
    pub(crate) fn new() -> Self {
        Self(Mutex::new(Folders::new()))
    }

    pub(crate) fn find(&self, path: &str) -> io::Result<Real> {
        // On macOS and Windows a real path also corrects the case of each name.
        let Some((parent, name)) = split(path).filter(|_| cfg!(target_os = "linux")) else {
            return Real::at(path.as_ref());
        };
        let metadata = fs::symlink_metadata(path)?;
        if metadata.is_symlink() {
            return Real::at(path.as_ref());
        }
        let mut folders = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if folders.since.elapsed() > MAX_AGE {
            *folders = Folders::new();
        }
        let real = folders.follow(parent)?.join(name);
        if metadata.is_dir() {
            folders.real.insert(path.to_owned(), real.clone());
        }
        Ok(Real {
            path: real,
            is_folder: metadata.is_dir(),
        })
    }
}

impl Folders {
    fn new() -> Self {
        Self {
            since: Instant::now(),
            real: BTreeMap::new(),
        }
    }

    fn follow(&mut self, folder: &str) -> io::Result<PathBuf> {
        if folder.is_empty() {
            return Ok("/".into());
        } else if let Some(real) = self.real.get(folder) {
            return Ok(real.clone());
        }
        let real = match split(folder) {
            Some((parent, name)) if !fs::symlink_metadata(folder)?.is_symlink() => {
                self.follow(parent)?.join(name)
            }
            _ => fs::canonicalize(folder)?,
        };
        self.real.insert(folder.to_owned(), real.clone());
        Ok(real)
    }
}

/// The parent and the name of an absolute path that ends in a name. The root is empty.
fn split(path: &str) -> Option<(&str, &str)> {
    path.rsplit_once('/')
        .filter(|(_, name)| path.starts_with('/') && !matches!(*name, "" | "." | ".."))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn each_answer_is_that_of_the_system() -> io::Result<()> {
        let root = tempfile::tempdir()?;
        fs::create_dir_all(root.path().join("a/a"))?;
        fs::write(root.path().join("a/file"), "")?;
        for (link, target) in [("link", "a/a"), ("a/link", "file"), ("a/a/link", "link")] {
            symlink(target, root.path().join(link))?;
        }
        let parts = ["a", "link", "file", "..", ".", ""];
        let mut paths = vec![root.path().display().to_string()];
        let real_paths = RealPaths::new();
        let plain = |found: io::Result<Real>| found.ok().map(|it| (it.path, it.is_folder));
        for _ in 0..4 {
            let longer = |path| parts.map(|part| format!("{path}/{part}"));
            paths = paths.into_iter().flat_map(longer).collect();
            for path in &paths {
                let expected = plain(Real::at(path.as_ref()));
                assert_eq!(plain(real_paths.find(path)), expected, "{path}");
            }
        }
        Ok(())
    }
}
