//! Holes whose tags tell that a name, a listing or a stored script fills them.

use super::{Hole, Text};

const NAME: &[Hole] = &[Hole::Computed, Hole::Named];
const NAMES: &[Hole] = &[Hole::Computed, Hole::Named, Hole::Named];
const STORED_SCRIPT: &[Hole] = &[Hole::Computed, Hole::Filed];

/// Each kind of hole that a name fills, with the character that stands for it while a script is
/// read. Those are for private use, so that every shell takes them for a part of a word.
const MASKS: [(&[Hole], &str); 7] = [
    (&[Hole::Words, Hole::Named], "\u{e000}"),
    (&[Hole::Computed, Hole::Named], "\u{e000}"),
    (&[Hole::Words, Hole::Matched], "\u{e001}"),
    (&[Hole::Computed, Hole::Matched], "\u{e001}"),
    (&[Hole::Unquoted], "\u{e002}"),
    (&[Hole::Inherited], "\u{e002}"),
    (&[Hole::Number], "\u{e003}"),
];

fn markers(holes: &[Hole]) -> String {
    holes.iter().map(|it| it.marker()).collect()
}

fn consists_of(text: &str, holes: &[Hole]) -> bool {
    text.chars().eq(holes.iter().map(|it| it.marker()))
}

impl Text {
    pub(crate) fn name(origin: usize) -> Self {
        Self::new(&markers(NAME), origin)
    }

    pub(crate) fn is_name(&self) -> bool {
        consists_of(self.as_str(), NAME)
    }

    pub(crate) fn names(origin: usize) -> Self {
        Self::new(&markers(NAMES), origin)
    }

    pub(crate) fn is_names(&self) -> bool {
        consists_of(self.as_str(), NAMES)
    }

    pub(crate) fn stored_script(origin: usize) -> Self {
        Self::new(&markers(STORED_SCRIPT), origin)
    }

    pub(crate) fn is_stored_script(&self) -> bool {
        let text = self.as_str().trim_end_matches('\n');
        consists_of(text, STORED_SCRIPT) || consists_of(text, &[Hole::Words, Hole::Filed])
    }

    /// The text with a mask for each name, unless it has any other hole.
    pub(crate) fn masked_names(&self) -> Option<Self> {
        let mut text = self.clone();
        for (holes, mask) in MASKS {
            if text.is_known() {
                break;
            }
            text = text.replace(&markers(holes), &Self::new(mask, self.origin(0)));
        }
        text.is_known().then_some(text)
    }

    /// The text with its holes back. Quotes are not looked at, so each may be several words.
    pub(crate) fn unmasked(&self) -> Self {
        let mut text = self.clone();
        for (holes, mask) in MASKS {
            if text.as_str().is_ascii() {
                break;
            }
            text = text.replace(mask, &Self::new(&markers(holes), self.origin(0)));
        }
        text
    }
}
