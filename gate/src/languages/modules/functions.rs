//! Finds the functions of a module, with their names, parameters and extent.

use std::ops::Range;

use super::tokens::{Token, split, statement};
use crate::languages::Language;

/// The name of what a JavaScript module exports as a whole.
pub(super) const DEFAULT: &str = "default";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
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
pub(super) struct Function {
    pub(super) role: Role,
    pub(super) name: String,
    /// Its first token.
    pub(super) start: usize,
    pub(super) parameters: Range<usize>,
    pub(super) body: Range<usize>,
    /// The index of the function or class that holds it.
    pub(super) parent: Option<usize>,
}

/// A module's tokens with their structure.
pub(super) struct Outline {
    pub(super) language: Language,
    pub(super) tokens: Vec<Token>,
    /// For a bracket its partner, and for any other token the bracket that holds it.
    links: Vec<Option<usize>>,
    /// In the order in which their bodies begin.
    pub(super) functions: Vec<Function>,
}

impl Outline {
    pub(super) fn new(language: Language, tokens: Vec<Token>) -> Self {
        let mut outline = Self {
            language,
            links: links(&tokens),
            tokens,
            functions: Vec::new(),
        };
        let find = |at| match language {
            Language::Python | Language::Ruby => outline.indented_function(at),
            _ => outline.braced_function(at),
        };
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

    pub(super) fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", Token::word)
    }

    pub(super) fn is(&self, at: usize, signs: &str) -> bool {
        self.tokens.get(at).is_some_and(|it| it.is(signs))
    }

    pub(super) fn slice(&self, range: Range<usize>) -> &[Token] {
        self.tokens.get(range).unwrap_or_default()
    }

    pub(super) fn tail(&self, start: usize) -> &[Token] {
        self.tokens.get(start..).unwrap_or_default()
    }

    /// The token that holds a byte of the file.
    pub(super) fn token_at(&self, offset: usize) -> usize {
        self.tokens
            .partition_point(|it| it.at <= offset)
            .saturating_sub(1)
    }

    /// The first token of the dotted name that ends at a token.
    pub(super) fn root(&self, mut at: usize) -> usize {
        while at >= 2 && self.is(at - 1, ".") && !self.is(at - 2, ".") {
            at -= 2;
        }
        at
    }

    pub(super) fn partner(&self, bracket: usize) -> Option<usize> {
        self.links.get(bracket).copied().flatten()
    }

    /// The bracket that holds a token.
    pub(super) fn bracket_around(&self, mut at: usize) -> Option<usize> {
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
    pub(super) fn owner(&self, at: usize) -> Option<usize> {
        let last = self.functions.partition_point(|it| it.body.start <= at);
        self.outwards(last.checked_sub(1))
            .find(|(_, it)| it.body.contains(&at))
            .map(|(index, _)| index)
    }

    /// Whether a token stands between the start of a function and its body.
    pub(super) fn is_heading(&self, at: usize) -> bool {
        let next = self.functions.partition_point(|it| it.body.start <= at);
        self.functions.get(next).is_some_and(|it| it.start <= at)
    }

    /// A function and each one around it.
    pub(super) fn outwards(
        &self,
        first: Option<usize>,
    ) -> impl Iterator<Item = (usize, &Function)> {
        let entry = |index: Option<usize>| Some((index?, self.functions.get(index?)?));
        std::iter::successors(entry(first), move |(_, it)| entry(it.parent))
    }

    /// The first token of the statement that holds a token.
    pub(super) fn statement_start(&self, mut at: usize) -> usize {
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

    /// The end of the block that the statement at a token opens. Except in Ruby, that is the end of
    /// the lines which are indented further.
    pub(super) fn block_end(&self, at: usize) -> usize {
        let indent = self.slice(0..at + 1).iter().rev().find_map(|it| it.indent);
        let mut depth = self.keyword_depth(at);
        let ends = |(token, index): (&Token, usize)| {
            let is_outside = token.indent.is_some() && token.indent <= indent;
            if self.language != Language::Ruby {
                return is_outside;
            } else if is_outside && (depth == 0 || token.indent < indent) {
                return true;
            }
            let change = token.depth() + self.keyword_depth(index);
            depth += change;
            depth <= 0 && (token.is(";") || (change < 0 && !token.is(")]")))
        };
        let rest = self.tail(at + 1);
        at + 1
            + rest
                .iter()
                .zip(at + 1..)
                .position(ends)
                .unwrap_or(rest.len())
    }

    /// By how much a token changes the depth of the blocks that Ruby closes with `end`.
    fn keyword_depth(&self, at: usize) -> i32 {
        let before = at.wrapping_sub(1);
        let begins = || {
            self.tokens.get(at).is_some_and(|it| it.indent.is_some())
                || self.is(before, ";=(|{")
                || matches!(self.word(before), "do" | "then" | "else")
        };
        let is_endless = || {
            let name = at + if self.is(at + 2, ".") { 3 } else { 1 };
            let close = self.partner(name + 1).filter(|_| self.is(name + 1, "("));
            let sign = close.unwrap_or(name) + 1;
            self.is(sign, "=") && !self.is(sign + 1, "(=")
        };
        let offset = |at: usize| self.tokens.get(at).map_or(0, |it| it.at);
        let touches = |next: usize| offset(next) == offset(at) + self.word(at).len();
        let loops = || {
            matches!(
                self.word(self.statement_start(at)),
                "while" | "until" | "for"
            )
        };
        match self.word(at) {
            // A method, a symbol or a key.
            _ if self.is(before, ".:") || (self.is(at + 1, ":") && touches(at + 1)) => 0,
            "end" => -1,
            "class" | "module" | "begin" | "case" => 1,
            "def" => i32::from(!is_endless()),
            "do" => i32::from(!loops()),
            "if" | "unless" | "while" | "until" | "for" => i32::from(begins()),
            _ => 0,
        }
    }

    fn indented_function(&self, at: usize) -> Option<Function> {
        let (role, name) = match self.word(at) {
            "def" if self.is(at + 2, ".") => (Role::Method, at + 3),
            "def" => (Role::Named, at + 1),
            "class" if !self.is(at.wrapping_sub(1), ".") => (Role::Class, at + 1),
            "if" if self.tests_for_main(at) => (Role::Main, at),
            "lambda" if self.language == Language::Python => {
                let colon = at + self.tail(at).iter().position(|it| it.is(":"))?;
                return Some(self.expression(at, at + 1..colon, self.bare_body(colon + 1)));
            }
            _ => return None,
        };
        let close = self.partner(name + 1).filter(|_| self.is(name + 1, "("));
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
    fn tests_for_main(&self, keyword: usize) -> bool {
        let first = keyword + 1 + usize::from(self.is(keyword + 1, "("));
        let words = [first, first + 2, first + 4].map(|it| self.word(it));
        let is_main = matches!(
            words,
            ["__name__" | "__FILE__" | "$0" | "$PROGRAM_NAME", ..]
                | ["require", "main", _]
                | ["import", "meta", "main" | "url"]
        );
        is_main && !self.slice(first..first + 6).iter().any(|it| it.is("!"))
    }

    fn braced_function(&self, at: usize) -> Option<Function> {
        let declared = |role, name: usize, open: usize| {
            Some(Function {
                role,
                name: self.word(name).to_owned(),
                start: at,
                parameters: 0..0,
                body: open..self.partner(open).filter(|_| self.is(open, "{"))?,
                parent: None,
            })
        };
        let brace = || Some(at + self.tail(at).iter().take(32).position(|it| it.is("{"))?);
        match self.word(at) {
            "sub" if self.language == Language::Perl && !self.word(at + 1).is_empty() => {
                declared(Role::Named, at + 1, brace()?)
            }
            _ if self.language == Language::Perl => None,
            "class" if !self.word(at + 1).is_empty() => declared(Role::Class, at + 1, brace()?),
            "if" if self.tests_for_main(at) => {
                let body = self.bare_body(self.partner(at + 1)? + 1);
                Some(Function {
                    role: Role::Main,
                    ..self.expression(at, 0..0, body)
                })
            }
            "" if self.is(at, "(") => self.function_with_parameters(at),
            "" => None,
            // After a colon the word is the type of the result.
            _ if self.is_arrow(at + 1) && !self.is(at.wrapping_sub(2), ")") => {
                Some(self.expression(at, at..at + 1, self.bare_body(at + 3)))
            }
            _ if self.is_arrow(at + 1) && !self.is(at - 1, ":<|") => {
                Some(self.expression(at, at..at + 1, self.bare_body(at + 3)))
            }
            _ => None,
        }
    }

    fn is_arrow(&self, at: usize) -> bool {
        self.is(at, "=") && self.is(at + 1, ">")
    }

    /// The JavaScript function whose parameters begin at `open`, if they are parameters.
    fn function_with_parameters(&self, open: usize) -> Option<Function> {
        let close = self.partner(open)?;
        let next = self.after_type(close + 1)?;
        let parameters = open + 1..close;
        let mut start = open;
        if self.is(open.wrapping_sub(1), ">") && !self.is_arrow(open.wrapping_sub(2)) {
            start = (open.saturating_sub(32)..open).rfind(|it| self.is(*it, "<"))?;
        }
        if self.is_arrow(next) {
            return Some(self.expression(start, parameters, self.bare_body(next + 2)));
        }
        let body = next..self.partner(next).filter(|_| self.is(next, "{"))?;
        let name = start.checked_sub(1)?;
        let keyword = (name.saturating_sub(2)..=name).find(|it| self.word(*it) == "function");
        let function = self.expression(keyword.unwrap_or(name), parameters, body);
        let role = match self.word(name) {
            "" | "if" | "for" | "await" | "while" | "switch" | "catch" | "with" => return None,
            "function" => return Some(function),
            _ if keyword.is_none() => Role::Method,
            _ if !matches!(function.name.as_str(), "" | DEFAULT)
                || self.is(function.start.wrapping_sub(1), "(,") =>
            {
                return Some(function);
            }
            _ => Role::Named,
        };
        Some(Function {
            role,
            name: self.word(name).to_owned(),
            ..function
        })
    }

    /// The token after the type of a result, if one begins here.
    fn after_type(&self, mut at: usize) -> Option<usize> {
        if !self.is(at, ":") {
            return Some(at);
        }
        for _ in 0..32 {
            let is_type = self.is(at, ":|&<,");
            at += 1;
            if self.is_arrow(at) || (self.is(at, "{") && !is_type) {
                return Some(at);
            } else if self.is(at, "([{") {
                at = self.partner(at)?;
            } else if self.is(at, ";=)]}") {
                break;
            }
        }
        None
    }

    /// The body that begins at a token: a block, or one expression.
    fn bare_body(&self, start: usize) -> Range<usize> {
        if let Some(close) = self.partner(start).filter(|_| self.is(start, "{")) {
            return start..close;
        }
        let items = split(statement(self.tail(start)), ",");
        start..start + items.first().map_or(0, |it| it.len())
    }

    /// A function that is an expression, and has the name of whatever it is assigned to.
    fn expression(
        &self,
        mut start: usize,
        parameters: Range<usize>,
        body: Range<usize>,
    ) -> Function {
        start -= usize::from(self.word(start.wrapping_sub(1)) == "async");
        let (sign, target) = (start.wrapping_sub(1), start.wrapping_sub(2));
        let (role, name) = if self.is(sign, "=") {
            let first = self.statement_start(sign);
            let declares = |at: &usize| matches!(self.word(*at), "const" | "let" | "var");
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

fn links(tokens: &[Token]) -> Vec<Option<usize>> {
    let mut links: Vec<Option<usize>> = Vec::with_capacity(tokens.len());
    let mut open = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        match token.depth() {
            0 => links.push(open.last().copied()),
            1 => {
                links.push(None);
                open.push(at);
            }
            _ => {
                let partner = open.pop();
                links.push(partner);
                if let Some(link) = partner.and_then(|it| links.get_mut(it)) {
                    *link = Some(at);
                }
            }
        }
    }
    links
}
