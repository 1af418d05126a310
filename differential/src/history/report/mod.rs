//! The findings of all variants that have begun, for a terminal and in Markdown.

mod page;
mod tally;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use serde_json::json;
use strum::IntoEnumIterator;

use super::issue::{Confidence, Issue};
use super::store::{States, Store};
use super::variant::Variant;
use crate::report::printable;
use tally::{IssueStatus, Tally};

pub(super) struct Report<'a> {
    tallies: BTreeMap<Variant, Tally<'a>>,
}

impl<'a> Report<'a> {
    pub(super) fn new(states: &'a States, min_confidence: Confidence) -> Self {
        let tally = |(&variant, state)| (variant, Tally::new(variant, state, min_confidence));
        Self {
            tallies: states.iter().map(tally).collect(),
        }
    }

    pub(super) fn findings(&self, chosen: &[Variant]) -> usize {
        let tallies = chosen
            .iter()
            .filter_map(|variant| self.tallies.get(variant));
        tallies.map(Tally::findings).sum()
    }

    pub(super) fn summary(&self, chosen: &[Variant], folder: &Path) -> String {
        let mut lines = Vec::new();
        for variant in chosen {
            let Some(tally) = self.tallies.get(variant) else {
                lines.push(format!("{variant}: not run."));
                continue;
            };
            lines.push(format!("{variant}: {}", tally.headline()));
            let reason = tally.state.unfinished.iter();
            lines.extend(reason.map(|it| format!("  Unfinished: {it}")));
            lines.push(format!("  {}", tally.commits()));
            lines.push(format!("  {}", tally.transitions()));
            for status in IssueStatus::OPEN {
                let line = |it: &Issue| format!("  {status} issue {}: {:.100}", it.id, it.title);
                lines.extend(tally.issues(status).map(line));
            }
        }
        let report = folder.join("findings-ALL.md");
        if report.exists() {
            lines.push(format!("Report: {}", report.display()));
        }
        lines.iter().map(|line| printable(line)).join("\n")
    }

    pub(super) fn write(&self, store: &Store) -> Result<()> {
        let mut pages = BTreeMap::new();
        for (variant, tally) in &self.tallies {
            let page = page::page(tally);
            store.write_report(&variant.to_string(), &page::render(None, &[&page])?)?;
            pages.insert(*variant, page);
        }
        // The overview has a row for a variant that has not run, so that none is forgotten.
        let variants =
            Variant::iter().filter(|it| *it != Variant::Custom || pages.contains_key(it));
        let overview = json!({
            "variants": variants.map(|it| (it.to_string(), pages.get(&it))).collect_vec(),
            "statuses": IssueStatus::iter().map(|it| it.to_string()).collect_vec(),
        });
        let joined = page::render(Some(&overview), &pages.values().collect_vec())?;
        store.write_report("ALL", &joined)
    }
}
