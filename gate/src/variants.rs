//! Damaged copies of the rows of a table, for its mutants.

/// Copies of a value, each with one named change.
pub(crate) struct Variants<T> {
    original: T,
    pub(crate) changed: Vec<(String, T)>,
}

impl<T: Copy> Variants<T> {
    pub(crate) fn of(original: T) -> Self {
        Self {
            original,
            changed: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, name: &str, change: impl FnOnce(&mut T)) {
        let mut copy = self.original;
        change(&mut copy);
        self.changed.push((name.to_owned(), copy));
    }

    /// Empties a list, unless it is empty already.
    pub(crate) fn empty(&mut self, name: &str, list: fn(&mut T) -> &mut &'static str) {
        if !list(&mut { self.original }).is_empty() {
            self.add(&format!("drop its {name}"), |it| *list(it) = "");
        }
    }

    /// Adds the variants of a part, which `put` sets into the whole.
    pub(crate) fn include<P>(&mut self, parts: Variants<P>, put: impl Fn(T, P) -> T) {
        let wholes = parts.changed.into_iter();
        self.changed
            .extend(wholes.map(|(name, part)| (name, put(self.original, part))));
    }
}

pub(crate) fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

pub(crate) fn without_word(list: &str, word: &str) -> &'static str {
    let others: Vec<&str> = list.split_whitespace().filter(|it| *it != word).collect();
    others.join(" ").leak()
}
