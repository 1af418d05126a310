//! What an expression may yield, and how detail is given up when there is too much of it.

use super::facts::Channel;
use super::folders::is_temporary;
use super::{Interpreter, Limited};
use crate::cause::Cause;
use crate::programs::{Argument, Form};
use crate::rules::shapes::{Matcher, Place};
use crate::source::SCRATCH_FOLDER;
use crate::text::{Hole, Text};

/// How many combinations of alternatives are followed for one word or one command.
const MAX_COMBINATIONS: usize = 16;

/// The combined size up to which alternatives are followed, in bytes.
const MAX_COMBINED_BYTES: usize = 1 << 17;

/// The words that an expression yields in one case.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fields {
    pub(super) words: Vec<Text>,
    pub(super) form: Form,
    /// Whether white space was cut off the front, so that nothing can be glued there.
    pub(super) breaks_before: bool,
    pub(super) breaks_after: bool,
}

/// Every case of what an expression yields.
pub(super) type Value = Vec<Fields>;

/// Every case of what flows through a pipe. Empty when nothing does.
pub(super) type Stream = Vec<Text>;

impl From<Text> for Fields {
    fn from(word: Text) -> Self {
        Self {
            words: vec![word],
            ..Self::default()
        }
    }
}

impl From<Fields> for Argument {
    fn from(fields: Fields) -> Self {
        Self {
            words: fields.words,
            form: fields.form,
        }
    }
}

impl Fields {
    /// The one word, if there is certainly exactly one.
    pub(super) fn single(&self) -> Option<&Text> {
        match self.words.as_slice() {
            [word] if !word.has(Hole::Words) => Some(word),
            _ => None,
        }
    }

    pub(super) fn size(&self) -> usize {
        self.words
            .iter()
            .map(|word| word.len() + size_of::<Text>())
            .sum()
    }

    /// Appends `next`, gluing the words that meet.
    pub(super) fn glue(&mut self, next: Self) {
        let breaks = self.breaks_after || next.breaks_before;
        self.breaks_before |= self.words.is_empty() && breaks;
        self.breaks_after = next.breaks_after || (next.words.is_empty() && breaks);
        let mut words = next.words.into_iter();
        if let Some(last) = self.words.last_mut().filter(|_| !breaks) {
            last.append(&words.next().unwrap_or_default());
        }
        self.words.extend(words);
    }
}

pub(super) fn words_of(value: &[Fields]) -> impl Iterator<Item = &Text> {
    value.iter().flat_map(|fields| &fields.words)
}

pub(super) fn push_new<T: PartialEq>(cases: &mut Vec<T>, case: T) {
    // Only the first cases are compared, to stay linear. A long list is merged before it is used.
    if !cases
        .iter()
        .take(MAX_COMBINATIONS)
        .any(|known| *known == case)
    {
        cases.push(case);
    }
}

impl Interpreter<'_> {
    fn shape_for(&self, place: Place) -> Option<&'static str> {
        let mut shapes = self.policy.shapes.iter().copied();
        let shape = shapes.find(|shape| matches!(shape.matcher, Matcher::Place(it) if it == place));
        shape.map(|shape| shape.id)
    }

    /// Accounts for text that stands in a part of the shell's own syntax.
    pub(super) fn allow_in(&mut self, text: &Text, place: Place) -> Limited<Option<Text>> {
        if self.is_lenient() {
            return Ok(None);
        }
        let live = self
            .ledger
            .account(text, self.shape_for(place), Cause::StrayMention)?;
        if let Some(mention) = live
            .clone()
            .filter(|_| !matches!(place, Place::Comment | Place::Name))
        {
            self.facts.put(Channel::Ambient, mention);
        }
        Ok(live)
    }

    /// Unknown text that was worked out from `sources`. It keeps their first live mention, so that
    /// a mention is never lost by being computed with.
    pub(super) fn widen<'t>(
        &self,
        hole: Hole,
        sources: impl IntoIterator<Item = &'t Text>,
    ) -> Limited<Text> {
        let mut widened = Text::hole(hole, self.site.start);
        if self.is_lenient() {
            return Ok(self.derived_in_file(widened, sources));
        }
        for source in sources {
            if let Some(mention) = self.ledger.live_mention(source)? {
                widened.append(&mention);
                widened.push_hole(hole, self.site.start);
                break;
            }
        }
        Ok(widened)
    }

    /// In a file, what is worked out from a temporary folder lies in one too, and what is worked out
    /// from the arguments is one of them.
    fn derived_in_file<'t>(
        &self,
        mut hole: Text,
        sources: impl IntoIterator<Item = &'t Text>,
    ) -> Text {
        for source in sources {
            if is_temporary(source.as_str()) {
                return Text::join([&Text::new(SCRATCH_FOLDER, self.site.start), &hole], "/");
            } else if source.has(Hole::Handed) && !hole.has(Hole::Handed) {
                hole.push_hole(Hole::Handed, self.site.start);
            }
        }
        hole
    }

    /// Unknown text that may hold anything that the command handles.
    pub(super) fn ambient(&mut self, hole: Hole) -> Limited<Text> {
        let mentions = self.facts.on(Channel::Ambient);
        self.widen(hole, &mentions)
    }

    /// A stream of which an unknown part is left, or that is repeated or mixed with another.
    pub(super) fn widen_stream(&self, stream: &[Text]) -> Limited<Stream> {
        if stream.is_empty() {
            return Ok(Vec::new());
        }
        Ok(vec![self.widen(Hole::Computed, stream)?])
    }

    /// One case that covers all of them. Single words keep the start and end that they share.
    pub(super) fn merge(&mut self, value: &[Fields]) -> Limited<Fields> {
        for word in words_of(value) {
            self.allow_in(word, Place::Expression)?;
        }
        let singles: Option<Vec<&Text>> = value.iter().map(Fields::single).collect();
        let Some((first, others)) = singles.as_deref().and_then(<[_]>::split_first) else {
            return Ok(self.widen(Hole::Words, words_of(value))?.into());
        };
        let (mut prefix, mut suffix) = (first.as_str(), first.as_str());
        for other in others {
            let (bytes, shared) = (other.as_str().bytes(), |(a, b): &(u8, u8)| a == b);
            let start = prefix.bytes().zip(bytes.clone()).take_while(shared).count();
            let end = suffix
                .bytes()
                .rev()
                .zip(bytes.rev())
                .take_while(shared)
                .count();
            prefix = prefix.split_at(prefix.floor_char_boundary(start)).0;
            suffix = suffix
                .split_at(suffix.ceil_char_boundary(suffix.len() - end))
                .1;
        }
        let shortest = words_of(value).map(Text::len).min().unwrap_or_default();
        let suffix_length = suffix.len().min(shortest - prefix.len());
        let mut merged = first.slice(0..prefix.len());
        merged.append(&self.widen(Hole::Computed, words_of(value))?);
        merged.append(
            &first.tail(
                first
                    .as_str()
                    .ceil_char_boundary(first.len() - suffix_length),
            ),
        );
        Ok(merged.into())
    }

    /// Every way to pick one case of each value, within the limits.
    pub(super) fn combinations(&mut self, values: Vec<Value>) -> Limited<Vec<Vec<Fields>>> {
        let size: usize = values
            .iter()
            .filter_map(|value| value.iter().map(Fields::size).max())
            .sum();
        let limit = MAX_COMBINATIONS.min(MAX_COMBINED_BYTES / (size + 1)).max(2);
        let mut combinations = vec![Vec::with_capacity(values.len())];
        for mut value in values {
            if combinations.len() * value.len() > limit {
                value = vec![self.merge(&value)?];
            }
            let Some(last) = value.pop() else { continue };
            if let ([], [only]) = (value.as_slice(), combinations.as_mut_slice()) {
                only.push(last);
                continue;
            }
            let earlier = if value.is_empty() {
                Vec::new()
            } else {
                combinations.clone()
            };
            for combination in &mut combinations {
                combination.push(last.clone());
            }
            for case in value {
                let with_case =
                    |start: &Vec<Fields>| [start.as_slice(), std::slice::from_ref(&case)].concat();
                combinations.extend(earlier.iter().map(with_case));
            }
        }
        self.budget.spend(size * combinations.len())?;
        Ok(combinations)
    }
}
