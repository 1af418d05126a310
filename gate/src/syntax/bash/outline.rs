//! Holds our reading of a text against tree-sitter-bash.
//!
//! Both must find the same commands, comments and substitutions in the same places. The grammar
//! gets a copy in which a few constructs are masked: those that it is known to misread, or to take
//! quadratic time over, and whose insides get a tree of their own.

use std::cell::Cell;
use std::ops::{ControlFlow, Range};

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use crate::budget::{Budget, Limit, NODE_COST};
use crate::syntax::{Read, ReadError};
use crate::text::Text;

/// A byte that is an ordinary part of a word and of nothing else.
pub(super) const FILLER: u8 = b'%';

/// The grammar's lexer gets the text in pieces of this size, so that rescanning can be charged.
const CHUNK: usize = 256;

/// The work between two calls of the progress callback, which is a hundred parser steps.
const PROGRESS_COST: usize = 25 * NODE_COST;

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
        let tree = parse(&shown, budget)?;
        let refuse = |at: usize, what| {
            let at = at.min(source.len().saturating_sub(1));
            Err(ReadError::Unreadable(source.span_of(at..at + 1), what))
        };
        let mut proposed = match tree.as_ref().map_or(Err(0), landmarks) {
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

thread_local! {
    /// It keeps nothing from one text to the next but its buffers.
    static PARSER: Cell<Option<Parser>> = const { Cell::new(None) };
}

fn new_parser() -> Option<Parser> {
    let mut parser = Parser::new();
    let language = parser.set_language(&tree_sitter_bash::LANGUAGE.into());
    language.ok().map(|()| parser)
}

/// The grammar's tree, or `None` if it gave up.
fn parse(shown: &[u8], budget: &Budget) -> Result<Option<Tree>, Limit> {
    let Some(mut parser) = PARSER.take().or_else(new_parser) else {
        return Ok(None);
    };
    let spent = Cell::new(budget.spend(PROGRESS_COST));
    let mut chunk_at = |offset: usize, _| {
        let rest = shown.get(offset..).unwrap_or_default();
        let chunk = rest.get(..CHUNK).unwrap_or(rest);
        spent.set(budget.spend(4 * chunk.len()));
        if spent.get().is_ok() { chunk } else { &[] }
    };
    let mut on_progress = |_: &ParseState| {
        spent.set(budget.spend(PROGRESS_COST));
        match spent.get() {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        }
    };
    let options = ParseOptions::new().progress_callback(&mut on_progress);
    let tree = parser.parse_with_options(&mut chunk_at, None, Some(options));
    // One that was stopped would go on with the same text.
    PARSER.set(tree.is_some().then_some(parser));
    spent.get().map(|()| tree)
}

/// The tree's landmarks, or the offset of its first error.
fn landmarks(tree: &Tree) -> Result<Vec<(usize, Landmark)>, usize> {
    let has_error = tree.root_node().has_error();
    let mut found = Vec::new();
    let mut walk = tree.walk();
    loop {
        let node = walk.node();
        if has_error && (node.is_error() || node.is_missing()) {
            return Err(node.start_byte());
        }
        match node.kind() {
            "command_name" | "declaration_command" | "unset_command" | "test_command" => {
                found.push((node.start_byte(), Landmark::CommandName));
            }
            "comment" => found.push((node.start_byte(), Landmark::Comment)),
            "command_substitution" | "process_substitution" => {
                found.push((node.end_byte(), Landmark::SubstitutionEnd));
            }
            _ => {}
        }
        if walk.goto_first_child() {
            continue;
        }
        while !walk.goto_next_sibling() {
            if !walk.goto_parent() {
                // A missing token that the grammar hides is in no node that the walk visits.
                return if has_error { Err(0) } else { Ok(found) };
            }
        }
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
