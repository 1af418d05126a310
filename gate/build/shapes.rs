//! Turns `shapes.toml` into the table of `src/rules/shapes/mod.rs`.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::Outcome;
use crate::schema::{Example, WrittenShell};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Shape {
    id: String,
    reason: String,
    matcher: Matcher,
    examples: Vec<Example>,
    near_misses: Vec<Example>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Matcher {
    Spelling(String),
    Place(String),
    Operand,
    Selector { filters: String, switches: String },
}

pub(crate) fn table() -> Outcome<String> {
    let file: BTreeMap<String, Vec<Shape>> = toml::from_str(include_str!("../shapes.toml"))?;
    let rows: Vec<String> = file.values().flatten().map(row).collect();
    Ok(format!("&[{}]", rows.join(",\n")))
}

fn row(shape: &Shape) -> String {
    let matcher = match &shape.matcher {
        Matcher::Spelling(function) => format!("Spelling(spellings::{function})"),
        Matcher::Place(place) => format!("Place(Place::{place})"),
        Matcher::Operand => "Operand".to_owned(),
        Matcher::Selector { filters, switches } => format!(
            "Selector(Selector {{ filters: Names({filters:?}), switches: Names({switches:?}) }})"
        ),
    };
    let [examples, near_misses] =
        [&shape.examples, &shape.near_misses].map(|it| requests(it, WrittenShell::Bash));
    format!(
        "Shape {{ id: {:?}, reason: {:?}, matcher: Matcher::{matcher}, \
         examples: &[{examples}], near_misses: &[{near_misses}] }}",
        shape.id, shape.reason,
    )
}

pub(crate) fn requests(examples: &[Example], usual: WrittenShell) -> String {
    let request = |example: &Example| match example.command(usual) {
        (WrittenShell::Bash, command) => format!("bash({command:?}),"),
        (WrittenShell::Powershell, command) => format!("pwsh({command:?}),"),
    };
    examples.iter().map(request).collect()
}
