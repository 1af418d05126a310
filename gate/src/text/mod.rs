//! Text that remembers where each byte stood in the command.
//!
//! Quotes are removed and scripts are nested, yet a verdict has to point at the words that the
//! agent typed. A [`Text`] also holds *holes*: stretches whose content the gate cannot know.

mod tags;

use std::cmp::Ordering;
use std::ops::Range;

use compact_str::CompactString;
use smallvec::{SmallVec, smallvec};

/// A range of bytes in the command that the gate was given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) start: usize,
    pub(crate) end: usize,
}

/// A stretch of unknown content. Each kind is written as a control character that no script needs,
/// so that ordinary string methods work on text with holes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hole {
    /// Any text that the command works out as it runs.
    Computed,
    /// Like `Computed`, and it may also become several words or none.
    Words,
    /// The value that a variable had before the command began.
    Inherited,
    /// A number.
    Number,
    /// A PowerShell script block, which was judged where it was written.
    Block,
    /// Like `Inherited`, but unquoted, so that it may become several words.
    Unquoted,
    /// What a file held before the command began. After a hole it is a tag: all of such a file, or
    /// the code that a tool prints to set a shell up, fills the hole.
    Filed,
    /// No text, but a tag after a hole: only the names of files fill that, as for a wildcard.
    Matched,
    /// Such a tag too: the arguments of a file or of one of its functions fill the hole.
    Handed,
    /// A tag again: only object ids and names of refs fill the hole, and none begins with `-` or
    /// `+`. It stands twice if there may be several.
    Ref,
    /// The same for the name of the branch that is checked out.
    Branch,
    /// A tag: a name that the command has not shaped fills the hole, such as one from a listing. It
    /// stands twice if there may be several, one to a line.
    Named,
}

impl Hole {
    pub(crate) const fn marker(self) -> char {
        match self {
            Self::Computed => '\u{11}',
            Self::Words => '\u{12}',
            Self::Inherited => '\u{13}',
            Self::Number => '\u{14}',
            Self::Block => '\u{15}',
            Self::Unquoted => '\u{16}',
            Self::Filed => '\u{17}',
            Self::Matched => '\u{18}',
            Self::Handed => '\u{19}',
            Self::Ref => '\u{1a}',
            Self::Branch => '\u{10}',
            Self::Named => '\u{f}',
        }
    }

    pub(crate) const fn is_marker(character: char) -> bool {
        matches!(character, '\u{f}'..='\u{1a}')
    }

    pub(crate) const fn is_ref(character: char) -> bool {
        character == Self::Ref.marker() || character == Self::Branch.marker()
    }
}

/// From byte `at` of a text onwards, bytes come from `origin` onwards in the command.
#[derive(Clone, Copy, Debug)]
struct Run {
    at: usize,
    origin: usize,
}

/// A string, with the origin of each byte. Equality ignores origins.
#[derive(Debug, Default)]
pub(crate) struct Text {
    // Most are short words from one place, which are copied often and so are kept off the heap.
    value: CompactString,
    runs: SmallVec<[Run; 1]>,
}

impl Clone for Text {
    fn clone(&self) -> Self {
        Self {
            value: self.value.clone(),
            // Its own `clone` goes item by item.
            runs: SmallVec::from_slice(&self.runs),
        }
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        &self.value
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Eq for Text {}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Text {
    fn cmp(&self, other: &Self) -> Ordering {
        self.value.cmp(&other.value)
    }
}

impl Text {
    /// Text whose first byte stands at `origin` in the command.
    pub(crate) fn new(value: &str, origin: usize) -> Self {
        Self {
            value: value.into(),
            runs: smallvec![Run { at: 0, origin }],
        }
    }

    pub(crate) fn hole(hole: Hole, origin: usize) -> Self {
        Self::new(hole.marker().encode_utf8(&mut [0; 4]), origin)
    }

    /// The texts in order, with `separator` between each two.
    pub(crate) fn join<'a>(texts: impl IntoIterator<Item = &'a Self>, separator: &str) -> Self {
        let mut joined = Self::default();
        for (index, text) in texts.into_iter().enumerate() {
            if index > 0 {
                joined.value.push_str(separator);
            }
            joined.append(text);
        }
        joined
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.value
    }

    pub(crate) fn len(&self) -> usize {
        self.value.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.value.is_empty()
    }

    /// Whether the text has no holes.
    pub(crate) fn is_known(&self) -> bool {
        !self.value.bytes().any(|byte| Hole::is_marker(byte.into()))
    }

    pub(crate) fn has(&self, hole: Hole) -> bool {
        self.value.as_bytes().contains(&(hole.marker() as u8))
    }

    /// Whether the text is one hole and nothing else.
    pub(crate) fn is(&self, hole: Hole) -> bool {
        self.len() == 1 && self.has(hole)
    }

    /// Whether the text has nothing but holes.
    pub(crate) fn is_blank(&self) -> bool {
        !self.is_empty() && self.value.chars().all(Hole::is_marker)
    }

    /// Whether the text is a value from before the command, and nothing else.
    pub(crate) fn is_inherited(&self) -> bool {
        self.len() == 1 && self.has_inherited()
    }

    pub(crate) fn has_inherited(&self) -> bool {
        [Hole::Inherited, Hole::Unquoted, Hole::Filed]
            .into_iter()
            .any(|hole| self.has(hole))
    }

    /// The text with `replacement` in place of each hole.
    pub(crate) fn filled(&self, replacement: &str) -> Self {
        // A tag may stand without its hole.
        let plain = if self.is_known_but_for_refs() {
            self.clone()
        } else {
            self.without_tags()
        };
        Self::join(&plain.split(Hole::is_marker), replacement)
    }

    pub(crate) fn without_tags(&self) -> Self {
        let tags = [Hole::Matched, Hole::Handed, Hole::Named].map(Hole::marker);
        let is_tag = |it| tags.contains(&it) || Hole::is_ref(it);
        Self::join(&self.split(is_tag), "")
    }

    /// Whether a word may be cut into several that do not begin as it does.
    pub(crate) fn may_split(&self) -> bool {
        let mut after_holes = self.value.split(Hole::Words.marker()).skip(1);
        self.has(Hole::Unquoted) || after_holes.any(|it| !it.starts_with(Hole::Matched.marker()))
    }

    /// Whether a word stays one, whatever fills its holes.
    pub(crate) fn is_one_word(&self) -> bool {
        !self.may_split() && !self.has(Hole::Words)
    }

    /// Whether the text is one hole that a single name fills.
    pub(crate) fn is_one_ref(&self) -> bool {
        let tag = self.value.strip_prefix(Hole::Computed.marker());
        tag.is_some_and(|it| it.len() == 1 && it.starts_with(Hole::is_ref))
    }

    /// Whether the text has no holes, but for tags that stand in the place of a name.
    pub(crate) fn is_known_but_for_refs(&self) -> bool {
        !self
            .value
            .contains(|it| Hole::is_marker(it) && !Hole::is_ref(it))
    }

    /// Whether the text has a hole that the command itself fills, with more than a number.
    pub(crate) fn is_computed(&self) -> bool {
        self.has(Hole::Computed) || self.has(Hole::Words)
    }

    /// Whether the command computes how the text starts, so that it could be an option.
    pub(crate) fn has_unknown_start(&self) -> bool {
        self.value
            .starts_with([Hole::Computed.marker(), Hole::Words.marker()])
    }

    /// Whether the command computes the start of the text, or a part of the option that it names.
    pub(crate) fn may_be_any_option(&self) -> bool {
        let name = self.value.split('=').next().unwrap_or_default();
        self.has_unknown_start()
            || (name.starts_with('-')
                && name.contains([Hole::Computed.marker(), Hole::Words.marker()]))
    }

    /// The text with each hole of one kind turned into another.
    pub(crate) fn with_holes(&self, old: Hole, new: Hole) -> Self {
        Self {
            value: self
                .value
                .replace(old.marker(), new.marker().encode_utf8(&mut [0; 4]))
                .into(),
            runs: self.runs.clone(),
        }
    }

    /// The text with `replacement` in place of each `pattern`.
    pub(crate) fn replace(&self, pattern: &str, replacement: &Self) -> Self {
        let mut replaced = Self::default();
        let mut start = 0;
        for (at, _) in self.value.match_indices(pattern) {
            replaced.append_part(self, start..at);
            replaced.append(replacement);
            start = at + pattern.len();
        }
        replaced.append_part(self, start..self.len());
        replaced
    }

    /// The parts before and after the first `separator`.
    pub(crate) fn split_once(&self, separator: char) -> Option<(Self, Self)> {
        let at = self.value.find(separator)?;
        Some((self.slice(0..at), self.tail(at + separator.len_utf8())))
    }

    /// The text followed by a line break.
    pub(crate) fn into_line(mut self) -> Self {
        self.value.push('\n');
        self
    }

    /// Where byte `at` stood in the command.
    pub(crate) fn origin(&self, at: usize) -> usize {
        let following = self.runs.partition_point(|run| run.at <= at);
        let run = self.runs.get(following.saturating_sub(1));
        run.map_or(0, |run| run.origin + at.saturating_sub(run.at))
    }

    /// Where a range of this text stood in the command.
    pub(crate) fn span_of(&self, range: Range<usize>) -> Span {
        let first = self.origin(range.start);
        let last = self.origin(range.end.saturating_sub(1).max(range.start));
        Span {
            start: first.min(last),
            end: first.max(last) + 1,
        }
    }

    pub(crate) fn span(&self) -> Span {
        self.span_of(0..self.len())
    }

    /// A part of the text. A range that is out of bounds or splits a character gives a hole, so
    /// that a slip in a caller denies the command instead of hiding some of it.
    pub(crate) fn slice(&self, range: Range<usize>) -> Self {
        let mut part = Self::default();
        part.append_part(self, range);
        part
    }

    /// The text from byte `start` to the end.
    pub(crate) fn tail(&self, start: usize) -> Self {
        self.slice(start..self.len())
    }

    /// The parts between characters that `is_separator` accepts, empty parts included.
    pub(crate) fn split(&self, is_separator: impl Fn(char) -> bool) -> Vec<Self> {
        let mut parts = Vec::new();
        let mut start = 0;
        for (at, separator) in self.value.match_indices(is_separator) {
            parts.push(self.slice(start..at));
            start = at + separator.len();
        }
        parts.push(self.tail(start));
        parts
    }

    pub(crate) fn append(&mut self, other: &Self) {
        self.append_part(other, 0..other.len());
    }

    /// Appends `other.slice(range)`.
    pub(crate) fn append_part(&mut self, other: &Self, range: Range<usize>) {
        let Some(part) = other.value.get(range.clone()) else {
            return self.push_hole(Hole::Computed, other.origin(range.start));
        };
        self.begin_run(other.origin(range.start));
        let first = other.runs.partition_point(|run| run.at <= range.start);
        let inner = other.runs.get(first..).unwrap_or_default();
        for run in inner.iter().take_while(|run| run.at < range.end) {
            self.runs.push(Run {
                at: self.len() + run.at - range.start,
                origin: run.origin,
            });
        }
        self.value.push_str(part);
    }

    /// Appends a character that an escape at `origin` produced. One that looks like a hole's marker
    /// becomes the most general hole, so that no script can forge a more trusted kind.
    pub(crate) fn push(&mut self, character: char, origin: usize) {
        if Hole::is_marker(character) {
            return self.push_hole(Hole::Words, origin);
        }
        self.begin_run(origin);
        self.value.push(character);
    }

    pub(crate) fn push_hole(&mut self, hole: Hole, origin: usize) {
        self.begin_run(origin);
        self.value.push(hole.marker());
    }

    fn begin_run(&mut self, origin: usize) {
        let at = self.len();
        if self.runs.last().is_some_and(|run| run.at == at) {
            self.runs.pop();
        }
        if self.runs.is_empty() || self.origin(at) != origin {
            self.runs.push(Run { at, origin });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn origins_survive_slicing_and_joining() {
        let command = Text::new("g'i't x", 10);
        let parts = [command.slice(0..1), command.slice(2..3), command.tail(4)];
        let unquoted = Text::join(&parts, "");
        assert_eq!(unquoted.as_str(), "git x");
        assert_eq!(unquoted.span_of(0..3), Span { start: 10, end: 15 });
        assert_eq!(unquoted.tail(1).origin(1), 14);
    }

    #[test]
    fn a_bad_range_gives_a_hole() {
        assert!(Text::new("é", 0).slice(0..1).has(Hole::Computed));
    }

    #[test]
    fn an_escape_cannot_forge_a_trusted_hole() {
        let mut text = Text::default();
        text.push(Hole::Number.marker(), 0);
        assert!(text.has(Hole::Words) && !text.has(Hole::Number));
    }
}
