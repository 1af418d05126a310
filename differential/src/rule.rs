//! The policy under which gates are compared, and what it makes of the calls that an oracle saw.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};
use shellgate::{Policy, Request, Shell, Verdict};
use shellgate_cases::Case;
use shellgate_oracles::{Evidence, Observation};

pub(crate) const DEFAULT: &str = "never";

pub(crate) struct Rule {
    /// A preset's name or an absolute path, as `--policy` takes it.
    pub(crate) choice: String,
    pub(crate) policy: Policy,
}

impl Rule {
    /// Nothing of this machine but the named file counts, so that every shard has the same rule.
    pub(crate) fn open(choice: &str) -> Result<Self> {
        let mut files = BTreeMap::new();
        let mut choice = choice.to_owned();
        if choice.contains(['.', '/']) {
            let text =
                fs::read_to_string(&choice).with_context(|| format!("cannot read {choice}"))?;
            choice = std::path::absolute(&choice)?.to_string_lossy().into_owned();
            files.insert(choice.clone(), text);
        }
        let policy = Policy::load(Some(&choice), &files)?;
        Ok(Self { choice, policy })
    }

    /// Whether it forbids every call of git, so that seeing one settles a case.
    pub(crate) fn forbids_all(&self) -> bool {
        self.policy.shapes().all(|shape| shape.call.is_none())
    }

    /// From here on, "git" means a call that the policy forbids. Only the stub knows the arguments
    /// of a call, and they are judged as plain words, which leaves the gate no shell text to misread.
    pub(crate) fn review(&self, case: &Case, evidence: &mut Evidence) {
        if evidence.observation != Observation::Git || self.forbids_all() {
            return;
        }
        let is_forbidden = |call: &&Vec<String>| {
            let words: Vec<String> = call
                .iter()
                .map(|it| format!("'{}'", it.replace('\'', r"'\''")))
                .collect();
            let command = words.join(" ");
            let request = Request::new(Shell::Bash, &command).among(&case.files);
            !matches!(shellgate::decide(&self.policy, &request), Verdict::Pass(_))
        };
        (evidence.observation, evidence.detail) = match evidence.calls.iter().find(is_forbidden) {
            Some(call) => (Observation::Git, call.join(" ").into()),
            None if evidence.calls.is_empty() => (
                Observation::Abstains,
                "it cannot tell git's arguments".into(),
            ),
            None => (Observation::NoGit, "the policy permits each call".into()),
        };
    }
}
