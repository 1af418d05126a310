//! Tells whether a program of any language loads a library.

use crate::names::Names;

/// The words that load what follows them.
const LOADING: Names = Names("__import__ from import import_module require use");

/// The words of a program that only asks whether a library is there, or for its version.
const IDLE: Names = Names(
    "VERSION Version __file__ __version__ console import log ok print puts require use version",
);

/// How far before the name its keyword is looked for, so that the cost does not grow with the text.
const REACH: usize = 400;

fn is_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}

pub(crate) fn uses_library(code: &str, library: &str) -> bool {
    let is_loaded = |(at, _): (usize, &str)| {
        let (before, after) = code.split_at(at);
        let before = before
            .split_at(before.floor_char_boundary(at.saturating_sub(REACH)))
            .1;
        let is_whole = !after
            .get(library.len()..)
            .is_some_and(|it| it.starts_with(is_name));
        let statement = before.rsplit(['\n', ';']).next().unwrap_or_default();
        let lead = before.trim_end_matches("npm:");
        let lead = lead.trim_end_matches(|it: char| it.is_whitespace() || "(\"'`".contains(it));
        // As in `import os, library`.
        let is_listed = lead.ends_with(',') && statement.trim_start().starts_with("import ");
        let keyword = lead.rsplit(|it| !is_name(it)).next().unwrap_or_default();
        is_whole && (is_listed || LOADING.contains(keyword))
    };
    let is_idle = |word: &str| word.is_empty() || IDLE.contains(word) || library.contains(word);
    code.match_indices(library).any(is_loaded) && !code.split(|it| !is_name(it)).all(is_idle)
}
