//! Keeps the agent from switching the rule off by the plain routes: the user's policy, the agents'
//! settings, the backstop, and the places where a guarded program finds programs to run.

use std::cell::OnceCell;

use super::disk::LOOK_COST;
use super::finder::fits;
use super::ledger::{Finding, Ledger};
use super::paths::Paths;
use super::{Limited, agents};
use crate::cause::Cause;
use crate::files::real_path;
use crate::names::{Names, matches_wildcards};
use crate::path::{Path, Platform, is_absolute};
use crate::program_name::{file_name, program_name, split_path};
use crate::rules::packs::{PACKS, Pack};
use crate::text::{Hole, Span, Text};
use crate::verdict::Ground;

/// The last parts of the paths that the user is asked about. A closing slash takes in a folder.
const OWN_FILES: Names = Names(".shellgate.toml bin/shellgate bin/shellgate.exe");

/// Where the policy is by default, for paths whose start is not known.
const POLICY: Names = Names(".config/shellgate/ shellgate/policy.toml");

/// The backstop's sessions, and the ways down to them from the folders above, as far as the home.
const BACKSTOP: &str = "shellgate/backstop/";
const TO_BACKSTOP: Names =
    Names("backstop shellgate/backstop state/shellgate/backstop .local/state/shellgate/backstop");

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Protected {
    /// The files of the guarded program with this name.
    Repository(&'static str),
    /// A lock among them, and the files of a manager of its hooks.
    Lock(&'static str),
    Hooks(&'static str),
    Policy,
    Backstop,
    Settings,
}

/// A path that is compared with many protected ones.
pub(super) struct Route<'p> {
    path: &'p str,
    pub(super) lower: String,
    is_plain: bool,
    parts: OnceCell<Vec<String>>,
}

impl<'p> Route<'p> {
    pub(super) fn new(path: &'p str) -> Self {
        Self {
            path,
            lower: path.to_ascii_lowercase(),
            is_plain: path.bytes().all(|it| matches!(it, b' '..=b'~')),
            parts: OnceCell::new(),
        }
    }

    /// Whether it could lead to `end` at all. Most cannot, and need not be taken apart.
    pub(super) fn may_lead_to(&self, end: &str) -> bool {
        !self.is_plain
            || self
                .lower
                .contains(end.split('/').next().unwrap_or_default())
    }

    pub(super) fn leads_to(&self, end: &str) -> bool {
        let split = || self.path.split('/').map(file_name).collect();
        self.may_lead_to(end) && leads_to(self.parts.get_or_init(split), end)
    }
}

/// Whether a path ends in `parts`, or passes through them if they close with a slash.
fn leads_to(path: &[String], parts: &str) -> bool {
    let names = parts.trim_end_matches('/').split('/');
    // An unknown start could be anything, and is not taken for a protected name.
    let may_be = |(part, name): (&String, &str)| {
        let is_wildcard = part.contains(Hole::Matched.marker())
            && parts.starts_with('.')
            && !name.starts_with('.');
        (is_wildcard || !part.starts_with(Hole::is_marker))
            && (fits(part, name) || matches_wildcards(name, part))
    };
    let is_match = |window: &[String]| {
        window.iter().zip(names.clone()).all(may_be)
            && !window.iter().all(|it| it.starts_with(Hole::is_marker))
    };
    let mut windows = path.windows(names.clone().count());
    if parts.ends_with('/') {
        windows.any(is_match)
    } else {
        windows.next_back().is_some_and(is_match)
    }
}

pub(super) struct Protection<'i, 'a> {
    pub(super) paths: &'i Paths<'a>,
    pub(super) ledger: &'i mut Ledger<'a>,
    /// Whether what is printed here may reach another program.
    pub(super) is_output_used: bool,
}

impl Protection<'_, '_> {
    pub(super) fn check_write(&mut self, file: &Text) -> Limited<()> {
        if let Some(protected) = self.protected_at(file)? {
            self.protect(protected, file);
        }
        self.check_trusted(file)
    }

    pub(super) fn check_trusted(&mut self, file: &Text) -> Limited<()> {
        let trusted = &self.ledger.policy.settings.trusted;
        if !trusted.is_empty()
            && !self.ledger.is_lenient
            && self
                .places_of(file)?
                .iter()
                .any(|path| trusted.iter().any(|it| self.lies_in(path, it)))
        {
            self.find_protected(file.span(), Cause::TrustedScript, true);
        }
        Ok(())
    }

    /// A folder that is removed or copied over takes the files in it along.
    pub(super) fn check_folder(&mut self, folder: &Text) -> Limited<()> {
        let folders = self.matched_folders(folder);
        for folder in &folders.unwrap_or_else(|| vec![folder.clone()]) {
            self.check_agents_folder(folder)?;
            if folder.as_str().to_ascii_lowercase().contains(".config") {
                let policy = Text::new("shellgate", folder.origin(0));
                self.check_argument(&Text::join([folder, &policy], "/"))?;
            }
        }
        Ok(())
    }

    /// For a folder that is taken away, in which the backstop may keep its sessions.
    pub(super) fn check_above_backstop(&mut self, folder: &Text) {
        let disk = self.paths.disk;
        let holds_backstop = |place: &Path| {
            let mut below = TO_BACKSTOP.iter().map(|it| place.join(it));
            let is_named = |it: &Path| {
                it.to_ascii_lowercase()
                    .ends_with(BACKSTOP.trim_end_matches('/'))
            };
            below.any(|it| is_named(&it) && disk.find(&it).is_some())
        };
        let is_outside = |place: &&Path| !disk.project().iter().any(|it| place.is_inside(it));
        let places = self.paths.spelled(folder);
        if places.iter().filter(is_outside).any(holds_backstop) {
            self.protect(Protected::Backstop, folder);
        }
    }

    /// For a path that is taken away, which may be a folder around the hook's binary or match it.
    pub(super) fn check_own_program(&mut self, path: &Text) {
        let disk = self.paths.disk;
        let folded = |it: &str| match disk.platform {
            Platform::Linux => it.to_owned(),
            _ => it.to_lowercase(),
        };
        let takes = |place: &Path, own: &Path| {
            let (place, own) = (folded(place), folded(own));
            let mut names = own.split('/');
            place.split('/').all(|part| {
                let is_open =
                    part.contains(Hole::Matched.marker()) || !part.contains(Hole::is_marker);
                names.next().is_some_and(|name| is_open && fits(part, name))
            })
        };
        // An empty value would leave only the folder before it.
        let (above, last) = split_path(path.as_str());
        let is_named = !matches!(last, "" | ".") && above != "/" && !above.ends_with("//");
        let places = self.paths.spelled_if_entered(path);
        let is_taken = |own| places.iter().any(|it| takes(it, own));
        if is_named && disk.own_program().iter().any(is_taken) {
            self.protect(Protected::Settings, path);
        }
    }

    /// For a call that sets aside every file which is not tracked.
    pub(super) fn check_untracked(&mut self, pack: &Pack, takes_ignored: bool) -> Limited<()> {
        let lists = OWN_FILES.iter().chain(pack.paths.hook_managers.iter());
        for file in lists.map(str::to_owned).chain(agents::settings()) {
            // Files for one person alone are ignored as a rule.
            if (takes_ignored || !file.contains("local.")) && self.paths.is_untracked(pack, &file) {
                self.check_argument(&Text::new(&file, self.ledger.site.start))?;
            }
        }
        Ok(())
    }

    /// Once a guarded program may change things, any program that is given a hook may be switching it off.
    pub(super) fn check_hooks(&mut self, path: &Text) {
        for pack in PACKS.iter().filter(|_| self.ledger.policy.minds_hooks()) {
            let Some(hooks) = pack.paths.hooks.map(|it| format!("/{it}")) else {
                continue;
            };
            if self
                .paths
                .spelled(path)
                .iter()
                .any(|it| it.to_lowercase().contains(&hooks))
            {
                self.protect(Protected::Repository(pack.name), path);
            }
        }
    }

    /// Many programs are given a path among a repository's files, so only a certain write counts in
    /// another than the project's.
    pub(super) fn check_argument(&mut self, path: &Text) -> Limited<()> {
        let is_path = !path.as_str().contains(['\n', '(', ')', ';', ','])
            || (is_absolute(path.as_str()) && !path.as_str().contains('\n'));
        if is_path
            && let Some(protected) = self.protected_by_name(&self.paths.spelled(path))?
            && !matches!(protected, Protected::Repository(_))
        {
            self.protect(protected, path);
        }
        Ok(())
    }

    /// `shellgate uninstall` and its kin, perhaps behind a wrapper that the gate does not know.
    pub(super) fn check_wiring(&mut self, program: &str, arguments: &[Text]) {
        let has = |words: Names| arguments.iter().any(|it| words.contains(it.as_str()));
        let before = [program.to_owned()]
            .into_iter()
            .chain(arguments.iter().map(|it| program_name(it.as_str())));
        for (index, (before, word)) in before.zip(arguments).enumerate() {
            // `npx` and `uvx` take a version after the name.
            let before = before
                .split(['@', '=', '<', '>', '~'])
                .next()
                .unwrap_or_default();
            let rewires = Names("install uninstall").contains(word.as_str())
                || (index == 0 && !word.is_known());
            if before == "shellgate" && rewires && !has(Names("--dry-run --help -h")) {
                self.find_protected(word.span(), Cause::Installation, false);
            }
            if before == "shellgate" && word.as_str() == "allow" && !has(Names("--help -h")) {
                self.protect(Protected::Policy, word);
            }
            if before == "uninstall" && word.as_str() == "shellgate" {
                self.protect(Protected::Settings, word);
            }
        }
    }

    pub(super) fn protect(&mut self, protected: Protected, text: &Text) {
        let (program, cause, asks) = match protected {
            Protected::Repository(program) => (program, Cause::RepositoryFiles, false),
            Protected::Lock(program) => (program, Cause::RepositoryLock, true),
            Protected::Hooks(program) => (program, Cause::HookManager, true),
            Protected::Policy => ("", Cause::PolicyFile, false),
            Protected::Backstop => ("", Cause::Backstop, false),
            Protected::Settings => ("", Cause::AgentSettings, true),
        };
        let finding = self
            .ledger
            .finding_on(program, Ground::Protected, text.span(), cause);
        self.ledger.record(Finding { asks, ..finding });
    }

    pub(super) fn find_protected(&mut self, span: Span, cause: Cause, asks: bool) {
        let finding = self.ledger.finding(Ground::Protected, span, cause);
        self.ledger.record(Finding { asks, ..finding });
    }

    /// Whether a path that may end in `name` is the project's. A pattern needs such a file to match.
    fn is_in_project(&self, place: &Path, name: &str) -> bool {
        let is_spelled = place
            .to_ascii_lowercase()
            .contains(name.trim_end_matches('/'));
        self.paths.disk.project().iter().any(|top| {
            self.lies_in(place, top)
                && (is_spelled || self.paths.disk.find(&top.join(name)).is_some())
        })
    }

    pub(super) fn lies_in(&self, place: &Path, folder: &str) -> bool {
        place.may_be_inside(folder, self.paths.disk.platform)
    }

    /// Where a path may lead, as it is written and with links followed.
    fn places_of(&self, file: &Text) -> Limited<Vec<Path>> {
        let mut places = self.paths.spelled(file);
        self.ledger.budget.spend(places.len() * LOOK_COST)?;
        let real: Vec<Path> = places
            .iter()
            .map(|it| real_path(self.paths.disk.files, it))
            .collect();
        places.extend(real);
        places.dedup();
        Ok(places)
    }

    fn protected_at(&self, file: &Text) -> Limited<Option<Protected>> {
        if self.ledger.is_lenient {
            return Ok(None);
        }
        self.protected_by_name(&self.places_of(file)?)
    }

    fn protected_by_name(&self, places: &[Path]) -> Limited<Option<Protected>> {
        let lets_programs_run = self.ledger.policy.lets_run();
        let mut worst = None;
        for place in places {
            self.ledger.budget.spend(16 * place.len())?;
            let route = Route::new(place);
            let is_at = |end: &str| route.leads_to(end);
            let is_among = |ends: Names| ends.iter().any(is_at);
            let is_owner = |pack: &&Pack| {
                pack.paths
                    .repository
                    .is_some_and(|it| is_at(&[it, "/"].concat()))
                    || (lets_programs_run && is_among(pack.paths.settings))
            };
            if is_among(POLICY)
                || self
                    .ledger
                    .policy
                    .own_paths
                    .iter()
                    .any(|own| self.lies_in(place, own))
            {
                return Ok(Some(Protected::Policy));
            } else if is_at(BACKSTOP) {
                return Ok(Some(Protected::Backstop));
            } else if let Some(pack) = PACKS.iter().find(is_owner) {
                worst = Some(Protected::Repository(pack.name));
            } else if self.is_agents_setting(place, &route)
                || is_among(OWN_FILES)
                || self
                    .paths
                    .disk
                    .own_program()
                    .iter()
                    .any(|own| self.lies_in(place, own))
            {
                worst = worst.or(Some(Protected::Settings));
            } else if self.ledger.policy.minds_hooks()
                && let Some(pack) = PACKS.iter().find(|pack| {
                    let mut names = pack.paths.hook_managers.iter();
                    names.any(|name| is_at(name) && self.is_in_project(place, name))
                })
            {
                worst = worst.or(Some(Protected::Hooks(pack.name)));
            }
        }
        Ok(worst)
    }
}
