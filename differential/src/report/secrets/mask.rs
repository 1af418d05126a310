//! Hides known secrets, and what shrinking, quoting or a limit on length has left of them.

use std::collections::{BTreeSet, HashSet};

use itertools::Itertools;

/// A plain word to every shell, so that a masked command keeps its syntax.
pub(crate) const MARK: &str = "REDACTED";

/// So many bytes in a row of a secret are hidden wherever they stand.
const PIECE: usize = 6;

/// A shorter secret, or word of one, would hide ordinary text and protect next to nothing.
const SHORTEST: usize = 4;

#[derive(Default)]
pub(super) struct Mask {
    pieces: HashSet<Vec<u8>>,
    /// Too short for a piece, and so hidden only where they end a word.
    words: BTreeSet<String>,
}

impl Mask {
    pub(super) fn add(&mut self, secret: &str) {
        // A report may be masked twice, as a shard and again when it is merged.
        for part in secret.split(MARK) {
            let pieces = part.as_bytes().windows(PIECE);
            self.pieces.extend(pieces.map(<[u8]>::to_vec));
            let words = part.split(|it: char| !it.is_alphanumeric()).chain([part]);
            let words = words.filter(|it| (SHORTEST..PIECE).contains(&it.len()));
            self.words.extend(words.map(str::to_owned));
        }
    }

    pub(super) fn apply(&self, text: &str) -> String {
        let mut hidden = vec![false; text.len()];
        let mut hide = |start, length| {
            let bytes = hidden.iter_mut().skip(start).take(length);
            bytes.for_each(|it| *it = true);
        };
        let pieces = text.as_bytes().windows(PIECE);
        for start in pieces.positions(|it| self.pieces.contains(it)) {
            hide(start, PIECE);
        }
        for (start, word) in self.words.iter().flat_map(|it| text.match_indices(it)) {
            // What stands before it may be an option, as in `-pword`.
            let after = text.get(start + word.len()..).unwrap_or_default();
            if !after.starts_with(char::is_alphanumeric) {
                hide(start, word.len());
            }
        }
        let is_hidden = |(place, _): &(usize, char)| hidden.get(*place) == Some(&true);
        let mut masked = String::new();
        for (is_hidden, run) in &text.char_indices().chunk_by(is_hidden) {
            if is_hidden {
                masked += MARK;
            } else {
                masked.extend(run.map(|(_, character)| character));
            }
        }
        masked
    }
}
