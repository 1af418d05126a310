//! The settings files that a session would load, and the switches in them that turn hooks off.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::Value;

use super::checkout;
use super::variables::Variables;
use crate::doctor::Report;
use crate::hosts::claude::settings::file::SettingsFile;
use crate::hosts::claude::settings::{self, Scope, validity};
use crate::places;

const MANAGED_ONLY: &str = "allowManagedHooksOnly";
const PLUGINS_ONLY: &str = "strictPluginOnlyCustomization";

/// Without one of these in it, our hook works alike whether or not a file is loaded.
const TELLING: [&str; 3] = ["shellgate", "disableAllHooks", "\"env\""];

pub(crate) struct Layers {
    pub(crate) project: PathBuf,
    /// The root of the repository that holds the project, or else the project.
    pub(crate) repository: PathBuf,
    /// From the lowest rank to the highest.
    pub(crate) files: Vec<(Scope, SettingsFile)>,
    /// Whether every file that is there is among them.
    pub(crate) is_complete: bool,
    pub(crate) variables: Variables,
}

impl Layers {
    pub(crate) fn read(project: PathBuf, managed: &Path, report: &mut Report) -> io::Result<Self> {
        let repository = places::repository(&project).unwrap_or(&project).to_owned();
        let places = [
            (Scope::User, settings::user_file()?),
            (Scope::Project, settings::project_file(&project)),
            (Scope::Local, settings::local_file(&project)),
        ];
        // Claude Code reads this one from both folders, and the shared one only where it starts.
        let main = checkout::main(&repository).map(|it| (Scope::Local, settings::local_file(&it)));
        let managed = managed_files(managed).map(|path| (Scope::Managed, path));

        report.heading("Settings");
        let (mut files, mut seen) = (Vec::new(), Vec::new());
        let (mut variables, mut is_complete) = (Variables::of_state(report)?, true);
        for (scope, path) in places.into_iter().chain(main).chain(managed) {
            // In the home folder, the project's settings are the user's.
            let real = fs::canonicalize(&path).unwrap_or_else(|_| path.clone());
            if seen.contains(&real) {
                continue;
            }
            seen.push(real);
            match load(scope, &path) {
                Ok(_) if !path.exists() => {}
                Ok((file, flaws)) if !flaws.is_empty() => {
                    is_complete = false;
                    let finding = validity::explain(&path, &flaws);
                    if scope == Scope::Managed || TELLING.iter().any(|it| file.json.contains(it)) {
                        report.problem(&finding);
                    } else {
                        report.warning(&finding);
                    }
                }
                Ok((file, _)) => {
                    report.ok(&path.to_string_lossy());
                    variables.add(scope, &path, file.settings.get("env"), report);
                    files.push((scope, file));
                }
                Err(error) => {
                    is_complete = false;
                    report.problem(&error.to_string());
                }
            }
        }
        if !seen.iter().any(|it| it.exists()) {
            report.fact("there are none");
        }
        Ok(Self {
            project,
            repository,
            files,
            is_complete,
            variables,
        })
    }

    /// The highest file that sets `key` decides.
    pub(crate) fn is_on(&self, key: &str) -> bool {
        let mut files = self.files.iter().rev();
        files.find_map(|(_, it)| it.settings.get(key)?.as_bool()) == Some(true)
    }

    /// Why the hooks from a scope do not run, if they do not.
    pub(crate) fn switched_off(&self, scope: Scope, is_plugin: bool) -> Option<String> {
        let cause = |key: &str, file: &SettingsFile| format!("{key} in {}", file.path.display());
        let disabler = self.disabler();
        let disabler = disabler.filter(|(by, _)| scope != Scope::Managed || *by == Scope::Managed);
        if let Some((_, file)) = disabler {
            return Some(cause("disableAllHooks", file));
        }
        if scope == Scope::Managed {
            return None;
        }
        let is_barred = |key: &&str| !is_plugin || *key != PLUGINS_ONLY;
        let mut keys = [MANAGED_ONLY, PLUGINS_ONLY].into_iter().filter(is_barred);
        keys.find_map(|key| Some(cause(key, self.restrictor(key)?)))
            .or_else(|| self.variables.mode_without_hooks())
    }

    /// The managed file whose `key` restricts hooks. A later file overrides, but lists add up.
    fn restrictor(&self, key: &str) -> Option<&SettingsFile> {
        self.of(Scope::Managed)
            .fold(None, |earlier, file| match file.settings.get(key) {
                None => earlier,
                Some(Value::Array(kinds))
                    if key == PLUGINS_ONLY && kinds.iter().all(|it| it != "hooks") =>
                {
                    earlier
                }
                Some(value) if value == false || value == "false" => None,
                // Claude Code takes a value that it cannot read for the strictest.
                Some(_) => Some(file),
            })
    }

    /// The file whose `disableAllHooks` is in force.
    fn disabler(&self) -> Option<&(Scope, SettingsFile)> {
        let mut disabler: Option<&(Scope, SettingsFile)> = None;
        for layer @ (scope, file) in &self.files {
            // A project cannot bring back the hooks that the user turned off.
            let is_settled = disabler.is_some_and(|(by, _)| *by == Scope::User);
            if let Some(disables) = file
                .settings
                .get("disableAllHooks")
                .and_then(Value::as_bool)
                && (!is_settled || *scope == Scope::Managed)
            {
                disabler = disables.then_some(layer);
            }
        }
        disabler
    }

    pub(super) fn of(&self, scope: Scope) -> impl Iterator<Item = &SettingsFile> {
        let files = self.files.iter();
        files.filter_map(move |(it, file)| (*it == scope).then_some(file))
    }
}

/// The file, and why Claude Code would ignore it.
fn load(scope: Scope, path: &Path) -> io::Result<(SettingsFile, Vec<String>)> {
    let file = SettingsFile::read(path)?;
    let flaws = match scope {
        Scope::Managed => file.flaws_of_hooks(),
        _ => file.flaws(),
    };
    Ok((file, flaws))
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
