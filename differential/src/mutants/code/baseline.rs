//! What the unmutated suite shows: that each suite has tests, and how long they may take.

use anyhow::{Result, ensure};

use super::nextest;
use super::suites::Suite;

/// How many times slower than without a mutant a test may be. Being stopped counts as a catch, so
/// this errs on the generous side.
const SLOWDOWN: f64 = 5.0;

/// Each test's binary and seconds.
pub(super) struct Baseline(Vec<(String, f64)>);

impl Baseline {
    /// Takes the log of a run that passed.
    pub(super) fn from_log(log: &str) -> Result<Self> {
        let tests = nextest::statuses(log).map(|it| (it.binary.to_owned(), it.seconds));
        let baseline = Self(tests.collect());
        for suite in Suite::ALL {
            ensure!(
                baseline.times(suite).next().is_some(),
                "`{}` selects no test",
                suite.targets().join(" ")
            );
        }
        Ok(baseline)
    }

    fn times(&self, suite: Suite) -> impl Iterator<Item = f64> {
        let tests = self.0.iter().filter(move |(id, _)| suite.holds(id));
        tests.map(|(_, seconds)| *seconds)
    }

    /// The sum of the suite's tests.
    pub(super) fn seconds(&self, suite: Suite) -> f64 {
        self.times(suite).sum()
    }

    /// The processor time after which one test has hung. Load cannot use it up.
    pub(super) fn processor_limit(&self, suite: Suite) -> f64 {
        (SLOWDOWN * self.times(suite).fold(1.0, f64::max)).ceil()
    }

    /// The time after which the suite has hung without using the processor.
    pub(super) fn timeout(&self, suite: Suite) -> f64 {
        (SLOWDOWN * (self.seconds(suite) + self.processor_limit(suite))).ceil() + 60.0
    }
}
