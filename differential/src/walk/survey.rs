//! Walks the seeds side by side, one on each core, and sums them up.

use std::num::NonZeroU64;
use std::time::Duration;

use anyhow::{Context, Result};
use shellgate_cases::Shell;
use shellgate_oracles::{Oracles, Sandbox};

use super::Options;
use super::actions::Alphabet;
use super::record::{Conclusion, FORMAT, Record, SeedWalk};
use super::search::{Bounds, Search};
use super::seeds::{self, Seed};
use crate::forbidden::Forbidden;
use crate::gates::{self, Gate};
use crate::pool::Pool;
use crate::rule::Rule;
use crate::{Failure, cache, progress};

const SPOT_STATES: u64 = 150;

/// How long an outside gate may take over one script.
const TIMEOUT: Duration = Duration::from_secs(10);

/// It has every shape that the others have.
const WIDEST_PRESET: &str = "everyday";

pub(super) fn walk(options: &Options) -> Result<Record, Failure> {
    let takes_presets = gates::takes_policy(&options.gate);
    let patterns = &options.forbid.patterns;
    let stated = Rule::stated(None, patterns).map_err(Failure::Misuse)?;
    let mut seeds = match patterns.as_slice() {
        [] => seeds::for_git(),
        patterns => seeds::for_patterns(patterns),
    };
    seeds.retain(|seed| {
        (seed.is_in_spot || !options.spot) && (takes_presets || seed.preset == stated.name)
    });
    let open = |seed: Seed| {
        let preset = (seed.preset != stated.name).then(|| Rule::open(seed.preset));
        let preset = preset.transpose()?;
        let rule = preset.as_ref().unwrap_or(&stated);
        Ok((seed, gates::open(&options.gate, rule, None, TIMEOUT)?))
    };
    let seeds: Result<Vec<_>> = seeds.into_iter().map(open).collect();
    let seeds = seeds.map_err(Failure::Misuse)?;
    let gate = seeds.first().map(|(_, gate)| gate.name());

    let seeds = walk_seeds(&seeds, &stated, options).map_err(Failure::Incomplete)?;
    let names = |shell| {
        Alphabet::Whole
            .of(shell)
            .map(|it| it.name.to_owned())
            .collect()
    };
    Ok(Record {
        format: FORMAT,
        gate: gate.unwrap_or_default(),
        forbid: patterns.clone(),
        is_spot: options.spot,
        contexts: options.contexts.get(),
        conclusion: Conclusion::of(&seeds, options.spot),
        walked_commit: None,
        carried_to: None,
        counts: seeds.iter().map(|it| it.counts).sum(),
        alphabet: Shell::ALL.map(|shell| (shell, names(shell))).into(),
        unreached_shapes: if takes_presets && patterns.is_empty() {
            unreached_shapes(&seeds).map_err(Failure::Incomplete)?
        } else {
            Vec::new()
        },
        seeds,
    })
}

fn walk_seeds(
    seeds: &[(Seed, Box<dyn Gate>)],
    stated: &Rule,
    options: &Options,
) -> Result<Vec<SeedWalk>> {
    let rule = Forbidden::by(stated)?.for_oracles()?;
    let sandbox = Sandbox::probe_for(&rule).context("there is no sandbox")?;
    let uncached = || Oracles::new(Some(&sandbox)).under(&rule);
    for shell in Shell::ALL {
        let controls = uncached().check_controls(shell);
        controls.with_context(|| format!("an oracle for {shell} failed its controls"))?;
    }
    let cache = cache::answers(&sandbox)?;
    let oracles = || uncached().with_cache(Some(cache.clone()));

    let spot_states = options.spot.then_some(SPOT_STATES);
    let bounds = Bounds {
        contexts: options.contexts.get(),
        states: options.max_states.map(NonZeroU64::get).or(spot_states),
    };
    let bar = progress::bar("edges", None);
    let workers = Pool::new(options.jobs, oracles)?;
    workers.map(seeds.iter(), |oracles, (seed, gate)| {
        Search::new(seed, &**gate, bounds).run(oracles, &bar)
    })
}

fn unreached_shapes(seeds: &[SeedWalk]) -> Result<Vec<String>> {
    let policy = Rule::open(WIDEST_PRESET)?.policy()?;
    let ids = policy.shapes().map(|shape| shape.id.to_owned());
    Ok(ids
        .filter(|id| !seeds.iter().any(|it| it.shapes.contains(id)))
        .collect())
}
