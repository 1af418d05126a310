//! A replay's result: capped for a person, and whole as JSON. Programs depend on those fields, so
//! within a version they may be added to and not changed.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::tally::{Kind, Stopped, Tally};
use crate::in_force::Choice;
use crate::message::{escape, quote};
use crate::terminal::{self, counted, shell_name};

const VERSION: u64 = 1;

const MAX_GROUPS: usize = 25;

/// How far into a command its cause may lie before the start is left out, in bytes.
const MAX_LEAD: usize = 70;

pub(super) fn describe(tally: &Tally, choice: &Choice, output: &mut impl Write) -> io::Result<()> {
    let Tally {
        passed,
        asked,
        denied,
        ..
    } = tally;
    let (calls, damaged) = (
        counted(tally.calls(), "call"),
        counted(tally.damaged.len(), "damaged line"),
    );
    writeln!(
        output,
        "{calls} read: {passed} passed, {asked} asked, {denied} denied; {damaged}"
    )?;
    writeln!(output, "Judged by {choice}.")?;
    if tally.moved > 0 {
        let moved = counted(tally.moved, "call");
        writeln!(
            output,
            "This folder stood in for that of {moved}, which is gone or not recorded."
        )?;
    }
    let groups = tally.groups();
    for (kind, calls) in groups.iter().take(MAX_GROUPS) {
        let is_uniform = calls.iter().all(|it| it.cause == cause(calls));
        let others = if is_uniform { "" } else { " (or the like)" };
        let Kind {
            verdict, ground, ..
        } = kind;
        writeln!(
            output,
            "\n{:>5}  {verdict}[{ground}]: {}{others}",
            calls.len(),
            escape(cause(calls))
        )?;
        if let Some(pattern) = &kind.pattern {
            writeln!(output, "       pattern for `allow`: {}", escape(pattern))?;
        }
        terminal::examples(calls.iter().map(excerpt), "         ", output)?;
    }
    if let Some(hidden @ [_, ..]) = groups.get(MAX_GROUPS..) {
        let calls = counted(hidden.iter().map(|(_, calls)| calls.len()).sum(), "call");
        writeln!(
            output,
            "\n--json lists {} with {calls}.",
            counted(hidden.len(), "more group")
        )?;
    }
    Ok(())
}

/// The wordings in a group differ only in the word that they quote.
fn cause(calls: &[Stopped]) -> &str {
    calls.first().map_or("", |it| &it.cause)
}

/// One line of the command, which shows the text that decided.
fn excerpt(stopped: &Stopped) -> String {
    match stopped.call.command.get(stopped.start..) {
        Some(rest) if stopped.start > MAX_LEAD => format!("… {}", quote(rest)),
        _ => quote(&stopped.call.command),
    }
}

pub(super) fn record(tally: &Tally, choice: &Choice) -> Value {
    let call = |it: &Stopped| {
        json!({
            "shell": shell_name(it.call.shell),
            "command": it.call.command,
            "cause": it.cause,
            "file": it.file,
            "folder": it.call.folder,
            "log": it.line.path.to_string_lossy(),
            "line": it.line.number,
        })
    };
    let group = |(kind, calls): (&Kind, &[Stopped])| {
        json!({
            "verdict": kind.verdict,
            "ground": kind.ground,
            "cause": cause(calls),
            "cause_id": kind.cause_id,
            "program": kind.program,
            "pattern": kind.pattern,
            "count": calls.len(),
            "commands": calls.iter().map(call).collect::<Value>(),
        })
    };
    let lines = tally.damaged.iter().map(|(line, cause)| {
        json!({ "log": line.path.to_string_lossy(), "line": line.number, "cause": cause })
    });
    let files = tally.unusable.iter().map(
        |(path, cause)| json!({ "log": path.to_string_lossy(), "line": null, "cause": cause }),
    );
    let file = choice.file().map(|it| it.to_string_lossy().into_owned());
    json!({
        "version": VERSION,
        "policy": file.as_deref().or(choice.rule.preset()),
        "calls": tally.calls(),
        "passed": tally.passed,
        "asked": tally.asked,
        "denied": tally.denied,
        "moved": tally.moved,
        "damaged_lines": tally.damaged.len(),
        "unusable_files": tally.unusable.len(),
        "groups": tally.groups().into_iter().map(group).collect::<Value>(),
        "damage": files.chain(lines).collect::<Value>(),
    })
}
