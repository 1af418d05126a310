//! Keeps account of a walk: the worst finding, and the shape that allowed each mention.

use std::ops::Range;

use super::Limited;
use crate::budget::{Budget, NODE_COST};
use crate::cause::Cause;
use crate::rules::policy::Policy;
use crate::rules::shapes::{Matcher, Mention};
use crate::source::Location;
use crate::text::{Span, Text};
use crate::verdict::{Denial, Grant, Ground, Pass, Step, Unread, Verdict};

/// A reason not to let the command pass.
#[derive(Clone, Debug)]
pub(super) struct Finding {
    pub(super) ground: Ground,
    pub(super) span: Span,
    pub(super) cause: Cause,
    /// What its wording speaks of: a guarded program, or a detail.
    pub(super) subject: String,
    /// The places in files that lead to the cause.
    pub(super) chain: Vec<Location>,
    /// The file in which the cause lies, if that is not the last of the chain.
    pub(super) file: Option<String>,
    /// The words of the call that is refused.
    pub(super) call: Option<String>,
    /// Whether the user may allow it.
    pub(super) asks: bool,
}

impl Finding {
    /// Any denial outranks a question, and then the more telling ground does.
    fn rank(&self) -> (bool, Option<usize>) {
        use Ground::{Input, Mention, Opaque, Protected, Runs};
        let grounds = [Mention, Opaque, Input, Protected, Runs];
        (!self.asks, grounds.iter().position(|it| *it == self.ground))
    }
}

pub(super) struct Ledger<'a> {
    policy: &'a Policy,
    budget: &'a Budget,
    /// Whether only calls count, and neither mentions nor doubts do.
    is_lenient: bool,
    grants: Vec<(Span, &'a str)>,
    pub(super) worst: Option<Finding>,
    /// Whether a finding made the walk pass over some of the text.
    has_gaps: bool,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(policy: &'a Policy, budget: &'a Budget, is_lenient: bool) -> Self {
        Self {
            policy,
            budget,
            is_lenient,
            grants: Vec::new(),
            worst: None,
            has_gaps: false,
        }
    }

    pub(super) fn finding(&self, ground: Ground, span: Span, cause: Cause) -> Finding {
        Finding {
            ground,
            span,
            cause,
            subject: String::new(),
            chain: Vec::new(),
            file: None,
            call: None,
            asks: self.policy.settings.asks.contains(&ground),
        }
    }

    /// A finding whose cause speaks of the guarded program in `name`.
    pub(super) fn finding_on(
        &self,
        name: &str,
        ground: Ground,
        span: Span,
        cause: Cause,
    ) -> Finding {
        Finding {
            subject: self.policy.guard.name_for(name).to_owned(),
            ..self.finding(ground, span, cause)
        }
    }

    pub(super) fn find(&mut self, ground: Ground, span: Span, cause: Cause) {
        self.record(self.finding(ground, span, cause));
    }

    /// The first finding of the highest rank is the one that the agent hears of.
    pub(super) fn record(&mut self, finding: Finding) {
        if self.is_lenient && !matches!(finding.ground, Ground::Runs | Ground::Input) {
            return;
        }
        let is_here = finding.file.is_none() && finding.chain.is_empty();
        self.has_gaps |= is_here && finding.ground != Ground::Protected;
        if self
            .worst
            .as_ref()
            .is_none_or(|worst| finding.rank() > worst.rank())
        {
            self.worst = Some(finding);
        }
    }

    /// Whether no further finding could change the verdict.
    pub(super) fn is_settled(&self) -> bool {
        self.worst
            .as_ref()
            .is_some_and(|it| it.ground == Ground::Runs && !it.asks)
    }

    fn mentions<'t>(&self, text: &'t str) -> impl Iterator<Item = Range<usize>> + use<'a, 't>
    where
        'a: 't,
    {
        self.policy
            .guard
            .mentions(if self.is_lenient { "" } else { text })
    }

    /// The first *live* mention in `text`: one that no spelling makes another word.
    pub(super) fn live_mention(&self, text: &Text) -> Limited<Option<Text>> {
        self.budget.spend(text.len())?;
        for at in self.mentions(text.as_str()) {
            if self.spelling(text, at.clone())?.is_none() {
                return Ok(Some(text.slice(at)));
            }
        }
        Ok(None)
    }

    /// Grants each mention in `text` by its spelling, or else by the shape with this id. Without a
    /// shape, a live mention is a finding with the given cause. Returns the first live mention.
    pub(super) fn account(
        &mut self,
        text: &Text,
        shape: Option<&'a str>,
        cause: Cause,
    ) -> Limited<Option<Text>> {
        self.budget.spend(text.len())?;
        let mut first_live = None;
        for at in self.mentions(text.as_str()) {
            let spelling = self.spelling(text, at.clone())?;
            if spelling.is_none() && first_live.is_none() {
                first_live = Some(text.slice(at.clone()));
            }
            self.settle(text, at, spelling.or(shape), cause);
        }
        Ok(first_live)
    }

    fn settle(&mut self, text: &Text, at: Range<usize>, shape: Option<&'a str>, cause: Cause) {
        let span = text.span_of(at.clone());
        if let Some(shape) = shape {
            return self.grants.push((span, shape));
        }
        let name = text.as_str().get(at).unwrap_or_default();
        self.record(self.finding_on(name, Ground::Mention, span, cause));
    }

    /// A live mention that appears only when a shell takes the quotes and escapes out of `text`.
    pub(super) fn disguised_mention(&self, text: &Text) -> Limited<Option<Text>> {
        let is_quoting = |character: char| matches!(character, '\'' | '"' | '\\' | '`' | '^');
        self.budget.spend(text.len())?;
        if self.is_lenient || !text.as_str().contains(is_quoting) {
            return Ok(None);
        }
        let bare = text.as_str().replace(is_quoting, "");
        if self.mentions(&bare).count() == self.mentions(text.as_str()).count() {
            return Ok(None);
        }
        self.budget
            .spend((text.len() - bare.len()) * size_of::<Text>())?;
        self.live_mention(&Text::join(&text.split(is_quoting), ""))
    }

    fn spelling(&self, text: &Text, at: Range<usize>) -> Limited<Option<&'a str>> {
        self.budget.spend(NODE_COST)?;
        let mention = Mention::new(&self.policy.guard, text.as_str(), at);
        let mut shapes = self.policy.shapes.iter();
        let shape =
            shapes.find(|it| matches!(it.matcher, Matcher::Spelling(fits) if fits(&mention)));
        Ok(shape.map(|shape| shape.id))
    }

    /// Scans the raw text once more without any parser, so that a mention which the walk never came
    /// across is a finding as well.
    pub(super) fn rescan(&mut self, source: &Text) -> Limited<()> {
        self.grants.sort_by_key(|(span, _)| span.start);
        let walked = self.grants.len();
        // What a finding hid from the walk belongs to that finding.
        let unseen = if self.has_gaps { "" } else { source.as_str() };
        for at in self.mentions(unseen) {
            let granted = self.grants.get(..walked).unwrap_or_default();
            if granted
                .binary_search_by_key(&at.start, |(span, _)| span.start)
                .is_err()
            {
                let spelling = self.spelling(source, at.clone())?;
                self.settle(source, at, spelling, Cause::StrayMention);
            }
        }
        Ok(())
    }

    pub(super) fn verdict(mut self, command: &Text, unread: Vec<Unread>) -> Limited<Verdict> {
        // Text that escapes or decoding produced has only approximate origins.
        let raw = command.as_str();
        let bytes =
            |span: Span| raw.floor_char_boundary(span.start)..raw.ceil_char_boundary(span.end);
        self.rescan(command)?;
        if let Some(finding) = self.worst.take() {
            let verdict = if finding.asks {
                Verdict::Ask
            } else {
                Verdict::Deny
            };
            let step = |it: &Location| Step {
                file: it.file.path.clone(),
                line: it.line(),
            };
            let mut chain: Vec<Step> = finding.chain.iter().map(step).collect();
            chain.dedup();
            return Ok(verdict(Denial {
                ground: finding.ground,
                span: Some(bytes(finding.span)),
                cause: finding.cause.phrase(&finding.subject),
                program: finding
                    .cause
                    .names_program()
                    .then_some(finding.subject.clone()),
                cause_id: finding.cause.id(),
                file: finding.file.or_else(|| Some(chain.last()?.file.clone())),
                call: finding.call,
                chain,
            }));
        }
        self.grants
            .sort_by_key(|&(span, shape)| (span.start, shape));
        self.grants
            .dedup_by_key(|&mut (span, shape)| (span.start, shape));
        let grants = self.grants.into_iter().map(|(span, shape)| Grant {
            span: bytes(span),
            shape: shape.to_owned(),
        });
        Ok(Verdict::Pass(Pass {
            grants: grants.collect(),
            unread,
        }))
    }
}
