//! Puts mutants into a source file: each for good, or behind a switch.

use std::ops::Range;

use anyhow::{Context, Result};

use super::switches;

/// What a mutant changes. The ranges are bytes of its file.
#[derive(Clone, Debug, Default)]
pub(super) struct Edit {
    pub(super) span: Range<usize>,
    pub(super) replacement: String,
    /// The body of its function, if that can hold a switch.
    pub(super) body: Option<Range<usize>>,
}

/// New text for a part of a file.
pub(super) struct Patch {
    range: Range<usize>,
    text: String,
}

impl Edit {
    pub(super) fn for_good(&self) -> Patch {
        Patch {
            range: self.span.clone(),
            text: self.replacement.clone(),
        }
    }

    /// Begins the function with a mutated copy of its body, which runs while the switch is on.
    pub(super) fn behind_switch(&self, number: usize, source: &str) -> Option<Patch> {
        let body = self.body.as_ref()?;
        let before = source.get(body.start..self.span.start)?;
        let after = source.get(self.span.end..body.end)?;
        let (is_on, replacement) = (switches::condition(number), &self.replacement);
        Some(Patch {
            range: body.start..body.start,
            text: format!("if {is_on} {{ return {{ {before}{replacement} {after} }}; }}\n"),
        })
    }
}

/// Where the text of each labelled patch lies.
pub(super) type Placed<Label> = Vec<(Range<usize>, Label)>;

/// The patched source, and its patches. A patch inside what another one replaces is lost.
pub(super) fn apply<Label>(
    source: &str,
    mut patches: Vec<(Patch, Label)>,
) -> Result<(String, Placed<Label>)> {
    const OUTSIDE: &str = "a mutant lies outside its file";
    patches.sort_by_key(|(patch, _)| (patch.range.start, patch.range.end));
    let (mut text, mut places, mut copied) = (String::new(), Vec::new(), 0);
    for (patch, label) in patches {
        if patch.range.start >= copied {
            text += source.get(copied..patch.range.start).context(OUTSIDE)?;
            places.push((text.len()..text.len() + patch.text.len(), label));
            text += &patch.text;
            copied = patch.range.end;
        }
    }
    text += source.get(copied..).context(OUTSIDE)?;
    Ok((text, places))
}
