//! Which repositories a session guards.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use ignore::Match;
use ignore::gitignore::GitignoreBuilder;

use super::config;
use super::repository::{Repository, read, real_path};
use crate::backstop::session::Session;
use crate::backstop::system::CLOCK_TICK;
use crate::places;

pub(super) struct Project<'a>(pub(super) &'a Session);

impl Project<'_> {
    pub(super) fn owns(&self, repository: &Repository) -> bool {
        let (session, common) = (self.0, &repository.common);
        // A submodule's files lie in those of the repository above it.
        let outermost = common.ancestors().filter(|it| it.ends_with(".git")).last();
        let entry = real_path(repository.entry.parent().unwrap_or(common))
            .join(repository.entry.file_name().unwrap_or_default());
        let is_tree = entry.ends_with(".git");
        let top = entry.parent().filter(|_| is_tree);
        session
            .repository
            .as_ref()
            .is_some_and(|it| common.starts_with(it))
            || top.is_some_and(|it| session.project.starts_with(it) || self.is_submodule(it))
            || [&entry, outermost.unwrap_or(common)]
                .into_iter()
                .any(|it| self.was_below(it))
    }

    /// Whether a path lies in a guarded repository.
    pub(super) fn holds(&self, path: &Path) -> bool {
        places::is_altered(path) || Repository::around(path).iter().any(|it| self.owns(it))
    }

    /// Whether it is one of git's own files there, or the user's file of settings.
    pub(super) fn has_own_file(&self, path: &Path) -> bool {
        let real = real_path(path);
        let has = |it: &Repository| real.starts_with(&it.common) && self.owns(it);
        places::is_altered(path)
            || self.is_users_settings(path)
            || Repository::around(path).iter().any(has)
    }

    /// Whether the project has the repository at this path for a remote.
    pub(super) fn has_remote(&self, path: &Path) -> bool {
        let config = self
            .0
            .repository
            .as_ref()
            .and_then(|it| read(&it.join("config")));
        let (config, top) = (config.unwrap_or_default(), self.top());
        let targets = Repository::addressed(path);
        let mut addresses =
            config::values(&config, "url").chain(config::values(&config, "pushurl"));
        addresses.any(|address| {
            let path = match address.strip_prefix("~/") {
                Some(rest) => self.home().join(rest),
                None => top.join(address.trim_start_matches("file://")),
            };
            let remotes = Repository::addressed(&path);
            remotes.iter().any(|it| targets.contains(it))
        })
    }

    fn home(&self) -> PathBuf {
        let home = self.0.git_home.clone().or(self.0.folders.get("HOME"));
        home.unwrap_or_default()
    }

    /// Whether a folder lies in a guarded repository, or above the project.
    pub(super) fn overlaps(&self, real_folder: &Path) -> bool {
        self.0.project.starts_with(real_folder) || self.holds(real_folder)
    }

    /// Whether it is the system's or the user's file of settings, or one that the user's includes.
    pub(super) fn is_users_settings(&self, path: &Path) -> bool {
        let (path, home) = (real_path(path), self.home());
        let includes = |file: &Path| {
            config::values(&read(file).unwrap_or_default(), "path").any(|it| {
                let included = it
                    .strip_prefix("~/")
                    .map_or_else(|| file.with_file_name(it), |it| home.join(it));
                real_path(&included) == path
            })
        };
        let own = config::global_files(&home, self.0.folders.get("XDG_CONFIG_HOME"));
        path.ends_with("etc/gitconfig")
            || own.iter().any(|it| real_path(it) == path || includes(it))
    }

    /// How long a new repository must wait, so as not to seem older than the session.
    pub(super) fn wait_for_clock(&self) -> Duration {
        CLOCK_TICK.saturating_sub(self.0.started.elapsed().unwrap_or_default())
    }

    /// The top of the work tree that holds the agent's first folder, or else that folder.
    fn top(&self) -> PathBuf {
        let repository = Repository::around(&self.0.project).pop();
        repository
            .and_then(|it| it.top)
            .unwrap_or_else(|| self.0.project.clone())
    }

    fn is_submodule(&self, folder: &Path) -> bool {
        let top = self.top();
        let listed = read(&top.join(".gitmodules")).unwrap_or_default();
        config::values(&listed, "path").any(|it| top.join(it) == folder)
    }

    /// Whether this `.git` or bare repository lay in plain sight when the agent started.
    fn was_below(&self, entry: &Path) -> bool {
        let folder = entry
            .parent()
            .filter(|_| entry.ends_with(".git"))
            .unwrap_or(entry);
        let Ok(relative) = folder.strip_prefix(&self.0.project) else {
            return false;
        };
        !relative
            .iter()
            .any(|it| it.as_encoded_bytes().starts_with(b"."))
            && !self.is_later(fs::symlink_metadata(entry).and_then(|it| it.created()))
            && !self.is_ignored(folder)
    }

    /// A time that the system does not keep counts as early.
    fn is_later(&self, time: io::Result<std::time::SystemTime>) -> bool {
        time.is_ok_and(|it| it > self.0.started)
    }

    /// A list that has changed since the start does not count, as the agent may have changed it.
    fn is_ignored(&self, folder: &Path) -> bool {
        let top = self.top();
        let above = folder
            .ancestors()
            .skip(1)
            .take_while(|it| it.starts_with(&top));
        let excluded = self
            .0
            .repository
            .as_ref()
            .map(|it| (&*top, it.join("info/exclude")));
        let lists = above.map(|it| (it, it.join(".gitignore"))).chain(excluded);
        let mut lists =
            lists.filter(|it| !self.is_later(fs::metadata(&it.1).and_then(|it| it.modified())));
        let nearest = lists.find_map(|(root, list)| {
            let mut builder = GitignoreBuilder::new(root);
            builder.add(list);
            match builder
                .build()
                .ok()?
                .matched_path_or_any_parents(folder, true)
            {
                Match::None => None,
                found => Some(found.is_ignore()),
            }
        });
        nearest.unwrap_or(false)
    }
}
