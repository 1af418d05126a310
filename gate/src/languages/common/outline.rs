//! A file's tokens with its functions: their names, parameters and extent.

use std::ops::Range;

use super::tokens::{Token, split, statement};
use crate::languages::spec::FileSpec;

/// The name of what a JavaScript module exports as a whole.
pub(crate) const DEFAULT: &str = "default";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It is called by its name.
    Named,
    /// It is a member of a class or an object.
    Method,
    /// It has no name, and is handed to something.
    Callback,
    /// A block that runs only in the program's first file.
    Main,
    /// A class, whose own statements run where it stands.
    Class,
}

/// All ranges count tokens.
pub(crate) struct Function {
    pub(crate) role: Role,
    pub(crate) name: String,
    /// Its first token.
    pub(crate) start: usize,
    pub(crate) parameters: Range<usize>,
    pub(crate) body: Range<usize>,
    /// The index of the function or class that holds it.
    pub(crate) parent: Option<usize>,
}

/// A module's tokens with their structure.
pub(crate) struct Outline {
    pub(crate) spec: &'static FileSpec,
    pub(crate) tokens: Vec<Token>,
    /// In the order in which their bodies begin.
    pub(crate) functions: Vec<Function>,
}

impl Outline {
    pub(crate) fn new(spec: &'static FileSpec, source: &str) -> Self {
        let mut outline = Self {
            spec,
            tokens: (spec.tokenize)(source),
            functions: Vec::new(),
        };
        let find = |at| (spec.function_at)(&outline, at);
        let mut functions: Vec<Function> = (0..outline.tokens.len()).filter_map(find).collect();
        functions.sort_by_key(|it| it.body.start);
        for mut function in functions {
            function.parent = outline.owner(function.start);
            let parent = function.parent.and_then(|it| outline.functions.get(it));
            if function.role == Role::Named && parent.is_some_and(|it| it.role == Role::Class) {
                function.role = Role::Method;
            }
            outline.functions.push(function);
        }
        outline
    }

    pub(crate) fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", Token::word)
    }

    /// The word that stands `steps` tokens before a token.
    pub(crate) fn word_before(&self, at: usize, steps: usize) -> &str {
        self.word(at.wrapping_sub(steps))
    }

    /// Whether a token comes right after one of the signs.
    pub(crate) fn follows(&self, at: usize, signs: &str) -> bool {
        self.is(at.wrapping_sub(1), signs)
    }

    pub(crate) fn is(&self, at: usize, signs: &str) -> bool {
        self.tokens.get(at).is_some_and(|it| it.is(signs))
    }

    pub(crate) fn slice(&self, range: Range<usize>) -> &[Token] {
        self.tokens.get(range).unwrap_or_default()
    }

    pub(crate) fn tail(&self, start: usize) -> &[Token] {
        self.tokens.get(start..).unwrap_or_default()
    }

    /// The token that holds a byte of the file.
    pub(crate) fn token_at(&self, offset: usize) -> usize {
        self.tokens
            .partition_point(|it| it.at <= offset)
            .saturating_sub(1)
    }

    /// The first token of the dotted name that ends at a token.
    pub(crate) fn root(&self, mut at: usize) -> usize {
        while at >= 2 && self.is(at - 1, ".") && !self.is(at - 2, ".") {
            at -= 2;
        }
        at
    }

    /// For a bracket its partner, and for any other token the bracket that holds it.
    pub(crate) fn partner(&self, at: usize) -> Option<usize> {
        let token = self.tokens.get(at).filter(|it| it.link > 0)?;
        Some(if token.depth() > 0 {
            at + token.link
        } else {
            at - token.link
        })
    }

    /// The token that closes the bracket at `open`, if that is one of `signs`.
    pub(crate) fn close(&self, open: usize, signs: &str) -> Option<usize> {
        self.partner(open).filter(|_| self.is(open, signs))
    }

    /// The bracket that holds a token.
    pub(crate) fn bracket_around(&self, mut at: usize) -> Option<usize> {
        while self.tokens.get(at)?.depth() != 0 {
            at = if self.is(at, ")]}") {
                self.partner(at)?
            } else {
                at
            }
            .checked_sub(1)?;
            if self.is(at, "([{") {
                return Some(at);
            }
        }
        self.partner(at)
    }

    /// The innermost function or class that holds a token.
    pub(crate) fn owner(&self, at: usize) -> Option<usize> {
        let last = self.functions.partition_point(|it| it.body.start <= at);
        self.outwards(last.checked_sub(1))
            .find(|(_, it)| it.body.contains(&at))
            .map(|(index, _)| index)
    }

    /// Whether a token stands between the start of a function and its body.
    pub(crate) fn is_heading(&self, at: usize) -> bool {
        let next = self.functions.partition_point(|it| it.body.start <= at);
        self.functions.get(next).is_some_and(|it| it.start <= at)
    }

    /// A function and each one around it.
    pub(crate) fn outwards(
        &self,
        first: Option<usize>,
    ) -> impl Iterator<Item = (usize, &Function)> {
        let entry = |index: Option<usize>| Some((index?, self.functions.get(index?)?));
        std::iter::successors(entry(first), move |(_, it)| entry(it.parent))
    }

    /// The first token of the statement that holds a token.
    pub(crate) fn statement_start(&self, mut at: usize) -> usize {
        let begins_line = |it: &Token| it.indent.is_some() && !it.is(".");
        loop {
            if self.is(at, ")]}") {
                at = self.partner(at).unwrap_or(at);
            }
            if at == 0 || self.tokens.get(at).is_some_and(begins_line) || self.is(at - 1, ";([{") {
                return at;
            }
            at -= 1;
        }
    }

    /// The indentation of the line that holds a token.
    pub(crate) fn indent(&self, at: usize) -> Option<usize> {
        self.slice(0..at + 1).iter().rev().find_map(|it| it.indent)
    }

    /// The end of the lines that are indented further than the one which holds a token.
    pub(crate) fn indented_end(&self, at: usize) -> usize {
        let (indent, rest) = (self.indent(at), self.tail(at + 1));
        let ends = |it: &Token| it.indent.is_some() && it.indent <= indent;
        at + 1 + rest.iter().position(ends).unwrap_or(rest.len())
    }

    pub(crate) fn block_end(&self, at: usize) -> usize {
        (self.spec.block_end)(self, at)
    }

    /// What `def`, `class` or a test for the main file begins at a token.
    pub(crate) fn keyword_function(&self, at: usize) -> Option<Function> {
        let (role, name) = match self.word(at) {
            "def" if self.is(at + 2, ".") => (Role::Method, at + 3),
            "def" => (Role::Named, at + 1),
            "class" if !self.is(at.wrapping_sub(1), ".") => (Role::Class, at + 1),
            "if" if self.tests_for_main(at) => (Role::Main, at),
            _ => return None,
        };
        let close = self.close(name + 1, "(");
        Some(Function {
            role,
            name: self.word(name).to_owned(),
            start: at,
            parameters: close.map_or(0..0, |close| name + 2..close),
            body: close.unwrap_or(name) + 1..self.block_end(at),
            parent: None,
        })
    }

    /// Whether a condition holds only in the file that was started.
    pub(crate) fn tests_for_main(&self, keyword: usize) -> bool {
        let first = keyword + 1 + usize::from(self.is(keyword + 1, "("));
        let spells = |words: &&[&str]| {
            (first..)
                .step_by(2)
                .zip(*words)
                .all(|(at, it)| self.word(at) == *it)
        };
        let is_main = self.spec.main_tests.iter().any(spells);
        let negates = |it: &Token| it.is("!") || it.word() == "not";
        is_main && !self.slice(first..first + 6).iter().any(negates)
    }

    /// A function or class whose name follows the keyword at a token, and whose body is in braces.
    pub(crate) fn braced_function(&self, at: usize, role: Role) -> Option<Function> {
        let name = Some(self.word(at + 1)).filter(|it| !it.is_empty())?;
        let open = at + self.tail(at).iter().take(32).position(|it| it.is("{"))?;
        Some(Function {
            role,
            name: name.to_owned(),
            start: at,
            parameters: 0..0,
            body: open..self.partner(open)?,
            parent: None,
        })
    }

    /// The body that begins at a token: a block, or one expression.
    pub(crate) fn bare_body(&self, start: usize) -> Range<usize> {
        if let Some(close) = self.close(start, "{") {
            return start..close;
        }
        let items = split(statement(self.tail(start)), ",");
        start..start + items.first().map_or(0, |it| it.len())
    }

    /// A function that is an expression, and has the name of whatever it is assigned to.
    pub(crate) fn expression(
        &self,
        mut start: usize,
        parameters: Range<usize>,
        body: Range<usize>,
    ) -> Function {
        start -= usize::from(self.word(start.wrapping_sub(1)) == "async");
        let (sign, target) = (start.wrapping_sub(1), start.wrapping_sub(2));
        let (role, name) = if self.is(sign, "=") {
            let first = self.statement_start(sign);
            let declares = |at: &usize| self.spec.declarations.contains(self.word(*at));
            let is_argument = self.bracket_around(sign).is_some_and(|it| self.is(it, "("));
            match (first..first + 2).find(declares) {
                Some(keyword) => (Role::Named, self.word(keyword + 1)),
                None if is_argument => (Role::Callback, ""),
                None if self.word(target) == "exports" => (Role::Named, DEFAULT),
                None => (Role::Named, self.word(target)),
            }
        } else if self.is(sign, ":") && !self.word(target).is_empty() {
            (Role::Method, self.word(target))
        } else if self.word(sign) == DEFAULT {
            (Role::Named, DEFAULT)
        } else {
            (Role::Callback, "")
        };
        Function {
            role,
            name: name.to_owned(),
            start,
            parameters,
            body,
            parent: None,
        }
    }
}
