//! Takes one variant from the first commit to HEAD, and saves its state after each.

use std::collections::HashSet;
use std::num::NonZeroUsize;

use anyhow::{Context, Result, bail};

use super::audit::{Audit, fingerprint};
use super::checkout::Checkout;
use super::commits::{Ancestry, Commit, FileChange, short};
use super::state::{Review, State, Step, StepResult};
use super::triage::{Skip, Triage};
use super::variant::Variant;
use super::verify;
use crate::progress::say;

pub(super) trait Reviewer {
    /// After an error the commit counts as not yet reviewed.
    fn review(&self, visit: &Visit<'_>, state: &State) -> Result<Review>;
}

/// All that a reviewer gets of a commit.
pub(super) struct Visit<'a> {
    pub(super) commit: &'a Commit,
    pub(super) ancestry: &'a Ancestry,
    pub(super) changes: &'a [FileChange],
    pub(super) checkout: &'a Checkout,
}

pub(super) struct Engine<'a> {
    pub(super) audit: &'a Audit<'a>,
    pub(super) variant: Variant,
    pub(super) reviewer: &'a dyn Reviewer,
    pub(super) state: &'a mut State,
}

impl Engine<'_> {
    /// What stops the variant is noted in its state. An error means that even that was not saved.
    pub(super) fn run(mut self) -> Result<()> {
        let rulings = fingerprint(&self.audit.rulings.listing());
        if (&self.state.head, &self.state.rulings) != (&self.audit.head, &rulings) {
            for issue in &mut self.state.issues {
                issue.verification = None;
            }
        } else if self.state.unfinished.is_none() {
            say(&format!("{}: already finished", self.variant));
            return Ok(());
        }
        self.forget_unknown_end();
        self.state.rulings = rulings;
        self.state.head.clone_from(&self.audit.head);
        self.state.commits = self.audit.commits.len();
        self.state.unfinished = Some("it is still running, or was interrupted".to_owned());
        self.save()?;

        let result = self.walk();
        let result = result.and_then(|()| verify::survivors(self.audit, self.variant, self.state));
        self.state.unfinished = result.err().map(|error| format!("{error:#}"));
        self.save()
    }

    /// If a replay ended in commits that did not build, a compiler may have been missing. They have
    /// left no events, so they can be tried again.
    fn forget_unknown_end(&mut self) {
        let steps = &mut self.state.steps;
        let last = steps.last().map(|it| &it.outcome);
        let ends_unknown = matches!(last, Some(StepResult::Unknown(_)));
        if self.variant == Variant::Replay && ends_unknown && steps.len() == self.state.commits {
            while steps
                .pop_if(|it| it.outcome != StepResult::Reviewed)
                .is_some()
            {}
        }
    }

    fn walk(&mut self) -> Result<()> {
        let audit = self.audit;
        let pathspecs = audit.pathspecs(self.variant);
        let triage = Triage {
            repository: &audit.repository,
            variant: self.variant,
            pathspecs: &pathspecs,
            grep: audit.options.grep.as_ref(),
        };
        let limit = audit.options.max_commits.map(NonZeroUsize::get);
        let mut reviews = 0;
        let done: HashSet<_> = self
            .state
            .steps
            .iter()
            .map(|it| it.commit.clone())
            .collect();
        for commit in audit.commits.iter().filter(|it| !done.contains(&it.id)) {
            let changes = commit.changes(&audit.repository, &pathspecs)?;
            let skip = triage.skip(commit, &changes)?;
            if skip.is_none() {
                if limit == Some(reviews) {
                    bail!("--max-commits stopped it before {}", short(&commit.id));
                }
                reviews += 1;
            }
            let (outcome, review) = (self.visit(commit, &changes, skip))
                .with_context(|| format!("cannot review {}", short(&commit.id)))?;
            self.record(commit, &changes, outcome, review)?;
        }
        Ok(())
    }

    fn visit(
        &self,
        commit: &Commit,
        changes: &[FileChange],
        skip: Option<Skip>,
    ) -> Result<(StepResult, Review)> {
        // A replay tries HEAD in any case, so that no skipped commit can hide a hole for good.
        let is_due = self.variant == Variant::Replay && commit.id == self.audit.head;
        if let Some(skip) = skip.filter(|_| !is_due) {
            return Ok((StepResult::Skipped(skip), Review::default()));
        }
        let visit = Visit {
            commit,
            ancestry: &commit.ancestry(&self.audit.repository)?,
            changes,
            checkout: &*self.audit.check_out(&commit.id)?,
        };
        let review = self.reviewer.review(&visit, self.state)?;
        Ok(match (&visit.checkout.gate, skip) {
            (Err(cause), _) => (StepResult::Unknown(cause.clone()), review),
            (Ok(_), Some(skip)) if review.deltas.is_empty() => {
                (StepResult::Skipped(skip), Review::default())
            }
            (Ok(_), _) => (StepResult::Reviewed, review),
        })
    }

    fn record(
        &mut self,
        commit: &Commit,
        changes: &[FileChange],
        outcome: StepResult,
        review: Review,
    ) -> Result<()> {
        let news = match &outcome {
            StepResult::Reviewed if review.deltas.is_empty() => "no change",
            StepResult::Reviewed => "changes",
            StepResult::Skipped(skip) => &skip.to_string(),
            StepResult::Unknown(_) => "unknown",
        };
        for change in changes {
            self.state.follow_rename(&change.old_path, &change.path);
        }
        for delta in review.deltas {
            self.state.apply(&commit.id, delta);
        }
        self.state.steps.push(Step {
            commit: commit.id.clone(),
            parents: commit.parents.clone(),
            subject: commit.subject().to_owned(),
            outcome,
            remarks: review.remarks,
        });
        self.save()?;
        say(&format!(
            "{} [{}/{}] {} {news:<13}  {:.72}",
            self.variant,
            self.state.steps.len(),
            self.state.commits,
            short(&commit.id),
            commit.subject(),
        ));
        Ok(())
    }

    fn save(&self) -> Result<()> {
        self.audit.store.save(self.variant, self.state)
    }
}
