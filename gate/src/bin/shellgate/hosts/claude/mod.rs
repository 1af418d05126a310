//! Claude Code: its hook protocol, its settings files, and what in them turns a hook off.

mod doctor;
mod install;
mod installed;
mod protocol;
mod sessions;
mod settings;

use std::io;
use std::path::{Path, PathBuf};

use super::{Action, Call, Hooks, Host, Names, Setup, Start};
use crate::arguments::Target;
use crate::doctor::Report;

pub(super) struct ClaudeCode;

impl Host for ClaudeCode {
    fn names(&self) -> Names {
        Names {
            agent: "Claude Code",
            client: "claude",
            project_file: ".claude/settings.json",
            local_file: ".claude/settings.local.json",
            managed_folder: settings::MANAGED_FOLDER,
            project_variable: settings::wiring::PROJECT_VARIABLE,
            settings_variable: settings::USER_VARIABLE,
        }
    }

    fn call(&self, payload: &str) -> Result<Option<Call>, String> {
        protocol::call(payload)
    }

    fn start(&self, payload: &str) -> Option<Start> {
        protocol::start(payload)
    }

    fn why_not_ask(&self, payload: &str) -> Option<&'static str> {
        protocol::why_not_ask(payload)
    }

    fn denial(&self, reason: &str) -> String {
        protocol::answer("deny", reason)
    }

    fn question(&self, reason: &str) -> String {
        protocol::answer("ask", reason)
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

    fn project_of<'a>(&self, folder: &'a Path) -> &'a Path {
        installed::project_of(folder)
    }

    fn hooks(&self, project: &Path, managed: &Path) -> Hooks {
        installed::hooks(project, managed)
    }

    fn session_logs(&self, project: &Path) -> io::Result<Vec<PathBuf>> {
        sessions::of(project)
    }
}
