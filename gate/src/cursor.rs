//! A position in a [`Text`], for the hand-written readers.

use crate::text::{Span, Text};

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    text: &'a Text,
    at: usize,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(text: &'a Text) -> Self {
        Self { text, at: 0 }
    }

    pub(crate) fn text(&self) -> &'a Text {
        self.text
    }

    /// The offset of the next byte.
    pub(crate) fn at(&self) -> usize {
        self.at
    }

    pub(crate) fn seek(&mut self, at: usize) {
        self.at = at;
    }

    pub(crate) fn rest(&self) -> &'a str {
        self.text.as_str().get(self.at..).unwrap_or_default()
    }

    pub(crate) fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    /// The character after the next one.
    pub(crate) fn peek_second(&self) -> Option<char> {
        self.rest().chars().nth(1)
    }

    #[inline]
    pub(crate) fn sees(&self, prefix: &str) -> bool {
        // Readers try many prefixes, and the first byte settles nearly all.
        let next = self.text.as_str().as_bytes().get(self.at);
        prefix
            .as_bytes()
            .first()
            .is_none_or(|first| Some(first) == next)
            && self.rest().starts_with(prefix)
    }

    pub(crate) fn bump(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.at += next.len_utf8();
        Some(next)
    }

    /// Moves past the next character and appends it to `target`.
    pub(crate) fn copy_to(&mut self, target: &mut Text) {
        let start = self.at;
        self.bump();
        target.append_part(self.text, start..self.at);
    }

    /// Moves past `prefix` if it comes next.
    pub(crate) fn eat(&mut self, prefix: &str) -> bool {
        let found = self.sees(prefix);
        if found {
            self.at += prefix.len();
        }
        found
    }

    /// Moves past the characters that `accepts` accepts, and returns them.
    pub(crate) fn eat_while(&mut self, accepts: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|next| !accepts(next)).unwrap_or(rest.len());
        self.at += length;
        rest.get(..length).unwrap_or_default()
    }

    /// Like [`Self::eat_while`], with origins.
    pub(crate) fn take_while(&mut self, accepts: impl Fn(char) -> bool) -> Text {
        let start = self.at;
        self.eat_while(accepts);
        self.since(start)
    }

    /// The text from offset `start` up to here.
    pub(crate) fn since(&self, start: usize) -> Text {
        self.text.slice(start..self.at)
    }

    /// Where the text from offset `start` up to here stood in the command.
    pub(crate) fn span_since(&self, start: usize) -> Span {
        self.text.span_of(start..self.at)
    }

    /// Where the next byte stood in the command.
    pub(crate) fn origin(&self) -> usize {
        self.text.origin(self.at)
    }
}
