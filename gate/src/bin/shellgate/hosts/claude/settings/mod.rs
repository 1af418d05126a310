//! Claude Code's settings files: where they are, what they say about hooks, and how ours gets in.

pub(crate) mod edit;
pub(crate) mod file;
pub(crate) mod format;
pub(crate) mod validity;
pub(crate) mod wiring;

use std::path::{self, Path, PathBuf};
use std::{env, io};

use crate::places;

/// Whom a settings file is for, from the lowest rank to the highest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Scope {
    User,
    Project,
    Local,
    Managed,
}

pub(crate) const USER_VARIABLE: &str = "CLAUDE_CONFIG_DIR";

/// Where Claude Code keeps the user's settings and plugins.
pub(crate) fn user_folder() -> io::Result<PathBuf> {
    match env::var_os(USER_VARIABLE).filter(|it| !it.is_empty()) {
        Some(folder) => path::absolute(folder),
        None => Ok(places::home()?.join(".claude")),
    }
}

pub(crate) fn user_file() -> io::Result<PathBuf> {
    Ok(user_folder()?.join("settings.json"))
}

/// Claude Code's own state, which can set variables too.
pub(crate) fn state_file() -> io::Result<PathBuf> {
    let moved = env::var_os(USER_VARIABLE).filter(|it| !it.is_empty());
    let folder = moved.map_or_else(places::home, path::absolute)?;
    Ok(folder.join(".claude.json"))
}

pub(crate) fn project_file(project: &Path) -> PathBuf {
    project.join(".claude").join("settings.json")
}

pub(crate) fn local_file(project: &Path) -> PathBuf {
    project.join(".claude").join("settings.local.json")
}

pub(crate) const MANAGED_FOLDER: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else {
    "/etc/claude-code"
};
