//! Shell text into which names are spliced, as by `xargs -I{} sh -c 'wc {}'`.
//!
//! Such a name is taken to be free of quotes and operators, unless the command could have chosen
//! it. It still counts as computed wherever the nested shell puts it.

use super::{Interpreter, Limited};
use crate::analysis::ledger::{Channel, Flag};
use crate::analysis::values::Value;
use crate::programs::Trait;
use crate::syntax::{Dialect, Expr, Store, Variable};
use crate::text::{Hole, Text};

impl Interpreter<'_> {
    /// The text in a form that a reader takes, if only names fill its holes.
    pub(super) fn with_spliced_names(&mut self, code: &Text) -> Limited<Option<Text>> {
        // A sourced file or an inline program may have set any variable.
        let is_unsettled = self.streams.is_in_program
            || (code.has_inherited() && !self.functions.libraries.read(&()).is_empty());
        let is_doubtful = is_unsettled
            || self.ledger.is_raised(Flag::OddName)
            || self.ledger.is_on(Channel::Ambient)
            || self.ledger.live_mention(code)?.is_some();
        Ok(code.masked_names().filter(|_| !is_doubtful))
    }

    /// A program that does more than read may name a file after any of its arguments.
    pub(super) fn note_possible_names(&mut self, program: &str, arguments: &[Text]) {
        let names_nothing = [Trait::OnlyReads, Trait::CallsMember];
        if !self.policy.programs.has_any(&names_nothing, program) {
            for argument in arguments
                .iter()
                .filter(|it| it.is_known() || it.is_computed())
            {
                self.ledger.note_odd_name(argument);
            }
        }
    }

    /// The item that a call with these words and this input gives to its script blocks.
    pub(super) fn item_for(&mut self, words: &[Expr], input: &[Text]) -> Option<Text> {
        let ([Expr::Literal(name), Expr::Block(..)], [names]) = (words, input) else {
            return None;
        };
        let name = name.as_str().to_lowercase();
        let is_loop = self.policy.programs.has(Trait::CallsMember, &name)
            && self.functions.names.read(&name).is_empty()
            && self.written.renames.read(&name).is_empty();
        (is_loop && names.is_names()).then(|| Text::name(names.origin(0)))
    }

    /// The value of PowerShell's `$_`, if `variable` is that and its value is known.
    pub(super) fn current_item(&mut self, variable: &Variable) -> Option<Value> {
        let is_item = self.dialect == Dialect::PowerShell
            && variable.store == Store::Session
            && variable.name.as_str() == "_";
        let item = self.streams.item.clone().filter(|_| is_item)?;
        let is_assigned = ["$_", "$psitem"].iter().any(|it| self.variables.is_set(it));
        (!is_assigned && !self.ledger.is_raised(Flag::Clobbered)).then(|| vec![item.into()])
    }

    /// Walks something in which `$_` is `item`, or else is not known.
    pub(super) fn with_item<T>(
        &mut self,
        item: Option<Text>,
        walk: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.streams.item, item);
        let result = walk(self);
        self.streams.item = outer;
        result
    }
}

/// Of a listing that is cut into words, each word is one name.
pub(super) fn one_of_listing(word: &Text) -> Option<Text> {
    let is_cut = word.has(Hole::Words) && word.with_holes(Hole::Words, Hole::Computed).is_names();
    is_cut.then(|| Text::name(word.origin(0)))
}
