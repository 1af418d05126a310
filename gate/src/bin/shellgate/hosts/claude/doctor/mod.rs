//! Whether Claude Code would send each tool to a hook of ours that works.

mod backstop;
mod probe;
mod trial;

use std::path::Path;
use std::{env, io};

use crate::doctor::{self, Report};
use crate::hosts::claude::installed::{Installed, Layers, matcher, survey};
use crate::hosts::claude::settings::format::Event;
use crate::hosts::claude::settings::wiring::PROJECT_VARIABLE;
use crate::places;

const SHELL_TOOLS: [&str; 3] = ["Bash", "PowerShell", "Monitor"];
const OTHER_TOOLS: [&str; 7] = [
    "Write",
    "Edit",
    "MultiEdit",
    "NotebookEdit",
    "EnterWorktree",
    "ExitWorktree",
    "Agent",
];
/// Kinds of tool whose names nobody can list, each with a name that stands for all.
const KINDS: [(&str, &str); 2] = [("MCP tools", "mcp__any__any"), ("new tools", "Unheard")];

const SKILL_SWITCH: &str = "disableSkillShellExecution";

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
        report.fact(&hook.summary());
        if trial::works(hook, &layers, report)? {
            working.push(hook);
        }
    }
    if installed.is_empty() {
        report.heading("Hook");
        report.problem(if layers.is_complete {
            "none is installed; run `shellgate install`"
        } else {
            "none is installed in the settings that load"
        });
        doctor::examine_policy(None, report)?;
    } else {
        check_tools(&working, report);
        if !layers.is_on(SKILL_SWITCH) {
            report.fact(&format!(
                "a skill's inline commands reach no hook; {SKILL_SWITCH} turns those off"
            ));
        }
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
    let is_missed = |tool: &str| !working.iter().any(|it| matcher::fires(&it.matcher, tool));
    let missed = |tools: &[(&str, &str)]| {
        let missed = tools.iter().filter(|(_, name)| is_missed(name));
        let labels: Vec<&str> = missed.map(|(label, _)| *label).collect();
        let fix = "run `shellgate install` again, or update the plugin";
        (!labels.is_empty()).then(|| format!("no matcher takes in {}; {fix}", labels.join(", ")))
    };
    let shells = missed(&SHELL_TOOLS.map(|it| (it, it)));
    let others = missed(&[&OTHER_TOOLS.map(|it| (it, it))[..], &KINDS].concat());
    if let Some(finding) = &shells {
        report.problem(finding);
    }
    match others {
        Some(finding) => report.warning(&finding),
        None if shells.is_none() => report.ok("every tool reaches it"),
        None => {}
    }
}
