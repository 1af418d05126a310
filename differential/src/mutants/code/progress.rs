//! A line on standard error for each mutant that is done, with the time left. A run takes hours, so
//! its progress must also show in a log.

use super::baseline::Baseline;
use super::mutant::Mutant;
use super::outcomes::MutantStatus;
use super::results::Results;
use super::suites::{Mode, Suite};
use crate::progress::say;

pub(super) struct Progress<'a> {
    mode: Mode,
    mutants: &'a [&'a Mutant],
    baseline: &'a Baseline,
}

/// What a trial with one suite is expected to bring.
#[derive(Clone, Copy)]
struct Estimate {
    seconds: f64,
    survival: f64,
}

impl<'a> Progress<'a> {
    pub(super) fn new(mode: Mode, mutants: &'a [&'a Mutant], baseline: &'a Baseline) -> Self {
        Self {
            mode,
            mutants,
            baseline,
        }
    }

    pub(super) fn show(&self, mutant: &Mutant, results: &Results) {
        let Some(status) = results.status(mutant, self.mode) else {
            return;
        };
        let statuses = self.mutants.iter().map(|it| results.status(it, self.mode));
        let phase = match self.mode {
            Mode::Targeted => "",
            Mode::WholeSuite => "re-check ",
        };
        say(&format!(
            "[{phase}{}/{}, {} left] {status} {}",
            statuses.flatten().count(),
            self.mutants.len(),
            duration(self.seconds_left(results)),
            mutant.name
        ));
    }

    /// An average over finished mutants would be far too low, since the cheap ones finish first.
    fn seconds_left(&self, results: &Results) -> f64 {
        let estimates = Suite::ALL.map(|suite| (suite, self.estimate(suite, results)));
        let expected = |mutant: &&Mutant| {
            let next = results.next(mutant, self.mode)?;
            let route = self.mode.route(mutant).iter();
            let ahead = route
                .skip_while(|suite| **suite != next)
                .filter_map(|suite| estimates.iter().find(|(it, _)| it == suite));
            let (mut seconds, mut chance) = (0.0, 1.0);
            for (_, estimate) in ahead {
                seconds += chance * estimate.seconds;
                chance *= estimate.survival;
            }
            Some(seconds)
        };
        self.mutants.iter().filter_map(expected).sum()
    }

    /// The average of the suite's trials, and of a guess that counts as one more.
    fn estimate(&self, suite: Suite, results: &Results) -> Estimate {
        let (mut count, mut seconds, mut survivals) = (1.0, self.baseline.seconds(suite), 0.5);
        let mutants = self.mutants.iter();
        let trials = mutants.flat_map(|mutant| results.trials(mutant, self.mode));
        for trial in trials.filter(|trial| trial.suite == suite) {
            count += 1.0;
            seconds += trial.outcome.seconds;
            survivals += f64::from(trial.outcome.status == MutantStatus::Survived);
        }
        Estimate {
            seconds: seconds / count,
            survival: survivals / count,
        }
    }
}

/// In the largest unit that leaves two or three digits.
pub(super) fn duration(seconds: f64) -> String {
    // An empty sum is -0.
    match seconds.abs() {
        seconds @ ..600.0 => format!("{seconds:.0} s"),
        seconds @ ..36_000.0 => format!("{:.0} min", seconds / 60.0),
        seconds => format!("{:.0} h", seconds / 3600.0),
    }
}
