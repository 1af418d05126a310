//! An agent that a table describes: where its hook goes, what it sends, and what it wants to hear.

mod backstop;
mod bridge;
mod diagnosis;
mod entries;
mod install;
mod launch;
mod sessions;
mod shim;
mod variables;

use std::io;
use std::path::{Path, PathBuf};

use super::tools::{self, Tool};
use super::{
    Action, Call, Entrance, Hook, Hooks, Host, Live, Names, Payload, Setup, Start, claude,
};
use crate::arguments::{Rule, Target};
use crate::doctor::Report;
use crate::places;
pub(super) use bridge::Bridge;
pub(super) use diagnosis::{Found, json_at, read_json, read_toml};
pub(super) use entries::Entries;
pub(super) use launch::Launch;
pub(super) use shim::Shim;
pub(super) use variables::Format;

pub(super) struct Agent {
    pub(super) names: Names,
    /// The user's settings lie in the first of these whose variable names a folder.
    pub(super) folders: &'static [(&'static str, &'static str)],
    /// The file that holds the hook, from that folder and from a project's.
    pub(super) user_file: &'static str,
    pub(super) project_file: &'static str,
    pub(super) wiring: &'static dyn Wiring,
    /// Whether a payload is its own, though the hook was wired for another agent.
    pub(super) recognizes: fn(&Payload<'_>) -> bool,
    /// The folder in which the session began, where neither a variable nor `cwd` tells.
    pub(super) project: fn(&Payload<'_>) -> Option<PathBuf>,
    pub(super) tools: &'static [Tool],
    /// A payload that asks to run this bash command in this folder.
    pub(super) sample: fn(&str, &Path) -> serde_json::Value,
    /// The output for a decision, `deny` or `ask`, with its reason.
    pub(super) answer: fn(&str, &str) -> serde_json::Value,
    /// Whether a question always stops the call until the user has answered.
    pub(super) can_ask: bool,
    /// What only the user can do after `install`.
    pub(super) next_step: Option<&'static str>,
    /// Reports what keeps the client from heeding a hook that is wired rightly.
    pub(super) examine: fn(&Found<'_>, &mut Report),
    /// What the client itself sets for git in its shell tool, each as `NAME=VALUE`.
    pub(super) git_environment: &'static [&'static str],
    /// How its settings switch the backstop on, where its wiring cannot.
    pub(super) bridge: Option<Bridge>,
    pub(super) live: Option<Live>,
    /// Where it keeps its sessions, chosen as `folders` are. An empty variable stands for the user's
    /// folder, and spaces separate several places.
    pub(super) logs: &'static [(&'static str, &'static str)],
}

/// How the hook is written into an agent's file. A missing file has no text.
pub(super) trait Wiring: Sync {
    /// How each hook of ours in the file starts the gate.
    fn launches(&self, text: Option<&str>) -> io::Result<Vec<Launch>>;

    /// The file with this as our only hook, or with none. `None` if nothing is left in it.
    fn with(&self, text: Option<&str>, launch: Option<&Launch>) -> io::Result<Option<String>>;

    /// Whether it also puts the shell tool behind the backstop.
    fn starts_backstop(&self) -> bool {
        false
    }
}

fn is_start(payload: &Payload<'_>) -> bool {
    let event = payload.first("hook_event_name");
    event.is_some_and(|it| it.eq_ignore_ascii_case("SessionStart"))
}

impl Agent {
    fn user_folder(&self) -> io::Result<PathBuf> {
        let mut folders = self.folders.iter();
        let folder = folders.find_map(|(variable, rest)| {
            let start = if *variable == "HOME" {
                places::home().ok()
            } else {
                places::folder_in(variable)
            };
            Some(start?.join(rest))
        });
        folder.ok_or_else(|| io::Error::other("the home folder is not known; set HOME"))
    }

    /// The project's file and the user's, if there is a home.
    fn files(&self, project: &Path) -> Vec<PathBuf> {
        let user = self.user_folder().map(|it| it.join(self.user_file));
        let mut files = vec![project.join(self.project_file)];
        files.extend(user);
        files.dedup();
        files
    }
}

impl Host for Agent {
    fn names(&self) -> Names {
        self.names
    }

    fn recognizes(&self, payload: &Payload<'_>) -> bool {
        (self.recognizes)(payload)
    }

    fn calls(&self, payload: &Payload<'_>) -> Result<Vec<Call>, String> {
        // Claude Code's wiring announces a session, which is of no use to such a client.
        if is_start(payload) && !self.wiring.starts_backstop() {
            return Ok(Vec::new());
        } else if !payload.has("tool_name") && !payload.has("toolName") && payload.has("command") {
            let actions = tools::run(tools::Dialect::Hidden, None, payload.text("command")?);
            return Ok(actions
                .into_iter()
                .map(|action| Call {
                    action,
                    folder: payload.first("cwd"),
                })
                .collect());
        }
        // Behind Claude Code's settings, a client may give its tools Claude Code's names.
        tools::calls(payload, &[self.tools, claude::TOOLS])
    }

    fn project(&self, payload: &Payload<'_>) -> Option<PathBuf> {
        let named = places::folder_in(self.names.project_variable).or((self.project)(payload));
        named.or(payload.first("cwd").map(PathBuf::from))
    }

    fn start(&self, payload: &Payload<'_>) -> Option<Start> {
        is_start(payload).then(|| Start {
            session: payload.first("session_id").unwrap_or_default(),
            folder: payload.first("cwd"),
            is_continued: false,
            entrance: Entrance::Variables,
        })
    }

    fn prepare(&self, payload: &Payload<'_>, calls: &[Call], rule: &Rule) -> io::Result<()> {
        let runs = || calls.iter().any(|it| !matches!(it.action, Action::Edit(_)));
        match &self.bridge {
            Some(bridge) if is_start(payload) || runs() => bridge.open(self, payload, rule),
            _ => Ok(()),
        }
    }

    fn why_not_ask(&self, _payload: &Payload<'_>) -> Option<&'static str> {
        (!self.can_ask).then_some("The user would be asked about this, but this agent cannot ask for a hook. They can do it themselves.")
    }

    fn denial(&self, reason: &str) -> String {
        (self.answer)("deny", reason).to_string()
    }

    fn question(&self, reason: &str) -> String {
        (self.answer)("ask", reason).to_string()
    }

    fn is_present(&self) -> bool {
        self.user_folder().is_ok_and(|it| it.is_dir())
            || places::locate(self.names.client, Path::new("/")).is_some()
    }

    fn install(&self, target: &Target, setup: Setup) -> io::Result<bool> {
        install::change(self, target, Some(&Launch::new(self.names.id, setup)))
    }

    fn uninstall(&self, target: &Target) -> io::Result<()> {
        install::change(self, target, None).map(drop)
    }

    fn diagnose(&self, _managed: &Path, report: &mut Report) -> io::Result<()> {
        diagnosis::diagnose(self, report)
    }

    fn git_environment(&self) -> &'static [&'static str] {
        self.git_environment
    }

    fn live(&self) -> Option<Live> {
        self.live
    }

    fn project_of<'a>(&self, folder: &'a Path) -> &'a Path {
        let root = places::repository(folder).unwrap_or(folder);
        let mut folders = folder.ancestors().take_while(|it| it.starts_with(root));
        folders
            .find(|it| it.join(self.project_file).exists())
            .unwrap_or(folder)
    }

    fn hooks(&self, project: &Path, _managed: &Path) -> Hooks {
        let mut hooks = Hooks::default();
        for file in self.files(project) {
            let launches = install::read(&file).and_then(|it| self.wiring.launches(it.as_deref()));
            let policies = launches
                .into_iter()
                .flatten()
                .map(|it| it.policy().map(str::to_owned));
            hooks.heeded.extend(policies.map(|policy| Hook {
                file: file.clone(),
                policy,
            }));
        }
        hooks
    }

    fn session_logs(&self, project: &super::Project) -> io::Result<Vec<PathBuf>> {
        sessions::of(self, project)
    }
}
