//! Spells a mention of the program in another way. Random edits hardly ever do, and a gate that stops a
//! command only for the mention lets the new spelling through.

use std::ops::Range;

use arbitrary::Unstructured;
use shellgate_cases::Shell;

use crate::call::Call;
use crate::{expand, random};

/// Replaces one mention, or the quoted text around it. `None` if there is no mention.
pub(crate) fn apply(
    shell: Shell,
    call: &Call,
    text: &mut String,
    entropy: &mut Unstructured<'_>,
) -> Option<()> {
    let name = call.program.as_str();
    let mentions: Vec<usize> = text.match_indices(name).map(|(at, _)| at).collect();
    let start = *random::pick(entropy, &mentions)?;
    let mention = start..start + name.len();
    let (range, rules) = match quoted(text, &mention).filter(|_| random::below(entropy, 4) != 0) {
        Some(quoted) if quoted.len() > name.len() + 2 => (quoted, ["text", "hidden-text"]),
        quoted => (quoted.unwrap_or(mention), ["name", "hidden-name"]),
    };
    let spelling = expand::rule(shell, random::pick(entropy, &rules)?, call, entropy)?;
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
