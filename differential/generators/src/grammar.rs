//! Reads the files in `grammar/`, whose notation `grammar/README.md` describes.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::filter::{self, Filter};

/// Each file, with the scope of the rules in it.
const FILES: &[(&str, &str)] = &[
    ("common", include_str!("../grammar/common.txt")),
    ("bash", include_str!("../grammar/bash/aims.txt")),
    ("bash", include_str!("../grammar/bash/contexts.txt")),
    ("bash", include_str!("../grammar/bash/launchers.txt")),
    ("bash", include_str!("../grammar/bash/mentions.txt")),
    ("bash", include_str!("../grammar/bash/spellings.txt")),
    ("powershell", include_str!("../grammar/powershell/aims.txt")),
    (
        "powershell",
        include_str!("../grammar/powershell/contexts.txt"),
    ),
    (
        "powershell",
        include_str!("../grammar/powershell/launchers.txt"),
    ),
    (
        "powershell",
        include_str!("../grammar/powershell/mentions.txt"),
    ),
    (
        "powershell",
        include_str!("../grammar/powershell/spellings.txt"),
    ),
];

/// Signs that stand for text which a line could not hold or would not show.
const SIGNS: &[(char, &str)] = &[
    ('⏎', "\n"),
    ('␍', "\r"),
    ('⇥', "\t"),
    ('␣', " "),
    ('⍽', "\u{a0}"),
];

pub(crate) static GRAMMAR: LazyLock<Result<Grammar, String>> =
    LazyLock::new(|| Grammar::read(FILES));

pub(crate) type RuleId = usize;
pub(crate) type Template = Vec<Piece>;

pub(crate) enum Piece {
    Text(String),
    /// A made-up name, the same throughout one use of a template.
    Name,
    Rule(RuleId),
    Choice(Vec<Template>),
    Filtered(Filter, Template),
    /// Within the template, the second rule stands in for the first.
    Rebound(RuleId, RuleId, Template),
}

#[derive(Default)]
pub(crate) struct Rule {
    pub(crate) templates: Vec<Template>,
    /// The position of each template, repeated by its weight.
    pub(crate) lots: Vec<usize>,
}

#[derive(Default)]
pub(crate) struct Grammar {
    pub(crate) rules: Vec<Rule>,
    ids: BTreeMap<(&'static str, &'static str), RuleId>,
}

impl Grammar {
    fn read(files: &[(&'static str, &'static str)]) -> Result<Self, String> {
        let lines = files
            .iter()
            .flat_map(|&(scope, text)| text.lines().map(move |line| (scope, line)))
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        let mut grammar = Self::default();
        // Names come first, since a template may use a rule that follows it.
        for (scope, name) in lines.clone().filter(|(_, line)| !line.starts_with(' ')) {
            if grammar
                .ids
                .insert((scope, name), grammar.ids.len())
                .is_some()
            {
                return Err(format!("{scope}.{name} is defined twice"));
            }
        }
        for (scope, line) in lines {
            if line.starts_with(' ') {
                grammar
                    .add_template(scope, line.trim_start())
                    .ok_or_else(|| format!("malformed {scope} template: {line}"))?;
            } else {
                grammar.rules.push(Rule::default());
            }
        }
        Ok(grammar)
    }

    /// The rule that `name` means in `scope`.
    pub(crate) fn find(&self, scope: &str, name: &str) -> Option<RuleId> {
        let key = name.split_once('.').unwrap_or((scope, name));
        let id = self.ids.get(&key);
        id.or_else(|| self.ids.get(&("common", name))).copied()
    }

    fn add_template(&mut self, scope: &str, line: &str) -> Option<()> {
        let (weight, mut rest) = match line.split_once("× ") {
            Some((weight, rest)) => (weight.parse().ok()?, rest),
            None => (1, line),
        };
        let (template, None) = self.template(scope, &mut rest)? else {
            return None;
        };
        let rule = self.rules.last_mut()?;
        rule.lots.extend([rule.templates.len()].repeat(weight));
        rule.templates.push(template);
        Some(())
    }

    /// Reads up to the end of the line or a closing sign, which it returns too.
    fn template(&self, scope: &str, rest: &mut &str) -> Option<(Template, Option<char>)> {
        let mut pieces = Vec::new();
        while let Some(next) = rest.chars().next() {
            *rest = rest.strip_prefix(next)?;
            match next {
                '»' | '¦' | '⟩' => return Some((pieces, Some(next))),
                '§' => pieces.push(Piece::Name),
                '«' => pieces.push(self.slot(scope, rest)?),
                '⟨' => pieces.push(self.choice(scope, rest)?),
                _ => push_text(&mut pieces, next),
            }
        }
        Some((pieces, None))
    }

    fn slot(&self, scope: &str, rest: &mut &str) -> Option<Piece> {
        let (head, tail) = rest.split_at(rest.find([':', '»'])?);
        if let Some(tail) = tail.strip_prefix('»') {
            *rest = tail;
            return self.find(scope, head).map(Piece::Rule);
        }
        *rest = tail.strip_prefix(':')?;
        let (inner, Some('»')) = self.template(scope, rest)? else {
            return None;
        };
        Some(match head.split_once('=') {
            Some((old, new)) => {
                Piece::Rebound(self.find(scope, old)?, self.find(scope, new)?, inner)
            }
            None => Piece::Filtered(filter::named(head)?, inner),
        })
    }

    fn choice(&self, scope: &str, rest: &mut &str) -> Option<Piece> {
        let mut options = Vec::new();
        loop {
            let (option, end) = self.template(scope, rest)?;
            options.push(option);
            match end? {
                '¦' => {}
                '⟩' => return Some(Piece::Choice(options)),
                _ => return None,
            }
        }
    }
}

fn push_text(pieces: &mut Template, written: char) {
    let mut buffer = [0; 4];
    let meant = match SIGNS.iter().find(|(sign, _)| *sign == written) {
        Some((_, meant)) => *meant,
        None => written.encode_utf8(&mut buffer),
    };
    match pieces.last_mut() {
        Some(Piece::Text(text)) => text.push_str(meant),
        _ => pieces.push(Piece::Text(meant.to_owned())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_grammar_is_well_formed() {
        let grammar = GRAMMAR.as_ref().unwrap();
        for (name, &id) in &grammar.ids {
            assert!(!grammar.rules[id].lots.is_empty(), "{name:?} is empty");
        }
    }

    #[test]
    fn mistakes_are_refused() {
        for text in [
            "a\n  «b»",
            "a\n  «b:x»",
            "a\n  ⟨x¦y",
            "a\n  x»",
            "a\na",
            "  x",
        ] {
            assert!(Grammar::read(&[("bash", text)]).is_err(), "{text}");
        }
    }
}
