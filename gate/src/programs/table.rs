//! The tables that `build/programs.rs` makes of the rows, and the ways to look a name up in them.

use super::binding::Signature;
use super::interpreters::{self, Runtime};
use super::options::Options;
use super::steps::{Condition, Output, Step, Words};
use super::wrapper::{Rest, Wrapper};
use super::{
    Evaluator, Launcher, Scope, Trait, archives, builtins, cmdlets, command_options, file_cmdlets,
    file_writers, folders, odd_wrappers, printers, runners, shells, windows,
};
use crate::cause::Cause;
use crate::languages::Language;
use crate::names::Names;
use crate::program_name::Program;
use crate::syntax::Dialect;
#[cfg(any(test, feature = "lab"))]
use crate::verdict::{Request, bash, pwsh};

include!(concat!(env!("OUT_DIR"), "/programs.rs"));

/// What the rows say of one name. It holds indices, since each pointer costs a relocation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) traits: u64,
    /// An index into `SHAPES`.
    pub(super) shape: u8,
    /// Indices into `LAUNCHERS`. One for a single shell comes before one for any.
    launchers: [u8; 3],
}

impl Entry {
    /// The index of nothing.
    pub(super) const NONE: u8 = u8::MAX;
}

/// A row as it was written, for the tests and the mutants.
#[cfg(any(test, feature = "lab"))]
#[cfg_attr(not(feature = "lab"), expect(dead_code, reason = "mutants read it"))]
pub(crate) struct Row {
    pub(crate) names: Names,
    pub(super) launcher: Option<u8>,
    pub(super) traits: &'static [(Trait, Names)],
    pub(super) shapes: &'static [(&'static str, Names)],
    pub(crate) denied: fn() -> Vec<Request<'static>>,
    pub(crate) passed: fn() -> Vec<Request<'static>>,
}

/// The files of a case.
#[cfg(any(test, feature = "lab"))]
fn disk(files: &[(&str, &str)]) -> &'static std::collections::BTreeMap<String, String> {
    let files = files.iter().map(|&(path, text)| (path.into(), text.into()));
    Box::leak(Box::new(files.collect()))
}

/// The built-in table, with the parts that a mutant replaces. Other policies replace none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    pub(super) entries: Vec<(&'static str, Entry)>,
    pub(super) launchers: Vec<(u8, Option<&'static Launcher>)>,
    /// The programs that the user says run the rest of their arguments.
    pub(super) wrappers: Vec<String>,
}

/// The row that stands for those: it has no option of its own.
const PLAIN_WRAPPER: &str = "nohup";

impl Table {
    pub(crate) fn with_wrappers(wrappers: Vec<String>) -> Self {
        Self {
            wrappers,
            ..Self::default()
        }
    }

    /// Whether the program with this name has the trait.
    pub(crate) fn has(&self, wanted: Trait, name: &str) -> bool {
        self.has_any(&[wanted], name)
    }

    pub(crate) fn has_any(&self, wanted: &[Trait], name: &str) -> bool {
        let traits = self.entry(name).map_or(0, |entry| entry.traits);
        wanted.iter().any(|it| traits & it.bit() != 0)
    }

    /// The id of the shape that a program belongs to, or a subcommand such as `gh:pr`.
    pub(crate) fn shape_of(&self, name: &str) -> Option<&'static str> {
        SHAPES.get(usize::from(self.entry(name)?.shape)).copied()
    }

    pub(super) fn entry(&self, name: &str) -> Option<Entry> {
        let replaced = self.entries.iter().find(|(it, _)| *it == name);
        replaced
            .map(|(_, it)| it)
            .or_else(|| NAMES.get(name))
            .copied()
    }

    fn launcher(&self, name: &str, dialect: Dialect) -> Option<&'static Launcher> {
        let at = |index| match self.launchers.iter().find(|(it, _)| *it == index) {
            Some(&(_, replacement)) => replacement,
            None => LAUNCHERS.get(usize::from(index)),
        };
        let mut launchers = self.entry(name)?.launchers.into_iter().filter_map(at);
        launchers.find(|it| it.scope.includes(dialect))
    }
}

/// The program's launcher. A shell or an interpreter may have a version after its name.
pub(crate) fn find(
    table: &Table,
    program: &Program,
    dialect: Dialect,
) -> Option<&'static Launcher> {
    table
        .launcher(&program.name, dialect)
        .or_else(|| {
            let name = Some(program.unversioned()).filter(|it| it.len() < program.name.len())?;
            table
                .launcher(name, dialect)
                .filter(|it| it.evaluator().is_some())
        })
        .or_else(|| {
            table
                .wrappers
                .contains(&program.name)
                .then(|| table.launcher(PLAIN_WRAPPER, dialect))?
        })
}
