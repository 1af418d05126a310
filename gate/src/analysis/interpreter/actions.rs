//! Carries out what the launcher table says that a program does.

use super::{Interpreter, Limited};
use crate::analysis::ledger::{Channel, Flag};
use crate::analysis::values::Stream;
use crate::budget::NODE_COST;
use crate::cause::Cause;
use crate::program_name::Program;
use crate::programs::{Action, Content, Evaluator, Invocation, Launcher, Source, ordinary};
use crate::rules::shapes::Place;
use crate::source::SCRATCH_FOLDER;
use crate::syntax::Dialect;
use crate::text::{Hole, Text};

impl Interpreter<'_> {
    pub(super) fn carry_out(
        &mut self,
        launcher: Option<&Launcher>,
        invocation: &Invocation<'_>,
        input: &[Text],
    ) -> Limited<Stream> {
        let mut actions = match launcher.map(|launcher| launcher.plan(invocation)) {
            None => ordinary(invocation),
            Some(Ok(actions)) => actions,
            // In a file a doubt denies nothing, so it must hide nothing either.
            Some(Err(Cause::UnknownOption | Cause::UnknownWordCount)) if self.is_lenient() => {
                let guesses = launcher
                    .iter()
                    .flat_map(|it| it.guess(invocation.arguments));
                ordinary(invocation).into_iter().chain(guesses).collect()
            }
            Some(Err(cause)) => {
                self.ledger.opaque(cause);
                ordinary(invocation)
            }
        };
        // `./env` may be the launcher, and may be anything else.
        if launcher.is_some_and(|it| it.evaluator().is_none()) && !invocation.program.is_standard {
            actions.push(Action::Unknown(invocation.arguments.to_vec()));
        }
        let runs = |it: &Action| {
            matches!(
                it,
                Action::Evaluate { .. } | Action::Start(_) | Action::StartWithoutInput(_)
            )
        };
        if self.dialect == Dialect::PowerShell
            && launcher.is_some_and(|it| it.evaluator().is_none())
            && actions.iter().any(runs)
            && self.ledger.is_raised(Flag::DefaultArguments)
        {
            self.ledger.opaque(Cause::DefaultArgumentsRun);
        }
        let mut outputs = Vec::new();
        for action in &actions {
            outputs.push(self.act(action, invocation, input)?);
        }
        outputs.retain(|output| !output.is_empty());
        match <[Stream; 1]>::try_from(outputs) {
            Ok([only]) => Ok(only),
            Err(none) if none.is_empty() => Ok(vec![invocation.unknown.clone()]),
            Err(outputs) => self.ledger.widen_stream(&outputs.concat()),
        }
    }

    fn act(
        &mut self,
        action: &Action,
        invocation: &Invocation<'_>,
        input: &[Text],
    ) -> Limited<Stream> {
        match action {
            Action::Start(words) => return self.start_child(words, input),
            Action::StartWithoutInput(words) => return self.start_child(words, &[Text::default()]),
            Action::Evaluate {
                evaluator,
                source,
                arguments,
            } => return self.run_code(*evaluator, source, arguments, input),
            Action::EvaluateLater(dialect, code) => return self.run_text_later(*dialect, code),
            Action::Print(content) => return self.content(content, invocation, input),
            Action::Use(arguments) => self.hand_to_program(invocation, arguments, input)?,
            Action::Unknown(arguments) => self.hand_to_unknown(arguments, &[])?,
            Action::Doubt(arguments) => {
                arguments.iter().try_for_each(|it| self.ledger.refuse(it))?;
                self.ledger.refuse_spelled_calls(arguments)?;
            }
            Action::Keep(arguments) => _ = self.ledger.hand_to_shell(arguments, input)?,
            Action::Set {
                name,
                value,
                is_certain,
            } => self.set_by_name(name, value.clone(), *is_certain)?,
            Action::Export(name) => self.export(name)?,
            Action::SetAnyVariable => self.ledger.raise(Flag::Clobbered),
            Action::RemoveFunction => self.ledger.raise(Flag::RemovedFunction),
            Action::DeclareIntegers => self.ledger.raise(Flag::Integers),
            Action::DeclareArray(name) => self.declare_array(name)?,
            Action::Arithmetic(text) => self.arithmetic(text, self.ledger.site)?,
            Action::Write {
                files,
                content,
                appends,
            } => {
                let contents = self.content(content, invocation, input)?;
                files
                    .iter()
                    .try_for_each(|file| self.write(file, &contents, *appends))?;
            }
            Action::Enter(folder) => self.enter(folder)?,
            Action::GoBack => self.go_back(invocation.unknown)?,
            Action::Transfer { originals, target } => self.transfer(originals, target)?,
            Action::Alias { name, code } => self.define_alias(name, code)?,
            Action::Create(files) => files
                .iter()
                .try_for_each(|file| self.ledger.note_file_name(file))?,
            Action::Edit(files) => self.edit(files, invocation.arguments)?,
            Action::Change { paths, is_whole } => {
                self.protection().check_changes(paths, *is_whole)?;
            }
            Action::Patch { folder, patches } => self.patch(folder, patches, input)?,
            Action::MatchHidden => self.ledger.raise(Flag::MatchesHidden),
            Action::Settings(values) => {
                for value in values {
                    self.ledger.allow_in(value, Place::Setting)?;
                    self.scoped(|this| this.enter(value))?;
                }
            }
            Action::Copy { originals, copy } => originals
                .iter()
                .try_for_each(|original| self.copy(original, copy, input))?,
            Action::Rename { name, program } => {
                self.ledger.allow_in(name, Place::Name)?;
                self.ledger.account(program, None, Cause::RenamedProgram)?;
                self.written.rename(&mut self.ledger, name, program)?;
            }
            Action::TakeOverStreams => {
                self.ledger.store(input)?;
                if let Some(replaced) = self.ledger.widen_stream(input)?.pop() {
                    self.ledger.put(Channel::ReplacedInput, replaced);
                }
                return Ok(vec![self.ledger.ambient(Hole::Computed)?]);
            }
            Action::Opaque(cause) => self.ledger.opaque(*cause),
            Action::OpaqueIfMentioned(cause) => self.ledger.opaque_if_mentioned(*cause),
            Action::OpaqueIfArray(name) => self.opaque_if_array(name)?,
        }
        Ok(Vec::new())
    }

    fn content(
        &mut self,
        content: &Content,
        invocation: &Invocation<'_>,
        input: &[Text],
    ) -> Limited<Stream> {
        Ok(match content {
            Content::Temporary(path) if self.is_lenient() => {
                self.calls.leads += 1;
                vec![Text::new(SCRATCH_FOLDER, path.origin(0))]
            }
            Content::Temporary(path) => {
                self.ledger.raise(Flag::MadeScratch);
                vec![path.clone()]
            }
            Content::Text(text) => vec![text.clone()],
            Content::Input => input.to_vec(),
            Content::InputWithout(set) => input
                .iter()
                .map(|it| Text::join(&it.split(|next| set.as_str().contains(next)), ""))
                .collect(),
            Content::Variables => vec![self.ledger.ambient(Hole::Computed)?],
            Content::Unknown => vec![invocation.unknown.clone()],
        })
    }

    /// Walks a program that another program starts. Cmdlets do not exist for it.
    pub(super) fn start_child(&mut self, words: &[Text], input: &[Text]) -> Limited<Stream> {
        let _level = self.budget.nest()?;

        let outer = self.dialect;
        if outer == Dialect::PowerShell {
            self.dialect = Dialect::Bash;
        }
        // It gets a script block as text.
        let words: Vec<Text> = words
            .iter()
            .map(|it| it.with_holes(Hole::Block, Hole::Computed))
            .collect();

        let output = self.out_of_line(|this| this.scoped(|it| it.start(&words, &[], input)));

        self.dialect = outer;
        output
    }

    /// An unknown program may be a wrapper. Where its arguments go on like a call of a shell or an
    /// interpreter with code, that code is walked too: it may spell the name in its own way. So is
    /// a call of a task runner or a front end.
    pub(super) fn guess_launchers(
        &mut self,
        outer: &Invocation<'_>,
        arguments: &[Text],
        input: &[Text],
    ) -> Limited<()> {
        let mut rest = arguments;
        while let Some((word, arguments)) = rest.split_first() {
            rest = arguments;
            let Some(program) = Program::named_by(word) else {
                continue;
            };
            // A launcher's row has said where its command is.
            if !arguments.is_empty() && self.launcher_for(outer.program).is_none() {
                self.guess_front_end(word, arguments)?;
                self.run_tasks(&program, arguments, &[])?;
            }
            let Some(launcher) = self
                .launcher_for(&program)
                .filter(|it| it.evaluator().is_some_and(|it| it != Evaluator::Foreign))
            else {
                continue;
            };
            self.budget
                .spend(arguments.iter().map(|word| word.len() + NODE_COST).sum())?;
            let invocation = Invocation {
                program: &program,
                arguments,
                grouped: &[],
                ..*outer
            };
            let plan = launcher.plan(&invocation);
            let is_shell = matches!(launcher.evaluator(), Some(Evaluator::Shell(_)));
            if let Err(cause) = plan
                && is_shell
                && arguments.iter().any(|it| it.as_str() == "-c")
            {
                self.ledger.opaque(cause);
            }
            for action in plan.unwrap_or_default() {
                match &action {
                    Action::Evaluate {
                        source: Source::Input,
                        ..
                    } if !input.iter().all(Text::is_known) => {}
                    // An operand of sed or awk is too easily something else.
                    Action::Evaluate { evaluator, .. }
                        if evaluator.takes_code_as_operand()
                            && !arguments.iter().all(Text::is_known) => {}
                    Action::Evaluate { .. } => _ = self.act(&action, &invocation, input)?,
                    _ => {}
                }
            }
        }
        Ok(())
    }
}
