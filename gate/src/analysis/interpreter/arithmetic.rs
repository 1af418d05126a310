//! Arithmetic in bash and zsh. Both evaluate the value of each name in it as arithmetic again, and
//! run any substitution that they find in a subscript.

use super::{Interpreter, Limited};
use crate::analysis::ledger::{Channel, has_substitution};
use crate::analysis::values::words_of;
use crate::analysis::variables::{in_environment, is_name_character};
use crate::budget::NODE_COST;
use crate::cause::Cause;
use crate::rules::shapes::Place;
use crate::text::{Hole, Span, Text};

impl Interpreter<'_> {
    /// Checks text that is evaluated as arithmetic, and the values of the names in it.
    pub(super) fn arithmetic(&mut self, text: &Text, span: Span) -> Limited<()> {
        self.ledger.allow_in(text, Place::Name)?;
        let mut seen: Vec<Text> = Vec::new();
        let mut pending = vec![text.clone()];
        while let Some(text) = pending.pop() {
            let source = text.as_str();
            // The concession that inline programs get, too.
            if has_substitution(source)
                || (text.is_computed() && self.ledger.is_on(Channel::Ambient))
            {
                self.ledger.opaque_at(span, Cause::Arithmetic);
            }
            let assigns = ["=", "++", "--"]
                .iter()
                .any(|operator| source.contains(operator));
            for name in text.split(|it| !is_name_character(it)) {
                self.budget.spend(seen.len() + NODE_COST)?;
                if name.as_str().starts_with(|it: char| !it.is_ascii_digit())
                    && !seen.contains(&name)
                {
                    seen.push(name.clone());
                    let variable = in_environment(name);
                    if assigns {
                        self.set_variable(
                            &variable,
                            vec![Text::hole(Hole::Number, span.start).into()],
                        )?;
                    }
                    pending.extend(words_of(&self.read_variable(&variable)?).cloned());
                }
            }
        }
        Ok(())
    }
}
