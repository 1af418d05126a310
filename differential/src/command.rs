//! Hands the command line to a driver, and turns its result into an exit code.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Error;
use clap::Parser;

use crate::arguments::{self, Arguments, Command, Output};
use crate::report::{self, Conclusion, Report};
use crate::{certify, compare, history, merge, mutants, needs, save, walk};

pub(crate) const FINDINGS: u8 = 1;
const MISUSE: u8 = 2;
pub(crate) const INCOMPLETE: u8 = 3;

/// Why a command has no report.
pub(crate) enum Failure {
    /// It was asked for something that cannot be done.
    Misuse(Error),
    /// It began, and could not go on.
    Incomplete(Error),
}

/// Runs the driver that the command line names.
#[must_use]
pub fn run() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Compare(options) if options.is_exact => compare::exact::run(&options),
        Command::Compare(options) => deliver(&options.output, || compare::run(&options)),
        Command::Merge(options) => deliver(&options.output, || merge::run(&options.shards)),
        Command::Walk(options) => walk::run(&options),
        Command::Certify(options) => certify::run(&options),
        Command::Mutants(options) => mutants::run(&options),
        Command::History(options) => history::run(&options),
        Command::Doctor => return ExitCode::from(needs::examine()),
    };
    let code = outcome.unwrap_or_else(|failure| {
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
    });
    if code == INCOMPLETE {
        needs::tell_missing();
    }
    ExitCode::from(code)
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
