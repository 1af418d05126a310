//! What any cmdlet can do through its arguments: assign variables by its common parameters, and
//! define commands through the drives `function:` and `alias:`.

use super::{Interpreter, Limited};
use crate::analysis::ledger::Flag;
use crate::budget::NODE_COST;
use crate::cause::Cause;
use crate::names::Names;
use crate::program_name::program_name;
use crate::programs::{Argument, Form, Trait};
use crate::syntax::Dialect;
use crate::text::{Hole, Text};

/// Short names of the parameters by which any cmdlet assigns a variable.
const ASSIGNING_PARAMETERS: Names = Names("ov ev wv iv pv");

impl Interpreter<'_> {
    pub(super) fn check_cmdlet_arguments(
        &mut self,
        words: &[Text],
        arguments: &[Argument],
        input: &[Text],
    ) -> Limited<()> {
        let command = words
            .first()
            .map(|name| program_name(name.as_str()))
            .unwrap_or_default();
        let values = arguments.iter().filter(|it| it.form != Form::Parameter);
        let values: Vec<&Text> = values.flat_map(|it| &it.words).collect();
        let has_block = values.iter().any(|value| value.has(Hole::Block));
        if self.policy.programs.has(Trait::CallsMember, &command) {
            // Without a script block any value may be the member's name. With one, only a first
            // value can be another block.
            let suspects = if has_block { 1 } else { values.len() };
            self.check_member_names(values.iter().take(suspects).copied());
        }
        for argument in arguments {
            let assigns =
                argument.form == Form::Parameter && argument.words.iter().any(names_a_variable);
            if assigns || argument.form == Form::Splat {
                self.ledger.raise(Flag::Clobbered);
            }
        }
        let drives: Vec<String> = values.iter().map(|value| drive(value)).collect();
        let uses = |names| drives.iter().any(|drive| Names(names).contains(drive));
        // A variable can be assigned through the item that stands for it.
        let looks = self.policy.programs.has(Trait::LooksAtDrives, &command);
        if uses("variable") || (uses("env environment") && !looks) {
            self.ledger.raise(Flag::Clobbered);
            self.ledger.store(words)?;
        }
        if uses("function") {
            self.ledger.raise(Flag::RemovedFunction);
        }
        if uses("function alias") && !looks {
            let is_known = |value: &&Text| value.is_known() || value.has(Hole::Block);
            if self.policy.programs.has(Trait::DefinesItem, &command)
                && input.is_empty()
                && values.iter().all(is_known)
            {
                self.define_on_drive(&values, uses("function"))?;
            } else {
                self.ledger.opaque(Cause::FunctionDrive);
            }
        }
        Ok(())
    }

    /// The arguments are not bound. Any of them may be the name, and any other the definition.
    fn define_on_drive(&mut self, values: &[&Text], is_function: bool) -> Limited<()> {
        self.budget
            .spend(values.len().saturating_pow(2).saturating_mul(NODE_COST))?;
        for value in values.iter().filter(|value| value.is_known()) {
            let name = value.tail(
                value
                    .as_str()
                    .rfind([':', '/', '\\'])
                    .map_or(0, |at| at + 1),
            );
            if is_function {
                self.define_function(&name);
                self.run_text_later(Dialect::PowerShell, value)?;
                continue;
            }
            if name.as_str().contains('-') && !drive(value).is_empty() {
                self.ledger.opaque(Cause::AliasAsCmdlet);
            }
            for other in values.iter().filter(|other| *other != value) {
                self.written.rename(
                    &mut self.ledger,
                    other,
                    if drive(value).is_empty() {
                        value
                    } else {
                        &name
                    },
                )?;
            }
        }
        Ok(())
    }
}

/// The drive or the provider that a path starts with, in lower case.
fn drive(path: &Text) -> String {
    // After a space it is prose, or names nothing that a command could call.
    let parts = path
        .as_str()
        .split_once(':')
        .filter(|(_, name)| !name.starts_with(' '));
    let qualified = parts.map_or("", |(drive, _)| drive);
    qualified
        .rsplit('\\')
        .next()
        .unwrap_or_default()
        .to_lowercase()
}

/// Whether a parameter may be `-OutVariable` or one of its kin, in any abbreviation.
fn names_a_variable(parameter: &Text) -> bool {
    let name = parameter.as_str().trim_matches(['-', ':']).to_lowercase();
    let abbreviates =
        |full: &str| full.find('v').is_some_and(|at| name.len() > at) && full.starts_with(&name);
    ASSIGNING_PARAMETERS.contains(&name)
        || (name.len() > 1 && "pipelinevariable".starts_with(&name))
        || Names("outvariable errorvariable warningvariable informationvariable variable")
            .iter()
            .any(abbreviates)
}
