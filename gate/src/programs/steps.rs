//! The steps that a row is made of. `does = ["write operands"]` is `Step::Write(Words::Operands)`.

use super::binding::Signature;
use super::builtins::set_unknown;
use super::command_options::runs_options;
use super::interpreters::Runtime;
use super::options::{Options, operands, output_files};
use super::printers::somewhere;
use super::unknown_options::{each_reading, start_any_operand};
use super::wrapper::Wrapper;
use super::{Action, Content, Evaluator, Invocation, Plan, ordinary};
use crate::cause::Cause;
use crate::names::Names;
use crate::syntax::decode_escapes;
use crate::text::{Hole, Text};

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    /// Works on its arguments and input. Its shape says whether that is harmless.
    Use,
    /// Leaves its arguments and input with the shell.
    Keep,
    Print(Output),
    /// Overwrites these files with unknown text.
    Write(Words),
    Create(Words),
    /// May overwrite or remove these files, with nothing that could be run.
    Change(Words),
    /// Evaluates each word as arithmetic.
    Calculate(Words),
    /// Gives the variables of these names an unknown value.
    Assign(Words),
    AssignAny,
    /// Starts programs that its arguments do not name.
    StartUnknown,
    /// Starts a command after options that are not known.
    StartAnyOperand,
    /// Starts the command that follows `--`.
    StartAfterDashes,
    Refuse(Cause),
    RefuseIfMentioned(Cause),
    /// Is an ordinary program, except that it hands the values of these options to a shell.
    RunOptions(Names),
    Interpret(&'static Runtime),
    // The others call a function, with what the row says of the program's syntax.
    Wrap(&'static Wrapper, fn(&Invocation<'_>, &Wrapper) -> Plan),
    Parse(&'static Options, fn(&Invocation<'_>, &Options) -> Plan),
    Bind(&'static Signature, fn(&Invocation<'_>, &Signature) -> Plan),
    Shell(Evaluator, fn(&Invocation<'_>, Evaluator) -> Plan),
    Code(fn(&Invocation<'_>) -> Plan),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Words {
    Arguments,
    SecondArgument,
    Operands,
    FirstOperand,
    /// All operands but the first.
    LaterOperands,
    /// The values of `-o` and its kin.
    OutputOptions,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Output {
    Unknown,
    Input,
    Variables,
    Number,
    /// Its arguments, with their escapes decoded.
    DecodedArguments,
    /// The path of the program that its one operand names.
    Location,
    /// A path that is taken to have been there before the command.
    ExistingPath,
    /// A new path that is not the command's choice.
    TemporaryPath,
    /// A new path that its arguments may shape.
    AnyTemporaryPath,
}

/// A test of a call's arguments.
#[derive(Clone, Copy, Debug)]
pub(super) enum Condition {
    /// They are the words of one of these lists.
    ArgumentsAre(&'static [Names]),
    AllAmong(Names),
    FirstAmong(Names),
    /// One has this text in it, in any case.
    OneContains(&'static str),
    /// One starts with a dash and has one of these letters.
    LetterAmong(&'static str),
    FirstStartsWith(&'static str),
}

impl Step {
    pub(super) fn add_to(
        self,
        actions: &mut Vec<Action>,
        call: &Invocation<'_>,
    ) -> Result<(), Cause> {
        match self {
            Self::Use => actions.push(Action::Use(call.arguments.to_vec())),
            Self::Keep => actions.push(Action::Keep(call.arguments.to_vec())),
            Self::Print(output) => actions.push(Action::Print(output.of(call))),
            Self::Write(words) => actions.push(Action::fill(words.of(call))),
            Self::Change(words) => actions.push(Action::Change {
                paths: words.of(call),
                is_whole: false,
            }),
            Self::Create(words) => actions.push(Action::Create(words.of(call))),
            Self::Calculate(words) => {
                actions.extend(words.of(call).into_iter().map(Action::Arithmetic));
            }
            Self::Assign(words) => {
                let assign = |name| set_unknown(name, call, Hole::Computed);
                actions.extend(words.of(call).iter().map(assign));
            }
            Self::AssignAny => actions.push(Action::SetAnyVariable),
            Self::StartUnknown => actions.push(Action::Unknown(Vec::new())),
            Self::StartAnyOperand => actions.extend(start_any_operand(call.arguments)),
            Self::StartAfterDashes => {
                let mut parts = call.arguments.splitn(2, |it| it.as_str() == "--");
                actions.extend(parts.nth(1).map(|words| Action::Start(words.to_vec())));
            }
            Self::Refuse(cause) => return Err(cause),
            Self::RefuseIfMentioned(cause) => actions.push(Action::OpaqueIfMentioned(cause)),
            Self::RunOptions(options) => actions.extend(runs_options(call, options)),
            Self::Interpret(runtime) => {
                actions.extend(each_reading(call, &runtime.options, true, |it| {
                    runtime.plan(it)
                })?);
            }
            Self::Wrap(wrapper, plan) => {
                let (options, is_partial) = (&wrapper.options, wrapper.is_partial);
                match each_reading(call, options, !is_partial, |it| plan(it, wrapper)) {
                    Err(_) if is_partial => actions.extend(ordinary(call)),
                    planned => actions.extend(planned?),
                }
            }
            Self::Parse(options, plan) => actions.extend(plan(call, options)?),
            Self::Bind(signature, plan) => actions.extend(plan(call, signature)?),
            Self::Shell(evaluator, plan) => actions.extend(plan(call, evaluator)?),
            Self::Code(plan) => actions.extend(plan(call)?),
        }
        Ok(())
    }
}

impl Words {
    fn of(self, call: &Invocation<'_>) -> Vec<Text> {
        match self {
            Self::Arguments => call.arguments.to_vec(),
            Self::SecondArgument => Vec::from_iter(call.arguments.get(1).cloned()),
            Self::Operands => operands(call.arguments),
            Self::FirstOperand => operands(call.arguments).into_iter().take(1).collect(),
            Self::LaterOperands => operands(call.arguments).into_iter().skip(1).collect(),
            Self::OutputOptions => output_files(call.arguments),
        }
    }
}

impl Output {
    fn of(self, call: &Invocation<'_>) -> Content {
        let hole = |hole| Text::hole(hole, call.unknown.origin(0));
        match (self, call.arguments) {
            (Self::Location, [name]) if !name.as_str().starts_with('-') => {
                Content::Text(somewhere(name))
            }
            (Self::Unknown | Self::Location, _) => Content::Unknown,
            (Self::Input, _) => Content::Input,
            (Self::Variables, _) => Content::Variables,
            (Self::Number, _) => Content::Text(hole(Hole::Number)),
            (Self::DecodedArguments, all) => Content::Text(decode_escapes(&Text::join(all, " "))),
            (Self::ExistingPath, _) => Content::Text(hole(Hole::Inherited)),
            (Self::TemporaryPath, _) => Content::Temporary(hole(Hole::Inherited)),
            (Self::AnyTemporaryPath, _) => Content::Temporary(call.unknown.clone()),
        }
    }
}

impl Condition {
    pub(super) fn holds(self, arguments: &[Text]) -> bool {
        let mut words = arguments.iter().map(Text::as_str);
        match self {
            Self::ArgumentsAre(lists) => lists.iter().any(|list| words.clone().eq(list.iter())),
            Self::AllAmong(names) => words.all(|it| names.contains(it)),
            Self::FirstAmong(names) => words.next().is_some_and(|it| names.contains(it)),
            Self::OneContains(text) => words.any(|it| it.to_lowercase().contains(text)),
            Self::LetterAmong(letters) => words
                .any(|it| it.starts_with('-') && it.contains(|letter| letters.contains(letter))),
            Self::FirstStartsWith(text) => words.next().is_some_and(|it| it.starts_with(text)),
        }
    }
}
