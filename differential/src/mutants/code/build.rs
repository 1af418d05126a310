//! The gate's tests, built so that any set of mutants can be turned on.
//!
//! Most mutants are compiled once, together, each behind a switch. Any other costs a new build.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::cargo::{self, Compiled, Program};
use super::edits::{self, Placed};
use super::mutant::Mutant;
use super::sources::Sources;
use super::switches::Switches;
use super::working_copy::WorkingCopy;

pub(super) struct Build<'a> {
    sources: &'a Sources,
    copy: &'a WorkingCopy,
    /// A mutant's index is the number of its switch.
    switched: Vec<&'a Mutant>,
    /// Those that the programs hold for good, unless the last build failed.
    applied: Option<Vec<&'a Mutant>>,
    programs: Vec<(Program, Switches)>,
}

/// For each mutated file, where its mutants lie.
type Places<'a> = HashMap<&'a str, Placed<&'a Mutant>>;

impl<'a> Build<'a> {
    /// Gives a switch to each of `mutants` that can have one. Also returns those of them that do
    /// not compile.
    pub(super) fn new(
        sources: &'a Sources,
        copy: &'a WorkingCopy,
        mutants: &[&'a Mutant],
    ) -> Result<(Self, Vec<&'a Mutant>)> {
        let switched = mutants.iter().filter(|it| it.edit.body.is_some());
        let mut build = Self {
            sources,
            copy,
            switched: switched.copied().collect(),
            applied: None,
            programs: Vec::new(),
        };
        let mut unviable = Vec::new();
        // Some errors show only once others are gone.
        while let Some(blamed) = build.compile(Vec::new())? {
            ensure!(
                !blamed.is_empty(),
                "the tests in {} do not compile, and no mutant is to blame",
                copy.tree().display()
            );
            build.switched.retain(|it| !blamed.contains(it));
            unviable.extend(blamed);
        }
        Ok((build, unviable))
    }

    pub(super) fn has_switch(&self, mutant: &Mutant) -> bool {
        self.switched.contains(&mutant)
    }

    pub(super) fn programs(&self) -> impl Iterator<Item = &Program> {
        self.programs.iter().map(|(program, _)| program)
    }

    /// Turns these mutants on and all others off. Returns whether they compile.
    pub(super) fn turn_on(&mut self, mutants: &[&'a Mutant]) -> Result<bool> {
        let applied = mutants.iter().copied().filter(|it| !self.has_switch(it));
        let applied: Vec<_> = applied.collect();
        if self.applied.as_ref() != Some(&applied) && self.compile(applied)?.is_some() {
            return Ok(false);
        }
        let wanted = self.switched.iter().positions(|it| mutants.contains(it));
        let wanted: HashSet<usize> = wanted.collect();
        for (_, switches) in &mut self.programs {
            switches.set(|number| wanted.contains(&number))?;
        }
        Ok(true)
    }

    /// If there are errors, returns the mutants that they point at.
    fn compile(&mut self, applied: Vec<&'a Mutant>) -> Result<Option<Vec<&'a Mutant>>> {
        self.applied = None;
        let places = self.write(&applied)?;
        match cargo::compile(self.copy)? {
            Compiled::Programs(programs) => {
                let with_switches = |it: Program| Switches::find(&it.path).map(|found| (it, found));
                self.programs = programs.into_iter().map(with_switches).try_collect()?;
                self.applied = Some(applied);
                Ok(None)
            }
            Compiled::Errors(errors) => {
                let mutant_at = |(file, offset): &(String, usize)| {
                    let mut mutants = places.get(file.as_str())?.iter();
                    mutants.find_map(|(range, mutant)| range.contains(offset).then_some(*mutant))
                };
                let blamed = errors.iter().filter_map(|it| it.iter().find_map(mutant_at));
                Ok(Some(blamed.unique_by(|it| &it.name).collect()))
            }
        }
    }

    fn write(&self, applied: &[&'a Mutant]) -> Result<Places<'a>> {
        let mut patches: HashMap<&str, Vec<_>> = HashMap::new();
        for (number, mutant) in self.switched.iter().copied().enumerate() {
            let source = self.sources.text(&mutant.key.file)?;
            let patch = mutant.edit.behind_switch(number, source);
            let patch = patch.with_context(|| format!("`{}` is in no function", mutant.name))?;
            let file = patches.entry(&mutant.key.file).or_default();
            file.push((patch, mutant));
        }
        for mutant in applied.iter().copied() {
            let file = patches.entry(&mutant.key.file).or_default();
            file.push((mutant.edit.for_good(), mutant));
        }
        let (mut texts, mut places) = (HashMap::new(), Places::new());
        for (file, patches) in patches {
            let (text, mutants) = edits::apply(self.sources.text(file)?, patches)?;
            texts.insert(file.as_ref(), text);
            places.insert(file, mutants);
        }
        self.copy.update(self.sources, &texts)?;
        Ok(places)
    }
}
