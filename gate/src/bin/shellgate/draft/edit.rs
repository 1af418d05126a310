//! Puts a pattern into the text of a policy. The library finds the place, and text is only inserted
//! there: its printer would drop each carriage return, and gather dotted keys.

use std::io;

use toml_edit::{Array, Document, Item, Value};

/// Where text goes in, and what.
type Insertion = (usize, String);

/// `None` if the pattern is listed already.
pub(super) fn with_allowed(text: &str, pattern: &str) -> io::Result<Option<String>> {
    let document = Document::parse(text).map_err(|it| io::Error::other(it.message().to_owned()))?;
    let entry = Value::from(pattern).to_string();
    let list = document.get("commands").and_then(|it| it.get("allow"));
    let is_same = |it: &str| it.split_whitespace().eq(pattern.split_whitespace());
    let insertions = match list.map(Item::as_array) {
        Some(Some(list)) if list.iter().filter_map(Value::as_str).any(is_same) => return Ok(None),
        Some(list) => list.and_then(|it| into_list(text, it, &entry)),
        None => new_list(&document, &format!("allow = [{entry}]")).map(|it| vec![it]),
    };
    let unexpected = || io::Error::other("its `[commands]` has an unexpected form");
    let mut edited = text.to_owned();
    for (at, new) in insertions.ok_or_else(unexpected)?.into_iter().rev() {
        edited.insert_str(at, &new.replace('\n', line_end_near(text, at)));
    }
    Ok(Some(edited))
}

/// The insertions are in the order of the text.
fn into_list(text: &str, list: &Array, entry: &str) -> Option<Vec<Insertion>> {
    let bracket = list.span()?.end - 1;
    let item = list.iter().last().and_then(Value::span);
    let last_line = line_start(text, bracket);
    let before = item.as_ref().map_or(list.span()?.start, |it| it.end);
    // Whether the closing bracket has a line to itself.
    let is_spread = last_line > before && text.get(last_line..bracket)?.trim().is_empty();
    Some(match item {
        None if is_spread => vec![(
            last_line,
            format!("{}    {entry},\n", indent(text, bracket)),
        )],
        None => vec![(bracket, entry.to_owned())],
        Some(item) if !is_spread => vec![(item.end, format!(", {entry}"))],
        Some(item) => {
            let line = format!("{}{entry}", indent(text, item.start));
            if list.trailing_comma() {
                vec![(last_line, format!("{line},\n"))]
            } else {
                vec![(item.end, ",".to_owned()), (last_line, format!("{line}\n"))]
            }
        }
    })
}

fn new_list(document: &Document<&str>, list: &str) -> Option<Insertion> {
    let text = document.raw();
    let unended = if text.is_empty() || text.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    let Some((key, commands)) = document.get_key_value("commands") else {
        let gap = if text.trim().is_empty() { "" } else { "\n" };
        return Some((text.len(), format!("{unended}{gap}[commands]\n{list}\n")));
    };
    let key = key.span()?;
    let after_line = |at: usize, line: String| match text.get(at..).and_then(|it| it.find('\n')) {
        Some(length) => (at + length + 1, format!("{line}\n")),
        None => (text.len(), format!("\n{line}\n")),
    };
    match commands {
        Item::Table(table) if table.is_dotted() => {
            // After a value, as the lines before a key may be its comment.
            let value = table.iter().next()?.1.span()?;
            Some(after_line(
                value.end,
                format!("{}commands.{list}", indent(text, key.start)),
            ))
        }
        Item::Table(_) => Some(after_line(key.end, list.to_owned())),
        Item::Value(Value::InlineTable(table)) => {
            let comma = if table.is_empty() { " " } else { "," };
            Some((table.span()?.start + 1, format!(" {list}{comma}")))
        }
        _ => None,
    }
}

fn line_start(text: &str, at: usize) -> usize {
    text.get(..at)
        .and_then(|it| it.rfind('\n'))
        .map_or(0, |end| end + 1)
}

fn indent(text: &str, at: usize) -> &str {
    let line = text.get(line_start(text, at)..at).unwrap_or_default();
    line.strip_suffix(line.trim_start()).unwrap_or_default()
}

/// That of the line before, or else of the first.
fn line_end_near(text: &str, at: usize) -> &'static str {
    let end = line_start(text, at)
        .checked_sub(1)
        .or_else(|| text.find('\n'));
    match end.and_then(|it| text.get(..it)) {
        Some(line) if line.ends_with('\r') => "\r\n",
        _ => "\n",
    }
}
