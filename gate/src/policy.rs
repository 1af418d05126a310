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

    /// The policy without the launcher rows that have this name, or `None` if none has.
    #[cfg(feature = "lab")]
    #[doc(hidden)]
    #[must_use]
    pub fn without_launcher(mut self, name: &str) -> Option<Self> {
        let rows = self.launchers.len();
        self.launchers
            .retain(|launcher| !launcher.names.contains(name));
        (self.launchers.len() < rows).then_some(self)
    }

    /// The shapes in which a command may mention a guarded program.
    pub fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.shapes.iter().copied()
    }
}
