//! Holds our reading of a text against tree-sitter-bash.
//!
//! Both must find the same commands, comments and substitutions in the same places. The grammar
//! gets a copy in which a few constructs are masked: those that it is known to misread, or to take
//! quadratic time over, and whose insides get a tree of their own.

use std::ops::Range;

use super::{grammar, plain};
use crate::budget::Budget;
use crate::syntax::{Read, ReadError};
use crate::text::Text;

/// A byte that is an ordinary part of a word and of nothing else.
pub(super) const FILLER: u8 = b'%';

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Landmark {
    CommandName,
    Comment,
    SubstitutionEnd,
}

#[derive(Debug, Default)]
pub(super) struct Outline {
    landmarks: Vec<(usize, Landmark)>,
    masks: Vec<(Range<usize>, u8)>,
    /// Stretches that the grammar is not shown at all, in order.
    cuts: Vec<Range<usize>>,
}

/// A place in the grammar's copy at which a stretch was cut out.
struct Gap {
    at: usize,
    cut_so_far: usize,
}

impl Outline {
    pub(super) fn mark(&mut self, at: usize, landmark: Landmark) {
        self.landmarks.push((at, landmark));
    }

    pub(super) fn has_landmark_after(&self, offset: usize) -> bool {
        self.landmarks.last().is_some_and(|&(at, _)| at > offset)
    }

    /// Shows the grammar a `;` for the line break at `at`. After some pipelines it would take the
    /// next line for more arguments.
    pub(super) fn separate(&mut self, at: usize) {
        if !matches!(self.landmarks.last(), Some((_, Landmark::Comment))) {
            self.mask(at..at + 1, b';');
        }
    }

    /// Shows the grammar `byte` in place of each byte of the range.
    pub(super) fn mask(&mut self, range: Range<usize>, byte: u8) {
        self.masks.push((range, byte));
    }

    /// Shows the grammar white space in place of the range, and no more of it than its two ends.
    pub(super) fn blank(&mut self, range: Range<usize>) {
        if range.len() > 2 {
            self.cuts.push(range.start + 1..range.end - 1);
        }
        self.mask(range, b' ');
    }

    /// Confirms the outline of a list of commands.
    pub(super) fn confirm(self, source: &Text, budget: &Budget) -> Read<()> {
        self.confirm_between("", source, "\n", budget)
    }

    /// Confirms the outline of text that is expanded as if it stood in double quotes.
    pub(super) fn confirm_quoted(self, source: &Text, budget: &Budget) -> Read<()> {
        if self.landmarks.is_empty() {
            return Ok(());
        }
        self.confirm_between("v=\"", source, "\"\n", budget)
    }

    fn confirm_between(
        mut self,
        opening: &str,
        source: &Text,
        closing: &str,
        budget: &Budget,
    ) -> Read<()> {
        let (shortened, gaps) = self.without_cuts(&self.masked(source));
        let shown = [opening.as_bytes(), &shortened, closing.as_bytes()].concat();
        let in_source = |at: usize| {
            let at = at.saturating_sub(opening.len());
            let before = gaps.partition_point(|gap| gap.at <= at).checked_sub(1);
            at + before
                .and_then(|it| gaps.get(it))
                .map_or(0, |gap| gap.cut_so_far)
        };
        let proposal = match plain::command_names(&shown) {
            Some(landmarks) => {
                budget.spend(grammar::PROGRESS_COST + 4 * shown.len())?;
                Ok(landmarks)
            }
            None => grammar::propose(&shown, budget)?,
        };
        let refuse = |at: usize, what| {
            let at = at.min(source.len().saturating_sub(1));
            Err(ReadError::Unreadable(source.span_of(at..at + 1), what))
        };
        let mut proposed = match proposal {
            Ok(proposed) => proposed,
            Err(at) => return refuse(in_source(at), "syntax that the bash grammar rejects"),
        };
        for (at, _) in &mut proposed {
            *at = in_source(*at);
        }
        proposed.sort_unstable();
        self.landmarks.sort_unstable();
        let mut pairs = self.landmarks.iter().zip(&proposed);
        let agreed = pairs.by_ref().take_while(|(ours, its)| ours == its).count();
        let disputed = [self.landmarks.get(agreed), proposed.get(agreed)];
        match disputed.into_iter().flatten().min() {
            Some(&(at, _)) => refuse(at, "syntax that can be read in two ways"),
            None => Ok(()),
        }
    }

    fn without_cuts(&self, masked: &[u8]) -> (Vec<u8>, Vec<Gap>) {
        let (mut kept, mut gaps, mut from) = (Vec::new(), Vec::new(), 0);
        for cut in &self.cuts {
            kept.extend_from_slice(masked.get(from..cut.start).unwrap_or_default());
            from = cut.end;
            gaps.push(Gap {
                at: kept.len(),
                cut_so_far: from - kept.len(),
            });
        }
        kept.extend_from_slice(masked.get(from..).unwrap_or_default());
        (kept, gaps)
    }

    fn masked(&self, source: &Text) -> Vec<u8> {
        // To bash these are all parts of words. The grammar's scanner takes some for white space,
        // and passes others to C's `isdigit`, which is undefined beyond a byte.
        let is_plain = |byte: u8| byte.is_ascii_graphic() || matches!(byte, b' ' | b'\t' | b'\n');
        let bytes = source.as_str().bytes();
        let mut shown: Vec<u8> = bytes
            .map(|byte| if is_plain(byte) { byte } else { FILLER })
            .collect();
        for (range, byte) in &self.masks {
            shown.get_mut(range.clone()).unwrap_or_default().fill(*byte);
        }
        shown
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn confirms(source: &str, landmarks: &[(usize, Landmark)]) -> bool {
        let outline = Outline {
            landmarks: landmarks.to_vec(),
            ..Outline::default()
        };
        outline
            .confirm(&Text::new(source, 0), &Budget::default())
            .is_ok()
    }

    #[test]
    fn only_the_same_landmarks_are_confirmed() {
        use Landmark::{CommandName, Comment};
        assert!(confirms("a; b", &[(0, CommandName), (3, CommandName)]));
        assert!(!confirms("a; b", &[(0, CommandName)]));
        assert!(!confirms("a b", &[(0, CommandName), (2, CommandName)]));
        assert!(!confirms("a; b", &[(0, CommandName), (3, Comment)]));
        assert!(!confirms("a; )", &[(0, CommandName)]));
    }
}
