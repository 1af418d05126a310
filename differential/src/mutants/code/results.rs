//! `results.jsonl`: every trial so far, from which follows what is still to do.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use shellgate_cases::read_records;

use super::format::{self, Format};
use super::mutant::Mutant;
use super::outcomes::{MutantStatus, TrialResult};
use super::suites::{Mode, Suite};

pub(super) const FILE: &str = "results.jsonl";

/// One mutant's meeting with one suite.
#[derive(Serialize, Deserialize)]
pub(super) struct Trial {
    format: Format,
    mutant: String,
    mode: Mode,
    pub(super) suite: Suite,
    #[serde(flatten)]
    pub(super) outcome: TrialResult,
}

pub(super) struct Results {
    file: File,
    /// By the mutant's name.
    trials: HashMap<String, Vec<Trial>>,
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
        suite: Suite,
        outcome: TrialResult,
    ) -> Result<()> {
        let trial = Trial {
            format: Format,
            mutant: mutant.name.clone(),
            mode,
            suite,
            outcome,
        };
        self.file.write_all(format::line(&trial)?.as_bytes())?;
        self.remember(trial);
        Ok(())
    }

    fn remember(&mut self, trial: Trial) {
        let trials = self.trials.entry(trial.mutant.clone()).or_default();
        trials.push(trial);
    }

    pub(super) fn trials(&self, mutant: &Mutant, mode: Mode) -> impl Iterator<Item = &Trial> {
        let trials = self.trials.get(&mutant.name).into_iter().flatten();
        trials.filter(move |trial| trial.mode == mode)
    }

    /// The mutant's status, once no further trial could change it.
    pub(super) fn status(&self, mutant: &Mutant, mode: Mode) -> Option<MutantStatus> {
        self.trials(mutant, mode)
            .find(|it| it.outcome.status != MutantStatus::Survived || it.suite == Suite::Whole)
            .map(|it| it.outcome.status)
    }

    /// The suite that the mutant is to meet next, unless its status is known.
    pub(super) fn next(&self, mutant: &Mutant, mode: Mode) -> Option<Suite> {
        if self.status(mutant, mode).is_some() {
            return None;
        }
        let mut route = mode.route(mutant).iter().copied();
        route.find(|suite| self.trials(mutant, mode).all(|it| it.suite != *suite))
    }

    /// How long these mutants took to build and test.
    pub(super) fn seconds(&self, mutants: &[&Mutant], mode: Mode) -> f64 {
        let trials = mutants.iter().flat_map(|it| self.trials(it, mode));
        trials.map(|it| it.outcome.seconds).sum()
    }
}
