//! Where a call works, going by its options and variables, and whether that is in the project.

use std::env;
use std::path::{self, Component, Path, PathBuf, Prefix};

use shellgate::backstop::Call;

use super::config;
use super::project::Project;
use super::repository::{Repository, real_path};
use crate::backstop::system;
use crate::places;

pub(super) struct Place<'a> {
    project: Project<'a>,
    folder: PathBuf,
    git_dir: Option<PathBuf>,
    work_tree: Option<PathBuf>,
    uses_work_tree: bool,
}

fn path_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable)
        .filter(|it| !it.is_empty())
        .map(Into::into)
}

impl<'a> Place<'a> {
    pub(super) fn new(call: &Call, folder: &Path, project: Project<'a>) -> Self {
        let folder = call
            .values("-C")
            .fold(folder.to_owned(), |it, next| it.join(next));
        let given = |option, variable| {
            let path = call.values(option).last().map(PathBuf::from);
            Some(folder.join(path.or_else(|| path_in(variable))?))
        };
        Self {
            project,
            git_dir: given("--git-dir", "GIT_DIR"),
            work_tree: given("--work-tree", "GIT_WORK_TREE"),
            uses_work_tree: call.uses_work_tree(),
            folder,
        }
    }

    pub(super) fn repositories(&self) -> Vec<Repository> {
        if let Some(git_dir) = &self.git_dir {
            return Vec::from_iter(Repository::open(git_dir, Some(&self.folder)));
        }
        let ceilings = env::var_os("GIT_CEILING_DIRECTORIES").unwrap_or_default();
        let ceilings = env::split_paths(&ceilings).filter(|it| it.is_absolute());
        Repository::below(&ceilings.collect::<Vec<_>>(), &self.folder)
    }

    /// Whether the repository, or any part that it borrows, is the project's.
    pub(super) fn is_in_project(&self) -> bool {
        let repositories = self.repositories();
        let own_tree = repositories.last().and_then(Repository::work_tree);
        let work_tree = self.work_tree.clone().or(own_tree).map(|it| real_path(&it));
        let variables = [
            "GIT_INDEX_FILE",
            "GIT_COMMON_DIR",
            "GIT_OBJECT_DIRECTORY",
            "GIT_CONFIG",
        ];
        let base = work_tree.as_ref().unwrap_or(&self.folder);
        let borrowed = variables
            .into_iter()
            .filter_map(path_in)
            .map(|it| base.join(it));
        let mut parts = borrowed.chain(repositories.iter().flat_map(Repository::parts));

        [Some(&self.folder), self.git_dir.as_ref()]
            .into_iter()
            .flatten()
            .any(|it| places::is_altered(it))
            || repositories.iter().any(|it| self.project.owns(it))
            || (self.uses_work_tree && work_tree.iter().any(|it| self.project.overlaps(it)))
            || parts.any(|it| self.project.has_own_file(&it))
    }

    pub(super) fn reinitializes(&self, target: Option<&str>, is_plain: bool) -> bool {
        let target = self.folder.join(target.unwrap_or_default());
        let entries = match &self.git_dir {
            Some(git_dir) => vec![git_dir.clone()],
            None if is_plain && self.work_tree.is_none() => Vec::new(),
            None => vec![target.join(".git"), target],
        };
        let mut there = entries.iter().filter_map(|it| Repository::open(it, None));
        there.any(|it| it.is_valid() && self.project.owns(&it))
    }

    pub(super) fn is_guarded_file(&self, file: &str) -> bool {
        self.project.has_own_file(&self.folder.join(file))
    }

    /// Whether `--global` means the user's own file. A test suite points it at another.
    pub(super) fn has_users_settings(&self) -> bool {
        let file = path_in("GIT_CONFIG_GLOBAL").or_else(|| {
            let [home, other] =
                config::global_files(&system::git_home()?, path_in("XDG_CONFIG_HOME"));
            Some(if other.exists() && !home.exists() {
                other
            } else {
                home
            })
        });
        file.is_none_or(|it| self.project.is_users_settings(&self.folder.join(it)))
    }

    /// Whether an address leads to a repository on this machine that is not the project's.
    pub(super) fn is_scratch_remote(&self, address: &str) -> bool {
        let path = address.strip_prefix("file://").unwrap_or(address);
        let rest = match Path::new(path).components().next() {
            Some(Component::Prefix(it)) if matches!(it.kind(), Prefix::Disk(_)) => path.get(2..),
            // A share is another machine, which even a look would call.
            Some(Component::Prefix(_)) => return false,
            _ => Some(path),
        };
        let first = rest.and_then(|it| it.split(path::is_separator).next());
        let first = first.unwrap_or_default();
        let tree = self.repositories().last().and_then(Repository::work_tree);
        let base = tree.unwrap_or_else(|| self.folder.clone());
        let targets = [base.join(path), base.join(format!("{path}.git"))];
        let target = targets.iter().find(|it| it.exists());
        // git expands a tilde, and decodes the escapes in an address.
        let is_plain = !first.contains([':', '~']) && (path == address || !path.contains('%'));
        is_plain
            && target.map_or(Path::new(path).is_absolute(), |it| {
                !self.project.holds(it) && !self.project.has_remote(it)
            })
    }
}
