//! Launchers that take some options and then a command.

use super::options::Options;
use super::{Action, Content, Evaluator, Invocation, Plan, Source, doubtful, ordinary};
use crate::cause::Cause;
use crate::names::Names;
use crate::syntax::Dialect;
use crate::text::{Hole, Text};

#[derive(Clone, Copy, Debug)]
pub(super) struct Wrapper {
    /// If there are any, the program is a launcher only when one of them is its first operand.
    pub(super) subcommands: Names,
    pub(super) options: Options,
    /// Whether it has too many options to list. The others are taken to run no text.
    pub(super) is_partial: bool,
    /// Options with which it starts nothing.
    pub(super) queries: Names,
    /// Options whose value is shell text.
    pub(super) scripts: Names,
    /// Options whose value is a user, a folder or a variable's name.
    pub(super) settings: Names,
    /// Options with which it starts a shell on its input when no command follows.
    pub(super) shells: Names,
    /// Options with which a command becomes a script, or a script a command.
    pub(super) flips: Names,
    /// How many operands of its own come first, such as a duration or a lock file.
    pub(super) own_operands: usize,
    pub(super) rest: Rest,
}

/// What a wrapper does with the operands that are left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rest {
    Command,
    /// `NAME=value` words, then a command.
    AssignmentsAndCommand,
    /// A command, or else a shell that reads the input.
    CommandOrShell,
    /// They are joined with spaces and given to a shell.
    Script,
    /// Each is given to a shell.
    Scripts,
    /// There are none, and without a script option a shell reads the input.
    Nothing,
}

impl Wrapper {
    pub(super) fn plan(&self, call: &Invocation<'_>) -> Plan {
        if self.subcommands.0.is_empty() {
            return self.unwrap(call, call.arguments);
        }
        let is_subcommand = |word: &Text| self.subcommands.contains(word.as_str());
        if !call.arguments.iter().any(is_subcommand) {
            return Ok(ordinary(call));
        }
        let operands = self.options.parse(call.arguments)?.operands;
        let at = call.arguments.len() - operands.len();
        match call.arguments.split_at(at) {
            (options, [first, rest @ ..]) if is_subcommand(first) => {
                self.unwrap(call, &[options, rest].concat())
            }
            _ => Ok(ordinary(call)),
        }
    }

    fn unwrap(&self, call: &Invocation<'_>, arguments: &[Text]) -> Plan {
        let parsed = self.options.parse(arguments)?;
        if parsed.has(self.queries) || parsed.has(Names("help version")) {
            return Ok(ordinary(call));
        }
        let scripts = parsed.values(self.scripts).cloned();
        let mut actions: Vec<Action> = scripts
            .map(|code| Action::script(Dialect::Sh, code))
            .collect();
        let has_script = !actions.is_empty();
        actions.push(Action::Settings(
            parsed.values(self.settings).cloned().collect(),
        ));

        let (own, mut rest) = parsed
            .operands
            .split_at(self.own_operands.min(parsed.operands.len()));
        if own.iter().any(|operand| operand.has(Hole::Words)) {
            return Err(Cause::UnknownWordCount);
        }
        let known = [self.scripts, self.settings];
        let unfollowed: Vec<Text> = parsed.other_values(&known).chain(own).cloned().collect();
        // Tracers take such a file name for a command to write to.
        if unfollowed
            .iter()
            .any(|value| value.as_str().starts_with(['|', '!']))
        {
            return Err(Cause::CommandForFile);
        }
        actions.push(Action::Doubt(unfollowed));
        if own.iter().any(Text::has_unknown_start) {
            actions.extend(doubtful(&parsed.operands));
        }
        if !own.is_empty()
            && rest
                .first()
                .is_some_and(|next| next.as_str().starts_with('-'))
        {
            // Some take more options after their own operands, as in `flock file -c text`.
            let again = Self {
                own_operands: 0,
                ..*self
            };
            actions.extend(again.unwrap(call, rest)?);
            return Ok(actions);
        }
        while self.rest == Rest::AssignmentsAndCommand
            && let Some((word, others)) = rest.split_first()
            && let Some((name, value)) = word.split_once('=')
            && name.is_known()
        {
            if name.is_empty() || value.has(Hole::Words) {
                return Err(Cause::UnknownWordCount);
            }
            actions.push(Action::Set {
                name: name.clone(),
                value,
                is_certain: false,
            });
            actions.push(Action::Export(name));
            rest = others;
        }

        let starts_shell = match self.rest {
            Rest::CommandOrShell | Rest::Nothing => true,
            Rest::Script => own.len() == self.own_operands,
            Rest::Command | Rest::AssignmentsAndCommand => parsed.has(self.shells),
            Rest::Scripts => {
                actions.extend(
                    rest.iter()
                        .map(|it| Action::script(Dialect::Sh, it.clone())),
                );
                return Ok(actions);
            }
        };
        let is_script = (self.rest == Rest::Script) != parsed.has(self.flips);
        actions.push(match self.rest {
            _ if rest.is_empty() && has_script => return Ok(actions),
            _ if rest.is_empty() && starts_shell => {
                Action::evaluate(Evaluator::Shell(Dialect::Bash), Source::Input, &[])
            }
            _ if rest.is_empty() => Action::Print(Content::Unknown),
            _ if is_script => Action::script(Dialect::Bash, Text::join(rest, " ")),
            Rest::Nothing => return Err(Cause::ArgumentsForShell),
            _ => Action::Start(rest.to_vec()),
        });
        Ok(actions)
    }
}
