//! Works out the words that an expression stands for, as far as literals and assignments tell.

use std::collections::BTreeMap;

use super::tokens::{Kind, Token};
use crate::budget::Budget;
use crate::languages::Language;
use crate::names::Names;
use crate::text::Hole;

/// How many tokens of one call or assignment are read.
const MAX_TOKENS: usize = 256;

/// How deep brackets and variables are followed.
const MAX_STEPS: usize = 6;

/// The price of looking at one token.
const TOKEN_COST: usize = 16;

/// One way to evaluate a file's expressions.
#[derive(Clone, Copy, Default)]
pub(super) struct Way {
    /// Which value is taken of a variable that has several.
    choice: usize,
    steps: usize,
}

impl Way {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..3).map(|choice| Self { choice, steps: 0 })
    }

    fn deeper(self) -> Self {
        Self {
            steps: self.steps + 1,
            ..self
        }
    }
}

pub(super) struct Values<'t> {
    language: Language,
    budget: &'t Budget,
    /// The expressions that are assigned to each name, and those that are appended to it.
    assigned: BTreeMap<&'t str, Vec<&'t [Token]>>,
    appended: BTreeMap<&'t str, Vec<&'t [Token]>>,
}

fn unknown() -> String {
    Hole::Computed.marker().into()
}

/// The tokens up to the end of the statement, or of the brackets that hold it.
pub(super) fn statement(tokens: &[Token]) -> &[Token] {
    let mut depth = 0;
    let goes_on = |(index, token): &(usize, &Token)| {
        let ends = depth == 0
            && (token.is(";")
                || (*index > 0 && token.indent.is_some())
                || Names("or and if unless do").contains(token.word()));
        depth += token.depth();
        !ends && depth >= 0
    };
    let length = tokens
        .iter()
        .enumerate()
        .take(MAX_TOKENS)
        .take_while(goes_on)
        .count();
    tokens.get(..length).unwrap_or_default()
}

/// The parts between separators that stand in no brackets.
fn split<'t>(tokens: &'t [Token], separators: &str) -> Vec<&'t [Token]> {
    let mut depth = 0;
    let parts = tokens.split(|token| {
        depth += token.depth();
        depth == 0 && token.is(separators)
    });
    parts.filter(|part| !part.is_empty()).collect()
}

impl<'t> Values<'t> {
    pub(super) fn new(language: Language, tokens: &'t [Token], budget: &'t Budget) -> Self {
        let mut values = Self {
            language,
            budget,
            assigned: BTreeMap::new(),
            appended: BTreeMap::new(),
        };
        let appends = |method: &Token| Names("append extend push").contains(method.word());
        for at in 0..tokens.len() {
            let (table, name, rest) = match tokens.get(at..).unwrap_or_default() {
                [name, sign, rest @ ..]
                    if sign.is("=") && !rest.first().is_some_and(|it| it.is("=>~")) =>
                {
                    (&mut values.assigned, name, rest)
                }
                [name, plus, sign, rest @ ..] if plus.is("+") && sign.is("=") => {
                    (&mut values.appended, name, rest)
                }
                [name, dot, method, _, rest @ ..] if dot.is(".") && appends(method) => {
                    (&mut values.appended, name, rest)
                }
                _ => continue,
            };
            if !name.word().is_empty() {
                table.entry(name.word()).or_default().push(rest);
            }
        }
        values
    }

    /// The words of the positional items.
    pub(super) fn list(&self, items: &[Token], way: Way) -> Vec<String> {
        let mut words = Vec::new();
        for item in split(statement(items), ",") {
            match item {
                [name, sign, value @ ..] if sign.is("=") && name.word() == "args" => {
                    words.extend(self.words(value, way));
                }
                // Options: a keyword, a table or a callback.
                [first, ..] if first.is("{") || split(item, "=:").len() > 1 => {}
                _ => words.extend(self.words(item, way)),
            }
        }
        words
    }

    /// A string with the variables in it filled in.
    pub(super) fn text(&self, quoted: &str, way: Way) -> String {
        let parts = quoted.split(Hole::Computed.marker()).enumerate();
        let filled = |(index, part): (usize, &str)| {
            if index % 2 == 0 {
                part.to_owned()
            } else {
                self.variable(part, way).join(" ")
            }
        };
        parts.map(filled).collect()
    }

    fn variable(&self, name: &str, way: Way) -> Vec<String> {
        let values = self
            .assigned
            .get(name)
            .filter(|_| way.steps < MAX_STEPS)
            .map_or(&[][..], Vec::as_slice);
        let value = values
            .get(way.choice)
            .or(values.last())
            .and_then(|it| split(statement(it), ",").first().copied());
        let mut words = value.map_or_else(
            || vec![unknown()],
            |it| self.words(it, way.deeper().deeper()),
        );
        for more in self
            .appended
            .get(name)
            .filter(|_| value.is_some())
            .into_iter()
            .flatten()
            .take(MAX_STEPS)
        {
            words.extend(self.list(more, way.deeper().deeper()));
        }
        words
    }

    fn words(&self, expression: &[Token], way: Way) -> Vec<String> {
        if self
            .budget
            .spend((expression.len() + 8) * TOKEN_COST)
            .is_err()
            || way.steps > MAX_STEPS
        {
            return vec![unknown()];
        }
        let joins = if self.language == Language::Perl {
            "."
        } else {
            "+"
        };
        let terms: Vec<Vec<String>> = split(expression, joins)
            .into_iter()
            .map(|term| self.term(term, way))
            .collect();
        let is_list =
            terms.iter().any(|it| it.len() != 1) || expression.first().is_some_and(|it| it.is("["));
        if is_list {
            terms.concat()
        } else {
            vec![terms.concat().concat()]
        }
    }

    fn term(&self, term: &[Token], way: Way) -> Vec<String> {
        let has = |word| term.iter().any(|it| it.word() == word);
        let strings: Vec<String> = term
            .iter()
            .filter_map(|it| Some(self.text(it.quoted()?, way)))
            .collect();
        match term {
            [open, inside @ ..] if open.is("[(") && !has("__file__") => {
                self.list(inside, way.deeper())
            }
            [spread, rest @ ..] if spread.is("*.") => self.words(rest, way.deeper()),
            [
                Token {
                    kind: Kind::Quoted(_),
                    ..
                },
                ..,
            ] if !has("join") => {
                let is_filled = has("format") || term.iter().any(|it| it.is("%"));
                let literal = term.iter().map_while(Token::quoted).count();
                let text = strings.get(..literal).unwrap_or_default().concat();
                vec![if is_filled {
                    text.replace("%s", &unknown()).replace("{}", &unknown())
                } else {
                    text
                }]
            }
            [
                Token {
                    kind: Kind::Quoted(_),
                    ..
                },
                _,
                _,
                _,
                list @ ..,
            ] => vec![self.list(list, way.deeper()).join(" ")],
            _ if has("executable") => vec!["python".to_owned()],
            _ if has("execPath") => vec!["node".to_owned()],
            // A name, perhaps with a call such as `.split()`.
            [name] | [name, _, _, _, _] if strings.is_empty() => self.variable(name.word(), way),
            [.., name, _] if strings.is_empty() && (has("split") || has("str")) => {
                self.variable(name.word(), way)
            }
            _ if strings.is_empty() => vec![unknown()],
            _ if has("split") => vec![strings.concat()],
            // A lookup or a path that is put together, as by `which("x")` and `join(here, "x")`.
            _ => vec![format!("{}/{}", unknown(), strings.join("/"))],
        }
    }
}
