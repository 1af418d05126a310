//! Reads the plain string literals that most languages spell alike. Anything less plain is refused
//! rather than decoded.

use crate::cursor::Cursor;
use crate::text::Text;

/// The delimiter that ends a string such as `qx(…)`.
pub(crate) fn closer_of(opener: char) -> char {
    match opener {
        '(' => ')',
        '[' => ']',
        '{' => '}',
        same => same,
    }
}

pub(crate) fn skip_space(cursor: &mut Cursor<'_>) {
    cursor.eat_while(char::is_whitespace);
}

/// Moves past white space, and then past `symbol` if it comes next.
pub(crate) fn eat(cursor: &mut Cursor<'_>, symbol: &str) -> bool {
    skip_space(cursor);
    cursor.eat(symbol)
}

/// The next string. `sigils` are the characters that interpolate between double quotes.
pub(crate) fn string(cursor: &mut Cursor<'_>, sigils: &str) -> Option<Text> {
    skip_space(cursor);
    let quote = cursor.bump().filter(|quote| "'\"".contains(*quote))?;
    until(cursor, quote, if quote == '"' { sigils } else { "" })
}

/// The rest of a string that `closer` ends.
pub(crate) fn until(cursor: &mut Cursor<'_>, closer: char, sigils: &str) -> Option<Text> {
    let mut value = Text::default();
    loop {
        value.append(&cursor.take_while(|c| c != closer && c != '\\' && !sigils.contains(c)));
        match cursor.bump()? {
            found if found == closer => return Some(value),
            '\\' if [closer, '\\'].contains(&cursor.peek()?) => cursor.copy_to(&mut value),
            _ => return None,
        }
    }
}

/// One or more strings with commas between them.
pub(crate) fn strings(cursor: &mut Cursor<'_>, sigils: &str) -> Option<Vec<Text>> {
    let mut values = vec![string(cursor, sigils)?];
    while eat(cursor, ",") {
        values.push(string(cursor, sigils)?);
    }
    Some(values)
}

/// The argument of a call that has one string between its parentheses.
pub(crate) fn sole_argument(mut cursor: Cursor<'_>, sigils: &str) -> Option<Text> {
    eat(&mut cursor, "(").then_some(())?;
    string(&mut cursor, sigils).filter(|_| eat(&mut cursor, ")"))
}
