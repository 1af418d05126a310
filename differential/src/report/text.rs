//! Makes hostile text fit to show: nothing in it is invisible, moves a cursor or runs on for pages.

use super::wording::counted;

/// One line that is safe on a terminal.
pub(crate) fn printable(text: &str) -> String {
    line(text, 2000)
}

/// About `limit` characters of the text, on one line.
pub(super) fn line(text: &str, limit: usize) -> String {
    show(text, limit, false)
}

/// About `limit` characters of the text, with its line feeds.
pub(crate) fn block(text: &str, limit: usize) -> String {
    show(text, limit, true)
}

/// Whether a reader would miss the character, or take it for a space.
pub(super) fn is_hidden(character: char) -> bool {
    match character {
        ' '..='~' => false,
        // These count as letters or symbols, yet are drawn as blanks.
        '\u{115f}' | '\u{1160}' | '\u{2800}' | '\u{3164}' | '\u{ffa0}' => true,
        // `Debug` escapes controls, format characters, separators and combining marks.
        _ => character.escape_debug().len() > 1,
    }
}

/// Names stand in angle brackets, since a backslash escape could be the command's own text.
fn show(text: &str, limit: usize, keeps_lines: bool) -> String {
    /// A line feed takes more of the page than a letter does.
    const LINE_FEED_COST: usize = 20;
    let mut shown = String::new();
    let mut spent = 0;
    let mut rest = text.chars();
    while spent < limit
        && let Some(character) = rest.next()
    {
        let piece = match character {
            '\n' if keeps_lines => "\n".to_owned(),
            '\n' => "⟨LF⟩".to_owned(),
            '\r' => "⟨CR⟩".to_owned(),
            '\t' => "⟨TAB⟩".to_owned(),
            _ if is_hidden(character) => format!("⟨U+{:04X}⟩", u32::from(character)),
            _ => character.to_string(),
        };
        spent += match piece.as_str() {
            "\n" => LINE_FEED_COST,
            _ => piece.chars().count(),
        };
        shown += &piece;
    }
    match rest.count() as u64 {
        0 => shown,
        left_out => format!("{shown}⟨… {}⟩", counted(left_out, "more character")),
    }
}
