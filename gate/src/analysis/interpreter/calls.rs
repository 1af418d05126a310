//! Decides what a command's words start: a guarded program, a launcher or something else.

use super::{Followed, Interpreter, Limited};
use crate::analysis::ledger::{Channel, Flag};
use crate::analysis::values::{Stream, push_new};
use crate::analysis::variables::Binding;
use crate::budget::NODE_COST;
use crate::cause::Cause;
use crate::program_name::{Program, extension, program_name};
use crate::programs::{self, Argument, Evaluator, Form, Invocation, Launcher, Trait};
use crate::rules::guard::Guarded;
use crate::rules::shapes::Place;
use crate::syntax::{Call, Dialect, Expr, split_command_line};
use crate::text::{Hole, Text};

/// The work of looking a program up in every table.
const LOOKUP_COST: usize = 8 * NODE_COST;

impl Interpreter<'_> {
    pub(super) fn run_call(&mut self, call: &Call, input: &[Text]) -> Limited<Stream> {
        let outer = std::mem::replace(&mut self.ledger.site, call.span);
        let output = self.scoped_call(call, input);
        self.ledger.site = outer;
        output
    }

    fn scoped_call(&mut self, call: &Call, input: &[Text]) -> Limited<Stream> {
        if self.is_lenient() && self.leads_nowhere(call) {
            return self.pass_over(call, input);
        }
        let substitutions = self.streams.substitutions;
        self.streams.next_item = self.item_for(&call.words, input);
        let values = self.evaluate_all(&call.words, input)?;
        let reads = matches!(call.words.first(), Some(Expr::Literal(name)) if self.policy.programs.has(Trait::CutsOneLine, name.as_str()));
        for assignment in &call.environment {
            // `IFS=… read` changes nothing but how that one line is cut.
            if !(reads
                && assignment.variable.name.as_str() == "IFS"
                && matches!(assignment.value, Expr::Literal(_)))
            {
                self.assign(assignment, input)?;
                self.export(&assignment.variable.name)?;
            }
        }
        let input = if self.streams.substitutions == substitutions {
            input.to_vec()
        } else {
            self.ledger.widen_stream(input)?
        };

        let combinations = self.ledger.combinations(values)?;
        let is_certain = combinations.len() == 1;
        let mut output = Vec::new();
        let (before, mut after) = (self.paths.folders.clone(), Vec::new());
        for combination in combinations {
            let arguments: Vec<Argument> = combination.into_iter().map(Argument::from).collect();
            let printed = if is_certain {
                self.start_in_shell(&arguments, &input)?
            } else if self.is_lenient() {
                // Exactly one of them runs.
                self.paths.folders = before.clone();
                let printed = self.start_in_shell(&arguments, &input)?;
                after.push(self.paths.folders.clone());
                printed
            } else {
                self.scoped(|this| this.start_in_shell(&arguments, &input))?
            };
            self.ledger.place_word(call, &arguments);
            for case in printed {
                push_new(&mut output, case);
            }
        }
        for folders in &after {
            self.paths.may_still_be_in(folders);
        }
        Ok(output)
    }

    fn start_in_shell(&mut self, arguments: &[Argument], input: &[Text]) -> Limited<Stream> {
        let mut words = Vec::with_capacity(arguments.len());
        for argument in arguments {
            words.extend_from_slice(&argument.words);
        }
        let grouped = arguments.get(1..).unwrap_or_default();
        if self.dialect == Dialect::PowerShell {
            self.check_cmdlet_arguments(&words, grouped, input)?;
        }
        if let Some((name, arguments)) = words.split_first()
            && self.is_certainly_function(name)?
        {
            self.ledger.allow_in(name, Place::Name)?;
            // A file that was sourced since may have defined it anew.
            let printed = self.call_function(&program_name(name.as_str()), arguments)?;
            self.ledger.hand_to_shell(arguments, input)?;
            let mentions = self.ledger.on(Channel::Ambient);
            return Ok(vec![
                self.ledger
                    .widen(Hole::Computed, mentions.iter().chain(&printed))?,
            ]);
        }
        if self.dialect != Dialect::PowerShell {
            return self.start(&words, &[], input);
        }
        let mut output = self.start(&words, grouped, input)?;
        if !self.is_lenient() && words.first().is_none_or(|it| self.may_be_native(it)) {
            for other in as_a_native_program_may_get(arguments, &words) {
                output.extend(self.start(&other, grouped, input)?);
            }
        }
        Ok(output)
    }

    /// A cmdlet's name has a hyphen, but so may a program's, or its folder's.
    fn may_be_native(&self, name: &Text) -> bool {
        let is_bare = name.as_str().contains('-') && !name.as_str().contains(['/', '\\', '.']);
        let is_launcher = |it| programs::find(&self.policy.programs, &it, Dialect::Sh).is_some();
        !name.has(Hole::Block) && (!is_bare || Program::named_by(name).is_some_and(is_launcher))
    }

    /// Walks the start of a program. `grouped` holds the arguments as a cmdlet would get them.
    pub(super) fn start(
        &mut self,
        words: &[Text],
        grouped: &[Argument],
        input: &[Text],
    ) -> Limited<Stream> {
        let size: usize = words.iter().map(|word| word.len() + NODE_COST).sum();
        self.budget.spend(LOOKUP_COST + size)?;
        let Some((name, arguments)) = words.split_first() else {
            // zsh runs `cat` for a command that has only redirections.
            return self.ledger.hand_to_shell(&[], input);
        };
        let is_nameless = name.is_empty() && self.dialect == Dialect::PowerShell;
        if is_nameless || name.as_str().starts_with(Hole::Block.marker()) {
            return self.ledger.hand_to_shell(words, input);
        }
        let program = Program::named_by(name).filter(|_| !name.has(Hole::Words));
        self.check_front_end(name, arguments)?;
        let guarded = self.policy.guard.find(&program_name(name.as_str()));
        if let Some(main) = guarded.filter(|it| it.is_main()) {
            let others = match &program {
                Some(program) => self.start_redefinitions(program, words, grouped, input)?,
                None => Vec::new(),
            };
            return self.start_guarded(main, words, input, !others.is_empty());
        } else if let Some(other) = guarded {
            // What it starts, writes or prints is still to be judged.
            self.start_guarded(other, words, input, true)?;
        }
        let Some(program) = program else {
            self.ledger.opaque(Cause::ComputedProgram);
            self.start_on_disk(name, arguments)?;
            self.guess_call(name, arguments)?;
            return self.ledger.unknown_output();
        };
        if !guarded.is_some_and(Guarded::needs_shape) {
            self.ledger.account(name, None, Cause::MentionInName)?;
        }
        self.check_unread_script(&program, input)?;

        let mut output = self.start_redefinitions(&program, words, grouped, input)?;
        let is_redefined = !output.is_empty();
        let mut sources = Vec::new();
        if self.policy.programs.has(Trait::FindsFiles, &program.name) {
            sources.extend(self.ledger.on(Channel::FileName));
            self.written
                .note_listing(&self.ledger, &program.name, arguments);
        }
        for argument in arguments {
            sources.extend(self.written.to(&self.ledger, argument)?);
        }
        let unknown = self.ledger.widen(
            Hole::Computed,
            arguments.iter().chain(input).chain(&sources),
        )?;
        let unknown_input = self.ledger.widen(Hole::Computed, input)?;
        let invocation = Invocation {
            program: &program,
            arguments,
            grouped,
            input,
            unknown: &unknown,
            unknown_input: &unknown_input,
            dialect: self.dialect,
        };
        self.run_project(&program, arguments, input)?;
        let assigned = self.variables.scope.bindings.len();
        let was_elsewhere = self.paths.may_be_elsewhere;
        self.paths.may_be_elsewhere |=
            !self.policy.programs.has(Trait::StaysInPlace, &program.name);
        output.extend(self.carry_out(self.launcher_for(&program), &invocation, input)?);
        self.paths.may_be_elsewhere = was_elsewhere;
        if is_redefined {
            self.variables.scope.bindings.truncate(assigned);
            return self.ledger.widen_stream(&output);
        }
        if self.streams.is_output_used
            && let [only] = output.as_mut_slice()
            && only.is(Hole::Computed)
            && let Some(tagged) = self.tagged_output(name, &invocation)?
        {
            *only = tagged;
        }
        Ok(output)
    }

    fn function_binding(&self, name: &Text) -> Binding {
        Binding::Function(name.as_str().to_owned(), self.variables.scope.depth)
    }

    /// Whether `name` can only mean a function, whose body is judged where it stands. A name that
    /// could start anything else that the gate knows of is never taken for one.
    fn is_certainly_function(&mut self, name: &Text) -> Limited<bool> {
        let Some(program) =
            Program::named_by(name).filter(|it| !self.functions.names.read(&it.name).is_empty())
        else {
            return Ok(false);
        };
        self.budget.spend(self.variables.scope.bindings.len())?;
        Ok(self
            .variables
            .scope
            .bindings
            .contains(&Some(self.function_binding(name)))
            && !self.ledger.is_raised(Flag::RemovedFunction)
            && !self.policy.guard.covers(&program.name)
            && self.launcher_for(&program).is_none()
            && self.written.renames.read(&program.name).is_empty()
            && self.written.to(&self.ledger, name)?.is_empty())
    }

    pub(super) fn define_function(&mut self, name: &Text) {
        let binding = self.function_binding(name);
        self.variables.scope.bindings.push(Some(binding));
        let name = program_name(name.as_str());
        if self.policy.programs.has(Trait::HasKnownOutput, &name) {
            self.ledger.opaque(Cause::RedefinedCmdlet);
        }
        self.functions.names.add(name, ());
    }

    /// PowerShell takes a name that it cannot find for `Module\Command`, and loads that module.
    fn load_module_of(&mut self, name: &Text) -> Limited<()> {
        let Some(module) = name.as_str().rfind('\\').map(|end| name.slice(0..end)) else {
            return Ok(());
        };
        let shell = Evaluator::Shell(Dialect::PowerShell);
        // Without an extension it is nearly always the folder of a program that is there.
        if matches!(extension(module.as_str()).as_str(), "ps1" | "psm1") {
            self.run_on_disk(&module, shell, &[], true)?;
        }
        for ending in ["", ".ps1", ".psm1"] {
            let file = Text::join([&module, &Text::new(ending, self.ledger.site.start)], "");
            self.run_written(&file, Some(shell), &[], &[])?;
        }
        Ok(())
    }

    /// Walks what else the command has given this name: a function, an alias, a copy or a script.
    fn start_redefinitions(
        &mut self,
        program: &Program,
        words: &[Text],
        grouped: &[Argument],
        input: &[Text],
    ) -> Limited<Stream> {
        let Some((name, arguments)) = words.split_first() else {
            return Ok(Vec::new());
        };
        self.call_function(&program.name, arguments)?;
        self.start_on_disk(name, arguments)?;
        let mut output = Vec::new();
        if !self.functions.names.read(&program.name).is_empty() {
            self.ledger.hand_to_shell(arguments, input)?;
            output.push(self.ledger.ambient(Hole::Computed)?);
        }
        for target in self.written.renames.read(&program.name).to_vec() {
            let renamed = [&[target], arguments].concat();
            output.extend(self.follow(Followed::Renamed(program.name.clone()), |it| {
                it.start(&renamed, grouped, input)
            })?);
            output.push(Text::default());
        }
        output.extend(
            self.run_written(name, None, arguments, input)?
                .into_iter()
                .flatten(),
        );
        if self.dialect == Dialect::PowerShell {
            self.load_module_of(name)?;
            // PowerShell finds `job.ps1` as `./job`.
            let script = Text::new(&format!("{}.ps1", program.name), self.ledger.site.start);
            output.extend(
                self.run_written(&script, None, arguments, input)?
                    .into_iter()
                    .flatten(),
            );
        }
        Ok(output)
    }

    /// Walks something that may lead back to itself, unless it is being walked already.
    pub(super) fn follow(
        &mut self,
        what: Followed,
        walk: impl FnOnce(&mut Self) -> Limited<Stream>,
    ) -> Limited<Stream> {
        if self.following.contains(&what) {
            return Ok(vec![self.ledger.ambient(Hole::Computed)?]);
        }
        let _level = self.budget.nest()?;
        self.following.push(what);
        let output = self.unless_it_fails(walk);
        self.following.pop();
        output
    }

    /// A command in a script that comes from standard input can eat a part of that script, and the
    /// shell then goes on from the middle of a comment or a quotation.
    fn check_unread_script(&mut self, program: &Program, input: &[Text]) -> Limited<()> {
        let Some(script) = self
            .streams
            .unread_script
            .clone()
            .filter(|_| input.is_empty())
        else {
            return Ok(());
        };
        if self
            .policy
            .programs
            .has(Trait::TakesPartOfInput, &program.name)
        {
            self.ledger.opaque(Cause::ReadsOwnScript);
        } else if !self.policy.programs.has(Trait::LeavesInput, &program.name) {
            self.ledger
                .account(&script, None, Cause::MentionInOwnInput)?;
        }
        Ok(())
    }

    pub(super) fn launcher_for(&self, program: &Program) -> Option<&'static Launcher> {
        programs::find(&self.policy.programs, program, self.dialect)
    }

    pub(super) fn launcher_named(&self, word: &str) -> Option<&'static Launcher> {
        self.launcher_for(&Program::named_by(&Text::new(word, 0))?)
    }
}

/// The other ways in which PowerShell may pass `arguments`, whose plain words are `words`.
fn as_a_native_program_may_get(arguments: &[Argument], words: &[Text]) -> Vec<Vec<Text>> {
    let mut ways = Vec::new();
    // `a,b` may stay one argument, and an empty one may be left out.
    let is_regrouped = |it: &Argument| it.form == Form::List || it.words.iter().any(Text::is_empty);
    if words.first().is_some_and(|name| !name.is_empty()) && arguments.iter().any(is_regrouped) {
        let joined = arguments.iter().map(|it| Text::join(&it.words, ","));
        ways.push(joined.filter(|word| !word.is_empty()).collect());
    }
    // Windows PowerShell does not escape the quotes inside an argument.
    if words.iter().any(|word| word.as_str().contains('"')) {
        let quoted = words.iter().map(|word| {
            let quote = Text::new(
                if word.as_str().contains(char::is_whitespace) {
                    "\""
                } else {
                    ""
                },
                word.origin(0),
            );
            Text::join([&quote, word, &quote], "")
        });
        ways.push(split_command_line(&Text::join(
            &quoted.collect::<Vec<_>>(),
            " ",
        )));
    }
    ways
}
