//! The ways in which one program's row can be wrong.

use super::binding::Signature;
use super::interpreters::Runtime;
use super::options::Options;
use super::table::{Entry, LAUNCHERS, Row};
use super::wrapper::{Rest, Wrapper};
use super::{Launcher, ROWS, Step, Table};
use crate::names::Names;
use crate::variants::{Variants, leak, without_word};

const EVERY_LETTER: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

impl Table {
    /// The table without the launchers of this name, or `None` if it has none.
    pub(crate) fn without(mut self, name: &str) -> Option<Self> {
        let named = ROWS.iter().filter(|row| row.names.contains(name));
        let dropped: Vec<_> = named
            .filter_map(|row| Some((row.launcher?, None)))
            .collect();
        self.launchers.extend(&dropped);
        (!dropped.is_empty()).then_some(self)
    }

    fn with_entries(names: Names, change: impl Fn(&mut Entry)) -> Self {
        let mut table = Self::default();
        for name in names.iter() {
            if let Some(mut entry) = table.entry(name) {
                change(&mut entry);
                table.entries.push((name, entry));
            }
        }
        table
    }
}

impl Row {
    /// Tables in which this row has one named fault.
    pub(crate) fn damaged(&self) -> Vec<(String, Table)> {
        let mut tables = Vec::new();
        if let Some(index) = self.launcher
            && let Some(launcher) = LAUNCHERS.get(usize::from(index))
        {
            let changes = launcher.damaged().changed.into_iter();
            let changes = changes.map(|(change, it)| (change, Some(leak(it))));
            for (change, replacement) in [("drop it".to_owned(), None)].into_iter().chain(changes) {
                let launchers = vec![(index, replacement)];
                tables.push((
                    change,
                    Table {
                        launchers,
                        ..Table::default()
                    },
                ));
            }
        }
        for &(dropped, members) in self.traits {
            let table = Table::with_entries(members, |it| it.traits &= !dropped.bit());
            tables.push((format!("drop {dropped:?}"), table));
        }
        for &(id, members) in self.shapes {
            let table = Table::with_entries(members, |it| it.shape = Entry::NONE);
            tables.push((format!("take it out of {id}"), table));
            let first = members.iter().next().unwrap_or_default();
            if let Some((program, _)) = first.split_once(':').filter(|_| first != ":")
                && let Some(Entry { shape, .. }) = Table::default().entry(first)
            {
                let table = Table::with_entries(Names(program), |it| it.shape = shape);
                tables.push((format!("let {id} fit any use of it"), table));
            }
        }
        tables
    }
}

impl Launcher {
    fn damaged(self) -> Variants<Self> {
        let mut variants = Variants::of(self);
        variants.add("trust it", |it| {
            (it.steps, it.exception) = (&[Step::Keep], None);
        });
        if let Some((_, steps)) = self.exception {
            variants.add("drop its exception", |it| it.exception = None);
            variants.add("make its exception the rule", |it| it.steps = steps);
        }
        for (index, step) in self.steps.iter().enumerate() {
            variants.include(step.damaged(), |it, step| {
                let mut steps = it.steps.to_vec();
                steps.splice(index..=index, [step]);
                Self {
                    steps: steps.leak(),
                    ..it
                }
            });
        }
        variants
    }
}

impl Step {
    fn damaged(self) -> Variants<Self> {
        let mut variants = Variants::of(self);
        match self {
            Self::Wrap(wrapper, plan) => {
                variants.include(wrapper.damaged(), |_, it| Self::Wrap(leak(it), plan));
            }
            Self::Parse(options, plan) => {
                variants.include(options.damaged(), |_, it| Self::Parse(leak(it), plan));
            }
            Self::Bind(signature, plan) => {
                variants.include(signature.damaged(), |_, it| Self::Bind(leak(it), plan));
            }
            Self::Interpret(runtime) => {
                variants.include(runtime.damaged(), |_, it| Self::Interpret(leak(it)));
            }
            Self::RunOptions(options) => {
                for option in options.iter() {
                    let others = Self::RunOptions(Names(without_word(options.0, option)));
                    variants.add(&format!("drop {option}"), |it| *it = others);
                }
            }
            _ => {}
        }
        variants
    }
}

impl Signature {
    fn damaged(self) -> Variants<Self> {
        let mut variants = Variants::of(self);
        variants.empty("positional parameters", |it| &mut it.positional.0);
        variants.empty("valued parameters", |it| &mut it.valued.0);
        variants.empty("switches", |it| &mut it.switches.0);
        variants
    }
}

impl Wrapper {
    fn damaged(self) -> Variants<Self> {
        let mut variants = Variants::of(self);
        variants.empty("subcommands", |it| &mut it.subcommands.0);
        variants.empty("queries", |it| &mut it.queries.0);
        variants.empty("scripts", |it| &mut it.scripts.0);
        variants.empty("settings", |it| &mut it.settings.0);
        variants.empty("shells", |it| &mut it.shells.0);
        variants.empty("flips", |it| &mut it.flips.0);
        if self.is_partial {
            variants.add("take its options for complete", |it| it.is_partial = false);
        }
        if self.own_operands > 0 {
            variants.add("drop its own operands", |it| it.own_operands = 0);
        }
        if self.rest != Rest::Command {
            variants.add("take the rest for a command", |it| it.rest = Rest::Command);
        }
        variants.include(self.options.damaged(), |it, options| Self { options, ..it });
        variants
    }
}

impl Runtime {
    fn damaged(self) -> Variants<Self> {
        let mut variants = Variants::of(self);
        variants.empty("code", |it| &mut it.code.0);
        variants.empty("files", |it| &mut it.files.0);
        variants.empty("loads", |it| &mut it.loads.0);
        variants.empty("edits", |it| &mut it.edits.0);
        variants.empty("queries", |it| &mut it.queries.0);
        variants.include(self.options.damaged(), |it, options| Self { options, ..it });
        variants
    }
}

impl Options {
    fn damaged(self) -> Variants<Self> {
        let mut variants = Variants::of(self);
        variants.empty("short options", |it| &mut it.short);
        variants.empty("long options", |it| &mut it.long.0);
        variants.add("take any letter for a switch", |it| it.short = EVERY_LETTER);
        if self.permutes {
            variants.add("end the options at an operand", |it| it.permutes = false);
        }
        variants
    }
}
