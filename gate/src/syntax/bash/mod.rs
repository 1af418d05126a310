//! Reads bash, and refuses what zsh would read in another way.
//!
//! Two readings must agree. tree-sitter-bash alone is not enough, as it returns error-free trees
//! that lose commands. So this module goes over every byte by bash's own lexical rules, and
//! [`outline`] then holds the result against the grammar's tree.

mod braces;
mod commands;
mod compound;
mod documents;
mod expansions;
mod grammar;
mod lists;
mod outline;
mod parameters;
mod plain;
mod redirects;
mod words;

use super::{Expr, Node, Read, ReadError, Script, Store, Variable};
use crate::budget::Budget;
use crate::cursor::Cursor;
use crate::text::Text;
use documents::PendingDocument;
use outline::Outline;

/// Which shells may run the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flavour {
    BashOrZsh,
    /// dash as well, which reads some of bash's extensions as other, valid commands.
    AnySh,
    /// bash, by this module's reading alone. That serves to find calls, not to rule them out.
    Unconfirmed,
}

pub(super) fn read(source: &Text, flavour: Flavour, budget: &Budget) -> Read<Script> {
    let mut script = Script::default();
    script.body = Reader::new(source, flavour, budget, &mut script).whole_text()?;
    Ok(script)
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    flavour: Flavour,
    budget: &'a Budget,
    /// Collects comments and names, also from the readers of embedded texts.
    script: &'a mut Script,
    outline: Outline,
    /// Here-documents whose bodies begin after the next line break.
    pending: Vec<PendingDocument>,
    /// How many `$(…)` are open.
    substitutions: usize,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Text, flavour: Flavour, budget: &'a Budget, script: &'a mut Script) -> Self {
        Self {
            cursor: Cursor::new(source),
            flavour,
            budget,
            script,
            outline: Outline::default(),
            pending: Vec::new(),
            substitutions: 0,
        }
    }

    /// A reader for text that the shell first cuts out and then reads by itself.
    fn embedded<'b>(&'b mut self, source: &'b Text) -> Reader<'b> {
        Reader::new(source, self.flavour, self.budget, self.script)
    }

    fn whole_text(mut self) -> Read<Vec<Node>> {
        self.budget.spend(self.cursor.text().len())?;
        let body = self.list()?;
        if self.cursor.peek().is_some() {
            return self.refuse("a word or operator that is out of place");
        }
        if !self.pending.is_empty() {
            return self.refuse("a here-document without a body");
        }
        if self.flavour != Flavour::Unconfirmed {
            self.outline.confirm(self.cursor.text(), self.budget)?;
        }
        Ok(body)
    }

    /// Gives up at the next word.
    fn refuse<T>(&self, what: &'static str) -> Read<T> {
        let mut ahead = self.cursor;
        ahead.bump();
        ahead.eat_while(|next| !next.is_whitespace());
        Err(ReadError::Unreadable(
            ahead.span_since(self.cursor.at()),
            what,
        ))
    }

    /// Gives up at what was read from offset `start` on.
    fn refuse_since<T>(&self, start: usize, what: &'static str) -> Read<T> {
        Err(ReadError::Unreadable(self.cursor.span_since(start), what))
    }

    fn require_extension(&self) -> Read<()> {
        match self.flavour {
            Flavour::BashOrZsh | Flavour::Unconfirmed => Ok(()),
            Flavour::AnySh => self.refuse("bash syntax in a script for sh"),
        }
    }
}

fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t')
}

/// Whether the character ends an unquoted word.
fn is_metacharacter(character: char) -> bool {
    is_blank(character) || matches!(character, '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>')
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn variable(name: Text) -> Variable {
    Variable {
        name,
        store: Store::Environment,
    }
}

/// The parts of a word as one expression.
fn concat(parts: Vec<Expr>) -> Expr {
    match <[Expr; 1]>::try_from(parts) {
        Ok([only]) => only,
        Err(parts) if parts.is_empty() => Expr::Literal(Text::default()),
        Err(parts) => Expr::Concat(parts),
    }
}

/// Adds a part to a word, and keeps adjacent literals in one piece.
fn push_part(parts: &mut Vec<Expr>, part: Expr) {
    match (parts.last_mut(), part) {
        (Some(Expr::Literal(last)), Expr::Literal(text)) => last.append(&text),
        (_, part) => parts.push(part),
    }
}
