//! Quoted strings, here-strings and bare words, with their escapes and expansions.

use std::mem;
use std::ops::Range;

use super::chars::{
    ends_word, is_double_quote, is_newline, is_quote, is_single_quote, is_space, is_wildcard,
};
use super::{Read, Reader};
use crate::syntax::Expr;
use crate::text::Text;

/// A string or word, as far as it has been read.
struct Pieces {
    parts: Vec<Expr>,
    /// The literal text after the last part.
    tail: Text,
}

impl Pieces {
    fn new(tail: Text) -> Self {
        let parts = Vec::new();
        Self { parts, tail }
    }

    fn push(&mut self, part: Expr) {
        self.flush();
        self.parts.push(part);
    }

    fn flush(&mut self) {
        if !self.tail.is_empty() {
            self.parts.push(Expr::Literal(mem::take(&mut self.tail)));
        }
    }

    fn expands(&self) -> bool {
        let mut parts = self.parts.iter();
        parts.any(|part| matches!(part, Expr::Joined(_)))
    }

    fn finish(mut self) -> Expr {
        if self.parts.is_empty() {
            return Expr::Literal(self.tail);
        }
        self.flush();
        Expr::Concat(self.parts)
    }
}

/// A word outside quotes.
pub(super) struct BareWord {
    pub(super) value: Expr,
    /// Whether it holds a variable or a subexpression.
    pub(super) expands: bool,
}

impl Reader<'_> {
    pub(super) fn sees_string(&self) -> bool {
        let rest = self.cursor.rest();
        rest.strip_prefix('@').unwrap_or(rest).starts_with(is_quote)
    }

    pub(super) fn string(&mut self) -> Read<Expr> {
        #[cfg(feature = "lab")]
        let start = self.cursor.at();
        let mut pieces = Pieces::new(Text::new("", self.cursor.origin()));
        if self.cursor.sees("@") {
            self.here_string(&mut pieces)?;
        } else {
            self.quoted(&mut pieces)?;
        }
        #[cfg(feature = "lab")]
        self.note(super::survey::Landmark::String, start, self.cursor.at());
        Ok(pieces.finish())
    }

    /// Reads the rest of a word that began with `prefix`. Quotes inside it group without ending it.
    pub(super) fn bare_word(&mut self, prefix: Text) -> Read<BareWord> {
        let start = self.cursor.at();
        let mut globs = prefix.as_str().contains(is_wildcard);
        let mut pieces = Pieces::new(prefix);
        let mut has_unicode_escape = false;
        let mut has_raw_brace = self.cursor.sees("`{") || self.cursor.sees("`}");
        while let Some(next) = self.cursor.peek().filter(|next| !ends_word(*next)) {
            if is_quote(next) {
                let quote = self.cursor.at();
                self.quoted(&mut pieces)?;
                has_raw_brace |=
                    is_single_quote(next) && self.raw_since(quote).contains(['{', '}']);
            } else if matches!(next, '$' | '`') {
                has_unicode_escape |= self.cursor.sees("`u");
                self.expansion(&mut pieces, false)?;
            } else {
                let plain = self.copy_until(&mut pieces, ends_word);
                globs |= self.raw_since(plain).contains(is_wildcard);
            }
        }
        // To 5.1, `u{…} is a letter and a script block, after which a new token starts.
        if has_unicode_escape && self.raw_since(start).contains(['#', '$', '%', '@']) {
            return self.refuse_at(
                start,
                "a word that versions of PowerShell split differently",
            );
        }
        // PowerShell expands a word through a format string in which it leaves these braces
        // unescaped, so `'{0}'` would repeat a variable.
        let expands = pieces.expands();
        if expands && (has_raw_brace || has_unicode_escape) {
            return self.refuse_at(start, "a quoted brace in a word with a variable");
        }
        let mut value = pieces.finish();
        if globs {
            value = Expr::Glob(Box::new(value));
        }
        Ok(BareWord { value, expands })
    }

    fn raw_since(&self, start: usize) -> &str {
        let source = self.cursor.text().as_str();
        source.get(start..self.cursor.at()).unwrap_or_default()
    }

    /// Copies one character, then all up to the next that may be special. Returns where it began.
    fn copy_until(&mut self, pieces: &mut Pieces, stops: impl Fn(char) -> bool) -> usize {
        let start = self.cursor.at();
        self.cursor.bump();
        self.cursor
            .eat_while(|next| !(stops(next) || is_quote(next) || matches!(next, '$' | '`')));
        let range = start..self.cursor.at();
        pieces.tail.append_part(self.cursor.text(), range);
        start
    }

    fn quoted(&mut self, pieces: &mut Pieces) -> Read<()> {
        let start = self.cursor.at();
        let (expands, closes) = quoting(self.cursor.bump());
        loop {
            match self.cursor.peek() {
                None => return self.refuse_at(start, "an unclosed quote"),
                Some(next) if closes(next) => {
                    self.cursor.bump();
                    // Of two quotes in a row, the first escapes the second.
                    if !self.next_is(closes) {
                        return Ok(());
                    }
                    self.cursor.copy_to(&mut pieces.tail);
                }
                Some('$' | '`') if expands => self.expansion(pieces, false)?,
                Some(_) => _ = self.copy_until(pieces, closes),
            }
        }
    }

    fn here_string(&mut self, pieces: &mut Pieces) -> Read<()> {
        let start = self.cursor.at();
        self.cursor.bump();
        let (expands, closes) = quoting(self.cursor.bump());
        self.cursor.eat_while(is_space);
        if !self.next_is(is_newline) {
            return self.refuse("text after the opening of a here-string");
        }
        let header_end = self.cursor.at();
        loop {
            match self.cursor.peek() {
                None => return self.refuse_at(start, "an unclosed here-string"),
                Some('\r' | '\n') => {
                    let line_end = self.cursor.at();
                    self.cursor.eat("\r");
                    self.cursor.eat("\n");
                    if self.next_is(closes) && self.cursor.peek_second() == Some('@') {
                        self.cursor.bump();
                        self.cursor.bump();
                        return Ok(());
                    }
                    if line_end != header_end {
                        let range = line_end..self.cursor.at();
                        pieces.tail.append_part(self.cursor.text(), range);
                    }
                }
                Some('$' | '`') if expands => self.expansion(pieces, true)?,
                Some(_) => _ = self.copy_until(pieces, is_newline),
            }
        }
    }

    /// Reads what a `$` or a backtick begins.
    fn expansion(&mut self, pieces: &mut Pieces, in_here_string: bool) -> Read<()> {
        if self.cursor.sees("$(") {
            let output = self.embedded_subexpression(in_here_string)?;
            pieces.push(Expr::Joined(Box::new(output)));
        } else if self.sees_variable() {
            pieces.push(Expr::Joined(Box::new(self.variable()?)));
        } else if self.cursor.sees("$") {
            self.cursor.copy_to(&mut pieces.tail);
        } else if self.cursor.sees("`e") && !self.cursor.sees("`e[") && !self.cursor.sees("`e]") {
            // To 5.1 this is the letter, so i`ex is a command there. Before a bracket it begins a
            // terminal's control sequence, and no name.
            self.charge_node()?;
            let mut control = Text::default();
            self.escape(&mut control)?;
            let letter = self.cursor.since(self.cursor.at() - 1);
            pieces.push(Expr::Either([control, letter].map(Expr::Literal).into()));
        } else {
            self.escape(&mut pieces.tail)?;
        }
        Ok(())
    }

    /// Reads a backtick escape and appends what it stands for.
    pub(super) fn escape(&mut self, target: &mut Text) -> Read<()> {
        let origin = self.cursor.origin();
        self.cursor.bump();
        let decoded = match self.cursor.peek() {
            None => return self.refuse("a backtick that escapes nothing"),
            Some('0') => '\0',
            Some('a') => '\u{7}',
            Some('b') => '\u{8}',
            Some('e') => '\u{1b}',
            Some('f') => '\u{c}',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('v') => '\u{b}',
            Some('u') => self.code_point()?,
            Some(_) => {
                self.cursor.copy_to(target);
                return Ok(());
            }
        };
        self.cursor.bump();
        target.push(decoded, origin);
        Ok(())
    }

    /// Reads `u{…` and stops at the closing brace.
    fn code_point(&mut self) -> Read<char> {
        if self.cursor.eat("u{") {
            let digits = self.cursor.eat_while(|next| next.is_ascii_hexdigit());
            let decoded = u32::from_str_radix(digits, 16)
                .ok()
                .and_then(char::from_u32);
            if let Some(decoded) = decoded.filter(|_| self.cursor.sees("}")) {
                return Ok(decoded);
            }
        }
        self.refuse("a malformed Unicode escape")
    }

    /// Reads `$(…)` inside a string or word. PowerShell first finds its end by counting parentheses,
    /// quoted or not, and then parses that stretch and drops whatever is left over.
    fn embedded_subexpression(&mut self, in_here_string: bool) -> Read<Expr> {
        let start = self.cursor.at();
        let Some(source) = balanced(self.cursor.rest()) else {
            return self.refuse("an unclosed subexpression");
        };
        self.budget.spend(source.len())?;
        let end = start + source.len();
        let escapes = if in_here_string {
            Vec::new()
        } else {
            quote_escapes(source)
        };
        if escapes.is_empty() {
            return self.subexpression_ending_at(end);
        }
        // PowerShell loses track of its own position when it removes a second level.
        if self.unescaped {
            return self.refuse("a subexpression whose quotes are escaped twice");
        }
        let mut code = Text::default();
        let mut kept = start;
        for escape in escapes {
            code.append_part(self.cursor.text(), kept..start + escape.start);
            kept = start + escape.end;
        }
        code.append_part(self.cursor.text(), kept..end);
        self.budget.spend(code.len())?;

        let mut inner = Reader::new(&code, self.budget);
        inner.unescaped = true;
        #[cfg(feature = "lab")]
        mem::swap(&mut self.landmarks, &mut inner.landmarks);
        let output = inner.subexpression_ending_at(code.len())?;
        #[cfg(feature = "lab")]
        mem::swap(&mut self.landmarks, &mut inner.landmarks);
        self.comments.append(&mut inner.comments);
        self.names.append(&mut inner.names);
        self.effects += inner.effects;
        self.cursor.seek(end);
        Ok(output)
    }

    fn subexpression_ending_at(&mut self, end: usize) -> Read<Expr> {
        let start = self.cursor.at();
        let output = self.subexpression()?;
        if self.cursor.at() != end {
            return self.refuse_at(start, "a subexpression with an unpaired quoted parenthesis");
        }
        Ok(output)
    }
}

/// Whether the string that `quote` opens expands, and which characters close it.
fn quoting(quote: Option<char>) -> (bool, fn(char) -> bool) {
    if quote.is_some_and(is_double_quote) {
        (true, is_double_quote)
    } else {
        (false, is_single_quote)
    }
}

/// The start of `text`, up to the parenthesis that matches the first.
fn balanced(text: &str) -> Option<&str> {
    let mut open = 0_usize;
    let last = text.bytes().position(|byte| {
        match byte {
            b'(' => open += 1,
            b')' => open = open.saturating_sub(1),
            _ => return false,
        }
        open == 0
    })?;
    text.get(..=last)
}

/// Where a backtick or a double quote escapes a double quote.
fn quote_escapes(text: &str) -> Vec<Range<usize>> {
    let mut escapes = Vec::new();
    let mut characters = text.char_indices().peekable();
    while let Some((at, character)) = characters.next() {
        if (character == '`' || is_double_quote(character))
            && let Some((quote, _)) = characters.next_if(|(_, next)| is_double_quote(*next))
        {
            escapes.push(at..quote);
        }
    }
    escapes
}
