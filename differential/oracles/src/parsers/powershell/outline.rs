//! Where PowerShell's own parser finds strings, comments and commands, as `Outliner.cs` tells it.

use std::iter;
use std::ops::Range;

use anyhow::{Context, Result};

use super::service::Service;

/// A stretch of text on which two readers must agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Landmark {
    /// A quoted string or a here-string that is a token by itself.
    String,
    /// A line comment or a block comment.
    Comment,
    /// A command with its arguments and redirections.
    Command,
}

type Outline = Vec<(Landmark, Range<usize>)>;

/// Outlines PowerShell text. The first text starts pwsh.
pub struct Outliner(Service);

impl Default for Outliner {
    fn default() -> Self {
        Self(Service::new("Outliner"))
    }
}

impl Outliner {
    /// Each landmark with its bytes, in no particular order. `None` if the text has an error, so
    /// that none of it would run, or if the parser cannot be asked about it.
    ///
    /// # Errors
    ///
    /// If pwsh is missing or does not start.
    pub fn outline(&mut self, text: &str) -> Result<Option<Outline>> {
        let Some(Ok(record)) = self.0.ask(&[text])?.pop() else {
            return Ok(None);
        };
        let offsets = byte_offsets(text);
        let offset = |unit: &str| offsets.get(unit.parse::<usize>().ok()?).copied();
        let mut outline = Vec::new();
        for (kind, extent) in record.fields() {
            let landmark = match kind {
                "S" => Landmark::String,
                "#" => Landmark::Comment,
                "C" => Landmark::Command,
                _ => return Ok(None),
            };
            let bytes = extent
                .split_once(' ')
                .and_then(|(start, end)| Some(offset(start)?..offset(end)?));
            let bytes = bytes.with_context(|| format!("{extent:?} is no extent in {text:?}"))?;
            outline.push((landmark, bytes));
        }
        Ok(Some(outline))
    }
}

/// The byte offset of each UTF-16 unit, in which .NET counts, and of the end.
fn byte_offsets(text: &str) -> Vec<usize> {
    text.char_indices()
        .flat_map(|(at, character)| iter::repeat_n(at, character.len_utf16()))
        .chain([text.len()])
        .collect()
}
