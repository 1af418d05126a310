//! What the policy makes of one call of a guarded program, by its words.

use std::borrow::Cow;

use super::guard::Guarded;
use super::packs::Pack;
use super::patterns::{Doubt, Form, Listing, stands_for};
use super::policy::Policy;
use super::shapes::{self, Permit, Source, Usage};
use crate::cause::Cause;
use crate::names::matches_wildcards;
use crate::options::{self, Takes};
use crate::text::{Hole, Text};

/// Whether a word names something on disk for a program that first enters some folders, or `None`
/// if that cannot be told.
pub(crate) type IsPath<'a> = &'a mut dyn FnMut(&[Text], &Text) -> Option<bool>;

/// Why a call may not run, or not without a question.
#[derive(Clone)]
pub(crate) struct Refusal {
    pub(crate) cause: Cause,
    /// The word at fault, or the pattern that lists the call.
    pub(crate) word: Option<Text>,
}

impl Refusal {
    pub(crate) fn new(cause: Cause, word: &str) -> Self {
        let word = Some(Text::new(word, 0)).filter(|it| !it.is_empty());
        Self { cause, word }
    }

    pub(crate) fn at(cause: Cause, word: &Text) -> Self {
        let word = Some(word.clone());
        Self { cause, word }
    }
}

/// A call without the options that any call may have before its subcommand.
pub(crate) struct Call<'w> {
    given: &'w [Text],
    pub(crate) words: Cow<'w, [Text]>,
    /// The folders that it is told to work in, in order.
    pub(crate) folders: Vec<Text>,
    pub(crate) has_settings: bool,
}

impl<'w> Call<'w> {
    /// Any other option stays, and then fits no shape.
    pub(crate) fn new(pack: &Pack, given: &'w [Text]) -> Self {
        let (known, mut rest) = (&pack.options, given);
        let (mut subcommands, mut folders, mut has_settings) = (Vec::new(), Vec::new(), false);
        while let Some((word, after)) = rest.split_first() {
            let is = |option: Option<&str>| option == Some(word.as_str());
            rest = match after {
                // An empty variable has left the option without its folder. The program rejects the
                // call then, and it is judged as it was meant.
                [subcommand, next, ..]
                    if is(known.folder)
                        && pack.subcommands.contains(subcommand.as_str())
                        && pack.rejects_first(next) =>
                {
                    after
                }
                [folder, after @ ..] if is(known.folder) && folder.is_one_word() => {
                    folders.push(folder.clone());
                    after
                }
                [setting, after @ ..]
                    if is(known.setting)
                        && setting.is_one_word()
                        && pack.is_plain_setting(setting) =>
                {
                    has_settings = true;
                    after
                }
                _ if let Some(after) = after_plain_option(pack, word, after) => after,
                _ if known.float && word.is_known() && !word.as_str().starts_with('-') => {
                    subcommands.push(word.clone());
                    after
                }
                _ => break,
            };
        }
        let words = if subcommands.is_empty() {
            rest.into()
        } else {
            [&subcommands, rest].concat().into()
        };
        Self {
            given,
            words,
            folders,
            has_settings,
        }
    }
}

/// What follows an option that any call may have, if `word` is one.
fn after_plain_option<'w>(pack: &Pack, word: &Text, mut rest: &'w [Text]) -> Option<&'w [Text]> {
    if !word.as_str().starts_with('-') || word.len() < 2 || !word.is_one_word() {
        return None;
    }
    let takes = |name: &str| shapes::takes(pack.options.plain.0, name);
    let read = options::read(word, &mut rest, takes, |option| {
        let is_plain = match (option.takes, &option.attached, option.next) {
            (None, ..) | (Some(Takes::Nothing), Some(_), _) | (Some(Takes::Value), None, None) => {
                false
            }
            // If it turns out empty, the next word becomes the value.
            (_, Some(value), _) => !(value.is_blank() && option.name.len() == 2),
            (_, _, next) => next.is_none_or(Text::is_one_word),
        };
        is_plain.then_some(()).ok_or(())
    });
    read.ok().map(|()| rest)
}

impl Guarded {
    /// The strictest entry of `deny` or `ask` that lists the call.
    pub(crate) fn listing(&self, arguments: &[Text], doubt: Doubt) -> Option<&Form> {
        let mut forms = self
            .forms()
            .iter()
            .filter(|it| it.listing != Listing::Protect);
        forms.find(|it| it.matches(self.pack, arguments, doubt))
    }

    /// The first of `permits` that the call fits.
    pub(crate) fn fit<'a>(
        &self,
        permits: impl Iterator<Item = Permit<'a>>,
        call: &Call<'_>,
        is_path: IsPath<'_>,
    ) -> Result<Permit<'a>, Refusal> {
        let (mut refusal, mut depth, mut has_any) = (None, 0, false);
        for permit in permits.filter(|it| it.usage.program() == self.name) {
            has_any = true;
            // A user's shape lists all the options that it means, wherever they stand.
            let is_as_given = permit.source == Source::Shape && !self.is_main();
            let words = if is_as_given { call.given } else { &call.words };
            let Some(rest) = permit.usage.rest(&self.name, words) else {
                continue;
            };
            let fit = self
                .without_standing_operands(permit.usage, words, rest)
                .and_then(|rest| {
                    let fit = permit
                        .usage
                        .fit(&rest, &mut |word| is_path(&call.folders, word));
                    fit.map_err(|(word, cause)| match word {
                        Some(word) => Refusal::at(cause, word),
                        None => Refusal::new(cause, permit.usage.needed_option()),
                    })
                });
            match fit {
                Ok(()) => return Ok(permit),
                // Any call begins as the bare program does, and could ask for help. That explains nothing.
                Err(_)
                    if ["-h", "--help"]
                        .iter()
                        .any(|it| permit.usage.is_required(it)) => {}
                Err(_) if permit.usage.depth() == 0 && !self.pack.name.is_empty() => {}
                Err(other) => {
                    // The form that came furthest explains best, and of those the loosest. One that
                    // needs another option is for another purpose.
                    let is_preview = !permit.usage.changes && !permit.usage.requires.is_empty();
                    let at = words.iter().position(|it| Some(it) == other.word.as_ref());
                    let reached = at.filter(|_| !is_preview).map_or(0, |at| at + 1);
                    if reached >= depth {
                        (refusal, depth) = (Some(other), reached);
                    }
                }
            }
        }
        Err(refusal.unwrap_or_else(|| match call.words.first() {
            Some(word) if has_any && !word.is_known() => Refusal::at(Cause::ComputedWord, word),
            _ if has_any => Refusal::new(Cause::UnlistedCall, &self.unlisted_words(&call.words)),
            _ => Refusal::new(Cause::GuardedCall, ""),
        }))
    }

    /// The subcommands at the start of a call, as far as the pack knows them, or else its first word.
    pub(crate) fn subcommands_of(&self, words: &[Text]) -> Vec<String> {
        let mut subcommands = Vec::new();
        for word in words
            .iter()
            .take_while(|it| it.is_known())
            .map(Text::as_str)
        {
            let is_known = self.pack.has_subcommand(&subcommands, word);
            if !(is_known || (subcommands.is_empty() && !word.starts_with('-'))) {
                break;
            }
            subcommands.push(word.to_owned());
        }
        subcommands
    }

    fn unlisted_words(&self, words: &[Text]) -> String {
        match self.subcommands_of(words).join(" ") {
            none if none.is_empty() => words
                .first()
                .map_or(self.name.as_str(), Text::as_str)
                .to_owned(),
            subcommands => subcommands,
        }
    }

    /// An operand such as `+main` passes only where its option would, and then as the plain operand.
    fn without_standing_operands<'w>(
        &self,
        usage: Usage<'_>,
        words: &[Text],
        rest: &'w [Text],
    ) -> Result<Cow<'w, [Text]>, Refusal> {
        let kinds: Vec<_> = stands_for(self.pack, words).collect();
        if kinds.is_empty() {
            return Ok(rest.into());
        }
        let subcommands = self.subcommands_of(words);
        let (operands, mut rest) = (usage.operands_in(rest), Cow::Borrowed(rest));
        for operand in operands {
            let known = operand.as_str().split(Hole::is_marker).next();
            let mut sign = 0;
            for (kind, option) in &kinds {
                let mut spellings = self
                    .pack
                    .spellings_of(&subcommands, option)
                    .chain([*option, "*"]);
                let is_permitted = spellings.any(|it| usage.takes(it).is_some());
                let start = kind.split('*').next().unwrap_or_default();
                let is_open = !operand.is_known_but_for_refs()
                    && known.is_some_and(|it| start.starts_with(it));
                match (matches_wildcards(kind, operand.as_str()), is_permitted) {
                    (true, true) => sign = sign.max(start.len()),
                    (true, false) => return Err(Refusal::at(Cause::ForbiddenWord, operand)),
                    (false, false) if is_open => {
                        return Err(Refusal::at(Cause::ComputedWord, operand));
                    }
                    (false, _) => {}
                }
            }
            if sign > 0 {
                let same = rest.to_mut().iter_mut().filter(|it| *it == operand);
                same.for_each(|it| *it = operand.tail(sign));
            }
        }
        Ok(rest)
    }
}

impl Policy {
    /// The shape that a call fits. Where only the lists apply, any preset's shape may vouch for it.
    pub(crate) fn permit<'a>(
        &'a self,
        program: &Guarded,
        call: &Call<'_>,
        is_path: IsPath<'_>,
    ) -> Result<Permit<'a>, Refusal> {
        if program.needs_shape() {
            return program.fit(self.permits(), call, is_path);
        }
        let built_in = program.pack.shapes().filter_map(shapes::Shape::permit);
        program.fit(built_in.map(|it| it as Permit<'a>), call, is_path)
    }
}
