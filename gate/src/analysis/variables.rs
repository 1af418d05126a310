//! Reads and assigns variables.

use super::facts::Channel;
use super::values::{Fields, Value, push_new, words_of};
use super::{Interpreter, Limited, folders};
use crate::cause::Cause;
use crate::names::Names;
use crate::program_name::program_name;
use crate::programs::Form;
use crate::rules::hosts::Host;
use crate::rules::shapes::Place;
use crate::syntax::{Assignment, Dialect, Store, Variable};
use crate::text::{Hole, Text};

/// The shells set these by themselves, to text that the command can choose.
const IMPLICIT: Names = Names(
    "@ * _ - REPLY MAPFILE OPTARG FUNCNAME BASH_REMATCH BASH_COMMAND BASH_ARGV BASH_ARGV0
    BASH_EXECUTION_STRING ZSH_EXECUTION_STRING MATCH match argv reply funcstack
    $_ $psitem $input $args $this $matches $error $foreach $switch $event $eventargs $sender
    $psboundparameters $myinvocation $^ $$",
);

/// The shell changes these as well, so an assignment does not settle their value.
const SHARED_WITH_THE_SHELL: Names =
    Names("PWD OLDPWD PATH CDPATH FPATH MANPATH MAILPATH PSVAR $pwd");

/// PowerShell adds the arguments in this variable to any call.
const DEFAULT_ARGUMENTS: &str = "$psdefaultparametervalues";

/// This leads to the objects that look commands up and run them.
const ENGINE: &str = "$executioncontext";

/// PowerShell's own variables that the command cannot choose. Any other may hold anything.
const POWERSHELL_CONSTANTS: Names =
    Names("$home $pwd $pshome $psscriptroot $profile $pid $true $false");

/// How many of a variable's earlier values outlast an assignment in a file. Scripts use one name
/// for many things, and each value multiplies the work on every command that has it.
const RECENT_VALUES: usize = 3;

/// The name under which a variable is known to be assigned.
fn exact_name(variable: &Variable) -> String {
    match variable.store {
        Store::Environment => variable.name.as_str().to_owned(),
        Store::Session => format!("${}", variable.name.as_str().to_lowercase()),
    }
}

pub(super) fn in_environment(name: Text) -> Variable {
    Variable {
        name,
        store: Store::Environment,
    }
}

pub(super) fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// The value that a variable had before the command began.
fn inherited(variable: &Variable, key: &str, host: &Host) -> Text {
    let origin = variable.name.origin(0);
    match folders::stand_in(key, host) {
        Some(path) => Text::new(&path, origin),
        None => Text::hole(Hole::Inherited, origin),
    }
}

impl Interpreter<'_> {
    /// The name under which values are kept. Windows ignores the case of environment variables.
    fn key(&self, variable: &Variable) -> String {
        match (self.dialect, variable.store) {
            (Dialect::PowerShell | Dialect::Cmd, Store::Environment) => {
                variable.name.as_str().to_uppercase()
            }
            _ => exact_name(variable),
        }
    }

    fn touch(&mut self, variable: &Variable) -> Limited<()> {
        if variable.store == Store::Session && exact_name(variable) == DEFAULT_ARGUMENTS {
            self.opaque_if_mentioned(Cause::DefaultArguments);
            self.facts.put(Channel::DefaultArguments, Text::default());
        } else if variable.store == Store::Session && exact_name(variable) == ENGINE {
            self.opaque_if_mentioned(Cause::PowershellEngine);
        }
        self.allow_in(&variable.name, Place::Name).map(drop)
    }

    pub(super) fn read_variable(&mut self, variable: &Variable) -> Limited<Value> {
        self.touch(variable)?;
        let name = exact_name(variable);
        let key = self.key(variable);
        let mut value = self.facts.variables.read(&key).to_vec();
        self.budget
            .spend(self.assigned.len() + value.iter().map(Fields::size).sum::<usize>())?;
        let is_assigned = self.assigned.contains(&name) && !SHARED_WITH_THE_SHELL.contains(&name);
        if self.is_lenient() && name != "$null" {
            return self.evident_value(variable, value, is_assigned);
        }
        let is_list = |case: &Fields| case.form == Form::List;
        let is_unknown = match variable.store {
            Store::Session if name == "$null" => return Ok(vec![Fields::default()]),
            // An array or an object can be changed through any other name for it.
            Store::Session => {
                !(is_assigned || POWERSHELL_CONSTANTS.contains(&name))
                    || value
                        .iter()
                        .any(|case| is_list(case) || case.single().is_none())
            }
            // A plain assignment to an array replaces only its first word.
            Store::Environment => value.iter().any(is_list) && !value.iter().all(is_list),
        };
        if is_unknown || IMPLICIT.contains(&name) || self.facts.is_on(Channel::Clobbered) {
            return Ok(vec![self.ambient(Hole::Words)?.into()]);
        }
        if !is_assigned {
            push_new(
                &mut value,
                inherited(variable, &key, self.policy.host).into(),
            );
        }
        // An error, a subshell or `unset` can leave any variable empty.
        push_new(&mut value, Text::default().into());
        Ok(value)
    }

    /// A file's `$1` and its kin. `$0` is none of its arguments.
    pub(super) fn argument(&self, number: usize) -> Limited<Text> {
        let Some(index) = number.checked_sub(1) else {
            return self.widen(Hole::Computed, []);
        };
        let handed = self.script.as_ref().and_then(|it| it.handed.get(index));
        let mut word = self.widen(Hole::Computed, handed)?;
        if !word.has(Hole::Handed) {
            word.push_hole(Hole::Handed, self.site.start);
        }
        Ok(word)
    }

    /// The values for which a file gives evidence. A value from outside counts only for want of one.
    fn evident_value(
        &mut self,
        variable: &Variable,
        mut value: Value,
        is_assigned: bool,
    ) -> Limited<Value> {
        let name = exact_name(variable);
        let is_own = |case: &Fields| {
            !case
                .words
                .iter()
                .all(|it| it.is_empty() || it.is_inherited())
        };
        let is_implicit = IMPLICIT.contains(&name)
            || (variable.store == Store::Session && !POWERSHELL_CONSTANTS.contains(&name));
        if Names("@ * $args").contains(&name) {
            return Ok(vec![
                Text::join(
                    &[Hole::Words, Hole::Handed].map(|it| Text::hole(it, self.site.start)),
                    "",
                )
                .into(),
            ]);
        } else if value.iter().any(is_own) && !SHARED_WITH_THE_SHELL.contains(&name) {
            value.retain(|case| !case.words.iter().any(Text::is_inherited));
        } else if is_implicit {
            return Ok(vec![self.ambient(Hole::Words)?.into()]);
        } else if !is_assigned || value.is_empty() {
            push_new(
                &mut value,
                inherited(variable, &self.key(variable), self.policy.host).into(),
            );
        }
        if !is_assigned || value.is_empty() {
            push_new(&mut value, Text::default().into());
        }
        Ok(value)
    }

    pub(super) fn assign(&mut self, assignment: &Assignment, input: &[Text]) -> Limited<()> {
        let value = self.evaluate(&assignment.value, input)?;
        self.set_variable(&assignment.variable, value)
    }

    pub(super) fn mark_assigned(&mut self, variable: &Variable) {
        self.assigned.push(exact_name(variable));
    }

    /// Assigns to a name that a builtin or a launcher was given as text, perhaps with a subscript.
    pub(super) fn set_by_name(
        &mut self,
        name: &Text,
        value: Text,
        is_certain: bool,
    ) -> Limited<()> {
        let length = name
            .as_str()
            .find(|it| !is_name_character(it))
            .unwrap_or(name.len());
        let variable = in_environment(name.slice(0..length));
        if length == name.len() {
            if is_certain {
                self.mark_assigned(&variable);
            }
            return self.set_variable(&variable, vec![value.into()]);
        }
        self.follow_environment(name.as_str(), &[], self.site)?;
        self.arithmetic(name, self.site)?;
        if !name.is_known() {
            self.facts.put(Channel::Clobbered, name.clone());
        }
        self.store(&[name.clone(), value.clone()])?;
        let old = self.read_variable(&variable)?;
        let mixed = self.widen(Hole::Words, words_of(&old).chain([&value]))?;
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
        // It ends before the `+` of `+=`.
        let length = name.as_str().find(|it| !is_name_character(it));
        let variable = in_environment(name.slice(0..length.unwrap_or(name.len())));
        let is_array = |case: &Fields| {
            case.form == Form::List || case.words.iter().any(|it| it.has(Hole::Words))
        };
        if self.read_variable(&variable)?.iter().any(is_array) {
            self.opaque(Cause::ComputedArray);
        }
        Ok(())
    }

    pub(super) fn set_variable(&mut self, variable: &Variable, value: Value) -> Limited<()> {
        self.touch(variable)?;
        let key = self.key(variable);
        if self.is_lenient() {
            let is_evident = |case: &Fields| {
                case.words
                    .iter()
                    .any(|it| self.policy.guard.mentions(it.as_str()).next().is_some())
            };
            self.facts
                .variables
                .forget_all_but(&key, RECENT_VALUES, is_evident);
        }
        for mut case in value {
            for word in &case.words {
                self.allow_in(word, Place::Stored)?;
            }
            if variable.store == Store::Environment {
                self.follow_environment(&key, &case.words, variable.name.span())?;
            }
            let variables = &self.facts.variables;
            self.budget
                .spend(case.size() * (1 + variables.count(&key)))?;
            if !variables.has(&key, &case) && !self.facts.keeps_detail(variables.count(&key)) {
                let hole = if case.single().is_some() {
                    Hole::Computed
                } else {
                    Hole::Words
                };
                case = self.widen(hole, &case.words)?.into();
            }
            if self.is_lenient() && !self.facts.has_evident_value {
                let is_evident = |it: &Text| {
                    folders::is_temporary(it.as_str())
                        || self.policy.guard.covers(&program_name(
                            it.as_str().split(' ').next().unwrap_or_default(),
                        ))
                };
                self.facts.has_evident_value = case.words.iter().any(is_evident);
            }
            // Elsewhere than on Windows, a child finds it under the name as it was written.
            let written = exact_name(variable);
            if written != key {
                self.facts.variables.add(written, case.clone());
            }
            self.facts.variables.add(key.clone(), case);
        }
        Ok(())
    }
}
