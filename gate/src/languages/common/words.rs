//! Judges a program word by word, for the languages that cannot be lexed without being run or fully
//! parsed. Strings and comments are scanned like code, so a wrong idea of where one ends hides
//! nothing.

use std::collections::HashMap;

use super::literal;
use crate::cursor::Cursor;
use crate::languages::{Reach, ReadResult, Reading, Spawn};
use crate::names::Names;
use crate::text::{Span, Text};

/// Lists of words, each with what its words mean.
pub(crate) type Table<Meaning> = [(Meaning, &'static str)];

/// Indexes a table that is consulted for every word of a program.
pub(crate) fn index<Meaning: Copy>(table: &Table<Meaning>) -> HashMap<&'static str, Meaning> {
    let entries = |&(meaning, words)| Names(words).iter().map(move |word| (word, meaning));
    table.iter().flat_map(entries).collect()
}

/// What a listed word does.
#[derive(Clone, Copy)]
pub(crate) enum Effect {
    Reaches(Reach),
    /// It starts the command that its arguments spell.
    Spawns,
    /// It evaluates text, or starts something that is not followed.
    Opaque,
}

pub(crate) fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// A word, or one other character that is not white space.
#[derive(Clone, Copy)]
pub(crate) struct Word<'a> {
    pub(crate) text: &'a str,
    /// All of the program that precedes it.
    pub(crate) before: &'a str,
    pub(crate) after: Cursor<'a>,
}

pub(crate) fn words(mut cursor: Cursor<'_>) -> impl Iterator<Item = Word<'_>> {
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
    pub(crate) fn place(&self) -> Span {
        self.after.span_since(self.before.len())
    }

    /// What follows, without leading white space.
    pub(crate) fn next(&self) -> &'a str {
        self.after.rest().trim_start()
    }

    /// The word that follows `separator`, if that comes next.
    pub(crate) fn word_after(&self, separator: &str) -> Option<Self> {
        let mut cursor = self.after;
        literal::eat(&mut cursor, separator).then_some(())?;
        words(cursor).next()
    }

    /// The literal arguments of a call, with or without parentheses.
    pub(crate) fn arguments(&self, sigils: &str) -> Option<Vec<Text>> {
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
    pub(crate) fn command(&self, sigils: &str) -> Option<Spawn> {
        Some(match <[Text; 1]>::try_from(self.arguments(sigils)?) {
            Ok([command]) => Spawn::Shell(command),
            Err(words) => Spawn::Program(words),
        })
    }

    /// The command of a quoting operator such as `qx(…)`.
    pub(crate) fn quoted_command(&self, sigils: &str) -> Option<Spawn> {
        let mut cursor = self.after;
        let opener = cursor.bump().filter(|it| "({[/!|".contains(*it))?;
        let command = literal::until(&mut cursor, literal::closer_of(opener), sigils)?;
        (!command.as_str().contains(opener)).then_some(Spawn::Shell(command))
    }
}

/// Reads a command in backquotes. With more than two, there is no telling which ones pair up.
pub(crate) fn backquotes(start: Cursor<'_>, sigils: &str, reading: &mut Reading) -> ReadResult {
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
pub(crate) fn reach_if_listed(words: Names, word: &str, reach: Reach) -> Reach {
    if words.contains(word) {
        reach
    } else {
        Reach::Anything
    }
}
