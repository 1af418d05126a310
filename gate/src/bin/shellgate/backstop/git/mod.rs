//! Tells whether a real call of git can change the project, a remote or the user's own settings.
//! Test suites, package managers and caches make many calls that cannot.

mod config;
mod project;
mod repository;

use std::path::{Path, PathBuf};
use std::{env, thread};

use shellgate::backstop::{Call, Effect};

use super::real::Real;
use super::session::Session;
use crate::places;
use config::Config;
use project::Project;
use repository::{Repository, real_path};

/// How many aliases may lead to one another.
const MAX_ALIASES: usize = 8;

/// The folder of the files that all worktrees of the repository at `folder` share.
pub(super) fn repository_at(folder: &Path) -> Option<PathBuf> {
    Repository::around(folder).pop().map(|it| it.common)
}

/// What cannot be told counts as reaching it.
pub(super) fn reaches_project(
    arguments: &[String],
    folder: &Path,
    session: &Session,
    real: &Real<'_>,
) -> bool {
    let mut arguments = arguments.to_vec();
    for _ in 0..MAX_ALIASES {
        let Some(call) = Call::new(real.name, &arguments) else {
            break;
        };
        let place = Place::new(&call, folder, Project(session));
        let (options, words) = arguments.split_at(arguments.len() - call.word_count());
        let config = || Config::read(real, options);
        return match call.effect() {
            Effect::Unknown => true,
            Effect::New => {
                thread::sleep(place.project.wait_for_clock());
                false
            }
            Effect::Reinitializing(target) => place.reinitializes(target.as_deref()),
            Effect::Global => place.has_users_settings(),
            Effect::LocalAndGlobal => place.is_in_project() || place.has_users_settings(),
            Effect::File(file) => place.project.holds(&place.folder.join(file)),
            Effect::Local => place.is_in_project(),
            Effect::Push(_) | Effect::Alias(_) if place.is_in_project() => true,
            Effect::Push(_) if place.repositories().is_empty() => true,
            Effect::Push(remote) => {
                let addresses = config().push_addresses(remote.as_deref());
                !addresses.iter().all(|it| place.is_scratch_remote(it))
            }
            Effect::Alias(name) => match config().alias(&name).map(shlex::split) {
                // It is another program, such as `git-lfs`.
                None => false,
                Some(Some(alias)) if !alias.concat().starts_with('!') => {
                    arguments = [options, &alias, words.get(1..).unwrap_or_default()].concat();
                    continue;
                }
                Some(_) => true,
            },
        };
    }
    true
}

/// Where a call works.
struct Place<'a> {
    project: Project<'a>,
    folder: PathBuf,
    git_dir: Option<PathBuf>,
    work_tree: Option<PathBuf>,
}

fn path_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable)
        .filter(|it| !it.is_empty())
        .map(Into::into)
}

impl<'a> Place<'a> {
    fn new(call: &Call, folder: &Path, project: Project<'a>) -> Self {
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
            folder,
        }
    }

    fn repositories(&self) -> Vec<Repository> {
        match &self.git_dir {
            Some(git_dir) => Vec::from_iter(Repository::open(git_dir, Some(&self.folder))),
            None => Repository::around(&self.folder),
        }
    }

    /// Whether the repository, or any part that it borrows, is the project's.
    fn is_in_project(&self) -> bool {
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
            || work_tree.iter().any(|it| self.project.overlaps(it))
            || parts.any(|it| self.project.holds(&it))
    }

    fn reinitializes(&self, target: Option<&str>) -> bool {
        let target = self.folder.join(target.unwrap_or_default());
        let entries = [target.join(".git"), target]
            .into_iter()
            .chain(self.git_dir.clone());
        let mut there = entries.filter_map(|it| Repository::open(&it, None));
        there.any(|it| it.is_valid() && self.project.owns(&it))
    }

    /// Whether `--global` means the user's own file. A test suite points it at another.
    fn has_users_settings(&self) -> bool {
        let file = path_in("GIT_CONFIG_GLOBAL").or_else(|| {
            let [home, other] = config::global_files(&path_in("HOME")?, path_in("XDG_CONFIG_HOME"));
            Some(if other.exists() && !home.exists() {
                other
            } else {
                home
            })
        });
        file.is_none_or(|it| self.project.is_users_settings(&self.folder.join(it)))
    }

    /// Whether an address leads to a repository on this machine that is not the project's.
    fn is_scratch_remote(&self, address: &str) -> bool {
        let path = address.strip_prefix("file://").unwrap_or(address);
        let first = path.split('/').next().unwrap_or_default();
        let tree = self.repositories().last().and_then(Repository::work_tree);
        let base = tree.unwrap_or_else(|| self.folder.clone());
        let targets = [base.join(path), base.join(format!("{path}.git"))];
        let target = targets.iter().find(|it| it.exists());
        // git expands a tilde, and decodes the escapes in an address.
        let is_plain = !first.contains([':', '~']) && (path == address || !path.contains('%'));
        is_plain && target.map_or(path.starts_with('/'), |it| !self.project.holds(it))
    }
}
