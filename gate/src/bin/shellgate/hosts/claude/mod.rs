//! Claude Code: its hook protocol, its settings files, and what in them turns a hook off.

mod doctor;
mod install;
mod installed;
mod live;
mod protocol;
mod sessions;
mod settings;

use std::io;
use std::path::{Path, PathBuf};

use super::{Call, Hooks, Host, Live, Names, Payload, Setup, Start, tools};
use crate::arguments::Target;
use crate::doctor::Report;
use crate::places;
pub(super) use protocol::{DISCARD_WORKTREE, ENTER_WORKTREE, ISOLATE, TOOLS, answer, sample};
pub(crate) use settings::wiring::PROJECT_VARIABLE;
pub(crate) use settings::{MANAGED_FOLDER, USER_VARIABLE};

/// The settings that a team shares, and the user's own for one project.
pub(crate) const PROJECT_FILE: &str = ".claude/settings.json";
pub(crate) const LOCAL_FILE: &str = ".claude/settings.local.json";

pub(super) struct ClaudeCode;

impl Host for ClaudeCode {
    fn names(&self) -> Names {
        Names {
            id: "claude",
            agent: "Claude Code",
            client: "claude",
            project_variable: PROJECT_VARIABLE,
        }
    }

    /// It gets the payloads that no other agent claims.
    fn recognizes(&self, _payload: &Payload<'_>) -> bool {
        false
    }

    fn calls(&self, payload: &Payload<'_>) -> Result<Vec<Call>, String> {
        tools::calls(payload, &[TOOLS])
    }

    fn project(&self, payload: &Payload<'_>) -> Option<PathBuf> {
        places::folder_in(PROJECT_VARIABLE).or_else(|| payload.first("cwd").map(PathBuf::from))
    }

    fn start(&self, payload: &Payload<'_>) -> Option<Start> {
        protocol::start(payload)
    }

    fn why_not_ask(&self, payload: &Payload<'_>) -> Option<&'static str> {
        protocol::why_not_ask(payload)
    }

    fn denial(&self, reason: &str) -> String {
        answer("deny", reason).to_string()
    }

    fn question(&self, reason: &str) -> String {
        answer("ask", reason).to_string()
    }

    fn is_present(&self) -> bool {
        settings::user_folder().is_ok_and(|it| it.is_dir())
            || places::locate(self.names().client, Path::new("/")).is_some()
    }

    fn install(&self, target: &Target, setup: Setup) -> io::Result<bool> {
        install::install(target, &settings::wiring::hooks(setup))
    }

    fn uninstall(&self, target: &Target) -> io::Result<()> {
        install::uninstall(target)
    }

    fn diagnose(&self, managed: &Path, report: &mut Report) -> io::Result<()> {
        doctor::diagnose(managed, report)
    }

    fn live(&self) -> Option<Live> {
        Some(live::LIVE)
    }

    fn project_of<'a>(&self, folder: &'a Path) -> &'a Path {
        installed::project_of(folder)
    }

    fn hooks(&self, project: &Path, managed: &Path) -> Hooks {
        installed::hooks(project, managed)
    }

    fn session_logs(&self, project: &super::Project) -> io::Result<Vec<PathBuf>> {
        sessions::of(project)
    }
}
