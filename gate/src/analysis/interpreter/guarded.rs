//! Holds a call of a guarded program to the shapes that the policy permits.

use super::{Interpreter, Limited};
use crate::analysis::ledger::Finding;
use crate::analysis::repositories::{self, Surroundings};
use crate::analysis::script::Part;
use crate::analysis::values::Stream;
use crate::budget::NODE_COST;
use crate::cause::Cause;
use crate::path::is_absolute;
use crate::program_name::{Program, program_name};
use crate::rules::packs::{self, Pack};
use crate::rules::shapes::{Mismatch, Usage};
use crate::text::{Hole, Text};
use crate::verdict::Ground;

/// A call with the program's own options taken off.
struct Call<'w> {
    program: String,
    arguments: &'w [Text],
    /// The folders that it is told to work in, in order.
    folders: Vec<&'w Text>,
}

impl<'a> Interpreter<'a> {
    pub(super) fn start_guarded(
        &mut self,
        name: &Text,
        arguments: &[Text],
        input: &[Text],
    ) -> Limited<Stream> {
        let program = program_name(name.as_str());
        self.calls.leads += 1;
        let is_plain = Program::named_by(name).is_some() && !name.may_split();
        let pack = packs::named(&program);
        let in_file = pack.filter(|_| self.is_lenient());
        let handed = in_file.map(|pack| self.with_handed(pack, arguments));
        let arguments = handed.as_deref().unwrap_or(arguments);
        let call = || [std::slice::from_ref(name), arguments].concat();
        let is_harmless = in_file.map_or(Ok(false), |pack| self.spares_project(pack, arguments))?;
        match self.permit(&program, arguments) {
            _ if is_harmless => {}
            Ok((shape, usage)) if is_plain => {
                self.check_surroundings(&program, usage, &call(), input)?;
                if let Some(pack) = pack.filter(|_| usage.changes && !self.is_lenient()) {
                    self.check_moved_files(pack, arguments)?;
                }
                self.ledger
                    .account(name, Some(shape), Cause::StrayMention)?;
                // The last word of a command stays in `$_`.
                let last = arguments.is_empty().then_some(name);
                for text in arguments.iter().chain(input).chain(last) {
                    self.ledger.grant(text, Some(shape))?;
                }
            }
            Ok(_) => self.refuse_call(&program, &call(), Cause::ComputedWord),
            Err((_, cause)) => self.refuse_call(&program, &call(), cause),
        }
        let mut output = self
            .ledger
            .widen(Hole::Computed, arguments.iter().chain(input))?;
        if let Some(paths) = pack.map(|it| &it.paths)
            && let Some(repository) = paths.repository
            && arguments
                .iter()
                .any(|word| paths.printed_by.contains(word.as_str()))
        {
            output = Text::join([&output, &output], &format!("/{repository}/"));
        }
        Ok(vec![output])
    }

    /// The call's arguments, with those that the file was handed in place of a `"$@"`.
    fn with_handed(&mut self, pack: &'static Pack, arguments: &[Text]) -> Vec<Text> {
        self.calls.runs_arguments |= repositories::Call::new(pack, arguments)
            .words
            .first()
            .is_some_and(Text::is_blank);
        let handed = self.ledger.script.iter().flat_map(|it| &it.handed);
        let is_start = |word: &&Text| {
            Some(word.as_str()) == pack.options.folder || pack.subcommands.contains(word.as_str())
        };
        let mut handed = handed.skip_while(|it| !is_start(it)).peekable();
        let (globals, rest) = arguments
            .split_at(arguments.len() - repositories::Call::new(pack, arguments).words.len());
        match rest.split_first() {
            Some((first, others)) if first.is_blank() && handed.peek().is_some() => globals
                .iter()
                .chain(handed)
                .chain(others)
                .cloned()
                .collect(),
            _ => arguments.to_vec(),
        }
    }

    pub(super) fn spares_project(
        &mut self,
        pack: &'static Pack,
        arguments: &[Text],
    ) -> Limited<bool> {
        let call = repositories::Call::new(pack, arguments);
        // An unquoted folder may be empty, and its option then takes the subcommand for it.
        let is_shifted = call
            .folders
            .last()
            .is_some_and(|it| pack.subcommands.contains(it.as_str()));
        let subcommand = call
            .words
            .first()
            .filter(|it| it.is_known())
            .map(Text::as_str);
        let Some(subcommand) = subcommand.filter(|it| !is_shifted || pack.subcommands.contains(it))
        else {
            return Ok(true);
        };
        let hides_call = |it: &Text| {
            self.policy.guard.mentions(it.as_str()).next().is_some() && it.as_str().contains(' ')
        };
        if call.settings.iter().any(hides_call) {
            return Ok(false);
        } else if call.inspects(subcommand)
            && pack
                .variables
                .running
                .iter()
                .all(|it| !self.variables.is_set(it))
        {
            return Ok(true);
        }
        self.in_own_process(|this| {
            call.folders.iter().try_for_each(|it| this.enter(it))?;
            let mut surroundings = Surroundings {
                paths: &this.paths,
                variables: &mut this.variables,
                repositories: &mut this.repositories,
                is_shell: this.ledger.script.iter().all(|it| it.part != Part::Launch),
            };
            Ok(surroundings.stays_in_scratch(subcommand, &call))
        })
    }

    /// Even a permitted call may not take a protected file away, or put another in its place.
    fn check_moved_files(&mut self, pack: &'static Pack, arguments: &[Text]) -> Limited<()> {
        let call = repositories::Call::new(pack, arguments);
        let length: usize = call.folders.iter().map(Text::len).sum();
        self.budget.spend(length * call.words.len())?;
        let in_folder = |path: &Text| {
            let parts: Vec<&Text> = call.folders.iter().chain([path]).collect();
            let start = parts.iter().rposition(|it| is_absolute(it.as_str()));
            Text::join(parts.into_iter().skip(start.unwrap_or(0)), "/")
        };
        let mut paths: Vec<Text> = call.moved_paths().iter().map(in_folder).collect();
        let mut protection = self.protection();
        if let Some(target) = paths.pop_if(|_| call.is(pack.effects.renaming)) {
            protection.check_write(&target)?;
            paths
                .iter()
                .try_for_each(|it| protection.check_copy(it, &target))?;
        }
        protection.check_changes(&paths, true)?;
        let takes_ignored = call.is(pack.effects.taking_ignored);
        let takes_all = paths.iter().all(|it| it.as_str() == ".");
        if takes_all && (takes_ignored || call.is(pack.effects.taking_untracked)) {
            protection.check_untracked(pack, takes_ignored)?;
        }
        Ok(())
    }

    fn refuse_call(&mut self, program: &str, words: &[Text], cause: Cause) {
        let finding = self
            .ledger
            .finding_on(program, Ground::Runs, self.ledger.site, cause);
        let spelled = |_| Text::join(words, " ").filled("…").as_str().to_owned();
        let call = self.ledger.script.as_ref().map(spelled);
        self.ledger.record(Finding { call, ..finding });
    }

    /// The shape that permits the call.
    pub(super) fn permit<'w>(
        &mut self,
        program: &str,
        arguments: &'w [Text],
    ) -> Result<(&'a str, Usage<'a>), Mismatch<'w>> {
        let policy = self.policy;
        let mut usages = policy.usages().peekable();
        if usages.peek().is_none() {
            return Err((None, Cause::GuardedCall));
        }

        let call = Call::new(program, arguments);
        let mut mismatch = (None, Cause::UnlistedCall);
        for (shape, usage) in usages {
            let Some(rest) = usage.rest(&call.program, call.arguments) else {
                continue;
            };
            match usage.fit(rest, &mut |word| self.is_path(&call.folders, word)) {
                Ok(()) => return Ok((shape, usage)),
                // The bare program is the start of every call, and explains none.
                Err(nearer) if packs::named(usage.command).is_none() => mismatch = nearer,
                Err(_) => {}
            }
        }
        Err(mismatch)
    }

    /// Checks what reaches a permitted call by other routes than its arguments.
    pub(super) fn check_surroundings(
        &mut self,
        program: &str,
        usage: Usage<'_>,
        words: &[Text],
        input: &[Text],
    ) -> Limited<()> {
        let arguments = words.get(1..).unwrap_or_default();
        self.budget
            .spend(self.variables.values.keys() * NODE_COST)?;
        if packs::named(program)
            .is_some_and(|pack| self.variables.steer(&mut self.ledger, pack, usage.changes))
        {
            self.refuse_call(program, words, Cause::SteeringVariable);
        }
        if !usage.changes {
            return Ok(());
        }
        for argument in arguments.iter().filter(|it| !it.as_str().contains(' ')) {
            self.protection().check_hooks(argument);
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
}

impl<'w> Call<'w> {
    /// Any other option stays, and then fits no shape.
    fn new(program: &str, mut arguments: &'w [Text]) -> Self {
        let mut folders = Vec::new();
        while let Some(options) = packs::named(program).map(|pack| &pack.options) {
            arguments = match arguments {
                [option, rest @ ..] if options.plain.contains(option.as_str()) => rest,
                [option, folder, rest @ ..]
                    if Some(option.as_str()) == options.folder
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
