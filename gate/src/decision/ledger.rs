//! Keeps account of a walk: the worst finding, and the shape that allowed each mention.

use std::ops::Range;

use super::Walk;
use crate::budget::{Budget, NODE_COST};
use crate::guard;
use crate::policy::Policy;
use crate::shapes::{Matcher, Mention, Shape};
use crate::text::{Span, Text};
use crate::verdict::{Denial, Grant, Ground, Pass, Verdict};

pub(super) struct Ledger<'a> {
    policy: &'a Policy,
    budget: &'a Budget,
    grants: Vec<(Span, &'static str)>,
    worst: Option<(Ground, Span, String)>,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(policy: &'a Policy, budget: &'a Budget) -> Self {
        Self {
            policy,
            budget,
            grants: Vec::new(),
            worst: None,
        }
    }

    /// Records a finding. The first of the most telling ground is the one that the agent hears of.
    pub(super) fn find(&mut self, ground: Ground, span: Span, cause: &str) {
        let rank = |ground| {
            [Ground::Mention, Ground::Opaque, Ground::Runs]
                .iter()
                .position(|it| *it == ground)
        };
        if self
            .worst
            .as_ref()
            .is_none_or(|(worst, ..)| rank(ground) > rank(*worst))
        {
            self.worst = Some((ground, span, cause.to_owned()));
        }
    }

    /// The first *live* mention in `text`: one that no spelling makes another word.
    pub(super) fn live_mention(&self, text: &Text) -> Walk<Option<Text>> {
        self.budget.spend(text.len())?;
        for at in guard::mentions(text.as_str()) {
            if self.spelling(text, at.clone())?.is_none() {
                return Ok(Some(text.slice(at)));
            }
        }
        Ok(None)
    }

    /// Grants each mention in `text` by its spelling, or else by `shape`. Without a shape, a live
    /// mention is a finding with the given cause. Returns the first live mention.
    pub(super) fn account(
        &mut self,
        text: &Text,
        shape: Option<&Shape>,
        cause: &str,
    ) -> Walk<Option<Text>> {
        self.budget.spend(text.len())?;
        let mut first_live = None;
        for at in guard::mentions(text.as_str()) {
            let span = text.span_of(at.clone());
            let spelling = self.spelling(text, at.clone())?;
            if spelling.is_none() && first_live.is_none() {
                first_live = Some(text.slice(at));
            }
            match spelling.or(shape) {
                Some(shape) => self.grants.push((span, shape.id)),
                None => self.find(Ground::Mention, span, cause),
            }
        }
        Ok(first_live)
    }

    /// A live mention that appears only when a shell takes the quotes and escapes out of `text`.
    pub(super) fn disguised_mention(&self, text: &Text) -> Walk<Option<Text>> {
        let is_quoting = |character: char| matches!(character, '\'' | '"' | '\\' | '`' | '^');
        self.budget.spend(text.len())?;
        let bare = text.as_str().replace(is_quoting, "");
        if guard::mentions(&bare).count() == guard::mentions(text.as_str()).count() {
            return Ok(None);
        }
        self.budget
            .spend((text.len() - bare.len()) * size_of::<Text>())?;
        self.live_mention(&Text::join(&text.split(is_quoting), ""))
    }

    fn spelling(&self, text: &Text, at: Range<usize>) -> Walk<Option<&'static Shape>> {
        self.budget.spend(NODE_COST)?;
        let mention = Mention::new(text.as_str(), at);
        let fits =
            |shape: &&Shape| matches!(shape.matcher, Matcher::Spelling(fits) if fits(&mention));
        Ok(self.policy.shapes.iter().copied().find(fits))
    }

    /// Ends the account. The raw text is scanned once more without any parser, so a mention that
    /// the walk never came across denies the command as well.
    pub(super) fn verdict(mut self, command: &Text) -> Walk<Verdict> {
        let raw = command.as_str();
        self.grants.sort_by_key(|(span, _)| span.start);
        let walked = self.grants.len();
        for at in guard::mentions(raw) {
            let granted = self.grants.get(..walked).unwrap_or_default();
            if granted
                .binary_search_by_key(&at.start, |(span, _)| span.start)
                .is_ok()
            {
                continue;
            }
            let span = command.span_of(at.clone());
            match self.spelling(command, at)? {
                Some(shape) => self.grants.push((span, shape.id)),
                None => self.find(
                    Ground::Mention,
                    span,
                    "it names git where no allowed shape fits",
                ),
            }
        }

        // Text that escapes or decoding produced has only approximate origins.
        let bytes =
            |span: Span| raw.floor_char_boundary(span.start)..raw.ceil_char_boundary(span.end);
        if let Some((ground, span, cause)) = self.worst {
            return Ok(Verdict::Deny(Denial {
                ground,
                span: Some(bytes(span)),
                cause,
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
        }))
    }
}
