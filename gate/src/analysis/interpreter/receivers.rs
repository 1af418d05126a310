//! Hands text to whoever receives it, and finds the shape that vouches for its mentions there.

use super::{Interpreter, Limited};
use crate::analysis::ledger::{Channel, Flag};
use crate::cause::Cause;
use crate::program_name::program_name;
use crate::programs::Invocation;
use crate::rules::calls::Call;
use crate::rules::shapes::{Matcher, Selector, Shape};
use crate::text::Text;

impl<'a> Interpreter<'a> {
    /// Hands `arguments` and the input to a program that does with them whatever it does.
    pub(super) fn hand_to_program(
        &mut self,
        invocation: &Invocation<'_>,
        arguments: &[Text],
        input: &[Text],
    ) -> Limited<()> {
        self.protection().check_program(invocation)?;
        let program = &invocation.program.name;
        self.note_possible_names(program, arguments);
        if !self.is_lenient() && self.variables.hides_hooks(program, invocation.arguments) {
            let site = self.ledger.site;
            self.protection()
                .find_protected(site, Cause::UnguardedAgent, true);
        }
        if self.streams.is_output_used && self.ledger.is_raised(Flag::PipedPatch) {
            self.patch(&Text::new(".", self.ledger.site.start), arguments, &[])?;
        }
        if let Some(shape) = self.own_shape_for(invocation) {
            arguments
                .iter()
                .chain(input)
                .try_for_each(|text| self.ledger.grant(text, Some(shape)))?;
            return self.hand_to_unknown(&[], &[]);
        }
        let row = self.shape_of_program(invocation);
        let shape = row.map(|row| row.id);
        match row.map(|row| &row.matcher) {
            Some(Matcher::Operand) if !self.may_shadow_programs() => {
                let mut texts = arguments.iter().chain(input);
                texts.try_for_each(|text| self.ledger.grant(text, shape))
            }
            Some(Matcher::Selector(selector)) => {
                let mut others = Vec::new();
                let mut previous = None;
                for argument in arguments {
                    if selects(selector, argument, previous) {
                        self.ledger.grant(argument, shape)?;
                    } else {
                        others.push(argument.clone());
                    }
                    previous = Some(argument);
                }
                self.hand_to_unknown(&others, input)
            }
            matcher => {
                // Unlike any other unknown program, this one may be a shell of the command's making.
                if matcher.is_some() && arguments.iter().any(Text::has_unknown_start) {
                    self.ledger.opaque(Cause::ComputedWordToReplaced);
                }
                self.hand_to_unknown(arguments, input)?;
                self.guess_launchers(invocation, arguments, input)
            }
        }
    }

    /// With a folder of its choice in front, a well-known name may be any program that the command
    /// has put there.
    pub(super) fn may_shadow_programs(&mut self) -> bool {
        let mut values = self.variables.values.read(&"PATH".to_owned()).to_vec();
        values.extend_from_slice(self.variables.values.read(&"path".to_owned()));
        !values.is_empty()
            && (self.ledger.is_raised(Flag::MadeFile) || self.ledger.is_on(Channel::Edited))
    }

    /// The shape of a call that vouches for its arguments. For a program that is not guarded,
    /// only the user's can.
    fn own_shape_for(&self, call: &Invocation<'_>) -> Option<&'a str> {
        let (policy, name) = (self.policy, &call.program.name);
        let permit = match policy.guard.find(name).filter(|it| it.needs_shape()) {
            Some(program) => {
                let arguments = super::ref_names::with_refs(call.arguments);
                policy
                    .permit(
                        program,
                        &Call::new(program.pack, &arguments),
                        &mut |_, _| None,
                    )
                    .ok()
            }
            None => policy.own_permits().find(|it| {
                let rest = it.usage.rest(name, call.arguments);
                rest.is_some_and(|rest| it.usage.fit(rest, &mut |_| None).is_ok())
            }),
        };
        permit.filter(|it| it.vouches).map(|it| it.id)
    }

    fn shape_of_program(&self, invocation: &Invocation<'_>) -> Option<&'static Shape> {
        let program = invocation.program;
        let subcommand = invocation.arguments.first().filter(|it| it.len() < 16);
        let qualified = [
            program.name.as_str(),
            ":",
            subcommand.map_or("", Text::as_str),
        ]
        .concat();
        let ids = [&program.name, &qualified].map(|name| self.policy.programs.shape_of(name));
        self.policy
            .shapes
            .iter()
            .copied()
            .find(|shape| match shape.matcher {
                Matcher::Operand => program.is_standard && ids.contains(&Some(shape.id)),
                Matcher::Selector(_) => ids.contains(&Some(shape.id)),
                Matcher::Spelling(_) | Matcher::Place(_) | Matcher::Call(_) => false,
            })
    }

    /// An unknown program may run anything that it is given or can find.
    pub(super) fn hand_to_unknown(&mut self, arguments: &[Text], input: &[Text]) -> Limited<()> {
        if self.is_lenient() {
            return Ok(());
        }
        for text in arguments.iter().chain(input) {
            self.ledger.refuse(text)?;
        }
        self.ledger.refuse_spelled_calls(arguments)?;
        for argument in arguments {
            let mut behind = self
                .written
                .renames
                .read(&program_name(argument.as_str()))
                .to_vec();
            behind.extend(self.written.to(&self.ledger, argument)?);
            behind.extend(self.ledger.prose_named_in(argument)?);
            self.ledger.refuse_within_reach(&behind)?;
        }
        self.run_stand_ins()?;
        self.ledger.refuse_channel(Channel::Stored)?;
        self.ledger.refuse_channel(Channel::Edited)
    }

    /// On a changed search path, a program may find a written script under the name of a helper
    /// that it calls, as tar does `gzip`.
    fn run_stand_ins(&mut self) -> Limited<()> {
        if !self.may_shadow_programs() {
            return Ok(());
        }
        self.budget.spend(self.written.contents.keys())?;
        // Most computed contents are some program's output, which nobody makes executable.
        let may_run_any = self.ledger.is_raised(Flag::MadeExecutable);
        let is_script = |name: &str, contents: &[Text]| {
            !name.is_empty()
                && !name.contains('.')
                && (may_run_any || contents.iter().any(Text::is_known))
        };
        let scripts = self
            .written
            .contents
            .read_all()
            .filter(|(name, contents)| is_script(name, contents));
        let names: Vec<Text> = scripts
            .map(|(name, _)| Text::new(name, self.ledger.site.start))
            .collect();
        names
            .iter()
            .try_for_each(|name| self.run_written(name, None, &[], &[]).map(drop))
    }
}

/// Whether an argument can only be a path or a filter, judged by the one before it.
fn selects(selector: &Selector, argument: &Text, previous: Option<&Text>) -> bool {
    let Selector {
        filters, switches, ..
    } = selector;
    let option = previous
        .filter(|it| it.as_str().starts_with('-') || !it.is_known())
        .map(Text::as_str);
    let is_operand = !argument.as_str().starts_with('-') && !argument.as_str().contains([' ', '=']);
    let is_complete = |option: &str| {
        switches.contains(option) || (option.starts_with('-') && option.contains('='))
    };
    let is_filter = option.is_some_and(|option| filters.contains(option));
    argument.is_known() && (is_filter || (is_operand && option.is_none_or(is_complete)))
}
