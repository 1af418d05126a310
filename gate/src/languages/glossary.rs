//! Word lists, each written as one string with spaces between the words.

use std::collections::HashMap;

/// Lists of words, each with what its words mean.
pub(super) type Table<Meaning> = &'static [(Meaning, &'static str)];

/// Indexes a table that is consulted for every word of a program.
pub(super) fn index<Meaning: Copy>(table: Table<Meaning>) -> HashMap<&'static str, Meaning> {
    let entries = table.iter().flat_map(|&(meaning, words)| {
        let words = words.split_ascii_whitespace();
        words.map(move |word| (word, meaning))
    });
    entries.collect()
}

pub(super) fn lists(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|listed| listed == word)
}

pub(super) fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}
