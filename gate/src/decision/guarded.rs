//! Holds a call of a guarded program to the shapes that the policy permits.

use super::ledger::Finding;
use super::values::Stream;
use super::{Walk, Walker};
use crate::budget::NODE_COST;
use crate::guard::{GIT, is_subcommand_of_git};
use crate::names::Names;
use crate::policy::Preset;
use crate::program::{Program, program_name};
use crate::shapes::{self, COMPUTED, Misfit, Shape, Usage};
use crate::text::{Hole, Text};
use crate::verdict::Ground;

/// Options before git's subcommand that only take something away.
const PLAIN_GLOBALS: Names =
    Names("-P --no-pager --no-optional-locks --no-replace-objects --no-advice --literal-pathspecs");

/// A call with git's own options taken off.
struct Call<'w> {
    program: String,
    arguments: &'w [Text],
    /// The folders that `-C` names, in order.
    folders: Vec<&'w Text>,
}

impl<'a> Walker<'a> {
    pub(super) fn start_guarded(
        &mut self,
        name: &Text,
        arguments: &[Text],
        input: &[Text],
    ) -> Walk<Stream> {
        let program = program_name(name.as_str());
        let is_plain = Program::named_by(name).is_some() && !name.may_split();
        let guessed = self.guessed(&program, arguments);
        match self.permit(&program, guessed.as_deref().unwrap_or(arguments)) {
            Ok((shape, usage)) if is_plain => {
                self.check_surroundings(&program, usage, arguments, input)?;
                self.ledger.account(name, Some(shape), "")?;
                // The last word of a command stays in `$_`.
                let last = arguments.is_empty().then_some(name);
                for text in arguments.iter().chain(input).chain(last) {
                    self.grant(text, Some(shape))?;
                }
            }
            Ok(_) => self.refuse_call(&program, COMPUTED),
            Err((_, cause)) => self.refuse_call(&program, cause),
        }
        let mut output = self.blur(Hole::Computed, arguments.iter().chain(input))?;
        let finds_repository = Names("--git-dir --absolute-git-dir --git-common-dir --git-path");
        if arguments
            .iter()
            .any(|word| finds_repository.contains(word.as_str()))
        {
            output = Text::join([&output, &output], "/.git/");
        }
        Ok(vec![output])
    }

    fn refuse_call(&mut self, program: &str, cause: &str) {
        let finding = self
            .ledger
            .finding_on(program, Ground::Runs, self.site, cause);
        let file = self.script.as_ref().map(|script| script.path.clone());
        self.ledger.record(Finding { file, ..finding });
    }

    /// The shape that permits the call. In a file on disk, git may inspect under any policy.
    fn permit<'w>(
        &mut self,
        program: &str,
        arguments: &'w [Text],
    ) -> Result<(&'a str, Usage<'a>), Misfit<'w>> {
        let is_lenient = self.is_lenient();
        let inspecting = shapes::added_by(Preset::ReadOnly).filter(|_| is_lenient);
        let inspecting = inspecting.filter_map(|shape| Some((shape.id, shape.usage()?)));
        let policy = self.policy;
        let mut usages = policy.usages().chain(inspecting).peekable();
        if usages.peek().is_none() {
            return Err((None, "it runs {program}"));
        }

        let call = Call::new(program, arguments);
        let mut misfit = (
            None,
            "it runs {program} in a way that the policy does not allow",
        );
        for (shape, usage) in usages {
            let Some(rest) = usage.rest(&call.program, call.arguments) else {
                continue;
            };
            match usage.fit(rest, &mut |word| self.is_path(&call.folders, word)) {
                Ok(()) => return Ok((shape, usage)),
                // Bare `git` is the start of every call, and explains none.
                Err(nearer) if usage.command != GIT => misfit = nearer,
                Err(_) => {}
            }
        }
        Err(misfit)
    }

    /// Checks what reaches a permitted call by other routes than its arguments.
    fn check_surroundings(
        &mut self,
        program: &str,
        usage: Usage<'_>,
        arguments: &[Text],
        input: &[Text],
    ) -> Walk<()> {
        self.budget.spend(self.facts.variables.keys() * NODE_COST)?;
        if program == GIT && self.steers_git(usage.changes) {
            self.refuse_call(
                program,
                "it runs git with a variable that can make it run a program or skip a hook",
            );
        }
        if !usage.changes {
            return Ok(());
        }
        for argument in arguments.iter().filter(|it| !it.as_str().contains(' ')) {
            self.protect_hooks(argument);
        }
        // Hooks and editors are unknown programs, and an editor takes its commands from the input.
        let is_input = |word: &Text| {
            matches!(
                word.as_str().rsplit(['F', '=']).next(),
                Some("-" | "/dev/stdin")
            )
        };
        let reads_message = arguments.iter().any(is_input);
        self.hand_to_unknown(&[], if reads_message { &[] } else { input })
    }

    /// A call in a file, with what can be guessed of its unknown words. A helper such as
    /// `git "$@"` runs what it was handed, and a computed operand of a subcommand that only inspects
    /// is a commit or a path.
    fn guessed(&self, program: &str, arguments: &[Text]) -> Option<Vec<Text>> {
        let script = self
            .script
            .as_ref()
            .filter(|_| self.is_lenient() && program == GIT)?;
        let plain =
            |words: &[Text]| -> Vec<Text> { words.iter().map(|word| word.filled("x")).collect() };
        // An unquoted folder may be empty, and `-C` then takes the subcommand for it.
        if let [option, first, rest @ ..] = arguments
            && option.as_str() == "-C"
            && is_subcommand_of_git(first.as_str())
            && !rest.iter().any(|it| is_subcommand_of_git(it.as_str()))
        {
            return self.guessed(program, arguments.get(1..)?);
        }
        let filled = plain(arguments);
        let (globals, rest) =
            arguments.split_at(arguments.len() - Call::new(program, &filled).arguments.len());
        let handed = script
            .handed
            .iter()
            .skip_while(|it| it.as_str() != "-C" && !is_subcommand_of_git(it.as_str()));
        let words: Vec<Text> = match rest.split_first()? {
            (first, others) if first.is_blank() && handed.clone().next().is_some() => {
                handed.chain(others).cloned().collect()
            }
            _ => rest.to_vec(),
        };
        let call = Call::new(program, &words);
        let mut inspecting = shapes::added_by(Preset::ReadOnly).filter_map(Shape::usage);
        let only_inspects =
            inspecting.any(|it| it.always_inspects() && it.rest(program, call.arguments).is_some());
        Some(
            [
                plain(globals),
                if only_inspects { plain(&words) } else { words },
            ]
            .concat(),
        )
    }
}

impl<'w> Call<'w> {
    /// Any other option stays, and then fits no shape.
    fn new(program: &str, mut arguments: &'w [Text]) -> Self {
        let mut folders = Vec::new();
        loop {
            arguments = match arguments {
                _ if program != GIT => break,
                [option, rest @ ..] if PLAIN_GLOBALS.contains(option.as_str()) => rest,
                [option, folder, rest @ ..]
                    if option.as_str() == "-C"
                        && !folder.may_split()
                        && !folder.has(Hole::Words) =>
                {
                    folders.push(folder);
                    rest
                }
                _ => break,
            };
        }
        Self {
            program: program.to_owned(),
            arguments,
            folders,
        }
    }
}
