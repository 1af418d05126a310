//! Splits Python into names, strings and symbols.

use std::ops::Range;

use crate::cursor::Cursor;
use crate::languages::Determined;
use crate::languages::glossary::{is_word_character, lists};
use crate::text::{Hole, Text};

const STRING_PREFIXES: &str = "r u b f t br rb fr rf tr rt ur";

/// Source encodings under which Python reads the same characters as we do.
const ENCODINGS: &str = "utf-8 utf8 ascii latin-1 latin1 iso-8859-1";

/// How deep the fields of f-strings may nest.
const MAX_DEPTH: usize = 16;

#[derive(Debug, PartialEq)]
pub(super) enum Kind<'a> {
    Name(&'a str),
    /// Its value, with a hole for each field and each escape that is not decoded.
    String(Text),
    /// A logical line ends in `;`, and a number is a `0`.
    Symbol(char),
}

pub(super) struct Token<'a> {
    pub(super) kind: Kind<'a>,
    pub(super) range: Range<usize>,
    /// How many tokens on the matching bracket is. Zero unless this opens one.
    pub(super) width: usize,
}

struct Lexer<'a> {
    cursor: Cursor<'a>,
    /// Each field of an f-string, as a line of its own.
    fields: Vec<Token<'a>>,
}

pub(super) fn tokenize(code: &Text) -> Determined<Vec<Token<'_>>> {
    let source = code.as_str();
    // A lone CR ends a comment or not, depending on how Python is given the program.
    let has_lone_return = source
        .split('\r')
        .skip(1)
        .any(|rest| !rest.is_empty() && !rest.starts_with('\n'));
    if has_lone_return || source.lines().take(2).any(declares_strange_encoding) {
        return Err(code.span());
    }
    let mut lexer = Lexer {
        cursor: Cursor::new(code),
        fields: Vec::new(),
    };
    let mut tokens = lexer.code(0)?;
    tokens.append(&mut lexer.fields);
    Ok(tokens)
}

fn declares_strange_encoding(line: &str) -> bool {
    let mut declarations = line
        .split("coding")
        .skip(1)
        .filter_map(|rest| rest.strip_prefix([':', '=']));
    line.trim_start().starts_with('#')
        && declarations.any(|rest| {
            let name = rest.split_whitespace().next().unwrap_or_default();
            !lists(ENCODINGS, &name.to_ascii_lowercase())
        })
}

impl<'a> Lexer<'a> {
    /// Reads to the end of the program or, inside an f-string, of the field's expression.
    fn code(&mut self, depth: usize) -> Determined<Vec<Token<'a>>> {
        let mut tokens: Vec<Token<'a>> = Vec::new();
        let mut open = Vec::new();
        loop {
            let start = self.cursor.at();
            let ends_field =
                |next: &char| depth > 0 && open.is_empty() && matches!(next, ':' | '}');
            let Some(next) = self.cursor.peek().filter(|next| !ends_field(next)) else {
                tokens.push(Token {
                    kind: Kind::Symbol(';'),
                    range: start..start,
                    width: 0,
                });
                return Ok(tokens);
            };
            let kind = if is_word_character(next) || matches!(next, '"' | '\'') {
                self.word_or_string(depth)?
            } else {
                self.cursor.bump();
                match next {
                    '#' => {
                        self.cursor.eat_while(|c| c != '\n');
                        continue;
                    }
                    '\\' if self.cursor.eat("\n") || self.cursor.eat("\r\n") => continue,
                    '\n' if open.is_empty() && depth == 0 => Kind::Symbol(';'),
                    _ if next.is_whitespace() || next == '\u{feff}' => continue,
                    // Python normalises names, so `ｅval` is `eval`.
                    _ if !next.is_ascii() => return Err(self.cursor.span_since(start)),
                    _ => Kind::Symbol(next),
                }
            };
            let index = tokens.len();
            if matches!(next, '(' | '[' | '{') {
                open.push(index);
            } else if matches!(next, ')' | ']' | '}')
                && let Some(opened) = open.pop()
                && let Some(opener) = tokens.get_mut(opened)
            {
                opener.width = index - opened;
            }
            tokens.push(Token {
                kind,
                range: start..self.cursor.at(),
                width: 0,
            });
        }
    }

    fn word_or_string(&mut self, depth: usize) -> Determined<Kind<'a>> {
        let word = self.cursor.eat_while(is_word_character);
        if let Some(quote) = ["\"\"\"", "'''", "\"", "'"]
            .into_iter()
            .find(|it| self.cursor.sees(it))
            && let prefix = word.to_ascii_lowercase()
            && (word.is_empty() || lists(STRING_PREFIXES, &prefix))
        {
            self.cursor.eat(quote);
            return self.string(&prefix, quote, depth).map(Kind::String);
        }
        let is_number = word.starts_with(|c: char| c.is_ascii_digit());
        Ok(if is_number {
            Kind::Symbol('0')
        } else {
            Kind::Name(word)
        })
    }

    fn string(&mut self, prefix: &str, quote: &str, depth: usize) -> Determined<Text> {
        let has_fields = prefix.contains(['f', 't']);
        let mut value = Text::default();
        loop {
            value.append(&self.cursor.take_while(|c| !"\\{}'\"\n".contains(c)));
            let origin = self.cursor.origin();
            let is_cut_off = self
                .cursor
                .peek()
                .is_none_or(|c| c == '\n' && quote.len() == 1);
            if is_cut_off || self.cursor.eat(quote) {
                return Ok(value);
            } else if self.cursor.sees("\\") {
                self.escape(prefix.contains('r'), &mut value);
            } else if has_fields && (self.cursor.sees("{{") || self.cursor.sees("}}")) {
                self.cursor.bump();
                self.cursor.copy_to(&mut value);
            } else if has_fields && self.cursor.eat("{") {
                self.field(quote, depth + 1)?;
                value.push_hole(Hole::Computed, origin);
            } else {
                self.cursor.copy_to(&mut value);
            }
        }
    }

    fn escape(&mut self, is_raw: bool, value: &mut Text) {
        let origin = self.cursor.origin();
        self.cursor.bump();
        let escaped = self.cursor.peek().unwrap_or(' ');
        let is_kept = is_raw || !escaped.is_ascii_alphanumeric() && !"\\'\"\r\n".contains(escaped);
        if is_kept {
            value.push('\\', origin);
        }
        match escaped {
            // A backslash does not stop a brace from opening a field.
            '{' | '}' => return,
            _ if is_kept => value.push(escaped, origin + 1),
            '\\' | '\'' | '"' => value.push(escaped, origin),
            'n' => value.push('\n', origin),
            't' => value.push('\t', origin),
            '\n' => {}
            _ => value.push_hole(Hole::Computed, origin),
        }
        if !self.cursor.eat("\r\n") {
            self.cursor.bump();
        }
    }

    /// Reads a field's expression, and then its format, which is text with further fields.
    fn field(&mut self, quote: &str, depth: usize) -> Determined {
        let start = self.cursor.at();
        if depth > MAX_DEPTH {
            return Err(self.cursor.span_since(start));
        }
        let mut tokens = self.code(depth)?;
        self.fields.append(&mut tokens);
        while !self.cursor.sees(quote) {
            match self.cursor.bump() {
                Some('}') | None => return Ok(()),
                Some('{') => self.field(quote, depth + 1)?,
                Some(_) => {}
            }
        }
        Err(self.cursor.span_since(start))
    }
}
