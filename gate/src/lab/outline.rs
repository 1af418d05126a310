//! Where the PowerShell reader finds strings, comments and commands.

use std::ops::Range;

use crate::budget::Budget;
use crate::syntax;
pub use crate::syntax::Landmark;
use crate::text::Text;

/// Each landmark with its bytes, in no particular order, or `None` if the reader refuses the text.
#[must_use]
pub fn powershell(text: &str) -> Option<Vec<(Landmark, Range<usize>)>> {
    let found = syntax::survey_powershell(&Text::new(text, 0), &Budget::default()).ok()?;
    let with_range = found
        .into_iter()
        .map(|(it, span)| (it, span.start..span.end));
    Some(with_range.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_landmarks_keep_their_places() {
        let text = r#"a "$(b ""c"")" x'y' # d"#;
        let mut found = powershell(text).unwrap();
        found.sort_by_key(|(_, range)| range.start);
        let starts: Vec<_> = found.iter().map(|(it, range)| (*it, range.start)).collect();
        assert_eq!(
            starts,
            [
                (Landmark::Command, 0),
                (Landmark::String, 2),
                (Landmark::Command, 5),
                (Landmark::String, 7),
                (Landmark::Comment, 20),
            ]
        );
        assert_eq!(powershell("'unclosed"), None);
    }
}
