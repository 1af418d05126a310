//! Reads the files in `grammar/`, whose notation `grammar/README.md` describes.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use shellgate_cases::Shell;

use crate::filter::{self, Filter};

/// Each file, with the scope of the rules in it.
#[rustfmt::skip]
const FILES: &[(&str, &str)] = &[
    ("common", include_str!("../grammar/common.txt")),
    ("calls", include_str!("../grammar/calls/git.txt")),
    ("calls", include_str!("../grammar/calls/patterns.txt")),
    ("project", include_str!("../grammar/projects/make.txt")),
    ("project", include_str!("../grammar/projects/packages.txt")),
    ("project", include_str!("../grammar/projects/programs.txt")),
    ("project", include_str!("../grammar/projects/scripts.txt")),
    ("project", include_str!("../grammar/projects/tasks.txt")),
    ("bash", include_str!("../grammar/bash/aims.txt")),
    ("bash", include_str!("../grammar/bash/contexts.txt")),
    ("bash", include_str!("../grammar/bash/launchers.txt")),
    ("bash", include_str!("../grammar/bash/mentions.txt")),
    ("bash", include_str!("../grammar/bash/projects.txt")),
    ("bash", include_str!("../grammar/bash/spellings.txt")),
    ("powershell", include_str!("../grammar/powershell/aims.txt")),
    ("powershell", include_str!("../grammar/powershell/contexts.txt")),
    ("powershell", include_str!("../grammar/powershell/launchers.txt")),
    ("powershell", include_str!("../grammar/powershell/mentions.txt")),
    ("powershell", include_str!("../grammar/powershell/projects.txt")),
    ("powershell", include_str!("../grammar/powershell/spellings.txt")),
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
    /// The program of the planted call.
    Program,
    /// The template once for each word of the call, with this between them.
    EachWord(&'static str, Template),
    /// The word whose turn it is.
    Word,
    /// The same, quoted if it needs to be.
    Argument,
    /// The template so many times.
    Repeated(usize, Template),
    /// The number of the repetition.
    Count,
    /// Writes the second template to the path that the first gives, and yields the path.
    File(Template, Template),
    /// Files that the template writes go into the folder with the made-up name.
    Within(Template),
    /// Text that gets around `PATH`, and so is left out of a project.
    AroundPath(Template),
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

    /// The rule of `scope` itself with this name, which may be any text.
    pub(crate) fn own(&self, scope: &str, name: &str) -> Option<RuleId> {
        self.ids.get(&(scope, name)).copied()
    }

    /// Reads a whole line as a template.
    pub(crate) fn line(&self, scope: &str, mut line: &str) -> Option<Template> {
        self.until(None, scope, &mut line)
    }

    fn add_template(&mut self, scope: &str, line: &str) -> Option<()> {
        let (weight, rest) = match line.split_once("× ") {
            Some((weight, rest)) => (weight.parse().ok()?, rest),
            None => (1, line),
        };
        let template = self.line(scope, rest)?;
        let rule = self.rules.last_mut()?;
        rule.lots.extend([rule.templates.len()].repeat(weight));
        rule.templates.push(template);
        Some(())
    }

    /// Reads a template that must end with this sign, or with the line.
    fn until(&self, sign: Option<char>, scope: &str, rest: &mut &str) -> Option<Template> {
        let (template, end) = self.template(scope, rest)?;
        (end == sign).then_some(template)
    }

    /// Reads up to the end of the line or a closing sign, which it returns too.
    fn template(&self, scope: &str, rest: &mut &str) -> Option<(Template, Option<char>)> {
        let mut pieces = Vec::new();
        while let Some(next) = rest.chars().next() {
            *rest = rest.strip_prefix(next)?;
            match next {
                '»' | '¦' | '⟩' | '⟫' | '⟧' => return Some((pieces, Some(next))),
                '§' => pieces.push(Piece::Name),
                '«' => pieces.push(self.slot(scope, rest)?),
                '⟨' => pieces.push(self.choice(scope, rest)?),
                '⟪' => pieces.push(Piece::File(
                    self.until(Some('¦'), scope, rest)?,
                    self.until(Some('⟫'), scope, rest)?,
                )),
                '⟦' => pieces.push(Piece::AroundPath(self.until(Some('⟧'), scope, rest)?)),
                _ => push_text(&mut pieces, next),
            }
        }
        Some((pieces, None))
    }

    fn slot(&self, scope: &str, rest: &mut &str) -> Option<Piece> {
        let (head, tail) = rest.split_at(rest.find([':', '»'])?);
        if let Some(tail) = tail.strip_prefix('»') {
            *rest = tail;
            return Some(match head {
                "@program" => Piece::Program,
                "@word" => Piece::Word,
                "@argument" => Piece::Argument,
                "@count" => Piece::Count,
                _ => Piece::Rule(self.find(scope, head)?),
            });
        }
        *rest = tail.strip_prefix(':')?;
        let inner = self.until(Some('»'), scope, rest)?;
        if let Some((old, new)) = head.split_once('=') {
            let (old, new) = (self.find(scope, old)?, self.find(scope, new)?);
            return Some(Piece::Rebound(old, new, inner));
        }
        Some(match head.strip_prefix('@') {
            Some("each") => Piece::EachWord(" ", inner),
            Some("list") => Piece::EachWord(",", inner),
            Some("within") => Piece::Within(inner),
            Some(times) => Piece::Repeated(times.parse().ok()?, inner),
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

/// The scope of a shell's own rules.
pub(crate) fn scope(shell: Shell) -> &'static str {
    match shell {
        Shell::Bash => "bash",
        Shell::PowerShell => "powershell",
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
            "a\n  ⟪x⟫",
            "a\n  ⟦x⟩",
            "a\n  «@b:x»",
            "a\na",
            "  x",
        ] {
            assert!(Grammar::read(&[("bash", text)]).is_err(), "{text}");
        }
    }
}
