//! Finds the shape that allows each mention in a text, or else a finding.

use std::ops::Range;

use super::{Channel, Ledger};
use crate::analysis::Limited;
use crate::analysis::values::Stream;
use crate::analysis::variables::is_name_character;
use crate::budget::NODE_COST;
use crate::cause::Cause;
use crate::rules::shapes::{Matcher, Mention, Place};
use crate::text::{Hole, Text};
use crate::verdict::Ground;

pub(crate) fn has_substitution(text: &str) -> bool {
    ["$(", "${", "$\\", "`"]
        .iter()
        .any(|opener| text.contains(opener))
}

impl<'a> Ledger<'a> {
    fn mentions<'t>(&self, text: &'t str) -> impl Iterator<Item = Range<usize>> + use<'a, 't>
    where
        'a: 't,
    {
        self.policy
            .guard
            .mentions(if self.is_lenient { "" } else { text })
    }

    /// The first *live* mention in `text`: one that no spelling makes another word.
    pub(crate) fn live_mention(&self, text: &Text) -> Limited<Option<Text>> {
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
    pub(crate) fn account(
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
            self.enter(text, at, spelling.or(shape), cause);
        }
        Ok(first_live)
    }

    fn enter(&mut self, text: &Text, at: Range<usize>, shape: Option<&'a str>, cause: Cause) {
        let span = text.span_of(at.clone());
        if let Some(shape) = shape {
            return self.grants.push((span, shape));
        }
        let name = text.as_str().get(at).unwrap_or_default();
        let mut finding = self.finding_on(name, Ground::Mention, span, cause);
        finding.asks |= self.policy.guard.only_asks(name);
        self.record(finding);
    }

    /// Refuses a listed call that is spelled over several arguments of a program which might run it.
    pub(crate) fn refuse_spelled_calls(&mut self, arguments: &[Text]) -> Limited<()> {
        let guard = &self.policy.guard;
        if self.is_lenient || guard.programs().all(|it| !it.has_lists()) {
            return Ok(());
        }
        let line = Text::join(arguments, " ");
        self.budget.spend(line.len())?;
        for at in guard.spelled(line.as_str()) {
            let spelling = self.spelling(&line, at.clone())?;
            self.enter(&line, at, spelling, Cause::MentionToProgram);
        }
        Ok(())
    }

    /// A live mention that appears only when a shell takes the quotes and escapes out of `text`.
    pub(crate) fn disguised_mention(&self, text: &Text) -> Limited<Option<Text>> {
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
    pub(crate) fn rescan(&mut self, source: &Text) -> Limited<()> {
        self.grants.sort_by_key(|(span, _)| span.start);
        let walked = self.grants.len();
        // What a finding hid from the walk belongs to that finding.
        let unseen = if self.has_gaps { "" } else { source.as_str() };
        // The words of a listed call may each be harmless where they stand, so only names count.
        for at in self.policy.guard.named(unseen) {
            let granted = self.grants.get(..walked).unwrap_or_default();
            if granted
                .binary_search_by_key(&at.start, |(span, _)| span.start)
                .is_err()
            {
                let spelling = self.spelling(source, at.clone())?;
                self.enter(source, at, spelling, Cause::StrayMention);
            }
        }
        Ok(())
    }

    fn shape_for(&self, place: Place) -> Option<&'static str> {
        let mut shapes = self.policy.shapes.iter().copied();
        let shape = shapes.find(|shape| matches!(shape.matcher, Matcher::Place(it) if it == place));
        shape.map(|shape| shape.id)
    }

    /// Accounts for text that stands in a part of the shell's own syntax.
    pub(crate) fn allow_in(&mut self, text: &Text, place: Place) -> Limited<Option<Text>> {
        if self.is_lenient {
            return Ok(None);
        }
        let live = self.account(text, self.shape_for(place), Cause::StrayMention)?;
        if !matches!(place, Place::Comment | Place::Name) {
            self.note_ambient(text, live.clone())?;
        }
        Ok(live)
    }

    pub(crate) fn grant(&mut self, text: &Text, shape: Option<&'a str>) -> Limited<()> {
        let live = self.account(text, shape, Cause::StrayMention)?;
        self.note_ambient(text, live)
    }

    /// Quotes hide no mention here, since the text may come to a shell.
    fn note_ambient(&mut self, text: &Text, live: Option<Text>) -> Limited<()> {
        let mention = match live {
            None => self.disguised_mention(text)?,
            live => live,
        };
        if let Some(mention) = mention {
            self.put(Channel::Ambient, mention);
        }
        Ok(())
    }

    /// Notes that a word which mentions nothing passes thanks to a shape.
    pub(crate) fn grant_whole(&mut self, word: &Text, shape: &'a str) {
        self.grants.push((word.span(), shape));
    }

    /// Refuses the mentions in text that a program might run, or give to a shell.
    pub(crate) fn refuse(&mut self, text: &Text) -> Limited<()> {
        let disguised = self.disguised_mention(text)?;
        for text in [text].into_iter().chain(&disguised) {
            self.account(text, None, Cause::MentionToProgram)?;
        }
        Ok(())
    }

    /// Hands text to shell code that is walked elsewhere, and finds it in `$1` or `$args`.
    pub(crate) fn hand_to_shell(&mut self, arguments: &[Text], input: &[Text]) -> Limited<Stream> {
        for text in arguments.iter().chain(input) {
            self.allow_in(text, Place::Stored)?;
        }
        for argument in arguments {
            self.refuse_latent_subscript(argument);
        }
        Ok(vec![
            self.widen(Hole::Computed, arguments.iter().chain(input))?,
        ])
    }

    /// zsh takes a value for arithmetic in more places than can be listed. So a word such as
    /// `a[$(…)]` is refused as soon as the shell keeps it.
    pub(crate) fn refuse_latent_subscript(&mut self, word: &Text) {
        let mut parts = word.as_str().split('[');
        let mut before = parts.next().unwrap_or_default();
        for part in parts {
            let subscript = part.split(']').next().unwrap_or_default();
            if before.ends_with(is_name_character) && has_substitution(subscript) {
                self.opaque_at(word.span(), Cause::Arithmetic);
            }
            before = part;
        }
    }
}
