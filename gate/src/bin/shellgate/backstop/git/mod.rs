//! Tells whether a real call of git can change the project, a remote or the user's own settings.
//! Test suites, package managers and caches make many calls that cannot.

pub(super) mod alias;
mod config;
mod place;
mod project;
mod repository;

use std::path::{Path, PathBuf};
use std::{env, thread};

use shellgate::backstop::{Call, Effect};

use super::real::Real;
use super::session::Session;
use config::Config;
use place::Place;
use project::Project;
use repository::Repository;

/// How many aliases may lead to one another.
const MAX_ALIASES: usize = 8;

/// The folder of the files that all worktrees of the repository at `folder` share.
pub(super) fn repository_at(folder: &Path) -> Option<PathBuf> {
    Repository::around(folder).pop().map(|it| it.common)
}

/// What a variable says, as `NAME=VALUE`. Either half of a numbered pair stands for its setting.
pub(super) fn assignment(name: &str, value: &str) -> String {
    const PAIR: [&str; 2] = ["GIT_CONFIG_KEY_", "GIT_CONFIG_VALUE_"];
    match PAIR.iter().find_map(|it| name.strip_prefix(it)) {
        Some(number) => PAIR
            .map(|it| env::var([it, number].concat()).unwrap_or_else(|_| "?".to_owned()))
            .join("="),
        None => format!("{name}={value}"),
    }
}

/// Whether the project's stash has got an entry since the session began.
pub(super) fn has_new_stash(session: &Session) -> bool {
    let stash = session.repository.iter().map(|it| it.join("refs/stash"));
    let mut times = stash.filter_map(|it| it.metadata().ok()?.modified().ok());
    times.any(|it| it > session.started)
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
            Effect::Initializing { folder, is_plain }
                if place.reinitializes(folder.as_deref(), is_plain) =>
            {
                true
            }
            Effect::Initializing { .. } | Effect::New => {
                thread::sleep(Project(session).wait_for_clock());
                false
            }
            Effect::Global => place.has_users_settings(),
            Effect::LocalAndGlobal => place.is_in_project() || place.has_users_settings(),
            Effect::File(file) => place.is_guarded_file(&file),
            Effect::Local => place.is_in_project(),
            Effect::Push(_) | Effect::Alias(_) if place.is_in_project() => true,
            Effect::Push(_) if place.repositories().is_empty() => true,
            Effect::Push(remote) => {
                let addresses = config().push_addresses(remote.as_deref());
                !addresses.iter().all(|it| place.is_scratch_remote(it))
            }
            Effect::Alias(name) => {
                let config = config();
                match config.alias(&name) {
                    // Unless git guesses, it is another program, such as `git-lfs`.
                    None => config.corrects_names(),
                    Some(alias) if alias.starts_with('!') => alias.contains(real.name),
                    Some(alias) => {
                        let alias = shlex::split(alias).unwrap_or_default();
                        arguments = [options, &alias, words.get(1..).unwrap_or_default()].concat();
                        continue;
                    }
                }
            }
        };
    }
    true
}
