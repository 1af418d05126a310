//! The result of an exact comparison. Its `report.json` is this, field for field.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;
use shellgate_cases::Shell;

use super::files::{HTML, MARKDOWN, publish};
use super::{Damage, Run, block, counted, number, printable, wording};
use crate::template::fenced;

const PAGE: &str = "<!doctype html>\n<meta charset=\"utf-8\">\n<title>Exact comparison</title>\n\
    <pre style=\"white-space: pre-wrap\">{{ text | escape }}</pre>\n";

#[derive(Serialize)]
pub(crate) struct ExactReport {
    pub(crate) format: u32,
    /// Tells it from the report of an ordinary comparison.
    pub(crate) exact: bool,
    pub(crate) run: Run,
    pub(crate) folder: Option<String>,
    pub(crate) inputs: u64,
    pub(crate) different: u64,
    /// The largest first.
    pub(crate) groups: Vec<Difference>,
    /// The fields that only the new gate has.
    pub(crate) ignored: BTreeSet<String>,
    pub(crate) incomplete: Vec<String>,
    pub(crate) damage: Damage,
}

/// The inputs whose records differ in the same fields.
#[derive(Default, Serialize)]
pub(crate) struct Difference {
    pub(crate) fields: Vec<String>,
    pub(crate) count: u64,
    pub(crate) examples: Vec<Example>,
}

#[derive(Serialize)]
pub(crate) struct Example {
    pub(crate) shell: Shell,
    pub(crate) command: String,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) files: BTreeMap<String, String>,
    pub(crate) origin: String,
    /// Whether it comes from a log.
    pub(crate) recorded: bool,
    pub(crate) old: Value,
    pub(crate) new: Value,
}

impl ExactReport {
    pub(crate) fn write(&self, folder: &Path) -> Result<()> {
        let text = self.text(usize::MAX);
        let context = minijinja::context! { text => text.as_str() };
        let page = minijinja::Environment::new().render_str(PAGE, context)?;
        let comment = fenced(&text, "text") + "\n";
        publish(folder, self, &[(MARKDOWN, &comment), (HTML, &page)])
    }

    pub(crate) fn summary(&self) -> String {
        self.text(1)
    }

    fn text(&self, examples: usize) -> String {
        let (inputs, run) = (counted(self.inputs, "input"), &self.run);
        let mut lines = vec![
            match (self.different, self.incomplete.len()) {
                (0, 0) => format!("No difference in {inputs}."),
                (0, _) => format!("No difference in {inputs}, but the run is incomplete."),
                (count, _) => format!("The gates differ on {} of {inputs}.", number(count)),
            },
            format!("old {}, new {}, policy {}", run.old, run.new, run.policy),
        ];
        lines.extend(self.folder.iter().map(|it| format!("in the folder {it}")));
        let ignored = self.ignored.iter();
        lines.extend(ignored.map(|it| format!("ignored, as only the new gate has it: {it}")));
        lines.extend(self.incomplete.iter().map(|it| format!("incomplete: {it}")));
        lines.extend(wording::damage(&self.damage));
        for group in &self.groups {
            let (fields, inputs) = (group.fields.join(", "), counted(group.count, "input"));
            lines.extend([String::new(), format!("{fields}: {inputs}")]);
            for it in group.examples.iter().take(examples) {
                lines.extend([
                    format!(
                        "  {} ({}): {}",
                        it.shell,
                        it.origin,
                        block(&it.command, 1000)
                    ),
                    format!("    old {}", it.old),
                    format!("    new {}", it.new),
                ]);
            }
        }
        let lines: Vec<_> = lines.iter().map(|it| printable(it)).collect();
        lines.join("\n")
    }
}
