//! make's variables and functions.

use std::collections::BTreeMap;

use crate::budget::{Budget, Limit, NODE_COST};

/// What a shell reads as a value that is not known.
pub(super) const UNKNOWN: &str = "${1}";

/// The same for a variable that is empty, unless it comes from the environment.
pub(crate) const UNDEFINED: &str = "${2}";

/// How many of the values that a variable gets in different branches are followed.
const MAX_ALTERNATIVES: usize = 16;

pub(super) struct Variables<'a> {
    budget: &'a Budget,
    /// Each value that a variable may have, not yet expanded.
    values: BTreeMap<String, Vec<String>>,
    /// The variables that are being expanded.
    open: Vec<String>,
    /// Which alternative is taken, and how many there were to take.
    choice: usize,
    choices: usize,
    pub(super) has_dropped_values: bool,
    /// The commands that `$(shell …)` has run.
    pub(super) commands: Vec<String>,
}

impl<'a> Variables<'a> {
    pub(super) fn new(budget: &'a Budget) -> Self {
        let known = [
            ("MAKE", "make"),
            ("SHELL", "sh"),
            ("AR", "ar"),
            ("CC", "cc"),
            ("CXX", "c++"),
            ("RM", "rm -f"),
            ("CURDIR", "."),
            ("PWD", "."),
        ];
        Self {
            budget,
            values: known
                .map(|(name, value)| (name.to_owned(), vec![value.to_owned()]))
                .into(),
            open: Vec::new(),
            choice: 0,
            choices: 1,
            has_dropped_values: false,
            commands: Vec::new(),
        }
    }

    pub(super) fn values(&mut self, name: &str) -> &mut Vec<String> {
        self.values.entry(name.to_owned()).or_default()
    }

    /// What the text may become.
    pub(super) fn expansions(&mut self, text: &str) -> Result<Vec<String>, Limit> {
        let mut expansions = Vec::new();
        (self.choice, self.choices) = (0, 1);
        while self.choice < self.choices.min(MAX_ALTERNATIVES) {
            expansions.push(self.expand(text)?);
            self.choice += 1;
        }
        self.has_dropped_values |= self.choices > MAX_ALTERNATIVES;
        expansions.dedup();
        Ok(expansions)
    }

    fn expand(&mut self, mut rest: &str) -> Result<String, Limit> {
        let _level = self.budget.nest()?;
        self.budget.spend(rest.len())?;
        let mut expanded = String::new();
        while let Some((before, after)) = rest.split_once('$') {
            expanded.push_str(before);
            let (reference, after) = split_reference(after);
            expanded.push_str(&if reference == "$" {
                "$".to_owned()
            } else {
                self.reference(reference)?
            });
            rest = after;
        }
        self.budget.spend(expanded.len())?;
        Ok(expanded + rest)
    }

    fn reference(&mut self, reference: &str) -> Result<String, Limit> {
        self.budget.spend(NODE_COST)?;
        let Some((function, arguments)) = reference.split_once([' ', '\t']) else {
            let name = self.expand(reference)?.replace(UNDEFINED, "");
            return self.variable(&name);
        };
        if function == "shell" {
            let command = self.expand(arguments)?;
            let found = ["which ", "command -v "]
                .iter()
                .find_map(|it| command.strip_prefix(it)?.split(' ').next());
            let here = (command.trim() == "pwd").then_some(".");
            let value = found.or(here).unwrap_or(UNKNOWN).to_owned();
            self.commands.push(command);
            return Ok(value);
        }
        let arguments = split_outside_references(arguments, ',')
            .into_iter()
            .map(|it| self.expand(it));
        let arguments = arguments.collect::<Result<Vec<String>, Limit>>()?;
        Ok(match (function, arguments.as_slice()) {
            ("call", [name, arguments @ ..]) => {
                for (index, argument) in arguments.iter().enumerate() {
                    *self.values(&(index + 1).to_string()) = vec![escaped(argument)];
                }
                self.variable(name.trim())?
            }
            ("if", [_, then, otherwise]) => self.choose(&[then.clone(), otherwise.clone()]),
            ("if" | "foreach" | "strip" | "abspath" | "realpath", [.., last]) => last.clone(),
            ("firstword", [words]) => words.split_whitespace().take(1).collect(),
            ("or", alternatives) => self.choose(alternatives),
            ("info" | "warning" | "error", _) => String::new(),
            _ => UNKNOWN.to_owned(),
        })
    }

    fn variable(&mut self, name: &str) -> Result<String, Limit> {
        let values = self
            .values
            .get(name)
            .filter(|_| !self.open.iter().any(|it| it == name));
        let Some(values) = values.filter(|it| !it.is_empty()).cloned() else {
            return Ok(UNDEFINED.to_owned());
        };
        self.budget.spend(values.iter().map(String::len).sum())?;
        let value = self.choose(&values);
        self.open.push(name.to_owned());
        let expanded = self.expand(&value);
        self.open.pop();
        expanded
    }

    fn choose(&mut self, alternatives: &[String]) -> String {
        self.choices = self.choices.max(alternatives.len());
        alternatives
            .get(self.choice)
            .or(alternatives.last())
            .cloned()
            .unwrap_or_default()
    }
}

/// Text that expands to `text`.
pub(super) fn escaped(text: &str) -> String {
    text.replace('$', "$$")
}

/// The reference that follows a dollar sign, without its brackets, and the text after it.
fn split_reference(text: &str) -> (&str, &str) {
    let (open, close) = match text.chars().next() {
        Some('(') => ('(', ')'),
        Some('{') => ('{', '}'),
        other => return text.split_at(other.map_or(0, char::len_utf8)),
    };
    let mut depth = 0;
    let end = text.find(|next| {
        depth += i32::from(next == open) - i32::from(next == close);
        depth == 0
    });
    let end = end.unwrap_or(text.len());
    (
        text.get(1..end).unwrap_or_default(),
        text.get(end + 1..).unwrap_or_default(),
    )
}

/// The parts between the separators that stand in no brackets.
pub(super) fn split_outside_references(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |next: char| {
        depth += i32::from("({".contains(next)) - i32::from(")}".contains(next));
        depth == 0 && next == separator
    };
    text.split(is_separator).collect()
}
