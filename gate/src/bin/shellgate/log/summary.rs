//! `shellgate log --summary`: the entries, grouped by what would let them pass.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::{Value, json};

use super::Entry;
use super::remedy::Remedy;
use crate::message::quote;
use crate::terminal::{self, without_controls};

/// Of the JSON. Within a version, its fields may be added to and not changed.
const VERSION: u64 = 1;

pub(super) fn show<'a>(
    entries: impl Iterator<Item = (&'a Entry, Remedy)>,
    as_json: bool,
    output: &mut impl Write,
) -> io::Result<()> {
    let mut groups: BTreeMap<Remedy, Vec<&Entry>> = BTreeMap::new();
    for (entry, remedy) in entries {
        groups.entry(remedy).or_default().push(entry);
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, entries)| Reverse(entries.len()));

    for (remedy, entries) in groups {
        let commands = entries.iter().filter_map(|it| it.command());
        if as_json {
            let mut json = json!({
                "version": VERSION,
                "count": entries.len(),
                "latest": entries.last().map(|it| &it.time),
                "commands": commands.collect::<Value>(),
            });
            remedy.add_to(&mut json);
            writeln!(output, "{}", without_controls(&json))?;
            continue;
        }
        let mut count = entries.len().to_string();
        for (_, line) in remedy.lines() {
            writeln!(output, "{:>5}  {line}", std::mem::take(&mut count))?;
        }
        terminal::examples(commands.map(quote), "         ", output)?;
    }
    Ok(())
}
