//! Decides what a command's words start: a guarded program, a launcher or something else.

use super::facts::Channel;
use super::values::{Stream, push_new};
use super::{Walk, Walker};
use crate::budget::NODE_COST;
use crate::guard;
use crate::launchers::{Argument, Form, Invocation, Launcher};
use crate::names::Names;
use crate::program::{Program, program_name};
use crate::shapes::{Matcher, Place, Shape};
use crate::syntax::{Call, Dialect, Expr};
use crate::text::{Hole, Text};
use crate::verdict::Ground;

/// The work of looking a program up in every table.
const LOOKUP_COST: usize = 8 * NODE_COST;

/// Programs that never touch their input.
const LEAVE_INPUT: Names = Names(": true false echo printf cd set export write-output write-host");

/// Programs that are meant to take only a part of their input.
const TAKE_PART_OF_INPUT: Names = Names("read readarray mapfile head dd line");

impl Walker<'_> {
    pub(super) fn run_call(&mut self, call: &Call, input: &[Text]) -> Walk<Stream> {
        let outer = std::mem::replace(&mut self.site, call.span);
        let output = self.scoped_call(call, input);
        self.site = outer;
        output
    }

    fn scoped_call(&mut self, call: &Call, input: &[Text]) -> Walk<Stream> {
        let substitutions = self.substitutions;
        let values = self.evaluate_all(&call.words, input)?;
        let reads =
            matches!(call.words.first(), Some(Expr::Literal(name)) if name.as_str() == "read");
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
        let input = if self.substitutions == substitutions {
            input.to_vec()
        } else {
            self.blur_stream(input)?
        };

        let combinations = self.combinations(values)?;
        let is_certain = combinations.len() == 1;
        let mut output = Vec::new();
        for combination in combinations {
            let arguments: Vec<Argument> = combination.into_iter().map(Argument::from).collect();
            let printed = if is_certain {
                self.start_in_shell(&arguments, &input)?
            } else {
                self.scoped(|walker| walker.start_in_shell(&arguments, &input))?
            };
            for case in printed {
                push_new(&mut output, case);
            }
        }
        Ok(output)
    }

    fn start_in_shell(&mut self, arguments: &[Argument], input: &[Text]) -> Walk<Stream> {
        let words: Vec<Text> = arguments
            .iter()
            .flat_map(|it| it.words.iter().cloned())
            .collect();
        if self.dialect != Dialect::PowerShell {
            return self.start(&words, &[], input);
        }
        let grouped = arguments.get(1..).unwrap_or_default();
        self.check_cmdlet_arguments(&words, grouped, input)?;
        let mut output = self.start(&words, grouped, input)?;
        // A native program may get `a,b` as one argument, and none for an empty one.
        let is_regrouped =
            |it: &Argument| it.form == Form::List || it.words.iter().any(Text::is_empty);
        let is_cmdlet = words
            .first()
            .is_some_and(|name| name.as_str().contains('-') || name.has(Hole::Block));
        if !is_cmdlet && grouped.iter().any(is_regrouped) {
            let joined = arguments.iter().map(|it| Text::join(&it.words, ","));
            let joined: Vec<Text> = joined.filter(|word| !word.is_empty()).collect();
            output.extend(self.start(&joined, grouped, input)?);
        }
        Ok(output)
    }

    /// Walks the start of a program. `grouped` holds the arguments as a cmdlet would get them.
    pub(super) fn start(
        &mut self,
        words: &[Text],
        grouped: &[Argument],
        input: &[Text],
    ) -> Walk<Stream> {
        let size: usize = words.iter().map(|word| word.len() + NODE_COST).sum();
        self.budget.spend(LOOKUP_COST + size)?;
        let Some((name, arguments)) = words.split_first() else {
            // zsh runs `cat` for a command that has only redirections.
            return self.hand_to_shell(&[], input);
        };
        let is_nameless = name.is_empty() && self.dialect == Dialect::PowerShell;
        if is_nameless || name.as_str().starts_with(Hole::Block.marker()) {
            return self.hand_to_shell(words, input);
        }
        if guard::is_guarded(&program_name(name.as_str())) {
            self.ledger.find(Ground::Runs, self.site, "it runs git");
            return self.unknown_output();
        }
        let Some(program) = Program::named_by(name).filter(|_| !name.has(Hole::Words)) else {
            self.opaque("the name of the program is only known when the command runs");
            return self.unknown_output();
        };
        self.ledger
            .account(name, None, "it has git's name in the name of a program")?;
        self.check_unread_script(&program, input)?;

        let mut output = self.start_namesakes(&program, words, grouped, input)?;
        let has_namesake = !output.is_empty();
        let mut sources = Vec::new();
        for argument in arguments {
            sources.extend(self.written_to(argument)?);
        }
        let unknown = self.blur(
            Hole::Computed,
            arguments.iter().chain(input).chain(&sources),
        )?;
        let invocation = Invocation {
            program: &program,
            arguments,
            grouped,
            input,
            unknown: &unknown,
            dialect: self.dialect,
        };
        let assigned = self.assigned.len();
        output.extend(self.carry_out(self.launcher_for(&program), &invocation, input)?);
        if has_namesake {
            self.assigned.truncate(assigned);
            return self.blur_stream(&output);
        }
        Ok(output)
    }

    /// Walks what else the command has given this name: a function, an alias, a copy or a script.
    fn start_namesakes(
        &mut self,
        program: &Program,
        words: &[Text],
        grouped: &[Argument],
        input: &[Text],
    ) -> Walk<Stream> {
        let Some((name, arguments)) = words.split_first() else {
            return Ok(Vec::new());
        };
        let mut output = Vec::new();
        if !self.facts.functions.read(&program.name).is_empty() {
            self.hand_to_shell(arguments, input)?;
            output.push(self.ambient(Hole::Computed)?);
        }
        for target in self.facts.renames.read(&program.name).to_vec() {
            let renamed = [&[target], arguments].concat();
            output.extend(self.follow(format!("name {}", program.name), |it| {
                it.start(&renamed, grouped, input)
            })?);
            output.push(Text::default());
        }
        output.extend(
            self.run_written(name, None, arguments, input)?
                .into_iter()
                .flatten(),
        );
        // PowerShell finds `job.ps1` as `./job`.
        if self.dialect == Dialect::PowerShell {
            let script = Text::new(&format!("{}.ps1", program.name), self.site.start);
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
        what: String,
        walk: impl FnOnce(&mut Self) -> Walk<Stream>,
    ) -> Walk<Stream> {
        if self.following.contains(&what) {
            return Ok(vec![self.ambient(Hole::Computed)?]);
        }
        let _level = self.budget.nest()?;
        self.following.push(what);
        let output = self.scoped(walk);
        self.following.pop();
        output
    }

    /// Hands text to shell code that is walked elsewhere, and finds it in `$1` or `$args`.
    pub(super) fn hand_to_shell(&mut self, arguments: &[Text], input: &[Text]) -> Walk<Stream> {
        for text in arguments.iter().chain(input) {
            self.vouch(text, Place::Stored)?;
        }
        Ok(vec![
            self.blur(Hole::Computed, arguments.iter().chain(input))?,
        ])
    }

    /// A command in a script that comes from standard input can eat a part of that script, and the
    /// shell then goes on from the middle of a comment or a quotation.
    fn check_unread_script(&mut self, program: &Program, input: &[Text]) -> Walk<()> {
        let Some(script) = self.unread_script.clone().filter(|_| input.is_empty()) else {
            return Ok(());
        };
        if TAKE_PART_OF_INPUT.contains(&program.name) {
            self.opaque("it reads from the input that holds the rest of its script");
        } else if !LEAVE_INPUT.contains(&program.name) {
            self.ledger.account(
                &script,
                None,
                "it names git in a script that its own commands can read",
            )?;
        }
        Ok(())
    }

    pub(super) fn launcher_for(&self, program: &Program) -> Option<&'static Launcher> {
        let launchers = || self.policy.launchers.iter().copied();
        launchers().find(|launcher| launcher.answers_to(program, self.dialect))
    }

    pub(super) fn launcher_named(&self, word: &str) -> Option<&'static Launcher> {
        self.launcher_for(&Program::named_by(&Text::new(word, 0))?)
    }

    /// Hands `arguments` and the input to a program that does with them whatever it does.
    pub(super) fn hand_to_program(
        &mut self,
        invocation: &Invocation<'_>,
        arguments: &[Text],
        input: &[Text],
    ) -> Walk<()> {
        let Invocation { program, .. } = invocation;
        let subcommand = invocation.arguments.first().filter(|it| it.len() < 16);
        let qualified = format!("{}:{}", program.name, subcommand.map_or("", Text::as_str));
        let names = |list: Names| list.contains(&program.name) || list.contains(&qualified);
        let shape = self
            .policy
            .shapes
            .iter()
            .copied()
            .find(|shape| match shape.matcher {
                Matcher::Operand(programs) => program.is_standard && names(programs),
                Matcher::Selector { tools, .. } => names(tools),
                Matcher::Spelling(_) | Matcher::Place(_) => false,
            });
        match shape {
            Some(Shape {
                matcher: Matcher::Operand(_),
                ..
            }) => {
                for text in arguments.iter().chain(input) {
                    self.grant(text, shape)?;
                }
                Ok(())
            }
            Some(Shape {
                matcher:
                    Matcher::Selector {
                        filters, switches, ..
                    },
                ..
            }) => {
                let mut others = Vec::new();
                let mut previous: Option<&Text> = None;
                for argument in arguments {
                    if selects(argument, previous, *filters, *switches) {
                        self.grant(argument, shape)?;
                    } else {
                        others.push(argument.clone());
                    }
                    previous = Some(argument);
                }
                self.hand_to_unknown(&others, input)
            }
            _ => {
                self.hand_to_unknown(arguments, input)?;
                self.guess_launchers(invocation, arguments, input)
            }
        }
    }

    fn grant(&mut self, text: &Text, shape: Option<&Shape>) -> Walk<()> {
        if let Some(mention) = self.ledger.account(text, shape, "")? {
            self.facts.put(Channel::Ambient, mention);
        }
        Ok(())
    }

    /// An unknown program may run anything that it is given or can find.
    pub(super) fn hand_to_unknown(&mut self, arguments: &[Text], input: &[Text]) -> Walk<()> {
        for text in arguments.iter().chain(input) {
            self.ledger.account(
                text,
                None,
                "it hands git's name to a program that might run it",
            )?;
        }
        let mut within_reach = self.facts.on(Channel::Edited);
        for argument in arguments {
            within_reach.extend(self.written_to(argument)?);
        }
        self.refuse_stored(within_reach)
    }

    /// Refuses mentions in the environment, in written code and in `others`.
    pub(super) fn refuse_stored(&mut self, others: Vec<Text>) -> Walk<()> {
        for text in self.facts.on(Channel::Stored).into_iter().chain(others) {
            let cause = "it puts git's name in a file or a variable, and starts a program that might run it";
            self.ledger.account(&text, None, cause)?;
        }
        Ok(())
    }
}

/// Whether an argument can only be a path or a filter, judged by the one before it.
fn selects(argument: &Text, previous: Option<&Text>, filters: Names, switches: Names) -> bool {
    let previous = previous
        .filter(|it| it.as_str().starts_with('-') || !it.is_known())
        .map(Text::as_str);
    let is_operand = !argument.as_str().starts_with('-') && !argument.as_str().contains([' ', '=']);
    let follows_value = |option: &str| {
        switches.contains(option) || (option.contains('=') && option.starts_with('-'))
    };
    argument.is_known()
        && (previous.is_some_and(|it| filters.contains(it))
            || is_operand && previous.is_none_or(follows_value))
}
