//! Reads PowerShell, as both PowerShell 7 and Windows PowerShell 5.1 do.
//!
//! There is no token stream, because what a character means depends on whether an expression or a
//! command's argument is expected. Text that PowerShell rejects is sometimes accepted, which is
//! harmless: none of a script runs unless all of it parses.

mod assignments;
mod chars;
mod commands;
mod definitions;
mod expressions;
mod numbers;
mod pipelines;
mod statements;
mod strings;
#[cfg(feature = "lab")]
pub(super) mod survey;
#[cfg(test)]
mod tests;
mod trivia;
mod types;
mod values;
mod variables;
mod verbatim;

use super::{Call, Expr, Node, Read, ReadError, Script};
use crate::budget::{Budget, NODE_COST};
use crate::cursor::Cursor;
use crate::text::{Span, Text};

pub(super) fn read(source: &Text, budget: &Budget) -> Read<Script> {
    let mut reader = Reader::new(source, budget);
    let body = reader.whole_text()?;
    Ok(Script {
        body,
        comments: reader.comments,
        names: reader.names,
    })
}

/// Each module adds the methods for its part of the grammar. A method that reads a construct starts
/// at its first character, unless it says otherwise.
struct Reader<'a> {
    cursor: Cursor<'a>,
    budget: &'a Budget,
    comments: Vec<Text>,
    names: Vec<Text>,
    /// How many calls and assignments have been read. A part that adds none changes no variable.
    effects: usize,
    /// Whether the text is a subexpression from which one level of quoting has been removed.
    unescaped: bool,
    /// What has been found, if this is a survey.
    #[cfg(feature = "lab")]
    landmarks: Option<Vec<(survey::Landmark, Span)>>,
}

/// A place to come back to after looking ahead.
#[derive(Clone, Copy)]
struct Mark {
    at: usize,
    comments: usize,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Text, budget: &'a Budget) -> Self {
        Self {
            cursor: Cursor::new(source),
            budget,
            comments: Vec::new(),
            names: Vec::new(),
            effects: 0,
            unescaped: false,
            #[cfg(feature = "lab")]
            landmarks: None,
        }
    }

    fn whole_text(&mut self) -> Read<Vec<Node>> {
        self.budget.spend(self.cursor.text().len())?;
        // PowerShell takes a NUL for the end of the text in some places and for a letter in others.
        if let Some(at) = self.cursor.rest().find('\0') {
            return self.refuse_at(at, "a NUL character");
        }
        let body = self.script()?;
        if self.cursor.peek().is_some() {
            return self.refuse("a closing bracket that closes nothing");
        }
        Ok(body)
    }

    fn refuse<T>(&self, what: &'static str) -> Read<T> {
        self.refuse_at(self.cursor.at(), what)
    }

    fn refuse_at<T>(&self, at: usize, what: &'static str) -> Read<T> {
        let text = self.cursor.text();
        let at = at.min(text.len().saturating_sub(1));
        Err(ReadError::Unreadable(text.span_of(at..at + 1), what))
    }

    fn charge_node(&self) -> Read<()> {
        Ok(self.budget.spend(NODE_COST)?)
    }

    fn mark(&self) -> Mark {
        Mark {
            at: self.cursor.at(),
            comments: self.comments.len(),
        }
    }

    fn rewind(&mut self, mark: Mark) -> Read<()> {
        let rescanned = self.cursor.at().saturating_sub(mark.at);
        self.cursor.seek(mark.at);
        self.comments.truncate(mark.comments);
        Ok(self.budget.spend(rescanned)?)
    }

    fn advance(&mut self, bytes: usize) {
        self.cursor.seek(self.cursor.at() + bytes);
    }

    fn next_is(&self, accepts: impl Fn(char) -> bool) -> bool {
        self.cursor.peek().is_some_and(accepts)
    }

    /// Reads `open`, what `inside` reads, and the closing bracket, as one level of nesting.
    fn enclosed<T>(&mut self, open: &str, inside: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        let (close, unopened, unclosed) = match open.chars().last() {
            Some('{') => ("}", "text where `{` belongs", "text where `}` belongs"),
            Some('[') => ("]", "text where `[` belongs", "text where `]` belongs"),
            _ => (")", "text where `(` belongs", "text where `)` belongs"),
        };
        let start = self.cursor.at();
        if !self.cursor.eat(open) {
            return self.refuse(unopened);
        }
        let _level = self.budget.nest()?;
        self.skip_lines()?;
        let content = inside(self)?;
        self.skip_lines()?;
        match self.cursor.peek() {
            None => self.refuse_at(start, "an unclosed bracket"),
            Some(_) if self.cursor.eat(close) => Ok(content),
            Some(_) => self.refuse(unclosed),
        }
    }

    /// Reads `(a, b, …)`, with `item` called at the start of each item.
    fn each_in_parentheses(&mut self, mut item: impl FnMut(&mut Self) -> Read<()>) -> Read<()> {
        self.enclosed("(", |reader| {
            while !reader.cursor.sees(")") {
                item(reader)?;
                reader.skip_lines()?;
                if !reader.cursor.eat(",") {
                    break;
                }
                reader.skip_lines()?;
            }
            Ok(())
        })
    }

    fn call(&mut self, words: Vec<Expr>, span: Span, word_spans: Vec<Span>) -> Node {
        self.effects += 1;
        Node::Call(Call {
            environment: Vec::new(),
            words,
            span,
            word_spans,
        })
    }
}

/// A word that the text implies without spelling it. All of it is traced to the start of `span`.
fn implied(word: &str, span: Span) -> Text {
    let mut text = Text::default();
    for character in word.chars() {
        text.push(character, span.start);
    }
    text
}

/// The value of some statements: a lone expression itself, otherwise their output.
fn value_of(nodes: Vec<Node>, span: Span) -> Expr {
    match <[Node; 1]>::try_from(nodes) {
        Ok([Node::Emit(value)]) => value,
        Ok(lone) => Expr::Output(lone.into(), span),
        Err(nodes) => Expr::Output(nodes, span),
    }
}

/// Nodes that run at an unknown time, and whose output goes nowhere.
fn deferred(nodes: Vec<Node>, span: Span) -> Node {
    Node::Test(Expr::Block(nodes, span))
}
