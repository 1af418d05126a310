//! `shellgate shapes`: the allowed shapes, with their examples.

use std::io::{self, Write};

use serde_json::{Value, json};
use shellgate::{Request, Shape, Shell};

use crate::arguments::ShapesOptions;
use crate::message::quote;

pub(crate) fn run(options: &ShapesOptions) -> io::Result<u8> {
    let mut output = io::stdout().lock();
    for shape in options.rule.policy.shapes() {
        if options.json {
            writeln!(output, "{}", record(shape))?;
        } else {
            describe(shape, &mut output)?;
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

fn describe(shape: &Shape, output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "{}\n  {}", shape.id(), shape.reason())?;
    let passing = shape.examples().map(|example| ("pass", example));
    for (verdict, case) in passing.chain(shape.near_misses().map(|miss| ("deny", miss))) {
        writeln!(
            output,
            "    {verdict}  {:<10}  {}",
            shell_name(&case),
            quote(case.command)
        )?;
    }
    writeln!(output)
}

fn record(shape: &Shape) -> Value {
    let case =
        |request: Request<'_>| json!({ "shell": shell_name(&request), "command": request.command });
    json!({
        "id": shape.id(),
        "reason": shape.reason(),
        "examples": shape.examples().map(case).collect::<Value>(),
        "near_misses": shape.near_misses().map(case).collect::<Value>(),
    })
}
