//! Which of our hooks Claude Code would load. Nothing here starts one.

mod checkout;
mod hook;
mod layers;
mod marketplaces;
pub(super) mod matcher;
mod plugin;
pub(super) mod survey;
mod variables;

use std::cmp::Reverse;
use std::path::Path;

use super::settings;
use super::settings::format::Event;
use crate::doctor::Report;
use crate::hosts::{Hook, Hooks};
use crate::places;
pub(super) use hook::Installed;
pub(super) use layers::Layers;

/// The nearest folder of the repository that has settings, as a user may stand below it.
pub(super) fn project_of(folder: &Path) -> &Path {
    let root = places::repository(folder).unwrap_or(folder);
    let user_file = settings::user_file().ok();
    let has_settings = |project: &&Path| {
        let shared = settings::project_file(project);
        shared.exists() && Some(shared) != user_file || settings::local_file(project).exists()
    };
    let mut folders = folder.ancestors().take_while(|it| it.starts_with(root));
    folders.find(has_settings).unwrap_or(folder)
}

pub(super) fn hooks(project: &Path, managed: &Path) -> Hooks {
    let mut report = Report::default();
    // Without a home there are no settings, and no session.
    let Ok(layers) = Layers::read(project.to_owned(), managed, &mut report) else {
        return Hooks::default();
    };
    let mut found = survey::find(&layers, &mut report);
    found.retain(|hook| {
        let fires = |tool| matcher::fires(&hook.matcher, tool);
        hook.event == Event::PreToolUse
            && (fires("Bash") || fires("PowerShell"))
            && hook.why_unheeded(&layers).is_none()
    });
    found.sort_by_key(|hook| Reverse(hook.scope));
    let hook = |it: Installed| Hook {
        policy: it.policy(project),
        file: it.file,
    };
    Hooks {
        heeded: found.into_iter().map(hook).collect(),
        doubts: report.into_problems(),
    }
}
