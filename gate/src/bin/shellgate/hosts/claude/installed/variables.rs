//! The variables that settings give to Claude Code and to its hooks. The probes do not get them,
//! since a cloned project could run code through them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, io};

use serde::Deserialize;
use serde_json::Value;

use crate::doctor::Report;
use crate::hosts::claude::settings::file::MAX_BYTES;
use crate::hosts::claude::settings::{self, Scope, USER_VARIABLE};
use crate::places;

/// What `--bare` and `--safe-mode` do, as variables.
const MODES_WITHOUT_HOOKS: [&str; 2] = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];

/// The variables by which the hook finds the user's policy.
const POLICY_VARIABLES: [&str; 2] = ["HOME", "XDG_CONFIG_HOME"];

/// By name, each with the file of the highest rank that sets it.
#[derive(Default)]
pub(crate) struct Variables(BTreeMap<String, (String, PathBuf)>);

impl Variables {
    /// Those in Claude Code's own state, which rank below all settings.
    pub(super) fn of_state(report: &mut Report) -> io::Result<Self> {
        #[derive(Deserialize)]
        struct State {
            env: Option<Value>,
        }

        let (mut variables, path) = (Self::default(), settings::state_file()?);
        // It grows with every project, and Claude Code starts afresh if it is damaged.
        let bytes = places::read(&path, 16 * MAX_BYTES).ok().flatten();
        if let Some(State { env }) = bytes.and_then(|it| serde_json::from_slice(&it).ok()) {
            variables.add(Scope::User, &path, env.as_ref(), report);
        }
        Ok(variables)
    }

    /// Takes in the `env` of a file that outranks those before it.
    pub(super) fn add(
        &mut self,
        scope: Scope,
        file: &Path,
        env: Option<&Value>,
        report: &mut Report,
    ) {
        for (name, value) in env.and_then(Value::as_object).into_iter().flatten() {
            let is_reserved = MODES_WITHOUT_HOOKS.contains(&name.as_str()) || name == USER_VARIABLE;
            if is_reserved && matches!(scope, Scope::Project | Scope::Local) {
                continue;
            }
            let value = value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned);
            if let Some(effect) = what_it_moves(name, &value) {
                report.problem(&format!(
                    "{} sets {name} to {value}, so {effect}; run the doctor with that value to \
                     check it",
                    file.display()
                ));
            }
            self.0.insert(name.clone(), (value, file.to_owned()));
        }
    }

    /// Its value in a session, and words that say where it is set.
    pub(crate) fn get(&self, name: &str) -> Option<(String, String)> {
        match self.0.get(name) {
            Some((value, file)) => Some((value.clone(), format!("{name} in {}", file.display()))),
            None => Some((env::var(name).ok()?, format!("{name} in the environment"))),
        }
    }

    /// The variable that turns off all hooks but managed ones, if one does.
    pub(super) fn mode_without_hooks(&self) -> Option<String> {
        MODES_WITHOUT_HOOKS.iter().find_map(|name| {
            // Claude Code acts on its own environment before it reads a file.
            let inherited = env::var(name)
                .ok()
                .map(|it| (it, format!("{name} in the environment")));
            let mut settings = inherited.into_iter().chain(self.get(name));
            settings.find_map(|(value, origin)| is_on(&value).then_some(origin))
        })
    }
}

fn what_it_moves(name: &str, value: &str) -> Option<&'static str> {
    if name == USER_VARIABLE {
        let is_same = settings::user_folder().is_ok_and(|it| it == Path::new(value));
        (!is_same).then_some("Claude Code reads your hooks from there")
    } else {
        let is_moved =
            POLICY_VARIABLES.contains(&name) && !env::var(name).is_ok_and(|it| it == value);
        is_moved.then_some("the hook may read another policy")
    }
}

fn is_on(value: &str) -> bool {
    ["1", "true", "yes", "on"].contains(&value.trim().to_ascii_lowercase().as_str())
}
