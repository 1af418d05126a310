//! `shellgate-lab mutants --code`: plan, build, and search for the mutants that a test catches.
//!
//! cargo-mutants only lists them. It would build and test each by itself, which takes minutes.

mod build;
mod cargo;
mod edits;
mod equivalents;
mod format;
mod listing;
mod mutant;
mod plan;
mod results;
mod search;
mod sources;
mod suite;
mod summary;
mod switches;
mod working_copy;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::arguments::CodeOptions;
use crate::progress::say;
use crate::{FINDINGS, Failure};
use equivalents::Equivalents;
use mutant::Mutant;
use plan::Plan;
use results::{Mode, Results};
use search::Search;
use sources::Sources;
use summary::Summary;
use working_copy::WorkingCopy;

/// The mutants in one build. More would crowd the functions, and hide each other more often.
const BATCH: usize = 1000;

pub(super) fn run(options: &CodeOptions) -> Result<u8, Failure> {
    let out = options.out.as_path();
    let sources = Sources::read(out).map_err(Failure::Misuse)?;
    let _claim = claim(out).map_err(Failure::Misuse)?;
    let equivalents = Equivalents::read(sources.root()).map_err(Failure::Misuse)?;
    let copy = WorkingCopy::open(&sources).map_err(Failure::Incomplete)?;
    let all = listing::mutants(&sources, &copy.tree()).map_err(Failure::Incomplete)?;
    let plan = Plan::draw(options, &sources, &all).map_err(Failure::Misuse)?;
    plan.store(out).map_err(Failure::Misuse)?;
    let mut results = Results::open(out).map_err(Failure::Misuse)?;

    let rechecked: Vec<&Mutant> = plan.mutants.iter().take(options.recheck).collect();
    let work = [
        (Mode::Together, plan.mutants.iter().collect()),
        (Mode::Alone, rechecked.clone()),
    ];
    for (mode, mutants) in work {
        finish(&sources, &copy, &mutants, mode, &mut results).map_err(Failure::Incomplete)?;
    }

    let summary = Summary::new(&plan, &rechecked, &results, &equivalents, &all);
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

/// Tries the mutants that `results` lacks.
fn finish(
    sources: &Sources,
    copy: &WorkingCopy,
    mutants: &[&Mutant],
    mode: Mode,
    results: &mut Results,
) -> Result<()> {
    let mut waiting = mutants.to_vec();
    waiting.retain(|it| results.status(it, mode).is_none());
    let mut done = mutants.len() - waiting.len();
    let mut record = |mutant: &Mutant, outcome| {
        let status = results.add(mutant, mode, outcome)?;
        done += 1;
        let (total, name) = (mutants.len(), &mutant.name);
        say(&format!("[{done}/{total}] {status} {name}"));
        Ok(())
    };
    waiting.chunks(BATCH).try_for_each(|batch| match mode {
        Mode::Together => Search::together(sources, copy, batch, &mut record),
        Mode::Alone => Search::one_by_one(sources, copy, batch, &mut record),
    })
}
