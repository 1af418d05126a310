//! Works out the words that an expression stands for, as far as literals, assignments and the
//! arguments of calls tell.

use std::cell::Cell;

use super::variables::{Argument, Binding, argument, expression};
use super::{Program, Site};
use crate::languages::common::outline::{Outline, Role};
use crate::languages::common::tokens::{Kind, Token, else_of, split, statement};
use crate::languages::spec::FileSpec;
use crate::names::Names;
use crate::source::SCRATCH_FOLDER;
use crate::text::Hole;

/// How deep brackets and variables are followed.
const MAX_DEPTH: usize = 12;

/// How many tokens one evaluation may look at, and the price of each.
const MAX_TOKENS: usize = 1024;
const TOKEN_COST: usize = 320;

/// A program with its arguments, or one command line.
pub(super) type Words = Vec<String>;

/// A call of the function in which the link before it stands.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) site: Site,
    pub(super) callee: Option<usize>,
}

/// Where an expression stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope {
    /// The index of the link in whose module it does.
    level: usize,
    depth: usize,
}

impl Scope {
    pub(super) fn deeper(self) -> Option<Self> {
        (self.depth < MAX_DEPTH).then_some(Self {
            depth: self.depth + 1,
            ..self
        })
    }
}

/// An expression, with how a name is bound to it.
pub(super) type Bound<'p> = (Binding, &'p [Token], Scope);

/// One way to evaluate the arguments of a call.
pub(super) struct Values<'p> {
    program: &'p Program<'p>,
    spec: &'static FileSpec,
    /// The call, and the calls that lead to it, as far as they have been chosen.
    chain: &'p [Link],
    /// Which value is taken where there are several, and the most that there were.
    choice: usize,
    pub(super) choices: Cell<usize>,
    tokens: Cell<usize>,
    /// The function around the last link, if a parameter of it was needed.
    pub(super) wanted: Cell<Option<usize>>,
}

fn unknown() -> Words {
    vec![Hole::Computed.marker().into()]
}

/// The items up to the closing bracket. Unlike statements, they go on over lines.
fn items_of(tokens: &[Token]) -> Vec<&[Token]> {
    let mut depth = 0;
    let mut parts = tokens.split(|it| {
        depth += it.depth();
        depth < 0
    });
    split(parts.next().unwrap_or_default(), ",")
}

impl<'p> Values<'p> {
    pub(super) fn new(program: &'p Program<'p>, chain: &'p [Link], choice: usize) -> Self {
        Self {
            program,
            spec: program.first.spec,
            chain,
            choice,
            choices: Cell::new(1),
            tokens: Cell::new(0),
            wanted: Cell::new(None),
        }
    }

    fn module(&self, scope: Scope) -> usize {
        self.chain.get(scope.level).map_or(0, |it| it.site.module)
    }

    fn outline(&self, scope: Scope) -> &'p Outline {
        self.program.outline(self.module(scope))
    }

    pub(super) fn spends(&self, tokens: &[Token]) -> bool {
        self.tokens.set(self.tokens.get() + tokens.len() + 4);
        self.tokens.get() < MAX_TOKENS
            && self
                .program
                .budget
                .spend((tokens.len() + 4) * TOKEN_COST)
                .is_ok()
    }

    fn choose<T: Copy>(&self, alternatives: &[T]) -> Option<T> {
        self.choices.set(self.choices.get().max(alternatives.len()));
        alternatives
            .get(self.choice)
            .or(alternatives.last())
            .copied()
    }

    /// The words of the positional items.
    pub(super) fn list(&self, items: &[Token], scope: Scope) -> Words {
        let is_option = |item: &[Token]| split(item, "=:").len() > 1 && split(item, "?").len() == 1;
        let items = split(statement(items), ",").into_iter();
        let items =
            items.filter(|it| !is_option(it) && !matches!(it, [_, star, _] if star.is("*")));
        items.flat_map(|item| self.words(item, scope)).collect()
    }

    /// The value that the items give to an option, as a keyword or in a table.
    pub(super) fn option(&self, items: &[Token], names: Names, scope: Scope) -> Option<Words> {
        let scope = scope.deeper().filter(|_| self.spends(items))?;
        let value_in = |item: &[Token]| match item {
            [open, inside @ ..] if open.is("{") => {
                let short = items_of(inside);
                match short
                    .iter()
                    .find(|it| matches!(it, [name] if names.contains(name.word())))
                {
                    Some(name) => Some(self.words(name, scope)),
                    None => self.option(inside, names, scope),
                }
            }
            [name, sign, value @ ..] if sign.is("=:") => names
                .contains(name.quoted().unwrap_or(name.word()))
                .then(|| self.words(value, scope)),
            [spread @ .., name] if spread.iter().all(|it| it.is("*.")) => {
                let mut tables = self.bindings(name, scope).into_iter();
                tables.find_map(|(_, table, scope)| self.option(table, names, scope))
            }
            _ => None,
        };
        items_of(items).into_iter().rev().find_map(value_in)
    }

    /// A string, with the values in it filled in.
    pub(super) fn text(&self, token: &Token, scope: Scope) -> String {
        let (Kind::Quoted(quoted) | Kind::Command(quoted)) = &token.kind else {
            return String::new();
        };
        let filled = |(index, part): (usize, &str)| {
            if index % 2 == 0 {
                return part.to_owned();
            }
            let mut code = (self.spec.tokenize)(part);
            for inner in &mut code {
                inner.at = token.at;
            }
            self.words(&code, scope).join(" ")
        };
        quoted
            .as_str()
            .split(Hole::Computed.marker())
            .enumerate()
            .map(filled)
            .collect()
    }

    /// Each expression from which the name in a token may get its value, the likeliest first.
    pub(super) fn bindings(&self, name: &Token, scope: Scope) -> Vec<Bound<'p>> {
        let outline = self.outline(scope);
        let variables = self.program.variables(self.module(scope));
        let (found, function) =
            variables.seen_from(outline, name.word(), outline.token_at(name.at));
        let bound = |(binding, start)| match binding {
            Binding::Appended => (binding, statement(outline.tail(start)), scope),
            _ => (binding, expression(outline, start), scope),
        };
        let mut found: Vec<Bound<'p>> = found.into_iter().map(bound).collect();
        let Some(function) = function else {
            return found;
        };
        let builds_on_it = |(binding, value, _): &Bound<'_>| {
            *binding == Binding::Appended || value.iter().any(|it| it.word() == name.word())
        };
        let given = self.parameter(function, name, scope);
        // Any other assignment to a parameter is for a call that leaves it out.
        if given.iter().any(|(.., from)| from.level > scope.level) {
            found.retain(builds_on_it);
        }
        if found
            .iter()
            .all(|(binding, ..)| *binding == Binding::Appended)
        {
            found.splice(..0, given);
        }
        found
    }

    fn parameter(&self, index: usize, name: &Token, scope: Scope) -> Vec<Bound<'p>> {
        let outline = self.outline(scope);
        let Some(function) = outline.functions.get(index) else {
            return Vec::new();
        };
        if function.role == Role::Callback {
            // As in `list.forEach(item => …)`.
            let open = outline.bracket_around(function.start).unwrap_or_default();
            let receiver = outline.slice(outline.statement_start(open)..open);
            return vec![(Binding::Part, receiver, scope)];
        }
        let outer = Scope {
            level: scope.level + 1,
            ..scope
        };
        let Some(call) = self.chain.get(outer.level) else {
            self.wanted.set(self.wanted.get().or(Some(index)));
            return Vec::new();
        };
        let items = split(statement(self.program.arguments(call.site)), ",");
        let used = outline.token_at(name.at);
        let given = match (self.spec.implicit_parameter)(outline, function, name.word(), used) {
            Some(positions) => {
                let given = items.iter().take(positions.end).skip(positions.start);
                Some(Argument::Given(given.copied().collect()))
            }
            None => argument(outline, function, name.word(), &items),
        };
        match given.filter(|_| call.callee == Some(index)) {
            Some(Argument::Default(value)) => vec![(Binding::Assigned, value, scope)],
            Some(Argument::Given(items)) => {
                let bindings = [Binding::Assigned]
                    .into_iter()
                    .chain(std::iter::repeat(Binding::Appended));
                bindings
                    .zip(items)
                    .map(|(binding, item)| (binding, item, outer))
                    .collect()
            }
            None => items
                .into_iter()
                .map(|it| (Binding::Part, it, outer))
                .collect(),
        }
    }

    fn known_folder(&self, name: &str) -> Option<Words> {
        if self.spec.own_paths.contains(name) {
            return Some(own_folder());
        }
        self.spec.temporary_folders.contains(name).then(scratch)
    }

    fn variable(&self, name: &Token, scope: Scope) -> Words {
        if let Some((_, value)) = self.spec.constants.iter().find(|it| it.0 == name.word()) {
            return value.split_whitespace().map(str::to_owned).collect();
        } else if let Some(folder) = self.known_folder(name.word()) {
            return folder;
        }
        let is_appended = |(binding, ..): &Bound<'_>| *binding == Binding::Appended;
        let (mut appended, values): (Vec<_>, Vec<_>) = self
            .bindings(name, scope)
            .into_iter()
            .partition(is_appended);
        let mut words = match self.choose(&values) {
            Some((Binding::Assigned, value, scope)) => self.words(value, scope),
            Some((binding @ (Binding::Item(position) | Binding::Rest(position)), list, scope)) => {
                let items = self.words(list, scope);
                let count = if binding == Binding::Item(position) {
                    1
                } else {
                    items.len()
                };
                if items.len() <= position
                    && items.last().is_none_or(|it| it.ends_with(Hole::is_marker))
                {
                    return self.derived(|| items);
                }
                items.into_iter().skip(position).take(count).collect()
            }
            Some((_, whole, scope)) => return self.derived(|| self.words(whole, scope)),
            None => return unknown(),
        };
        appended.sort_by_key(|(_, items, scope)| {
            (usize::MAX - scope.level, items.first().map(|it| it.at))
        });
        for (_, items, scope) in appended {
            words.extend(self.list(items, scope));
        }
        words
    }

    pub(super) fn words(&self, expression: &[Token], scope: Scope) -> Words {
        let Some(scope) = scope.deeper().filter(|_| self.spends(expression)) else {
            return unknown();
        };
        let parts = |separators| split(expression, separators);
        if let [condition, rest, ..] = parts("?").as_slice()
            && let branches @ [then, otherwise] = split(rest, ":").as_slice()
        {
            let branch = match condition {
                [_] if self.words(condition, scope).is_empty() => otherwise,
                [_] => then,
                _ => self.choose(branches).unwrap_or_default(),
            };
            return self.words(branch, scope);
        }
        let mut depth = 0;
        let keyword = expression.iter().position(|it| {
            depth += it.depth();
            depth == 0 && it.word() == "if"
        });
        if let Some(keyword) = keyword
            && let Some(otherwise) = else_of(expression, keyword)
        {
            let branches = [expression.get(..keyword), expression.get(otherwise + 1..)];
            return self.words(self.choose(&branches).flatten().unwrap_or_default(), scope);
        }
        let has_default = |pair: &[Token]| matches!(pair, [a, b] if a.is("|?") && b.is("|?"));
        if let [value, default, ..] = parts("|?").as_slice()
            && expression.windows(2).any(has_default)
        {
            let words = self.words(value, scope);
            let is_missing = words.is_empty() || words == unknown();
            return if is_missing {
                self.words(default, scope)
            } else {
                words
            };
        }
        if let path @ [_, _, ..] = parts("/").as_slice() {
            let names = path.iter().map(|it| self.words(it, scope).concat());
            return vec![names.collect::<Vec<_>>().join("/")];
        }
        let terms = parts(self.spec.concatenation);
        let is_list = terms
            .iter()
            .filter_map(|it| it.first())
            .any(|it| it.is("["));
        let terms: Vec<Words> = terms.into_iter().map(|it| self.term(it, scope)).collect();
        if is_list || terms.is_empty() || terms.iter().any(|it| it.len() != 1) {
            terms.concat()
        } else {
            vec![terms.concat().concat()]
        }
    }

    fn term(&self, term: &[Token], scope: Scope) -> Words {
        let is_prefix = |it: &Token| it.is("*.") || matches!(it.word(), "await" | "new");
        let term = term.get(term.iter().take_while(|it| is_prefix(it)).count()..);
        let term = term.unwrap_or_default();
        if let [template, values] = split(term, "%").as_slice() {
            return filled(
                &self.words(template, scope),
                "%s",
                self.words(values, scope),
            );
        }
        match term {
            [first, ..] if first.is("{") => Vec::new(),
            [value @ .., sign] if sign.is("!?") => self.words(value, scope),
            [value @ .., keyword, _] if keyword.word() == "as" => self.words(value, scope),
            [.., close] if close.is(")]") => {
                let mut depth = 0;
                let open = term.iter().rposition(|it| {
                    depth += it.depth();
                    depth == 0
                });
                match term.split_at(open.unwrap_or_default()) {
                    ([], [_, items @ ..]) => self.list(items, scope),
                    (callee, [_, items @ ..]) if close.is(")") => self.call(callee, items, scope),
                    (list @ [.., last], _) if last.word() == "parents" => self.words(list, scope),
                    _ => unknown(),
                }
            }
            _ if term.iter().all(|it| it.quoted().is_some()) => {
                vec![term.iter().map(|it| self.text(it, scope)).collect()]
            }
            [object @ .., dot, name]
                if dot.is(".") && self.spec.preserving.contains(name.word()) =>
            {
                self.words(object, scope)
            }
            [.., name] if !name.word().is_empty() => self.variable(name, scope),
            _ => unknown(),
        }
    }

    fn call(&self, callee: &[Token], items: &[Token], scope: Scope) -> Words {
        let name = callee.last().map_or("", Token::word);
        let object = callee
            .get(..callee.len().saturating_sub(2))
            .unwrap_or_default();
        let is_library = |it: &Token| self.spec.namespaces.contains(it.word());
        let object = Some(object).filter(|it| it.last().is_some_and(|it| !is_library(it)));
        let arguments = || self.list(items, scope);
        if callee.len() == 1 && self.makes_scratch(name, scope) {
            return scratch();
        } else if let Some(folder) = self.known_folder(name) {
            return folder;
        }
        let reads_environment = name == "getenv"
            || object
                .and_then(<[_]>::last)
                .is_some_and(|it| matches!(it.word(), "environ" | "ENV"));
        match (name, items_of(items).as_slice()) {
            (_, [_, default]) if reads_environment => return self.words(default, scope),
            ("map", [[function], list @ ..]) if matches!(function.word(), "str" | "String") => {
                return self.words(list.first().copied().or(object).unwrap_or_default(), scope);
            }
            _ => {}
        }
        let is_known = self.spec.preserving.contains(name)
            || self.spec.path_functions.contains(name)
            || matches!(name, "format" | "concat");
        match (
            name,
            object
                .filter(|_| is_known)
                .map(|it| (it, self.words(it, scope))),
        ) {
            ("join", Some(([separator], _))) if separator.quoted().is_some() => {
                vec![arguments().join(" ")]
            }
            ("join", Some((_, list))) => vec![list.join(" ")],
            ("format", Some((_, template))) => filled(&template, "{}", arguments()),
            ("concat", Some((_, list))) => [list, arguments()].concat(),
            ("split", Some((_, line))) if arguments().concat().trim().is_empty() => line
                .join(" ")
                .split_whitespace()
                .map(str::to_owned)
                .collect(),
            ("split" | "quote" | "list", None) => arguments(),
            ("cwd", _) => own_folder(),
            ("which", _) => vec![[unknown(), arguments()].concat().join("/")],
            (_, Some((_, words))) if self.spec.preserving.contains(name) => words,
            (_, start) if self.spec.path_functions.contains(name) => {
                let start = start.map(|(_, words)| words).unwrap_or_default();
                vec![[start, arguments()].concat().join("/")]
            }
            _ => self.derived(arguments),
        }
    }

    /// An unknown value. What is worked out from a temporary folder lies in one too.
    fn derived(&self, sources: impl FnOnce() -> Words) -> Words {
        let has_any = self
            .chain
            .iter()
            .any(|it| self.program.variables(it.site.module).has_temporary);
        if has_any && sources().iter().any(|it| it.starts_with(SCRATCH_FOLDER)) {
            return vec![[scratch(), unknown()].concat().join("/")];
        }
        unknown()
    }

    /// Whether a function of this module makes a temporary folder, which is then what it gives.
    fn makes_scratch(&self, name: &str, scope: Scope) -> bool {
        let outline = self.outline(scope);
        let is_temporary = |it: &Token| self.spec.temporary_folders.contains(it.word());
        let mut named = outline.functions.iter().filter(|it| it.name == name);
        let variables = self.program.variables(self.module(scope));
        variables.has_temporary
            && !name.is_empty()
            && named.any(|it| {
                let body = outline.slice(it.body.clone());
                body.iter().take(MAX_TOKENS / 4).any(is_temporary)
            })
    }
}

/// Some folder in the project.
fn own_folder() -> Words {
    vec![format!("./{}", Hole::Computed.marker())]
}

fn scratch() -> Words {
    vec![SCRATCH_FOLDER.to_owned()]
}

fn filled(template: &[String], placeholder: &str, values: Words) -> Words {
    let template = template.concat();
    let mut parts = template.split(placeholder);
    let first = parts.next().unwrap_or_default().to_owned();
    let values = values
        .into_iter()
        .chain(std::iter::repeat(unknown().concat()));
    vec![
        values
            .zip(parts)
            .fold(first, |text, (value, part)| text + &value + part),
    ]
}
