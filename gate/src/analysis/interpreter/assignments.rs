//! Assigns variables, and follows what that sets off.

use super::{Interpreter, Limited};
use crate::analysis::ledger::Flag;
use crate::analysis::values::{Fields, Value, words_of};
use crate::analysis::variables::{in_environment, is_name_character, is_tied, key, touch};
use crate::cause::Cause;
use crate::programs::Form;
use crate::rules::shapes::Place;
use crate::syntax::{Assignment, Store, Variable};
use crate::text::{Hole, Text};

/// The variable that a word starts with, before any subscript or `+=`.
fn variable_in(word: &Text) -> Variable {
    let length = word.as_str().find(|it| !is_name_character(it));
    in_environment(word.slice(0..length.unwrap_or(word.len())))
}

impl Interpreter<'_> {
    pub(super) fn read_variable(&mut self, variable: &Variable) -> Limited<Value> {
        if let Some(item) = self.current_item(variable) {
            return Ok(item);
        }
        self.variables
            .read(&mut self.ledger, variable, self.dialect)
    }

    /// A file's `$1` and its kin. `$0` is none of its arguments.
    pub(super) fn argument(&self, number: usize) -> Limited<Text> {
        let Some(index) = number.checked_sub(1) else {
            return self.ledger.widen(Hole::Computed, []);
        };
        let handed = self
            .ledger
            .script
            .as_ref()
            .and_then(|it| it.handed.get(index));
        let mut word = self.ledger.widen(Hole::Computed, handed)?;
        if !word.has(Hole::Handed) {
            word.push_hole(Hole::Handed, self.ledger.site.start);
        }
        Ok(word)
    }

    pub(super) fn assign(&mut self, assignment: &Assignment, input: &[Text]) -> Limited<()> {
        let value = self.evaluate(&assignment.value, input)?;
        self.set_variable(&assignment.variable, value)
    }

    /// Assigns to a name that a builtin or a launcher was given as text, perhaps with a subscript.
    pub(super) fn set_by_name(
        &mut self,
        name: &Text,
        value: Text,
        is_certain: bool,
    ) -> Limited<()> {
        let variable = variable_in(name);
        if variable.name.len() == name.len() {
            if is_certain {
                self.variables.mark_assigned(&variable);
            }
            return self.set_variable(&variable, vec![value.into()]);
        }
        self.follow_environment(name.as_str(), &[], self.ledger.site)?;
        self.arithmetic(name, self.ledger.site)?;
        if !name.is_known() {
            self.ledger.raise(Flag::Clobbered);
        }
        self.ledger.store(&[name.clone(), value.clone()])?;
        let old = self.read_variable(&variable)?;
        let mixed = self
            .ledger
            .widen(Hole::Words, words_of(&old).chain([&value]))?;
        self.set_variable(&variable, vec![mixed.into()])
    }

    pub(super) fn declare_array(&mut self, name: &Text) -> Limited<()> {
        let empty = Fields {
            form: Form::List,
            ..Fields::default()
        };
        self.set_variable(&in_environment(name.clone()), vec![empty])
    }

    pub(super) fn opaque_if_array(&mut self, name: &Text) -> Limited<()> {
        let is_array = |case: &Fields| {
            case.form == Form::List || case.words.iter().any(|it| it.has(Hole::Words))
        };
        if self.read_variable(&variable_in(name))?.iter().any(is_array) {
            self.ledger.opaque(Cause::ComputedArray);
        }
        Ok(())
    }

    pub(super) fn set_variable(&mut self, variable: &Variable, value: Value) -> Limited<()> {
        touch(&mut self.ledger, variable)?;
        let key = key(variable, self.dialect);
        if self.is_lenient() {
            self.variables.forget_old_values(&self.ledger, &key);
        }
        for case in value {
            for word in &case.words {
                self.ledger.allow_in(word, Place::Stored)?;
                if is_tied(&key) {
                    self.ledger.note_odd_name(word);
                }
            }
            if variable.store == Store::Environment {
                self.follow_environment(&key, &case.words, variable.name.span())?;
            }
            self.variables.add(&self.ledger, variable, &key, case)?;
        }
        Ok(())
    }
}
