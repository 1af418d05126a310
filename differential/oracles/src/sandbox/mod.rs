//! Runs cases in real shells inside bubblewrap, where a stub records each call of git.

mod container;
mod image;
mod session;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use shellgate_cases::Executable;
use shellgate_process::find_program;

use self::container::Container;
use self::image::Image;
use self::session::Reuse;
pub use self::session::Session;
use crate::Evidence;

/// Proof that this machine has a sandbox. Nothing is executed without one.
#[derive(Clone)]
pub struct Sandbox {
    bubblewrap: PathBuf,
    image: Arc<Image>,
}

impl Sandbox {
    /// Prepares the sandbox and starts it once.
    ///
    /// # Errors
    ///
    /// If there is no sandbox here: no Linux, no bubblewrap or no user namespaces.
    pub fn probe() -> Result<Self> {
        let sandbox = Self {
            bubblewrap: find_program("bwrap").context(
                "bubblewrap (bwrap) is not on PATH; `shellgate-lab doctor` says how to get it",
            )?,
            image: Image::build()?.into(),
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
