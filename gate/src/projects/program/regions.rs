//! Tells which parts of a program can run. A function can if its name stands in a part that can.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::tokens::{Kind, Token};
use crate::languages::Language;
use crate::names::Names;

/// The name of the block that Python runs only in the program's first file.
pub(super) const MAIN: &str = "__main__";

/// Functions that are called without being named.
const IMPLICIT: Names = Names(
    "initialize call to_s each method_missing AUTOLOAD DESTROY new import run setUp tearDown",
);

/// For each token, the index in `names` of the innermost function that holds it.
pub(super) struct Regions {
    pub(super) owners: Vec<Option<usize>>,
    pub(super) names: Vec<String>,
    /// The tokens that name a function without calling it.
    headings: BTreeSet<usize>,
}

impl Regions {
    pub(super) fn new(language: Language, tokens: &[Token]) -> Self {
        let mut regions = Self {
            owners: Vec::new(),
            names: Vec::new(),
            headings: BTreeSet::new(),
        };
        // Each open function, with the indentation or the depth of brackets at which it began.
        let mut open: Vec<(usize, i32)> = Vec::new();
        let by_indent = matches!(language, Language::Python | Language::Ruby);
        let (mut depth, mut indent, mut is_decorated) = (0, 0, false);
        for (at, token) in tokens.iter().enumerate() {
            if let Some(column) = token.indent {
                indent = i32::try_from(column).unwrap_or(i32::MAX);
                open.retain(|(_, level)| {
                    *level
                        < if by_indent {
                            indent
                        } else {
                            depth + i32::from(token.is("{"))
                        }
                });
                regions.headings.extend(listing(tokens, at));
            }
            if let Some((name, heading)) = definition(tokens, at).filter(|_| !is_decorated) {
                open.push((regions.names.len(), if by_indent { indent } else { depth }));
                regions.names.push(name.to_owned());
                regions.headings.insert(heading);
            }
            // A decorator may call the function under it.
            is_decorated = if token.indent.is_some() && token.word() != "async" {
                token.is("@")
            } else {
                is_decorated
            };
            regions.owners.push(open.last().map(|(owner, _)| *owner));
            depth += token.depth();
            let ends_line_of_ruby = token.word() == "end" && token.indent.is_none();
            if (!by_indent && token.is("};")) || (language == Language::Ruby && ends_line_of_ruby) {
                open.retain(|(_, level)| *level < if by_indent { indent } else { depth });
            }
        }
        regions
    }

    /// The names that each function uses. The empty name stands for the top of the file.
    pub(super) fn uses<'t>(
        &'t self,
        tokens: &'t [Token],
        uses: &mut BTreeMap<&'t str, BTreeSet<&'t str>>,
    ) {
        for (at, token) in tokens
            .iter()
            .enumerate()
            .filter(|(at, _)| !self.headings.contains(at))
        {
            if let Kind::Word(name) | Kind::Quoted(name) = &token.kind {
                uses.entry(self.owner(at)).or_default().insert(name);
            }
        }
    }

    pub(super) fn owner(&self, at: usize) -> &str {
        let owner = self.owners.get(at).copied().flatten();
        owner
            .and_then(|it| self.names.get(it))
            .map_or("", String::as_str)
    }
}

/// The function that begins at a token, and the token that names it.
fn definition(tokens: &[Token], at: usize) -> Option<(&str, usize)> {
    let word = |offset: usize| tokens.get(at + offset).map_or("", Token::word);
    let is = |offset: usize, signs| tokens.get(at + offset).is_some_and(|it| it.is(signs));
    let is_statement = tokens.get(at)?.indent.is_some()
        || tokens
            .get(at.wrapping_sub(1))
            .is_some_and(|it| it.is(";}") || Names("async export").contains(it.word()));
    let offset = match word(0) {
        "if" if word(1) == "__name__" && is(2, "=") => return Some((MAIN, at + 4)),
        "def" if is(2, ".") => 3,
        "def" | "sub" | "function" if is_statement => 1,
        "const" | "let" | "var" if is(2, "=") && is_closure(tokens.get(at + 3..)?) => 1,
        _ => return None,
    };
    let name = word(offset);
    let is_implicit = name.is_empty()
        || name.starts_with("__")
        || name.starts_with("test")
        || IMPLICIT.contains(name);
    (!is_implicit).then_some((name, at + offset))
}

fn is_closure(tokens: &[Token]) -> bool {
    const MAX_HEADING: usize = 32;
    let mut depth = 0;
    let mut heading = tokens
        .iter()
        .take(MAX_HEADING)
        .skip_while(|it| it.word() == "async");
    let is_keyword = heading
        .clone()
        .next()
        .is_some_and(|it| it.word() == "function");
    // The parameters are one name, or stand in brackets.
    heading.find(|token| {
        depth += token.depth();
        depth == 0
    });
    is_keyword
        || heading
            .map(|it| &it.kind)
            .take(2)
            .eq(&[Kind::Sign('='), Kind::Sign('>')])
}

/// The tokens of a line that only lists what is imported or exported.
fn listing(tokens: &[Token], at: usize) -> Range<usize> {
    let rest = tokens.get(at..).unwrap_or_default();
    let length = rest
        .iter()
        .skip(1)
        .position(|it| it.indent.is_some() || it.is(";"))
        .map_or(rest.len(), |it| it + 1);
    let line = rest.get(..length).unwrap_or_default();
    let is_listing = line
        .first()
        .is_some_and(|it| Names("from import module exports __all__").contains(it.word()));
    // Under another name, a function may be called anywhere.
    let does_more = line.iter().any(|it| {
        it.word() == "as"
            || it.is(":")
            || (it.is("(") && line.first().is_some_and(|it| it.word() != "from"))
    });
    if is_listing && !does_more {
        at..at + length
    } else {
        0..0
    }
}
