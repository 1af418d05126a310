//! Hands the command line to a driver, and turns its result into an exit code.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Error;
use clap::Parser;

use crate::arguments::{self, Arguments, Command, Output};
use crate::report::{self, Conclusion, Report};
use crate::{certify, compare, history, merge, mutants, needs, save, sources, supervisor, walk};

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
    let outcome = if supervisor::become_worker() {
        match Arguments::parse().command {
            Command::Doctor => return ExitCode::from(needs::examine()),
            Command::Compare(options) if options.is_exact => compare::exact::run(&options),
            Command::Compare(options) => deliver(&options.output, || match options.shard {
                Some(_) => sources::noting(&options, || compare::run(&options)),
                None => compare::run(&options),
            }),
            Command::Merge(options) => deliver(&options.output, || merge::run(&options.shards)),
            Command::Walk(options) => walk::run(&options),
            Command::Certify(options) => certify::run(&options),
            Command::Mutants(options) => mutants::run(&options),
            Command::History(options) => history::run(&options),
        }
    } else {
        match start() {
            Ok(code) => return ExitCode::from(code),
            Err(failure) => Err(failure),
        }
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

/// Whatever happens next, even a mistake in the command line, no earlier report is left to pass for
/// this run's.
fn start() -> Result<u8, Failure> {
    let mistake = Arguments::try_parse().err();
    if mistake.as_ref().is_none_or(clap::Error::use_stderr) {
        withdraw_report().map_err(Failure::Misuse)?;
    }
    match mistake {
        Some(mistake) => mistake.exit(),
        None => supervisor::supervise().map_err(Failure::Incomplete),
    }
}

/// It reads the raw words, since clap gives nothing of a command line that it refuses.
fn withdraw_report() -> anyhow::Result<()> {
    let words = clap_lex::RawArgs::from_args();
    let mut place = words.cursor();
    let mut next = || words.next(&mut place);
    let (_program, driver) = (next(), next().and_then(|it| it.to_value().ok()));
    let Some(driver @ ("compare" | "merge" | "walk")) = driver else {
        return Ok(());
    };
    while let Some(word) = next().filter(|it| !it.is_escape()) {
        if let Some((Ok("out"), value)) = word.to_long()
            && let Some(out) = value.or_else(|| Some(next()?.to_value_os()))
        {
            // One of the shards may lie there.
            report::withdraw(Path::new(out), driver == "merge")?;
        }
    }
    Ok(())
}

fn deliver(output: &Output, run: impl FnOnce() -> Result<Report, Failure>) -> Result<u8, Failure> {
    arguments::prepare(&output.out, output.save.as_deref()).map_err(Failure::Misuse)?;
    let mut report = run()?;
    if !output.show_secrets {
        report.mask_secrets().map_err(Failure::Incomplete)?;
    }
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
