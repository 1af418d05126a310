//! `shellgate shapes`: the allowed shapes, with their examples.

use std::io::{self, Write};

use serde_json::{Value, json};
use shellgate::{Policy, Request, ShapeEntry, Shell, Verdict, decide};

use crate::arguments::ShapesOptions;
use crate::in_force;
use crate::machine::{Machine, PLATFORM};
use crate::message::{escape, quote};
use crate::terminal::{self, shell_name};

pub(crate) fn run(options: &ShapesOptions) -> io::Result<u8> {
    let (policy, machine) = in_force::load(&options.rule)?;
    let call = options.words.join(" ");
    // Options and their values pick no shape.
    let words: Vec<&str> = call
        .split_whitespace()
        .take_while(|it| !it.starts_with('-'))
        .collect();
    let shapes = if call.trim().is_empty() {
        policy.shapes().collect()
    } else {
        for_call(&policy, &words)
    };

    let mut output = io::stdout().lock();
    if !call.trim().is_empty() && shapes.iter().all(|it| depth(it) < words.len()) {
        let note = none_is_for(&call, !shapes.is_empty(), &policy, &machine);
        if options.json {
            terminal::warn(&note);
        } else {
            writeln!(output, "{note}")?;
        }
    }
    for mut shape in shapes {
        if options.json {
            writeln!(output, "{}", record(&shape))?;
        } else {
            let command = narrow(&mut shape, &words);
            let call = shape.call.map(|(_, options)| (command.as_str(), options));
            describe(&shape, call, &mut output)?;
        }
    }
    Ok(0)
}

/// The shapes whose command starts with `words`. Failing that, the last words may be operands.
fn for_call<'a>(policy: &'a Policy, words: &[&str]) -> Vec<ShapeEntry<'a>> {
    let fits = |shape: &ShapeEntry<'_>| {
        shape.call.is_some_and(|(command, _)| {
            let mut pairs = command.split_whitespace().zip(words);
            !words.is_empty() && pairs.all(|(all, word)| all.split('|').any(|it| it == *word))
        })
    };
    let mut shapes: Vec<_> = policy.shapes().filter(fits).collect();
    let deepest = shapes.iter().map(depth).max().unwrap_or_default();
    shapes.retain(|it| depth(it) >= deepest.min(words.len()));
    shapes
}

/// Drops the examples of a shape's other subcommands, and returns its command without them.
fn narrow(shape: &mut ShapeEntry<'_>, words: &[&str]) -> String {
    let (command, _) = shape.call.unwrap_or_default();
    let mut parts: Vec<&str> = command.split_whitespace().collect();
    for (part, word) in parts.iter_mut().zip(words).filter(|it| it.0.contains('|')) {
        let has_word = |it: &Request<'_>| it.command.split_whitespace().any(|it| it == *word);
        shape.examples.retain(has_word);
        shape.near_misses.retain(has_word);
        *part = word;
    }
    parts.join(" ")
}

/// How many words a shape's command has.
fn depth(shape: &ShapeEntry<'_>) -> usize {
    shape
        .call
        .map_or(0, |(command, _)| command.split_whitespace().count())
}

/// A call may pass without a shape, as when its program is not guarded.
fn none_is_for(call: &str, has_shorter: bool, policy: &Policy, machine: &Machine) -> String {
    let request = Request::new(Shell::Bash, call).among(machine).on(PLATFORM);
    let verdict = match decide(policy, &request) {
        Verdict::Pass(_) => "It passes".to_owned(),
        Verdict::Ask(denial) => format!("You would be asked, because {}", escape(&denial.cause)),
        Verdict::Deny(denial) => format!("It is denied, because {}", escape(&denial.cause)),
        _ => "It does not pass".to_owned(),
    };
    let shorter = if has_shorter {
        " These shapes are for its first words:"
    } else {
        ""
    };
    format!("No shape is for `{}`. {verdict}.{shorter}", quote(call))
}

/// A shape's command and options, safe to print.
pub(crate) fn call_line((command, options): (&str, &str)) -> String {
    let options: Vec<&str> = options.split_whitespace().collect();
    escape(&format!("{command} {}", options.join(" ")))
}

fn describe(
    shape: &ShapeEntry<'_>,
    call: Option<(&str, &str)>,
    output: &mut impl Write,
) -> io::Result<()> {
    writeln!(output, "{}\n  {}", escape(shape.id), escape(shape.reason))?;
    if let Some(call) = call {
        writeln!(output, "  {}", call_line(call))?;
    }
    let passing = shape.examples.iter().map(|example| ("pass", example));
    for (verdict, case) in passing.chain(shape.near_misses.iter().map(|miss| ("deny", miss))) {
        writeln!(
            output,
            "    {verdict}  {:<10}  {}",
            shell_name(case.shell),
            quote(case.command)
        )?;
    }
    writeln!(output)
}

fn record(shape: &ShapeEntry<'_>) -> Value {
    let case = |request: &Request<'_>| json!({ "shell": shell_name(request.shell), "command": request.command });
    let call = |(command, options): (&str, &str)| json!({ "command": command, "options": options.split_whitespace().collect::<Value>() });
    json!({
        "id": shape.id,
        "reason": shape.reason,
        "call": shape.call.map(call),
        "examples": shape.examples.iter().map(case).collect::<Value>(),
        "near_misses": shape.near_misses.iter().map(case).collect::<Value>(),
    })
}
