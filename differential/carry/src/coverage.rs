//! What a run executed, and the rule for carrying it forward. `coverage.json` is this.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::functions;
use crate::tree::{Change, Tree};

pub(crate) const FORMAT: u32 = 1;

/// Files and folders that steer a build from wherever they are, though cargo does not list them.
const STEERING: [&str; 7] = [
    ".cargo",
    ".gitattributes",
    "Cargo.lock",
    "Cargo.toml",
    "build.rs",
    "rust-toolchain",
    "rust-toolchain.toml",
];

/// The versions of all outside the tree that a run depends on, by name.
pub type Environment = BTreeMap<String, String>;

/// What a run of one commit was built from, and what it executed.
#[derive(Serialize, Deserialize)]
pub struct Coverage {
    pub(crate) format: u32,
    pub(crate) commit: String,
    pub(crate) environment: Environment,
    /// Files and folders, from the top of the tree.
    pub(crate) inputs: BTreeSet<PathBuf>,
    pub(crate) lines: BTreeMap<PathBuf, Lines>,
}

/// The lines of one file that have a counter.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Lines {
    pub(crate) ran: BTreeSet<usize>,
    pub(crate) idle: BTreeSet<usize>,
}

impl Lines {
    /// Lines with no counter at all may have been evaluated by the compiler.
    fn never_ran(&self, lines: RangeInclusive<usize>) -> bool {
        self.idle.range(lines.clone()).next().is_some() && self.ran.range(lines).next().is_none()
    }
}

impl Coverage {
    /// The commit that ran.
    #[must_use]
    pub fn commit(&self) -> &str {
        &self.commit
    }

    /// Treats the code in these files and folders as having run, though no counter saw it.
    #[must_use]
    pub fn with_unseen(mut self, paths: &[&str]) -> Self {
        self.lines
            .retain(|file, _| !paths.iter().any(|it| file.starts_with(it)));
        self
    }

    /// Succeeds if the run would have been the same in `tree`.
    ///
    /// # Errors
    ///
    /// Names the first change that the run might have seen.
    pub fn ensure_holds_for(&self, tree: &Tree, environment: &Environment) -> Result<()> {
        ensure!(
            self.format <= FORMAT,
            "the coverage is from a later release"
        );
        for name in self.environment.keys().chain(environment.keys()) {
            let is_same = self.environment.get(name) == environment.get(name);
            ensure!(is_same, "{name} is not the same as it was");
        }
        for change in tree.changes_since(&self.commit)? {
            let unseen = self.ensure_unseen(tree, &change);
            unseen.with_context(|| format!("{} has changed", change.path))?;
        }
        Ok(())
    }

    fn ensure_unseen(&self, tree: &Tree, change: &Change) -> Result<()> {
        // An input is known by its real path, which does not show the links that led to it.
        ensure!(!change.is_link, "it is a link");
        let path = Path::new(&change.path);
        let steers = path
            .iter()
            .any(|part| STEERING.iter().any(|it| part == *it));
        ensure!(!steers, "it steers the build");
        if !self.inputs.iter().any(|input| path.starts_with(input)) {
            return Ok(());
        }
        let lines = self.lines.get(path).filter(|_| change.is_edit);
        let lines = lines.context("it is an input of the build")?;
        let old = tree.text_at(&self.commit, &change.path)?;
        let new = tree.text_at(tree.commit(), &change.path)?;
        for function in functions::edited(&old, &new)? {
            ensure!(
                lines.never_ran(function.lines),
                "`{}` may have run",
                function.name
            );
        }
        Ok(())
    }
}
