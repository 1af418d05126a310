//! A walk's record for people.

use super::record::{Conclusion, Counts, Invariant, Record, SeedWalk, Split, Violation};
use crate::gates::Answer;
use crate::markdown::{self, code, document, fenced, table};
use crate::report::{block, counted, number, printable};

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
    let Counts {
        states,
        edges,
        executed,
        ..
    } = record.counts;
    let (states, edges) = (counted(states, "state"), counted(edges, "edge"));
    format!(
        "{verdict}: {states}, {edges}, {} executed.",
        number(executed)
    )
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
        format!("The representatives of {signatures} behaved differently.")
    });
    commits.into_iter().chain(splits).collect()
}

fn title(violation: &Violation) -> &'static str {
    match violation.invariant {
        Invariant::GitIsDenied => "git runs, and the gate passes it",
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
    let steps = [&violation.seed].into_iter().chain(&violation.path);
    let own = [
        ("path", steps.cloned().collect::<Vec<_>>().join(" → ")),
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

pub(super) fn markdown(record: &Record) -> String {
    let mut blocks = vec![format!("**{}**", headline(record))];
    blocks.push(format!("Gate: {}", code(&record.gate)));
    blocks.extend(remarks(record));
    blocks.extend(record.violations().into_iter().map(violation));
    blocks.extend([
        "## Seeds".to_owned(),
        seeds(&record.seeds),
        "## Alphabet".to_owned(),
    ]);
    for (shell, actions) in &record.alphabet {
        blocks.push(format!(
            "{shell}, {} actions: {}.",
            actions.len(),
            actions.join(", ")
        ));
    }
    if !record.unreached_shapes.is_empty() {
        let shapes: Vec<String> = record.unreached_shapes.iter().map(|it| code(it)).collect();
        blocks.extend(["## Shapes never reached".to_owned(), shapes.join(", ")]);
    }
    if record.counts.splits > 0 {
        blocks.push("## Where the abstraction is not exact".to_owned());
        blocks.extend(record.seeds.iter().flat_map(|it| &it.splits).map(split));
    }
    document(&blocks)
}

fn script(shell: shellgate_cases::Shell, text: &str) -> String {
    fenced(&shell.to_string(), &block(text, LONGEST_SCRIPT))
}

fn violation(violation: &Violation) -> String {
    let facts = facts(violation);
    format!(
        "## Violation: {}\n\n{}\n\n{}",
        title(violation),
        markdown::facts(facts.iter().map(|(name, text)| (*name, &**text))),
        script(violation.shell, &violation.script)
    )
}

fn seeds(seeds: &[SeedWalk]) -> String {
    let cells = |walk @ SeedWalk { counts, .. }: &SeedWalk| {
        let mut cells = vec![
            walk.shell.to_string(),
            code(&walk.seed),
            walk.preset.clone(),
        ];
        cells.extend([counts.states, counts.edges, counts.passed, counts.executed].map(number));
        cells.push(walk.longest_path.to_string());
        cells
    };
    let names = ["shell", "seed", "preset"];
    let figures = ["states", "edges", "passed", "executed", "longest path"];
    table([&names, &figures, &[]], seeds.iter().map(cells))
}

fn split(split: &Split) -> String {
    format!(
        "After the action \"{}\", the first passes and the second is denied.\n\n{}\n\n{}",
        split.action,
        script(split.shell, &split.passed),
        script(split.shell, &split.denied)
    )
}
