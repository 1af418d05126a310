//! The walk from one seed: breadth first, until no new signature appears.

use std::collections::{HashMap, VecDeque};

use anyhow::Result;
use indicatif::ProgressBar;
use shellgate_oracles::Oracles;

use super::actions::Alphabet;
use super::invariants::{self, Edge};
use super::record::{Ending, SeedWalk, Split};
use super::seeds::Seed;
use super::state::{Signature, State};
use crate::gates::{Answer, Gate};

/// How many states of one signature are expanded, to see whether they behave alike.
const REPRESENTATIVES: usize = 3;

/// About how many edges are built before they are checked and merged.
const BATCH: usize = 100;

/// After this many violations, a seed has made its point.
const ENOUGH_VIOLATIONS: usize = 10;

/// How many splits of one seed are shown in full.
const SPLITS_KEPT: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    /// How many of the last contexts a signature remembers.
    pub(super) contexts: usize,
    pub(super) states: Option<u64>,
}

/// The states of one signature.
#[derive(Default)]
struct Class {
    /// The last action of each representative. Those that differ in it are the likeliest to split.
    last_actions: Vec<Option<&'static str>>,
    first: Option<Verdicts>,
    is_split: bool,
}

/// A representative, and whether the gate denied what each action made of it.
struct Verdicts {
    script: String,
    denials: HashMap<&'static str, bool>,
}

pub(super) struct Search<'a> {
    seed: &'a Seed,
    gate: &'a dyn Gate,
    bounds: Bounds,
    classes: HashMap<Signature, Class>,
    queue: VecDeque<(Signature, State)>,
    walk: SeedWalk,
}

impl<'a> Search<'a> {
    pub(super) fn new(seed: &'a Seed, gate: &'a dyn Gate, bounds: Bounds) -> Self {
        Self {
            seed,
            gate,
            bounds,
            classes: HashMap::new(),
            queue: VecDeque::new(),
            walk: SeedWalk::new(seed),
        }
    }

    pub(super) fn run(mut self, oracles: &mut Oracles, bar: &ProgressBar) -> Result<SeedWalk> {
        let root = Edge::judge(State::of(self.seed), self.gate)?;
        self.merge(vec![root], oracles)?;
        while !self.queue.is_empty() && self.walk.ending == Ending::Fixpoint {
            let mut edges = Vec::new();
            while edges.len() < BATCH
                && let Some((signature, state)) = self.queue.pop_front()
            {
                edges.extend(self.expand(signature, state)?);
            }
            bar.inc(edges.len() as u64);
            self.merge(edges, oracles)?;
            if self.walk.violations.len() >= ENOUGH_VIOLATIONS {
                self.walk.ending = Ending::Violations;
            }
        }
        Ok(self.walk)
    }

    fn expand(&mut self, signature: Signature, state: State) -> Result<Vec<Edge>> {
        // The first of a signature stands for it, and the others only check that it can. After one
        // action nothing is merged yet, so every pair of actions is walked.
        let is_first = self
            .classes
            .get(&signature)
            .is_none_or(|it| it.first.is_none());
        let alphabet = if is_first || state.path.len() == 1 {
            self.seed.alphabet
        } else {
            Alphabet::Core
        };
        let actions = alphabet.after(&state);
        let edges = actions.map(|action| Edge::judge(state.then(action)?, self.gate));
        let edges = edges.collect::<Result<Vec<_>>>()?;
        self.walk.counts.edges += edges.len() as u64;
        self.compare_with_class(signature, state, &edges);
        Ok(edges)
    }

    /// Checks each edge, and only then lets its signature stand for it.
    fn merge(&mut self, mut edges: Vec<Edge>, oracles: &mut Oracles) -> Result<()> {
        invariants::execute(&mut edges, oracles)?;
        for edge in edges {
            self.walk.counts.executed += u64::from(edge.is_executed());
            if let Answer::Pass { shapes } = &edge.answer {
                self.walk.counts.passed += 1;
                self.walk.shapes.extend(shapes.iter().cloned());
            }
            // Whatever is built on a violation would only repeat it.
            match edge.violation(self.seed) {
                Some(violation) => self.walk.violations.push(violation),
                None => self.admit(edge),
            }
        }
        Ok(())
    }

    fn admit(&mut self, Edge { state, answer, .. }: Edge) {
        let signature = state.signature(&answer, self.bounds.contexts);
        if !self.classes.contains_key(&signature) {
            if Some(self.walk.counts.states) == self.bounds.states {
                self.walk.ending = Ending::Cap;
                return;
            }
            self.walk.counts.states += 1;
        }
        let class = self.classes.entry(signature.clone()).or_default();
        let last_action = state.path.last().map(|action| action.name);
        let has_room = class.last_actions.len() < REPRESENTATIVES;
        if state.path.len() == 1 || has_room && !class.last_actions.contains(&last_action) {
            class.last_actions.push(last_action);
            self.walk.longest_path = self.walk.longest_path.max(state.path.len());
            self.queue.push_back((signature, state));
        }
    }

    /// The abstraction is exact only if the gate treats all states of a signature alike.
    fn compare_with_class(&mut self, signature: Signature, state: State, edges: &[Edge]) {
        let denials = edges
            .iter()
            .filter_map(|edge| Some((edge.state.path.last()?.name, edge.answer.denies())));
        let class = self.classes.entry(signature).or_default();
        let Some(first) = &class.first else {
            class.first = Some(Verdicts {
                script: state.script,
                denials: denials.collect(),
            });
            return;
        };
        let mut differing =
            denials.filter(|(action, denies)| first.denials.get(action) == Some(&!denies));
        if !class.is_split
            && let Some((action, denies)) = differing.next()
        {
            class.is_split = true;
            self.walk.counts.splits += 1;
            if self.walk.splits.len() < SPLITS_KEPT {
                let (first, other) = (first.script.clone(), state.script);
                let (denied, passed) = if denies {
                    (other, first)
                } else {
                    (first, other)
                };
                self.walk.splits.push(Split {
                    shell: state.shell,
                    action: action.to_owned(),
                    passed,
                    denied,
                });
            }
        }
    }
}
