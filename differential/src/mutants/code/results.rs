//! `results.jsonl`: what has come of each mutant so far, from which follows what is still to do.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use shellgate_cases::read_records;

use super::format::{self, Format};
use super::mutant::Mutant;

pub(super) const FILE: &str = "results.jsonl";

/// What came of a mutant.
pub(super) enum Outcome {
    /// This test failed or hung.
    Caught(String),
    Survived,
    /// It does not compile.
    Unviable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(super) enum MutantStatus {
    Caught,
    Survived,
    Unviable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Mode {
    /// With other mutants, in one build.
    #[serde(rename = "targeted")]
    Together,
    /// For a re-check.
    #[serde(rename = "whole_suite")]
    Alone,
}

/// The tests that a mutant was to meet.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Suite {
    Whole,
    /// The format also allows for a part of them, and to survive that settles nothing.
    #[serde(other)]
    Part,
}

#[derive(Serialize, Deserialize)]
struct Trial {
    format: Format,
    mutant: String,
    mode: Mode,
    suite: Suite,
    #[serde(rename = "fate")]
    status: MutantStatus,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    test: Option<String>,
    /// Since the trial before, for mutants share their builds and runs.
    seconds: f64,
}

pub(super) struct Results {
    file: File,
    /// By the mutant's name.
    trials: HashMap<String, Vec<Trial>>,
    last_trial: Instant,
}

impl Results {
    pub(super) fn open(out: &Path) -> Result<Self> {
        let path = out.join(FILE);
        let file = File::options().create(true).append(true).open(&path);
        let file = file.with_context(|| format!("cannot write {}", path.display()))?;
        // A killed run may have left half a line.
        let last_line_feed = fs::read(&path)?.iter().rposition(|byte| *byte == b'\n');
        file.set_len(last_line_feed.map_or(0, |at| at as u64 + 1))?;

        let mut results = Self {
            file,
            trials: HashMap::new(),
            last_trial: Instant::now(),
        };
        for trial in read_records(&path)? {
            results.remember(trial);
        }
        Ok(results)
    }

    pub(super) fn add(
        &mut self,
        mutant: &Mutant,
        mode: Mode,
        outcome: Outcome,
    ) -> Result<MutantStatus> {
        let (status, test) = match outcome {
            Outcome::Caught(test) => (MutantStatus::Caught, Some(test)),
            Outcome::Survived => (MutantStatus::Survived, None),
            Outcome::Unviable => (MutantStatus::Unviable, None),
        };
        let seconds = self.last_trial.elapsed().as_secs_f64();
        self.last_trial = Instant::now();
        let trial = Trial {
            format: Format,
            mutant: mutant.name.clone(),
            mode,
            suite: Suite::Whole,
            status,
            test,
            seconds: (seconds * 100.0).round() / 100.0,
        };
        self.file.write_all(format::line(&trial)?.as_bytes())?;
        self.remember(trial);
        Ok(status)
    }

    fn remember(&mut self, trial: Trial) {
        let trials = self.trials.entry(trial.mutant.clone()).or_default();
        trials.push(trial);
    }

    fn trials(&self, mutant: &Mutant, mode: Mode) -> impl Iterator<Item = &Trial> {
        let trials = self.trials.get(&mutant.name).into_iter().flatten();
        trials.filter(move |trial| trial.mode == mode)
    }

    pub(super) fn status(&self, mutant: &Mutant, mode: Mode) -> Option<MutantStatus> {
        self.trials(mutant, mode)
            .find(|it| it.status != MutantStatus::Survived || it.suite == Suite::Whole)
            .map(|it| it.status)
    }

    /// How long these mutants took to build and test.
    pub(super) fn seconds(&self, mutants: &[&Mutant], mode: Mode) -> f64 {
        let trials = mutants.iter().flat_map(|it| self.trials(it, mode));
        trials.map(|it| it.seconds).sum()
    }
}
