//! Chooses what `findings.md.jinja` shows of each issue: its witness, its evidence and its lineage.

use std::collections::BTreeSet;

use anyhow::Result;
use itertools::Itertools;
use serde_json::{Value, json};
use shellgate_cases::Shell;
use strum::IntoEnumIterator;

use super::tally::{IssueStatus, Tally};
use crate::history::commits::short;
use crate::history::issue::{Event, Issue, Transition, Verification};
use crate::history::state::{State, StepResult};
use crate::history::triage::Skip;
use crate::history::witness::Witness;
use crate::report::printable;
use crate::template;

/// How many commands are shown of those that an event opens or closes, and of those still open.
const EXAMPLES: usize = 3;
const SURVIVORS: usize = 12;

const MAX_BLOCK_LINES: usize = 40;

pub(super) fn render(overview: Option<&Value>, pages: &[&Value]) -> Result<String> {
    let mut templates = template::environment()?;
    templates.add_filter("excerpt", excerpt);
    templates.add_filter("short", |id: &str| short(id).to_owned());
    templates.add_filter("trim_end", |text: &str| text.trim_end().to_owned());
    let view = json!({ "overview": overview, "pages": pages });
    template::markdown(&templates, include_str!("findings.md.jinja"), &view)
}

/// One variant's findings.
pub(super) fn page(tally: &Tally<'_>) -> Value {
    let state = tally.state;
    let section = |status: IssueStatus| {
        let issues: Value = tally.issues(status).map(|it| issue(state, it)).collect();
        json!({ "heading": status.heading(), "issues": issues })
    };
    let steps = state.steps.iter();
    let remarks = steps.flat_map(|step| step.remarks.iter().map(move |it| (step, it)));
    json!({
        "variant": tally.variant.to_string(),
        "purpose": tally.variant.purpose(),
        "headline": tally.headline(),
        "commits": tally.commits(),
        "transitions": tally.transitions(),
        "sections": IssueStatus::iter().map(section).collect_vec(),
        "unknown": tally.unknown().collect_vec(),
        "remarks": remarks.collect_vec(),
        "state": state,
    })
}

fn issue(state: &State, issue: &Issue) -> Value {
    let survivors = issue.survivors();
    let proof = match &issue.verification {
        Some(Verification::Done(it)) => it.witness.as_ref(),
        Some(Verification::Failed { .. }) | None => None,
    };
    json!({
        "id": issue.id,
        "title": issue.title,
        "witness": proof.or(survivors.first().copied()).or(issue.witnesses.first()),
        "verification": issue.verification,
        "events": issue.events.iter().map(|it| event(state, issue, it)).collect_vec(),
        "survivors": (survivors.len() > 1).then(|| sample(&survivors, SURVIVORS)),
    })
}

fn event(state: &State, issue: &Issue, event: &Event) -> Value {
    let examples = |places| {
        let witnesses = issue.witnesses_at(places);
        (issue.witnesses.len() > 1 && !witnesses.is_empty()).then(|| sample(&witnesses, EXAMPLES))
    };
    let is_turning_point = event.transition != Transition::Modified;
    json!({
        "transition": event.transition.to_string(),
        "commit": event.commit,
        "subject": state.step(&event.commit).map_or("", |step| &step.subject),
        "note": event.note,
        "opened": examples(&event.opened),
        "closed": examples(&event.closed),
        "unseen": is_turning_point.then(|| unseen_before(state, &event.commit)),
    })
}

/// The commits since the last reviewed one that may have changed the gate.
fn unseen_before<'a>(state: &'a State, commit: &str) -> Vec<&'a str> {
    let mut unseen = Vec::new();
    let parents = state.step(commit).into_iter().flat_map(|it| &it.parents);
    let mut frontier: BTreeSet<_> = parents.collect();
    for step in state.steps.iter().rev() {
        if frontier.contains(&step.commit) && step.outcome != StepResult::Reviewed {
            frontier.extend(&step.parents);
            if let StepResult::Unknown(_) | StepResult::Skipped(Skip::NotSelected) = step.outcome {
                unseen.push(short(&step.commit));
            }
        }
    }
    unseen
}

fn excerpt(text: &str) -> String {
    let mut lines: Vec<_> = text.split('\n').map(printable).collect();
    if lines.len() > MAX_BLOCK_LINES {
        lines.truncate(MAX_BLOCK_LINES);
        lines.push("⟨… the rest is in the state file⟩".to_owned());
    }
    lines.join("\n")
}

/// At most `limit` of them, spread over the list so that each shell has its share.
fn sample(witnesses: &[&Witness], limit: usize) -> Value {
    let stride = witnesses.len().div_ceil(limit).max(1);
    let chosen = witnesses.iter().step_by(stride);
    let texts = chosen.map(|it| it.text()).collect_vec();
    let more = witnesses.len() - texts.len();
    json!({ "counts": count_by_shell(witnesses), "texts": texts, "more": more })
}

/// How many there are of each kind, as in `3 bash + 1 powershell`.
fn count_by_shell(witnesses: &[&Witness]) -> String {
    let kinds = Shell::ALL.map(Some).into_iter().chain([None]);
    let mut parts = kinds.filter_map(|kind| {
        let is_of_kind = |it: &&&Witness| it.escape().map(|escape| escape.shell) == kind;
        let count = witnesses.iter().filter(is_of_kind).count();
        let name = kind.map_or("quoted".to_owned(), |shell| shell.to_string());
        (count > 0).then(|| format!("{count} {name}"))
    });
    parts.join(" + ")
}
