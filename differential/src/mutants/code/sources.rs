//! The user's work tree, read once and never written.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use shellgate_process::output_bytes;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::equivalents;

/// Every file that git does not ignore, with its uncommitted changes.
pub(super) struct Sources {
    root: PathBuf,
    files: BTreeMap<PathBuf, Source>,
}

pub(super) struct Source {
    pub(super) content: Vec<u8>,
    pub(super) permissions: Permissions,
}

impl Sources {
    /// Reads the repository of the working folder, but for the run's own files in `out`.
    pub(super) fn read(out: &Path) -> Result<Self> {
        let mut root = git(Path::new("."), &["rev-parse", "--show-toplevel"])?;
        root.pop_if(|last| *last == b'\n');
        let root = PathBuf::from(OsString::from_vec(root));
        ensure!(
            root.join("gate/Cargo.toml").is_file(),
            "{} is not shellgate's repository",
            root.display()
        );
        // If it does not exist yet, it holds nothing.
        let out = out.canonicalize().ok();
        ensure!(
            out.as_ref().is_none_or(|out| !root.starts_with(out)),
            "--out needs a folder of its own, not one that holds the repository"
        );

        let listing = git(&root, &["ls-files", "-zco", "--exclude-standard"])?;
        let mut files = BTreeMap::new();
        for name in listing.split(|byte| *byte == 0) {
            let name = PathBuf::from(OsString::from_vec(name.to_vec()));
            let path = root.join(&name);
            // git also lists files that have been deleted.
            if path.is_file() && out.as_ref().is_none_or(|out| !path.starts_with(out)) {
                let source = Source::read(&path)
                    .with_context(|| format!("cannot read {}", path.display()))?;
                files.insert(name, source);
            }
        }
        // No result depends on this list, so it may grow between a run and its resumption.
        files.remove(Path::new(equivalents::FILE));
        Ok(Self { root, files })
    }

    pub(super) fn root(&self) -> &Path {
        &self.root
    }

    /// By their paths from the root.
    pub(super) fn files(&self) -> &BTreeMap<PathBuf, Source> {
        &self.files
    }

    pub(super) fn text(&self, name: &str) -> Result<&str> {
        let source = self.files.get(Path::new(name));
        let text = source.and_then(|it| str::from_utf8(&it.content).ok());
        text.with_context(|| format!("{name} is no source file"))
    }

    pub(super) fn fingerprint(&self) -> String {
        let parts = self
            .files
            .iter()
            .flat_map(|(name, source)| [name.as_os_str().as_encoded_bytes(), &source.content]);
        let hash = parts.fold(0, |hash, part| xxh3_64_with_seed(part, hash));
        format!("{hash:016x}")
    }
}

impl Source {
    fn read(path: &Path) -> Result<Self> {
        Ok(Self {
            content: fs::read(path)?,
            permissions: fs::metadata(path)?.permissions(),
        })
    }
}

fn git(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    output_bytes(Command::new("git").current_dir(folder).args(arguments))
}
