//! The launcher table: programs that run their arguments or their input, or that set up text which
//! may be run later.
//!
//! A row turns a call into a list of [`Action`]s. It looks at nothing but the call's words, and
//! knows nothing of the guarded programs. A program without a row is [`ordinary`].

#![allow(
    clippy::unnecessary_wraps,
    reason = "the functions in the rows share one signature"
)]

mod action;
mod binding;
mod builtins;
mod cmdlets;
mod command_options;
#[cfg(feature = "lab")]
mod damage;
mod file_cmdlets;
mod file_writers;
mod folders;
mod interpreters;
mod options;
mod printers;
mod runners;
mod shells;
mod traits;
mod windows;
mod wrapper;
mod wrapper_table;

use crate::cause::Cause;
use crate::names::{Names, Sieved, Sought};
use crate::program_name::Program;
use crate::syntax::Dialect;
use crate::text::Text;
use crate::verdict::Request;
pub(crate) use action::{Action, Content, Evaluator, Source};
use interpreters::Runtime;
pub(crate) use traits::Trait;
use wrapper::Wrapper;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Launcher {
    pub(crate) names: Sieved,
    scope: Scope,
    method: Method,
    /// Commands that run git by way of this launcher, or may, and are denied.
    #[cfg_attr(
        not(any(test, feature = "lab")),
        expect(dead_code, reason = "tests read it")
    )]
    pub(crate) examples: &'static [Request<'static>],
    /// Similar commands that pass.
    #[cfg_attr(
        not(any(test, feature = "lab")),
        expect(dead_code, reason = "tests read it")
    )]
    pub(crate) near_misses: &'static [Request<'static>],
}

/// The shells in which a row's names mean what it says.
#[derive(Clone, Copy, Debug)]
enum Scope {
    Any,
    Posix,
    PowerShell,
    Cmd,
}

#[derive(Clone, Copy, Debug)]
enum Method {
    /// After its own options it starts a command.
    Wraps(Wrapper),
    /// It is an ordinary program, except that it hands the values of these options to a shell.
    RunsOptions(Names),
    /// It is a shell, with a function that reads its arguments.
    Shell(Evaluator, fn(&Invocation<'_>, Evaluator) -> Plan),
    Interprets(Runtime),
    /// It has a syntax of its own.
    Custom(fn(&Invocation<'_>) -> Plan),
}

/// What a call does, or why that cannot be told.
type Plan = Result<Vec<Action>, Cause>;

/// One call of a program.
#[derive(Clone, Copy)]
pub(crate) struct Invocation<'a> {
    pub(crate) program: &'a Program,
    pub(crate) arguments: &'a [Text],
    /// The arguments as a cmdlet gets them, if PowerShell itself makes the call.
    pub(crate) grouped: &'a [Argument],
    /// Every case of what it may read.
    pub(crate) input: &'a [Text],
    /// Stands for any text that the program works out from its arguments and input.
    pub(crate) unknown: &'a Text,
    /// The same for its input alone.
    pub(crate) unknown_input: &'a Text,
    pub(crate) dialect: Dialect,
}

/// One argument as it was written, which may be several words.
#[derive(Clone, Debug)]
pub(crate) struct Argument {
    pub(crate) words: Vec<Text>,
    pub(crate) form: Form,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Form {
    #[default]
    Plain,
    /// An array, of any length.
    List,
    /// The name of a cmdlet's parameter.
    Parameter,
    /// Any parameters with their values.
    Splat,
}

pub(crate) fn all() -> impl Iterator<Item = &'static Launcher> {
    // The first row that answers is taken, so PowerShell's aliases come before native programs.
    [
        cmdlets::LAUNCHERS,
        file_cmdlets::LAUNCHERS,
        builtins::LAUNCHERS,
        printers::LAUNCHERS,
        file_writers::LAUNCHERS,
        folders::LAUNCHERS,
        interpreters::LAUNCHERS,
        shells::LAUNCHERS,
        runners::LAUNCHERS,
        command_options::LAUNCHERS,
        windows::LAUNCHERS,
        wrapper_table::LAUNCHERS,
    ]
    .into_iter()
    .flatten()
}

/// What a program does if it is no launcher.
pub(crate) fn ordinary(call: &Invocation<'_>) -> Vec<Action> {
    vec![
        Action::Use(call.arguments.to_vec()),
        Action::Print(Content::Unknown),
    ]
}

/// The call as an ordinary program that also does `effects`.
fn with_effects(call: &Invocation<'_>, effects: impl IntoIterator<Item = Action>) -> Plan {
    Ok([Action::Use(call.arguments.to_vec())]
        .into_iter()
        .chain(effects)
        .collect())
}

/// The first of `rows` that is for the program.
pub(crate) fn find(
    rows: &[&'static Launcher],
    program: &Program,
    dialect: Dialect,
) -> Option<&'static Launcher> {
    let (exact, unversioned) = (
        Sought::new(&program.name),
        Sought::new(program.unversioned()),
    );
    rows.iter().copied().find(|row| {
        let is_named = exact.is_among(&row.names)
            || (unversioned.is_among(&row.names) && row.evaluator().is_some());
        is_named && row.scope.includes(dialect)
    })
}

impl Scope {
    fn includes(self, dialect: Dialect) -> bool {
        match self {
            Self::Any => true,
            Self::Posix => matches!(dialect, Dialect::Bash | Dialect::Sh),
            Self::PowerShell => dialect == Dialect::PowerShell,
            Self::Cmd => dialect == Dialect::Cmd,
        }
    }
}

impl Launcher {
    /// The language that the program reads, if it is a shell or an interpreter.
    pub(crate) fn evaluator(&self) -> Option<Evaluator> {
        match &self.method {
            Method::Shell(evaluator, _) => Some(*evaluator),
            Method::Interprets(interpreter) => Some(Evaluator::Program(interpreter.language)),
            Method::Wraps(_) | Method::RunsOptions(_) | Method::Custom(_) => None,
        }
    }

    pub(crate) fn plan(&self, call: &Invocation<'_>) -> Plan {
        match &self.method {
            Method::Wraps(wrapper) => wrapper.plan(call),
            Method::RunsOptions(options) => Ok(command_options::runs_options(call, *options)),
            Method::Shell(evaluator, plan) => plan(call, *evaluator),
            Method::Interprets(interpreter) => interpreter.plan(call),
            Method::Custom(plan) => plan(call),
        }
    }
}

/// The arguments from the first one on that the command computes. That one could be any option,
/// and take any of the others for a command.
fn doubtful(arguments: &[Text]) -> Option<Action> {
    let before_end = arguments.iter().take_while(|it| it.as_str() != "--");
    let first = before_end.into_iter().position(Text::has_unknown_start)?;
    Some(Action::Doubt(arguments.get(first..)?.to_vec()))
}
