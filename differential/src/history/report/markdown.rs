//! Outside text in Markdown. It appears only as code, where it makes no link, tag or heading.

use crate::report::printable;

const MAX_BLOCK_LINES: usize = 40;

/// The text on one line, between more backticks than it holds in a row.
pub(super) fn code(text: &str) -> String {
    let (fence, text) = fence_for(&printable(text), 1);
    // A reader strips one space from each end, and needs it to tell the text from the fence.
    if text.is_empty() || text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']) {
        format!("{fence} {text} {fence}")
    } else {
        format!("{fence}{text}{fence}")
    }
}

pub(super) fn block(language: &str, text: &str) -> String {
    let mut lines: Vec<_> = text.split('\n').map(printable).collect();
    if lines.len() > MAX_BLOCK_LINES {
        lines.truncate(MAX_BLOCK_LINES);
        lines.push("⟨… the rest is in the state file⟩".to_owned());
    }
    let (fence, text) = fence_for(&lines.join("\n"), 3);
    format!("{fence}{language}\n{text}\n{fence}")
}

pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<_> = items.into_iter().map(|it| format!("- {it}")).collect();
    items.join("\n")
}

/// Readers cap the length of fences, so long runs of backticks are spelled out.
fn fence_for(text: &str, shortest: usize) -> (String, String) {
    const LONG_RUN: usize = 32;
    let text = text.replace(&"`".repeat(LONG_RUN), &format!("⟨{LONG_RUN} backticks⟩"));
    let longest = text.split(|it| it != '`').map(str::len).max();
    let length = shortest.max(longest.unwrap_or_default() + 1);
    ("`".repeat(length), text)
}
