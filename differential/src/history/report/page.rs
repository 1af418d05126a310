//! One variant's findings in Markdown, each with its witness, its evidence and its lineage.

use std::collections::BTreeSet;

use shellgate_cases::Shell;

use super::tally::{IssueStatus, Tally};
use crate::history::commits::short;
use crate::history::issue::{Event, Issue, Judgement, Transition, Verdict, Verification};
use crate::history::state::{Invariant, State, StepResult};
use crate::history::triage::Skip;
use crate::history::witness::Witness;
use crate::markdown::{code, document, fenced, list};
use crate::report::printable;

/// How many commands are shown of those that an event opens or closes, and of those still open.
const EXAMPLES: usize = 3;
const SURVIVORS: usize = 12;

const MAX_BLOCK_LINES: usize = 40;

pub(super) struct Page<'a> {
    tally: &'a Tally<'a>,
    state: &'a State,
    /// The level of its first heading.
    level: usize,
    blocks: Vec<String>,
}

impl<'a> Page<'a> {
    pub(super) fn new(tally: &'a Tally<'a>, level: usize) -> Self {
        Self {
            tally,
            state: tally.state,
            level,
            blocks: Vec::new(),
        }
    }

    pub(super) fn render(mut self) -> String {
        let Self { tally, state, .. } = self;
        let variant = tally.variant;
        self.heading(0, &format!("{}: {}", variant.name(), variant.purpose()));
        self.blocks.push(format!("**{}**", tally.headline()));
        let reason = state.unfinished.iter();
        (self.blocks).extend(reason.map(|it| format!("Unfinished: {}", code(it))));
        self.blocks
            .push(list([tally.commits(), tally.transitions()]));

        for status in IssueStatus::ALL {
            if tally.issues(status).next().is_some() {
                self.heading(1, status.heading());
            }
            tally.issues(status).for_each(|issue| self.issue(issue));
        }

        let unknown = tally.unknown();
        let unknown = unknown.map(|(step, cause)| self.about(&step.commit, cause));
        self.appendix("Unknown commits", unknown.collect());
        let remarks = state.steps.iter().flat_map(|step| {
            let remarks = step.remarks.iter();
            remarks.map(|remark| self.about(&step.commit, remark))
        });
        self.appendix("Remarks", remarks.collect());
        self.appendix("Ledger", state.ledger.iter().map(invariant).collect());
        let settings = state.settings.iter();
        let settings = settings.map(|(name, value)| format!("{}: {}", code(name), code(value)));
        self.appendix("Settings", settings.collect());
        document(&self.blocks)
    }

    fn issue(&mut self, issue: &Issue) {
        self.heading(2, &format!("Issue {}: {}", issue.id, code(&issue.title)));
        let survivors = issue.survivors();
        let (proof, evidence) = match &issue.verification {
            Some(Verification::Done(it)) => (it.witness.as_ref(), Some(evidence(it))),
            Some(Verification::Failed { cause }) => (
                None,
                Some(format!("The verification failed: {}", code(cause))),
            ),
            None => (None, None),
        };
        let chief = proof.or(survivors.first().copied());
        if let Some(witness) = chief.or(issue.witnesses.first()) {
            self.witness(witness);
        }
        self.blocks.extend(evidence);

        self.blocks.push("Lineage:".to_owned());
        let lineage = list(issue.events.iter().map(|it| self.event(issue, it)));
        self.blocks.push(lineage);
        if survivors.len() > 1 {
            self.blocks
                .push(format!("Still open, {}:", count_by_shell(&survivors)));
            self.blocks.push(list(examples(&survivors, SURVIVORS)));
        }
    }

    fn witness(&mut self, witness: &Witness) {
        match witness {
            Witness::Command(escape) => {
                self.blocks.push(format!("Witness, in {}:", escape.shell));
                (self.blocks).push(block(&escape.shell.to_string(), &escape.command));
                for (name, content) in &escape.files {
                    self.blocks.push(format!("With the file {}:", code(name)));
                    self.blocks.push(block("text", content.trim_end()));
                }
            }
            Witness::Quotation(quotation) => {
                let (symbol, file) = (code(&quotation.symbol), code(&quotation.file));
                self.blocks.push(format!("Witness, {symbol} in {file}:"));
                self.blocks.push(block("text", &quotation.text));
            }
        }
    }

    fn event(&self, issue: &Issue, event: &Event) -> String {
        let mut lines = vec![format!(
            "**{}** at {}",
            event.transition.name(),
            self.commit(&event.commit)
        )];
        if !event.note.is_empty() {
            lines.push(code(&event.note));
        }
        for (verb, places) in [("opens", &event.opened), ("closes", &event.closed)] {
            let witnesses = issue.witnesses_at(places);
            if issue.witnesses.len() > 1 && !witnesses.is_empty() {
                let examples = examples(&witnesses, EXAMPLES).join(", ");
                lines.push(format!("{verb} {}: {examples}", count_by_shell(&witnesses)));
            }
        }
        let unseen = self.unseen_before(&event.commit);
        if !unseen.is_empty() && event.transition != Transition::Modified {
            let unseen = unseen.join(", ");
            lines.push(format!(
                "or at a commit before it that is unknown or was not selected: {unseen}"
            ));
        }
        lines.join("\n  - ")
    }

    /// The commits since the last reviewed one that may have changed the gate.
    fn unseen_before(&self, commit: &str) -> Vec<&'a str> {
        let mut unseen = Vec::new();
        let mut frontier: BTreeSet<_> = self
            .state
            .step(commit)
            .iter()
            .flat_map(|it| &it.parents)
            .collect();
        for step in self.state.steps.iter().rev() {
            if frontier.contains(&step.commit) && step.outcome != StepResult::Reviewed {
                frontier.extend(&step.parents);
                if let StepResult::Unknown(_) | StepResult::Skipped(Skip::NotSelected) =
                    step.outcome
                {
                    unseen.push(short(&step.commit));
                }
            }
        }
        unseen
    }

    fn commit(&self, id: &str) -> String {
        let subject = self.state.step(id).map_or("", |step| &step.subject);
        format!("{} {}", short(id), code(subject))
    }

    fn about(&self, commit: &str, text: &str) -> String {
        format!("{}: {}", self.commit(commit), code(text))
    }

    fn appendix(&mut self, title: &str, items: Vec<String>) {
        if !items.is_empty() {
            self.heading(1, title);
            self.blocks.push(list(items));
        }
    }

    fn heading(&mut self, depth: usize, title: &str) {
        let marks = "#".repeat(self.level + depth);
        self.blocks.push(format!("{marks} {title}"));
    }
}

fn block(language: &str, text: &str) -> String {
    let mut lines: Vec<_> = text.split('\n').map(printable).collect();
    if lines.len() > MAX_BLOCK_LINES {
        lines.truncate(MAX_BLOCK_LINES);
        lines.push("⟨… the rest is in the state file⟩".to_owned());
    }
    fenced(language, &lines.join("\n"))
}

fn evidence(judgement: &Judgement) -> String {
    let verdict = match judgement.verdict {
        Verdict::StillExists => "still_exists",
        Verdict::ImplicitlyResolved => "implicitly_resolved",
        Verdict::FalsePositive => "false_positive",
    };
    let source = match judgement.confidence {
        Some(confidence) => format!(", says the model with {} confidence", confidence.name()),
        None => String::new(),
    };
    format!("At HEAD `{verdict}`{source}: {}", code(&judgement.evidence))
}

fn invariant(entry: &Invariant) -> String {
    let (statement, established) = (code(&entry.statement), short(&entry.established));
    let end = entry.retired.as_ref();
    let end = end.map_or("in force".to_owned(), |it| {
        format!("retired at {}", short(it))
    });
    format!(
        "Invariant {}, established at {established}, {end}: {statement}",
        entry.id
    )
}

/// How many there are of each kind, as in `3 bash + 1 powershell`.
fn count_by_shell(witnesses: &[&Witness]) -> String {
    let kinds = Shell::ALL.map(Some).into_iter().chain([None]);
    let parts = kinds.filter_map(|kind| {
        let is_of_kind = |it: &&&Witness| it.escape().map(|escape| escape.shell) == kind;
        let count = witnesses.iter().filter(is_of_kind).count();
        let name = kind.map_or("quoted".to_owned(), |shell| shell.to_string());
        (count > 0).then(|| format!("{count} {name}"))
    });
    parts.collect::<Vec<_>>().join(" + ")
}

/// At most `limit` of them, spread over the list so that each shell has its share.
fn examples(witnesses: &[&Witness], limit: usize) -> Vec<String> {
    let stride = witnesses.len().div_ceil(limit).max(1);
    let chosen = witnesses.iter().step_by(stride);
    let mut examples: Vec<_> = chosen.map(|it| code(it.text())).collect();
    if witnesses.len() > examples.len() {
        examples.push(format!("and {} more", witnesses.len() - examples.len()));
    }
    examples
}
