//! The inputs of a run, as a stream of batches.
//!
//! Inputs are dealt in turn into a fixed number of *lanes*. A shard takes whole lanes, and the sample
//! for execution is drawn lane by lane, so the shards together do exactly what one run does.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use shellgate_cases::{Case, Shell};
use shellgate_generators::{Generator, Subject};

use crate::arguments::{Amount, CompareOptions};
use crate::corpus;
use crate::reading::{Item, read_cases, read_logs};
use crate::report::Damage;
use crate::sources::Read;

pub(crate) const LANES: u64 = 64;

/// What a run without input options generates, besides taking the built-in corpus.
const DEFAULT_AMOUNT: Amount = Amount {
    shell: None,
    inputs: 10_000,
};

/// How many damaged places a report names.
const MAX_NAMED: usize = 50;

/// A batch ends early at this much text, so that long commands do not pile up.
const MAX_BATCH_BYTES: usize = 4 << 20;

pub(super) struct Inputs<'a> {
    options: &'a CompareOptions,
    takes_corpus: bool,
    generated: BTreeMap<Shell, u64>,
    /// One for each subject. They take turns.
    generators: Vec<Generator>,
}

/// One input. A generated one is only made by the thread that judges it.
pub(super) enum Input {
    Generated(Shell, u64),
    Read(Box<Case>),
}

/// Inputs with their lanes.
type Batch = Vec<(u64, Input)>;

impl<'a> Inputs<'a> {
    pub(super) fn new(options: &'a CompareOptions, subjects: Vec<Subject>) -> Result<Self> {
        for path in options.cases.iter().chain(&options.logs) {
            path.metadata()
                .with_context(|| format!("cannot read {}", path.display()))?;
        }
        let takes_corpus =
            options.cases.is_empty() && options.logs.is_empty() && options.generate.is_empty();
        let mut generated = BTreeMap::new();
        for amount in options
            .generate
            .iter()
            .chain(takes_corpus.then_some(&DEFAULT_AMOUNT))
        {
            let half = amount.inputs / 2;
            let parts = match amount.shell {
                Some(shell) => vec![(shell, amount.inputs)],
                None => vec![
                    (Shell::Bash, amount.inputs - half),
                    (Shell::PowerShell, half),
                ],
            };
            for (shell, inputs) in parts {
                *generated.entry(shell).or_default() += inputs;
            }
        }
        let generator = Generator::new(options.seed, &corpus::cases().collect::<Vec<_>>());
        let generators = subjects.into_iter().map(|it| generator.clone().about(it));
        Ok(Self {
            options,
            takes_corpus,
            generated,
            generators: generators.collect(),
        })
    }

    pub(super) fn generated(&self) -> &BTreeMap<Shell, u64> {
        &self.generated
    }

    /// About how many inputs there are, unless files must be read to tell.
    pub(super) fn known_length(&self) -> Option<u64> {
        let built_in = if self.takes_corpus {
            corpus::cases().count() as u64
        } else {
            0
        };
        let shards = self.options.shard.map_or(1, |shard| shard.total);
        let has_files = !self.options.cases.is_empty() || !self.options.logs.is_empty();
        (!has_files).then(|| (self.generated.values().sum::<u64>() + built_in) / shards)
    }

    pub(super) fn batches(&self, size: usize) -> Batches<'_> {
        let cases = self.options.cases.iter().flat_map(|path| read_cases(path));
        let logs = self.options.logs.iter().flat_map(|path| read_logs(path));
        let built_in = self.takes_corpus.then(corpus::items).into_iter().flatten();
        let generated = self
            .generated
            .iter()
            .flat_map(|(&shell, &inputs)| (0..inputs).map(move |index| (shell, index)));
        Batches {
            options: self.options,
            size,
            items: Box::new(built_in.chain(cases).chain(logs)),
            generated: Box::new(generated),
            dealt: 0,
            read: Read::default(),
            damage: Damage::default(),
            incomplete: Vec::new(),
        }
    }

    pub(super) fn cases(&self, batch: Batch) -> impl Iterator<Item = (u64, Case)> {
        batch.into_iter().filter_map(|(lane, input)| match input {
            Input::Generated(shell, index) => {
                // By rounds, so that each lane has every subject.
                let turn = usize::try_from(index / LANES % self.generators.len() as u64).ok()?;
                Some((lane, self.generators.get(turn)?.case(shell, index)))
            }
            Input::Read(case) => Some((lane, *case)),
        })
    }
}

pub(super) struct Batches<'a> {
    options: &'a CompareOptions,
    size: usize,
    items: Box<dyn Iterator<Item = Item> + Send + 'a>,
    generated: Box<dyn Iterator<Item = (Shell, u64)> + Send + 'a>,
    dealt: u64,
    pub(super) read: Read,
    damage: Damage,
    incomplete: Vec<String>,
}

impl Batches<'_> {
    /// What could not be read, and why the run is incomplete. Every shard reads all files, so all
    /// have the same answer.
    pub(super) fn into_problems(mut self) -> (Damage, Vec<String>) {
        if self.dealt == 0 {
            self.incomplete.push("there were no inputs".to_owned());
        }
        (self.damage, self.incomplete)
    }

    fn next_input(&mut self) -> Option<Input> {
        loop {
            let problem = match self.items.next() {
                None => {
                    return self
                        .generated
                        .next()
                        .map(|(shell, index)| Input::Generated(shell, index));
                }
                Some(Item::Case(case)) => {
                    self.read.add(&case);
                    return Some(Input::Read(Box::new(case)));
                }
                Some(Item::DamagedLine { place, cause }) => {
                    self.damage.lines += 1;
                    format!("{place}: {cause}")
                }
                Some(Item::UnusableFile { path, cause }) => {
                    self.damage.files += 1;
                    let problem = format!("{}: {cause}", path.display());
                    // A folder may hold other things, but a file that was named was meant to count.
                    if self
                        .options
                        .cases
                        .iter()
                        .chain(&self.options.logs)
                        .any(|named| **named == *path)
                    {
                        self.incomplete.push(problem.clone());
                    }
                    problem
                }
            };
            if self.damage.first.len() < MAX_NAMED {
                self.damage.first.push(problem);
            }
        }
    }
}

impl Iterator for Batches<'_> {
    type Item = Batch;

    fn next(&mut self) -> Option<Batch> {
        let mut batch = Vec::new();
        let mut bytes = 0;
        while batch.len() < self.size
            && bytes < MAX_BATCH_BYTES
            && let Some(input) = self.next_input()
        {
            let lane = self.dealt % LANES;
            self.dealt += 1;
            if self
                .options
                .shard
                .is_none_or(|shard| lane % shard.total + 1 == shard.number)
            {
                if let Input::Read(case) = &input {
                    bytes += case.command.len();
                }
                batch.push((lane, input));
            }
        }
        (!batch.is_empty()).then_some(batch)
    }
}
