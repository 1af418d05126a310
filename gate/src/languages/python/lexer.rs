//! Splits Python into names, strings and signs. A number is the sign `0`.
//!
//! For the strict reader a logical line ends in `;`, a string has a hole for each field and each
//! escape that is not decoded, and the fields follow the program as lines of their own.

use crate::cursor::Cursor;
use crate::languages::ReadResult;
use crate::languages::common::tokens::{Kind, Token, TokenList, is_name};
use crate::names::Names;
use crate::text::{Hole, Span, Text};

const QUOTES: [&str; 4] = ["\"\"\"", "'''", "\"", "'"];
const STRING_PREFIXES: Names = Names("r u b f t br rb fr rf tr rt ur");

/// Source encodings under which Python reads the same characters as we do.
const ENCODINGS: Names = Names("utf-8 utf8 ascii latin-1 latin1 iso-8859-1");

/// How deep the fields of f-strings may nest.
const MAX_DEPTH: usize = 16;

struct Lexer<'a> {
    cursor: Cursor<'a>,
    is_strict: bool,
    /// Each field of an f-string, as a line of its own.
    fields: Vec<Token>,
    /// The first place that Python may read in another way.
    doubt: Option<Span>,
}

pub(super) fn tokenize_leniently(source: &str) -> Vec<Token> {
    Lexer::new(&Text::new(source, 0), false).code(0)
}

pub(super) fn tokenize(code: &Text) -> ReadResult<Vec<Token>> {
    let source = code.as_str();
    // A lone CR ends a comment or not, depending on how Python is given the program.
    let has_lone_return = source
        .split('\r')
        .skip(1)
        .any(|rest| !rest.is_empty() && !rest.starts_with('\n'));
    if has_lone_return || source.lines().take(2).any(declares_strange_encoding) {
        return Err(code.span());
    }
    let mut lexer = Lexer::new(code, true);
    let mut tokens = lexer.code(0);
    tokens.append(&mut lexer.fields);
    lexer.doubt.map_or(Ok(tokens), Err)
}

fn declares_strange_encoding(line: &str) -> bool {
    let mut declarations = line
        .split("coding")
        .skip(1)
        .filter_map(|rest| rest.strip_prefix([':', '=']));
    line.trim_start().starts_with('#')
        && declarations.any(|rest| {
            let name = rest.split_whitespace().next().unwrap_or_default();
            !ENCODINGS.contains(&name.to_ascii_lowercase())
        })
}

impl<'a> Lexer<'a> {
    fn new(code: &'a Text, is_strict: bool) -> Self {
        Self {
            cursor: Cursor::new(code),
            is_strict,
            fields: Vec::new(),
            doubt: None,
        }
    }

    fn doubt_since(&mut self, start: usize) {
        self.doubt.get_or_insert(self.cursor.span_since(start));
    }

    /// Reads to the end of the program or, inside an f-string, of the field's expression.
    fn code(&mut self, depth: usize) -> Vec<Token> {
        let mut list = TokenList::default();
        list.line_start = (depth == 0).then_some(0);
        loop {
            self.cursor.eat_while(|c| c == ' ');
            let (start, is_outermost) = (self.cursor.at(), list.bracket().is_none());
            let ends_field = |next: &char| depth > 0 && is_outermost && matches!(next, ':' | '}');
            let next = self.cursor.peek().filter(|next| !ends_field(next));
            let ends_line = next.is_none_or(|it| it == '\n' && is_outermost && depth == 0);
            if ends_line && self.is_strict {
                list.push(Kind::Sign(';'), start);
            }
            let Some(next) = next else {
                return list.tokens;
            };
            if is_name(next) || matches!(next, '"' | '\'') {
                self.word_or_string(&mut list, depth);
                continue;
            }
            self.cursor.bump();
            match next {
                '#' => _ = self.cursor.eat_while(|c| c != '\n'),
                '\\' if self.cursor.eat("\n") || self.cursor.eat("\r\n") => {}
                _ if ends_line => list.line_start = Some(start + 1),
                _ if next.is_whitespace() || next == '\u{feff}' => {}
                _ if !next.is_ascii() => self.doubt_since(start),
                _ => list.push(Kind::Sign(next), start),
            }
        }
    }

    fn word_or_string(&mut self, list: &mut TokenList, depth: usize) {
        let start = self.cursor.at();
        let word = self.cursor.eat_while(is_name);
        // Python normalises names, so `ｅval` is `eval`.
        if !word.is_ascii() {
            self.doubt_since(start);
        }
        let kind = if matches!(self.cursor.peek(), Some('"' | '\''))
            && let prefix = word.to_ascii_lowercase()
            && (word.is_empty() || STRING_PREFIXES.contains(&prefix))
            && let Some(quote) = QUOTES.into_iter().find(|it| self.cursor.eat(it))
        {
            Kind::Quoted(Box::new(self.string(&prefix, quote, depth)))
        } else if word.starts_with(|c: char| c.is_ascii_digit()) {
            Kind::Sign('0')
        } else if word == "or" && !self.is_strict {
            // The lenient reader knows this operator as `||`.
            list.push(Kind::Sign('|'), start);
            Kind::Sign('|')
        } else {
            Kind::Word(word.into())
        };
        list.push(kind, start);
    }

    fn string(&mut self, prefix: &str, quote: &str, depth: usize) -> Text {
        let has_fields = prefix.contains(['f', 't']);
        let mut value = Text::default();
        // A template keeps the values of its fields, where an f-string keeps only their text.
        if prefix.contains('t') {
            self.doubt_since(self.cursor.at());
        }
        loop {
            value.append(
                &self
                    .cursor
                    .take_while(|c| !matches!(c, '\\' | '{' | '}' | '\'' | '"' | '\n')),
            );
            let origin = self.cursor.origin();
            let is_cut_off = self
                .cursor
                .peek()
                .is_none_or(|c| c == '\n' && quote.len() == 1);
            if is_cut_off || self.cursor.eat(quote) {
                return value;
            } else if self.cursor.sees("\\") {
                self.escape(prefix.contains('r'), &mut value);
            } else if has_fields && (self.cursor.sees("{{") || self.cursor.sees("}}")) {
                self.cursor.bump();
                self.cursor.copy_to(&mut value);
            } else if has_fields && self.cursor.eat("{") {
                let expression = self.field(quote, depth + 1);
                value.push_hole(Hole::Computed, origin);
                if !self.is_strict {
                    value.append(&expression);
                    value.push_hole(Hole::Computed, origin);
                }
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
            _ if self.is_strict => value.push_hole(Hole::Computed, origin),
            _ => value.push(escaped, origin),
        }
        if !self.cursor.eat("\r\n") {
            self.cursor.bump();
        }
    }

    /// Returns a field's expression, and passes its format, which is text with further fields.
    fn field(&mut self, quote: &str, depth: usize) -> Text {
        let start = self.cursor.at();
        if depth > MAX_DEPTH {
            self.doubt_since(start);
            return Text::default();
        }
        let mut tokens = self.code(depth);
        self.fields.append(&mut tokens);
        let expression = self.cursor.since(start);
        while !self.cursor.sees(quote) {
            match self.cursor.bump() {
                Some('}') | None => return expression,
                Some('{') => _ = self.field(quote, depth + 1),
                Some(_) => {}
            }
        }
        self.doubt_since(start);
        expression
    }
}
