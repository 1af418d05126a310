//! Words and their quotes.

use super::braces::{self, Piece};
use super::outline::FILLER;
use super::{Reader, concat, is_metacharacter, is_name_character, push_part, variable};
use crate::budget::NODE_COST;
use crate::syntax::{Expr, Read};
use crate::text::Text;

/// Where a word stands, which decides the expansions that it undergoes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// Braces, splitting and wildcards all apply.
    Argument,
    /// An assignment after `export` or its kin, where only braces apply.
    Declaration,
    /// It stays one word.
    Value,
}

/// What ends a stretch of text in which only `$`, backquotes and backslashes are special.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Enclosure {
    DoubleQuotes,
    Document,
}

impl Reader<'_> {
    pub(super) fn at_word(&self) -> bool {
        self.at_process_substitution()
            || (self
                .cursor
                .peek()
                .is_some_and(|next| !is_metacharacter(next))
                && !self.cursor.sees("\\\n"))
    }

    pub(super) fn word(&mut self, place: Place) -> Read<Expr> {
        let start = self.cursor.at();
        let mut pieces = Vec::from_iter(self.tilde().map(Piece::Fixed));
        while self.at_word() {
            self.budget.spend(NODE_COST)?;
            pieces.push(self.piece(place)?);
        }
        if pieces.is_empty() {
            return self.refuse("an operator where a word must stand");
        }
        if place != Place::Value && braces::closes_a_group(&pieces) {
            return self.refuse_since(start, "a `}` that zsh takes for the end of a group");
        }
        let span = self.cursor.span_since(start);
        Ok(braces::assemble(pieces, place, span, self.budget)?)
    }

    fn piece(&mut self, place: Place) -> Read<Piece> {
        let is_special = |next: char| {
            is_metacharacter(next)
                || matches!(next, '\'' | '"' | '\\' | '$' | '`' | '{' | ',' | '}' | '~')
        };
        let start = self.cursor.at();
        let before = self.cursor.text().as_str().get(..start).unwrap_or_default();
        // In an assignment, a tilde expands after a colon or the equals sign too.
        if place != Place::Argument
            && before.ends_with([':', '='])
            && let Some(folder) = self.tilde()
        {
            return Ok(Piece::Fixed(folder));
        }
        Ok(match self.cursor.peek() {
            Some('{' | ',' | '}' | '~') => {
                self.cursor.bump();
                // Braces are parts of words to the shell, and trip the grammar in some places.
                self.outline.mask(start..start + 1, FILLER);
                Piece::Bare(self.cursor.since(start))
            }
            Some(next) if !is_special(next) => {
                Piece::Bare(self.cursor.take_while(|next| !is_special(next)))
            }
            _ => Piece::Fixed(self.special_part(place == Place::Argument)?),
        })
    }

    /// Reads a quotation, an escape or an expansion outside double quotes.
    pub(super) fn special_part(&mut self, splits: bool) -> Read<Expr> {
        let expansion = match self.cursor.peek() {
            Some('\'') => return self.single_quoted().map(Expr::Literal),
            Some('"') => return self.double_quoted(),
            // bash keeps it, and zsh drops it.
            Some('\\') if self.cursor.peek_second().is_none() => {
                return self.refuse("a backslash at the very end");
            }
            Some('\\') => return Ok(self.escaped()),
            Some('$') if self.cursor.sees("$'") => return self.ansi_c_quoted(),
            Some('$') if self.cursor.sees("$\"") => return self.translated(),
            Some('$') => self.dollar(false)?,
            Some('`') => self.backquoted(false)?,
            _ => return self.process_substitution(),
        };
        Ok(match expansion {
            Expr::Literal(_) => expansion,
            _ if splits => Expr::Split(Box::new(expansion)),
            _ => Expr::Joined(Box::new(expansion)),
        })
    }

    fn escaped(&mut self) -> Expr {
        let start = self.cursor.at();
        self.cursor.bump();
        let mut character = Text::default();
        self.cursor.copy_to(&mut character);
        // The grammar skips an escaped blank, and glues a line that starts with an escape to the
        // line before. It would take the usual filler after a name for an operator.
        self.outline.mask(start..self.cursor.at(), b'.');
        Expr::Literal(character)
    }

    pub(super) fn single_quoted(&mut self) -> Read<Text> {
        let start = self.cursor.at();
        self.cursor.bump();
        let content = self.cursor.take_while(|next| next != '\'');
        if !self.cursor.eat("'") {
            return self.refuse_since(start, "an unclosed quote");
        }
        Ok(content)
    }

    pub(super) fn double_quoted(&mut self) -> Read<Expr> {
        let start = self.cursor.at();
        self.cursor.bump();
        let content = self.enclosed(Enclosure::DoubleQuotes)?;
        if !self.cursor.eat("\"") {
            return self.refuse_since(start, "an unclosed quote");
        }
        Ok(content)
    }

    pub(super) fn enclosed(&mut self, enclosure: Enclosure) -> Read<Expr> {
        let in_quotes = enclosure == Enclosure::DoubleQuotes;
        let is_special =
            |next: char| matches!(next, '$' | '`' | '\\') || (in_quotes && next == '"');
        let mut parts = Vec::new();
        loop {
            self.budget.spend(NODE_COST / 4)?;
            let start = self.cursor.at();
            let part = match self.cursor.peek() {
                None => break,
                Some('"') if in_quotes => break,
                Some('$') => self.dollar(true)?,
                Some('`') => self.backquoted(true)?,
                Some('\\') if self.cursor.eat("\\\n") => continue,
                Some('\\') if self.cursor.peek_second().is_some_and(is_special) => self.escaped(),
                Some(_) => {
                    self.cursor.bump();
                    self.cursor.eat_while(|next| !is_special(next));
                    if !in_quotes {
                        self.outline.mask(start..self.cursor.at(), FILLER);
                    }
                    Expr::Literal(self.cursor.since(start))
                }
            };
            push_part(&mut parts, part);
        }
        Ok(concat(parts))
    }

    fn ansi_c_quoted(&mut self) -> Read<Expr> {
        self.require_extension()?;
        let start = self.cursor.at();
        self.cursor.eat("$'");
        while !self.cursor.sees("'") {
            self.cursor.eat("\\");
            if self.cursor.bump().is_none() {
                return self.refuse_since(start, "an unclosed quote");
            }
        }
        let content = self.cursor.since(start + 2);
        self.cursor.bump();
        Ok(Expr::Literal(crate::syntax::decode_escapes(&content)))
    }

    /// `$"…"`: bash drops the dollar sign, and zsh keeps it.
    fn translated(&mut self) -> Read<Expr> {
        let dollar = Expr::Either(vec![self.literal(""), self.literal("$")]);
        self.outline
            .mask(self.cursor.at()..self.cursor.at() + 1, FILLER);
        self.cursor.bump();
        Ok(Expr::Concat(vec![dollar, self.double_quoted()?]))
    }

    fn tilde(&mut self) -> Option<Expr> {
        let start = self.cursor.at();
        if !self.cursor.eat("~") {
            return None;
        }
        let user = self
            .cursor
            .take_while(|next| is_name_character(next) || "+-".contains(next));
        if user.is_empty() {
            return Some(Expr::Joined(Box::new(self.implicit_variable("HOME"))));
        }
        // zsh also looks the name up as a variable.
        let sources = vec![Expr::Literal(user.clone()), Expr::Variable(variable(user))];
        Some(Expr::Derived(sources, self.cursor.span_since(start)))
    }

    /// Text that the syntax implies at this point.
    pub(super) fn literal(&self, text: &str) -> Expr {
        Expr::Literal(Text::new(text, self.cursor.origin()))
    }

    /// A variable that the syntax reads at this point without naming it.
    pub(super) fn implicit_variable(&self, name: &str) -> Expr {
        Expr::Variable(variable(Text::new(
            name,
            self.cursor.origin().saturating_sub(1),
        )))
    }

    /// Hides from the grammar what was read since `start`, unless a command could be in it.
    pub(super) fn mask_unless_it_substitutes(&mut self, start: usize, filler: u8) {
        let range = start..self.cursor.at();
        if !self.outline.has_landmark_after(start) {
            self.outline.mask(range, filler);
        }
    }
}
