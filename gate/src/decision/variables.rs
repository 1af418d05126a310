//! Reads and assigns variables, and follows those that a shell or a program takes for code.

use super::facts::Channel;
use super::values::{Fields, Value, push_new, words_of};
use super::{Walk, Walker};
use crate::budget::NODE_COST;
use crate::launchers::{Form, Source, Tongue};
use crate::names::Names;
use crate::shapes::Place;
use crate::syntax::{Assignment, Dialect, Store, Variable};
use crate::text::{Hole, Span, Text};

/// bash and zsh set these by themselves, to text that the command can choose.
const IMPLICIT: Names = Names(
    "@ * _ - REPLY MAPFILE OPTARG FUNCNAME BASH_REMATCH BASH_COMMAND BASH_ARGV BASH_ARGV0
    BASH_EXECUTION_STRING ZSH_EXECUTION_STRING MATCH match argv reply funcstack",
);

/// PowerShell's own variables that the command cannot choose. Any other may hold anything.
const POWERSHELL_CONSTANTS: Names =
    Names("$home $pwd $pshome $psscriptroot $profile $pid $true $false");

/// Folders that the user chose. Any plain path can stand for them, even inside a nested script.
const USERS_FOLDERS: Names = Names("HOME USERPROFILE TMPDIR TEMP TMP APPDATA LOCALAPPDATA $home");

/// Endings of the names of variables whose values programs run.
const COMMAND_ENDINGS: Names =
    Names("PAGER EDITOR VISUAL BROWSER SHELL ASKPASS NULLCMD PROMPT_COMMAND COMSPEC");

/// Variables that a shell expands again, with their substitutions, when it starts or prompts.
const EXPANDED_AGAIN: Names = Names("BASH_ENV ENV PS0 PS1 PS2 PS3 PS4 PROMPT PROMPT4");

/// Variables that define commands or add options to them.
const REDEFINING: Names = Names(
    "BASH_ALIASES BASH_CMDS BASHOPTS SHELLOPTS aliases galiases saliases functions commands
    RIPGREP_CONFIG_PATH TAR_OPTIONS",
);

/// The name under which a variable is known to be assigned.
fn exact_name(variable: &Variable) -> String {
    match variable.store {
        Store::Environment => variable.name.as_str().to_owned(),
        Store::Session => format!("${}", variable.name.as_str().to_lowercase()),
    }
}

fn in_environment(name: Text) -> Variable {
    Variable {
        name,
        store: Store::Environment,
    }
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

impl Walker<'_> {
    /// The name under which values are kept. Windows ignores the case of environment variables.
    fn key(&self, variable: &Variable) -> String {
        match (self.dialect, variable.store) {
            (Dialect::PowerShell | Dialect::Cmd, Store::Environment) => {
                variable.name.as_str().to_uppercase()
            }
            _ => exact_name(variable),
        }
    }

    pub(super) fn read_variable(&mut self, variable: &Variable) -> Walk<Value> {
        self.vouch(&variable.name, Place::Name)?;
        let name = exact_name(variable);
        let key = self.key(variable);
        let mut value = self.facts.variables.read(&key).to_vec();
        self.budget
            .spend(self.assigned.len() + value.iter().map(Fields::size).sum::<usize>())?;
        let is_assigned = self.assigned.contains(&name);
        let is_implicit = match variable.store {
            Store::Environment => IMPLICIT.contains(&name),
            Store::Session if name == "$null" => return Ok(vec![Fields::default()]),
            Store::Session => {
                name == "$_" || !(is_assigned || POWERSHELL_CONSTANTS.contains(&name))
            }
        };
        // An array or an object can be changed through any other name for it.
        let is_mutable = |case: &Fields| case.form == Form::List || case.single().is_none();
        let may_change = variable.store == Store::Session && value.iter().any(is_mutable);
        if is_implicit || may_change || self.facts.is_on(Channel::Clobbered) {
            return Ok(vec![self.ambient(Hole::Words)?.into()]);
        }
        if !is_assigned {
            let origin = variable.name.origin(0);
            let inherited = if USERS_FOLDERS.contains(&key) {
                Text::new("/folder", origin)
            } else {
                Text::hole(Hole::Inherited, origin)
            };
            push_new(&mut value, inherited.into());
        }
        // An error, a subshell or `unset` can leave any variable empty.
        push_new(&mut value, Text::default().into());
        Ok(value)
    }

    pub(super) fn assign(&mut self, assignment: &Assignment, input: &[Text]) -> Walk<()> {
        let value = self.evaluate(&assignment.value, input)?;
        self.set_variable(&assignment.variable, value)
    }

    pub(super) fn mark_assigned(&mut self, variable: &Variable) {
        self.assigned.push(exact_name(variable));
    }

    /// Assigns to a name that a builtin or a launcher was given as text, perhaps with a subscript.
    pub(super) fn set_by_name(&mut self, name: &Text, value: Text, is_certain: bool) -> Walk<()> {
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
        // `BASH_FUNC_f%%` defines a function in each bash that inherits it.
        if name.as_str().starts_with("BASH_FUNC_") {
            self.opaque("it defines a function through the environment");
        }
        self.arithmetic(name, self.site)?;
        if !name.is_known() {
            self.facts.put(Channel::Clobbered, name.clone());
        }
        self.store(&[name.clone(), value.clone()])?;
        let old = self.read_variable(&variable)?;
        let mixed = self.blur(Hole::Words, words_of(&old).chain([&value]))?;
        self.set_variable(&variable, vec![mixed.into()])
    }

    fn set_variable(&mut self, variable: &Variable, value: Value) -> Walk<()> {
        self.vouch(&variable.name, Place::Name)?;
        let key = self.key(variable);
        for mut case in value {
            for word in &case.words {
                self.vouch(word, Place::Stored)?;
            }
            // PowerShell adds these arguments to any call.
            if variable.store == Store::Environment || key == "$psdefaultparametervalues" {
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
                case = self.blur(hole, &case.words)?.into();
            }
            self.facts.variables.add(key.clone(), case);
        }
        Ok(())
    }

    fn follow_environment(&mut self, name: &str, words: &[Text], span: Span) -> Walk<()> {
        // Only variables that are already exported reach programs unasked, and by custom those
        // have names in upper case. `export` and its kin store the others.
        if self.dialect == Dialect::PowerShell || !name.contains(|it: char| it.is_ascii_lowercase())
        {
            self.store(words)?;
        }
        if name == "IFS" {
            self.facts.put(Channel::Separators, Text::default());
        } else if REDEFINING.contains(name) {
            self.opaque_at(span, "it sets a variable that changes what commands mean");
        }
        for word in words {
            if self.facts.is_on(Channel::Integers) {
                self.arithmetic(word, span)?;
            }
            if COMMAND_ENDINGS.iter().any(|ending| name.ends_with(ending)) && !word.is_inherited() {
                let source = Source::Inline(word.clone());
                self.run_code(Tongue::Shell(Dialect::Sh), &source, &[], &[Text::default()])?;
            } else if EXPANDED_AGAIN.contains(name) {
                self.follow_expanded(name, word, span)?;
            }
        }
        Ok(())
    }

    fn follow_expanded(&mut self, name: &str, word: &Text, span: Span) -> Walk<()> {
        if word.is_computed() || word.as_str().contains(['$', '`', '\\']) {
            self.opaque_at(span, "it sets a variable that the shell expands again");
        }
        if name.ends_with("ENV") {
            self.run_written(word, Some(Tongue::Shell(Dialect::Bash)), &[], &[])?;
        }
        Ok(())
    }

    /// Hands a variable's value on to the programs that the command starts.
    pub(super) fn export(&mut self, name: &Text) -> Walk<()> {
        let value = self.read_variable(&in_environment(name.clone()))?;
        self.store(&words_of(&value).cloned().collect::<Vec<_>>())
    }

    /// Checks text that bash evaluates as arithmetic. It evaluates the value of each name in it in
    /// the same way, and runs any substitution that it finds in a subscript.
    pub(super) fn arithmetic(&mut self, text: &Text, span: Span) -> Walk<()> {
        self.vouch(text, Place::Name)?;
        let mut seen: Vec<Text> = Vec::new();
        let mut pending = vec![text.clone()];
        while let Some(text) = pending.pop() {
            let source = text.as_str();
            // The concession that inline programs get, too.
            let is_tainted = text.is_computed() && self.facts.is_on(Channel::Ambient);
            if is_tainted || source.contains("$(") || source.contains('`') || source.contains("${")
            {
                self.opaque_at(
                    span,
                    "it evaluates as arithmetic some text that may hold a command",
                );
            }
            let assigns = ["=", "++", "--"]
                .iter()
                .any(|operator| source.contains(operator));
            for name in text.split(|it| !is_name_character(it)) {
                self.budget.spend(seen.len() + NODE_COST)?;
                if name.as_str().starts_with(|it: char| !it.is_ascii_digit())
                    && !seen.contains(&name)
                {
                    if assigns {
                        let number = Text::hole(Hole::Number, span.start);
                        self.facts
                            .variables
                            .add(name.as_str().to_owned(), number.into());
                    }
                    seen.push(name.clone());
                    pending.extend(words_of(&self.read_variable(&in_environment(name))?).cloned());
                }
            }
        }
        Ok(())
    }
}
