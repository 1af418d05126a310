//! Reads the arguments of a Python call, and the command that they spell.

use super::names::Meaning;
use crate::languages::Spawn;
use crate::languages::common::tokens::{Kind, Token};
use crate::text::{Hole, Text};

type Expression<'a> = &'a [Token];

#[derive(Default)]
pub(super) struct Call<'a> {
    pub(super) positional: Vec<Expression<'a>>,
    named: Vec<(&'a str, Expression<'a>)>,
}

impl<'a> Call<'a> {
    /// The call whose parenthesis starts `tokens`. There is none if `**` hides its arguments.
    pub(super) fn at(tokens: Expression<'a>) -> Option<Self> {
        let mut call = Self::default();
        for argument in items(tokens, "(")? {
            match argument {
                [first, second, ..] if first.is("*") && second.is("*") => return None,
                [name, sign, value @ ..]
                    if !name.word().is_empty() && sign.is("=") && !starts_with(value, "=") =>
                {
                    call.named.push((name.word(), value));
                }
                _ => call.positional.push(argument),
            }
        }
        Some(call)
    }

    fn named(&self, name: &str) -> Option<Expression<'a>> {
        self.named
            .iter()
            .find(|(key, _)| *key == name)
            .map(|&(_, value)| value)
    }

    pub(super) fn has_no_names(&self) -> bool {
        self.named.is_empty()
    }

    /// Whether `open` reads the file's text as Python itself would.
    pub(super) fn is_plain_open(&self) -> bool {
        let is_usual = |it: Text| it.as_str().to_lowercase().replace('-', "") == "utf8";
        let is_plain = |&(key, value): &(&str, Expression<'_>)| {
            key == "encoding" && string(value).is_some_and(is_usual)
        };
        self.only_reads(1) && self.positional.len() <= 2 && self.named.iter().all(is_plain)
    }

    pub(super) fn string(&self, position: usize) -> Option<Text> {
        string(self.positional.get(position)?)
    }

    /// Whether the mode, given by name or at `position`, is known not to write.
    pub(super) fn only_reads(&self, position: usize) -> bool {
        let mode = self
            .named("mode")
            .or(self.positional.get(position).copied());
        let reads = |mode: Text| mode.as_str().chars().all(|c| "rbt".contains(c));
        !self.positional.iter().any(|it| starts_with(it, "*"))
            && mode.is_none_or(|mode| string(mode).is_some_and(reads))
    }

    pub(super) fn spawn(&self, meaning: Meaning, origin: usize) -> Option<Spawn> {
        if self.named("executable").is_some() {
            return None;
        }
        let words = match (meaning, self.positional.as_slice()) {
            (Meaning::Shell, _) => return self.string(0).map(Spawn::Shell),
            (Meaning::Popen, []) => return self.popen(self.named("args")?, origin),
            (Meaning::Popen, [command]) => return self.popen(command, origin),
            (Meaning::Arguments, words) => words.to_vec(),
            (Meaning::Exec, [program, label, rest @ ..]) => {
                let listed = list(label).unwrap_or_else(|| [&[*label], rest].concat());
                // Some programs act as the one that their label names.
                let (label, path) = (string(listed.first()?)?, string(program)?);
                (path.as_str().rsplit('/').next() == label.as_str().rsplit('/').next())
                    .then_some(())?;
                [&[*program], listed.get(1..)?].concat()
            }
            _ => return None,
        };
        program(&words, origin)
    }

    fn popen(&self, command: Expression<'a>, origin: usize) -> Option<Spawn> {
        let is_direct = self
            .named("shell")
            .is_none_or(|value| matches!(value, [it] if it.word() == "False"));
        match list(command) {
            Some(words) if is_direct => program(&words, origin),
            // With a list and a shell, Windows and Unix run different things.
            Some(_) => None,
            // Windows splits a string into words even without a shell.
            None => string(command).map(Spawn::Shell),
        }
    }
}

fn starts_with(tokens: Expression<'_>, sign: &str) -> bool {
    tokens.first().is_some_and(|first| first.is(sign))
}

/// What lies between the commas in the bracket that starts `tokens`.
fn items<'a>(tokens: Expression<'a>, bracket: &str) -> Option<Vec<Expression<'a>>> {
    let inside = tokens.get(1..tokens.first().filter(|it| it.is(bracket))?.width())?;
    let (mut items, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(token) = inside.get(at) {
        match &token.kind {
            // A comprehension is not a list of its parts.
            Kind::Word(word) if word == "for" => return None,
            Kind::Sign(',') => {
                items.push(inside.get(start..at)?);
                start = at + 1;
            }
            _ => {}
        }
        at += token.width() + 1;
    }
    items.extend(inside.get(start..).filter(|last| !last.is_empty()));
    Some(items)
}

fn list(tokens: Expression<'_>) -> Option<Vec<Expression<'_>>> {
    (tokens.first()?.width() + 1 == tokens.len()).then_some(())?;
    // Without a comma, parentheses only group.
    let ends_in_comma = matches!(tokens, [.., last, _] if last.is(","));
    items(tokens, "[").or_else(|| items(tokens, "(").filter(|it| it.len() > 1 || ends_in_comma))
}

/// The value of adjacent string literals.
fn string(tokens: Expression<'_>) -> Option<Text> {
    let parts = tokens.iter().map(|token| match &token.kind {
        Kind::Quoted(part) => Some(&**part),
        _ => None,
    });
    Some(Text::join(parts.collect::<Option<Vec<_>>>()?, ""))
}

fn program(words: &[Expression<'_>], origin: usize) -> Option<Spawn> {
    let (name, arguments) = words.split_first()?;
    let name = if matches!(name, [module, dot, member]
        if module.word() == "sys" && dot.is(".") && member.word() == "executable")
    {
        Text::new("python3", origin)
    } else {
        string(name)?
    };
    let arguments = arguments.iter().map(|word| {
        let hole = if starts_with(word, "*") {
            Hole::Words
        } else {
            Hole::Computed
        };
        string(word).unwrap_or_else(|| Text::hole(hole, origin))
    });
    Some(Spawn::Program(
        std::iter::once(name).chain(arguments).collect(),
    ))
}
