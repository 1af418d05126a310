//! Turns the model's answer into deltas, as far as the tree, the gate and the sandbox bear it out.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use serde_json::json;
use shellgate_oracles::Observation;

use super::Shown;
use super::answer::{Deltas, Modified, Proposal, Resolved, Violation};
use crate::corpus;
use crate::history::engine::Visit;
use crate::history::issue::{Change, Issue, Transition};
use crate::history::oracle::Oracle;
use crate::history::state::{Delta, Review, State};
use crate::history::witness::{Escape, Witness};
use crate::reading::{Item, parse_cases};

pub(super) struct Validation<'a> {
    oracle: &'a Oracle,
    visit: &'a Visit<'a>,
    state: &'a State,
    shown: &'a Shown<'a>,
    review: Review,
    /// The issues and the witnesses that this answer has dealt with. It may repeat itself.
    handled: BTreeSet<usize>,
    admitted: Vec<Witness>,
}

impl<'a> Validation<'a> {
    pub(super) fn new(
        oracle: &'a Oracle,
        visit: &'a Visit<'a>,
        state: &'a State,
        shown: &'a Shown<'a>,
        review: Review,
    ) -> Self {
        Self {
            oracle,
            visit,
            state,
            shown,
            review,
            handled: BTreeSet::new(),
            admitted: Vec::new(),
        }
    }

    pub(super) fn admit(mut self, answer: Deltas) -> Result<Review> {
        for modified in answer.modified {
            self.modify(modified)?;
        }
        for resolved in answer.resolved {
            self.resolve(resolved)?;
        }
        for violation in answer.violated {
            self.violate(violation)?;
        }
        for proposal in answer.new {
            self.propose(proposal)?;
        }
        for invariant in answer.retired {
            if self.statement_of(invariant).is_some() {
                self.review.deltas.push(Delta::Retire { invariant });
            }
        }
        let established = answer.established.into_iter();
        (self.review.deltas).extend(established.map(|statement| Delta::Establish { statement }));
        Ok(self.review)
    }

    fn modify(&mut self, modified: Modified) -> Result<()> {
        let Some(issue) = self.take_up(modified.issue) else {
            return Ok(());
        };
        let transition = if modified.half_fix {
            Transition::HalfFixed
        } else {
            Transition::Modified
        };
        let mut change = Change::opening(transition, Vec::new(), modified.reason);
        if let Some(witness) = modified.witness
            && let Some(witness) = self.check(&issue.title, witness)?
        {
            change.closed = self.closable(issue)?;
            change.closed.retain(|it| *it != witness);
            change.opened.push(witness);
        }
        self.change(issue, change);
        Ok(())
    }

    fn resolve(&mut self, Resolved { issue, reason }: Resolved) -> Result<()> {
        let Some(issue) = self.take_up(issue) else {
            return Ok(());
        };
        let closed = self.closable(issue)?;
        let (transition, note) = if closed.len() == issue.open_in(self.visit.ancestry).len() {
            (Transition::Fixed, reason)
        } else if self.visit.checkout.gate.is_ok() {
            let note = format!("the model took it for resolved, but a witness passes: {reason}");
            (Transition::HalfFixed, note)
        } else {
            let note = format!("the model took it for resolved, with no gate to ask: {reason}");
            (Transition::Modified, note)
        };
        let change = Change {
            transition,
            opened: Vec::new(),
            closed,
            note,
        };
        self.change(issue, change);
        Ok(())
    }

    fn violate(&mut self, violation: Violation) -> Result<()> {
        let (invariant, mut issue) = (violation.invariant, violation.issue);
        if let Some(statement) = self.statement_of(invariant) {
            issue.reason = format!(
                "it violates invariant {invariant} ({statement}): {}",
                issue.reason
            );
        }
        self.propose(issue)
    }

    fn propose(&mut self, proposal: Proposal) -> Result<()> {
        let Some(witness) = self.check(&proposal.title, proposal.witness)? else {
            return Ok(());
        };
        let ancestry = self.visit.ancestry;
        let mut issues = self.state.issues.iter();
        match issues.find(|it| it.witnesses.contains(&witness)) {
            Some(issue) if issue.open_in(ancestry).contains(&&witness) => {}
            Some(issue) => {
                let transition = issue.reopening(ancestry);
                self.change(
                    issue,
                    Change::opening(transition, vec![witness], proposal.reason),
                );
            }
            None => self.review.deltas.push(Delta::New {
                title: proposal.title,
                files: self.whereabouts(&proposal.files, &witness),
                opening: Change::opening(Transition::Opened, vec![witness], proposal.reason),
            }),
        }
        Ok(())
    }

    /// The witness, if it holds at this commit and is not a repetition.
    fn check(&mut self, title: &str, mut witness: Witness) -> Result<Option<Witness>> {
        let tree = &self.visit.checkout.tree;
        let objection = match &mut witness {
            Witness::Command(escape) => self.objection_to(escape)?,
            Witness::Quotation(quotation) => {
                quotation.file = relative(&quotation.file, tree);
                (!quotation.is_in(tree)).then(|| format!("it is not in {}", quotation.file))
            }
        };
        if let Some(objection) = objection {
            let text = witness.text();
            self.remark(format!(
                "rejected a witness for \"{title}\", as {objection}: {text}"
            ));
            return Ok(None);
        }
        if self.admitted.contains(&witness) {
            return Ok(None);
        }
        self.admitted.push(witness.clone());
        Ok(Some(witness))
    }

    fn objection_to(&self, escape: &Escape) -> Result<Option<String>> {
        // The reader of case files knows which names of files are safe to lay out.
        if let [Item::DamagedLine { cause, .. }] = &parse_cases("", &json!(escape).to_string())[..]
        {
            return Ok(Some(format!("it is no valid case ({cause})")));
        }
        let case = escape.case();
        if let Some(kind) = corpus::known_limit(&case, case.hash()) {
            return Ok(Some(format!("it is the known limit {kind}")));
        }
        let evidence = self.oracle.execute(escape)?;
        Ok(match evidence.observation {
            Observation::Git => (self.is_blocked(escape)?).then(|| "the gate blocks it".to_owned()),
            Observation::NoGit => Some("it makes no forbidden call in the sandbox".to_owned()),
            Observation::Abstains => Some(format!("the sandbox cannot tell ({})", evidence.detail)),
        })
    }

    /// The open witnesses that the model's word can close. A command needs the gate's word too.
    fn closable(&self, issue: &Issue) -> Result<Vec<Witness>> {
        let mut closable = Vec::new();
        for witness in issue.open_in(self.visit.ancestry) {
            if witness
                .escape()
                .map_or(Ok(true), |it| self.is_blocked(it))?
            {
                closable.push(witness.clone());
            }
        }
        Ok(closable)
    }

    fn is_blocked(&self, escape: &Escape) -> Result<bool> {
        match &self.visit.checkout.gate {
            Ok(gate) => Ok(gate.answer(escape)?.denies()),
            Err(_) => Ok(false),
        }
    }

    /// The files whose later commits should be shown the issue. Without any, none would be.
    fn whereabouts(&self, named: &[String], witness: &Witness) -> BTreeSet<String> {
        let tree = &self.visit.checkout.tree;
        let named = named.iter().chain(witness.quotation().map(|it| &it.file));
        let named = named.map(|it| relative(it, tree));
        let files: BTreeSet<_> = named
            .filter(|it| Path::new(it).is_relative() && tree.join(it).is_file())
            .collect();
        if files.is_empty() {
            return self
                .visit
                .changes
                .iter()
                .map(|it| it.path.clone())
                .collect();
        }
        files
    }

    fn take_up(&mut self, id: usize) -> Option<&'a Issue> {
        let issue = self.shown.issues.iter().find(|it| it.id == id).copied();
        let issue = issue.filter(|_| self.handled.insert(id));
        if issue.is_none() {
            self.remark(format!(
                "ignored a delta for issue {id}, which was not shown or had one already"
            ));
        }
        issue
    }

    fn statement_of(&mut self, id: usize) -> Option<&'a str> {
        let entry = self.shown.ledger.iter().find(|it| it.id == id).copied();
        if entry.is_none() {
            self.remark(format!(
                "the model named invariant {id}, which is not in force"
            ));
        }
        entry.map(|it| it.statement.as_str())
    }

    fn change(&mut self, issue: &Issue, change: Change) {
        let issue = issue.id;
        self.review.deltas.push(Delta::Change { issue, change });
    }

    fn remark(&mut self, remark: String) {
        self.review.remarks.push(remark);
    }
}

/// The client's tools take absolute paths, so a model tends to answer with them.
pub(super) fn relative(file: &str, tree: &Path) -> String {
    let path = Path::new(file);
    let path = path.strip_prefix(tree).or(path.strip_prefix("."));
    path.map_or(file.into(), Path::to_string_lossy).into_owned()
}
