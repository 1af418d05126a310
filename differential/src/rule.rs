//! The rule as the command line states it, and the policy that holds our own gates to it.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde_json::json;
use shellgate::Policy;
use shellgate_cases::Pattern;
use tempfile::NamedTempFile;

pub(crate) const DEFAULT: &str = "never";

/// What a report calls the policy that was made from `--forbid`. No preset or file has this name.
pub(crate) const OF_PATTERNS: &str = "as forbidden";

/// Whether `--policy` takes this for a file, and not for a preset.
pub(crate) fn is_file(name: &str) -> bool {
    name.contains(['.', '/'])
}

pub(crate) struct Rule {
    /// The policy, as a report names it.
    pub(crate) name: String,
    /// A preset's name or an absolute path, as `--policy` takes it.
    pub(crate) choice: String,
    /// The text of the policy's file, if it has one.
    pub(crate) text: Option<String>,
    /// What `--forbid` names. If there is any, it is the whole rule for the oracles.
    pub(crate) patterns: Vec<Pattern>,
    _file: Option<NamedTempFile>,
}

impl Rule {
    /// Nothing of this machine but the named file counts, so that every shard has the same rule.
    pub(crate) fn open(name: &str) -> Result<Self> {
        let mut rule = Self {
            name: name.to_owned(),
            choice: name.to_owned(),
            text: None,
            patterns: Vec::new(),
            _file: None,
        };
        if is_file(name) {
            let text = fs::read_to_string(name).with_context(|| format!("cannot read {name}"))?;
            rule.text = Some(text);
            rule.choice = std::path::absolute(name)?.to_string_lossy().into_owned();
        }
        rule.policy()?;
        Ok(rule)
    }

    /// Without a policy, our gates get one that denies just the patterns.
    pub(crate) fn stated(policy: Option<&str>, patterns: &[Pattern]) -> Result<Self> {
        let mut rule = match (policy, patterns) {
            (Some(name), _) => Self::open(name)?,
            (None, []) => Self::open(DEFAULT)?,
            (None, _) => Self::denying(patterns)?,
        };
        rule.patterns = patterns.to_vec();
        Ok(rule)
    }

    /// It is loaded only for a gate of ours, as another hook may have a rule that ours cannot.
    fn denying(patterns: &[Pattern]) -> Result<Self> {
        let calls = patterns.iter().flat_map(Pattern::calls);
        let calls = calls.map(|words| words.join(" ")).collect_vec();
        let text = format!("preset = \"any\"\n[commands]\ndeny = {}\n", json!(calls));
        let mut file = NamedTempFile::with_suffix(".toml")?;
        file.write_all(text.as_bytes())?;
        Ok(Self {
            name: OF_PATTERNS.to_owned(),
            choice: file.path().to_string_lossy().into_owned(),
            text: Some(text),
            patterns: Vec::new(),
            _file: Some(file),
        })
    }

    pub(crate) fn policy(&self) -> Result<Policy> {
        let files = (self.text.iter()).map(|text| (self.choice.clone(), text.clone()));
        let policy = Policy::load(Some(&self.choice), &files.collect::<BTreeMap<_, _>>());
        match self.name.as_str() {
            OF_PATTERNS => {
                policy.context("our gate cannot deny these patterns; give it a --policy")
            }
            _ => Ok(policy?),
        }
    }
}
