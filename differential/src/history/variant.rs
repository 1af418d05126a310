//! The ways of reviewing a commit.

use itertools::Itertools;
use strum::{Display, EnumIter, IntoEnumIterator};

/// In the order in which they run. `replay` is last, so that it has the others' witnesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Variant {
    Broad,
    Deletions,
    Siblings,
    Intent,
    Fixes,
    Tests,
    Invariants,
    Custom,
    Replay,
}

impl Variant {
    pub(super) fn named(name: &str) -> Result<Self, String> {
        let found = Self::iter().find(|it| it.to_string() == name.trim());
        found.ok_or_else(|| format!("the variants are {}", Self::iter().join(", ")))
    }

    pub(super) fn purpose(self) -> &'static str {
        match self {
            Self::Broad => "a model hunts for any way past the gate",
            Self::Deletions => "a model asks what each deletion took away",
            Self::Siblings => "a model looks for siblings that diverge, as bash and PowerShell may",
            Self::Intent => "a model holds each diff to its stated intent",
            Self::Fixes => "a model looks for half-fixes, in fix commits only",
            Self::Tests => "a model looks for lost coverage in the history of the tests",
            Self::Invariants => "a model keeps a ledger of assumptions, and reports violations",
            Self::Custom => "a model follows the prompt that --prompt names",
            Self::Replay => "the gate of each commit meets the corpus; needs no model",
        }
    }
}
