//! A walk under coverage, and its reuse by a later commit that it could not tell apart.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use shellgate_carry::{Coverage, Instrumented, Tree};

use super::Options;
use super::record::{Conclusion, Record};
use crate::report::replace;
use crate::{Failure, environment};

const COVERAGE: &str = "coverage.json";

/// The code that builds and records a walk. It runs outside the process that is counted.
const RECORDER: [&str; 4] = [
    "differential/carry",
    "differential/process",
    environment::SOURCE,
    file!(),
];

/// The walk in `from`, as a record of HEAD. Its coverage goes to `out`, for the next commit.
pub(super) fn forward(from: &Path, out: &Path) -> Result<Record> {
    let mut record = Record::read(from)?;
    ensure!(
        record.conclusion == Conclusion::Fixpoint,
        "it did not reach a clean fixpoint"
    );
    let walked = record
        .walked_commit
        .as_deref()
        .context("it did not run under coverage")?;
    let path = from.join(COVERAGE);
    let cannot_read = || format!("cannot read {}", path.display());
    let text = fs::read_to_string(&path).with_context(cannot_read)?;
    let coverage: Coverage = serde_json::from_str(&text).with_context(cannot_read)?;
    ensure!(
        coverage.commit() == walked,
        "its coverage is of another commit"
    );

    let tree = Tree::clean(Path::new("."))?;
    coverage.ensure_holds_for(&tree, &environment::of(&tree)?)?;
    replace(out, COVERAGE, &text)?;
    record.carried_to = (walked != tree.commit()).then(|| tree.commit().to_owned());
    Ok(record)
}

pub(super) fn walk_under_coverage(options: &Options) -> Result<Record, Failure> {
    let tree = Tree::clean(Path::new(".")).map_err(Failure::Misuse)?;
    tree.ensure_unaffected_by(&options.out)
        .map_err(Failure::Misuse)?;
    walk(&tree, options).map_err(Failure::Incomplete)
}

fn walk(tree: &Tree, options: &Options) -> Result<Record> {
    let environment = environment::of(tree)?;
    let lab = Instrumented::build(tree, env!("CARGO_PKG_NAME"))?;
    let scratch = tempfile::tempdir()?;
    let mut command = lab.command();
    command.args(["walk", "--out"]).arg(scratch.path());
    command.args(options.jobs.map(|jobs| format!("--jobs={jobs}")));
    // With answers from a cache, the code that executes scripts would seem never to run.
    command
        .env("XDG_CACHE_HOME", scratch.path())
        .stdout(Stdio::null());
    let status = command.status().context("cannot start the walk")?;

    let mut record =
        Record::read(scratch.path()).with_context(|| format!("the walk ended with {status}"))?;
    let coverage = lab.coverage(environment)?.with_unseen(&RECORDER);
    replace(&options.out, COVERAGE, &serde_json::to_string(&coverage)?)?;
    record.walked_commit = Some(coverage.commit().to_owned());
    Ok(record)
}
