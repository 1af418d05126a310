//! `shellgate allow`: adds a pattern to the policy in force, and shows what that changes.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;

use shellgate::{Policy, Request, Shell, Verdict, decide};

use crate::arguments::{AllowOptions, Rule};
use crate::draft::{self, Draft};
use crate::in_force::{Choice, InForce};
use crate::log::{self, Entry, Retrial};
use crate::machine::{Machine, PLATFORM};
use crate::message::{escape, quote};
use crate::terminal::{self, counted};
use crate::{places, replace, shapes};

struct Change {
    before: Policy,
    after: Policy,
    /// `None` if the pattern is listed already.
    draft: Option<Draft>,
}

pub(crate) fn run(options: &AllowOptions) -> io::Result<u8> {
    let (in_force, machine) = InForce::here(&options.rule)?;
    let choice = in_force.editable();
    let pattern = options.pattern.trim();
    let untouched = |error| io::Error::other(format!("{error}\nNothing was changed."));
    let path = file_of(&choice, &machine).map_err(untouched)?;
    let stopped = stopped_today(&options.rule);
    let change = replace::edit(&path, draft::MAX_BYTES, |old| {
        let draft = Draft::of(&path, old.unwrap_or_default())?;
        let change = prepare(draft, pattern, &machine)?;
        let new = change.draft.as_ref().map(Draft::bytes);
        Ok((new.or_else(|| old.map(Vec::from)), change))
    })
    .map_err(untouched)?;

    let mut output = io::stdout().lock();
    let (shown, file) = (escape(pattern), places::show(&path));
    match change.draft {
        Some(_) => writeln!(output, "Added `{shown}` to {file}")?,
        None => writeln!(output, "`{shown}` is already in {file}")?,
    }
    show_shapes(&change, &mut output)?;
    let others = in_force.hooks.iter().filter(|it| !it.is_same(&choice));
    let others: Vec<&Choice> = others.collect();
    for command in commands_of(pattern) {
        let outcome = outcome(&command, &change, &others, &machine);
        writeln!(output, "`{}` {outcome}.", escape(&command))?;
    }
    show_freed(&stopped, &options.rule, &mut output)?;

    match in_force.hooks.as_slice() {
        [first, ..] if !in_force.hooks.iter().any(|it| it.is_same(&choice)) => writeln!(
            output,
            "This file is not in force: the installed hook uses {first}. To change that, run \
             `shellgate install` again {}.",
            if choice.rule.policy.is_some() {
                "with this file for --policy"
            } else {
                "without --policy"
            }
        )?,
        _ => in_force.warn(&choice),
    }
    Ok(0)
}

fn file_of(choice: &Choice, machine: &Machine) -> io::Result<PathBuf> {
    let Some(path) = choice.file() else {
        return Err(io::Error::other(match choice.rule.preset() {
            Some(preset) => {
                format!("the preset {preset} is no file; name one, or leave --policy out")
            }
            None => "the home folder is not known; set HOME".to_owned(),
        }));
    };
    // A misspelt preset must not become a file, nor may a stranger's settings have one made.
    let is_meant = choice.settings.is_none() && path.extension().is_some_and(|it| it == "toml");
    if !is_meant && choice.rule.policy.is_some() {
        choice.load(machine)?;
    }
    Ok(path)
}

fn prepare(mut draft: Draft, pattern: &str, machine: &Machine) -> io::Result<Change> {
    let before = draft.load(machine)?;
    let is_new = draft.allow(pattern)?;
    let after = draft.load_with_new_pattern(machine).map_err(|error| {
        io::Error::other(format!("`{}` cannot be allowed: {error}", quote(pattern)))
    })?;
    Ok(Change {
        before,
        after,
        draft: is_new.then_some(draft),
    })
}

/// A call may have several forms, of which the one with the most options stands for all.
fn show_shapes(change: &Change, output: &mut impl Write) -> io::Result<()> {
    const MAX_CALLS: usize = 10;
    let old: BTreeSet<_> = change.before.shapes().filter_map(|it| it.call).collect();
    let calls = change.after.shapes().filter_map(|it| it.call);
    let mut calls: Vec<_> = calls.filter(|it| !old.contains(it)).collect();
    calls.sort_by_key(|(command, options)| (*command, Reverse(options.len())));
    calls.dedup_by_key(|(command, _)| *command);
    if !calls.is_empty() {
        let count = counted(calls.len(), "call");
        writeln!(
            output,
            "It opens {count}, which `shellgate shapes` lists in full:"
        )?;
    }
    for call in calls.iter().take(MAX_CALLS) {
        writeln!(output, "  {}", quote(&shapes::call_line(*call)))?;
    }
    if calls.len() > MAX_CALLS {
        writeln!(output, "  and {} more", calls.len() - MAX_CALLS)?;
    }
    Ok(())
}

/// A command for each choice among the pattern's alternatives.
fn commands_of(pattern: &str) -> Vec<String> {
    const MAX_COMMANDS: usize = 16;
    let longer = |starts: Vec<String>, word: &str| {
        let with = |start| {
            word.split('|')
                .map(move |it| format!("{start} {}", as_given(it)))
        };
        starts.iter().flat_map(with).take(MAX_COMMANDS).collect()
    };
    pattern.split_whitespace().fold(vec![String::new()], longer)
}

/// An option as a command has it, and not as a pattern lists it.
fn as_given(word: &str) -> String {
    match word.strip_suffix("[=]") {
        Some(option) => option.to_owned(),
        None if word.starts_with("--") && word.ends_with('=') => format!("{word}VALUE"),
        None if word.starts_with('-') && word.ends_with('=') => word.replace('=', " VALUE"),
        None => word.to_owned(),
    }
}

/// `others` are the policies of the hooks that do not use this file.
fn outcome(command: &str, change: &Change, others: &[&Choice], machine: &Machine) -> String {
    let request = Request::new(Shell::Bash, command)
        .among(machine)
        .on(PLATFORM);
    let passes = |policy: &Policy| matches!(decide(policy, &request), Verdict::Pass(_));
    let stops = |other: &&&Choice| !other.load(machine).is_ok_and(|it| passes(&it));
    match decide(&change.after, &request) {
        Verdict::Pass(_) => match others.iter().find(stops) {
            Some(other) => format!("is still stopped by a hook that uses {other}"),
            None if change.draft.is_none() => "passes".to_owned(),
            None if passes(&change.before) => "passed before, too".to_owned(),
            None => "now passes".to_owned(),
        },
        Verdict::Ask(denial) => format!("is still asked about, because {}", escape(&denial.cause)),
        Verdict::Deny(denial) => format!("is still denied, because {}", escape(&denial.cause)),
        _ => "still does not pass".to_owned(),
    }
}

/// The logged commands that would be stopped again. A log that cannot be read holds none.
fn stopped_today(rule: &Rule) -> Vec<Entry> {
    let mut retrial = Retrial::new(rule);
    let mut entries = log::entries();
    entries.retain(|it| retrial.passes(it) == Some(false));
    entries
}

fn show_freed(stopped: &[Entry], rule: &Rule, output: &mut impl Write) -> io::Result<()> {
    let mut retrial = Retrial::new(rule);
    let freed = stopped.iter().filter(|it| retrial.passes(it) == Some(true));
    let freed: Vec<String> = freed.filter_map(Entry::command).map(quote).collect();
    if !freed.is_empty() {
        writeln!(
            output,
            "{} would now pass:",
            counted(freed.len(), "logged denial")
        )?;
    } else if !stopped.is_empty() {
        writeln!(output, "It changes nothing for the logged denials.")?;
    }
    terminal::examples(freed.into_iter(), "  ", output)
}
