//! `shellgate check --batch`: one JSON line in, one out.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Write};

use serde::Deserialize;
use serde_json::Value;
use shellgate::{Files, Policy, Request, decide};

use crate::arguments::{Rule, ShellName};
use crate::machine::{Machine, PLATFORM};
use crate::message::quote;
use crate::{FAILURE, in_force, record};

#[derive(Deserialize)]
struct Line {
    #[serde(default)]
    shell: ShellName,
    command: String,
    id: Option<Value>,
    /// Stands in for the working folder.
    files: Option<BTreeMap<String, String>>,
}

/// A line that is no request is answered with a denial, so that answers stay in step with lines.
pub(crate) fn run(rule: &Rule) -> io::Result<u8> {
    let (policy, machine) = in_force::load(rule)?;
    let mut output = io::stdout().lock();
    let mut status = 0;
    for (index, line) in io::stdin().lock().split(b'\n').enumerate() {
        let line = line?;
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
        if line.trim_ascii().is_empty() {
            continue;
        }
        let answer = match serde_json::from_slice(line) {
            Ok(request) => answer(&policy, &machine, request),
            Err(error) => {
                let cause = format!(
                    "line {} is not a request: {}",
                    index + 1,
                    quote(&error.to_string())
                );
                writeln!(io::stderr(), "shellgate: {cause}")?;
                status = FAILURE;
                record::of_bad_input(&cause)
            }
        };
        writeln!(output, "{answer}")?;
    }
    Ok(status)
}

fn answer(policy: &Policy, machine: &Machine, line: Line) -> Value {
    let files = line
        .files
        .as_ref()
        .map_or(machine as &dyn Files, |files| files);
    let verdict = decide(
        policy,
        &Request::new(line.shell.into(), &line.command)
            .among(files)
            .on(PLATFORM),
    );
    let mut answer = record::of_verdict(&verdict, &line.command);
    if let Some(id) = line.id {
        record::add(&mut answer, "id", id);
    }
    answer
}
