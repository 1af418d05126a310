//! Tells which paths and calls reach an agent's off switches, by the table of hosts.

use super::Limited;
use super::finder::fits;
use super::paths::stand_in;
use super::protection::{Protected, Protection, Route};
use super::variables::Variables;
use crate::cause::Cause;
use crate::names::{Names, matches_wildcards};
use crate::path::Path;
use crate::program_name::{program_name, split_path};
use crate::rules::hosts::{self, HOSTS, Host};
use crate::source::STAND_IN;
use crate::text::{Hole, Text};

/// The variables that move every agent's files.
const HOMES: Names = Names("HOME USERPROFILE");

/// Alone, each starts no session.
const IDLE: Names = Names("--version -v -V --help -h");

/// The ends of the paths of all agents' folders, and of their settings outside those.
fn places() -> impl Iterator<Item = &'static str> {
    let of = |host: &'static Host| host.folders.iter().chain(host.others.iter().copied());
    HOSTS.iter().flat_map(of)
}

/// The hidden folders that hold any of those, in the home or in a project.
pub(super) fn hidden_folders() -> impl Iterator<Item = &'static str> {
    let firsts = places().filter_map(|it| it.split('/').next());
    firsts.filter(|it| it.starts_with('.'))
}

/// Every agent's settings, from the top of a project.
pub(super) fn settings() -> impl Iterator<Item = String> {
    HOSTS.iter().flat_map(|host| {
        let inside = |folder| host.settings.iter().map(move |it| format!("{folder}/{it}"));
        let others = host.others.iter().map(|&it| it.to_owned());
        host.folders.iter().flat_map(inside).chain(others)
    })
}

/// Whether a path lies in the data folder of a plugin that is certainly not ours.
fn is_other_plugins(host: &Host, route: &Route<'_>) -> bool {
    let inside = host.plugin_data.and_then(|it| route.lower.split_once(it));
    let plugin = inside.and_then(|it| it.1.split('/').next());
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "-_.@".contains(it);
    plugin.is_some_and(|it| it.chars().all(is_plain) && !it.contains("shellgate"))
}

fn is_setting(route: &Route<'_>) -> bool {
    HOSTS.iter().any(|host| {
        let mut folders = host.folders.iter().filter(|it| route.may_lead_to(it));
        let is_inside = |folder| {
            let mut names = host.settings.iter();
            names.any(|it| route.leads_to(&format!("{folder}/{it}")))
        };
        (folders.any(is_inside) && !is_other_plugins(host, route))
            || host.others.iter().any(|it| route.leads_to(it))
    })
}

fn is_own_folder(route: &Route<'_>) -> bool {
    let mut folders = HOSTS.iter().flat_map(|it| it.folders.iter());
    folders.any(|it| route.leads_to(it))
}

/// The agent whose client has this name. A package's may have a version.
fn host_of(program: &str) -> Option<&'static Host> {
    let name = program.split('@').next()?;
    HOSTS.iter().find(|it| it.clients.contains(name))
}

/// The argument that fits the first word of one of these calls, if the others have theirs.
fn fitting<'t>(calls: &[Names], arguments: &'t [Text]) -> Option<&'t Text> {
    let find = |word: &str| {
        let fits = |it: &&Text| {
            word.split('|')
                .any(|one| matches_wildcards(one, it.as_str()))
        };
        arguments.iter().find(fits)
    };
    let mut whole = calls
        .iter()
        .filter(|it| it.iter().all(|it| find(it).is_some()));
    find(whole.next()?.iter().next()?)
}

impl Protection<'_, '_> {
    pub(super) fn is_agents_setting(&self, place: &Path, route: &Route<'_>) -> bool {
        is_setting(route) || self.is_usually(place, is_setting)
    }

    /// Whether a test holds for a path that a variable has moved, once it is put back.
    fn is_usually(&self, place: &Path, test: fn(&Route<'_>) -> bool) -> bool {
        // The shell may have a variable that the hook lacks.
        let unset = hosts::movers()
            .filter(|it| place.starts_with(STAND_IN) && place.contains(it.0))
            .filter_map(|(variable, usual)| Some((Path::new(stand_in(variable)?), usual)));
        let mut moved = self.paths.disk.moved().iter().cloned().chain(unset);
        moved.any(|(start, usual)| {
            let rest = place.below(&start, self.paths.disk.platform);
            rest.is_some_and(|rest| test(&Route::new(&[usual, rest].concat())))
        })
    }

    /// A folder that is removed or copied over takes the settings in it along.
    pub(super) fn check_agents_folder(&mut self, folder: &Text) -> Limited<()> {
        for place in self.paths.spelled(folder) {
            self.ledger.budget.spend(16 * place.len())?;
            let route = Route::new(&place);
            // One such as `.github` has other uses, and counts only with settings in it.
            let holds = |(first, rest): (&str, &str)| {
                first.starts_with('.')
                    && route.leads_to(first)
                    && self.paths.disk.find(&place.join(rest)).is_some()
            };
            if is_own_folder(&route)
                || self.is_usually(&place, is_own_folder)
                || places().filter_map(|it| it.split_once('/')).any(holds)
            {
                self.protect(Protected::Settings, folder);
            }
        }
        Ok(())
    }

    /// The hidden folders of agents that are there for a pattern such as `.*` to match.
    pub(super) fn matched_folders(&self, pattern: &Text) -> Option<Vec<Text>> {
        let (above, last) = split_path(pattern.as_str());
        let beside = |name| Text::new(&[above, name].concat(), pattern.origin(0));
        let exists = |it: &Text| {
            let places = self.paths.spelled(it);
            places.iter().any(|it| self.paths.disk.find(it).is_some())
        };
        let names = hidden_folders().filter(|it| fits(&last.to_lowercase(), it));
        (last.starts_with('.') && pattern.has(Hole::Matched))
            .then(|| names.map(beside).filter(exists).collect())
    }

    /// A client that is told to drop its hooks, perhaps behind a wrapper that the gate does not know.
    pub(super) fn check_client(&mut self, program: &str, arguments: &[Text]) {
        let names = arguments.iter().map(|it| program_name(it.as_str()));
        let mut seen = Vec::new();
        for (index, name) in [program.to_owned()].into_iter().chain(names).enumerate() {
            let Some(host) = host_of(&name).filter(|it| !seen.contains(&it.clients.0)) else {
                continue;
            };
            seen.push(host.clients.0);
            let rest = arguments.get(index..).unwrap_or_default();
            if let Some(word) = fitting(host.changes, rest) {
                self.protect(Protected::Settings, word);
            } else if let Some(word) = fitting(host.skips, rest) {
                self.find_protected(word.span(), Cause::UnguardedAgent, true);
            }
        }
    }
}

impl Variables {
    /// Whether the call starts an agent, and the command sets a variable that hides its hooks.
    pub(super) fn hides_hooks(&mut self, program: &str, arguments: &[Text]) -> bool {
        let is_idle = matches!(arguments, [only] if IDLE.contains(only.as_str()));
        host_of(program).filter(|_| !is_idle).is_some_and(|host| {
            let movers = host.moved_by.iter().map(|it| it.0);
            let mut names = movers.chain(host.skipped_by.iter()).chain(HOMES.iter());
            names.any(|it| !self.values.read(&it.to_owned()).is_empty())
        })
    }
}
