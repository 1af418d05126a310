//! Reads cargo-mutants' `outcomes.json`.
//!
//! Its own summary is not used. That calls a mutant caught whenever nextest fails, even for want
//! of any test to run, and unviable whenever the build does.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::nextest::{self, BUILD_FAILED, NO_TESTS, TEST_FAILED};

/// What came of one mutant's meeting with one suite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct TrialResult {
    #[serde(rename = "fate")]
    pub(super) status: MutantStatus,
    /// The first test that failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) test: Option<String>,
    /// For building and testing.
    pub(super) seconds: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(super) enum MutantStatus {
    /// A test failed or hung.
    Caught,
    Survived,
    /// It does not compile.
    Unviable,
}

/// One mutant in the file.
#[derive(Deserialize)]
pub(super) struct Entry {
    scenario: Scenario,
    log_path: PathBuf,
    phase_results: Vec<PhaseResult>,
}

#[derive(Deserialize)]
enum Scenario {
    Mutant { name: String },
}

#[derive(Deserialize)]
struct PhaseResult {
    phase: Phase,
    duration: f64,
    process_status: Exit,
}

#[derive(Clone, Copy, Deserialize)]
enum Phase {
    Build,
    Test,
}

#[derive(Clone, Copy, Deserialize)]
enum Exit {
    Success,
    Failure(i32),
    Timeout,
    Signalled(serde::de::IgnoredAny),
    Other,
}

/// The entries so far in cargo-mutants' output folder. There are none while it rewrites the file.
pub(super) fn entries(folder: &Path) -> Vec<Entry> {
    #[derive(Deserialize)]
    struct File {
        outcomes: Vec<Entry>,
    }
    let bytes = fs::read(folder.join("outcomes.json")).unwrap_or_default();
    serde_json::from_slice(&bytes).map_or_else(|_| Vec::new(), |file: File| file.outcomes)
}

impl Entry {
    pub(super) fn name(&self) -> &str {
        let Scenario::Mutant { name } = &self.scenario;
        name
    }

    /// Fails unless the mutant itself explains what happened.
    pub(super) fn outcome(&self, folder: &Path) -> Result<TrialResult> {
        let path = folder.join(&self.log_path);
        let log = String::from_utf8_lossy(&fs::read(&path)?).into_owned();
        let last = self.phase_results.last();
        let status = match last.map(|it| (it.phase, it.process_status)) {
            Some((Phase::Build, Exit::Failure(BUILD_FAILED))) if blames_the_source(&log) => {
                MutantStatus::Unviable
            }
            Some((Phase::Test, Exit::Success)) => MutantStatus::Survived,
            Some((Phase::Test, Exit::Failure(TEST_FAILED) | Exit::Timeout)) => MutantStatus::Caught,
            Some((Phase::Test, Exit::Failure(NO_TESTS))) => {
                bail!("no test ran on `{}`; see {}", self.name(), path.display())
            }
            _ => bail!("cannot test `{}`; see {}", self.name(), path.display()),
        };
        let failure = nextest::statuses(&log).find(|it| !it.passed);
        let seconds: f64 = self.phase_results.iter().map(|it| it.duration).sum();
        Ok(TrialResult {
            status,
            test: failure.map(|it| format!("{} {}", it.binary, it.test)),
            seconds: (seconds * 100.0).round() / 100.0,
        })
    }
}

/// Whether an error points at a line of code, which a full disk or a killed compiler does not.
fn blames_the_source(log: &str) -> bool {
    let mut neighbours = log.lines().zip(log.lines().skip(1));
    neighbours.any(|(line, next)| line.starts_with("error") && next.trim_start().starts_with("-->"))
}
