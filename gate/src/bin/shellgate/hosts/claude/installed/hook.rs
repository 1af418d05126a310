//! One hook of ours, as Claude Code would read it.

use std::env;
use std::path::{Path, PathBuf};

use super::Layers;
use crate::hosts::claude::settings::Scope;
use crate::hosts::claude::settings::format::{Event, Handler};
use crate::hosts::claude::settings::wiring::{self, PLUGIN_VARIABLE, PROJECT_VARIABLE, Wiring};

pub(crate) struct Installed {
    pub(crate) event: Event,
    pub(crate) file: PathBuf,
    /// That of the file, or of the one that enables the plugin.
    pub(crate) scope: Scope,
    pub(crate) plugin_root: Option<PathBuf>,
    pub(crate) matcher: String,
    pub(crate) handler: Handler,
    pub(crate) wiring: Wiring,
}

impl Installed {
    /// The value of its `--policy`, with its variables filled in.
    pub(crate) fn policy(&self, project: &Path) -> Option<String> {
        self.wiring.policy().map(|it| self.expand(it, project))
    }

    pub(crate) fn why_unheeded(&self, layers: &Layers) -> Option<String> {
        let handler = &self.handler;
        let cause = if let Some(switch) = layers.switched_off(self.scope) {
            &format!("it is turned off by {switch}")
        } else if handler.is_async {
            "with `async`, it cannot stop a command"
        } else if handler.filter.is_some() {
            "with `if`, it sees only some commands"
        } else if handler.args.is_none() && handler.shell.as_ref().is_some_and(|it| it != "bash") {
            "with that `shell`, its denials can be lost"
        } else {
            return None;
        };
        Some(cause.to_owned())
    }

    pub(crate) fn variables<'a>(
        &'a self,
        project: &'a Path,
    ) -> impl Iterator<Item = (&'a str, &'a Path)> {
        let root = self.plugin_root.as_deref();
        let root = root.map(|root| (PLUGIN_VARIABLE, root));
        root.into_iter().chain([(PROJECT_VARIABLE, project)])
    }

    pub(crate) fn expand(&self, word: &str, project: &Path) -> String {
        // Only a shell knows `~` and `$HOME`.
        let home = env::home_dir().filter(|_| self.handler.args.is_none());
        let word = match word.strip_prefix("~/") {
            Some(rest) if home.is_some() => format!("$HOME/{rest}"),
            _ => word.to_owned(),
        };
        let home = home.as_deref().map(|home| ("HOME", home));
        self.variables(project)
            .chain(home)
            .fold(word, |word, (name, folder)| {
                wiring::expand(&word, name, &folder.to_string_lossy())
            })
    }
}
