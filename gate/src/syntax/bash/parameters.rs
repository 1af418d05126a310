//! Parameter expansion: `$name` and `${…}`.

use super::words::Place;
use super::{Reader, concat, is_name_character, push_part, variable};
use crate::budget::NODE_COST;
use crate::syntax::{Assignment, Expr, Node, Read, Variable};
use crate::text::Text;

/// After `$name:`, zsh takes these letters for modifiers such as "the last path part".
const ZSH_MODIFIERS: &str = "&AFPQWacefghlqrstuwx";

impl Reader<'_> {
    /// Reads what follows a dollar sign.
    pub(super) fn parameter(&mut self, in_quotes: bool) -> Read<Expr> {
        let dollar = self.cursor.at() - 1;
        if self.cursor.eat("{") {
            let _level = self.budget.nest()?;
            let expansion = self.braced_parameter(in_quotes)?;
            if !self.cursor.eat("}") {
                return self.refuse_since(dollar, "an unknown form of `${…}`");
            }
            return Ok(expansion);
        }
        let mut after_flags = self.cursor;
        let has_flags = !after_flags
            .eat_while(|next| "=~^+".contains(next))
            .is_empty();
        let names_more = after_flags
            .peek()
            .is_some_and(|it| is_name_character(it) || "{@*".contains(it));
        if (has_flags && names_more) || self.cursor.sees("[") || self.cursor.sees("\\\n") {
            return self.refuse_since(dollar, "an expansion that shells read differently");
        }
        let Some(name) = self.parameter_name() else {
            return Ok(Expr::Literal(self.cursor.since(dollar)));
        };
        let mut ahead = self.cursor;
        if ahead.eat("\\\n") && ahead.peek().is_some_and(|next| !next.is_whitespace()) {
            return self.refuse("a line continuation inside a word");
        }
        Ok(self.with_zsh_suffix(self.value_of(name), dollar))
    }

    fn parameter_name(&mut self) -> Option<Text> {
        let start = self.cursor.at();
        match self.cursor.peek()? {
            '@' | '*' | '#' | '?' | '$' | '!' | '-' => _ = self.cursor.bump(),
            next if is_name_character(next) => _ = self.cursor.eat_while(is_name_character),
            _ => return None,
        }
        Some(self.cursor.since(start))
    }

    fn value_of(&self, name: Text) -> Expr {
        match name.as_str() {
            "#" | "?" | "$" | "!" => Expr::Number(Vec::new(), name.span()),
            "@" => Expr::Variable(variable(name)),
            // `$1x` is `$1` and then an `x`, which may be the start of anything.
            digits if digits.starts_with(|first: char| first.is_ascii_digit()) => {
                let span = name.span();
                let any = Expr::Joined(Box::new(self.implicit_variable("@")));
                Expr::Derived(vec![any, Expr::Literal(name)], span)
            }
            _ => Expr::Joined(Box::new(Expr::Variable(variable(name)))),
        }
    }

    /// zsh applies a subscript or a modifier that follows `$name` even without braces.
    fn with_zsh_suffix(&self, value: Expr, dollar: usize) -> Expr {
        let mut ahead = self.cursor;
        let mut operands = vec![value];
        if ahead.eat("[") {
            let index = ahead.take_while(|next| !matches!(next, ']' | '\n'));
            let span = index.span();
            _ = self.budget.spend(index.len());
            operands.push(Expr::Arithmetic(Box::new(Expr::Literal(index)), span));
        } else if !(ahead.eat(":") && ahead.peek().is_some_and(|it| ZSH_MODIFIERS.contains(it))) {
            return concat(operands);
        }
        Expr::Derived(operands, self.cursor.span_since(dollar))
    }

    fn braced_parameter(&mut self, in_quotes: bool) -> Read<Expr> {
        let start = self.cursor.at();
        let has_prefix = self.cursor.peek_second() != Some('}');
        let counts = has_prefix && self.cursor.eat("#");
        let is_indirect = has_prefix && !counts && self.cursor.eat("!");
        let Some(name) = self.parameter_name() else {
            return self.refuse("an unknown form of `${…}`");
        };
        let target = variable(name.clone());
        let mut value = if self.cursor.eat("[@]") {
            Expr::Variable(target.clone())
        } else if let Some(index) = self.subscript(Place::Value)? {
            Expr::Derived(
                vec![self.value_of(name), index],
                self.cursor.span_since(start),
            )
        } else {
            self.value_of(name)
        };
        let span = self.cursor.span_since(start);
        if counts {
            return Ok(Expr::Number(vec![value], span));
        }
        if is_indirect {
            // The value names any variable, perhaps with a subscript, and `@` stands for them all.
            let named = Expr::Arithmetic(Box::new(value), span);
            value = Expr::Derived(vec![named, self.implicit_variable("@")], span);
        }
        self.parameter_operator(value, target, is_indirect, in_quotes)
    }

    fn parameter_operator(
        &mut self,
        value: Expr,
        target: Variable,
        is_indirect: bool,
        in_quotes: bool,
    ) -> Read<Expr> {
        let start = self.cursor.at();
        let span = target.name.span();
        let has_colon = self.cursor.eat(":");
        let operand = match self.cursor.peek() {
            Some('}') if !has_colon => return Ok(value),
            Some('-' | '+' | '?') => {
                self.cursor.bump();
                return Ok(Expr::Either(vec![value, self.operand(in_quotes)?]));
            }
            Some('=') if !is_indirect => {
                self.cursor.bump();
                let default = Expr::Joined(Box::new(self.operand(in_quotes)?));
                let assigned = Expr::Variable(target.clone());
                let assign = Node::Assign(Assignment {
                    variable: target,
                    value: default,
                });
                let effect = Expr::Output(vec![assign], span);
                return Ok(Expr::Either(vec![value, effect, assigned]));
            }
            // zsh assigns at `::=`.
            _ if has_colon && !self.cursor.sees("=") && !self.cursor.sees(":=") => {
                let bounds = self.arithmetic_text(('{', '}'), Place::Value)?;
                Expr::Arithmetic(Box::new(bounds), span)
            }
            Some('#' | '%' | '/' | '^' | ',') => self.operand(in_quotes)?,
            // `@P` expands the value as a prompt, which runs the substitutions in it.
            Some('@' | '*') if !self.cursor.sees("@P") => Expr::Literal(
                self.cursor
                    .take_while(|it| "@*".contains(it) || it.is_ascii_alphabetic()),
            ),
            _ => return self.refuse_since(start, "an unknown form of `${…}`"),
        };
        Ok(Expr::Derived(vec![value, operand], span))
    }

    /// Reads the word after an operator, up to the closing brace.
    fn operand(&mut self, in_quotes: bool) -> Read<Expr> {
        let start = self.cursor.at();
        let is_special = |next: char| "{}()'\"\\$`".contains(next);
        let mut parts = Vec::new();
        let mut is_quoted = false;
        loop {
            self.budget.spend(NODE_COST)?;
            let part = match self.cursor.peek() {
                None | Some('}') => break,
                // zsh counts braces here and bash does not. Unquoted, a parenthesis may begin a
                // process substitution or a glob qualifier.
                Some('{') => return self.refuse("a brace inside `${…}`"),
                Some('(' | ')') if !in_quotes => return self.refuse("a parenthesis inside `${…}`"),
                Some('\\') if self.cursor.sees("\\\n") => {
                    return self.refuse("a line continuation inside a word");
                }
                Some('$') if !self.cursor.sees("$'") => self.dollar(in_quotes)?,
                Some('`') => self.backquoted(in_quotes)?,
                Some('\'' | '"' | '\\' | '$') => {
                    is_quoted = true;
                    self.operand_quotation(in_quotes)?
                }
                Some(_) => {
                    let plain = self.cursor.at();
                    self.cursor.bump();
                    self.cursor.eat_while(|next| !is_special(next));
                    Expr::Literal(self.cursor.since(plain))
                }
            };
            push_part(&mut parts, part);
        }
        if is_quoted || self.cursor.since(start).as_str().starts_with('~') {
            // What the quotes protect depends on the operator and on the shell.
            let unknown = Expr::Derived(vec![concat(parts)], self.cursor.span_since(start));
            return Ok(unknown);
        }
        Ok(concat(parts))
    }

    /// Within double quotes, whether single quotes quote depends on the operator and the shell.
    fn operand_quotation(&mut self, in_quotes: bool) -> Read<Expr> {
        let start = self.cursor.at();
        let quotation = self.special_part(false)?;
        let raw = self.cursor.since(start);
        let inside = raw.as_str().trim_start_matches('$');
        let is_disputed = inside.starts_with('\'')
            && (inside.contains(['$', '`', '"', '{', '}'])
                || inside.contains("\\'")
                || (raw.as_str().starts_with('$')
                    && inside.contains(|it: char| it.is_ascii_digit())));
        // In nested double quotes bash drops a backslash, and then expands what is left.
        if in_quotes && (is_disputed || raw.as_str().contains("$\\")) {
            return self.refuse_since(start, "a disputed quotation inside a quoted `${…}`");
        }
        Ok(quotation)
    }
}
