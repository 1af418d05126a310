//! Lists of names in the tables, written as one string so that a row stays readable.

/// Names separated by white space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Names(pub(crate) &'static str);

impl Names {
    pub(crate) const NONE: Self = Self("");

    pub(crate) fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split_ascii_whitespace()
    }

    pub(crate) fn contains(self, name: &str) -> bool {
        // The substring search is much faster than splitting, and nearly always says no.
        !name.is_empty() && self.0.contains(name) && self.iter().any(|listed| listed == name)
    }
}
