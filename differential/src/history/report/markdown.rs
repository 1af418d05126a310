//! Outside text in Markdown. It appears only as code, where it makes no link, tag or heading.

use crate::report::{self, fenced, printable};

const MAX_BLOCK_LINES: usize = 40;

pub(super) fn code(text: &str) -> String {
    report::code(&printable(text))
}

pub(super) fn block(language: &str, text: &str) -> String {
    let mut lines: Vec<_> = text.split('\n').map(printable).collect();
    if lines.len() > MAX_BLOCK_LINES {
        lines.truncate(MAX_BLOCK_LINES);
        lines.push("⟨… the rest is in the state file⟩".to_owned());
    }
    fenced(language, &lines.join("\n"))
}

pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<_> = items.into_iter().map(|it| format!("- {it}")).collect();
    items.join("\n")
}
