//! What an expression may yield.

use crate::programs::{Argument, Form};
use crate::text::{Hole, Text};

/// How many combinations of alternatives are followed for one word or one command.
pub(super) const MAX_COMBINATIONS: usize = 16;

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
