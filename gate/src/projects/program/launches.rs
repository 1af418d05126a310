//! Finds the calls in a file that start another program, and works out their words.

use std::collections::{BTreeMap, BTreeSet};

use super::tokens::{Kind, Token};
use crate::languages::{Language, Spawn};
use crate::names::Names;
use crate::text::{Hole, Text};

const LAUNCHERS: Names = Names(
    "system popen Popen run call check_call check_output getoutput getstatusoutput exec execSync
    execFile execFileSync execAsync spawn spawnSync fork execa execaSync execaCommand execv execvp
    execvpe execl execlp posix_spawn posix_spawnp create_subprocess_exec create_subprocess_shell sh
    readpipe capture2 capture2e capture3 popen2 popen2e popen3 open2 open3",
);

/// These take the program, and then its name again.
const NAMING_TWICE: Names = Names("execv execvp execvpe execl execlp posix_spawn posix_spawnp");

/// How many tokens of one call or assignment are read.
const MAX_TOKENS: usize = 256;

/// How many variables are followed from one to the next, and how many values of one.
const MAX_STEPS: usize = 3;

pub(super) struct Launches<'t> {
    language: Language,
    tokens: &'t [Token],
    /// The expressions that are assigned to each name.
    assigned: BTreeMap<&'t str, Vec<&'t [Token]>>,
}

fn unknown() -> String {
    Hole::Computed.marker().into()
}

/// The tokens up to the end of the statement, or of the brackets that hold it.
fn statement(tokens: &[Token]) -> &[Token] {
    let mut depth = 0;
    let goes_on = |(index, token): &(usize, &Token)| {
        let ends = depth == 0
            && (token.is(";")
                || (*index > 0 && token.indent.is_some())
                || Names("or and if unless do").contains(token.word()));
        depth += token.depth();
        !ends && depth >= 0
    };
    let length = tokens
        .iter()
        .enumerate()
        .take(MAX_TOKENS)
        .take_while(goes_on)
        .count();
    tokens.get(..length).unwrap_or_default()
}

/// The parts between separators that stand in no brackets.
fn split<'t>(tokens: &'t [Token], separators: &str) -> Vec<&'t [Token]> {
    let mut depth = 0;
    let parts = tokens.split(|token| {
        depth += token.depth();
        depth == 0 && token.is(separators)
    });
    parts.filter(|part| !part.is_empty()).collect()
}

impl<'t> Launches<'t> {
    pub(super) fn new(language: Language, tokens: &'t [Token]) -> Self {
        let mut assigned: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (at, window) in tokens.windows(3).enumerate() {
            if let [name, sign, value] = window
                && !value.is("=>~")
                && (sign.is("=") || (sign.word() == "in" && value.is("[(")))
            {
                let value = statement(tokens.get(at + 2..).unwrap_or_default());
                let values = assigned.entry(name.word()).or_default();
                if sign.is("=") {
                    values.extend(split(value, ",").first());
                } else {
                    values.extend(split(statement(value.get(1..).unwrap_or_default()), ","));
                }
            }
        }
        Self {
            language,
            tokens,
            assigned,
        }
    }

    /// What may be started at a token. `wrappers` are the program's own functions that start what
    /// they are given.
    pub(super) fn at(&self, at: usize, wrappers: &BTreeSet<&str>) -> Vec<Spawn> {
        let Some([token, rest @ ..]) = self.tokens.get(at..) else {
            return Vec::new();
        };
        let name = token.word();
        if let Kind::Command(text) = &token.kind {
            return vec![Spawn::Shell(Text::new(text, 0))];
        }
        let is_perlish = matches!(self.language, Language::Perl | Language::Ruby);
        if name.is_empty() || !(is_perlish || rest.first().is_some_and(|it| it.is("("))) {
            return Vec::new();
        }
        let opens = name == "open" && is_perlish;
        let is_defined = self
            .tokens
            .get(at.wrapping_sub(1))
            .is_some_and(|it| Names("def sub function").contains(it.word()));
        if is_defined || !(opens || LAUNCHERS.contains(name) || wrappers.contains(name)) {
            return Vec::new();
        }
        let arguments = match rest {
            [open, inside @ ..] if open.is("(") => statement(inside),
            [first, ..] if is_perlish && first.indent.is_none() => statement(rest),
            _ => return Vec::new(),
        };
        let spawns = (0..MAX_STEPS).filter_map(|choice| {
            let mut words = self.list(arguments, choice, 0);
            if opens {
                words = piped(&words)?;
            } else if NAMING_TWICE.contains(name) && words.len() > 1 {
                words.remove(1);
            }
            let words: Vec<Text> = words.iter().map(|word| Text::new(word, 0)).collect();
            let first = words.first()?;
            Some(if first.as_str().contains(' ') {
                Spawn::Shell(first.clone())
            } else {
                Spawn::Program(words)
            })
        });
        let mut spawns: Vec<Spawn> = spawns.collect();
        spawns.dedup();
        spawns
    }

    /// The words of the positional items. `choice` picks among the values of a variable.
    fn list(&self, items: &[Token], choice: usize, steps: usize) -> Vec<String> {
        let mut words = Vec::new();
        for item in split(items, ",") {
            match item {
                [name, sign, value @ ..] if sign.is("=") && name.word() == "args" => {
                    words.extend(self.words(value, choice, steps))
                }
                // Options: a keyword, a table or a callback.
                [first, ..] if first.is("{") || split(item, "=:").len() > 1 => {}
                _ => words.extend(self.words(item, choice, steps)),
            }
        }
        words
    }

    fn words(&self, expression: &[Token], choice: usize, steps: usize) -> Vec<String> {
        let joins = if self.language == Language::Perl {
            "."
        } else {
            "+"
        };
        let terms = split(expression, joins)
            .into_iter()
            .map(|term| self.term(term, choice, steps));
        let terms: Vec<Vec<String>> = terms.collect();
        let is_list =
            terms.iter().any(|it| it.len() != 1) || expression.first().is_some_and(|it| it.is("["));
        if is_list {
            terms.concat()
        } else {
            vec![terms.concat().concat()]
        }
    }

    fn term(&self, term: &[Token], choice: usize, steps: usize) -> Vec<String> {
        let has = |word| term.iter().any(|it| it.word() == word);
        let strings: Vec<&str> = term
            .iter()
            .filter_map(|it| match &it.kind {
                Kind::Quoted(text) => Some(text.as_str()),
                _ => None,
            })
            .collect();
        match term {
            _ if steps > 2 * MAX_STEPS => vec![unknown()],
            [open, inside @ ..] if open.is("[(") && !has("__file__") => {
                self.list(statement(inside), choice, steps + 1)
            }
            [spread, rest @ ..] if spread.is("*.") => self.term(rest, choice, steps + 1),
            [
                Token {
                    kind: Kind::Quoted(_),
                    ..
                },
                ..,
            ] if !has("join") => {
                let is_filled = has("format") || term.iter().any(|it| it.is("%"));
                let literal = term
                    .iter()
                    .take_while(|it| matches!(it.kind, Kind::Quoted(_)))
                    .count();
                let text = strings.get(..literal).unwrap_or_default().concat();
                vec![if is_filled {
                    text.replace("%s", &unknown()).replace("{}", &unknown())
                } else {
                    text
                }]
            }
            _ if has("executable") => vec!["python".to_owned()],
            _ if has("execPath") => vec!["node".to_owned()],
            [name] | [name, _, _, _, _]
                if strings.is_empty() && self.assigned.contains_key(name.word()) =>
            {
                let values = self
                    .assigned
                    .get(name.word())
                    .map_or(&[][..], Vec::as_slice);
                let value = values.get(choice).or(values.last());
                value.map_or_else(|| vec![unknown()], |it| self.words(it, choice, steps + 2))
            }
            [.., name, _] if strings.is_empty() && (has("split") || has("str")) => {
                self.term(std::slice::from_ref(name), choice, steps + 1)
            }
            _ if strings.is_empty() => vec![unknown()],
            _ if has("split") => vec![strings.concat()],
            // A lookup or a path that is put together, as by `which("x")` and `join(here, "x")`.
            _ => vec![format!("{}/{}", unknown(), strings.join("/"))],
        }
    }
}

/// The command, if these arguments of `open` ask for a pipe.
fn piped(words: &[String]) -> Option<Vec<String>> {
    let at = words.iter().position(|word| {
        word.starts_with(['|', '-']) && word.contains('|') || word.ends_with('|')
    })?;
    Some(match words.get(at..)? {
        [mode, command @ ..] if mode.len() <= 2 => command.to_vec(),
        command => vec![command.first()?.trim_matches('|').to_owned()],
    })
}
