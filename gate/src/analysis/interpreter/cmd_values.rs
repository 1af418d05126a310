//! What cmd makes of a value: it cuts parts from it, and reads it as part of a line.

use super::{Followed, Interpreter, Limited};
use crate::analysis::ledger::Channel;
use crate::analysis::values::{Value, push_new, words_of};
use crate::cause::Cause;
use crate::names::Names;
use crate::program_name::split_path;
use crate::programs::Evaluator;
use crate::syntax::{Dialect, Expr, Modifier, Store};
use crate::text::{Hole, Span, Text};

/// In a value, each of these would change how the line around it is read.
const SYNTAX: &str = "&|<>()^\"'`%!,;= \t\r\n";

/// So would each of these as a whole word.
const KEYWORDS: Names = Names("not /i exist defined errorlevel cmdextversion");

/// The parts of a path that `%~dpnx1` picks. It is `None` for a file's size, time or attributes.
fn path_parts(path: &Text, letters: &str) -> Option<Text> {
    if letters.contains(['a', 't', 'z']) {
        return None;
    } else if !letters.contains(['d', 'p', 'n', 'x']) {
        return Some(path.clone());
    }
    let (folder, name) = split_path(path.as_str());
    let drive = if folder.get(1..2) == Some(":") { 2 } else { 0 };
    let stem = folder.len() + name.rfind('.').unwrap_or(name.len());
    let here = Text::new(if folder.is_empty() { ".\\" } else { "" }, path.origin(0));
    let parts = [
        ('d', path.slice(0..drive)),
        ('p', here),
        ('p', path.slice(drive..folder.len())),
        ('n', path.slice(folder.len()..stem)),
        ('x', path.tail(stem)),
    ];
    let picked = parts.iter().filter(|it| letters.contains(it.0));
    let picked = Text::join(picked.map(|it| &it.1), "");
    // A hole may have held the dot or the separator.
    (path.is_known() || !picked.is_known()).then_some(picked)
}

/// `~start,length` or `old=new`. A negative number counts from the end.
fn edited(value: &Text, edit: &Text) -> Option<Text> {
    let Some(range) = edit.as_str().strip_prefix('~') else {
        let (old, new) = edit.split_once('=').filter(|it| !it.0.is_empty())?;
        let old = old.as_str().to_ascii_lowercase();
        let lower = value.as_str().to_ascii_lowercase();
        if let Some(end) = old.strip_prefix('*') {
            let rest = lower.find(end).map(|at| value.tail(at + end.len()));
            return Some(rest.map_or_else(|| value.clone(), |it| Text::join([&new, &it], "")));
        }
        let (mut result, mut start) = (Text::default(), 0);
        for (at, _) in lower.match_indices(&old) {
            result.append_part(value, start..at);
            result.append(&new);
            start = at + old.len();
        }
        result.append(&value.tail(start));
        return Some(result);
    };
    let place = |number: &str, from: usize| {
        let number: isize = number.trim().parse().ok()?;
        let base = if number < 0 { value.len() } else { from };
        Some(base.saturating_add_signed(number).min(value.len()))
    };
    let (start, length) = range.split_once(',').unzip();
    let start = place(start.unwrap_or(range), 0).filter(|_| value.is_known())?;
    let end = length.map_or(Some(value.len()), |it| place(it, start))?;
    Some(value.slice(start..end.max(start)))
}

impl Interpreter<'_> {
    pub(super) fn own_path(&self, span: Span) -> Text {
        let is_written = |it: &Followed| matches!(it, Followed::Written(_));
        match &self.ledger.script {
            // With slashes it would look like a switch.
            Some(script) if !self.following.iter().any(is_written) => {
                Text::new(&script.file.path.replace('/', "\\"), span.start)
            }
            _ => Text::hole(Hole::Computed, span.start),
        }
    }

    pub(super) fn modify(&mut self, value: &Value, modifier: &Modifier) -> Limited<Value> {
        let mut results = Vec::new();
        for case in value {
            let word = Text::join(&case.words, " ");
            let growth = match modifier {
                Modifier::Edit(edit) => edit.len(),
                _ => 1,
            };
            self.budget.spend(case.size().saturating_mul(growth))?;
            let result = match modifier {
                Modifier::PathParts(letters) => path_parts(&word, letters),
                Modifier::Edit(edit) => edited(&word, edit),
                Modifier::Field => {
                    let fields = word.split(char::is_whitespace).into_iter();
                    for field in fields.filter(|it| !it.is_empty()) {
                        push_new(&mut results, field.into());
                    }
                    Some(word.clone())
                }
            };
            let result = result.map_or_else(|| self.ledger.widen(Hole::Computed, [&word]), Ok)?;
            push_new(&mut results, result.into());
        }
        Ok(results)
    }

    /// A value that is put into a line before cmd looks for operators, and so may hold commands.
    pub(super) fn reread(&mut self, inner: &Expr, span: Span, input: &[Text]) -> Limited<Value> {
        let value = self.unquoted(inner, input)?;
        if self.is_lenient() {
            for word in words_of(&value) {
                if let Some(at) = word.as_str().find(['&', '|']) {
                    let shell = Evaluator::Shell(Dialect::Cmd);
                    self.follow(Followed::Renamed(word.as_str().to_owned()), |it| {
                        it.run_text(shell, &word.tail(at + 1), &[], &[])
                    })?;
                }
            }
            return Ok(value);
        }
        let is_chosen = self.ledger.is_on(Channel::FileName);
        let is_syntax = |word: &Text| {
            word.as_str().contains(|it| SYNTAX.contains(it))
                || KEYWORDS.contains(&word.as_str().to_ascii_lowercase())
                || (word.is_computed() && !word.has(Hole::Matched))
                || (is_chosen && !word.is_known())
        };
        if words_of(&value).any(is_syntax) || self.has_other_spelling(inner)? {
            self.ledger.opaque_at(span, Cause::ExpandedVariable);
        }
        Ok(value)
    }

    /// Whether bash has set the variable under a name in another case, which is the same to cmd.
    fn has_other_spelling(&mut self, value: &Expr) -> Limited<bool> {
        let Expr::Variable(variable) = value else {
            return Ok(false);
        };
        let (values, key) = (
            &mut self.variables.values,
            variable.name.as_str().to_uppercase(),
        );
        self.budget.spend(values.keys())?;
        let seen = values.read(&key).to_vec();
        let mut all = values.read_where(|it| it.to_uppercase() == key);
        Ok(variable.store == Store::Environment && all.any(|it| !seen.contains(it)))
    }
}
