//! Tells numbers from the commands that begin like one: `1kb` and `.5` are numbers, `7z` is not.

use super::chars::{ends_word, is_dash};

/// A numeric literal at the start of some text.
pub(super) struct Number {
    pub(super) length: usize,
    /// Whether every version of PowerShell takes it for a number. To 5.1, `1u` names a command.
    pub(super) portable: bool,
}

/// The number at the start of a statement, unless the text goes on as a word.
pub(super) fn opening_number(text: &str) -> Option<Number> {
    number(text, ends_number)
}

/// The number where only an operand can stand. There the marks of a ternary end it too.
pub(super) fn operand_number(text: &str) -> Option<Number> {
    number(text, |next| ends_number(next) || matches!(next, '?' | ':'))
}

fn ends_number(next: char) -> bool {
    ends_word(next) || is_dash(next) || "!#%*+./<=>]".contains(next)
}

fn number(text: &str, is_end: impl Fn(char) -> bool) -> Option<Number> {
    let (rest, portable_digits) = if let Some(digits) = strip_any(text, &["0x"]) {
        let rest = digits.trim_start_matches(|next: char| next.is_ascii_hexdigit());
        (rest, rest.len() < digits.len())
    } else if let Some(digits) = strip_any(text, &["0b"]) {
        let bits = digits.strip_prefix(['0', '1'])?;
        (bits.trim_start_matches(['0', '1']), false)
    } else {
        (strip_decimal(text)?, true)
    };
    let after_new_suffix = strip_any(rest, &["ul", "us", "uy", "u", "s", "y", "n"]);
    let rest = after_new_suffix
        .or_else(|| strip_any(rest, &["l", "d"]))
        .unwrap_or(rest);
    let rest = strip_any(rest, &["kb", "mb", "gb", "tb", "pb"]).unwrap_or(rest);
    rest.chars().next().is_none_or(is_end).then_some(Number {
        length: text.len() - rest.len(),
        portable: portable_digits && after_new_suffix.is_none(),
    })
}

fn strip_decimal(text: &str) -> Option<&str> {
    let rest = match strip_digits(text) {
        // Two dots are the range operator, but `1.` is a number.
        Some(rest) if rest.starts_with("..") => rest,
        Some(rest) => rest
            .strip_prefix('.')
            .map_or(rest, |fraction| strip_digits(fraction).unwrap_or(fraction)),
        None => strip_digits(text.strip_prefix('.')?)?,
    };
    let Some(exponent) = strip_any(rest, &["e"]) else {
        return Some(rest);
    };
    strip_digits(exponent.strip_prefix(is_sign).unwrap_or(exponent))
}

pub(super) fn is_sign(character: char) -> bool {
    character == '+' || is_dash(character)
}

/// The text after one or more digits.
fn strip_digits(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|next: char| next.is_ascii_digit());
    (rest.len() < text.len()).then_some(rest)
}

/// The text after the first of `prefixes` that it starts with, in any letter case.
fn strip_any<'a>(text: &'a str, prefixes: &[&str]) -> Option<&'a str> {
    prefixes.iter().find_map(|prefix| {
        let (start, rest) = text.split_at_checked(prefix.len())?;
        start.eq_ignore_ascii_case(prefix).then_some(rest)
    })
}
