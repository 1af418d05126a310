//! Variables, arguments and the values of loops. Each leaves a placeholder in the text, so that the
//! quotes and delimiters inside `%NAME:a=b%` do not cut a word.

use super::State;
use super::tokens::without_quotes;
use crate::budget::{Limit, NODE_COST};
use crate::cursor::Cursor;
use crate::names::Names;
use crate::syntax::{Expr, Modifier, Node, Read, Store, Variable};
use crate::text::{Span, Text};

/// The start of Unicode's planes for private use.
const FIRST_PLACEHOLDER: u32 = 0xF_0000;

/// The letters between `%~` and an argument's digit or a loop's letter.
const PATH_MODIFIERS: &str = "fdpnxsatzFDPNXSATZ";

/// Variables that cmd fills with a number.
const NUMBERS: Names = Names("ERRORLEVEL RANDOM CMDEXTVERSION");

/// It holds cmd's own command line, which would then be read with its quotes inside out.
const OWN_LINE: &str = "CMDCMDLINE";

/// It names cmd itself.
const OWN_PROGRAM: &str = "COMSPEC";

const UNFOLLOWED: &str = "a variable that cmd expands";

pub(super) fn is_placeholder(character: char) -> bool {
    u32::from(character) >= FIRST_PLACEHOLDER
}

/// No program inherits it, and no variable of another shell has such a name.
pub(super) fn loop_variable(letter: char, origin: usize) -> Variable {
    Variable {
        name: Text::new(&format!("%{}", u32::from(letter)), origin),
        store: Store::Session,
    }
}

fn in_environment(name: Text) -> Expr {
    Expr::Variable(Variable {
        name,
        store: Store::Environment,
    })
}

fn is_name(name: &str) -> bool {
    let plain = name.strip_suffix("(x86)").unwrap_or(name);
    !plain.is_empty() && plain.chars().all(|it| it.is_alphanumeric() || it == '_')
}

fn modified(value: Expr, letters: &str) -> Expr {
    // `$PATH:` looks the value up, and finds a file of the same name.
    let letters = letters.split('$').next().unwrap_or_default();
    let modifier = Modifier::PathParts(letters.to_ascii_lowercase());
    Expr::Modified(Box::new(value), modifier)
}

/// The modifiers and the last character of `~dp0` or `i`, and moves past them.
fn parameter<'t>(
    cursor: &mut Cursor<'t>,
    is_last: impl Fn(char) -> bool,
) -> Option<(&'t str, char)> {
    let mut ahead = *cursor;
    let has_tilde = ahead.eat("~");
    let (start, rest) = (ahead.at(), ahead.rest());
    if has_tilde {
        ahead.eat_while(|it| PATH_MODIFIERS.contains(it));
        let mut search = ahead;
        if search.eat("$") && is_name(search.eat_while(char::is_alphanumeric)) && search.eat(":") {
            ahead = search;
        }
    }
    ahead.bump();
    // A loop's letter may be a modifier too, and the longest reading wins.
    let mut read = rest.get(..ahead.at() - start)?.char_indices();
    let (at, last) = read.rfind(|it| is_last(it.1))?;
    cursor.seek(start + at + last.len_utf8());
    Some((rest.get(..at)?, last))
}

/// The text up to the next `mark` on this line.
fn enclosed(mut cursor: Cursor<'_>, mark: char) -> Option<Text> {
    let inner = cursor.take_while(|next| next != mark && next != '\n');
    (cursor.peek() == Some(mark)).then_some(inner)
}

/// How far the reader had come.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) latent: usize,
    loop_values: usize,
}

impl State<'_> {
    fn hold(&mut self, value: Expr, target: &mut Text, origin: usize) -> Read<()> {
        self.budget.spend(NODE_COST)?;
        let index = u32::try_from(self.held.len()).ok();
        let placeholder = index.and_then(|it| char::from_u32(FIRST_PLACEHOLDER + it));
        target.push(placeholder.ok_or(Limit::Work)?, origin);
        self.held.push(value);
        Ok(())
    }

    fn held_by(&self, character: char) -> Option<&Expr> {
        let index = u32::from(character).checked_sub(FIRST_PLACEHOLDER)?;
        self.held.get(usize::try_from(index).ok()?)
    }

    pub(super) fn expand_source(&mut self, source: &Text) -> Read<Text> {
        if source.as_str().contains(is_placeholder) {
            self.doubt(source.span(), "a character for private use")?;
        }
        let parts = source.split(|it| it == '\r' || is_placeholder(it));
        self.expand_early(&Text::join(&parts, ""))
    }

    /// The first phase: `%NAME%`, and in a batch file the arguments.
    pub(super) fn expand_early(&mut self, text: &Text) -> Read<Text> {
        let (mut cursor, mut expanded) = (Cursor::new(text), Text::default());
        loop {
            expanded.append(&cursor.take_while(|next| next != '%'));
            let origin = cursor.origin();
            if !cursor.eat("%") {
                return Ok(expanded);
            }
            self.budget.spend(NODE_COST)?;
            let is_batch = self.mode.is_batch;
            if is_batch && cursor.eat("%") {
                expanded.push('%', origin);
            } else if let Some(value) = self.argument(&mut cursor)? {
                self.hold(value, &mut expanded, origin)?;
            } else if let Some(inner) = enclosed(cursor, '%')
                && let Some(value) = self.variable(&inner, is_batch)?
            {
                cursor.seek(cursor.at() + inner.len() + 1);
                self.hold(value, &mut expanded, origin)?;
            } else if !is_batch {
                // A command line keeps what names no variable.
                expanded.push('%', origin);
            }
        }
    }

    /// On a command line there are none, but `%1` may stand for what a file has computed.
    fn argument(&mut self, cursor: &mut Cursor<'_>) -> Read<Option<Expr>> {
        if !self.mode.is_batch && !self.mode.is_rough {
            return Ok(None);
        }
        let start = cursor.at();
        let Some((letters, digit)) = parameter(cursor, |it| it.is_ascii_digit() || it == '*')
        else {
            return Ok(None);
        };
        let span = cursor.span_since(start);
        if digit == '0' {
            return Ok(Some(modified(Expr::OwnPath(span), letters)));
        }
        self.doubt(span, "an argument that cmd expands")?;
        let all = in_environment(Text::new("@", span.start));
        if digit == '*' {
            return Ok(Some(all));
        }
        let number = Expr::Literal(Text::new(&digit.to_string(), span.start));
        let operands = vec![Expr::Joined(Box::new(all)), number];
        Ok(Some(Expr::Derived(operands, span)))
    }

    /// What stands between two percent signs, unless it names no variable and so stays as it is.
    fn variable(&mut self, inner: &Text, is_certain: bool) -> Read<Option<Expr>> {
        let (name, edit) = match inner.split_once(':') {
            Some((name, edit)) => (name, edit),
            None => (inner.clone(), Text::default()),
        };
        let (span, is_rough) = (inner.span(), self.mode.is_rough);
        let is_edit = edit.as_str().starts_with('~') || edit.as_str().contains('=');
        let is_named = |it: &str| name.as_str().eq_ignore_ascii_case(it);
        if is_edit || is_named(OWN_LINE) || (is_certain && !is_name(inner.as_str())) {
            self.doubt(span, UNFOLLOWED)?;
        }
        let value = in_environment(name.clone());
        if !is_rough {
            let reread = Expr::Reread(Box::new(value.clone()), span);
            self.script.body.push(Node::Test(reread));
        }
        let is_variable = is_name(name.as_str()) && (is_edit || edit.is_empty());
        Ok(match value {
            _ if !is_certain && !is_variable => None,
            _ if is_rough && is_named(OWN_PROGRAM) => {
                Some(Expr::Literal(Text::new("cmd", span.start)))
            }
            _ if is_edit => Some(Expr::Modified(Box::new(value), Modifier::Edit(edit))),
            _ => Some(value),
        })
    }

    /// The phases after the operators: the values of loops, and `!NAME!`.
    pub(super) fn expand_late(&mut self, text: &Text) -> Read<Text> {
        let (mut cursor, mut expanded) = (Cursor::new(text), Text::default());
        let mut in_quotes = false;
        while let Some(next) = cursor.peek() {
            let (start, origin) = (cursor.at(), cursor.origin());
            cursor.bump();
            in_quotes ^= next == '"';
            let value = match next {
                '%' => self.loop_value(&mut cursor, origin),
                '!' => self.delayed(&mut cursor)?,
                _ => self.early_value(next, cursor.span_since(start))?,
            };
            match value {
                Some(value) if in_quotes || names_own_path(&value) => {
                    let value = match value {
                        Expr::Reread(inner, _) => inner,
                        other => Box::new(other),
                    };
                    self.hold(Expr::Joined(value), &mut expanded, origin)?;
                }
                Some(value) => self.hold(Expr::Split(Box::new(value)), &mut expanded, origin)?,
                None => expanded.append_part(text, start..cursor.at()),
            }
        }
        Ok(expanded)
    }

    fn early_value(&self, placeholder: char, span: Span) -> Read<Option<Expr>> {
        Ok(match self.held_by(placeholder) {
            None | Some(Expr::Split(_) | Expr::Joined(_)) => None,
            Some(value @ Expr::Variable(variable)) => {
                // `%a%b` is the values of two loops, unless there is a variable `a`.
                if !self.mode.is_batch && variable.name.as_str().starts_with(&*self.letters) {
                    self.doubt(span, UNFOLLOWED)?;
                }
                Some(Expr::Reread(Box::new(value.clone()), span))
            }
            Some(value) => Some(value.clone()),
        })
    }

    fn loop_value(&mut self, cursor: &mut Cursor<'_>, origin: usize) -> Option<Expr> {
        let Some((letters, letter)) = parameter(cursor, |it| self.letters.contains(&it)) else {
            self.latent += 1;
            return None;
        };
        let value = Expr::Variable(loop_variable(letter, origin));
        self.loop_values.push(value.clone());
        Some(modified(value, letters))
    }

    /// Whether `!NAME!` is expanded depends on a switch and on the registry.
    fn delayed(&mut self, cursor: &mut Cursor<'_>) -> Read<Option<Expr>> {
        if !self.mode.is_rough {
            // Alone at the end of a sentence it is kept or dropped.
            let is_last = cursor.rest().trim_end_matches(['"', ' ']).is_empty();
            if !is_last || cursor.text().as_str().contains('^') {
                self.doubt(cursor.span_since(cursor.at() - 1), UNFOLLOWED)?;
            }
            let cases = [cursor.since(cursor.at() - 1), Text::default()];
            return Ok(Some(Expr::Either(cases.map(Expr::Literal).into())));
        }
        let Some(inner) = enclosed(*cursor, '!') else {
            return Ok(None);
        };
        let value = self.variable(&inner, inner.as_str().contains(is_placeholder))?;
        if value.is_some() {
            cursor.seek(cursor.at() + inner.len() + 1);
        }
        Ok(value)
    }

    /// A word whose expansions are all done.
    pub(super) fn word(&self, word: &Text) -> Expr {
        let values = word.as_str().matches(is_placeholder);
        let mut values = values.filter_map(|it| self.held_by(it.chars().next()?));
        let mut parts = Vec::new();
        for literal in word.split(is_placeholder) {
            parts.extend((!literal.is_empty()).then_some(Expr::Literal(literal)));
            parts.extend(values.next().cloned());
        }
        match <[Expr; 1]>::try_from(parts) {
            Ok([only]) => only,
            Err(none) if none.is_empty() => Expr::Literal(word.clone()),
            Err(parts) => Expr::Concat(parts),
        }
    }

    /// A token that cmd itself takes, with its quotes.
    pub(super) fn operand(&mut self, token: &Text) -> Read<Expr> {
        let expanded = self.expand_late(token)?;
        Ok(self.word(&without_quotes(&expanded)))
    }

    pub(super) fn may_vanish(&self, token: &Text) -> bool {
        token.as_str().chars().all(|it| {
            matches!(self.held_by(it), Some(Expr::Variable(variable))
                if !NUMBERS.contains(&variable.name.as_str().to_uppercase()))
        })
    }

    pub(super) fn mark(&self) -> Mark {
        Mark {
            latent: self.latent,
            loop_values: self.loop_values.len(),
        }
    }

    /// For what was read since `mark`, and goes through the phases once more.
    pub(super) fn read_again(&mut self, mark: Mark, span: Span) -> Read<Vec<Node>> {
        if self.latent > mark.latent {
            self.doubt(span, "an escape or a percent sign that cmd reads twice")?;
        }
        let values = self.loop_values.drain(mark.loop_values..);
        let check = |value| Node::Test(Expr::Reread(Box::new(value), span));
        Ok(values.map(check).collect())
    }
}

/// A script that works lies in a folder whose name does not split its commands.
fn names_own_path(value: &Expr) -> bool {
    matches!(value, Expr::Modified(inner, _) if matches!(**inner, Expr::OwnPath(_)))
}
