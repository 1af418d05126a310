//! The agents that run the hook. All that is known of one lies in its module, behind [`Host`].

mod agent;
mod call;
mod claude;
mod codex;
mod copilot;
mod cursor;
mod dialects;
mod gemini;
mod live;
mod opencode;
mod other_tools;
mod payload;
mod pi;
mod qwen;
mod sessions;
mod setup;
mod tools;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, io};

use crate::arguments::{Rule, Target};
use crate::doctor::Report;
pub(crate) use call::{Action, Call, Entrance, Start};
pub(crate) use claude::{
    LOCAL_FILE, MANAGED_FOLDER, PROJECT_FILE, PROJECT_VARIABLE, USER_VARIABLE,
};
pub(crate) use live::{Invocation, Live};
pub(crate) use payload::Payload;
pub(crate) use sessions::Project;
pub(crate) use setup::{Hook, Hooks, Setup, SharedPolicy};

/// The agent that is meant where none is named.
pub(crate) const DEFAULT: &dyn Host = &claude::ClaudeCode;

/// A payload belongs to the first that recognizes it.
pub(crate) static ALL: [&dyn Host; 8] = [
    DEFAULT,
    &codex::CODEX,
    &gemini::GEMINI,
    &cursor::CURSOR,
    &copilot::COPILOT,
    &qwen::QWEN,
    &opencode::OPENCODE,
    &pi::PI,
];

/// The hook's watchdog answers from a thread of its own, and must know whom.
static SERVED: OnceLock<&dyn Host> = OnceLock::new();

/// The agent that this process serves.
pub(crate) fn current() -> &'static dyn Host {
    SERVED.get().copied().unwrap_or(DEFAULT)
}

pub(crate) fn is_default() -> bool {
    current().names().id == DEFAULT.names().id
}

/// The first choice holds.
pub(crate) fn serve(host: &'static dyn Host) {
    _ = SERVED.set(host);
}

pub(crate) fn named(id: &str) -> Option<&'static dyn Host> {
    ALL.into_iter().find(|it| it.names().id == id)
}

/// Whether an agent has started this process that may leave out a hook's arguments.
pub(crate) fn drops_arguments() -> bool {
    [copilot::VARIABLE, cursor::VARIABLE]
        .iter()
        .any(|it| env::var_os(it).is_some())
}

pub(crate) trait Host: Sync {
    fn names(&self) -> Names;

    /// Whether a payload is its own, though the hook was wired for another agent.
    fn recognizes(&self, payload: &Payload<'_>) -> bool;

    /// All that the gate judges of a tool call. An error is a phrase for what is wrong.
    fn calls(&self, payload: &Payload<'_>) -> Result<Vec<Call>, String>;

    /// The folder in which the session began, if the agent tells.
    fn project(&self, payload: &Payload<'_>) -> Option<PathBuf>;

    /// `None` unless the payload announces the start of a session.
    fn start(&self, payload: &Payload<'_>) -> Option<Start>;

    /// Makes the backstop ready for calls that may go on, if their shell relies on the hook for that.
    fn prepare(&self, _payload: &Payload<'_>, _calls: &[Call], _rule: &Rule) -> io::Result<()> {
        Ok(())
    }

    /// What the agent is told after the reason for a denial, if a question might not reach the user.
    fn why_not_ask(&self, payload: &Payload<'_>) -> Option<&'static str>;

    /// The output that blocks a call.
    fn denial(&self, reason: &str) -> String;

    /// The output that leaves a call to the user.
    fn question(&self, reason: &str) -> String;

    /// Whether the user seems to have this agent.
    fn is_present(&self) -> bool;

    /// Makes the agent run our hook, and tells the user what changed. Returns whether anything did.
    fn install(&self, target: &Target, setup: Setup) -> io::Result<bool>;

    fn uninstall(&self, target: &Target) -> io::Result<()>;

    /// Finds our hooks, and tries them. `managed` holds an administrator's settings.
    fn diagnose(&self, managed: &Path, report: &mut Report) -> io::Result<()>;

    /// The variables and settings that the client gives git in its shell tool, each as `NAME=VALUE`.
    fn git_environment(&self) -> &'static [&'static str] {
        &[]
    }

    /// How to start the client against a mock model, if it can be.
    fn live(&self) -> Option<Live>;

    /// Where a session that works in `folder` is likely to have begun.
    fn project_of<'a>(&self, folder: &'a Path) -> &'a Path;

    /// Finds the hooks of a session that begins in `project`, and starts none.
    fn hooks(&self, project: &Path, managed: &Path) -> Hooks;

    /// The files and folders that hold a project's past sessions. An error says that there are none.
    fn session_logs(&self, project: &Project) -> io::Result<Vec<PathBuf>>;
}

/// What an agent is called.
#[derive(Clone, Copy)]
pub(crate) struct Names {
    /// For `--agent`.
    pub(crate) id: &'static str,
    pub(crate) agent: &'static str,
    /// The program that a user starts.
    pub(crate) client: &'static str,
    /// The variable in which a hook is told the project's folder, if there is one.
    pub(crate) project_variable: &'static str,
}
