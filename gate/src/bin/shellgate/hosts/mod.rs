//! The agents that run the hook. All that is known of one lies in its module, behind [`Host`].

mod call;
mod claude;
mod setup;

use std::io;
use std::path::{Path, PathBuf};

use crate::arguments::Target;
use crate::doctor::Report;
pub(crate) use call::{Action, Call, Start};
pub(crate) use setup::{Hook, Hooks, Setup, SharedPolicy};

/// The agent that this process serves.
pub(crate) const HOST: &dyn Host = &claude::ClaudeCode;

pub(crate) trait Host {
    fn names(&self) -> Names;

    /// `None` for a call that the gate does not judge. An error is a phrase for what is wrong.
    fn call(&self, payload: &str) -> Result<Option<Call>, String>;

    /// `None` unless the payload announces the start of a session.
    fn start(&self, payload: &str) -> Option<Start>;

    /// What the agent is told after the reason for a denial, if a question might not reach the user.
    fn why_not_ask(&self, payload: &str) -> Option<&'static str>;

    /// The output that blocks a call.
    fn denial(&self, reason: &str) -> String;

    /// The output that leaves a call to the user.
    fn question(&self, reason: &str) -> String;

    /// Makes the agent run our hook, and tells the user what changed. Returns whether anything did.
    fn install(&self, target: &Target, setup: Setup) -> io::Result<bool>;

    fn uninstall(&self, target: &Target) -> io::Result<()>;

    /// Finds our hooks, and tries them. `managed` holds an administrator's settings.
    fn diagnose(&self, managed: &Path, report: &mut Report) -> io::Result<()>;

    /// Where a session that works in `folder` is likely to have begun.
    fn project_of<'a>(&self, folder: &'a Path) -> &'a Path;

    /// Finds the hooks of a session that begins in `project`, and starts none.
    fn hooks(&self, project: &Path, managed: &Path) -> Hooks;

    /// The files and folders that hold a project's past sessions. An error says that there are none.
    fn session_logs(&self, project: &Path) -> io::Result<Vec<PathBuf>>;
}

/// What an agent and its places are called.
pub(crate) struct Names {
    pub(crate) agent: &'static str,
    /// The program that a user starts.
    pub(crate) client: &'static str,
    /// The settings that a team shares, from the project's folder.
    pub(crate) project_file: &'static str,
    /// The user's own settings for one project.
    pub(crate) local_file: &'static str,
    pub(crate) managed_folder: &'static str,
    /// The variables that say where its project and its settings are.
    pub(crate) project_variable: &'static str,
    pub(crate) settings_variable: &'static str,
}
