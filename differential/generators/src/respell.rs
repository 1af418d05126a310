//! Spells a mention of git in another way. Random edits hardly ever do, and a gate that stops a
//! command only for the mention lets the new spelling through.

use std::ops::Range;

use arbitrary::Unstructured;
use shellgate_cases::Shell;

use crate::{expand, random};

const NAME: &str = "git";

/// Replaces one mention, or the quoted text around it. `None` if there is no mention.
pub(crate) fn apply(shell: Shell, text: &mut String, entropy: &mut Unstructured<'_>) -> Option<()> {
    let mentions: Vec<usize> = text.match_indices(NAME).map(|(at, _)| at).collect();
    let start = *random::pick(entropy, &mentions)?;
    let mention = start..start + NAME.len();
    let (range, rules) = match quoted(text, &mention).filter(|_| random::below(entropy, 4) != 0) {
        Some(quoted) if quoted.len() > NAME.len() + 2 => (quoted, ["text", "hidden-text"]),
        quoted => (quoted.unwrap_or(mention), ["name", "hidden-name"]),
    };
    let spelling = expand::rule(shell, random::pick(entropy, &rules)?, entropy).ok()?;
    text.replace_range(range, &spelling);
    Some(())
}

/// From the nearest quote before `inner` to the next of its kind. A guess is good enough.
fn quoted(text: &str, inner: &Range<usize>) -> Option<Range<usize>> {
    let (open, quote) = text
        .get(..inner.start)?
        .rmatch_indices(['\'', '"'])
        .next()?;
    let close = inner.end + text.get(inner.end..)?.find(quote)?;
    Some(open..close + quote.len())
}
