//! Policies whose tables have one row dropped or damaged.
//!
//! Tables hold only `'static` data, so damaged rows are leaked. Make the mutants once.

use crate::programs;
use crate::rules::policy::Preset;
use crate::rules::shapes;
use crate::variants::leak;
use crate::{Policy, Request};

/// A policy with one thing wrong.
pub struct Mutant {
    /// The row, and what was done to it.
    pub name: String,
    /// Whether it is a mutant of `never`, under which the corpus is labelled.
    pub is_of_never: bool,
    /// The policy before the damage.
    pub whole: Policy,
    /// The policy after it.
    pub damaged: Policy,
    /// The row's cases.
    pub own_cases: Vec<Request<'static>>,
}

/// Every mutant of every table.
#[must_use]
pub fn all() -> Vec<Mutant> {
    let mut mutants = Vec::new();
    for (whole, added) in shapes::in_policies() {
        let inherited = whole.shapes.len() - added.len();
        for (index, shape) in whole.shapes.iter().enumerate().skip(inherited) {
            let changes = shape.damaged().changed.into_iter();
            let changes = changes.map(|(change, shape)| (change, Some(leak(shape))));
            for (change, replacement) in [("drop it".to_owned(), None)].into_iter().chain(changes) {
                let name = format!("shape {}: {change}", shape.id);
                let mut mutant = Mutant::of(&whole, name, [shape.examples, shape.near_misses]);
                mutant.damaged.shapes.splice(index..=index, replacement);
                mutants.push(mutant);
            }
        }
    }
    for row in programs::ROWS {
        let (denied, passed) = ((row.denied)(), (row.passed)());
        for (change, table) in row.damaged() {
            let name = format!(
                "program {}: {change}",
                row.names.iter().next().unwrap_or_default()
            );
            let mut mutant = Mutant::of(&Policy::never(), name, [&denied, &passed]);
            mutant.damaged.programs = table;
            mutants.push(mutant);
        }
    }
    mutants
}

impl Mutant {
    /// One that is yet to be damaged.
    fn of(whole: &Policy, name: String, cases: [&[Request<'static>]; 2]) -> Self {
        Self {
            name,
            is_of_never: whole.settings.preset == Preset::Never && whole.programs().count() == 1,
            whole: whole.clone(),
            damaged: whole.clone(),
            own_cases: cases.concat(),
        }
    }
}

/// The rows' cases, whose verdicts under `never` the tests assert.
pub fn cases() -> impl Iterator<Item = Request<'static>> {
    let shapes = shapes::added_by(Preset::Never).flat_map(|row| [row.examples, row.near_misses]);
    let programs = programs::ROWS
        .iter()
        .flat_map(|row| [row.denied, row.passed]);
    shapes
        .flatten()
        .copied()
        .chain(programs.flat_map(|cases| cases()))
}

impl Policy {
    /// The policy without the launcher rows that have this name, or `None` if none has.
    #[doc(hidden)]
    #[must_use]
    pub fn without_launcher(mut self, name: &str) -> Option<Self> {
        self.programs = self.programs.without(name)?;
        Some(self)
    }
}
