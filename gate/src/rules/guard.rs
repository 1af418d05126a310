//! The guarded programs: which names start one, and where a text mentions one.

use std::ops::Range;

use super::packs::PACKS;

/// The programs of the packs, and those that a policy adds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Guard {
    others: Vec<String>,
}

impl Guard {
    /// The names are ASCII, in the form of a [program name](crate::program_name::program_name).
    pub(crate) fn new(others: Vec<String>) -> Self {
        Self { others }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let built_in = PACKS.iter().map(|pack| pack.name);
        built_in.chain(self.others.iter().map(String::as_str))
    }

    /// The guarded program that a mention or a covered name stands for.
    pub(crate) fn name_for<'a>(&'a self, word: &'a str) -> &'a str {
        let pack = || Some(PACKS.iter().find(|pack| pack.covers(word))?.name);
        let exact = self.names().find(|name| name.eq_ignore_ascii_case(word));
        exact.or_else(pack).unwrap_or(word)
    }

    /// Whether a program name is guarded.
    pub(crate) fn covers(&self, name: &str) -> bool {
        PACKS.iter().any(|pack| pack.covers(name)) || self.others.iter().any(|other| other == name)
    }

    /// Each place where a name's letters stand, in any case, even inside another word.
    pub(crate) fn mentions<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.names().flat_map(move |name| {
            let first = name.bytes().next().unwrap_or_default();
            let starts = memchr::memchr2_iter(first, first.to_ascii_uppercase(), text.as_bytes());
            let spells = move |at: &Range<usize>| {
                text.get(at.clone())
                    .is_some_and(|it| it.eq_ignore_ascii_case(name))
            };
            starts.map(move |at| at..at + name.len()).filter(spells)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guard() -> Guard {
        Guard::new(vec!["gh".to_owned()])
    }

    #[test]
    fn of_longer_names_only_gits_own_helpers_are_guarded() {
        let covers = |name| guard().covers(name);
        assert!(
            ["git", "gitk", "git-upload-pack", "git-add", "gh"]
                .into_iter()
                .all(covers)
        );
        assert!(
            !["git-lfs", "git-", "github", "legit", "gh-add"]
                .into_iter()
                .any(covers)
        );
    }

    #[test]
    fn mentions_are_found_in_any_case_and_place() {
        assert_eq!(
            guard()
                .mentions("GitgIT é digit gi hiGh")
                .collect::<Vec<_>>(),
            [0..3, 3..6, 12..15, 21..23]
        );
    }
}
