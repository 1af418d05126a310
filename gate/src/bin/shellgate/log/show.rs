//! `shellgate log`: the latest entries, oldest first.

use std::io::{self, Write};

use super::remedy::{Remedies, Remedy};
use super::{Entry, read, store, summary};
use crate::arguments::LogOptions;
use crate::in_force;
use crate::message::escape;
use crate::places;
use crate::terminal::without_controls;

/// How many entries are shown unless the user says. A summary has them all.
const USUAL_COUNT: usize = 20;

pub(crate) fn run(options: &LogOptions) -> io::Result<u8> {
    // A broken policy is a reason to look at the log, so only a bad `--policy` ends this.
    if options.rule.policy.is_some() {
        in_force::load(&options.rule)?;
    }
    let folder = store::folder()?;
    let mut lines = read::lines(&folder)?;
    let mut output = io::stdout().lock();
    if lines.is_empty() && !options.json {
        writeln!(output, "No denial is logged in {}", places::show(&folder))?;
    }
    let usual = if options.summary {
        lines.len()
    } else {
        USUAL_COUNT
    };
    lines.drain(..lines.len().saturating_sub(options.count.unwrap_or(usual)));

    let mut remedies = Remedies::new(&options.rule);
    if options.summary {
        let entries = lines.iter().map(|(entry, _)| (entry, remedies.of(entry)));
        return summary::show(entries, options.json, &mut output).map(|()| 0);
    }
    for (entry, mut json) in lines {
        let remedy = remedies.of(&entry);
        if options.json {
            remedy.add_to(&mut json);
            writeln!(output, "{}", without_controls(&json))?;
        } else {
            describe(&entry, &remedy, &mut output)?;
        }
    }
    Ok(0)
}

fn describe(entry: &Entry, remedy: &Remedy, output: &mut impl Write) -> io::Result<()> {
    let [time, verdict, ground, cause] =
        [&entry.time, &entry.verdict, &entry.ground, &entry.cause].map(|it| escape(it));
    let by = if entry.backstop { " (backstop)" } else { "" };
    writeln!(output, "{time}  {verdict}[{ground}]: {cause}{by}")?;
    let more = if entry.truncated { "…" } else { "" };
    let details = [
        (
            entry.shell.as_deref().unwrap_or("command"),
            &entry.command,
            more,
        ),
        ("file", &entry.file, ""),
        ("folder", &entry.folder, ""),
    ];
    for (name, text, more) in details {
        if let Some(text) = text {
            writeln!(output, "  {:<10}  {}{more}", escape(name), escape(text))?;
        }
    }
    for (label, line) in remedy.lines() {
        writeln!(output, "  {label:<10}  {line}")?;
    }
    Ok(())
}
