//! Gives up detail where there is too much of it, and never a mention.

use super::{Channel, Ledger};
use crate::analysis::Limited;
use crate::analysis::paths::is_temporary;
use crate::analysis::values::{Fields, MAX_COMBINATIONS, Stream, Value, words_of};
use crate::rules::shapes::Place;
use crate::source::SCRATCH_FOLDER;
use crate::text::{Hole, Text};

/// The combined size up to which alternatives are followed, in bytes.
const MAX_COMBINED_BYTES: usize = 1 << 17;

impl Ledger<'_> {
    /// Unknown text that was worked out from `sources`. It keeps their first live mention, so that
    /// a mention is never lost by being computed with.
    pub(crate) fn widen<'t>(
        &self,
        hole: Hole,
        sources: impl IntoIterator<Item = &'t Text>,
    ) -> Limited<Text> {
        let mut widened = Text::hole(hole, self.site.start);
        if self.is_lenient {
            return Ok(self.derived_in_file(widened, sources));
        }
        for source in sources {
            if let Some(mention) = self.live_mention(source)? {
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
            if is_temporary(source.as_str().trim_end()) {
                return Text::join([&Text::new(SCRATCH_FOLDER, self.site.start), &hole], "/");
            } else if source.has(Hole::Handed) && !hole.has(Hole::Handed) {
                hole.push_hole(Hole::Handed, self.site.start);
            }
        }
        hole
    }

    /// Unknown text that may hold anything that the command handles.
    pub(crate) fn ambient(&mut self, hole: Hole) -> Limited<Text> {
        let mentions = self.on(Channel::Ambient);
        self.widen(hole, &mentions)
    }

    /// A stream of which an unknown part is left, or that is repeated or mixed with another.
    pub(crate) fn widen_stream(&self, stream: &[Text]) -> Limited<Stream> {
        if stream.is_empty() {
            return Ok(Vec::new());
        }
        Ok(vec![self.widen(Hole::Computed, stream)?])
    }

    pub(crate) fn unknown_output(&self) -> Limited<Stream> {
        Ok(vec![self.widen(Hole::Computed, [])?])
    }

    pub(crate) fn computed_from(&mut self, value: &[Fields]) -> Limited<Value> {
        for word in words_of(value) {
            self.allow_in(word, Place::Expression)?;
        }
        Ok(vec![self.widen(Hole::Words, words_of(value))?.into()])
    }

    /// One case that covers all of them. Single words keep the start and end that they share.
    pub(crate) fn merge(&mut self, value: &[Fields]) -> Limited<Fields> {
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
    pub(crate) fn combinations(&mut self, values: Vec<Value>) -> Limited<Vec<Vec<Fields>>> {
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
