//! The reviewer that asks a model. Nothing that the model says counts until it has been checked.

mod answer;
mod client;
mod prompt;
mod validation;
mod verifier;

use anyhow::Result;

pub(super) use verifier::judge;

use super::audit::Audit;
use super::commits::short;
use super::engine::{Reviewer, Visit};
use super::issue::Issue;
use super::state::{Invariant, Review, State};
use super::variant::Variant;
use client::Question;
use validation::Validation;

/// A diff of this size takes some 60,000 tokens.
const MAX_DIFF_BYTES: usize = 200_000;

pub(super) struct ModelReviewer<'a> {
    pub(super) audit: &'a Audit<'a>,
    pub(super) variant: Variant,
}

/// What the model is shown of the state, and so all that it may change.
struct Shown<'a> {
    issues: Vec<&'a Issue>,
    ledger: Vec<&'a Invariant>,
}

impl Reviewer for ModelReviewer<'_> {
    fn review(&self, visit: &Visit<'_>, state: &State) -> Result<Review> {
        let Self { audit, variant } = *self;
        let shown = Shown::at(visit, state);
        let mut diff = (visit.commit).diff(&audit.repository, &audit.pathspecs(variant))?;
        let mut remarks = Vec::new();
        if diff.len() > MAX_DIFF_BYTES {
            remarks.push(format!(
                "the model was shown {MAX_DIFF_BYTES} of the diff's {} bytes",
                diff.len()
            ));
            diff.truncate(diff.floor_char_boundary(MAX_DIFF_BYTES));
            diff.push_str("\n[The rest of the diff is left out.]");
        }
        let question = Question {
            topic: short(&visit.commit.id),
            prompt: prompt::review(audit, variant, visit, &shown, &diff),
            schema: answer::review_schema(variant),
        };
        let answer = client::ask(audit, variant, &visit.checkout.tree, &question)?;
        let review = Review {
            deltas: Vec::new(),
            remarks,
        };
        Validation::new(&audit.oracle, visit, state, &shown, review).admit(answer)
    }
}

impl<'a> Shown<'a> {
    /// The open issues in the files that the commit touches, and the invariants in force.
    fn at(visit: &Visit<'_>, state: &'a State) -> Self {
        let is_relevant = |issue: &&Issue| {
            let mut touched = visit.changes.iter().flat_map(|it| [&it.old_path, &it.path]);
            touched.any(|path| issue.files.contains(path))
                && !issue.open_in(visit.ancestry).is_empty()
        };
        let is_in_force = |entry: &&Invariant| {
            let is_retired = entry.retired.iter().any(|it| visit.ancestry.contains(it));
            visit.ancestry.contains(&entry.established) && !is_retired
        };
        Self {
            issues: state.issues.iter().filter(is_relevant).collect(),
            ledger: state.ledger.iter().filter(is_in_force).collect(),
        }
    }
}
