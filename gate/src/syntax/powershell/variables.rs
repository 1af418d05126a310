//! Variables, with their scopes and drives.

use super::chars::{is_double_quote, is_name_part, is_wildcard, starts_variable};
use super::{Read, Reader};
use crate::syntax::{Expr, Store, Variable};
use crate::text::Text;

const SESSION_PREFIXES: [&str; 5] = ["global:", "local:", "private:", "script:", "variable:"];

impl Reader<'_> {
    pub(super) fn sees_variable(&self) -> bool {
        self.cursor.sees("$") && self.cursor.peek_second().is_some_and(starts_variable)
    }

    /// Reads `$name`, `${name}` or `@name`. An item of another drive, such as `$function:f` or
    /// `${C:\file}`, is derived from its path alone.
    pub(super) fn variable(&mut self) -> Read<Expr> {
        self.charge_node()?;
        let start = self.cursor.at();
        self.cursor.bump();
        let path = if self.cursor.eat("{") {
            self.braced_path()?
        } else {
            self.plain_path()?
        };
        if path.is_empty() || path.as_str().starts_with(':') || path.as_str().ends_with(':') {
            return self.refuse_at(start, "a variable without a name");
        }
        Ok(match locate(&path) {
            Some(variable) => Expr::Variable(variable),
            None => Expr::Derived(vec![Expr::Literal(path)], self.cursor.span_since(start)),
        })
    }

    fn plain_path(&mut self) -> Read<Text> {
        let start = self.cursor.at();
        if self.next_is(|next| matches!(next, '$' | '?' | '^')) {
            self.cursor.bump();
            return Ok(self.cursor.since(start));
        }
        loop {
            self.cursor
                .eat_while(|next| is_name_part(next) || next == '?');
            // One colon ends a scope or a drive; two begin a static member.
            if self.cursor.sees("::") || !self.cursor.eat(":") {
                self.check_name_end()?;
                return Ok(self.cursor.since(start));
            }
        }
    }

    fn braced_path(&mut self) -> Read<Text> {
        let mut path = Text::default();
        loop {
            match self.cursor.peek() {
                None => return self.refuse("an unclosed variable name"),
                Some('}') => break,
                // Inside a string these are unescaped once more, and versions differ on `e and `u.
                Some(next) if is_double_quote(next) => return self.refuse("a quote in a name"),
                Some('`') if matches!(self.cursor.peek_second(), Some('e' | 'u')) => {
                    return self.refuse("an ambiguous escape in a name");
                }
                Some('`') => self.escape(&mut path)?,
                Some(_) => self.cursor.copy_to(&mut path),
            }
        }
        self.cursor.bump();
        Ok(path)
    }
}

/// The variable that a path names, unless a provider has to resolve it.
fn locate(path: &Text) -> Option<Variable> {
    let outer = without_prefix(path, "using:");
    let path = outer.as_ref().unwrap_or(path);
    if let Some(name) = without_prefix(path, "env:") {
        let is_path_syntax = |next| is_wildcard(next) || matches!(next, ':' | '/' | '\\');
        let store = Store::Environment;
        return (!name.as_str().contains(is_path_syntax)).then_some(Variable { name, store });
    }
    let name = SESSION_PREFIXES
        .iter()
        .find_map(|prefix| without_prefix(path, prefix))
        .unwrap_or_else(|| path.clone());
    let store = Store::Session;
    (!name.as_str().contains(':')).then_some(Variable { name, store })
}

fn without_prefix(path: &Text, prefix: &str) -> Option<Text> {
    let start = path.as_str().get(..prefix.len())?;
    start
        .eq_ignore_ascii_case(prefix)
        .then(|| path.tail(prefix.len()))
}
