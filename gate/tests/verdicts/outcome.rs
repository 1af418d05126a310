//! Compares a row of a table with what the gate makes of it.

use shellgate::{Denial, Pass, Verdict, decide};

use crate::tables::Row;

/// Details whose wording may change. A row gives only a part of each.
const PROSE: [&str; 2] = ["says", "why"];

struct Outcome {
    name: String,
    marked: String,
    details: Vec<(&'static str, String)>,
}

/// How the gate departs from the row, if it does.
pub(crate) fn surprise(row: &Row) -> Option<String> {
    let found = outcome(row);
    let holds = |(key, expected): &(String, String)| {
        let fits = |value: &str| match expected.as_str() {
            "" => false,
            "none" => value.is_empty(),
            part if PROSE.contains(&key.as_str()) => value.contains(part),
            whole => value == whole,
        };
        (found.details.iter()).any(|(name, value)| name == key && fits(value))
    };
    let is_placed = row.marked == row.command || row.marked == found.marked;
    if found.name == row.outcome && is_placed && row.details.iter().all(holds) {
        return None;
    }
    let details = found.details.iter().filter(|(_, value)| !value.is_empty());
    let lines = details.map(|(key, value)| format!("  {key} {value}"));
    let lines = [format!("{} {:.400}", found.name, found.marked)]
        .into_iter()
        .chain(lines);
    let lines: Vec<String> = lines.map(|it| it.replace('\n', "⏎")).collect();
    Some(lines.join("\n"))
}

fn outcome(row: &Row) -> Outcome {
    let mut marked = row.command.clone();
    let (name, details) = match row.policy().map(|it| decide(&it, &row.request())) {
        Err(error) => ("invalid".to_owned(), vec![("says", error.to_string())]),
        Ok(Verdict::Pass(pass)) => ("pass".to_owned(), of_pass(&pass)),
        Ok(Verdict::Ask(denial)) => ("ask".to_owned(), of_denial(denial, &mut marked)),
        Ok(Verdict::Deny(denial)) => (denial.ground.to_string(), of_denial(denial, &mut marked)),
        Ok(other) => panic!("{other:?}"),
    };
    Outcome {
        name,
        marked,
        details,
    }
}

fn of_pass(Pass { grants, unread, .. }: &Pass) -> Vec<(&'static str, String)> {
    vec![
        ("grants", list(grants, |it| it.shape.clone())),
        ("unread", list(unread, |it| it.path.clone())),
        ("why", list(unread, |it| it.reason.clone())),
    ]
}

fn of_denial(denial: Denial, command: &mut String) -> Vec<(&'static str, String)> {
    if let Some(span) = denial.span {
        command.insert(span.end, '»');
        command.insert(span.start, '«');
    }
    let chain = list(&denial.chain, |it| format!("{}:{}", it.file, it.line));
    vec![
        ("cause", denial.cause_id.to_owned()),
        ("says", denial.cause),
        ("chain", chain),
        ("program", denial.program.unwrap_or_default()),
        ("call", denial.call.unwrap_or_default()),
        ("nearest", denial.nearest.unwrap_or_default()),
        ("pattern", denial.pattern.unwrap_or_default()),
    ]
}

fn list<T>(items: &[T], word: fn(&T) -> String) -> String {
    items.iter().map(word).collect::<Vec<_>>().join(", ")
}
