//! The allowed shapes: the only ways in which a command may mention a guarded program.
//!
//! Shapes only grant. Their order does not matter, and each can be removed alone. A shape vouches
//! for a mention in one place; text that flows on needs a shape again wherever it arrives.

#[cfg(feature = "lab")]
mod damage;
mod places;
mod programs;
mod spellings;

pub(crate) use spellings::Mention;

use crate::names::Names;
use crate::verdict::Request;

/// One way in which a mention of a guarded program is harmless.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub(crate) id: &'static str,
    pub(crate) reason: &'static str,
    pub(crate) matcher: Matcher,
    pub(crate) examples: &'static [Request<'static>],
    pub(crate) near_misses: &'static [Request<'static>],
}

impl Shape {
    /// A short name that stays the same between releases.
    #[must_use]
    pub fn id(&self) -> &str {
        self.id
    }

    /// What fits, and why that is harmless.
    #[must_use]
    pub fn reason(&self) -> &str {
        self.reason
    }

    /// Commands that pass thanks to this shape.
    pub fn examples(&self) -> impl Iterator<Item = Request<'_>> {
        self.examples.iter().copied()
    }

    /// Similar commands that are denied.
    pub fn near_misses(&self) -> impl Iterator<Item = Request<'_>> {
        self.near_misses.iter().copied()
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Matcher {
    /// The characters around the mention make it another word, wherever it stands.
    Spelling(fn(&Mention<'_>) -> bool),
    /// The mention stands in this part of the shell's own syntax.
    Place(Place),
    /// It is an argument or the input of one of these programs, which run neither. `gh:pr` names a
    /// subcommand.
    Operand(Names),
    Selector(Selector),
}

/// The mention picks what one of these tools works on: a path-like operand, or the value of one of
/// the `filters`. Such a tool runs the project's code, so it is otherwise an unknown program.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Selector {
    pub(crate) tools: Names,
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

pub(crate) fn all() -> impl Iterator<Item = &'static Shape> {
    [spellings::SHAPES, places::SHAPES, programs::SHAPES]
        .into_iter()
        .flatten()
}
