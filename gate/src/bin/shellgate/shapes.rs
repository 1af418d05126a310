//! `shellgate shapes`: the allowed shapes, with their examples.

use std::io::{self, Write};

use serde_json::{Value, json};
use shellgate::{Request, ShapeEntry, Shell};

use crate::arguments::ShapesOptions;
use crate::machine::Machine;
use crate::message::{escape, quote};

pub(crate) fn run(options: &ShapesOptions) -> io::Result<u8> {
    let mut output = io::stdout().lock();
    for shape in options.rule.load(&Machine::at(None)?)?.shapes() {
        if options.json {
            writeln!(output, "{}", record(&shape))?;
        } else {
            describe(&shape, &mut output)?;
        }
    }
    Ok(0)
}

fn shell_name(request: &Request<'_>) -> &'static str {
    if request.shell == Shell::PowerShell {
        "powershell"
    } else {
        "bash"
    }
}

fn describe(shape: &ShapeEntry<'_>, output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "{}\n  {}", shape.id, escape(shape.reason))?;
    if let Some((command, options)) = shape.call {
        let options: Vec<&str> = options.split_whitespace().collect();
        writeln!(output, "  {command} {}", options.join(" "))?;
    }
    let passing = shape.examples.iter().map(|example| ("pass", example));
    for (verdict, case) in passing.chain(shape.near_misses.iter().map(|miss| ("deny", miss))) {
        writeln!(
            output,
            "    {verdict}  {:<10}  {}",
            shell_name(case),
            quote(case.command)
        )?;
    }
    writeln!(output)
}

fn record(shape: &ShapeEntry<'_>) -> Value {
    let case =
        |request: &Request<'_>| json!({ "shell": shell_name(request), "command": request.command });
    let call = |(command, options): (&str, &str)| json!({ "command": command, "options": options.split_whitespace().collect::<Value>() });
    json!({
        "id": shape.id,
        "reason": shape.reason,
        "call": shape.call.map(call),
        "examples": shape.examples.iter().map(case).collect::<Value>(),
        "near_misses": shape.near_misses.iter().map(case).collect::<Value>(),
    })
}
