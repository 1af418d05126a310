//! Notes where the reader finds strings, comments and commands, so that the lab can hold it to
//! PowerShell's own parser. A decision notes nothing.

use super::{Read, Reader};
use crate::budget::Budget;
use crate::text::{Span, Text};

/// A stretch of text on which two readers must agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landmark {
    /// A quoted string or a here-string that is a token by itself.
    String,
    /// A line comment or a block comment.
    Comment,
    /// A command with its arguments and redirections.
    Command,
}

pub(crate) fn survey(source: &Text, budget: &Budget) -> Read<Vec<(Landmark, Span)>> {
    let mut reader = Reader::new(source, budget);
    reader.landmarks = Some(Vec::new());
    reader.whole_text()?;
    let comments = reader.comments.iter();
    let comments = comments.map(|comment| (Landmark::Comment, comment.span()));
    Ok(comments
        .chain(reader.landmarks.unwrap_or_default())
        .collect())
}

impl Reader<'_> {
    pub(super) fn note(&mut self, landmark: Landmark, start: usize, end: usize) {
        let Some(landmarks) = &mut self.landmarks else {
            return;
        };
        let text = self.cursor.text();
        let mut span = text.span_of(start..end);
        // To PowerShell, the removed escape of an opening quote is a part of the string.
        if let Some(previous) = start.checked_sub(1) {
            span.start = text.origin(previous) + 1;
        }
        landmarks.push((landmark, span));
    }
}
