//! A git work tree that holds one commit and nothing else.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use shellgate_process::output;

/// The mode that git gives a symbolic link.
const LINK: &str = "120000";

/// A work tree that was clean when it was opened.
#[derive(PartialEq, Eq)]
pub struct Tree {
    root: PathBuf,
    commit: String,
}

/// A path that differs between two commits.
pub(crate) struct Change {
    pub(crate) path: String,
    /// The file is in both, and only its text differs.
    pub(crate) is_edit: bool,
    pub(crate) is_link: bool,
}

impl Tree {
    /// The work tree around `folder`.
    ///
    /// # Errors
    ///
    /// If there is none, or it differs from its commit.
    pub fn clean(folder: &Path) -> Result<Self> {
        let root = git(folder, &["rev-parse", "--show-toplevel"])?;
        let root = Path::new(root.trim_end_matches('\n')).canonicalize()?;
        let status = git(
            &root,
            &["status", "--porcelain", "--untracked-files=normal"],
        )?;
        if let Some(first) = status.lines().next() {
            bail!(
                "the work tree is dirty: `{}` is not committed",
                first.get(3..).unwrap_or(first)
            );
        }
        let commit = git(&root, &["rev-parse", "--verify", "HEAD"])?
            .trim()
            .to_owned();
        Ok(Self { root, commit })
    }

    /// Its top folder.
    #[must_use]
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The full name of its commit.
    #[must_use]
    pub fn commit(&self) -> &str {
        &self.commit
    }

    /// # Errors
    ///
    /// If it no longer holds the same commit and nothing else.
    pub fn ensure_unchanged(&self) -> Result<()> {
        ensure!(Self::clean(&self.root)? == *self, "HEAD has moved");
        Ok(())
    }

    /// # Errors
    ///
    /// If a report in `folder`, which exists, would make the tree dirty.
    pub fn ensure_unaffected_by(&self, folder: &Path) -> Result<()> {
        let report = folder.canonicalize()?.join("report.json");
        let is_ignored = || {
            self.git(&["check-ignore", &report.to_string_lossy()])
                .is_ok()
        };
        ensure!(
            !report.starts_with(&self.root) || is_ignored(),
            "{} would make the work tree dirty; name a folder outside it, or one that git ignores",
            folder.display()
        );
        Ok(())
    }

    /// What git prints in this tree.
    ///
    /// # Errors
    ///
    /// If git fails.
    pub fn git(&self, arguments: &[&str]) -> Result<String> {
        git(&self.root, arguments)
    }

    pub(crate) fn changes_since(&self, commit: &str) -> Result<Vec<Change>> {
        let diff = self.git(&[
            "diff-tree",
            "-r",
            "-z",
            "--end-of-options",
            commit,
            &self.commit,
        ]);
        let diff = diff.with_context(|| format!("this repository does not have {commit}"))?;
        let fields: Vec<&str> = diff.split_terminator('\0').collect();
        let change = |[modes, path]: &[&str; 2]| {
            let mut modes = modes.trim_start_matches(':').split(' ');
            let (old, new) = (modes.next(), modes.next());
            Change {
                path: (*path).to_owned(),
                is_edit: old == new,
                is_link: [old, new].contains(&Some(LINK)),
            }
        };
        Ok(fields.as_chunks().0.iter().map(change).collect())
    }

    pub(crate) fn text_at(&self, commit: &str, path: &str) -> Result<String> {
        self.git(&[
            "cat-file",
            "blob",
            "--end-of-options",
            &format!("{commit}:{path}"),
        ])
    }
}

fn git(folder: &Path, arguments: &[&str]) -> Result<String> {
    output(Command::new("git").arg("-C").arg(folder).args(arguments))
}
