//! Tells whether the guarded name's letters are part of another word.

use std::ops::Range;

use crate::program_name::program_name;
use crate::rules::guard::Guard;

/// How far a shape looks to each side, so that its cost does not grow with the text.
const REACH: usize = 100;

/// A mention, seen as what surrounds it.
pub(crate) struct Mention<'a> {
    guard: &'a Guard,
    before: &'a str,
    name: &'a str,
    after: &'a str,
}

impl<'a> Mention<'a> {
    pub(crate) fn new(guard: &'a Guard, text: &'a str, at: Range<usize>) -> Self {
        let start = text.ceil_char_boundary(at.start.saturating_sub(REACH));
        let end = text.floor_char_boundary(at.end + REACH);
        Self {
            guard,
            before: text.get(start..at.start).unwrap_or_default(),
            name: text.get(at.clone()).unwrap_or_default(),
            after: text.get(at.end..end).unwrap_or_default(),
        }
    }

    /// Whether a name that begins at the mention is not a guarded one.
    fn begins_another_name(&self) -> bool {
        let end = self
            .after
            .bytes()
            .position(|next| !is_name(next.into()) && next != b'.');
        let rest = self
            .after
            .split_at(end.unwrap_or(self.after.len()))
            .0
            .trim_end_matches('-');
        !self
            .guard
            .covers(&program_name(&[self.name, rest].concat()))
    }

    /// Whether `before` ends in a word of its own: not an escape such as `\n` or `%20`, and not a
    /// short option, to which `-cgit` gives a value.
    fn ends_in_word(before: &str) -> bool {
        let outside = before.trim_end_matches(is_word);
        let is_option = outside
            .strip_suffix('-')
            .is_some_and(|it| !it.ends_with(is_name));
        outside.len() < before.len() && !is_option && !outside.ends_with(['\\', '`', '%', '$', '{'])
    }
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn is_name(character: char) -> bool {
    is_word(character) || character == '-'
}

pub(super) fn is_in_longer_word(mention: &Mention<'_>) -> bool {
    (mention.after.starts_with(is_word) && mention.begins_another_name())
        || Mention::ends_in_word(mention.before)
}

pub(super) fn is_in_hyphenated_name(mention: &Mention<'_>) -> bool {
    (mention.after.starts_with('-') && mention.begins_another_name())
        || mention
            .before
            .strip_suffix('-')
            .is_some_and(Mention::ends_in_word)
}

pub(super) fn is_option_name(mention: &Mention<'_>) -> bool {
    let outside = mention.before.trim_end_matches('-');
    // Inside a text one dash is not enough: make runs `-git` as git.
    let dashes = mention.before.len() - outside.len();
    (dashes > 0 && outside.is_empty()) || (dashes == 2 && outside.ends_with(' '))
}

pub(super) fn is_dot_git(mention: &Mention<'_>) -> bool {
    mention.before.ends_with('.')
}

pub(super) fn has_extension(mention: &Mention<'_>) -> bool {
    mention.after.starts_with('.') && mention.begins_another_name()
}

pub(super) fn is_folder(mention: &Mention<'_>) -> bool {
    let inside = match mention.after.strip_prefix('\\') {
        // Elsewhere than in a path, a backslash begins an escape.
        Some(inside) if mention.before.ends_with('\\') && !inside.starts_with(' ') => inside,
        _ => match mention.after.strip_prefix('/') {
            Some(inside) => inside,
            None => return false,
        },
    };
    // A program that tidies paths turns `git/.` and `git/x/..` back into `git`.
    let path = inside.split(char::is_whitespace).next().unwrap_or_default();
    !path
        .split(['/', '\\'])
        .any(|part| matches!(part, "." | ".."))
}

pub(super) fn is_in_address(mention: &Mention<'_>) -> bool {
    let is_address = |character: char| is_name(character) || "./:@~".contains(character);
    let start = mention.before.trim_end_matches(is_address).len();
    let word = mention.before.get(start..).unwrap_or_default();
    let starts = |prefix: &str| mention.after.starts_with(prefix);
    ["@", "://", "+http", "+ssh", "+file"]
        .into_iter()
        .any(starts)
        || ((word.starts_with("https://") || word.starts_with("http://")) && !word.contains(".."))
}
