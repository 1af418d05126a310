//! Turns a rule of the grammar into text and files.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::mem;

use arbitrary::Unstructured;
use shellgate_cases::{Case, Shell};

use crate::call::Call;
use crate::grammar::{self, GRAMMAR, Grammar, Piece, RuleId};
use crate::{filter, random};

/// Past either limit a rule takes its first template, which never recurses. Depth needs a limit of
/// its own because each level of quoting can double the text.
const MAX_DEPTH: usize = 12;
const MAX_BYTES: usize = 260;

/// A file starts afresh, but so much deeper than the file that runs it, so that a chain ends.
const DEPTH_OF_A_FILE: usize = 3;

/// One text of the shell's rule with this name.
pub(crate) fn rule(
    shell: Shell,
    name: &str,
    call: &Call,
    entropy: &mut Unstructured<'_>,
) -> Option<String> {
    let mut expansion = Expansion::new(shell, call, entropy)?;
    expansion.named(name)?;
    Some(expansion.text)
}

/// Like [`rule`], for a rule that writes files.
pub(crate) fn project(
    shell: Shell,
    name: &str,
    call: &Call,
    entropy: &mut Unstructured<'_>,
) -> Option<Case> {
    let mut expansion = Expansion::new(shell, call, entropy)?;
    expansion.is_project = true;
    expansion.named(name)?;
    Some(expansion.into_case())
}

/// The case that a template gives when every choice is the first.
pub(crate) fn plainest(shell: Shell, template: &[Piece], call: &Call) -> Option<Case> {
    let entropy = &mut Unstructured::new(&[]);
    let mut expansion = Expansion::new(shell, call, entropy)?;
    expansion.pieces(template, &mut None)?;
    Some(expansion.into_case())
}

/// The words of a rule in `grammar/calls/`, if it has one with this name.
pub(crate) fn words(name: &str, entropy: &mut Unstructured<'_>) -> Option<Vec<String>> {
    let id = GRAMMAR.as_ref().ok()?.own("calls", name)?;
    let call = Call::default();
    let mut expansion = Expansion::new(Shell::Bash, &call, entropy)?;
    expansion.rule(id)?;
    let words = expansion.text.split_ascii_whitespace();
    Some(words.map(str::to_owned).collect())
}

/// A letter and a number make no keyword, and keep cases distinct at the cost of a few bytes.
type Name = (char, usize);

struct Expansion<'a, 'bytes> {
    grammar: &'a Grammar,
    shell: Shell,
    call: &'a Call,
    entropy: &'a mut Unstructured<'bytes>,
    is_project: bool,
    stand_ins: Vec<(RuleId, RuleId)>,
    names: Vec<Name>,
    /// The position of the word or repetition whose turn it is.
    turn: usize,
    depth: usize,
    open_files: usize,
    /// Where files go. It is empty or ends in a slash.
    folder: String,
    text: String,
    files: BTreeMap<String, String>,
}

impl<'a, 'bytes> Expansion<'a, 'bytes> {
    fn new(shell: Shell, call: &'a Call, entropy: &'a mut Unstructured<'bytes>) -> Option<Self> {
        Some(Self {
            grammar: GRAMMAR.as_ref().ok()?,
            shell,
            call,
            entropy,
            is_project: false,
            stand_ins: Vec::new(),
            names: Vec::new(),
            turn: 0,
            depth: 0,
            open_files: 0,
            folder: String::new(),
            text: String::with_capacity(192),
            files: BTreeMap::new(),
        })
    }

    fn into_case(self) -> Case {
        Case {
            files: self.files,
            ..Case::made_up(self.shell, self.text)
        }
    }

    fn named(&mut self, name: &str) -> Option<()> {
        self.rule(self.grammar.find(grammar::scope(self.shell), name)?)
    }

    fn rule(&mut self, id: RuleId) -> Option<()> {
        let stand_in = self.stand_ins.iter().rfind(|(old, _)| *old == id);
        let rule = self
            .grammar
            .rules
            .get(stand_in.map_or(id, |(_, new)| *new))?;
        let free = self.depth < MAX_DEPTH && self.text.len() < MAX_BYTES;
        let position = if free && rule.templates.len() > 1 {
            *random::pick(self.entropy, &rule.lots)?
        } else {
            0
        };
        self.depth += 1;
        self.pieces(rule.templates.get(position)?, &mut None)?;
        self.depth -= 1;
        Some(())
    }

    fn pieces(&mut self, pieces: &[Piece], name: &mut Option<Name>) -> Option<()> {
        pieces.iter().try_for_each(|piece| self.piece(piece, name))
    }

    fn piece(&mut self, piece: &Piece, name: &mut Option<Name>) -> Option<()> {
        match piece {
            Piece::Text(text) => self.text.push_str(text),
            Piece::Name => {
                let (letter, number) = *name.get_or_insert_with(|| self.make_up_name());
                write!(self.text, "{letter}{number}").ok()?;
            }
            Piece::Rule(id) => self.rule(*id)?,
            Piece::Choice(options) => {
                let option = random::pick(self.entropy, options)?;
                self.pieces(option, name)?;
            }
            Piece::Filtered(filter, inner) => {
                let inner = self.aside(inner, name)?;
                filter(&inner, &mut self.text);
            }
            Piece::Rebound(old, new, inner) => {
                self.stand_ins.push((*old, *new));
                self.pieces(inner, name)?;
                self.stand_ins.pop();
            }
            Piece::Program => self.text.push_str(&self.call.program),
            Piece::EachWord(between, inner) => {
                self.repeat(self.call.words.len(), between, inner, name)?;
            }
            Piece::Word => self.text.push_str(self.call.words.get(self.turn)?),
            Piece::Argument => {
                filter::argument(self.shell, self.call.words.get(self.turn)?, &mut self.text);
            }
            Piece::Repeated(times, inner) => self.repeat(*times, "", inner, name)?,
            Piece::Count => write!(self.text, "{}", self.turn).ok()?,
            Piece::File(path, content) => self.file(path, content, name)?,
            Piece::Within(inner) => {
                let outer = self.folder.len();
                let folder = self.aside(&[Piece::Name], name)?;
                self.folder.extend([&folder, "/"]);
                self.pieces(inner, name)?;
                self.folder.truncate(outer);
            }
            Piece::AroundPath(_) if self.is_project => {}
            Piece::AroundPath(inner) => self.pieces(inner, name)?,
        }
        Some(())
    }

    /// The text of the pieces, which is not added to ours.
    fn aside(&mut self, pieces: &[Piece], name: &mut Option<Name>) -> Option<String> {
        let start = self.text.len();
        self.pieces(pieces, name)?;
        Some(self.text.split_off(start))
    }

    fn repeat(
        &mut self,
        times: usize,
        between: &str,
        pieces: &[Piece],
        name: &mut Option<Name>,
    ) -> Option<()> {
        let outer = self.turn;
        for turn in 0..times {
            if turn > 0 {
                self.text.push_str(between);
            }
            self.turn = turn;
            self.pieces(pieces, name)?;
        }
        self.turn = outer;
        Some(())
    }

    fn file(&mut self, path: &[Piece], content: &[Piece], name: &mut Option<Name>) -> Option<()> {
        let path = self.aside(path, name)?;
        let (outer_text, outer_depth) = (mem::take(&mut self.text), self.depth);
        self.open_files += 1;
        self.depth = self.open_files * DEPTH_OF_A_FILE;
        self.pieces(content, name)?;
        self.open_files -= 1;
        self.depth = outer_depth;
        let content = mem::replace(&mut self.text, outer_text);
        // Of two with one path the inner one stays, so that no file runs itself by accident.
        let entry = self.files.entry(format!("{}{path}", self.folder));
        entry.or_insert(content);
        self.text.push_str(&path);
        Some(())
    }

    /// A name that is new to this expansion, even once the entropy is used up.
    fn make_up_name(&mut self) -> Name {
        let letter =
            random::pick(self.entropy, b"abcdfhjknqrtuvwy").map_or('a', |&byte| byte.into());
        let mut name = (letter, 100 + random::below(self.entropy, 9900));
        while self.names.contains(&name) {
            name.1 += 1;
        }
        self.names.push(name);
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_ends_without_entropy() {
        let call = Call {
            program: "git".to_owned(),
            words: vec!["push".to_owned()],
        };
        for id in 0..GRAMMAR.as_ref().unwrap().rules.len() {
            assert!(plainest(Shell::Bash, &[Piece::Rule(id)], &call).is_some());
        }
    }
}
