//! The part of a tree that an audit looks at, as pathspecs for git. No pathspec means all of it.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::gates::Repository;

/// A grammar is a dependency, so a new version of one can open a hole.
#[rustfmt::skip]
const DEPENDENCY_FILES: [&str; 16] = [
    "Cargo.toml", "Cargo.lock", "package.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock",
    "bun.lock", "pyproject.toml", "requirements*.txt", "poetry.lock", "uv.lock", "go.mod", "go.sum",
    "Gemfile", "Gemfile.lock", ".gitmodules",
];

const TEST_FILES: [&str; 4] = ["*test*", "*spec*", "*corpus*", "*fixture*"];

pub(super) struct Scope {
    /// The gate's paths, and the dependency files in the folders above them.
    pub(super) gate: Vec<String>,
}

impl Scope {
    pub(super) fn new(repository: &Repository, head: &str, paths: &[&str]) -> Result<Self> {
        let mut gate = Vec::new();
        for path in paths {
            ensure!(
                Path::new(path).is_relative(),
                "the scope `{path}` must be a path from the top of the tree"
            );
            // A misspelt path would skip every commit, and so look clean.
            let latest = repository.ask(&["rev-list", "-1", "--full-history", head, "--", path]);
            ensure!(
                !latest
                    .with_context(|| format!("cannot use the scope `{path}`"))?
                    .is_empty(),
                "no commit touches the scope `{path}`: give --hook and --scope for this repository"
            );
            gate.push((*path).to_owned());
            for folder in Path::new(path).ancestors().skip(1) {
                let pathspec = |name| format!(":(glob){}", folder.join(name).display());
                gate.extend(DEPENDENCY_FILES.map(pathspec));
            }
        }
        Ok(Self { gate })
    }

    /// Tests often lie apart from the code that they test.
    pub(super) fn with_tests(&self) -> Vec<String> {
        if self.gate.is_empty() {
            return Vec::new();
        }
        [self.gate.clone(), Self::tests()].concat()
    }

    pub(super) fn tests() -> Vec<String> {
        TEST_FILES.map(|it| format!(":(icase){it}")).into()
    }
}
