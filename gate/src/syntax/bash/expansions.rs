//! What a dollar sign or a backquote begins, apart from parameters: commands and arithmetic.

use super::outline::{FILLER, Landmark};
use super::words::Place;
use super::{Reader, concat, is_metacharacter, push_part};
use crate::budget::NODE_COST;
use crate::syntax::{Expr, Node, Read};
use crate::text::Text;

impl Reader<'_> {
    pub(super) fn dollar(&mut self, in_quotes: bool) -> Read<Expr> {
        let start = self.cursor.at();
        if self.cursor.sees("$(") && !self.cursor.sees("$((") {
            let body = self.substitution()?;
            return Ok(Expr::Output(body, self.cursor.span_since(start)));
        }
        self.cursor.bump();
        let expansion = if self.cursor.sees("((") {
            let _level = self.budget.nest()?;
            self.arithmetic()?
        } else {
            self.parameter(in_quotes)?
        };
        // The grammar knows only some of the operators that may stand in here.
        self.mask_unless_it_substitutes(start, FILLER);
        Ok(expansion)
    }

    pub(super) fn at_process_substitution(&self) -> bool {
        self.cursor.sees("<(") || self.cursor.sees(">(")
    }

    pub(super) fn process_substitution(&mut self) -> Read<Expr> {
        let start = self.cursor.at();
        let build = if self.cursor.sees("<") {
            Expr::OutputFile
        } else {
            Expr::InputFile
        };
        if self.cursor.rest().get(1..3) == Some("((") {
            return self.refuse("a process substitution that may be arithmetic");
        }
        let body = self.substitution()?;
        Ok(build(body, self.cursor.span_since(start)))
    }

    /// Reads `$(…)`, `<(…)` or `>(…)`.
    fn substitution(&mut self) -> Read<Vec<Node>> {
        let _level = self.budget.nest()?;
        let start = self.cursor.at();
        self.cursor.seek(start + 2);
        let outer_documents = std::mem::take(&mut self.pending);
        self.substitutions += 1;
        let body = self.list()?;
        self.substitutions -= 1;
        if !self.cursor.eat(")") {
            return self.refuse("something unexpected in a substitution");
        }
        // Shells differ on where a body begins when its line breaks on the other side of a
        // parenthesis.
        let has_lines = || self.cursor.since(start).as_str().contains('\n');
        if !self.pending.is_empty() || (!outer_documents.is_empty() && has_lines()) {
            return self.refuse_since(start, "a here-document that crosses a substitution");
        }
        self.pending = outer_documents;
        self.outline
            .mark(self.cursor.at(), Landmark::SubstitutionEnd);
        Ok(body)
    }

    /// The shell finds the closing backquote first, removes one level of escapes, and only then
    /// reads the commands.
    pub(super) fn backquoted(&mut self, in_quotes: bool) -> Read<Expr> {
        let _level = self.budget.nest()?;
        let start = self.cursor.at();
        self.cursor.bump();
        let mut inner = Text::default();
        while !self.cursor.eat("`") {
            match (self.cursor.peek(), self.cursor.peek_second()) {
                (None, _) => return self.refuse_since(start, "an unclosed backquote"),
                (Some('\\'), Some('"')) if in_quotes => {
                    return self.refuse("an escaped quote in backquotes");
                }
                (Some('\\'), Some('\n')) => return self.refuse("a continuation in backquotes"),
                (Some('\\'), Some('$' | '`' | '\\')) => _ = self.cursor.bump(),
                _ => {}
            }
            self.cursor.copy_to(&mut inner);
        }
        self.outline.mask(start..self.cursor.at(), FILLER);
        let body = self.embedded(&inner).whole_text()?;
        Ok(Expr::Output(body, self.cursor.span_since(start)))
    }

    /// Reads `((…))`.
    pub(super) fn arithmetic(&mut self) -> Read<Expr> {
        let start = self.cursor.at();
        self.cursor.eat("((");
        let text = self.arithmetic_text(('(', ')'), Place::Value)?;
        // Otherwise the shell goes back and reads two nested subshells.
        if !self.cursor.eat("))") {
            return self.refuse_since(start, "a `((` that is not arithmetic");
        }
        Ok(Expr::Arithmetic(
            Box::new(text),
            self.cursor.span_since(start),
        ))
    }

    /// Reads `[…]` if it comes next. As part of an argument it must not hold blanks or operators,
    /// since zsh ends the word there and bash does not.
    pub(super) fn subscript(&mut self, place: Place) -> Read<Option<Expr>> {
        let start = self.cursor.at();
        if !self.cursor.eat("[") {
            return Ok(None);
        }
        let index = self.arithmetic_text(('[', ']'), place)?;
        self.cursor.bump();
        Ok(Some(Expr::Arithmetic(
            Box::new(index),
            self.cursor.span_since(start),
        )))
    }

    /// Reads up to the closing bracket that matches one already read.
    pub(super) fn arithmetic_text(
        &mut self,
        (open, close): (char, char),
        place: Place,
    ) -> Read<Expr> {
        let mut parts = Vec::new();
        let mut depth = 0_usize;
        let mut previous = ' ';
        loop {
            let start = self.cursor.at();
            let Some(next) = self.cursor.peek() else {
                return self.refuse("an unclosed bracket");
            };
            let part = match next {
                _ if next == close && depth == 0 => return Ok(concat(parts)),
                '$' => Expr::Joined(Box::new(self.dollar(true)?)),
                '`' => self.backquoted(true)?,
                '"' | '\'' => self.quoted_operand()?,
                '\\' | '{' | '}' => return self.refuse("an escape or a brace in arithmetic"),
                '#' if !previous.is_ascii_digit() => return self.refuse("a comment in arithmetic"),
                _ if place == Place::Argument && is_metacharacter(next) => {
                    return self.refuse("a blank or an operator in a subscript");
                }
                _ => {
                    depth = depth + usize::from(next == open) - usize::from(next == close);
                    self.cursor.bump();
                    Expr::Literal(self.cursor.since(start))
                }
            };
            self.budget.spend(NODE_COST)?;
            push_part(&mut parts, part);
            previous = next;
        }
    }

    /// A quotation in arithmetic. Shells differ on whether it hides brackets and expansions.
    fn quoted_operand(&mut self) -> Read<Expr> {
        let start = self.cursor.at();
        let (operand, disputed) = if self.cursor.sees("'") {
            (Expr::Literal(self.single_quoted()?), "()[]{}\"\\$`")
        } else {
            (self.double_quoted()?, "()'\\")
        };
        if self
            .cursor
            .since(start)
            .as_str()
            .contains(|inner| disputed.contains(inner))
        {
            return self.refuse_since(start, "a quotation in arithmetic that is not plain");
        }
        Ok(operand)
    }
}
