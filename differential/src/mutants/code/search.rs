//! Finds the mutants that a test catches, with few runs of each test.
//!
//! A test runs with many mutants on. Only if it fails are they halved, until it fails for one
//! alone. So a catch is never another mutant's doing, though one mutant may hide another.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;

use super::build::Build;
use super::mutant::Mutant;
use super::results::Outcome;
use super::sources::Sources;
use super::suite::{self, SLOWEST_TARGET, Test};
use super::working_copy::WorkingCopy;
use crate::progress::say;

/// A test that takes no longer is cheap enough to repeat.
const QUICK: Duration = Duration::from_secs(4);

pub(super) struct Search<'a, 'r> {
    build: Build<'a>,
    copy: &'a WorkingCopy,
    record: &'r mut dyn FnMut(&Mutant, Outcome) -> Result<()>,
}

impl<'a, 'r> Search<'a, 'r> {
    /// Records each of `mutants`, as soon as its outcome is known.
    pub(super) fn together(
        sources: &'a Sources,
        copy: &'a WorkingCopy,
        mutants: &[&'a Mutant],
        record: &'r mut dyn FnMut(&Mutant, Outcome) -> Result<()>,
    ) -> Result<()> {
        let (mut search, viable) = Self::new(sources, copy, mutants, record)?;
        let tests = search.tests_by_time()?;
        let quick = tests.partition_point(|it| it.time().is_some_and(|time| time <= QUICK));
        let (quick, slow) = tests.split_at(quick);
        let (mut alive, others): (Vec<_>, Vec<_>) =
            viable.iter().partition(|it| search.build.has_switch(it));

        say("running the quick tests");
        // A mutant that has been caught may have hidden others from the earlier tests.
        let mut before = usize::MAX;
        while alive.len() < before {
            before = alive.len();
            alive = search.sweep(quick, &alive)?;
        }
        say(&format!("running the slow tests on {}", alive.len()));
        for survivor in search.sweep(slow, &alive)? {
            (search.record)(survivor, Outcome::Survived)?;
        }
        // Among the rest, one without a switch would cost two builds for each test that fails.
        (others.into_iter()).try_for_each(|it| search.try_alone(&tests, it))
    }

    /// As [`Self::together`], but with a build for each mutant, and with no switch in it.
    pub(super) fn one_by_one(
        sources: &'a Sources,
        copy: &'a WorkingCopy,
        mutants: &[&'a Mutant],
        record: &'r mut dyn FnMut(&Mutant, Outcome) -> Result<()>,
    ) -> Result<()> {
        let (mut search, _) = Self::new(sources, copy, &[], record)?;
        let tests = search.tests_by_time()?;
        (mutants.iter()).try_for_each(|it| search.try_alone(&tests, it))
    }

    /// Also returns the mutants that are not known to be unviable.
    fn new(
        sources: &'a Sources,
        copy: &'a WorkingCopy,
        mutants: &[&'a Mutant],
        record: &'r mut dyn FnMut(&Mutant, Outcome) -> Result<()>,
    ) -> Result<(Self, Vec<&'a Mutant>)> {
        say("building the tests");
        let (build, unviable) = Build::new(sources, copy, mutants)?;
        for mutant in &unviable {
            record(mutant, Outcome::Unviable)?;
        }
        let viable = mutants.iter().filter(|it| !unviable.contains(it));
        let search = Self {
            build,
            copy,
            record,
        };
        Ok((search, viable.copied().collect()))
    }

    /// Also on resuming: a tool that has gone missing since would seem to catch every mutant.
    fn tests_by_time(&mut self) -> Result<Vec<Test>> {
        say("running the tests without a mutant");
        self.turn_on(&[])?;
        let (mut tests, copy) = (suite::list(self.build.programs())?, self.copy);
        let timed = tests.iter().filter(|it| it.target != SLOWEST_TARGET);
        timed.par_bridge().try_for_each(|it| it.measure(copy))?;
        tests.sort_by_key(|it| it.time().unwrap_or(Duration::MAX));
        Ok(tests)
    }

    fn try_alone(&mut self, tests: &[Test], mutant: &'a Mutant) -> Result<()> {
        if !self.build.turn_on(&[mutant])? {
            (self.record)(mutant, Outcome::Unviable)?;
        } else if !self.sweep(tests, &[mutant])?.is_empty() {
            (self.record)(mutant, Outcome::Survived)?;
        }
        Ok(())
    }

    /// Lets the mutants meet each test once, and returns the survivors.
    fn sweep(&mut self, tests: &[Test], mutants: &[&'a Mutant]) -> Result<Vec<&'a Mutant>> {
        let mut survivors = Vec::new();
        for mut set in compatible_sets(mutants) {
            let mut queue: VecDeque<&Test> = tests.iter().collect();
            while !set.is_empty() && !queue.is_empty() {
                self.turn_on(&set)?;
                let mut failed = suite::run_until_failure(&mut queue, self.copy)?.into_iter();
                let Some(test) = failed.next() else { break };
                // The same mutant may have failed the others.
                failed.for_each(|other| queue.push_front(other));
                if test.time().is_none() {
                    self.turn_on(&[])?;
                    test.measure(self.copy)?;
                }
                set = self.acquit(test, &set)?;
            }
            survivors.extend(set);
        }
        Ok(survivors)
    }

    /// Takes mutants with which the test has failed, and returns those for which it does not.
    fn acquit(&mut self, test: &Test, suspects: &[&'a Mutant]) -> Result<Vec<&'a Mutant>> {
        if let [culprit] = suspects {
            (self.record)(culprit, Outcome::Caught(test.id()))?;
            return Ok(Vec::new());
        }
        let mut innocent = Vec::new();
        for part in <[_; 2]>::from(suspects.split_at(suspects.len() / 2)) {
            self.turn_on(part)?;
            if test.passes(self.copy)? {
                innocent.extend(part);
            } else {
                innocent.extend(self.acquit(test, part)?);
            }
        }
        Ok(innocent)
    }

    fn turn_on(&mut self, mutants: &[&'a Mutant]) -> Result<()> {
        ensure!(
            self.build.turn_on(mutants)?,
            "mutants that compile alone do not compile together in {}",
            self.copy.tree().display()
        );
        Ok(())
    }
}

/// A function runs only one of its mutated bodies, so no set has two mutants of one function.
fn compatible_sets<'a>(mutants: &[&'a Mutant]) -> Vec<Vec<&'a Mutant>> {
    let function = |it: &&'a Mutant| {
        let code = it.edit.body.as_ref().unwrap_or(&it.edit.span);
        (&it.key.file, code.start)
    };
    let (mut sets, mut rest) = (Vec::new(), mutants.to_vec());
    while !rest.is_empty() {
        let set: Vec<&Mutant> = rest.iter().copied().unique_by(function).collect();
        rest.retain(|it| !set.contains(it));
        sets.push(set);
    }
    sets
}
