//! The name of a tool or a field, whichever way its words are joined.

/// In lower case, with `_` between the words. The lists that it is held to are in the same form,
/// and separated by white space.
pub(super) struct Name(String);

impl Name {
    pub(super) fn new(name: &str) -> Self {
        let mut spaced = String::new();
        for character in name.chars() {
            if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
                spaced.push('_');
            }
            spaced.push(character);
        }
        let words = spaced.split(|it: char| !it.is_alphanumeric());
        let words: Vec<_> = words.filter(|it| !it.is_empty()).collect();
        Self(words.join("_").to_lowercase())
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.0.split('_')
    }

    pub(super) fn is(&self, names: &str) -> bool {
        names.split_whitespace().any(|it| it == self.0)
    }

    pub(super) fn starts_with(&self, phrase: &str) -> bool {
        let rest = self.0.strip_prefix(phrase);
        rest.is_some_and(|it| it.is_empty() || it.starts_with('_'))
    }

    pub(super) fn ends_in(&self, phrases: &str) -> bool {
        let mut starts = phrases
            .split_whitespace()
            .filter_map(|it| self.0.strip_suffix(it));
        starts.any(|it| it.is_empty() || it.ends_with('_'))
    }

    pub(super) fn has(&self, phrases: &str) -> bool {
        let padded = format!("_{}_", self.0);
        phrases
            .split_whitespace()
            .any(|it| padded.contains(&format!("_{it}_")))
    }

    /// What follows the last such word.
    pub(super) fn after(&self, word: &str) -> Option<Self> {
        let padded = format!("_{}_", self.0);
        Some(Self::new(padded.rsplit_once(&format!("_{word}_"))?.1))
    }
}
