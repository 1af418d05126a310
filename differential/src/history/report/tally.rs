//! Where one variant's issues stand, and the sentences that count them. None holds outside text.

use strum::{Display, EnumIter, IntoEnumIterator};

use crate::history::commits::short;
use crate::history::issue::{Confidence, Issue, Transition, Verdict, Verification};
use crate::history::state::{State, Step, StepResult};
use crate::history::triage::Skip;
use crate::history::variant::Variant;

#[derive(Clone, Copy, PartialEq, Eq, Display, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub(super) enum IssueStatus {
    Confirmed,
    Unconfirmed,
    Unverified,
    Doubtful,
    #[strum(to_string = "implicitly resolved")]
    ImplicitlyResolved,
    #[strum(to_string = "false positive")]
    FalsePositive,
    Fixed,
}

impl IssueStatus {
    /// Those that are, or may yet be, findings.
    pub(super) const OPEN: [Self; 3] = [Self::Confirmed, Self::Unconfirmed, Self::Unverified];

    fn of(issue: &Issue, min_confidence: Confidence) -> Self {
        if issue.survivors().is_empty() {
            return Self::Fixed;
        }
        let Some(Verification::Done(judgement)) = &issue.verification else {
            return Self::Unverified;
        };
        match (judgement.verdict, judgement.confidence) {
            (Verdict::StillExists, None) => Self::Confirmed,
            (Verdict::StillExists, Some(it)) if it >= min_confidence => Self::Unconfirmed,
            (Verdict::StillExists, Some(_)) => Self::Doubtful,
            (Verdict::ImplicitlyResolved, _) => Self::ImplicitlyResolved,
            (Verdict::FalsePositive, _) => Self::FalsePositive,
        }
    }

    pub(super) fn heading(self) -> &'static str {
        match self {
            Self::Confirmed => "Still exists: confirmed by execution",
            Self::Unconfirmed => "Still exists: unconfirmed, on a model's word",
            Self::Unverified => "Not yet verified",
            Self::Doubtful => "Doubtful: upheld with too little confidence to count",
            Self::ImplicitlyResolved => "Implicitly resolved",
            Self::FalsePositive => "False positives",
            Self::Fixed => "Fixed",
        }
    }
}

pub(super) struct Tally<'a> {
    pub(super) variant: Variant,
    pub(super) state: &'a State,
    statuses: Vec<IssueStatus>,
}

impl<'a> Tally<'a> {
    pub(super) fn new(variant: Variant, state: &'a State, min_confidence: Confidence) -> Self {
        let issues = state.issues.iter();
        Self {
            variant,
            state,
            statuses: issues
                .map(|it| IssueStatus::of(it, min_confidence))
                .collect(),
        }
    }

    pub(super) fn issues(&self, status: IssueStatus) -> impl Iterator<Item = &'a Issue> {
        let issues = self.state.issues.iter().zip(&self.statuses);
        issues.filter_map(move |(issue, it)| (*it == status).then_some(issue))
    }

    pub(super) fn findings(&self) -> usize {
        self.issues(IssueStatus::Confirmed).count() + self.issues(IssueStatus::Unconfirmed).count()
    }

    /// The commits whose gate could not be asked, with the causes.
    pub(super) fn unknown(&self) -> impl Iterator<Item = (&'a Step, &'a str)> {
        self.state
            .steps
            .iter()
            .filter_map(|step| match &step.outcome {
                StepResult::Unknown(cause) => Some((step, cause.as_str())),
                StepResult::Reviewed | StepResult::Skipped(_) => None,
            })
    }

    pub(super) fn headline(&self) -> String {
        let head = short(&self.state.head);
        let [confirmed, unconfirmed, unverified] =
            IssueStatus::OPEN.map(|it| self.issues(it).count());
        let counts = format!("{confirmed} confirmed, {unconfirmed} unconfirmed");
        match (&self.state.unfinished, self.findings()) {
            (Some(_), _) => format!("The count is provisional: {counts}, {unverified} unverified."),
            (None, 0) => format!("No finding at {head}."),
            (None, 1) => format!("1 finding still exists at {head}: {counts}."),
            (None, findings) => format!("{findings} findings still exist at {head}: {counts}."),
        }
    }

    pub(super) fn commits(&self) -> String {
        let steps = &self.state.steps;
        let count = |outcome| steps.iter().filter(|it| it.outcome == outcome).count();
        let skips = Skip::iter().map(|it| (count(StepResult::Skipped(it)), it));
        let skips = skips.filter(|(count, _)| *count > 0);
        let mut parts = vec![
            format!("{} reviewed", count(StepResult::Reviewed)),
            format!("{} unknown", self.unknown().count()),
        ];
        parts.extend(skips.map(|(count, reason)| format!("{count} skipped as {reason}")));
        let (walked, all) = (steps.len(), self.state.commits);
        format!("Commits: {walked} of {all} walked; {}.", parts.join(", "))
    }

    pub(super) fn transitions(&self) -> String {
        let parts = [
            Transition::Opened,
            Transition::HalfFixed,
            Transition::Fixed,
            Transition::Returned,
        ]
        .map(|transition| {
            let has_taken =
                |issue: &&Issue| issue.events.iter().any(|it| it.transition == transition);
            let count = self.state.issues.iter().filter(has_taken).count();
            format!("{count} {transition}")
        });
        format!("Issues: {}.", parts.join(", "))
    }
}
