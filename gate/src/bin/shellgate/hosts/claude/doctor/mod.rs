//! Whether Claude Code would send each tool to a hook of ours that works.

mod backstop;
mod probe;
mod trial;

use std::path::Path;
use std::{env, io};

use crate::doctor::{self, Report};
use crate::hosts::claude::installed::{Installed, Layers, matcher, survey};
use crate::hosts::claude::settings::format::Event;
use crate::hosts::claude::settings::wiring::{MATCHER, PROJECT_VARIABLE};
use crate::places;

pub(super) fn diagnose(managed: &Path, report: &mut Report) -> io::Result<()> {
    // The policy is looked for in the same way.
    let project = places::folder_in(PROJECT_VARIABLE).map_or_else(env::current_dir, Ok)?;
    let layers = Layers::read(project, managed, report)?;
    let found = survey::find(&layers, report).into_iter();
    let (installed, starters): (Vec<_>, Vec<_>) =
        found.partition(|it| it.event == Event::PreToolUse);

    let mut working = Vec::new();
    for hook in &installed {
        report.heading(&format!("Hook in {}", hook.file.display()));
        report.fact(&hook.handler.command_line());
        if trial::works(hook, &layers, report)? {
            working.push(hook);
        }
    }
    if installed.is_empty() {
        report.heading("Hook");
        report.problem("none is installed; run `shellgate install`");
        doctor::examine_policy(None, report)?;
    } else {
        check_tools(&working, report);
        backstop::examine(&starters, &layers, report)?;
    }
    Ok(())
}

/// Hooks add up, so it is enough that each tool reaches one of them.
fn check_tools(working: &[&Installed], report: &mut Report) {
    report.heading("Tools");
    if working.is_empty() {
        return report.problem("none reaches a hook that works");
    }
    let is_missed = |tool: &&str| !working.iter().any(|it| matcher::fires(&it.matcher, tool));
    let missed = MATCHER.split('|').filter(is_missed);
    let (shells, others): (Vec<_>, Vec<_>) =
        missed.partition(|tool| ["Bash", "PowerShell", "Monitor"].contains(tool));
    let fix = "`shellgate install` writes the full matcher";
    if !shells.is_empty() {
        let tools = shells.join(", ");
        report.problem(&format!("no matcher takes in {tools}; {fix}"));
    }
    if !others.is_empty() {
        let tools = others.join(", ");
        report.warning(&format!("no matcher takes in {tools}; {fix}"));
    }
    if shells.is_empty() && others.is_empty() {
        report.ok(&MATCHER.replace('|', ", "));
    }
}
