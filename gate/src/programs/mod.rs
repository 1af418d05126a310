//! What the gate knows of each program, from the rows in `gate/programs/`.
//!
//! A row's [`Launcher`] turns a call into a list of [`Action`]s. It looks at nothing but the call's
//! words, and knows nothing of the guarded programs. A program without one is [`ordinary`].

#![allow(
    clippy::unnecessary_wraps,
    reason = "the functions in the rows share one signature"
)]

mod action;
mod archives;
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
mod named_files;
mod odd_wrappers;
mod options;
mod outputs;
mod printers;
mod runners;
mod shells;
mod steps;
mod table;
mod traits;
mod unknown_options;
mod windows;
mod wrapper;

use crate::cause::Cause;
use crate::program_name::Program;
use crate::syntax::Dialect;
use crate::text::Text;
pub(crate) use action::{Action, Content, Evaluator, Source};
pub(crate) use archives::patched_files;
pub(crate) use interpreters::CHECKS;
pub(crate) use named_files::named_files;
pub(crate) use outputs::{Printed, is_plain};
use steps::{Condition, Step};
#[cfg(any(test, feature = "lab"))]
pub(crate) use table::ROWS;
pub(crate) use table::{Table, find};
pub(crate) use traits::Trait;

/// What a program starts, evaluates, writes or prints.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Launcher {
    scope: Scope,
    steps: &'static [Step],
    /// The calls for which other steps hold.
    exception: Option<&'static (Condition, &'static [Step])>,
}

/// The shells in which a row's names mean what it says.
#[derive(Clone, Copy, Debug)]
enum Scope {
    Any,
    Posix,
    PowerShell,
    Cmd,
}

/// How many names are joined to one folder. A plan has no budget to bound that.
const MAX_JOINED: usize = 64;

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
        match self.steps {
            [Step::Shell(evaluator, _)] => Some(*evaluator),
            [Step::Interpret(runtime)] => Some(Evaluator::Program(runtime.language)),
            _ => None,
        }
    }

    /// What a call may run, if it has no plan because its options cannot be read.
    pub(crate) fn guess(&self, arguments: &[Text]) -> Vec<Action> {
        match (self.evaluator(), self.steps) {
            (Some(evaluator), _) => unknown_options::evaluate_any_operand(evaluator, arguments),
            (None, [Step::Wrap(..) | Step::Parse(..)]) => {
                unknown_options::start_any_operand(arguments)
            }
            _ => Vec::new(),
        }
    }

    pub(crate) fn plan(&self, call: &Invocation<'_>) -> Plan {
        let steps = match self.exception {
            Some((condition, steps)) if condition.holds(call.arguments) => steps,
            _ => self.steps,
        };
        let mut actions = Vec::new();
        for step in steps {
            step.add_to(&mut actions, call)?;
        }
        Ok(actions)
    }
}

/// The arguments from the first one on that the command computes. That one could be any option,
/// and take any of the others for a command.
fn doubtful(arguments: &[Text]) -> Option<Action> {
    let before_end = arguments.iter().take_while(|it| it.as_str() != "--");
    let first = before_end.into_iter().position(Text::may_be_any_option)?;
    Some(Action::Doubt(arguments.get(first..)?.to_vec()))
}
