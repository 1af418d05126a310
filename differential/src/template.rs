//! Renders every report from its template. In Markdown, outside text belongs only in the filters
//! [`code`] and [`fenced`], where it makes no link, tag or heading and notifies nobody, and never in
//! a table or a tag, where code is not safe.

use anyhow::Result;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;

use crate::report::{number, printable};

/// A line that holds only a tag leaves nothing, and a misspelt name is an error.
pub(crate) fn environment() -> Result<Environment<'static>> {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    templates.set_syntax(
        SyntaxConfig::builder()
            .trim_blocks(true)
            .lstrip_blocks(true)
            .keep_trailing_newline(true)
            .build()?,
    );
    templates.add_filter("code", code);
    templates.add_filter("fenced", fenced);
    templates.add_filter("number", number);
    templates.add_test("fit_for_a_fence", |text: &str| fence_for(text, 3).1 == text);
    Ok(templates)
}

/// The template may end every block with a blank line, the last one too.
pub(crate) fn markdown(
    templates: &Environment<'_>,
    source: &str,
    view: &impl Serialize,
) -> Result<String> {
    let document = templates.render_str(source, Serde(view))?;
    Ok(format!("{}\n", document.trim_end_matches('\n')))
}

/// Any text, on one line and with nothing hidden.
fn code(text: &str) -> String {
    let (fence, text) = fence_for(&printable(text), 1);
    // A reader strips one space from each end, and needs it to tell the text from the fence.
    if text.is_empty() || text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']) {
        format!("{fence} {text} {fence}")
    } else {
        format!("{fence}{text}{fence}")
    }
}

pub(crate) fn fenced(text: &str, language: &str) -> String {
    let (fence, text) = fence_for(text, 3);
    format!("{fence}{language}\n{text}\n{fence}")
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
