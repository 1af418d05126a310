//! The certificate. `certificate.json` is this, field for field.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use shellgate_carry::{Environment, Tree};

use super::steps::{COMPARISON, Step, WALK};
use crate::report::{JSON as REPORT, counted, json, replace};
use crate::template;

const FORMAT: u32 = 1;

const JSON: &str = "certificate.json";
const MARKDOWN: &str = "certificate.md";
pub(super) const FILES: [&str; 2] = [JSON, MARKDOWN];

#[derive(Serialize)]
pub(super) struct Certificate {
    format: u32,
    commit: String,
    /// The tag that it was compared with. Without one, that was `baseline`.
    previous_release: Option<String>,
    passed: Vec<&'static str>,
    /// What the steps passed with, and yet leave open.
    pub(super) caveats: Vec<String>,
    environment: Environment,
    comparison: Comparison,
    walk: Walk,
}

/// What the certificate repeats of the reports.
#[derive(Serialize, Deserialize)]
struct Comparison {
    counts: BTreeMap<String, u64>,
}

#[derive(Serialize, Deserialize)]
struct Walk {
    conclusion: String,
    walked_commit: Option<String>,
    carried_to: Option<String>,
    counts: BTreeMap<String, u64>,
}

impl Certificate {
    /// An exit code alone does not show that a report is whole, and of this commit.
    pub(super) fn new(
        tree: &Tree,
        previous_release: Option<String>,
        steps: &[Step],
        out: &Path,
    ) -> Result<Self> {
        let comparison: Comparison = report(&out.join(COMPARISON))?;
        ensure!(
            comparison.counts.get("executed") > Some(&0),
            "the comparison executed nothing"
        );
        let walk: Walk = report(&out.join(WALK))?;
        ensure!(
            walk.conclusion == "fixpoint",
            "the walk did not reach its fixpoint"
        );
        let stands_for = walk.carried_to.as_deref().or(walk.walked_commit.as_deref());
        ensure!(
            stands_for == Some(tree.commit()),
            "the walk is not of this commit"
        );

        Ok(Self {
            format: FORMAT,
            commit: tree.commit().to_owned(),
            previous_release,
            passed: steps.iter().map(|step| step.name).collect(),
            caveats: caveats(&comparison, &walk),
            environment: crate::environment::of(tree)?,
            comparison,
            walk,
        })
    }

    pub(super) fn write(&self, out: &Path) -> Result<()> {
        let view = json!({ "it": self, "comparison_folder": COMPARISON, "walk_folder": WALK });
        let source = include_str!("certificate.md.jinja");
        let page = template::markdown(&template::environment()?, source, &view)?;
        replace(out, MARKDOWN, &page)?;
        replace(out, JSON, &json(self)?)
    }
}

fn caveats(comparison: &Comparison, walk: &Walk) -> Vec<String> {
    let count =
        |counts: &BTreeMap<_, u64>, key: &str| counts.get(key).copied().filter(|it| *it > 0);
    let unvouched = count(&comparison.counts, "unvouched").map(|it| {
        let inputs = counted(it, "passed input");
        format!("No oracle could vouch for {inputs} of the comparison.")
    });
    let splits = count(&walk.counts, "splits").map(|it| {
        let splits = counted(it, "split signature");
        format!("The walk's fixpoint is weakened by {splits}, behind which a hole may hide.")
    });
    unvouched.into_iter().chain(splits).collect()
}

fn report<T: DeserializeOwned>(folder: &Path) -> Result<T> {
    let path = folder.join(REPORT);
    let read = || anyhow::Ok(serde_json::from_slice(&fs::read(&path)?)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}
