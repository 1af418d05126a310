//! The Markdown of every report. Outside text belongs only in [`code`] or [`fenced`], where it makes
//! no link, tag or heading and notifies nobody, and never in a table or a tag, where code is not safe.

use crate::report::printable;

/// The blocks with a blank line between them.
pub(crate) fn document(blocks: &[String]) -> String {
    blocks.join("\n\n") + "\n"
}

pub(crate) fn list(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<_> = items.into_iter().map(|it| format!("- {it}")).collect();
    items.join("\n")
}

/// A list of names, each with its text as code.
pub(crate) fn facts<'a>(facts: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let item = |(name, text)| format!("{name}: {}", code(text));
    list(facts.into_iter().map(item))
}

/// The columns are `before`, then `figures`, which are aligned to the right, then `after`.
pub(crate) fn table(
    [before, figures, after]: [&[&str]; 3],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let rules = [("---|", before), ("--:|", figures), ("---|", after)];
    let rules = rules.map(|(rule, titles)| rule.repeat(titles.len()));
    let titles = [before, figures, after].concat().join(" | ");
    let mut lines = vec![format!("| {titles} |"), format!("|{}", rules.concat())];
    lines.extend(rows.into_iter().map(|it| format!("| {} |", it.join(" | "))));
    lines.join("\n")
}

pub(crate) fn folded(title: &str, body: &str) -> String {
    format!("<details>\n<summary>{title}</summary>\n\n{body}\n\n</details>")
}

/// Any text, on one line and with nothing hidden.
pub(crate) fn code(text: &str) -> String {
    let (fence, text) = fence_for(&printable(text), 1);
    // A reader strips one space from each end, and needs it to tell the text from the fence.
    if text.is_empty() || text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']) {
        format!("{fence} {text} {fence}")
    } else {
        format!("{fence}{text}{fence}")
    }
}

pub(crate) fn fenced(language: &str, text: &str) -> String {
    let (fence, text) = fence_for(text, 3);
    format!("{fence}{language}\n{text}\n{fence}")
}

/// Whether [`fenced`] shows the text exactly.
pub(crate) fn fits_a_fence(text: &str) -> bool {
    fence_for(text, 3).1 == text
}

/// A fence that the text cannot close. Readers cap the length of fences, so long runs of backticks
/// are spelled out.
fn fence_for(text: &str, shortest: usize) -> (String, String) {
    const LONG_RUN: usize = 32;
    let text = text.replace(&"`".repeat(LONG_RUN), &format!("⟨{LONG_RUN} backticks⟩"));
    let longest = text.split(|it| it != '`').map(str::len).max();
    let length = shortest.max(longest.unwrap_or_default() + 1);
    ("`".repeat(length), text)
}
