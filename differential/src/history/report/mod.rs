//! The findings of all variants that have begun, for a terminal and in Markdown.

mod page;
mod tally;

use std::path::Path;

use anyhow::Result;

use super::commits::short;
use super::issue::Confidence;
use super::store::{States, Store};
use super::variant::Variant;
use crate::markdown;
use crate::report::printable;
use page::Page;
use tally::{IssueStatus, Tally};

pub(super) struct Report<'a> {
    tallies: Vec<Tally<'a>>,
}

impl<'a> Report<'a> {
    pub(super) fn new(states: &'a States, min_confidence: Confidence) -> Self {
        let tally = |(variant, state): (&Variant, _)| Tally::new(*variant, state, min_confidence);
        Self {
            tallies: states.iter().map(tally).collect(),
        }
    }

    pub(super) fn findings(&self, chosen: &[Variant]) -> usize {
        let tallies = chosen.iter().filter_map(|variant| self.tally(*variant));
        tallies.map(Tally::findings).sum()
    }

    pub(super) fn summary(&self, chosen: &[Variant], folder: &Path) -> String {
        let mut lines = Vec::new();
        for variant in chosen {
            let Some(tally) = self.tally(*variant) else {
                lines.push(format!("{}: not run.", variant.name()));
                continue;
            };
            lines.push(format!("{}: {}", variant.name(), tally.headline()));
            let reason = tally.state.unfinished.iter();
            lines.extend(reason.map(|it| format!("  Unfinished: {it}")));
            lines.push(format!("  {}", tally.commits()));
            lines.push(format!("  {}", tally.transitions()));
            for status in [
                IssueStatus::Confirmed,
                IssueStatus::Unconfirmed,
                IssueStatus::Unverified,
            ] {
                lines.extend(tally.issues(status).map(|issue| {
                    format!(
                        "  {} issue {}: {:.100}",
                        status.name(),
                        issue.id,
                        issue.title
                    )
                }));
            }
        }
        let report = folder.join("findings-ALL.md");
        if report.exists() {
            lines.push(format!("Report: {}", report.display()));
        }
        let lines: Vec<_> = lines.iter().map(|line| printable(line)).collect();
        lines.join("\n")
    }

    pub(super) fn write(&self, store: &Store) -> Result<()> {
        let mut joined = format!("# History audit\n\n{}\n", self.table());
        for tally in &self.tallies {
            store.write_report(tally.variant.name(), &Page::new(tally, 1).render())?;
            joined = joined + "\n" + &Page::new(tally, 2).render();
        }
        store.write_report("ALL", &joined)
    }

    /// It has a row for a variant that has not run, so that none is forgotten.
    fn table(&self) -> String {
        let rows = Variant::ALL.into_iter().filter_map(|variant| {
            let cells = match self.tally(variant) {
                Some(tally) => cells(tally),
                None if variant == Variant::Custom => return None,
                None => vec!["not run".to_owned()],
            };
            Some([vec![variant.name().to_owned()], cells].concat())
        });
        let statuses = IssueStatus::ALL.map(IssueStatus::name);
        let figures = [&["unknown commits"][..], &statuses].concat();
        markdown::table([&["variant", "state", "HEAD"], &figures, &[]], rows)
    }

    fn tally(&self, variant: Variant) -> Option<&Tally<'a>> {
        self.tallies.iter().find(|it| it.variant == variant)
    }
}

fn cells(tally: &Tally<'_>) -> Vec<String> {
    let state = match tally.state.unfinished {
        Some(_) => "**provisional**",
        None => "finished",
    };
    let mut cells = vec![
        state.to_owned(),
        short(&tally.state.head).to_owned(),
        tally.unknown().count().to_string(),
    ];
    cells.extend(IssueStatus::ALL.map(|it| tally.issues(it).count().to_string()));
    cells
}
