//! A git repository that holds a gate. It is only read, and never through its work tree.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use shellgate_process::output_bytes;

pub(crate) struct Repository {
    git_folder: PathBuf,
    /// A bare repository has none.
    work_tree: Option<PathBuf>,
}

impl Repository {
    /// The repository that `folder` belongs to.
    pub(crate) fn open(folder: &Path) -> Result<Self> {
        let find = |what| {
            let mut git = Command::new("git");
            // Inside a git hook, this variable names another repository.
            git.env_remove("GIT_DIR").arg("-C").arg(folder);
            output(git.args(["rev-parse", what])).map(|it| it.trim_end_matches('\n').into())
        };
        Ok(Self {
            git_folder: find("--absolute-git-dir")?,
            work_tree: find("--show-toplevel").ok(),
        })
    }

    /// The name that `commit` has for this file of the work tree, if it has the file.
    pub(crate) fn name_of(&self, file: &Path, commit: &str) -> Option<String> {
        let file = file.canonicalize().ok().filter(|it| it.is_file())?;
        let name = file.strip_prefix(self.work_tree.as_ref()?).ok()?.to_str()?;
        let found = self.ask(&["cat-file", "-e", &format!("{commit}:{name}")]);
        found.is_ok().then(|| name.to_owned())
    }

    pub(crate) fn git_folder(&self) -> &Path {
        &self.git_folder
    }

    /// The full name of the commit that `revision` stands for.
    pub(crate) fn resolve(&self, revision: &str) -> Result<String> {
        let wanted = format!("{revision}^{{commit}}");
        let commit = self.ask(&["rev-parse", "--verify", "--end-of-options", &wanted])?;
        Ok(commit.trim().to_owned())
    }

    /// What git prints for these arguments. Paths count from the top of the tree.
    pub(crate) fn ask(&self, arguments: &[&str]) -> Result<String> {
        output(self.git().args(arguments))
    }

    /// Fills the empty folder `tree` with the commit's files, and nothing that leads back here.
    ///
    /// Unlike an archive's, the files are complete whatever `export-ignore` says, and they bear the
    /// present time, so that cargo cannot take an earlier build for a fresh one.
    pub(crate) fn export(&self, commit: &str, tree: &Path) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let mut git = self.git();
        for setting in [
            "core.fsmonitor=false",
            "core.hooksPath=/dev/null",
            "core.sparseCheckout=false",
            "core.splitIndex=false",
        ] {
            git.args(["-c", setting]);
        }
        git.env("GIT_INDEX_FILE", scratch.path().join("index"))
            .env("GIT_WORK_TREE", tree)
            .args(["read-tree", "--reset", "-u", "--no-recurse-submodules"]);
        output(git.arg(commit)).map(drop)
    }

    fn git(&self) -> Command {
        let mut git = Command::new("git");
        git.current_dir(&self.git_folder)
            .env("GIT_DIR", &self.git_folder);
        git
    }
}

/// A commit's message or diff may be in any encoding.
fn output(git: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&output_bytes(git)?).into_owned())
}
