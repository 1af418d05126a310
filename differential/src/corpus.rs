//! The corpus as it was when the lab was built.

use std::collections::HashMap;
use std::sync::LazyLock;

use shellgate_cases::Case;

use crate::reading::{Item, parse_cases};

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/corpus.rs"));

/// Its lines, file by file.
pub fn items() -> impl Iterator<Item = Item> + Send {
    FILES
        .iter()
        .flat_map(|(name, text)| parse_cases(name, text))
}

/// Its cases, file by file.
pub fn cases() -> impl Iterator<Item = Case> {
    items().filter_map(|item| item.into_case().ok())
}

/// The kind of known limit that lists this very case. A similar one is not excused.
pub fn known_limit(case: &Case, hash: u64) -> Option<&str> {
    static KINDS: LazyLock<HashMap<u64, String>> = LazyLock::new(|| {
        cases()
            .filter_map(|case| Some((case.hash(), case.known_limit?)))
            .collect()
    });
    case.known_limit
        .as_ref()
        .or_else(|| KINDS.get(&hash))
        .map(String::as_str)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_a_case() {
        let lines: usize = FILES.iter().map(|(_, text)| text.lines().count()).sum();
        assert!(lines > 600);
        assert_eq!(cases().count(), lines);
    }

    #[test]
    fn a_limit_excuses_only_the_case_that_is_listed() {
        let listed = cases().find(|case| case.known_limit.is_some()).unwrap();
        let kind = |case: Case| known_limit(&case, case.hash()).map(str::to_owned);
        assert_eq!(
            kind(listed.with_command(listed.command.clone())),
            listed.known_limit
        );
        assert_eq!(
            kind(listed.with_command(format!("{} ", listed.command))),
            None
        );
    }
}
