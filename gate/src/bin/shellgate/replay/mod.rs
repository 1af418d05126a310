//! `shellgate replay`: what a policy would have stopped in past sessions. Nothing is run or logged.

mod judge;
mod report;
mod tally;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use shellgate::transcripts;
use shellgate::transcripts::json_lines::Item;

use crate::arguments::ReplayOptions;
use crate::hosts::{self, Host, Project};
use crate::in_force::InForce;
use crate::message::escape;
use crate::terminal::{self, without_controls};
use crate::{FAILURE, places};
use judge::Judge;
use tally::Tally;

/// How many damaged lines and unusable files are named on standard error. The JSON has them all.
const MAX_WARNINGS: usize = 10;

pub(crate) fn run(options: &ReplayOptions) -> io::Result<u8> {
    let agent = options.agents.agent.as_deref();
    let agent = agent.map_or(Some(hosts::DEFAULT), hosts::named);
    // Its own hook's policy then comes first.
    agent.into_iter().for_each(hosts::serve);
    let (in_force, machine) = InForce::here(&options.rule)?;
    in_force.warn(&in_force.chosen);
    let mut judge = Judge::new(&in_force.chosen, machine)?;
    let project = Project::at(&in_force.project);
    let logs = match options.logs.as_slice() {
        [] => find(agent, &project)?,
        logs => logs.to_vec(),
    };

    let mut tally = Tally::default();
    let progress = progress();
    let is_wanted = |began: &str| !options.logs.is_empty() || project.holds(began);
    let items = logs
        .iter()
        .flat_map(|it| transcripts::read_sessions(it, &is_wanted));
    for item in transcripts::without_copies(items) {
        match item {
            Item::Value(line, call) => {
                let judged = judge.judge(&call);
                tally.add(line, call, judged);
                progress.set_message(tally.stopped().to_string());
                progress.inc(1);
            }
            Item::DamagedLine(line, cause) => tally.damaged.push((line, cause)),
            Item::UnusableFile(path, cause) => tally.unusable.push((path, cause)),
        }
    }
    drop(progress);

    warn_of_damage(&tally);
    let mut output = io::stdout().lock();
    if options.json {
        writeln!(
            output,
            "{}",
            without_controls(&report::record(&tally, &in_force.chosen))
        )?;
    } else {
        report::describe(&tally, &in_force.chosen, &mut output)?;
    }
    // A folder may hold other files beside its logs.
    let is_named = |path: &Path| options.logs.iter().any(|it| it == path);
    let has_failed = tally
        .unusable
        .iter()
        .any(|(path, _)| is_named(path) || tally.calls() == 0);
    Ok(if has_failed { FAILURE } else { 0 })
}

/// The project's logs from one agent, or else from all.
fn find(agent: Option<&dyn Host>, project: &Project) -> io::Result<Vec<PathBuf>> {
    let advice = "name the logs to read, or their folder";
    if let Some(agent) = agent {
        let failure = |error| io::Error::other(format!("{error}; try --agent all, or {advice}"));
        return agent.session_logs(project).map_err(failure);
    }
    let found = hosts::ALL
        .iter()
        .filter_map(|it| it.session_logs(project).ok());
    let logs: Vec<PathBuf> = found.flatten().collect();
    if logs.is_empty() {
        let root = places::show(project.root());
        return Err(io::Error::other(format!(
            "no agent has a session of {root}; {advice}"
        )));
    }
    Ok(logs)
}

/// It shows only if standard error is a terminal. A log may be a pipe, so the total is not known.
fn progress() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {human_pos} calls read, {msg} stopped");
    ProgressBar::no_length()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
        .with_finish(ProgressFinish::AndClear)
}

fn warn_of_damage(tally: &Tally) {
    let files = tally
        .unusable
        .iter()
        .map(|(path, cause)| (places::show(path), cause));
    let lines = tally.damaged.iter().map(|(line, cause)| {
        (
            format!("{}:{}", places::show(&line.path), line.number),
            cause,
        )
    });
    for (place, cause) in files.chain(lines).take(MAX_WARNINGS) {
        terminal::warn(&format!("{place}: {}", escape(cause)));
    }
    let hidden = (tally.unusable.len() + tally.damaged.len()).saturating_sub(MAX_WARNINGS);
    if hidden > 0 {
        terminal::warn(&format!("and {hidden} more, which --json lists"));
    }
}
