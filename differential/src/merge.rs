//! `shellgate-lab merge`: joins the reports of a run's shards.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde::Deserialize;

use crate::report::{EARLIER, FORMAT, JSON, Report};
use crate::{Failure, sources};

pub(crate) fn run(paths: &[PathBuf]) -> Result<Report, Failure> {
    let shards: Vec<Report> = paths
        .iter()
        .map(|path| read(path))
        .collect::<Result<_>>()
        .map_err(Failure::Misuse)?;
    let missing = missing_shards(paths, &shards).map_err(Failure::Misuse)?;
    if !missing.is_empty() {
        let numbers: Vec<String> = missing.iter().map(u64::to_string).collect();
        let total = shards.len() + missing.len();
        return Err(Failure::Incomplete(anyhow::anyhow!(
            "missing: shard {} of {total}",
            numbers.join(", ")
        )));
    }
    ensure_same_sources(paths, &shards).map_err(Failure::Misuse)?;
    let sources_unchecked = shards.iter().any(|it| it.sources.is_empty());
    let mut whole = shards
        .into_iter()
        .reduce(join)
        .context("no shard was given")
        .map_err(Failure::Misuse)?;
    whole.shard = None;
    whole.sources_unchecked = sources_unchecked;
    whole.settle();
    Ok(whole)
}

fn read(path: &Path) -> Result<Report> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }

    let path = if path.is_dir() {
        &path.join(JSON)
    } else {
        path
    };
    ensure!(
        path.exists() || !path.with_file_name(EARLIER).exists(),
        "{} is gone: a run that has not finished set it aside as {EARLIER}",
        path.display()
    );
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let is_no_report = || format!("{} is not a report", path.display());
    let Versioned { format } = serde_json::from_str(&text).with_context(is_no_report)?;
    ensure!(
        format <= FORMAT,
        "{} has format {format}, which needs a newer shellgate-lab",
        path.display()
    );
    serde_json::from_str(&text).with_context(is_no_report)
}

/// Checks that the reports are different shards of one run, and returns the numbers of the others.
fn missing_shards(paths: &[PathBuf], shards: &[Report]) -> Result<BTreeSet<u64>> {
    let first = shards.first().context("no shard was given")?;
    let total = first.shard.map_or(0, |shard| shard.total);
    ensure!(
        total <= crate::compare::LANES,
        "a run has no {total} shards"
    );
    let mut missing: BTreeSet<u64> = (1..=total).collect();
    for (path, report) in paths.iter().zip(shards) {
        let path = path.display();
        let Some(shard) = report.shard else {
            bail!("{path} is a whole run, not a shard");
        };
        ensure!(
            report.run == first.run && shard.total == total && report.damage == first.damage,
            "{path} is from another run: the gates, inputs, seed, number of shards and build of the lab must be the same"
        );
        ensure!(
            missing.remove(&shard.number),
            "{path} is shard {} a second time",
            shard.number
        );
    }
    Ok(missing)
}

fn ensure_same_sources(paths: &[PathBuf], shards: &[Report]) -> Result<()> {
    for ((path, shard), (other_path, other)) in paths.iter().zip(shards).tuple_combinations() {
        if let Some(source) = sources::difference(&shard.sources, &other.sources) {
            let (path, other_path) = (path.display(), other_path.display());
            bail!("{other_path} is from another run than {path}: {source} is not the same");
        }
    }
    Ok(())
}

fn join(mut whole: Report, shard: Report) -> Report {
    for (shell, counts) in &shard.shells {
        whole.shells.entry(*shell).or_default().add(counts);
    }
    for (shell, hashes) in shard.sketches {
        whole.sketches.entry(shell).or_default().extend(hashes);
    }
    for group in shard.groups {
        match whole
            .groups
            .iter_mut()
            .find(|it| it.result == group.result && it.label == group.label)
        {
            Some(same) => {
                same.count += group.count;
                same.witnesses.extend(group.witnesses);
            }
            None => whole.groups.push(group),
        }
    }
    whole.incomplete.extend(shard.incomplete);
    if whole.not_executed.is_some() != shard.not_executed.is_some() {
        let reason = "some shards had no sandbox, and executed nothing".to_owned();
        whole.incomplete.push(reason);
        whole.not_executed = None;
    }
    whole.incomplete = whole.incomplete.into_iter().unique().collect();
    whole
}
