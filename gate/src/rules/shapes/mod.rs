//! The allowed shapes: the only ways in which a command may mention or call a guarded program.
//!
//! Shapes only grant. Their order does not matter, and each can be removed alone. A shape vouches
//! for a mention in one place; text that flows on needs a shape again wherever it arrives.

#[cfg(feature = "lab")]
mod damage;
mod operands;
mod own;
pub(super) mod schema;
mod spellings;
mod usage;

pub(crate) use own::{OwnShape, Permit, Source};
pub(crate) use schema::Operands;
pub(crate) use spellings::Mention;
pub(crate) use usage::{Usage, is_option_entry, takes};

use crate::names::Names;
use crate::rules::packs;
use crate::rules::policy::Preset;
use crate::verdict::{Request, bash, pwsh};

pub(crate) static MENTIONS: &[Shape] = include!(concat!(env!("OUT_DIR"), "/shapes.rs"));

/// A row of the table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub(crate) id: &'static str,
    pub(crate) reason: &'static str,
    pub(crate) matcher: Matcher,
    pub(crate) examples: &'static [Request<'static>],
    pub(crate) near_misses: &'static [Request<'static>],
}

/// One way in which a command may mention or call a guarded program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShapeEntry<'a> {
    /// A short name that stays the same between releases.
    pub id: &'a str,
    /// What fits, and why that is harmless.
    pub reason: &'a str,
    /// If it permits a call: the program with its subcommands, and the options, both separated by
    /// white space. Bars join the alternatives for one subcommand.
    pub call: Option<(&'a str, &'a str)>,
    /// Whether it comes with the gate, and not from a policy file.
    pub is_built_in: bool,
    /// Commands that pass thanks to this shape.
    pub examples: Vec<Request<'a>>,
    /// Similar commands that it does not let pass.
    pub near_misses: Vec<Request<'a>>,
}

impl Shape {
    pub(crate) fn entry(&self) -> ShapeEntry<'static> {
        ShapeEntry {
            id: self.id,
            reason: self.reason,
            call: self.usage().map(|usage| (usage.command, usage.options)),
            is_built_in: true,
            examples: self.examples.to_vec(),
            near_misses: self.near_misses.to_vec(),
        }
    }

    pub(crate) fn permit(&self) -> Option<Permit<'static>> {
        Some(Permit {
            id: self.id,
            usage: self.usage()?,
            source: Source::Preset,
            vouches: true,
        })
    }

    pub(crate) fn usage(&self) -> Option<Usage<'static>> {
        match self.matcher {
            Matcher::Call(usage) => Some(usage),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Matcher {
    /// The characters around the mention make it another word, wherever it stands.
    Spelling(fn(&Mention<'_>) -> bool),
    /// The mention stands in this part of the shell's own syntax.
    Place(Place),
    /// It is an argument or the input of a program whose row names this shape, which runs neither.
    Operand,
    Selector(Selector),
    /// It is a call that the preset permits, or an argument of one.
    Call(Usage<'static>),
}

/// The mention picks what a tool works on, whose row names this shape: a path-like operand, or the
/// value of one of the `filters`. Such a tool runs the project's code, so it is otherwise an
/// unknown program.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Selector {
    pub(crate) filters: Names,
    /// Options that take no value, so that an operand may follow them.
    pub(crate) switches: Names,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Comment,
    Name,
    Stored,
    Expression,
    Document,
    Redirection,
    Setting,
    InertCode,
}

/// The shapes that the main pack's preset has beyond those of the next stricter one.
pub(crate) fn added_by(preset: Preset) -> impl Iterator<Item = &'static Shape> {
    let general = (preset == Preset::Never).then_some(MENTIONS).into_iter();
    let calls = packs::MAIN.presets.get(preset as usize);
    general.chain(calls.map(|it| it.shapes)).flatten()
}

/// Each built-in shape, with the strictest policy that has it.
#[cfg(any(test, feature = "lab"))]
pub(crate) fn in_policies() -> Vec<(crate::Policy, Vec<&'static Shape>)> {
    let main = Preset::ALL.map(|it| (it.into(), added_by(it).collect()));
    let others = packs::PACKS
        .iter()
        .filter(|it| *it != packs::MAIN)
        .flat_map(|pack| {
            let presets = Preset::ALL.into_iter().zip(pack.presets);
            presets.map(move |(preset, rule)| {
                (
                    crate::Policy::of_pack(pack, preset),
                    rule.shapes.iter().collect(),
                )
            })
        });
    main.into_iter().chain(others).collect()
}
