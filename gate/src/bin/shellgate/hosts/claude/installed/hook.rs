//! One hook of ours, as Claude Code would read it.

use std::env;
use std::path::{Path, PathBuf};

use super::Layers;
use crate::hosts::claude::settings::Scope;
use crate::hosts::claude::settings::format::{Event, Handler};
use crate::hosts::claude::settings::wiring::{self, PLUGIN_VARIABLE, PROJECT_VARIABLE, Wiring};
use crate::places;

/// Names a program to which Claude Code hands every shell line, a hook's too.
const PREFIX_VARIABLE: &str = "CLAUDE_CODE_SHELL_PREFIX";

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
    /// Its command, or for the plugin's two lines the launcher that they start.
    pub(crate) fn summary(&self) -> String {
        match self.handler.command.as_deref() {
            Some(wiring::PLUGIN_COMMAND) => self.wiring.program.clone(),
            _ => self.handler.command_line(),
        }
    }

    /// The value of its `--policy`, with its variables filled in.
    pub(crate) fn policy(&self, project: &Path) -> Option<String> {
        self.wiring.policy().map(|it| self.expand(it, project))
    }

    pub(crate) fn why_unheeded(&self, layers: &Layers) -> Option<String> {
        let handler = &self.handler;
        let cause = if let Some(switch) =
            layers.switched_off(self.scope, self.plugin_root.is_some())
        {
            &format!("it is turned off by {switch}")
        } else if handler.is_async {
            "with `async`, it cannot stop a command"
        } else if handler.async_rewake {
            "with `asyncRewake`, it may run in the background, where it cannot stop a command"
        } else if handler.filter.as_ref().is_some_and(|it| !it.is_empty()) {
            "with `if`, it sees only some commands"
        } else if handler.args.is_none() && handler.shell.as_ref().is_some_and(|it| it != "bash") {
            "with that `shell`, its denials can be lost"
        } else {
            return self.why_diverted(layers);
        };
        Some(cause.to_owned())
    }

    /// A variable by which a session would start something else than the doctor does.
    fn why_diverted(&self, layers: &Layers) -> Option<String> {
        if self.handler.args.is_none()
            && let Some((prefix, origin)) = layers.variables.get(PREFIX_VARIABLE)
            && !prefix.is_empty()
        {
            return Some(format!(
                "it runs through {origin}, which can lose its denials; the hook that `shellgate \
                 install` writes for you alone does not"
            ));
        }
        let program = self.expand(&self.wiring.program, &layers.project);
        let (folders, origin) = layers.variables.get("PATH")?;
        let in_session = places::locate_in(folders.as_ref(), &program, &layers.project);
        (in_session != places::locate(&program, &layers.project))
            .then(|| format!("{origin} does not lead to the `{program}` that your own PATH does"))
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
