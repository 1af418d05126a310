//! Redirections.

use std::cell::OnceCell;
use std::rc::Rc;

use super::words::Place;
use super::{Reader, is_name_character};
use crate::syntax::{Expr, Node, Read, Redirect};

/// Longer operators come before their prefixes.
const OPERATORS: [&str; 12] = [
    "<<<", "<<-", "<<", "<&", "<>", "<", ">>", ">&", ">|", ">", "&>>", "&>",
];

pub(super) fn apply(node: Node, redirects: Vec<Redirect>) -> Node {
    if redirects.is_empty() {
        return node;
    }
    Node::Redirected(Box::new(node), redirects)
}

impl<'a> Reader<'a> {
    /// Reads the redirections that follow a compound command.
    pub(super) fn with_redirects(&mut self, node: Node) -> Read<Node> {
        let mut redirects = Vec::new();
        self.skip_blanks()?;
        while let Some(redirect) = self.redirect(true)? {
            redirects.push(redirect);
            self.skip_blanks()?;
        }
        Ok(apply(node, redirects))
    }

    /// Reads a redirection if one comes next. A wide descriptor, `10` or `{name}`, is an argument
    /// to some shells, so it is taken only where that would start nothing else.
    pub(super) fn redirect(&mut self, takes_wide_descriptors: bool) -> Read<Option<Redirect>> {
        let start = self.cursor.at();
        let Some((descriptor, operator)) = self.redirect_operator() else {
            return Ok(None);
        };
        if descriptor.len() > 1 && !takes_wide_descriptors {
            return self.refuse_since(start, "a descriptor that shells read differently");
        }
        if descriptor.starts_with('{') {
            self.script.names.push(self.cursor.since(start));
            self.outline.mask(start..start + descriptor.len(), b'9');
        }
        if self.is_zsh_operator(operator) {
            return self.refuse_since(start, "a redirection that zsh reads differently");
        }
        let operator_range = self.cursor.at() - operator.len()..self.cursor.at();
        if matches!(operator, "<<<" | "<<-" | "<<" | "<>") {
            self.outline
                .mask(operator_range.start + 1..operator_range.end, b' ');
        }
        self.skip_blanks()?;
        let redirect = self.redirect_target(descriptor, operator)?;
        let mut ahead = self.cursor;
        ahead.eat_while(super::is_blank);
        // To dash, `a &>f b` is two commands.
        if operator.starts_with('&') && ahead.peek().is_some_and(|it| !"\n;&|)#".contains(it)) {
            self.require_extension()?;
        }
        let is_standard = match descriptor {
            "" => true,
            _ if operator.starts_with('<') => descriptor == "0",
            _ => matches!(descriptor, "1" | "2"),
        };
        Ok(Some(if is_standard && operator != "<>" {
            redirect
        } else {
            Redirect::Descriptor(Box::new(redirect))
        }))
    }

    /// Moves past a descriptor and an operator, if they come next.
    fn redirect_operator(&mut self) -> Option<(&'a str, &'static str)> {
        let mut ahead = self.cursor;
        if ahead.eat("{") {
            let name = ahead.eat_while(is_name_character);
            if !name.starts_with(|first: char| !first.is_ascii_digit()) || !ahead.eat("}") {
                return None;
            }
        } else {
            ahead.eat_while(|next| next.is_ascii_digit());
        }
        ahead
            .peek()
            .filter(|next| matches!(next, '<' | '>' | '&'))?;
        let descriptor = self.cursor.rest().get(..ahead.at() - self.cursor.at())?;
        let is_substitution = ahead.sees("<(") || ahead.sees(">(");
        let operator = OPERATORS.into_iter().find(|operator| ahead.eat(operator))?;
        if is_substitution || (operator.starts_with('&') && !descriptor.is_empty()) {
            return None;
        }
        self.cursor = ahead;
        Some((descriptor, operator))
    }

    /// `>!` overwrites in zsh, and `<1-9>` is a pattern there.
    fn is_zsh_operator(&self, operator: &str) -> bool {
        let mut ahead = self.cursor;
        if operator != "<" {
            return operator.contains('>') && ahead.sees("!");
        }
        ahead.eat_while(|next| next.is_ascii_digit());
        let has_dash = ahead.eat("-");
        ahead.eat_while(|next| next.is_ascii_digit());
        has_dash && ahead.sees(">")
    }

    fn redirect_target(&mut self, descriptor: &str, operator: &str) -> Read<Redirect> {
        if self.cursor.sees("#") {
            return self.refuse("a redirection without a target");
        }
        let is_output = matches!(descriptor, "" | "1");
        Ok(match operator {
            "<<" | "<<-" => Redirect::Feed(self.document_header(operator == "<<-")?),
            "<<<" => {
                let line = vec![self.word(Place::Value)?, self.literal("\n")];
                Redirect::Feed(Rc::new(OnceCell::from(Expr::Concat(line))))
            }
            "<" | "<>" => Redirect::Read(self.word(Place::Argument)?),
            "<&" | ">&" if ["1", "2", "-"].iter().any(|it| self.sees_word(it)) => {
                self.cursor.bump();
                Redirect::Merge
            }
            "<&" => Redirect::Descriptor(Box::new(Redirect::Read(self.word(Place::Argument)?))),
            ">&" => {
                // bash expands this target twice when it is not a number.
                let file = self
                    .cursor
                    .take_while(|it| is_name_character(it) || "./".contains(it));
                if file.is_empty() || self.at_word() {
                    return self.refuse("a target of `>&` that is not plain");
                }
                let file = Expr::Literal(file);
                Redirect::Descriptor(Box::new(Redirect::Write {
                    file,
                    append: false,
                    whole: false,
                }))
            }
            _ => Redirect::Write {
                file: self.word(Place::Argument)?,
                append: operator.ends_with(">>"),
                whole: is_output && operator.starts_with('>'),
            },
        })
    }
}
