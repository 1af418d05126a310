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

    /// The words that entries of the form `SUBCOMMAND:WORD` give one subcommand.
    pub(crate) fn words_for(self, subcommand: &str) -> impl Iterator<Item = &'static str> {
        self.iter()
            .filter_map(move |it| it.strip_prefix(subcommand)?.strip_prefix(':'))
    }
}

/// Pairs of a key and a value, a line each with a tab between. A key may have several.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rows(pub(crate) &'static str);

impl Rows {
    pub(crate) fn contains(self, key: &str, value: &str) -> bool {
        let row = format!("\n{key}\t{value}\n");
        let is_first = row.get(1..).is_some_and(|it| self.0.starts_with(it));
        !value.contains('\n') && (is_first || self.0.contains(&row))
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        // Each hook reads the rows that its policy names, and `lines` takes several times as long.
        let (text, mut start) = (self.0, 0);
        let mut marks = memchr::memchr2_iter(b'\t', b'\n', text.as_bytes());
        std::iter::from_fn(move || {
            let (tab, end) = (marks.next()?, marks.next()?);
            let key = text.get(std::mem::replace(&mut start, end + 1)..tab)?;
            Some((key, text.get(tab + 1..end)?))
        })
    }
}

/// Whether `name` is `pattern` with any text in place of each `*`.
pub(crate) fn matches_wildcards(pattern: &str, name: &str) -> bool {
    has_parts(name, pattern.split('*'))
}

/// Whether `name` is these parts, with any text between each two.
pub(crate) fn has_parts<'a>(
    name: &str,
    mut parts: impl DoubleEndedIterator<Item = &'a str>,
) -> bool {
    let Some(rest) = name.strip_prefix(parts.next().unwrap_or_default()) else {
        return false;
    };
    let Some(last) = parts.next_back() else {
        return rest.is_empty();
    };
    let rest = parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1));
    rest.is_some_and(|rest| rest.ends_with(last))
}
