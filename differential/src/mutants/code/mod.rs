//! `shellgate-lab mutants --code`: plan, run the unmutated suite, then try each mutant.
//!
//! cargo-mutants finds, applies and builds the mutants. This module chooses which of them meet
//! which tests, and keeps the results.

mod baseline;
mod cargo;
mod equivalents;
mod format;
mod mutant;
mod nextest;
mod outcomes;
mod plan;
mod progress;
mod results;
mod sources;
mod suites;
mod summary;
mod working_copy;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::arguments::CodeOptions;
use crate::progress::say;
use crate::{FINDINGS, Failure};
use cargo::Cargo;
use equivalents::Equivalents;
use mutant::Mutant;
use plan::Plan;
use progress::Progress;
use results::Results;
use sources::Sources;
use suites::{Mode, Suite};
use summary::Summary;
use working_copy::WorkingCopy;

/// cargo-mutants parses the crate each time that it starts, so it gets many mutants at once. Yet
/// survivors should not wait for the end of the run.
const BATCH: usize = 32;

pub(super) fn run(options: &CodeOptions) -> Result<u8, Failure> {
    let out = options.out.as_path();
    let sources = Sources::read(out).map_err(Failure::Misuse)?;
    let _claim = claim(out).map_err(Failure::Misuse)?;
    let equivalents = Equivalents::read(sources.root()).map_err(Failure::Misuse)?;
    let copy = WorkingCopy::open(&sources).map_err(Failure::Incomplete)?;
    let cargo = Cargo::new(&copy).map_err(Failure::Incomplete)?;
    let plan = Plan::draw(options, &sources, cargo.mutants()).map_err(Failure::Misuse)?;
    plan.store(out).map_err(Failure::Misuse)?;
    let mut results = Results::open(out).map_err(Failure::Misuse)?;

    let rechecked: Vec<&Mutant> = plan.mutants.iter().take(options.recheck).collect();
    let work = [
        (Mode::Targeted, plan.mutants.iter().collect()),
        (Mode::WholeSuite, rechecked.clone()),
    ];
    finish(&cargo, &work, &mut results).map_err(Failure::Incomplete)?;

    let summary = Summary::new(&plan, &rechecked, &results, &equivalents, cargo.mutants());
    summary.write_survivors(out).map_err(Failure::Incomplete)?;
    _ = write!(io::stdout(), "{summary}");
    summary.check_viability().map_err(Failure::Incomplete)?;
    Ok(if summary.has_findings() { FINDINGS } else { 0 })
}

/// Keeps other runs out of the folder for as long as the file is open.
fn claim(out: &Path) -> Result<File> {
    let lock = fs::create_dir_all(out)
        .and_then(|()| File::create(out.join("lock")))
        .with_context(|| format!("cannot write to {}", out.display()))?;
    lock.try_lock()
        .with_context(|| format!("another run is using {}", out.display()))?;
    Ok(lock)
}

/// Carries out the trials that `results` lacks.
fn finish(cargo: &Cargo<'_>, work: &[(Mode, Vec<&Mutant>)], results: &mut Results) -> Result<()> {
    let is_done = |(mode, mutants): &(Mode, Vec<&Mutant>)| {
        mutants.iter().all(|it| results.next(it, *mode).is_none())
    };
    if work.iter().all(is_done) {
        return Ok(());
    }
    // Also on resuming: a tool that has gone missing since would seem to catch every mutant.
    say("running the unmutated suite");
    let baseline = cargo.baseline()?;
    for (mode, mutants) in work {
        let progress = Progress::new(*mode, mutants, &baseline);
        for batch in mutants.chunks(BATCH) {
            while let Some((suite, due)) = next_round(batch, *mode, results) {
                cargo.try_mutants(&due, suite, &baseline, |mutant, outcome| {
                    results.add(mutant, *mode, suite, outcome)?;
                    progress.show(mutant, results);
                    Ok(())
                })?;
            }
        }
    }
    Ok(())
}

/// The first suite that some of the batch are to meet next, and those mutants.
fn next_round<'a>(
    batch: &[&'a Mutant],
    mode: Mode,
    results: &Results,
) -> Option<(Suite, Vec<&'a Mutant>)> {
    let suite = batch.iter().filter_map(|it| results.next(it, mode)).min()?;
    let mut due = batch.to_vec();
    due.retain(|it| results.next(it, mode) == Some(suite));
    Some((suite, due))
}
