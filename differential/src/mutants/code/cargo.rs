//! Runs cargo-mutants and nextest in a working copy.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::baseline::Baseline;
use super::mutant::{self, Mutant};
use super::outcomes::{self, TrialResult};
use super::suites::Suite;
use super::working_copy::WorkingCopy;

const PACKAGE: &str = "--package=shellgate";

/// Each of these overrides a setting of the user's that would change a result or its cost.
const ENVIRONMENT: [(&str, &str); 8] = [
    ("CARGO_INCREMENTAL", "1"),
    ("CARGO_PROFILE_DEV_DEBUG", "false"),
    ("CARGO_TERM_COLOR", "never"),
    ("INSTA_UPDATE", "no"),
    ("NEXTEST_NO_TESTS", "fail"),
    ("NEXTEST_RETRIES", "0"),
    ("NEXTEST_STATUS_LEVEL", "pass"),
    ("NEXTEST_FINAL_STATUS_LEVEL", "none"),
];

const FAIL_FAST: &str = "--max-fail=1:immediate";

pub(super) struct Cargo<'a> {
    copy: &'a WorkingCopy,
    mutants: Vec<Mutant>,
}

impl<'a> Cargo<'a> {
    pub(super) fn new(copy: &'a WorkingCopy) -> Result<Self> {
        let mut cargo = Self {
            copy,
            mutants: Vec::new(),
        };
        fs::write(cargo.path("limits.sh"), include_str!("limits.sh"))?;
        let listing = cargo.cargo_mutants()?.arg("--list").output();
        let listing = listing.context("cannot run cargo")?;
        ensure!(
            listing.status.success(),
            "cannot list the mutants, which takes `cargo install --locked cargo-mutants`: {}",
            String::from_utf8_lossy(&listing.stderr).trim()
        );
        cargo.mutants = mutant::from_listing(str::from_utf8(&listing.stdout)?, &copy.tree())?;
        ensure!(!cargo.mutants.is_empty(), "cargo-mutants lists no mutant");
        Ok(cargo)
    }

    /// All that the gate has.
    pub(super) fn mutants(&self) -> &[Mutant] {
        &self.mutants
    }

    /// Runs the whole suite without a mutant, and fails unless it passes.
    pub(super) fn baseline(&self) -> Result<Baseline> {
        let path = self.path("baseline.log");
        let log = File::create(&path)?;
        let status = self
            .cargo()?
            .args(["nextest", "run", PACKAGE, FAIL_FAST])
            .args(Suite::Whole.targets())
            .arg(self.runner("unlimited"))
            .stdout(log.try_clone()?)
            .stderr(log)
            .status()?;
        let log = String::from_utf8_lossy(&fs::read(&path)?).into_owned();
        ensure!(
            status.success(),
            "the unmutated suite does not pass under cargo-nextest; see {}, which ends: {}",
            path.display(),
            log.trim_end().lines().last().unwrap_or_default()
        );
        Baseline::from_log(&log)
    }

    /// Lets each of `mutants` meet the suite, and hands on each outcome as soon as it is known.
    pub(super) fn try_mutants(
        &self,
        mutants: &[&Mutant],
        suite: Suite,
        baseline: &Baseline,
        mut record: impl FnMut(&Mutant, TrialResult) -> Result<()>,
    ) -> Result<()> {
        let mut waiting: HashMap<&str, &Mutant> =
            mutants.iter().map(|it| (it.name.as_str(), *it)).collect();
        let output = self.select(|mutant| waiting.contains_key(mutant.name.as_str()))?;
        let mut collect = || {
            for entry in outcomes::entries(&output) {
                if let Some(mutant) = waiting.remove(entry.name()) {
                    record(mutant, entry.outcome(&output)?)?;
                }
            }
            anyhow::Ok(())
        };

        let log = self.path("cargo-mutants.log");
        let mut child = self
            .trial(suite, baseline)?
            .stdout(Stdio::piped())
            .stderr(File::create(&log)?)
            .spawn()?;
        // It prints a line after each mutant. Once nobody reads them, the next one ends it.
        let lines = BufReader::new(child.stdout.take().context("no pipe")?).lines();
        let followed = lines.map_while(Result::ok).try_for_each(|_| collect());
        child.wait()?;
        followed?;
        collect()?;
        ensure!(
            waiting.is_empty(),
            "cargo-mutants stopped early; see {}",
            log.display()
        );
        Ok(())
    }

    /// Empties cargo-mutants' output folder, and lists there the mutants that `--iterate` is to
    /// skip. `--re` would not do: mutants that delete a struct's field slip past it.
    fn select(&self, is_wanted: impl Fn(&Mutant) -> bool) -> Result<PathBuf> {
        let output = self.path("mutants.out");
        if output.exists() {
            fs::remove_dir_all(&output)?;
        }
        fs::create_dir(&output)?;
        let others = self.mutants.iter().filter(|it| !is_wanted(it));
        let names: Vec<&str> = others.map(|it| it.name.as_str()).collect();
        fs::write(output.join("previously_caught.txt"), names.join("\n"))?;
        Ok(output)
    }

    fn trial(&self, suite: Suite, baseline: &Baseline) -> Result<Command> {
        let runner = self.runner(&baseline.processor_limit(suite).to_string());
        let targets = suite.targets().iter();
        let mut command = self.cargo_mutants()?;
        command
            .args(["--in-place", "--iterate", "--baseline=skip"])
            .args(["--test-tool=nextest", "--caught", "--unviable"])
            .args(targets.map(|target| format!("--cargo-arg={target}")))
            .args([runner.as_str(), FAIL_FAST].map(|it| format!("--cargo-test-arg={it}")))
            .arg(format!("--timeout={}", baseline.timeout(suite)))
            .arg("--output")
            .arg(self.copy.folder());
        Ok(command)
    }

    /// The argument that makes nextest start each test through `limits.sh`.
    fn runner(&self, processor_seconds: &str) -> String {
        let script = self.path("limits.sh");
        let runner = json!(["sh", script.to_string_lossy(), processor_seconds]);
        format!("--config=target.'cfg(unix)'.runner={runner}")
    }

    fn cargo_mutants(&self) -> Result<Command> {
        let mut command = self.cargo()?;
        // The lab's module is no part of the shipped gate, and the gate's tests do not build it.
        command
            .args(["mutants", "--no-config", "--annotations=none", PACKAGE])
            .arg("--exclude=gate/src/lab/**")
            .env_remove("CARGO_MUTANTS_JOBS");
        Ok(command)
    }

    fn cargo(&self) -> Result<Command> {
        let mut command = Command::new("cargo");
        command
            .current_dir(self.copy.tree())
            .envs(ENVIRONMENT)
            .env("CARGO_TARGET_DIR", self.path("target"))
            .stdin(self.copy.share_lock()?);
        Ok(command)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.copy.folder().join(name)
    }
}
