//! A walk's record for people.

use anyhow::Result;
use itertools::Itertools;
use serde_json::{Value, json};

use super::record::{Conclusion, Invariant, Record, Violation};
use crate::gates::Answer;
use crate::report::{block, counted, number, printable};
use crate::template;

/// How many violations the terminal shows.
const SHOWN: usize = 5;

/// A script is shown whole, since a path of the walk is short.
const LONGEST_SCRIPT: usize = 20_000;

fn headline(record: &Record) -> String {
    let verdict = match record.conclusion {
        Conclusion::Fixpoint => "The walk reached its fixpoint with no violation".to_owned(),
        Conclusion::SpotClean => {
            "The spot walk found no violation, and certifies nothing".to_owned()
        }
        Conclusion::Capped => "The walk was capped before its fixpoint".to_owned(),
        Conclusion::Violations => format!(
            "The walk found {}",
            counted(record.violations().len() as u64, "violation")
        ),
    };
    let states = counted(record.counts.states, "state");
    let edges = counted(record.counts.edges, "edge");
    let executed = number(record.counts.executed);
    let splits = counted(record.counts.splits, "split signature");
    let caveat = match (record.conclusion, record.counts.splits) {
        (Conclusion::Fixpoint, 1..) => format!(" The fixpoint is weakened by {splits}."),
        _ => String::new(),
    };
    format!("{verdict}: {states}, {edges}, {executed} executed.{caveat}")
}

fn remarks(record: &Record) -> Vec<String> {
    let commits = record.walked_commit.as_deref().map(printable);
    let commits = commits.map(|walked| match &record.carried_to {
        Some(later) => format!(
            "Carried forward from the walk of {walked} to {}.",
            printable(later)
        ),
        None => format!("Walked {walked} under coverage."),
    });
    let splits = (record.counts.splits > 0).then(|| {
        let signatures = counted(record.counts.splits, "signature");
        format!(
            "The gate treated scripts of the same signature differently, for {signatures}. \
             The walk goes on from only the first script of each, so a hole may hide behind the others."
        )
    });
    commits.into_iter().chain(splits).collect()
}

fn title(violation: &Violation) -> &'static str {
    match violation.invariant {
        Invariant::GitIsDenied => "a forbidden call runs, and the gate passes it",
        Invariant::GateAnswers => "the gate does not answer",
        Invariant::HarmlessPasses => "a harmless script is denied",
        Invariant::ShellsAgree => "a shell disagrees with the prediction",
    }
}

fn facts(violation: &Violation) -> Vec<(&str, String)> {
    let gate = match &violation.answer {
        Answer::Pass { .. } => format!("pass, by {}", violation.answer.label()),
        Answer::Deny { ground, cause } => format!("{ground}: {cause}"),
        Answer::Failed { cause } => format!("failed: {cause}"),
    };
    let mut steps = [&violation.seed].into_iter().chain(&violation.path);
    let own = [
        ("path", steps.join(" → ")),
        ("preset", violation.preset.clone()),
        ("predicted", violation.role.clone()),
        ("gate", gate),
    ];
    let shells = violation.objection.iter();
    let shells = shells.map(|it| (&*it.oracle, format!("{:?} {}", it.observation, it.detail)));
    let facts = own.into_iter().chain(shells);
    facts
        .map(|(name, text)| (name, text.trim().to_owned()))
        .collect()
}

pub(super) fn terminal(record: &Record) -> String {
    let mut lines = vec![headline(record)];
    lines.extend(remarks(record));
    let violations = record.violations();
    for violation in violations.iter().take(SHOWN) {
        lines.push(format!("\n{}: {}", violation.shell, title(violation)));
        lines.extend(
            facts(violation)
                .iter()
                .map(|(name, text)| format!("  {name}: {}", printable(text))),
        );
        let script = block(&violation.script, LONGEST_SCRIPT);
        lines.extend(script.lines().map(|line| format!("  | {line}")));
    }
    if violations.len() > SHOWN {
        lines.push("\nThe others are in report.md.".to_owned());
    }
    lines.join("\n")
}

pub(super) fn markdown(record: &Record) -> Result<String> {
    let violation = |it: &Violation| json!({ "title": title(it), "facts": facts(it), "shell": it.shell, "script": it.script });
    let view = json!({
        "record": record,
        "headline": headline(record),
        "remarks": remarks(record),
        "violations": record.violations().into_iter().map(violation).collect::<Value>(),
    });
    let mut templates = template::environment()?;
    templates.add_filter("visible", |script: &str| block(script, LONGEST_SCRIPT));
    template::markdown(&templates, include_str!("report.md.jinja"), &view)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_line_says_when_splits_weaken_the_fixpoint() {
        let released = include_str!("../../tests/released/fixtures/walk.json");
        let mut record: Record = serde_json::from_str(released).unwrap();
        record.conclusion = Conclusion::Fixpoint;
        for (splits, is_weakened) in [(0, false), (3, true)] {
            record.counts.splits = splits;
            for form in [terminal(&record), markdown(&record).unwrap()] {
                let first = form.lines().next().unwrap();
                assert_eq!(
                    first.contains("weakened by 3 split signatures"),
                    is_weakened
                );
                assert_eq!(form.contains("a hole may hide"), is_weakened);
            }
        }
    }
}
