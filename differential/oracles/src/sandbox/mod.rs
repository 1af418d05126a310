//! Runs cases in real shells inside bubblewrap, where a stub records each call of git.

mod container;
mod image;
mod session;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use shellgate_cases::Executable;
use shellgate_process::find_program;

use self::container::Container;
use self::image::Image;
use self::session::Reuse;
pub use self::session::Session;
use crate::{Evidence, Rule};

/// Proof that this machine has a sandbox. Nothing is executed without one.
#[derive(Clone)]
pub struct Sandbox {
    bubblewrap: PathBuf,
    image: Arc<Image>,
    /// The programs that only record their calls.
    pub(crate) stubs: BTreeSet<String>,
}

impl Sandbox {
    /// Prepares the sandbox and starts it once.
    ///
    /// # Errors
    ///
    /// If there is no sandbox here: no Linux, no bubblewrap or no user namespaces.
    pub fn probe() -> Result<Self> {
        Self::probe_for(&Rule::default())
    }

    /// Like [`Self::probe`], with a stub for each program of the rule as well as for git.
    ///
    /// # Errors
    ///
    /// As for [`Self::probe`], or if the sandbox itself needs one of those programs.
    pub fn probe_for(rule: &Rule) -> Result<Self> {
        let programs = rule.programs().chain([crate::names::GIT]);
        Self::with_stubs(programs.map(str::to_owned).collect())
    }

    /// A sandbox without stubs. A script reports by `/usr/local/lib/oracle/record.sh NAME WORDS…`.
    ///
    /// # Errors
    ///
    /// As for [`Self::probe`].
    pub fn with_real_git() -> Result<Self> {
        Self::with_stubs(BTreeSet::new())
    }

    fn with_stubs(stubs: BTreeSet<String>) -> Result<Self> {
        let sandbox = Self {
            bubblewrap: find_program("bwrap").context(
                "bubblewrap (bwrap) is not on PATH; `shellgate-lab doctor` says how to get it",
            )?,
            image: Image::build(&stubs)?.into(),
            stubs,
        };
        Container::start(&sandbox, &[]).context("bubblewrap cannot make a sandbox here")?;
        Ok(sandbox)
    }

    /// A fast way to run many cases. Make and use it on one thread: its sandboxes end with the
    /// thread that started them.
    #[must_use]
    pub fn session(&self) -> Session {
        Session::new(self, Reuse::WhileClean)
    }

    /// Like [`Session::run`], but each shell is a new process in a new sandbox.
    ///
    /// # Errors
    ///
    /// As for [`Session::run`].
    pub fn confirm(&self, case: Executable<'_>) -> Result<Vec<Evidence>> {
        Session::new(self, Reuse::Never).run(case)
    }
}
