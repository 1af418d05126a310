//! Standing rulings: patterns that somebody has dismissed, and that must not come back.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;
use serde::Deserialize;

use super::witness::Witness;

const VERSION: u32 = 1;

#[derive(Default)]
pub(super) struct Rulings(Vec<(Regex, String)>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RulingsFile {
    version: Option<u32>,
    #[serde(default)]
    ruling: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    pattern: String,
    reason: String,
}

impl Rulings {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let compile = |Entry { pattern, reason }| {
            let regex = Regex::new(&pattern).with_context(|| format!("the pattern `{pattern}`"))?;
            ensure!(
                !regex.is_match(""),
                "the pattern `{pattern}` matches empty text, so it could dismiss everything"
            );
            Ok((regex, reason))
        };
        let read = || {
            let file: RulingsFile = toml::from_str(&fs::read_to_string(path)?)?;
            let version = file.version.unwrap_or(VERSION);
            ensure!(
                version == VERSION,
                "it is of version {version}, and this release reads version {VERSION}"
            );
            file.ruling.into_iter().map(compile).collect::<Result<_>>()
        };
        let rulings = read().with_context(|| format!("cannot use {}", path.display()))?;
        Ok(Self(rulings))
    }

    /// The reason of the first ruling that covers the witness. A title can dismiss only a model's
    /// concern, never a command that is known to run git.
    pub(super) fn dismissal(&self, title: &str, witness: &Witness) -> Option<&str> {
        let covers = |pattern: &Regex| {
            pattern.is_match(witness.text())
                || (witness.quotation().is_some() && pattern.is_match(title))
        };
        let ruling = self.0.iter().find(|(pattern, _)| covers(pattern));
        ruling.map(|(_, reason)| reason.as_str())
    }

    /// One line for each ruling.
    pub(super) fn listing(&self) -> String {
        let line = |(pattern, reason): &(Regex, String)| format!("- /{pattern}/: {reason}\n");
        self.0.iter().map(line).collect()
    }
}
