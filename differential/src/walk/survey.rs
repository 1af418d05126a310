//! Walks the seeds side by side, one on each core, and sums them up.

use std::num::NonZeroU64;
use std::time::Duration;

use anyhow::{Context, Result};
use shellgate_cases::Shell;
use shellgate_oracles::Sandbox;

use super::Options;
use super::actions::Alphabet;
use super::execution::Executor;
use super::oracle_cache::OracleCache;
use super::record::{Conclusion, FORMAT, Record, SeedWalk};
use super::search::{Bounds, Search};
use super::seeds::{SEEDS, Seed};
use crate::gates::{self, Gate};
use crate::pool::Pool;
use crate::rule::{self, Rule};
use crate::{Failure, cache, progress};

const SPOT_STATES: u64 = 150;

/// How long an outside gate may take over one script.
const TIMEOUT: Duration = Duration::from_secs(10);

/// It has every shape that the others have.
const WIDEST_PRESET: &str = "everyday";

pub(super) fn walk(options: &Options) -> Result<Record, Failure> {
    let takes_presets = gates::takes_policy(&options.gate);
    let is_chosen = |seed: &&Seed| {
        (seed.is_in_spot || !options.spot) && (takes_presets || seed.preset == rule::DEFAULT)
    };
    let open = |seed: &'static Seed| {
        let gate = gates::open(&options.gate, &Rule::open(seed.preset)?, None, TIMEOUT)?;
        Ok((seed, gate))
    };
    let seeds: Result<Vec<_>> = SEEDS.iter().filter(is_chosen).map(open).collect();
    let seeds = seeds.map_err(Failure::Misuse)?;
    let gate = seeds.first().map(|(_, gate)| gate.name());

    let seeds = walk_seeds(&seeds, options).map_err(Failure::Incomplete)?;
    let names = |shell| {
        Alphabet::Whole
            .of(shell)
            .map(|it| it.name.to_owned())
            .collect()
    };
    Ok(Record {
        format: FORMAT,
        gate: gate.unwrap_or_default(),
        is_spot: options.spot,
        contexts: options.contexts.get(),
        conclusion: Conclusion::of(&seeds, options.spot),
        walked_commit: None,
        carried_to: None,
        counts: seeds.iter().map(|it| it.counts).sum(),
        alphabet: Shell::ALL.map(|shell| (shell, names(shell))).into(),
        unreached_shapes: if takes_presets {
            unreached_shapes(&seeds).map_err(Failure::Incomplete)?
        } else {
            Vec::new()
        },
        seeds,
    })
}

fn walk_seeds(seeds: &[(&Seed, Box<dyn Gate>)], options: &Options) -> Result<Vec<SeedWalk>> {
    let sandbox = Sandbox::probe().context("there is no sandbox")?;
    let mut session = sandbox.session();
    for shell in Shell::ALL {
        let controls = session.check_controls(shell);
        controls.with_context(|| format!("an oracle for {shell} failed its controls"))?;
    }
    drop(session);
    let oracles = format!(
        "{} {:?}",
        env!("ORACLES_BUILD"),
        shellgate_oracles::shell_versions()?
    );
    let cache = OracleCache::open(&cache::folder()?.join("answers"), &oracles)?;

    let spot_states = options.spot.then_some(SPOT_STATES);
    let bounds = Bounds {
        contexts: options.contexts.get(),
        states: options.max_states.map(NonZeroU64::get).or(spot_states),
    };
    let bar = progress::bar("edges", None);
    let workers = Pool::new(options.jobs, || Executor::new(&sandbox, &cache))?;
    workers.map(seeds.iter(), |executor, (seed, gate)| {
        Search::new(seed, &**gate, bounds).run(executor, &bar)
    })
}

fn unreached_shapes(seeds: &[SeedWalk]) -> Result<Vec<String>> {
    let rule = Rule::open(WIDEST_PRESET)?;
    let ids = rule.policy.shapes().map(|shape| shape.id.to_owned());
    Ok(ids
        .filter(|id| !seeds.iter().any(|it| it.shapes.contains(id)))
        .collect())
}
