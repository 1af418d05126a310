//! The policy that the installed hook would use, so that trying a command tells what the agent meets.

use std::path::{Path, PathBuf};
use std::{env, fmt, io};

use shellgate::{Files, Policy};

use crate::arguments::Rule;
use crate::hosts::{self, Hook, Hooks};
use crate::machine::Machine;
use crate::{places, terminal};

/// Names the folder of the managed settings, in place of the system's. The hook never reads it.
const MANAGED_VARIABLE: &str = "SHELLGATE_MANAGED_SETTINGS";

pub(crate) fn managed_folder() -> PathBuf {
    places::folder_in(MANAGED_VARIABLE).unwrap_or_else(|| hosts::MANAGED_FOLDER.into())
}

/// Where a session that the user started here would begin.
pub(crate) fn project() -> io::Result<PathBuf> {
    match places::folder_in(hosts::PROJECT_VARIABLE) {
        Some(project) => Ok(project),
        None => Ok(hosts::DEFAULT.project_of(&env::current_dir()?).to_owned()),
    }
}

/// The `--policy` of a hook that a client has started from Claude Code's settings without its arguments.
pub(crate) fn dropped_rule() -> Rule {
    let project = project().unwrap_or_default();
    let hooks = hosts::DEFAULT.hooks(&project, &managed_folder()).heeded;
    let own = hooks
        .into_iter()
        .min_by_key(|it| !it.file.starts_with(&project));
    own.map(|it| Choice::of(it, &project).rule)
        .unwrap_or_default()
}

/// A policy, named in a way that means the same in any folder.
#[derive(Clone, Default)]
pub(crate) struct Choice {
    pub(crate) rule: Rule,
    /// The settings whose hook uses it, unless the user chose it or no hook is installed.
    pub(crate) settings: Option<PathBuf>,
}

impl Choice {
    fn of(hook: Hook, project: &Path) -> Self {
        let mut rule = Rule {
            policy: hook.policy,
        };
        if rule.preset().is_none() {
            let whole = |file: String| match places::in_home(&file).zip(places::home().ok()) {
                Some((rest, home)) => home.join(rest),
                None => project.join(file),
            };
            rule.policy = rule
                .policy
                .map(|it| whole(it).to_string_lossy().into_owned());
        }
        Self {
            rule,
            settings: Some(hook.file),
        }
    }

    /// The file that it is or would be read from. A preset has none.
    pub(crate) fn file(&self) -> Option<PathBuf> {
        match &self.rule.policy {
            Some(_) if self.rule.preset().is_some() => None,
            Some(file) => Some(file.into()),
            None => {
                let config = places::folder_in("XDG_CONFIG_HOME");
                let config = config.or_else(|| Some(places::home().ok()?.join(".config")));
                let folders = config.into_iter().chain(places::roaming_folder());
                let files = folders.map(|it| it.join("shellgate").join("policy.toml"));
                files.min_by_key(|it| !it.exists())
            }
        }
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        match (self.file(), other.file()) {
            (Some(one), Some(other)) => places::real_path(&one) == places::real_path(&other),
            _ => self.rule.policy == other.rule.policy,
        }
    }

    /// An error is safe to print.
    pub(crate) fn load(&self, files: &dyn Files) -> io::Result<Policy> {
        self.rule
            .load(files)
            .map_err(|error| match (&self.settings, &self.rule.policy) {
                (Some(settings), Some(_)) => {
                    let settings = places::show(settings);
                    io::Error::other(format!("{error} (the hook in {settings} has --policy)"))
                }
                _ => error,
            })
    }
}

/// Safe to print.
impl fmt::Display for Choice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), &self.rule.policy) {
            (Some(file), Some(_)) => write!(formatter, "{}", places::show(&file)),
            (Some(file), None) => write!(formatter, "your own policy, {}", places::show(&file)),
            (None, Some(preset)) => write!(formatter, "the preset {preset}"),
            (None, None) => write!(formatter, "the default policy"),
        }
    }
}

pub(crate) struct InForce {
    /// The user's `--policy`, or else that of the hook with the highest rank.
    pub(crate) chosen: Choice,
    /// Each different policy of the installed hooks. All of them judge each command.
    pub(crate) hooks: Vec<Choice>,
    pub(crate) project: PathBuf,
    doubts: Vec<String>,
}

impl InForce {
    /// For a session that begins in `project`. Settings that cannot be read are left out.
    pub(crate) fn in_project(project: PathBuf, given: &Rule) -> io::Result<Self> {
        let mut found = Hooks::default();
        let mut agents = hosts::ALL;
        agents.sort_by_key(|it| it.names().id != hosts::current().names().id);
        for Hooks { heeded, doubts } in agents.map(|it| it.hooks(&project, &managed_folder())) {
            found.heeded.extend(heeded);
            found.doubts.extend(doubts);
        }
        let mut hooks: Vec<Choice> = Vec::new();
        for choice in found.heeded.into_iter().map(|it| Choice::of(it, &project)) {
            if !hooks.iter().any(|it| it.is_same(&choice)) {
                hooks.push(choice);
            }
        }
        let chosen = match hooks.first() {
            Some(hook) if given.policy.is_none() => hook.clone(),
            _ => Choice {
                rule: given.lasting()?,
                settings: None,
            },
        };
        Ok(Self {
            chosen,
            hooks,
            project,
            doubts: found.doubts,
        })
    }

    /// For the working folder, with the machine as a command there sees it.
    pub(crate) fn here(given: &Rule) -> io::Result<(Self, Machine)> {
        // This names what is wrong with the folder, if anything is.
        Machine::at(None)?;
        let in_force = Self::in_project(project()?, given)?;
        let machine = Machine::in_project(&in_force.project, &env::current_dir()?)?;
        Ok((in_force, machine))
    }

    /// The policy to which a pattern is added: the user's own file, unless only another is in force.
    pub(crate) fn editable(&self) -> Choice {
        let own = Choice::default();
        if self.chosen.settings.is_none() {
            return self.chosen.clone();
        } else if self.hooks.iter().any(|it| it.is_same(&own)) {
            return own;
        }
        self.hooks
            .iter()
            .find(|it| it.file().is_some())
            .cloned()
            .unwrap_or(own)
    }

    /// The policies that a command must pass.
    pub(crate) fn into_all(self) -> Vec<Choice> {
        match self.chosen.settings {
            Some(_) => self.hooks,
            None => vec![self.chosen],
        }
    }

    /// Says on standard error where the agent may meet another policy than `used`.
    pub(crate) fn warn(&self, used: &Choice) {
        for doubt in &self.doubts {
            terminal::warn(&format!("the hook's policy may differ: {doubt}"));
        }
        for hook in self.hooks.iter().filter(|it| !it.is_same(used)) {
            let settings = hook
                .settings
                .as_deref()
                .map(places::show)
                .unwrap_or_default();
            terminal::warn(&format!(
                "the policies differ: this uses {used}, but the hook in {settings} uses {hook}"
            ));
        }
    }
}

/// The policy for the working folder, and the machine as a command there sees it.
pub(crate) fn load(given: &Rule) -> io::Result<(Policy, Machine)> {
    let (in_force, machine) = InForce::here(given)?;
    in_force.warn(&in_force.chosen);
    Ok((in_force.chosen.load(&machine)?, machine))
}
