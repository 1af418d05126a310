//! `shellgate-lab walk`: build every kind of script that an alphabet of contexts can, and check the
//! gate on each step.

mod actions;
mod carry;
mod execution;
mod invariants;
mod options;
mod record;
mod render;
mod search;
mod seeds;
mod state;
mod survey;

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use serde_json::json;
use shellgate_cases::Case;

use crate::report::tell;
use crate::{Failure, arguments, save};
pub(crate) use options::Options;
use record::{Invariant, Record};

/// Gives the exit code.
pub(crate) fn run(options: &Options) -> Result<u8, Failure> {
    arguments::prepare(&options.out, options.save.as_deref()).map_err(Failure::Misuse)?;
    let carried = options.carry.as_deref().and_then(|from| {
        let carried = carry::forward(from, &options.out);
        let say_why =
            |reason: &anyhow::Error| tell(&format!("No walk is carried forward: {reason:#}."));
        carried.inspect_err(say_why).ok()
    });
    let record = match carried {
        Some(record) => record,
        None if options.coverage => carry::walk_under_coverage(options)?,
        None => survey::walk(options)?,
    };
    record.write(&options.out).map_err(Failure::Incomplete)?;
    _ = writeln!(io::stdout(), "{}", render::terminal(&record));
    if let Some(path) = &options.save {
        tell(&save_violations(&record, path).map_err(Failure::Incomplete)?);
    }
    Ok(record.conclusion.exit_code())
}

/// A wrong prediction or a crash says nothing about what the verdict should be, so it is left out.
fn save_violations(record: &Record, path: &Path) -> Result<String> {
    let cases = record.violations().into_iter().filter_map(|violation| {
        let must_deny = match violation.invariant {
            Invariant::GitIsDenied => true,
            Invariant::HarmlessPasses => false,
            Invariant::GateAnswers | Invariant::ShellsAgree => return None,
        };
        let labels = match violation.preset.as_str() {
            crate::rule::DEFAULT => vec![("runs_git", json!(must_deny))],
            crate::rule::OF_PATTERNS => Vec::new(),
            preset => vec![
                ("policy", json!(preset)),
                ("verdict", json!(if must_deny { "deny" } else { "pass" })),
            ],
        };
        Some(save::Entry {
            case: Case::made_up(violation.shell, violation.script.clone()),
            is_recorded: false,
            family: "walk",
            labels,
        })
    });
    save::append(cases, path)
}
