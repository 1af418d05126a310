//! `shellgate-lab compare`: judge every input, execute a sample, then shrink the witnesses.

pub(crate) mod exact;
mod inputs;
mod sample;
mod tally;
mod witness;
mod worker;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result};
use shellgate_cases::{Case, Shell};
use shellgate_oracles::Sandbox;

pub(crate) use inputs::LANES;

use crate::Failure;
use crate::arguments::CompareOptions;
use crate::pool::{Pool, lock};
use crate::report::{FORMAT, Report, Run};
use crate::rule::Rule;
use crate::{gates, progress};
use inputs::Inputs;
use sample::Sample;
use tally::Tally;
use worker::{Judged, Worker};

pub(crate) fn run(options: &CompareOptions) -> Result<Report, Failure> {
    let inputs = Inputs::new(options).map_err(Failure::Misuse)?;
    let rule = Rule::open(&options.policy).map_err(Failure::Misuse)?;
    let timeout = Duration::from_secs(options.timeout);
    let open = |name| gates::open(name, &rule, None, timeout).map_err(Failure::Misuse);
    let (new, old) = (open(&options.new)?, open(&options.old)?);
    let sandbox = match options.execute {
        0 => Err("`--execute 0` was given".to_owned()),
        _ => Sandbox::probe().map_err(|error| format!("there is no sandbox: {error:#}")),
    };
    let worker = || Worker::new(&*new, &*old, &rule, sandbox.as_ref().ok());
    let workers = Pool::new(options.jobs, worker).map_err(Failure::Incomplete)?;

    let mut report = Report {
        format: FORMAT,
        run: describe(options, &inputs, old.name(), new.name(), options.execute),
        shard: options.shard,
        counts: crate::report::Counts::default(),
        shells: BTreeMap::new(),
        groups: Vec::new(),
        not_executed: sandbox.as_ref().err().cloned(),
        incomplete: Vec::new(),
        damage: crate::report::Damage::default(),
        sketches: BTreeMap::new(),
    };
    let sample = Sample::new(if sandbox.is_ok() { options.execute } else { 0 });
    let batch = if new.is_slow() || old.is_slow() {
        8
    } else {
        500
    };
    fill(&mut report, &workers, &inputs, sample, batch).map_err(Failure::Incomplete)?;
    report.settle();
    Ok(report)
}

fn describe(
    options: &CompareOptions,
    inputs: &Inputs<'_>,
    old: String,
    new: String,
    execute: u64,
) -> Run {
    let paths =
        |paths: &[std::path::PathBuf]| paths.iter().map(|it| it.display().to_string()).collect();
    Run {
        old,
        new,
        policy: options.policy.clone(),
        forbid: Vec::new(),
        seed: options.seed,
        generate: inputs.generated().clone(),
        cases: paths(&options.cases),
        logs: paths(&options.logs),
        execute,
        build: env!("LAB_BUILD").to_owned(),
    }
}

fn fill(
    report: &mut Report,
    workers: &Pool<Worker<'_>>,
    inputs: &Inputs<'_>,
    sample: Sample,
    batch: usize,
) -> Result<()> {
    let state = Mutex::new((Tally::default(), sample));
    let controlled = Mutex::new(BTreeSet::new());
    let bar = progress::bar("judging", inputs.known_length());
    let mut batches = inputs.batches(batch);
    workers.map(&mut batches, |worker, batch| {
        let (lanes, cases): (Vec<u64>, Vec<Case>) = inputs.cases(batch).unzip();
        check_controls(worker, &cases, &controlled)?;
        let judged = worker.judge(cases)?;
        bar.inc(judged.len() as u64);
        let (tally, sample) = &mut *lock(&state);
        for (lane, judged) in lanes.into_iter().zip(judged) {
            tally.extend(sample.offer(lane, judged));
        }
        Ok(())
    })?;
    drop(bar);
    (report.damage, report.incomplete) = batches.into_problems();

    let (mut tally, sample) = state.into_inner()?;
    let (chosen, others) = sample.choose();
    tally.extend(others);
    tally.extend(execute(workers, chosen)?);
    for (shell, (counts, sketch)) in tally.shells {
        report.shells.insert(shell, counts);
        report.sketches.insert(shell, sketch.hashes().collect());
    }
    report.groups = witness::groups(workers, tally.groups, &report.run)?;
    Ok(())
}

/// Before the first input of a shell is judged, its oracles must show that they can see git.
fn check_controls(
    worker: &mut Worker<'_>,
    cases: &[Case],
    done: &Mutex<BTreeSet<Shell>>,
) -> Result<()> {
    for shell in Shell::ALL {
        if cases.iter().any(|case| case.shell == shell) && lock(done).insert(shell) {
            let controls = worker.oracles.check_controls(shell);
            controls.with_context(|| format!("an oracle for {shell} failed its controls"))?;
        }
    }
    Ok(())
}

fn execute(workers: &Pool<Worker<'_>>, mut chosen: Vec<Judged>) -> Result<Vec<Judged>> {
    let bar = progress::bar("executing", Some(chosen.len() as u64));
    workers.map(chosen.iter_mut(), |worker, judged| {
        bar.inc(1);
        worker.execute(judged)
    })?;
    Ok(chosen)
}
