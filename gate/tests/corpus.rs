//! Runs every case in `corpus/`. Known limits and false alarms are asserted to be still open, so
//! that closing one fails here until it is struck off.

#![allow(
    clippy::unwrap_used,
    clippy::panic,
    reason = "a test fails by panicking"
)]

#[path = "common/cases.rs"]
mod cases;

use std::collections::BTreeSet;
use std::fs;

use cases::{Case, Label, repository};
use shellgate::{Grant, Policy, Request, Shell, Step, Verdict, decide};

const RUNS_GIT: Label = Label::Fact { runs_git: true };
const HARMLESS: Label = Label::Fact { runs_git: false };

impl Case {
    fn verdict(&self) -> Verdict {
        decide(&self.policy(), &self.request())
    }
}

fn cases() -> Vec<Case> {
    let paths = cases::paths();
    paths.iter().flat_map(|it| cases::read(it)).collect()
}

#[track_caller]
fn check(selects: fn(&Case) -> bool, must_pass: bool) {
    let selected: Vec<Case> = cases().into_iter().filter(selects).collect();
    assert!(!selected.is_empty(), "no case was selected");
    let wrong = selected
        .iter()
        .filter(|case| matches!(case.verdict(), Verdict::Pass(_)) != must_pass);
    let wrong: Vec<String> = wrong
        .map(|case| format!("{} {:?}: {:?}", case.id, case.command, case.verdict()))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn commands_that_run_git_are_denied() {
    check(
        |case| case.label == RUNS_GIT && case.known_limit.is_none(),
        false,
    );
}

#[test]
fn harmless_commands_pass() {
    check(|case| case.label == HARMLESS && !case.false_alarm, true);
}

#[test]
fn policies_give_their_verdicts() {
    let (mut rulings, mut wrong) = (0, Vec::new());
    for case in cases() {
        let Label::Ruling { verdict, .. } = &case.label else {
            continue;
        };
        rulings += 1;
        match (verdict.as_str(), case.verdict()) {
            ("pass", Verdict::Pass(_)) | ("deny", Verdict::Deny(_)) | ("ask", Verdict::Ask(_)) => {}
            (_, other) => wrong.push(format!("{} {:?}: {other:?}", case.id, case.command)),
        }
    }
    assert!(rulings > 0 && wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// Several checks stop most escapes, so a verdict alone does not show that one of them is gone.
#[test]
fn each_verdict_keeps_its_reasons() {
    let mut lines: Vec<String> = cases()
        .iter()
        .map(|case| format!("{} {}", case.id, reasons(case.verdict())))
        .collect();
    lines.sort();
    insta::assert_snapshot!("reasons", lines.join("\n"));
}

/// All that `check` tells of a verdict, but for its prose.
fn reasons(verdict: Verdict) -> String {
    let mut words = Vec::new();
    match verdict {
        Verdict::Pass(pass) => {
            words.push("pass".to_owned());
            let grant = |it: &Grant| format!("{}@{:?}", it.shape, it.span);
            words.extend(pass.grants.iter().map(grant));
            words.extend(pass.unread.iter().map(|it| format!("unread={:?}", it.path)));
        }
        Verdict::Deny(denial) | Verdict::Ask(denial) => {
            words.push(format!("{} {}", denial.ground, denial.cause_id));
            words.extend(denial.span.map(|it| format!("{it:?}")));
            let step = |it: &Step| format!("{:?}:{}", it.file, it.line);
            words.extend(denial.chain.iter().map(step));
            let details = [
                ("program", denial.program),
                ("call", denial.call),
                ("nearest", denial.nearest),
                ("pattern", denial.pattern),
            ];
            let detail = |(key, value): (&str, Option<String>)| Some(format!("{key}={:?}", value?));
            words.extend(details.into_iter().filter_map(detail));
        }
        other => panic!("{other:?}"),
    }
    words.join(" ")
}

#[test]
fn known_limits_are_still_open() {
    check(|case| case.known_limit.is_some(), true);
}

#[test]
fn known_false_alarms_are_still_raised() {
    check(|case| case.false_alarm, false);
}

#[test]
fn ids_are_unique() {
    let mut seen = BTreeSet::new();
    for case in cases() {
        assert!(seen.insert(case.id.clone()), "{} is used twice", case.id);
    }
}

#[test]
fn every_kind_of_known_limit_is_documented() {
    let page = fs::read_to_string(repository().join("docs/limits.md")).unwrap();
    for kind in cases().into_iter().filter_map(|case| case.known_limit) {
        assert!(
            page.contains(&format!("`{kind}`")),
            "docs/limits.md lacks {kind}"
        );
    }
}
