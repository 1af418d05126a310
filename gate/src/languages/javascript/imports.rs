//! Finds what a JavaScript module imports, and under which names it exports.

use crate::languages::common::imports::{Import, offsets, statement_start};
use crate::languages::common::outline::{DEFAULT, Outline};

pub(super) fn imports(source: &str) -> Vec<Import> {
    let paths = offsets(source, &["'.", "\".", "'/", "\"/"]).map(|at| source.split_at(at));
    paths
        .filter_map(|(before, after)| import(before, after))
        .collect()
}

/// The import, if `after` begins with the quoted path of one.
fn import(before: &str, after: &str) -> Option<Import> {
    let keyword = before.trim_end_matches([' ', '(']);
    ["from", "import", "require"]
        .iter()
        .find(|it| keyword.ends_with(*it))?;
    let mut at = statement_start(before);
    // A list of names may take several lines.
    if before.get(at..)?.trim_start().starts_with('}') {
        at = statement_start(before.get(..before.rfind('{')?)?);
    }
    let line = before.get(at..)?;
    let is_code = !["//", "/*", "*", "import type", "export type"]
        .iter()
        .any(|it| line.trim_start().starts_with(it));
    let path = after.get(1..)?.split(['\'', '"', '\n']).next()?;
    // TypeScript's imports name the file that the compiler would make.
    let (name, endings): (_, &[&str]) = match path.strip_suffix(".js") {
        Some(stem) => (stem, &[".js", ".ts"]),
        None if path.rsplit('/').next()?.contains('.') => (path, &["", ".ts", ".js", "/index.js"]),
        None => (path, &[".ts", ".js", "/index.ts", "/index.js", ""]),
    };
    is_code.then(|| Import {
        name: name.to_owned(),
        endings,
        at: before.len(),
        is_at_top: line.starts_with("import ") || keyword.ends_with("from"),
        is_called: after
            .get(path.len() + 2..)
            .is_some_and(|it| it.starts_with(")(")),
        statement: line.trim().to_owned(),
    })
}

pub(super) fn exported_as(outline: &Outline, at: usize) -> Option<&str> {
    let before = |at, steps| outline.word_before(at, steps);
    let is_whole = |at: usize| {
        before(at, 1) == DEFAULT || (before(at, 2) == "exports" && outline.is(at - 1, "="))
    };
    let list = outline.bracket_around(at).filter(|it| outline.is(*it, "{"));
    let first = outline.word(outline.statement_start(at));
    if is_whole(at) {
        Some(DEFAULT)
    } else if outline.word(at + 1) == "as" {
        list.filter(|it| before(*it, 1) == "export")
            .map(|_| outline.word(at + 2))
    } else {
        // As in `module.exports = { name: f }` and `exports.name = f`.
        let is_entry = outline.follows(at, ":") && list.is_some_and(is_whole);
        let is_assigned =
            outline.follows(at, "=") && matches!(first, "export" | "exports" | "module");
        ((is_entry || is_assigned) && !outline.is(at + 1, "(.")).then(|| before(at, 2))
    }
}
