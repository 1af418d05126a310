//! Keeps account of a walk: where it is, the worst finding, and what became of each mention.

mod channels;
mod mentions;
mod widening;

use super::Limited;
use super::facts::Facts;
use super::script::Script;
use crate::budget::Budget;
use crate::cause::Cause;
use crate::programs::Argument;
use crate::rules::policy::Policy;
use crate::source::Location;
use crate::syntax::Call;
use crate::text::{Span, Text};
use crate::verdict::{Denial, Grant, Ground, Pass, Step, Unread, Verdict};
pub(super) use channels::{Channel, Flag};
pub(super) use mentions::has_substitution;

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
    /// The word at fault, and where it stands if the command computes it.
    pub(super) word: Option<Text>,
    pub(super) word_span: Option<Span>,
    /// The nearest call that passes, and the pattern that would allow this one.
    pub(super) nearest: Option<String>,
    pub(super) pattern: Option<String>,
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
    pub(super) policy: &'a Policy,
    pub(super) budget: &'a Budget,
    /// Whether a file on disk is being walked in which only calls count, and neither mentions nor
    /// doubts do. Channels and flags then stay empty.
    pub(super) is_lenient: bool,
    /// The innermost command being walked, at which findings point.
    pub(super) site: Span,
    /// The file on disk that is being walked, unless it is the command itself.
    pub(super) script: Option<Script>,
    channels: Facts<Channel, Text>,
    flags: Facts<Flag, ()>,
    /// The live mention in each written file that nothing runs unless it is told the name.
    prose: Facts<String, Text>,
    grants: Vec<(Span, &'a str)>,
    pub(super) worst: Option<Finding>,
    /// Whether a finding made the walk pass over some of the text.
    has_gaps: bool,
    pub(super) runs_trusted: bool,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(policy: &'a Policy, budget: &'a Budget, is_lenient: bool) -> Self {
        Self {
            policy,
            budget,
            is_lenient,
            site: Span::default(),
            script: None,
            channels: Facts::default(),
            flags: Facts::default(),
            prose: Facts::default(),
            grants: Vec::new(),
            worst: None,
            has_gaps: false,
            runs_trusted: false,
        }
    }

    pub(super) fn settle(&mut self) -> bool {
        self.channels.settle() & self.flags.settle() & self.prose.settle()
    }

    /// Forgets all but the facts, for another walk.
    pub(super) fn restart(&mut self) {
        self.grants.clear();
        (self.worst, self.has_gaps) = (None, false);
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
            word: None,
            word_span: None,
            nearest: None,
            pattern: None,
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

    pub(super) fn opaque(&mut self, cause: Cause) {
        self.opaque_at(self.site, cause);
    }

    /// For what is too common to refuse outright, and cannot run a name that is spelled nowhere
    /// unless the command goes to the trouble of computing it.
    pub(super) fn opaque_if_mentioned(&mut self, cause: Cause) {
        if self.is_on(Channel::Ambient) {
            self.opaque(cause);
        }
    }

    pub(super) fn opaque_at(&mut self, span: Span, cause: Cause) {
        self.find(Ground::Opaque, span, cause);
    }

    /// The places in files that lead to the present one, and that one.
    pub(super) fn chain(&self) -> Vec<Location> {
        self.script
            .iter()
            .flat_map(|it| it.chain_to(self.site))
            .collect()
    }

    pub(super) fn locate_finding(&mut self) {
        if let Some((finding, script)) = self.worst.as_mut().zip(self.script.as_ref())
            && finding.chain.is_empty()
        {
            finding.chain = script.chain_to(finding.span);
        }
    }

    /// The first finding of the highest rank is the one that the agent hears of.
    pub(super) fn record(&mut self, finding: Finding) {
        if self.is_lenient && !matches!(finding.ground, Ground::Runs | Ground::Input) {
            return;
        }
        let is_here = finding.file.is_none() && finding.chain.is_empty();
        self.has_gaps |=
            is_here && finding.ground != Ground::Protected && finding.cause != Cause::AskedCall;
        if self.would_report(&finding) {
            self.worst = Some(finding);
        }
    }

    pub(super) fn would_report(&self, finding: &Finding) -> bool {
        self.worst
            .as_ref()
            .is_none_or(|worst| finding.rank() > worst.rank())
    }

    /// If the word at fault is a computed one of this call, notes where it was written.
    pub(super) fn place_word(&mut self, call: &Call, arguments: &[Argument]) {
        if let Some(finding) = self
            .worst
            .as_mut()
            .filter(|it| it.span == call.span && it.word_span.is_none())
            && let Some(word) = finding.word.as_ref().filter(|it| !it.is_known())
            && self.script.is_none()
            && arguments.len() == call.word_spans.len()
        {
            let is_it = |it: &Text| it == word && it.span() == word.span();
            let at = arguments.iter().position(|it| it.words.iter().any(is_it));
            finding.word_span = at.and_then(|at| call.word_spans.get(at).copied());
        }
    }

    /// Whether no further finding could change the verdict.
    pub(super) fn is_decided(&self) -> bool {
        self.worst
            .as_ref()
            .is_some_and(|it| it.ground == Ground::Runs && !it.asks)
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
                file: it.file.path.to_string(),
                line: it.line(),
            };
            let mut chain: Vec<Step> = finding.chain.iter().map(step).collect();
            chain.dedup();
            let written = finding.word_span.and_then(|it| raw.get(bytes(it)));
            let word = written
                .map(|it| Text::new(it, 0))
                .or(finding.word)
                .unwrap_or_default();
            return Ok(verdict(Denial {
                ground: finding.ground,
                span: Some(bytes(finding.span)),
                cause: finding
                    .cause
                    .phrase(&finding.subject, word.filled("…").as_str()),
                nearest: finding.nearest,
                pattern: finding.pattern,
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
            runs_trusted: self.runs_trusted,
        }))
    }
}
