//! The values that each variable may have, and the names that are certainly assigned.

use super::facts::Facts;
use super::ledger::{Flag, Ledger};
use super::values::{Fields, Value, push_new};
use super::{Limited, paths};
use crate::cause::Cause;
use crate::names::Names;
use crate::program_name::program_name;
use crate::programs::Form;
use crate::rules::shapes::Place;
use crate::syntax::{Dialect, Store, Variable};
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

/// Whether zsh copies the variable to the one of that name in capitals, as it does `path`.
pub(super) fn is_tied(name: &str) -> bool {
    Names("path cdpath fpath manpath mailpath psvar fignore module_path watch").contains(name)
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
fn inherited(variable: &Variable, key: &str) -> Text {
    let origin = variable.name.origin(0);
    match paths::stand_in(key) {
        Some(path) => Text::new(&path, origin),
        None => Text::hole(Hole::Inherited, origin),
    }
}

/// The name under which values are kept. Windows ignores the case of environment variables.
pub(super) fn key(variable: &Variable, dialect: Dialect) -> String {
    match (dialect, variable.store) {
        (Dialect::PowerShell | Dialect::Cmd, Store::Environment) => {
            variable.name.as_str().to_uppercase()
        }
        _ => exact_name(variable),
    }
}

pub(super) fn touch(ledger: &mut Ledger<'_>, variable: &Variable) -> Limited<()> {
    if variable.store == Store::Session && exact_name(variable) == DEFAULT_ARGUMENTS {
        ledger.opaque_if_mentioned(Cause::DefaultArguments);
        ledger.raise(Flag::DefaultArguments);
    } else if variable.store == Store::Session && exact_name(variable) == ENGINE {
        ledger.opaque_if_mentioned(Cause::PowershellEngine);
    }
    ledger.allow_in(&variable.name, Place::Name).map(drop)
}

/// What is certain at some point of the walk.
#[derive(PartialEq, Eq)]
pub(super) enum Binding {
    Variable(String),
    /// A function, with the number of scripts around its definition.
    Function(String, usize),
}

#[derive(Default)]
pub(super) struct Scope {
    /// A scope ends at a position in this list, so a binding that is lost leaves a gap.
    pub(super) bindings: Vec<Option<Binding>>,
    /// How many scripts enclose the place being walked.
    pub(super) depth: usize,
}

#[derive(Default)]
pub(super) struct Variables {
    pub(super) values: Facts<String, Fields>,
    /// The ones that are handed on to programs.
    pub(super) exported: Facts<String, ()>,
    /// The ones that the command assigns computed text, and not only text that has lost its detail.
    computed: Facts<String, ()>,
    /// Whether one in a file holds a guarded program's name or a temporary folder.
    pub(super) has_evident_value: bool,
    pub(super) scope: Scope,
}

impl Variables {
    pub(super) fn settle(&mut self, is_lenient: bool) -> bool {
        // In a file, a variable's later values are worth another walk only if they are evidence.
        self.values.is_stale &= !is_lenient || self.has_evident_value;
        self.values.settle() & self.exported.settle() & self.computed.settle()
    }

    pub(super) fn is_set(&mut self, name: &str) -> bool {
        !self.values.read(&name.to_owned()).is_empty()
    }

    pub(super) fn is_computed(&mut self, name: &str) -> bool {
        !self.computed.read(&name.to_owned()).is_empty()
    }

    pub(super) fn read(
        &mut self,
        ledger: &mut Ledger<'_>,
        variable: &Variable,
        dialect: Dialect,
    ) -> Limited<Value> {
        touch(ledger, variable)?;
        let name = exact_name(variable);
        let key = key(variable, dialect);
        let mut value = self.values.read(&key).to_vec();
        ledger
            .budget
            .spend(self.scope.bindings.len() + value.iter().map(Fields::size).sum::<usize>())?;
        let is_assigned = self
            .scope
            .bindings
            .contains(&Some(Binding::Variable(name.clone())))
            && !SHARED_WITH_THE_SHELL.contains(&name);
        if ledger.is_lenient && name != "$null" {
            return evident_value(ledger, variable, &key, value, is_assigned);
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
        if is_unknown || IMPLICIT.contains(&name) || ledger.is_raised(Flag::Clobbered) {
            return Ok(vec![ledger.ambient(Hole::Words)?.into()]);
        }
        if !is_assigned {
            push_new(&mut value, inherited(variable, &key).into());
        }
        // An error, a subshell or `unset` can leave any variable empty.
        push_new(&mut value, Text::default().into());
        Ok(value)
    }

    pub(super) fn mark_assigned(&mut self, variable: &Variable) {
        self.scope
            .bindings
            .push(Some(Binding::Variable(exact_name(variable))));
    }

    /// What the command hands on to the programs that it starts.
    pub(super) fn environment(&mut self) -> Vec<(String, Fields)> {
        let mut names: Vec<String> = self.exported.read_all().map(|it| it.0.clone()).collect();
        names.push("PATH".to_owned());
        let mut environment = Vec::new();
        for name in names {
            let values = self.values.read(&name).iter();
            environment.extend(values.map(|value| (name.clone(), value.clone())));
        }
        environment
    }

    /// Makes room for the values of an assignment in a file.
    pub(super) fn forget_old_values(&mut self, ledger: &Ledger<'_>, key: &String) {
        let mentions = |it: &Text| ledger.policy.guard.letters(it.as_str()).next().is_some();
        let is_evident = |case: &Fields| case.words.iter().any(mentions);
        self.values.forget_all_but(key, RECENT_VALUES, is_evident);
    }

    pub(super) fn add(
        &mut self,
        ledger: &Ledger<'_>,
        variable: &Variable,
        key: &String,
        mut case: Fields,
    ) -> Limited<()> {
        if self.computed.keeps_detail(key) && case.words.iter().any(Text::is_computed) {
            self.computed.add(key.clone(), ());
        }
        let variables = &self.values;
        ledger
            .budget
            .spend(case.size() * (1 + variables.count(key)))?;
        if !variables.has(key, &case) && !variables.keeps_detail(key) {
            let hole = if case.single().is_some() {
                Hole::Computed
            } else {
                Hole::Words
            };
            case = ledger.widen(hole, &case.words)?.into();
        }
        if ledger.is_lenient && !self.has_evident_value {
            let is_evident = |it: &Text| {
                paths::is_temporary(it.as_str())
                    || ledger.policy.guard.covers(&program_name(
                        it.as_str().split(' ').next().unwrap_or_default(),
                    ))
            };
            self.has_evident_value = case.words.iter().any(is_evident);
        }
        // Elsewhere than on Windows, a child finds it under the name as it was written.
        let written = exact_name(variable);
        if written != *key {
            self.values.add(written, case.clone());
        }
        self.values.add(key.clone(), case);
        Ok(())
    }
}

/// The values for which a file gives evidence. A value from outside counts only for want of one.
fn evident_value(
    ledger: &mut Ledger<'_>,
    variable: &Variable,
    key: &str,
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
                &[Hole::Words, Hole::Handed].map(|it| Text::hole(it, ledger.site.start)),
                "",
            )
            .into(),
        ]);
    } else if value.iter().any(is_own) && !SHARED_WITH_THE_SHELL.contains(&name) {
        value.retain(|case| !case.words.iter().any(Text::is_inherited));
    } else if is_implicit {
        return Ok(vec![ledger.ambient(Hole::Words)?.into()]);
    } else if !is_assigned || value.is_empty() {
        push_new(&mut value, inherited(variable, key).into());
    }
    if !is_assigned || value.is_empty() {
        push_new(&mut value, Text::default().into());
    }
    Ok(value)
}
