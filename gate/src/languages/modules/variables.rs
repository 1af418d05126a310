//! Finds the expressions from which a name gets its value.

use std::collections::BTreeMap;

use compact_str::CompactString;

use crate::languages::common::outline::{Function, Outline, Role};
use crate::languages::common::tokens::{Token, split, statement};
use crate::names::Names;

/// How many of the values that a name gets elsewhere in its module are considered.
const MAX_BINDINGS: usize = 8;

/// How much of one expression is read.
const MAX_TOKENS: usize = 256;

const BLOCK_HEADS: Names = Names("if elif else for while with try except finally");

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Binding {
    Assigned,
    Appended,
    /// The name gets some part of the value, as in a loop.
    Part,
    /// It gets the item at this position in a list.
    Item(usize),
    /// It gets the items from this position on.
    Rest(usize),
}

pub(super) struct Variables {
    /// For each name: how it is bound, and the first token of the expression.
    bindings: BTreeMap<CompactString, Vec<(Binding, usize)>>,
    pub(super) has_temporary: bool,
}

impl Variables {
    pub(super) fn new(outline: &Outline) -> Self {
        let mut variables = BTreeMap::<CompactString, Vec<_>>::new();
        for at in 0..outline.tokens.len() {
            let Some((binding, names, value)) = binding_at(outline, at) else {
                continue;
            };
            for (position, item) in split(names, ",").into_iter().enumerate() {
                let is_rest = |it: &Token| it.is("*.") || it.word().starts_with('@');
                let binding = match binding {
                    Binding::Item(_) if item.first().is_some_and(is_rest) => {
                        Binding::Rest(position)
                    }
                    Binding::Item(_) => Binding::Item(position),
                    other => other,
                };
                for name in item.iter().map(Token::word).filter(|it| !it.is_empty()) {
                    variables
                        .entry(name.into())
                        .or_default()
                        .push((binding, value));
                }
            }
        }
        let is_spelled = |name| outline.tokens.iter().any(|it| it.word() == name);
        Self {
            bindings: variables,
            has_temporary: outline.spec.temporary_folders.iter().any(is_spelled),
        }
    }

    /// The bindings of a name that the token `used` may see, the likeliest first. The search goes
    /// outwards, and ends at a function that has the name for a parameter, which is returned too.
    pub(super) fn seen_from(
        &self,
        outline: &Outline,
        name: &str,
        used: usize,
    ) -> (Vec<(Binding, usize)>, Option<usize>) {
        let is_near = |value: usize| (value..value + MAX_TOKENS).contains(&used);
        let is_own =
            |value: usize| is_near(value) && used < value + expression(outline, value).len();
        let all = self.bindings.get(name).into_iter().flatten().copied();
        let mut all: Vec<_> = all
            .filter(|(binding, value)| *binding == Binding::Part || !is_own(*value))
            .collect();
        all.sort_by_key(|(_, value)| (*value > used, value.abs_diff(used)));
        let is_member = outline.follows(used, ".") && !outline.is(used.wrapping_sub(2), ".");
        let functions = outline.outwards(outline.owner(used)).filter(|_| !is_member);
        for (index, function) in functions {
            let inside = all
                .iter()
                .copied()
                .filter(|(_, it)| function.body.contains(it) && *it < used);
            let inside: Vec<_> = inside.collect();
            let parameters = outline.slice(function.parameters.clone());
            let is_parameter = split(parameters, ",").iter().any(|it| declares(it, name))
                || (outline.spec.implicit_parameter)(outline, function, name, used).is_some();
            if is_parameter || inside.iter().any(|(it, _)| *it != Binding::Appended) {
                return (inside, is_parameter.then_some(index));
            }
        }
        all.truncate(MAX_BINDINGS);
        (all, None)
    }
}

/// The expression that begins at a token.
pub(super) fn expression(outline: &Outline, start: usize) -> &[Token] {
    let near = outline.slice(start..outline.tokens.len().min(start + MAX_TOKENS));
    let items = split(statement(near), outline.spec.separators);
    items.first().copied().unwrap_or_default()
}

fn declares(parameter: &[Token], name: &str) -> bool {
    let pattern = split(parameter, ":=");
    pattern
        .first()
        .is_some_and(|it| it.iter().any(|token| token.word() == name))
}

fn binding_at(outline: &Outline, at: usize) -> Option<(Binding, &[Token], usize)> {
    let before =
        |steps: usize| outline.slice(at.saturating_sub(steps)..(at + 1).saturating_sub(steps));
    match outline.word(at) {
        "append" | "extend" | "push" if outline.is(at + 1, "(") => {
            Some((Binding::Appended, before(2), at + 2))
        }
        "in" | "of" => {
            let keyword = (at.saturating_sub(12)..at).rfind(|it| outline.word(*it) == "for")?;
            Some((Binding::Part, outline.slice(keyword + 1..at), at + 1))
        }
        "as" if outline.word(outline.statement_start(at)) == "with" => {
            let name = outline.slice(at + 1..at + 2);
            Some((Binding::Assigned, name, outline.statement_start(at) + 1))
        }
        // As in Ruby's `list.each { |item| … }`.
        word if outline.is(at + 1, "|") && (word == "do" || outline.is(at, "{")) => {
            let names = split(
                outline.slice(at + 1..(at + 12).min(outline.tokens.len())),
                "|",
            );
            Some((Binding::Part, names.first()?, outline.statement_start(at)))
        }
        "" if outline.is(at, "=") && !outline.is(at + 1, "=>~") => {
            // In parentheses it names an argument, or gives a parameter its default.
            if outline
                .bracket_around(at)
                .is_some_and(|it| outline.is(it, "("))
            {
                return None;
            } else if outline.follows(at, "+") {
                return Some((Binding::Appended, before(2), at + 1));
            }
            let target = outline.slice(outline.statement_start(at)..at);
            // A colon ends the head of a block on one line, or else puts a type after the name.
            let parts = split(target, ":");
            let is_head = BLOCK_HEADS.contains(target.first()?.word());
            let target = *if is_head { parts.last() } else { parts.first() }?;
            let pattern = match target {
                [first, ..] if first.word() == "def" => return None,
                [first, rest @ ..] if outline.spec.declarations.contains(first.word()) => rest,
                _ => target,
            };
            let is_name = |it: &Token| it.is(",*") || !it.word().is_empty();
            Some(match pattern {
                [open, names @ .., _] if open.is("([") => (Binding::Item(0), names, at + 1),
                [_, comma, ..] if comma.is(",") && pattern.iter().all(is_name) => {
                    (Binding::Item(0), pattern, at + 1)
                }
                [.., last] if last.is(")]}") => (Binding::Part, target, at + 1),
                _ => (Binding::Assigned, target.get(target.len() - 1..)?, at + 1),
            })
        }
        _ => None,
    }
}

/// What a call gives for a parameter.
pub(super) enum Argument<'t> {
    Given(Vec<&'t [Token]>),
    /// Nothing, so that this expression in the function's heading counts. It may be empty.
    Default(&'t [Token]),
}

/// What `items`, the arguments of a call, give for the parameter `name`.
pub(super) fn argument<'t>(
    outline: &'t Outline,
    function: &Function,
    name: &str,
    items: &[&'t [Token]],
) -> Option<Argument<'t>> {
    let mut parameters = split(outline.slice(function.parameters.clone()), ",");
    let is_receiver = |it: &[Token]| outline.spec.receivers.iter().any(|name| declares(it, name));
    parameters.retain(|it| !(function.role == Role::Method && is_receiver(it)));
    let position = parameters.iter().position(|it| declares(it, name))?;
    let parameter = parameters.get(position)?;
    let is_keyword = |item: &[Token]| match item {
        [_, sign, next, ..] => sign.is("=") && !next.is("=>") || sign.is("*") && !next.is("["),
        _ => false,
    };
    let (keywords, positional): (Vec<_>, Vec<_>) =
        items.iter().copied().partition(|it| is_keyword(it));
    let is_after_rest = parameters
        .iter()
        .take(position)
        .filter_map(|it| it.first())
        .any(|it| it.is("*"));
    let given = match parameter {
        [first, second, ..] if first.is("*") && second.is("*") => keywords,
        [first, ..] if first.is("*.") => positional.get(position..).unwrap_or_default().to_vec(),
        // A pattern takes the argument apart.
        [first, ..] if first.is("{[") => return None,
        _ => {
            let named = keywords.iter().find(|it| declares(it, name));
            let placed = positional.get(position).copied().filter(|_| !is_after_rest);
            Vec::from_iter(named.and_then(|it| it.get(2..)).or(placed))
        }
    };
    Some(if given.is_empty() {
        Argument::Default(split(parameter, "=").get(1).copied().unwrap_or_default())
    } else {
        Argument::Given(given)
    })
}
