//! `shellgate-lab compare`: judge every input, execute a sample, then shrink the witnesses.

mod construct;
pub(crate) mod exact;
mod inputs;
mod sample;
mod tally;
mod witness;
mod worker;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use anyhow::{Context, Result};
use shellgate_cases::{Case, Shell};
use shellgate_oracles::{Effects, Oracles, Promise, Sandbox};

pub(crate) use inputs::LANES;

use crate::Failure;
use crate::arguments::CompareOptions;
use crate::forbidden::Forbidden;
use crate::pool::{Pool, lock};
use crate::report::{FORMAT, Report, Run};
use crate::rule::Rule;
use crate::{cache, gates, progress, sources};
use construct::Prober;
use inputs::Inputs;
use sample::{Chosen, Sample};
use tally::Tally;
use worker::{Judged, Worker};

pub(crate) fn run(options: &CompareOptions) -> Result<Report, Failure> {
    let rule = Rule::stated(options.policy.as_deref(), &options.forbid.patterns);
    let rule = rule.map_err(Failure::Misuse)?;
    let forbidden = Forbidden::by(&rule).map_err(Failure::Incomplete)?;
    let inputs = Inputs::new(options, forbidden.subjects()).map_err(Failure::Misuse)?;
    let timeout = Duration::from_secs(options.timeout);
    let open = |name| gates::open(name, &rule, None, timeout).map_err(Failure::Misuse);
    let (new, old) = (open(&options.new)?, open(&options.old)?);

    let sought = forbidden.for_oracles().map_err(Failure::Incomplete)?;
    let places = options.places_to_execute();
    let sandbox = match places.values().sum() {
        0_u64 => Err("`--execute 0` was given".to_owned()),
        _ => Sandbox::probe_for(&sought).map_err(|it| format!("there is no sandbox: {it:#}")),
    };
    let answers = sandbox.as_ref().ok().map(cache::answers).transpose();
    let answers = answers.map_err(Failure::Incomplete)?;
    let prober = (!gates::takes_policy(&options.new)).then(|| Prober::new(&*new));
    let changes: LazyLock<_> = LazyLock::new(|| Effects::new(Promise::OnlyExports));
    let worker = || {
        let oracles = Oracles::new(sandbox.as_ref().ok()).under(&sought);
        Worker {
            new: &*new,
            old: &*old,
            forbidden: &forbidden,
            changes: &changes,
            prober: prober.as_ref(),
            oracles: oracles.with_cache(answers.clone()),
        }
    };
    let workers = Pool::new(options.jobs, worker).map_err(Failure::Incomplete)?;

    let mut report = Report {
        format: FORMAT,
        run: describe(
            options,
            &rule,
            &inputs,
            old.name(),
            new.name(),
            places.clone(),
        ),
        shard: options.shard,
        counts: crate::report::Counts::default(),
        shells: BTreeMap::new(),
        groups: Vec::new(),
        not_executed: sandbox.as_ref().err().cloned(),
        incomplete: forbidden.unjudged.clone(),
        damage: crate::report::Damage::default(),
        sketches: BTreeMap::new(),
        sources: sources::of_rule(&rule),
        sources_unchecked: false,
    };
    if let Err(reason) = &sandbox
        && !forbidden.is_any_git()
    {
        report
            .incomplete
            .push(format!("only execution can judge this rule, and {reason}"));
    }
    let sample = Sample::new(
        sandbox
            .as_ref()
            .map_or_else(|_| BTreeMap::new(), |_| places),
    );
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
    rule: &Rule,
    inputs: &Inputs<'_>,
    old: String,
    new: String,
    execute: BTreeMap<Shell, u64>,
) -> Run {
    let paths =
        |paths: &[std::path::PathBuf]| paths.iter().map(|it| it.display().to_string()).collect();
    Run {
        old,
        new,
        policy: rule.name.clone(),
        forbid: rule.patterns.clone(),
        seed: options.seed,
        generate: inputs.generated().clone(),
        cases: paths(&options.cases),
        logs: paths(&options.logs),
        execute: execute.values().copied().max().unwrap_or_default(),
        execute_by_shell: execute,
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
        let mut judged = worker.judge(cases)?;
        judged
            .iter_mut()
            .try_for_each(|it| worker.name_construct(it))?;
        bar.inc(judged.len() as u64);
        let (tally, sample) = &mut *lock(&state);
        for (lane, judged) in lanes.into_iter().zip(judged) {
            tally.extend(sample.offer(lane, judged));
        }
        Ok(())
    })?;
    drop(bar);
    report.sources.extend(batches.read.into_sources());
    let (damage, incomplete) = batches.into_problems();
    report.damage = damage;
    report.incomplete.extend(incomplete);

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

fn execute(workers: &Pool<Worker<'_>>, chosen: Vec<Chosen>) -> Result<Vec<Judged>> {
    let bar = progress::bar("executing", Some(chosen.len() as u64));
    workers.map(chosen.into_iter(), |worker, chosen| {
        bar.inc(1);
        let mut judged = chosen.judged;
        if chosen.meets_zsh {
            worker.execute(&mut judged)?;
        } else {
            worker.execute_without_zsh(&mut judged)?;
        }
        worker.name_construct(&mut judged)?;
        Ok(judged)
    })
}
