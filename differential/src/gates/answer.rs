//! What a gate says about a case.

use serde::{Deserialize, Serialize};

/// A pass, a denial or a failure.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub enum Answer {
    /// The command may run.
    Pass {
        /// The shapes that allowed its mentions, if the gate names any.
        shapes: Vec<String>,
    },
    /// It is blocked.
    Deny {
        /// The kind of reason.
        ground: String,
        /// The reason, for people.
        cause: String,
    },
    /// It crashed, hung or talked nonsense, after which a host runs the command.
    Failed {
        /// What it did.
        cause: String,
    },
}

impl Answer {
    /// A pass that names each of `shapes` once, in their order.
    pub(crate) fn passed_by(shapes: impl Iterator<Item = String>) -> Self {
        let mut distinct = Vec::new();
        for shape in shapes {
            if !distinct.contains(&shape) {
                distinct.push(shape);
            }
        }
        Self::Pass { shapes: distinct }
    }

    pub(crate) fn failed(cause: &str) -> Self {
        Self::Failed {
            cause: cause.to_owned(),
        }
    }

    /// The shape that allowed the first mention, the ground of a denial or the cause of a failure.
    #[must_use]
    pub fn label(&self) -> &str {
        match self {
            Self::Pass { shapes } => shapes.first().map_or("no shape", String::as_str),
            Self::Deny { ground, .. } => ground,
            Self::Failed { cause } => cause,
        }
    }

    /// Whether a host would block the command.
    #[must_use]
    pub fn denies(&self) -> bool {
        matches!(self, Self::Deny { .. })
    }
}
