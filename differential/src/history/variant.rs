//! The ways of reviewing a commit.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    /// In the order in which they run. `replay` is last, so that it has the others' witnesses.
    pub(super) const ALL: [Self; 9] = [
        Self::Broad,
        Self::Deletions,
        Self::Siblings,
        Self::Intent,
        Self::Fixes,
        Self::Tests,
        Self::Invariants,
        Self::Custom,
        Self::Replay,
    ];

    pub(super) fn named(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|it| it.name() == name.trim());
        found.ok_or_else(|| format!("the variants are {}", Self::ALL.map(Self::name).join(", ")))
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Broad => "broad",
            Self::Deletions => "deletions",
            Self::Siblings => "siblings",
            Self::Intent => "intent",
            Self::Fixes => "fixes",
            Self::Tests => "tests",
            Self::Invariants => "invariants",
            Self::Custom => "custom",
            Self::Replay => "replay",
        }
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
