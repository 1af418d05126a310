//! Arithmetic in bash and zsh. Both evaluate the value of each name in it as arithmetic again, and
//! run any substitution that they find in a subscript.

use super::facts::Channel;
use super::values::words_of;
use super::variables::{in_environment, is_name_character};
use super::{Interpreter, Limited};
use crate::budget::NODE_COST;
use crate::cause::Cause;
use crate::rules::shapes::Place;
use crate::text::{Hole, Span, Text};

fn has_substitution(text: &str) -> bool {
    ["$(", "${", "$\\", "`"]
        .iter()
        .any(|opener| text.contains(opener))
}

impl Interpreter<'_> {
    /// Checks text that is evaluated as arithmetic, and the values of the names in it.
    pub(super) fn arithmetic(&mut self, text: &Text, span: Span) -> Limited<()> {
        self.allow_in(text, Place::Name)?;
        let mut seen: Vec<Text> = Vec::new();
        let mut pending = vec![text.clone()];
        while let Some(text) = pending.pop() {
            let source = text.as_str();
            // The concession that inline programs get, too.
            if has_substitution(source)
                || (text.is_computed() && self.facts.is_on(Channel::Ambient))
            {
                self.opaque_at(span, Cause::Arithmetic);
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

    /// zsh takes a value for arithmetic in more places than can be listed. So a word such as
    /// `a[$(…)]` is refused as soon as the shell keeps it.
    pub(super) fn refuse_latent_subscript(&mut self, word: &Text) {
        let mut parts = word.as_str().split('[');
        let mut before = parts.next().unwrap_or_default();
        for part in parts {
            let subscript = part.split(']').next().unwrap_or_default();
            if before.ends_with(is_name_character) && has_substitution(subscript) {
                self.opaque_at(word.span(), Cause::Arithmetic);
            }
            before = part;
        }
    }
}
