//! What the decision must know of an agent: where it says that the project is, and what could
//! switch the hook off in it.

use crate::names::Names;

#[derive(Debug)]
pub(crate) struct Host {
    /// The variable that names the folder in which the session began.
    pub(crate) project_variable: &'static str,
    /// The folder of its settings, in the home and in a project, and the variable that moves it.
    pub(crate) folder: &'static str,
    pub(crate) folder_variable: &'static str,
    /// The file in that folder which holds the hook.
    pub(crate) wiring: &'static str,
    /// The ends of the paths that the user is asked about. A closing slash takes in a folder.
    pub(crate) settings: Names,
    /// Among those, the folder in which each plugin has one of its own for data.
    pub(crate) plugin_data: &'static str,
    /// Its client, which changes settings when it is given one of the topics and one of the verbs.
    pub(crate) program: &'static str,
    pub(crate) topics: Names,
    pub(crate) verbs: Names,
}

pub(crate) static CLAUDE_CODE: Host = Host {
    project_variable: "CLAUDE_PROJECT_DIR",
    folder: ".claude",
    folder_variable: "CLAUDE_CONFIG_DIR",
    wiring: "settings.json",
    settings: Names(
        ".claude/settings.json .claude/settings.local.json .claude/plugins/ managed-settings.json
        managed-settings.d/",
    ),
    plugin_data: "/.claude/plugins/data/",
    program: "claude",
    topics: Names("plugin plugins config"),
    verbs: Names("disable uninstall remove rm set"),
};
