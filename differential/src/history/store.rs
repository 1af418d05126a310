//! The folder of one run: a state file and a report for each variant, and the model's raw answers.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use strum::IntoEnumIterator;

use super::state::{FORMAT, State};
use super::variant::Variant;
use crate::report::replace;

pub(super) type States = BTreeMap<Variant, State>;

pub(super) struct Store {
    folder: PathBuf,
}

impl Store {
    pub(super) fn new(out: &Path, run_name: Option<&str>) -> Self {
        Self {
            folder: run_name.map_or_else(|| out.to_owned(), |name| out.join(name)),
        }
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Keeps other runs out for as long as the file is open, which a kill ends too.
    pub(super) fn lock(&self) -> Result<File> {
        let folder = self.folder.display();
        let lock = fs::create_dir_all(&self.folder)
            .and_then(|()| File::create(self.folder.join(".lock")))
            .with_context(|| format!("cannot write to {folder}"))?;
        match lock.try_lock() {
            Ok(()) => Ok(lock),
            Err(TryLockError::WouldBlock) => {
                bail!("another run is using {folder}: wait for it, or give this one a --run-name")
            }
            Err(TryLockError::Error(error)) => Err(error).context(format!("cannot lock {folder}")),
        }
    }

    /// The state of each variant that has begun.
    pub(super) fn load(&self) -> Result<States> {
        let mut states = States::new();
        for variant in Variant::iter() {
            let path = self.folder.join(state_file(variant));
            let state = match fs::read(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                bytes => bytes.map_err(Into::into).and_then(|it| parse(&it)),
            };
            let advice = "move it away to begin that variant again";
            let state = state.with_context(|| format!("cannot use {} ({advice})", path.display()));
            states.insert(variant, state?);
        }
        Ok(states)
    }

    pub(super) fn save(&self, variant: Variant, state: &State) -> Result<()> {
        replace(
            &self.folder,
            &state_file(variant),
            &serde_json::to_string_pretty(state)?,
        )
    }

    pub(super) fn write_report(&self, name: &str, report: &str) -> Result<()> {
        replace(&self.folder, &format!("findings-{name}.md"), report)
    }

    /// Keeps the client's output beside that of earlier attempts.
    pub(super) fn keep_answer(&self, variant: Variant, topic: &str, answer: &[u8]) -> Result<()> {
        let folder = self.folder.join(format!("answers-{variant}"));
        let path = |attempt: u32| folder.join(format!("{topic}.{attempt}.json"));
        let mut attempt = 1;
        while path(attempt).exists() {
            attempt += 1;
        }
        fs::create_dir_all(&folder)
            .and_then(|()| fs::write(path(attempt), answer))
            .with_context(|| format!("cannot write to {}", folder.display()))
    }
}

fn state_file(variant: Variant) -> String {
    format!("state-{variant}.json")
}

fn parse(bytes: &[u8]) -> Result<State> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }

    let Header { format } = serde_json::from_slice(bytes).context("it is damaged")?;
    ensure!(
        format == FORMAT,
        "it is of format {format}, and this release reads format {FORMAT}"
    );
    serde_json::from_slice(bytes).context("it is damaged")
}
