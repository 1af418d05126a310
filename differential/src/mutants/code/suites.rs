//! Which tests a mutant meets, and in which order.

use serde::{Deserialize, Serialize};

use super::mutant::Mutant;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Mode {
    /// First the tests that are meant to catch the mutant, and the whole suite only if it survives.
    Targeted,
    WholeSuite,
}

/// Test binaries that are built and run together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Suite {
    /// The tests inside the library, among them the examples of the tables' rows.
    Unit,
    /// Commands with their verdicts.
    Cases,
    /// The `shellgate` command.
    Cli,
    Whole,
}

/// The first row whose prefix fits a mutant's file is its route. All end in the whole suite, so a
/// poor row costs time and never changes a result.
const ROUTES: &[(&str, &[Suite])] = {
    use Suite::{Cases, Cli, Unit, Whole};
    &[
        ("gate/src/bin/", &[Cli, Whole]),
        ("gate/src/analysis/", &[Cases, Unit, Whole]),
        ("gate/src/syntax/bash/", &[Cases, Unit, Whole]),
        ("gate/src/", &[Unit, Cases, Whole]),
    ]
};

impl Mode {
    /// The suites that the mutant meets until one catches it.
    pub(super) fn route(self, mutant: &Mutant) -> &'static [Suite] {
        ROUTES
            .iter()
            .find(|(prefix, _)| self == Self::Targeted && mutant.key.file.starts_with(prefix))
            .map_or(&[Suite::Whole], |(_, route)| route)
    }
}

impl Suite {
    pub(super) const ALL: [Self; 4] = [Self::Unit, Self::Cases, Self::Cli, Self::Whole];

    /// The arguments that make cargo build these binaries and no others.
    pub(super) fn targets(self) -> &'static [&'static str] {
        match self {
            Self::Unit => &["--lib"],
            Self::Cases => &["--test=corpus", "--test=verdicts"],
            Self::Cli => &["--test=cli"],
            Self::Whole => &["--tests"],
        }
    }

    /// Whether it holds the binary that nextest calls `id`.
    pub(super) fn holds(self, id: &str) -> bool {
        let target = id
            .split_once("::")
            .map_or_else(|| "--lib".to_owned(), |(_, name)| format!("--test={name}"));
        self == Self::Whole || self.targets().contains(&target.as_str())
    }
}
