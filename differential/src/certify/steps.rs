//! The checks behind a certificate. Each is a cargo command in the work tree, so it judges that
//! commit, whichever one this binary was built from.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::FINDINGS;

/// The folders for the reports, beside the certificate.
pub(super) const COMPARISON: &str = "comparison";
pub(super) const WALK: &str = "walk";

const LAB: &str = "run --quiet --release --locked --bin shellgate-lab --";

/// How `cargo test` exits when a test fails.
const TESTS_FAILED: i32 = 101;

pub(super) struct Step {
    pub(super) name: &'static str,
    arguments: Vec<OsString>,
    /// The exit code that says that it found a fault.
    findings: i32,
}

#[derive(PartialEq, Eq)]
pub(super) enum Ending {
    Clean,
    Findings,
}

/// The quickest come first.
pub(super) fn all(previous_release: Option<&str>, out: &Path, carry: &Path) -> Vec<Step> {
    let old = previous_release.map_or("baseline".to_owned(), |tag| format!("rev:refs/tags/{tag}"));
    let lab = |name, words| Step::new(name, &format!("{LAB} {words}"), FINDINGS.into());
    vec![
        lab("table mutants", "mutants --tables"),
        Step::new(
            "corpus",
            "test --workspace --locked --test corpus",
            TESTS_FAILED,
        ),
        lab("comparison", "compare --cases corpus --generate 500000")
            .with("--old", old)
            .with("--out", out.join(COMPARISON)),
        lab("walk", "walk --coverage")
            .with("--carry", carry)
            .with("--out", out.join(WALK)),
    ]
}

impl Step {
    fn new(name: &'static str, words: &str, findings: i32) -> Self {
        let arguments = words.split(' ').map(OsString::from).collect();
        Self {
            name,
            arguments,
            findings,
        }
    }

    fn with(mut self, option: &str, value: impl Into<OsString>) -> Self {
        self.arguments.extend([option.into(), value.into()]);
        self
    }

    pub(super) fn run(&self, root: &Path) -> Result<Ending> {
        let status = Command::new("cargo")
            .current_dir(root)
            .args(&self.arguments)
            .status();
        match status.context("cannot run cargo")? {
            status if status.success() => Ok(Ending::Clean),
            status if status.code() == Some(self.findings) => Ok(Ending::Findings),
            status => bail!("the step \"{}\" did not finish ({status})", self.name),
        }
    }
}
