//! Takes an earlier run's report out of `--out`, where it would pass for that of a run that fails.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::files::{HTML, JSON, MARKDOWN};

/// Holds the earlier `report.json`, which may have taken hours, until there is a new one.
pub(crate) const EARLIER: &str = "report.earlier.json";

/// What tells the lab's reports from other JSON.
#[derive(Deserialize)]
struct Outline {
    #[serde(rename = "format")]
    _format: u32,
    /// A comparison has the one, and a walk the other.
    #[serde(rename = "run", alias = "seeds")]
    _subject: IgnoredAny,
    shard: Option<IgnoredAny>,
}

/// Files of the same names that the lab did not write stay. So does a shard if `spares_shard`,
/// which is never called safe.
pub(crate) fn withdraw(folder: &Path, spares_shard: bool) -> Result<()> {
    let read = |name| serde_json::from_slice::<Outline>(&fs::read(folder.join(name)).ok()?).ok();
    let report = read(JSON);
    if spares_shard && report.as_ref().is_some_and(|it| it.shard.is_some()) {
        return Ok(());
    }
    let withdraw = || {
        for page in [MARKDOWN, HTML].map(|it| folder.join(it)) {
            if report.is_some() || is_called_safe(&page) {
                remove(&page)?;
            }
        }
        match report {
            Some(_) => fs::rename(folder.join(JSON), folder.join(EARLIER)),
            None => Ok(()),
        }
    };
    withdraw().with_context(|| format!("cannot write to {}", folder.display()))
}

/// A page may have outlived its `report.json`.
fn is_called_safe(page: &Path) -> bool {
    fs::read_to_string(page).is_ok_and(|it| it.contains("Safe to release: no regression"))
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}
