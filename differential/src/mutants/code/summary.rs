//! What a finished run found: the text for the terminal, and `survivors.jsonl`.

use std::collections::HashSet;
use std::path::Path;
use std::{fmt, fs};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use shellgate_cases::read_records;

use super::equivalents::{self, Equivalents};
use super::format::{self, Format};
use super::mutant::{Key, Mutant};
use super::plan::Plan;
use super::results::{Mode, MutantStatus, Results};
use crate::report::printable;

const SURVIVORS: &str = "survivors.jsonl";

/// With a `reason` added, this is a line for the list of equivalents.
#[derive(Serialize, Deserialize)]
struct Survivor {
    format: Format,
    #[serde(flatten)]
    key: Key,
}

pub(super) struct Summary<'a> {
    /// How many mutants the gate has.
    population: usize,
    tried: Vec<&'a Mutant>,
    rechecked: &'a [&'a Mutant],
    results: &'a Results,
    equivalents: &'a Equivalents,
    /// Listed as equivalent, though the gate has no such mutant.
    stale: Vec<&'a Key>,
}

impl<'a> Summary<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        rechecked: &'a [&'a Mutant],
        results: &'a Results,
        equivalents: &'a Equivalents,
        all: &[Mutant],
    ) -> Self {
        let is_stale = |key: &&Key| all.iter().all(|mutant| mutant.key != **key);
        Self {
            population: all.len(),
            tried: plan.mutants.iter().collect(),
            rechecked,
            results,
            equivalents,
            stale: equivalents.keys().filter(is_stale).collect(),
        }
    }

    pub(super) fn has_findings(&self) -> bool {
        !self.findings().is_empty()
    }

    /// A run in which nothing compiled says nothing about the tests.
    pub(super) fn check_viability(&self) -> Result<()> {
        ensure!(self.viable() > 0, "no mutant was viable");
        Ok(())
    }

    pub(super) fn write_survivors(&self, out: &Path) -> Result<()> {
        let lines = self.survivors().map(|mutant| {
            format::line(&Survivor {
                format: Format,
                key: mutant.key.clone(),
            })
        });
        let path = out.join(SURVIVORS);
        fs::write(&path, lines.collect::<Result<String>>()?)
            .with_context(|| format!("cannot write {}", path.display()))
    }

    fn with_status(&self, status: MutantStatus) -> impl Iterator<Item = &'a Mutant> {
        let tried = self.tried.iter().copied();
        tried.filter(move |it| self.results.status(it, Mode::Together) == Some(status))
    }

    fn viable(&self) -> usize {
        self.tried.len() - self.with_status(MutantStatus::Unviable).count()
    }

    /// Without the equivalent ones.
    fn survivors(&self) -> impl Iterator<Item = &'a Mutant> {
        self.with_status(MutantStatus::Survived)
            .filter(|it| !self.equivalents.contains(&it.key))
    }

    fn disagreements(&self) -> impl Iterator<Item = String> {
        self.rechecked.iter().filter_map(|mutant| {
            let together = self.results.status(mutant, Mode::Together)?;
            let alone = self.results.status(mutant, Mode::Alone)?;
            let name = &mutant.name;
            (together != alone).then(|| format!("{together}, but {alone} on re-checking: {name}"))
        })
    }

    fn findings(&self) -> Vec<String> {
        let list = equivalents::FILE;
        let survivors = self.survivors().map(|it| format!("survived: {}", it.name));
        let refuted = self
            .with_status(MutantStatus::Caught)
            .filter(|it| self.equivalents.contains(&it.key))
            .map(|it| format!("caught, so strike it off {list}: {}", it.name));
        let stale = self.stale.iter().map(|Key { file, change, .. }| {
            format!("gone, so strike it off {list}: {file}: {change}")
        });
        let findings = survivors.chain(refuted).chain(stale);
        let mut findings: Vec<String> = findings.chain(self.disagreements()).collect();
        findings.sort();
        findings
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for finding in self.findings() {
            writeln!(formatter, "{}", printable(&finding))?;
        }
        let time = |mutants, mode| duration(self.results.seconds(mutants, mode));
        let (tried, viable) = (self.tried.len(), self.viable());
        let caught = self.with_status(MutantStatus::Caught).count();
        let survived = self.survivors().count();
        writeln!(
            formatter,
            "Tried {tried} of {} mutants in {}: {caught} caught, {survived} survived, \
             {} equivalent, {} unviable.",
            self.population,
            time(&self.tried, Mode::Together),
            viable - caught - survived,
            tried - viable,
        )?;
        if let Some(share) = percentage(caught, viable) {
            writeln!(formatter, "Caught {share} of the viable ones.")?;
        }
        if !self.rechecked.is_empty() {
            writeln!(
                formatter,
                "Re-checked {}, of which {} agree: {} together, {} one by one.",
                self.rechecked.len(),
                self.rechecked.len() - self.disagreements().count(),
                time(self.rechecked, Mode::Together),
                time(self.rechecked, Mode::Alone),
            )?;
        }
        Ok(())
    }
}

/// In the largest unit that leaves two or three digits.
fn duration(seconds: f64) -> String {
    // An empty sum is -0.
    match seconds.abs() {
        seconds @ ..600.0 => format!("{seconds:.0} s"),
        seconds @ ..36_000.0 => format!("{:.0} min", seconds / 60.0),
        seconds => format!("{:.0} h", seconds / 3600.0),
    }
}

/// Rounded down, so that it never shows a bar as met that is not.
fn percentage(part: usize, whole: usize) -> Option<String> {
    let tenths = (1000 * part).checked_div(whole)?;
    Some(format!("{}.{}%", tenths / 10, tenths % 10))
}

pub(super) fn read_survivors(out: &Path) -> Result<HashSet<Key>> {
    let path = out.join(SURVIVORS);
    ensure!(path.is_file(), "{} holds no finished run", out.display());
    let survivors: Vec<Survivor> = read_records(&path)?;
    Ok(survivors.into_iter().map(|it| it.key).collect())
}
