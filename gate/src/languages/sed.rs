//! Parses a sed script far enough to find the commands and flags that run or write something.
//! Where GNU and BSD differ it follows GNU, the only one that can run anything.

use super::{LanguageSpec, Reach, ReadResult, Reading, Spawn};
use crate::cursor::Cursor;
use crate::text::{Hole, Text};

pub(super) const SPEC: LanguageSpec = LanguageSpec { read, files: None };

/// What one command does besides editing the stream.
enum Effect {
    Nothing,
    Writes(Text),
    /// `None` when the command comes from the input.
    Runs(Option<Text>),
}

fn read(code: &Text, reading: &mut Reading) -> ReadResult {
    let mut cursor = Cursor::new(code);
    loop {
        cursor.eat_while(|c| c.is_ascii_whitespace() || c == ';');
        let (start, rest) = (cursor.at(), cursor.rest());
        if rest.is_empty() {
            return Ok(());
        }
        match command(&mut cursor) {
            Some(Effect::Nothing) => {}
            Some(Effect::Writes(file)) => {
                reading.written.push(file);
                reading.reaches(Reach::Writes);
            }
            Some(Effect::Runs(text)) => {
                reading.start(text.map(Spawn::Shell), cursor.span_since(start))?;
            }
            None if may_hold_e(rest) => return Err(code.span_of(start..code.len())),
            None => {
                reading.reaches(Reach::Writes);
                return Ok(());
            }
        }
    }
}

/// Only flags can be the letters right before an `e` that runs something.
fn may_hold_e(script: &str) -> bool {
    let mut words = script.split(|c: char| !c.is_ascii_alphabetic());
    words.any(|word| word.trim_start_matches(is_plain_flag).starts_with('e'))
}

fn is_plain_flag(character: char) -> bool {
    matches!(character, 'g' | 'p' | 'i' | 'I' | 'm' | 'M' | '0'..='9')
}

fn command(cursor: &mut Cursor<'_>) -> Option<Effect> {
    skip_addresses(cursor)?;
    // A hole may have stood for the whole command.
    match cursor.bump().unwrap_or(';') {
        's' => return substitution(cursor),
        'e' => {
            cursor.eat_while(|c| c == ' ');
            let text = cursor.take_while(|c| c != '\n');
            let is_literal = !text.as_str().trim().is_empty() && !text.as_str().contains('\\');
            return Some(Effect::Runs(is_literal.then_some(text)));
        }
        'w' | 'W' => {
            cursor.eat_while(|c| c == ' ' || c == '\t');
            return Some(Effect::Writes(cursor.take_while(|c| c != '\n')));
        }
        'y' => {
            let delimiter = cursor.bump()?;
            skip_text(cursor, delimiter)?;
            skip_text(cursor, delimiter)?;
        }
        'a' | 'i' | 'c' => _ = skip_text(cursor, '\n'),
        'r' | 'R' | '#' => _ = cursor.eat_while(|c| c != '\n'),
        ':' | 'b' | 't' | 'T' | 'v' => {
            cursor.eat_while(|c| c == ' ' || c == '\t');
            cursor.eat_while(|c| !c.is_whitespace() && !";}#".contains(c));
        }
        // The number that `q` or `l` may take is skipped as the next address.
        letter if "{}=dDFgGhHlnNpPqQxz;\n".contains(letter) => {}
        _ => return None,
    }
    Some(Effect::Nothing)
}

fn skip_addresses(cursor: &mut Cursor<'_>) -> Option<()> {
    loop {
        cursor.eat_while(|c| c.is_ascii_digit() || "$,~+!IM \t".contains(c) || Hole::is_marker(c));
        if !cursor.eat("\\") && !cursor.sees("/") {
            return Some(());
        }
        let delimiter = cursor.bump()?;
        skip_pattern(cursor, delimiter)?;
    }
}

fn substitution(cursor: &mut Cursor<'_>) -> Option<Effect> {
    let delimiter = cursor.bump()?;
    skip_pattern(cursor, delimiter)?;
    skip_text(cursor, delimiter)?;
    cursor.eat_while(|c| is_plain_flag(c) || c == ' ' || c == '\t' || Hole::is_marker(c));
    // The `w` flag reads like the `w` command, so it is left for the next round.
    Some(if cursor.eat("e") {
        Effect::Runs(None)
    } else {
        Effect::Nothing
    })
}

fn skip_text(cursor: &mut Cursor<'_>, delimiter: char) -> Option<()> {
    loop {
        match cursor.bump()? {
            found if found == delimiter => return Some(()),
            '\\' => _ = cursor.bump(),
            _ => {}
        }
    }
}

fn skip_pattern(cursor: &mut Cursor<'_>, delimiter: char) -> Option<()> {
    loop {
        match cursor.bump()? {
            found if found == delimiter => return Some(()),
            '\\' => _ = cursor.bump(),
            '[' => skip_bracket(cursor)?,
            _ => {}
        }
    }
}

/// Inside brackets the delimiter and the backslash are ordinary, and so is a leading `]`.
fn skip_bracket(cursor: &mut Cursor<'_>) -> Option<()> {
    cursor.eat("^");
    cursor.eat("]");
    loop {
        match (cursor.bump()?, cursor.peek()) {
            (']', _) => return Some(()),
            ('[', Some(kind @ (':' | '.' | '='))) => {
                cursor.bump();
                while cursor.bump()? != kind || !cursor.eat("]") {}
            }
            _ => {}
        }
    }
}
