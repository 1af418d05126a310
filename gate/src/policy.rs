//! The rule that the gate enforces.

use crate::launchers::{self, Launcher};
use crate::shapes::{self, Shape};

/// A rule, with the tables that the gate needs to apply it.
#[derive(Clone, Debug)]
pub struct Policy {
    pub(crate) shapes: Vec<&'static Shape>,
    pub(crate) launchers: Vec<&'static Launcher>,
}

impl Policy {
    /// The preset `never`: no git at all.
    #[must_use]
    pub fn never() -> Self {
        Self {
            shapes: shapes::all().collect(),
            launchers: launchers::all().collect(),
        }
    }

    /// The shapes in which a command may mention a guarded program.
    pub fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.shapes.iter().copied()
    }
}
