//! The settings files that a session would load, and the switches in them that turn hooks off.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde_json::Value;

use crate::doctor::Report;
use crate::hosts::claude::settings::file::SettingsFile;
use crate::hosts::claude::settings::{self, Scope};
use crate::places;

/// What `--bare` and `--safe-mode` do, as variables.
const MODES_WITHOUT_HOOKS: [&str; 2] = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];

/// The variables by which the hook finds the user's policy.
const POLICY_VARIABLES: [&str; 2] = ["HOME", "XDG_CONFIG_HOME"];

pub(crate) struct Layers {
    pub(crate) project: PathBuf,
    /// The root of the repository that holds the project, or else the project.
    pub(crate) repository: PathBuf,
    /// From the lowest rank to the highest.
    pub(crate) files: Vec<(Scope, SettingsFile)>,
}

impl Layers {
    pub(crate) fn read(project: PathBuf, managed: &Path, report: &mut Report) -> io::Result<Self> {
        let repository = places::repository(&project).unwrap_or(&project).to_owned();
        let places = [
            (Scope::User, settings::user_file()?),
            (Scope::Project, settings::project_file(&project)),
            // Claude Code reads this one from both folders, and the shared one only where it starts.
            (Scope::Local, settings::local_file(&project)),
            (Scope::Local, settings::local_file(&repository)),
        ];
        let managed = managed_files(managed).map(|path| (Scope::Managed, path));

        report.heading("Settings");
        let (mut files, mut seen) = (Vec::new(), Vec::new());
        for (scope, path) in places.into_iter().chain(managed) {
            // In the home folder, the project's settings are the user's.
            let real = fs::canonicalize(&path).unwrap_or_else(|_| path.clone());
            if seen.contains(&real) {
                continue;
            }
            seen.push(real);
            match SettingsFile::read(&path) {
                Ok(_) if !path.exists() => {}
                Ok(file) => {
                    report.ok(&path.to_string_lossy());
                    check_variables(&file, report);
                    files.push((scope, file));
                }
                Err(error) => report.problem(&error.to_string()),
            }
        }
        if !seen.iter().any(|it| it.exists()) {
            report.fact("there are none");
        }
        Ok(Self {
            project,
            repository,
            files,
        })
    }

    /// Why the hooks from a scope do not run, if they do not.
    pub(crate) fn switched_off(&self, scope: Scope) -> Option<String> {
        let cause = |key: &str, file: &SettingsFile| format!("{key} in {}", file.path.display());
        let disabler = self.disabler();
        let disabler = disabler.filter(|(by, _)| scope != Scope::Managed || *by == Scope::Managed);
        if let Some((_, file)) = disabler {
            return Some(cause("disableAllHooks", file));
        }
        if scope == Scope::Managed {
            return None;
        }
        let mut managed = self.of(Scope::Managed);
        if let Some(file) = managed.find(|it| it.settings.allow_managed_hooks_only) {
            return Some(cause("allowManagedHooksOnly", file));
        }
        MODES_WITHOUT_HOOKS.iter().find_map(|name| {
            // A project's settings cannot set these.
            let mut files = self.of(Scope::User).chain(self.of(Scope::Managed));
            let file = files.find(|it| variable(it, name).is_some_and(|it| is_on(&it)));
            let is_inherited = env::var(name).is_ok_and(|it| is_on(&it));
            file.map(|file| cause(name, file))
                .or_else(|| is_inherited.then(|| format!("{name} in the environment")))
        })
    }

    /// The file whose `disableAllHooks` is in force.
    fn disabler(&self) -> Option<&(Scope, SettingsFile)> {
        let mut disabler: Option<&(Scope, SettingsFile)> = None;
        for layer @ (scope, file) in &self.files {
            // A project cannot bring back the hooks that the user turned off.
            let is_settled = disabler.is_some_and(|(by, _)| *by == Scope::User);
            if let Some(disables) = file.settings.disable_all_hooks
                && (!is_settled || *scope == Scope::Managed)
            {
                disabler = disables.then_some(layer);
            }
        }
        disabler
    }

    fn of(&self, scope: Scope) -> impl Iterator<Item = &SettingsFile> {
        let files = self.files.iter();
        files.filter_map(move |(it, file)| (*it == scope).then_some(file))
    }
}

fn managed_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder.join("managed-settings.d"));
    let paths = entries.into_iter().flatten().flatten().map(|it| it.path());
    let is_hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
    let mut parts: Vec<PathBuf> = paths
        .filter(|it| it.extension().is_some_and(|it| it == "json"))
        .filter(|it| !it.file_name().is_some_and(is_hidden))
        .collect();
    parts.sort();
    [folder.join("managed-settings.json")]
        .into_iter()
        .chain(parts)
}

/// Hooks get a file's `env`. The probes do not, since a cloned project could run code through it.
fn check_variables(file: &SettingsFile, report: &mut Report) {
    for name in POLICY_VARIABLES {
        if let Some(value) = variable(file, name)
            && env::var(name).ok().as_ref() != Some(&value)
        {
            report.problem(&format!(
                "it sets {name} to {value}, so the hook may read another policy; run the doctor \
                 with that value to check it"
            ));
        }
    }
}

fn variable(file: &SettingsFile, name: &str) -> Option<String> {
    file.settings.env.get(name).map(|value| match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    })
}

fn is_on(value: &str) -> bool {
    !["", "0", "false"].contains(&value.to_ascii_lowercase().as_str())
}
