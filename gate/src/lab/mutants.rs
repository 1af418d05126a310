//! Policies whose tables have one row dropped or damaged.
//!
//! Tables hold only `'static` data, so damaged rows are leaked. Make the mutants once.

use crate::programs::{self, Launcher};
use crate::rules::policy::Preset;
use crate::rules::shapes::{self, Shape};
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
    /// The row's examples and near misses.
    pub own_cases: Vec<Request<'static>>,
}

/// Every mutant of every table.
#[must_use]
pub fn all() -> Vec<Mutant> {
    let shapes = Preset::ALL.into_iter().flat_map(|preset| {
        of_table(
            &preset.into(),
            |policy| &mut policy.shapes,
            |row: &Shape| Row {
                name: format!("shape {}", row.id),
                cases: [row.examples, row.near_misses].concat(),
                variants: row.damaged(),
            },
            shapes::added_by(preset).count(),
        )
    });
    let launchers = of_table(
        &Policy::never(),
        |policy| &mut policy.launchers,
        |row: &Launcher| Row {
            name: format!(
                "launcher {}",
                row.names.names.iter().next().unwrap_or_default()
            ),
            cases: [row.examples, row.near_misses].concat(),
            variants: row.damaged(),
        },
        programs::all().count(),
    );
    shapes.chain(launchers).collect()
}

/// The examples and near misses whose verdicts under `never` the tests assert.
pub fn cases() -> impl Iterator<Item = Request<'static>> {
    let shapes = shapes::added_by(Preset::Never).flat_map(|row| [row.examples, row.near_misses]);
    let launchers = programs::all().flat_map(|row| [row.examples, row.near_misses]);
    shapes.chain(launchers).flatten().copied()
}

impl Policy {
    /// The policy without the launcher rows that have this name, or `None` if none has.
    #[doc(hidden)]
    #[must_use]
    pub fn without_launcher(mut self, name: &str) -> Option<Self> {
        let rows = self.launchers.len();
        self.launchers.retain(|row| !row.names.names.contains(name));
        (self.launchers.len() < rows).then_some(self)
    }
}

struct Row<T> {
    name: String,
    cases: Vec<Request<'static>>,
    variants: Variants<T>,
}

/// The mutants of the last `rows` rows of a table.
fn of_table<T>(
    whole: &Policy,
    table: fn(&mut Policy) -> &mut Vec<&'static T>,
    describe: fn(&T) -> Row<T>,
    rows: usize,
) -> Vec<Mutant> {
    let mut mutants = Vec::new();
    let originals = table(&mut whole.clone()).clone();
    for (index, original) in originals.iter().enumerate().skip(originals.len() - rows) {
        let row = describe(original);
        let changes = row.variants.changed.into_iter();
        let changes = changes.map(|(change, row)| (change, Some(&*Box::leak(Box::new(row)))));
        for (change, replacement) in [("drop it".to_owned(), None)].into_iter().chain(changes) {
            let mut damaged = whole.clone();
            table(&mut damaged).splice(index..=index, replacement);
            mutants.push(Mutant {
                name: format!("{}: {change}", row.name),
                is_of_never: whole.settings.preset == Preset::Never,
                whole: whole.clone(),
                damaged,
                own_cases: row.cases.clone(),
            });
        }
    }
    mutants
}

/// Copies of a value, each with one named change.
pub(crate) struct Variants<T> {
    original: T,
    changed: Vec<(String, T)>,
}

impl<T: Copy> Variants<T> {
    pub(crate) fn of(original: T) -> Self {
        Self {
            original,
            changed: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, name: &str, change: impl FnOnce(&mut T)) {
        let mut copy = self.original;
        change(&mut copy);
        self.changed.push((name.to_owned(), copy));
    }

    /// Empties a list, unless it is empty already.
    pub(crate) fn empty(&mut self, name: &str, list: fn(&mut T) -> &mut &'static str) {
        if !list(&mut { self.original }).is_empty() {
            self.add(&format!("drop its {name}"), |it| *list(it) = "");
        }
    }

    /// Adds the variants of a part, which `put` sets into the whole.
    pub(crate) fn include<P>(&mut self, parts: Variants<P>, put: fn(T, P) -> T) {
        let wholes = parts.changed.into_iter();
        self.changed
            .extend(wholes.map(|(name, part)| (name, put(self.original, part))));
    }
}

pub(crate) fn leak(text: String) -> &'static str {
    text.leak()
}

pub(crate) fn without_word(list: &str, word: &str) -> &'static str {
    let others: Vec<&str> = list.split_whitespace().filter(|it| *it != word).collect();
    leak(others.join(" "))
}
