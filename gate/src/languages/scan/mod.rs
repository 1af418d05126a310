//! Judges a program word by word, for the languages that cannot be lexed without being run or fully
//! parsed. Strings and comments are scanned like code, so a wrong idea of where one ends hides
//! nothing.

mod child_process;
pub(super) mod javascript;
pub(super) mod lua;
pub(super) mod perl;
pub(super) mod php;
pub(super) mod ruby;

use super::glossary::{is_word_character, lists};
use super::{Determined, Reach, Reading, Spawn, literal};
use crate::cursor::Cursor;
use crate::text::{Span, Text};

/// A word, or one other character that is not white space.
#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    /// All of the program that precedes it.
    before: &'a str,
    after: Cursor<'a>,
}

fn words(mut cursor: Cursor<'_>) -> impl Iterator<Item = Word<'_>> {
    std::iter::from_fn(move || {
        literal::skip_space(&mut cursor);
        let start = cursor.at();
        if cursor.eat_while(is_word_character).is_empty() {
            cursor.bump()?;
        }
        let source = cursor.text().as_str();
        Some(Word {
            text: source.get(start..cursor.at())?,
            before: source.get(..start)?,
            after: cursor,
        })
    })
}

impl<'a> Word<'a> {
    fn place(&self) -> Span {
        self.after.span_since(self.before.len())
    }

    /// What follows, without leading white space.
    fn next(&self) -> &'a str {
        self.after.rest().trim_start()
    }

    /// The word that follows `separator`, if that comes next.
    fn word_after(&self, separator: &str) -> Option<Self> {
        let mut cursor = self.after;
        literal::eat(&mut cursor, separator).then_some(())?;
        words(cursor).next()
    }

    /// The literal arguments of a call, with or without parentheses.
    fn arguments(&self, sigils: &str) -> Option<Vec<Text>> {
        let mut cursor = self.after;
        let is_parenthesized = literal::eat(&mut cursor, "(");
        let arguments = literal::strings(&mut cursor, sigils)?;
        let closers: &[char] = if is_parenthesized {
            &[')']
        } else {
            &[';', '}', ')']
        };
        cursor
            .peek()
            .is_none_or(|next| closers.contains(&next))
            .then_some(arguments)
    }

    /// The command of a call that gives one string to the shell and runs several directly.
    fn command(&self, sigils: &str) -> Option<Spawn> {
        Some(match <[Text; 1]>::try_from(self.arguments(sigils)?) {
            Ok([command]) => Spawn::Shell(command),
            Err(words) => Spawn::Program(words),
        })
    }

    /// The command of a quoting operator such as `qx(…)`.
    fn quoted_command(&self, sigils: &str) -> Option<Spawn> {
        let mut cursor = self.after;
        let (opener, closer) = match cursor.bump()? {
            '(' => ('(', ')'),
            '{' => ('{', '}'),
            '[' => ('[', ']'),
            same @ ('/' | '!' | '|') => (same, same),
            _ => return None,
        };
        let command = literal::until(&mut cursor, closer, sigils)?;
        (!command.as_str().contains(opener)).then_some(Spawn::Shell(command))
    }
}

/// Reads a command in backquotes. With more than two, there is no telling which ones pair up.
fn backquotes(start: Cursor<'_>, sigils: &str, reading: &mut Reading) -> Determined {
    let mut cursor = start;
    cursor.eat_while(|c| c != '`');
    let opening = cursor.at();
    if !cursor.eat("`") || !cursor.rest().contains('`') {
        return Ok(());
    }
    let command = literal::until(&mut cursor, '`', sigils).filter(|_| !cursor.rest().contains('`'));
    reading.start(command.map(Spawn::Shell), cursor.span_since(opening))
}

/// `reach` if the word is listed, and otherwise anything.
fn reach_if_listed(words: &str, word: &str, reach: Reach) -> Reach {
    if lists(words, word) {
        reach
    } else {
        Reach::Anything
    }
}
