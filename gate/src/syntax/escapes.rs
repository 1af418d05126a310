//! Backslash escapes, as `$'…'`, `printf` and `echo` decode them.

use crate::cursor::Cursor;
use crate::text::{Hole, Text};

/// Decodes the escapes on which bash and zsh agree. Any other becomes a hole.
pub(crate) fn decode_escapes(text: &Text) -> Text {
    let mut cursor = Cursor::new(text);
    let mut decoded = Text::default();
    loop {
        decoded.append(&cursor.take_while(|next| next != '\\'));
        let origin = cursor.origin();
        if !cursor.eat("\\") {
            return decoded;
        }
        match escape(&mut cursor) {
            Some(character) => decoded.push(character, origin),
            None => decoded.push_hole(Hole::Computed, origin),
        }
    }
}

/// Reads what follows a backslash. An unknown escape is left unread, so that no text is lost.
fn escape(cursor: &mut Cursor<'_>) -> Option<char> {
    let character = match cursor.peek()? {
        'a' => '\u{7}',
        'b' => '\u{8}',
        'e' => '\u{1b}',
        'f' => '\u{c}',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\u{b}',
        '\\' => '\\',
        letter @ ('x' | 'u' | 'U') => {
            cursor.bump();
            return match letter {
                'x' => code_point(cursor, 16, 2).filter(char::is_ascii),
                'u' => code_point(cursor, 16, 4),
                _ => code_point(cursor, 16, 8),
            };
        }
        '0'..='7' => {
            // `echo` takes three digits after a zero, and the others take it as one of the three.
            let has_zero = cursor.sees("0");
            let character = code_point(cursor, 8, 3).filter(char::is_ascii);
            let goes_on = cursor.peek().is_some_and(|next| next.is_digit(8));
            return character.filter(|_| !(has_zero && goes_on));
        }
        _ => return None,
    };
    cursor.bump();
    Some(character)
}

/// A NUL gives `None`: it ends the word in some shells and is dropped in others.
fn code_point(cursor: &mut Cursor<'_>, radix: u32, max_digits: usize) -> Option<char> {
    let mut code = 0_u32;
    for _ in 0..max_digits {
        let Some(digit) = cursor.peek().and_then(|next| next.to_digit(radix)) else {
            break;
        };
        cursor.bump();
        code = code * radix + digit;
    }
    char::from_u32(code).filter(|character| *character != '\0')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agreed_escapes_decode_and_the_others_leave_holes() {
        let hole = Hole::Computed.marker().to_string();
        for (escaped, expected) in [
            (r"\x67\151\u0074\n", "git\n"),
            (r"a\\b\033", "a\\b\u{1b}"),
            (r"a\0b", "a?b"),
            (r"\git", "?git"),
            (r"\0147", "?7"),
            (r"\xe2", "?"),
        ] {
            let decoded = decode_escapes(&Text::new(escaped, 0));
            assert_eq!(decoded.as_str().replace(&hole, "?"), expected, "{escaped}");
        }
    }
}
