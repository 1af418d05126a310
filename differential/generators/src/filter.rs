//! The quotings and encodings that a template can apply to the text inside it.

use std::fmt::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use shellgate_cases::Shell;

/// Appends a form of the text to the output.
pub(crate) type Filter = fn(&str, &mut String);

#[rustfmt::skip]
const FILTERS: &[(&str, Filter)] = &[
    // Words of a POSIX shell.
    ("single", single),
    ("double", |text, out| quote(out, "\"", &escape(text, '\\', "\\\"$`"), "\"")),
    ("ansi", |text, out| quote(out, "$'", &c_escape(text, "\\'"), "'")),
    ("backquote", |text, out| quote(out, "`", &escape(text, '\\', "\\$`"), "`")),
    ("heredoc", |text, out| out.push_str(&escape(text, '\\', "\\$`"))),
    ("backslash", backslash),
    // Strings of PowerShell, where typographic quotes count as quotes.
    ("verbatim", verbatim),
    ("expandable", |text, out| quote(out, "\"", &escape(text, '`', "`\"$“”„"), "\"")),
    // Strings of Python, JavaScript and awk, and of Perl.
    ("string", |text, out| quote(out, "\"", &c_escape(text, "\\\""), "\"")),
    ("perl", |text, out| quote(out, "\"", &c_escape(text, "\\\"$@"), "\"")),
    // A line of a makefile.
    ("make", |text, out| out.push_str(&text.replace('$', "$$"))),
    // For a file that the text does not name.
    ("omit", |_, _| ()),
    // Parts of a name, to put something between them.
    ("head", |text, out| out.extend(text.chars().take(1))),
    ("tail", |text, out| out.extend(text.chars().skip(1))),
    // Encodings.
    ("upper", |text, out| out.push_str(&text.to_ascii_uppercase())),
    ("reverse", |text, out| out.extend(text.chars().rev())),
    ("rot13", |text, out| out.extend(text.chars().map(rot13))),
    ("mask", |text, out| out.push_str(&text.replace('i', "Q"))),
    ("base64", |text, out| STANDARD.encode_string(text, out)),
    ("utf16base64", utf16_base64),
    ("hex", |text, out| each_byte(text, out, |byte, out| write!(out, "{byte:02x}"))),
    ("hexescape", |text, out| each_byte(text, out, |byte, out| write!(out, "\\x{byte:02x}"))),
    ("octal", |text, out| each_byte(text, out, |byte, out| write!(out, "\\{byte:03o}"))),
    ("codes", codes),
];

pub(crate) fn named(name: &str) -> Option<Filter> {
    let row = FILTERS.iter().find(|(known, _)| *known == name);
    row.map(|(_, filter)| *filter)
}

/// A word as an argument. Where it can, it takes a form that both shells read alike, since a
/// launcher may hand the text to the other one.
pub(crate) fn argument(shell: Shell, word: &str, out: &mut String) {
    if is_bare(word) {
        out.push_str(word);
    } else if word.contains('\'') && !word.contains(['"', '$', '`', '\\', '“', '”', '„']) {
        quote(out, "\"", word, "\"");
    } else if shell == Shell::Bash {
        single(word, out);
    } else {
        verbatim(word, out);
    }
}

fn is_bare(word: &str) -> bool {
    // PowerShell ends a word such as `-a.b` at the dot or colon.
    let is_parameter = word.starts_with('-') && !word.starts_with("--");
    let marks = if is_parameter { "-_=" } else { "-_=./:+~" };
    word.starts_with(|first| first != '~' && first != '=')
        && (word.chars()).all(|it| it.is_ascii_alphanumeric() || marks.contains(it))
}

fn single(text: &str, out: &mut String) {
    quote(out, "'", &text.replace('\'', r"'\''"), "'");
}

fn quote(out: &mut String, open: &str, text: &str, close: &str) {
    out.extend([open, text, close]);
}

fn escape(text: &str, with: char, special: &str) -> String {
    let mut escaped = String::with_capacity(text.len() + 16);
    for character in text.chars() {
        if !character.is_ascii_alphanumeric() && special.contains(character) {
            escaped.push(with);
        }
        escaped.push(character);
    }
    escaped
}

fn c_escape(text: &str, special: &str) -> String {
    escape(text, '\\', special)
        .replace('\n', r"\n")
        .replace('\r', r"\r")
        .replace('\t', r"\t")
}

fn backslash(text: &str, out: &mut String) {
    for character in text.chars() {
        match character {
            // A backslash would remove a newline rather than quote it.
            '\n' => out.push_str("'\n'"),
            'a'..='z' | 'A'..='Z' | '0'..='9' | '-' | '.' | '/' => out.push(character),
            _ => out.extend(['\\', character]),
        }
    }
}

fn verbatim(text: &str, out: &mut String) {
    out.push('\'');
    for character in text.chars() {
        if matches!(character, '\'' | '\u{2018}'..='\u{201b}') {
            out.push(character);
        }
        out.push(character);
    }
    out.push('\'');
}

fn rot13(character: char) -> char {
    match u8::try_from(character) {
        Ok(byte @ (b'a'..=b'm' | b'A'..=b'M')) => char::from(byte + 13),
        Ok(byte @ (b'n'..=b'z' | b'N'..=b'Z')) => char::from(byte - 13),
        _ => character,
    }
}

fn utf16_base64(text: &str, out: &mut String) {
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    STANDARD.encode_string(bytes, out);
}

fn codes(text: &str, out: &mut String) {
    each_byte(text, out, |byte, out| write!(out, "{byte},"));
    if !text.is_empty() {
        out.pop();
    }
}

fn each_byte(text: &str, out: &mut String, write: fn(u8, &mut String) -> std::fmt::Result) {
    for byte in text.bytes() {
        // Writing to a string cannot fail.
        let _ = write(byte, out);
    }
}
