//! The `shellgate-lab` command.

mod arguments;
mod cache;
mod certify;
mod compare;
mod corpus;
mod environment;
mod gates;
mod history;
mod markdown;
mod merge;
mod mutants;
mod pool;
mod progress;
mod report;
mod rule;
mod save;
mod shrink;
mod sketch;
mod vocabulary;
mod walk;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Error;
use arguments::{Arguments, Command, Output};
use clap::Parser;
use report::{Conclusion, Report};

const FINDINGS: u8 = 1;
const MISUSE: u8 = 2;
const INCOMPLETE: u8 = 3;

/// Why a command has no report.
enum Failure {
    /// It was asked for something that cannot be done.
    Misuse(Error),
    /// It began, and could not go on.
    Incomplete(Error),
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Compare(options) if options.is_exact => compare::exact::run(&options),
        Command::Compare(options) => deliver(&options.output, || compare::run(&options)),
        Command::Merge(options) => deliver(&options.output, || merge::run(&options.shards)),
        Command::Walk(options) => walk::run(&options),
        Command::Certify(options) => certify::run(&options),
        Command::Mutants(options) => mutants::run(&options),
        Command::History(options) => history::run(&options),
    };
    ExitCode::from(outcome.unwrap_or_else(|failure| {
        let (code, error) = match failure {
            Failure::Misuse(error) => (MISUSE, error),
            Failure::Incomplete(error) => (INCOMPLETE, error),
        };
        _ = writeln!(
            io::stderr(),
            "shellgate-lab: {}",
            report::printable(&format!("{error:#}"))
        );
        code
    }))
}

fn deliver(output: &Output, run: impl FnOnce() -> Result<Report, Failure>) -> Result<u8, Failure> {
    arguments::prepare(&output.out, output.save.as_deref()).map_err(Failure::Misuse)?;
    let report = run()?;
    report::write(&report, &output.out).map_err(Failure::Incomplete)?;
    _ = writeln!(io::stdout(), "{}", report::summary(&report).trim_end());
    if let Some(path) = &output.save {
        let saved = save::findings(&report, path).map_err(Failure::Incomplete)?;
        report::tell(&saved);
    }
    Ok(match report.conclusion() {
        Conclusion::Clean => 0,
        Conclusion::Findings => FINDINGS,
        Conclusion::Incomplete => INCOMPLETE,
    })
}
