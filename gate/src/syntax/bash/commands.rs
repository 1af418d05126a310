//! Simple commands and assignments.

use super::outline::{FILLER, Landmark};
use super::words::Place;
use super::{Reader, is_name_character, variable};
use crate::budget::NODE_COST;
use crate::syntax::{Assignment, Call, Expr, Node, Read};

/// Words that bash or zsh gives a meaning where a program name would stand. The ones that are
/// supported have been read by the time a simple command begins.
const RESERVED: [&str; 25] = [
    "!",
    "[[",
    "]]",
    "}",
    "always",
    "case",
    "coproc",
    "do",
    "done",
    "elif",
    "else",
    "end",
    "esac",
    "fi",
    "for",
    "foreach",
    "function",
    "if",
    "in",
    "nocorrect",
    "repeat",
    "select",
    "then",
    "until",
    "while",
];

/// Builtins whose arguments may be assignments, which are neither split nor globbed.
const DECLARATIONS: [&str; 5] = ["declare", "export", "local", "readonly", "typeset"];

impl Reader<'_> {
    pub(super) fn command(&mut self) -> Read<Node> {
        self.budget.spend(2 * NODE_COST)?;
        match self.compound()? {
            Some(node) => Ok(node),
            None if self.at_function() => self.function(),
            None => self.simple_command(),
        }
    }

    fn simple_command(&mut self) -> Read<Node> {
        let start = self.cursor.at();
        let mut end = start;
        let (mut environment, mut words, mut redirects) = (Vec::new(), Vec::new(), Vec::new());
        let (mut arrays, mut word_spans) = (Vec::new(), Vec::new());
        let mut declares = false;
        let mut takes_wide_descriptors = true;
        loop {
            let word_start = self.cursor.at();
            if let Some(redirect) = self.redirect(takes_wide_descriptors)? {
                redirects.push(redirect);
            } else if !self.at_word() {
                break;
            } else if words.is_empty() && self.at_assignment() {
                environment.push(self.assignment()?);
            } else if words.is_empty() {
                declares = DECLARATIONS.iter().any(|name| self.sees_word(name));
                takes_wide_descriptors = self.sees_word("exec");
                words.push(self.command_name()?);
            } else if declares && self.at_array_assignment() {
                let array = self.assignment()?;
                words.push(Expr::Literal(array.variable.name.clone()));
                arrays.push(Node::Assign(array));
            } else if declares && self.at_assignment() {
                words.push(self.word(Place::Declaration)?);
            } else {
                words.push(self.word(Place::Argument)?);
            }
            end = self.cursor.at();
            word_spans.resize(words.len(), self.cursor.span_since(word_start));
            self.skip_gap()?;
        }
        if self.cursor.sees("(") {
            return self.refuse("a parenthesis after a word");
        }
        if end == start {
            return self.refuse("an operator without a command");
        }

        let mut node = if words.is_empty() && !environment.is_empty() {
            Node::Sequence(environment.into_iter().map(Node::Assign).collect())
        } else {
            let span = self.cursor.text().span_of(start..end);
            Node::Call(Call {
                environment,
                words,
                span,
                word_spans,
            })
        };
        if !arrays.is_empty() {
            arrays.insert(0, node);
            node = Node::Sequence(arrays);
        }
        Ok(super::redirects::apply(node, redirects))
    }

    fn command_name(&mut self) -> Read<Expr> {
        // zsh opens a group at `{` even when a word is glued to it.
        if self.cursor.sees("{") || RESERVED.iter().any(|word| self.sees_word(word)) {
            return self.refuse("a reserved word that is out of place or not supported");
        }
        let start = self.cursor.at();
        self.outline.mark(start, Landmark::CommandName);
        if self.sees_word("[") {
            // To the shell this is an ordinary command. The grammar has stricter rules for it.
            self.outline.mask(start..start + 1, FILLER);
        }
        self.word(Place::Argument)
    }

    /// What follows the name, if a variable's name comes next.
    fn after_name(&self) -> Option<&str> {
        let mut ahead = self.cursor;
        let name = ahead.eat_while(is_name_character);
        name.starts_with(|first: char| !first.is_ascii_digit())
            .then(|| ahead.rest())
    }

    fn at_assignment(&self) -> bool {
        let after = self.after_name();
        after.is_some_and(|after| after.starts_with(['=', '[']) || after.starts_with("+="))
    }

    fn at_array_assignment(&self) -> bool {
        let after = self.after_name();
        after.is_some_and(|after| after.starts_with("=(") || after.starts_with("+=("))
    }

    fn assignment(&mut self) -> Read<Assignment> {
        let start = self.cursor.at();
        let variable = variable(self.cursor.take_while(is_name_character));
        let old = Expr::Variable(variable.clone());
        let subscript = self.subscript(Place::Argument)?;
        let appends = self.cursor.eat("+");
        if !self.cursor.eat("=") {
            return self.refuse_since(start, "a subscript outside an assignment");
        }
        let is_array = self.cursor.sees("(");
        let new = if is_array {
            self.array()?
        } else {
            self.assigned_word()?
        };
        let value = match subscript {
            Some(index) => {
                let mixed = Expr::Derived(vec![old, index, new], self.cursor.span_since(start));
                Expr::Split(Box::new(mixed))
            }
            None if appends && is_array => Expr::List(vec![old, new]),
            None if appends => Expr::Concat(vec![Expr::Joined(Box::new(old)), new]),
            None => new,
        };
        Ok(Assignment { variable, value })
    }

    fn assigned_word(&mut self) -> Read<Expr> {
        if self.at_word() {
            return self.word(Place::Value);
        }
        Ok(super::concat(Vec::new()))
    }

    fn array(&mut self) -> Read<Expr> {
        let _level = self.budget.nest()?;
        self.cursor.bump();
        let mut items = Vec::new();
        loop {
            self.skip_gap()?;
            let start = self.cursor.at();
            if self.cursor.eat(")") {
                break;
            } else if self.pending.is_empty() && self.cursor.eat("\n") {
                continue;
            }
            items.push(match self.subscript(Place::Argument)? {
                Some(key) if self.cursor.eat("=") => {
                    let entry = vec![key, self.assigned_word()?];
                    Expr::Derived(entry, self.cursor.span_since(start))
                }
                Some(_) => return self.refuse_since(start, "a subscript outside an assignment"),
                None => self.word(Place::Argument)?,
            });
        }
        if self.at_word() {
            return self.refuse("a word glued to an array");
        }
        Ok(Expr::List(items))
    }
}
