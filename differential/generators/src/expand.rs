//! Turns a rule of the grammar into text.

use std::fmt::Write;

use arbitrary::{Error, Result, Unstructured};
use shellgate_cases::Shell;

use crate::grammar::{GRAMMAR, Grammar, Piece, RuleId};
use crate::random;

/// Past either limit a rule takes its first template, which never recurses. Depth needs a limit of
/// its own because each level of quoting can double the text.
const MAX_DEPTH: usize = 12;
const MAX_BYTES: usize = 260;

/// One text of the shell's rule with this name.
pub(crate) fn rule(shell: Shell, name: &str, entropy: &mut Unstructured<'_>) -> Result<String> {
    let grammar = GRAMMAR.as_ref().map_err(|_| Error::IncorrectFormat)?;
    let scope = match shell {
        Shell::Bash => "bash",
        Shell::PowerShell => "powershell",
    };
    let mut expansion = Expansion {
        grammar,
        entropy,
        stand_ins: Vec::new(),
        depth: 0,
        text: String::with_capacity(192),
    };
    let done = grammar.find(scope, name).and_then(|id| expansion.rule(id));
    done.map(|()| expansion.text).ok_or(Error::IncorrectFormat)
}

struct Expansion<'a, 'bytes> {
    grammar: &'a Grammar,
    entropy: &'a mut Unstructured<'bytes>,
    stand_ins: Vec<(RuleId, RuleId)>,
    depth: usize,
    text: String,
}

impl Expansion<'_, '_> {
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

    fn pieces(&mut self, pieces: &[Piece], name: &mut Option<(char, usize)>) -> Option<()> {
        for piece in pieces {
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
                    let start = self.text.len();
                    self.pieces(inner, name)?;
                    let inner = self.text.split_off(start);
                    filter(&inner, &mut self.text);
                }
                Piece::Rebound(old, new, inner) => {
                    self.stand_ins.push((*old, *new));
                    self.pieces(inner, name)?;
                    self.stand_ins.pop();
                }
            }
        }
        Some(())
    }

    /// A letter and a number make no keyword, and keep cases distinct at the cost of a few bytes.
    fn make_up_name(&mut self) -> (char, usize) {
        let letter =
            random::pick(self.entropy, b"abcdfhjknqrtuvwy").map_or('a', |&byte| byte.into());
        (letter, 100 + random::below(self.entropy, 9900))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_ends_without_entropy() {
        let grammar = GRAMMAR.as_ref().unwrap();
        for id in 0..grammar.rules.len() {
            let mut expansion = Expansion {
                grammar,
                entropy: &mut Unstructured::new(&[]),
                stand_ins: Vec::new(),
                depth: 0,
                text: String::new(),
            };
            assert_eq!(expansion.rule(id), Some(()));
        }
    }
}
