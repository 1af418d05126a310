//! Holds a call of a guarded program to the policy's lists and shapes.

use super::ref_names::with_refs;
use super::{Interpreter, Limited};
use crate::analysis::repositories::{self, Surroundings};
use crate::analysis::script::Part;
use crate::analysis::values::Stream;
use crate::budget::NODE_COST;
use crate::cause::Cause;
use crate::path::is_absolute;
use crate::program_name::{Program, program_name};
use crate::rules::calls::{Call, Refusal};
use crate::rules::guard::Guarded;
use crate::rules::packs::Pack;
use crate::rules::patterns::{Doubt, Listing};
use crate::rules::shapes::{Permit, Source};
use crate::text::{Hole, Text};

/// What the policy makes of a call by its words.
pub(super) struct Ruling<'a> {
    /// The shape that it fits, if any.
    pub(super) permit: Option<Permit<'a>>,
    /// A question comes beside all the checks that a permitted call gets.
    pub(super) question: Option<Refusal>,
}

impl<'a> Interpreter<'a> {
    /// Returns what the call prints. `may_be_other` says that the command has given its name to
    /// something else as well.
    pub(super) fn start_guarded(
        &mut self,
        program: &'a Guarded,
        words: &[Text],
        input: &[Text],
        may_be_other: bool,
    ) -> Limited<Stream> {
        let Some((name, given)) = words.split_first() else {
            return Ok(Vec::new());
        };
        self.calls.leads += 1;
        let (pack, called) = (program.pack, program_name(name.as_str()));
        let mut arguments = with_refs(given);
        if self.is_lenient() {
            arguments = self.with_handed(program, &arguments);
        }
        let call = [std::slice::from_ref(name), &arguments].concat();
        let spelled = Program::named_by(name).filter(|_| !name.may_split());
        let is_helper = called != program.name && !pack.is_called(&called);
        let ruling = match self.rule_on(program, &pack.with_helper(&called, &arguments))? {
            Ok(Some(_)) if is_helper && program.needs_shape() => {
                Err(Refusal::new(Cause::UnlistedCall, &called))
            }
            Ok(Some(_)) if spelled.is_none() => Err(Refusal::at(Cause::ComputedWord, name)),
            ruling => ruling,
        };
        match ruling {
            Ok(Some(ruling)) => self.carry_out_permitted(program, ruling, &call, input)?,
            Ok(None) => {}
            Err(refusal) => self.refuse_call(program, &call, refusal)?,
        }

        let is_real = !may_be_other && !is_helper && spelled.is_some_and(|it| it.is_standard);
        if is_real
            && self.streams.is_output_used
            && !self.may_shadow_programs()
            && let Some(names) = self.printed_names(pack, &arguments)?
        {
            return Ok(vec![names]);
        }
        let mut output = self
            .ledger
            .widen(Hole::Computed, given.iter().chain(input))?;
        if let Some(repository) = pack.paths.repository
            && given
                .iter()
                .any(|word| pack.paths.printed_by.contains(word.as_str()))
        {
            output = Text::join([&output, &output], &format!("/{repository}/"));
        }
        Ok(vec![output])
    }

    /// `None` for a call in a file that leaves the project alone.
    pub(super) fn rule_on(
        &mut self,
        program: &'a Guarded,
        arguments: &[Text],
    ) -> Limited<Result<Option<Ruling<'a>>, Refusal>> {
        let (pack, policy) = (program.pack, self.policy);
        let size: usize = arguments.iter().map(|it| it.len() + NODE_COST).sum();
        self.budget.spend(program.forms().len() * size / 8)?;
        let doubt = if self.is_lenient() {
            Doubt::Misses
        } else {
            Doubt::Matches
        };
        let listed = program.listing(arguments, doubt);
        // A file may inspect under any preset, but not in a way that the user has listed.
        let is_listed_inspection = listed.is_some() && {
            let call = repositories::Call::new(pack, arguments);
            call.words
                .first()
                .is_some_and(|it| call.inspects(it.as_str()))
        };
        if self.is_lenient()
            && program.is_main()
            && !is_listed_inspection
            && self.spares_project(pack, arguments)?
        {
            return Ok(Ok(None));
        }
        let mut question = match listed {
            Some(form) if form.listing == Listing::Deny => {
                // Where only a computed word makes it match, spelling that out is the fix.
                let is_spelled = form.matches(pack, arguments, Doubt::Misses);
                let computed = arguments.iter().find(|it| !is_spelled && !it.is_known());
                return Ok(Err(match computed {
                    Some(word) => Refusal::at(Cause::ComputedWord, word),
                    None => Refusal::new(Cause::DeniedCall, &form.written),
                }));
            }
            form => form.map(|it| Refusal::new(Cause::AskedCall, &it.written)),
        };
        let is_path = &mut |folders: &[Text], word: &Text| self.is_path(folders, word);
        let permit = match policy.permit(program, &Call::new(pack, arguments), is_path) {
            Err(refusal) if program.needs_shape() => return Ok(Err(refusal)),
            permit => permit.ok(),
        };
        if let Some(permit) = permit.filter(|_| program.needs_shape()) {
            if permit.usage.changes
                && let Err(refusal) = self.check_new_names(pack, arguments)
            {
                return Ok(Err(refusal));
            } else if permit.source == Source::Ask {
                let pattern = permit.id.split_once(": ").unwrap_or_default().1;
                question.get_or_insert(Refusal::new(Cause::AskedCall, pattern));
            }
        }
        Ok(self
            .check_branches(pack, arguments)?
            .map(|()| Some(Ruling { permit, question })))
    }

    fn carry_out_permitted(
        &mut self,
        program: &'a Guarded,
        ruling: Ruling<'a>,
        words: &[Text],
        input: &[Text],
    ) -> Limited<()> {
        let (name, arguments) = words.split_at(1);
        let (pack, permit) = (program.pack, ruling.permit);
        self.check_surroundings(program, ruling, words, input)?;
        if let Some(permit) = permit {
            // The last word of a command stays in `$_`.
            let last = name.iter().filter(|_| arguments.is_empty());
            let vouched = arguments
                .iter()
                .chain(input)
                .filter(|_| permit.vouches && (program.is_main() || program.needs_shape()));
            for text in vouched.chain(last) {
                self.ledger.grant(text, Some(permit.id))?;
            }
            name.iter().try_for_each(|it| {
                self.ledger
                    .account(it, Some(permit.id), Cause::StrayMention)
                    .map(drop)
            })?;
        }
        // Any other program is walked as an ordinary one as well.
        if !program.is_main() {
            return Ok(());
        }
        if permit.is_none_or(|it| it.usage.changes) && !self.is_lenient() {
            self.check_moved_files(pack, arguments, input)?;
        }
        if permit.is_none_or(|it| !it.vouches) {
            let texts = name
                .iter()
                .filter(|_| permit.is_none())
                .chain(arguments)
                .chain(input);
            texts
                .into_iter()
                .try_for_each(|it| self.ledger.refuse(it))?;
        }
        if !program.needs_shape() && program.has_lists() {
            self.follow_alias(program, words)?;
        }
        for script in repositories::Call::new(pack, arguments).scripts() {
            let outer = std::mem::replace(&mut self.paths.may_be_elsewhere, true);
            let shell = ["sh", "-c"].map(|it| Text::new(it, script.origin(0)));
            self.start_child(&[shell.as_slice(), &[script]].concat(), &[])?;
            self.paths.may_be_elsewhere = outer;
        }
        Ok(())
    }

    /// The call's arguments, with those that the file was handed in place of a `"$@"`.
    fn with_handed(&mut self, program: &Guarded, arguments: &[Text]) -> Vec<Text> {
        let pack = program.pack;
        if !program.is_main() {
            return self.with_all_handed(program, arguments);
        }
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

    /// The same for a program whose subcommands do not tell where its arguments begin. Under a
    /// pack's preset, any other computed word is taken for a name.
    fn with_all_handed(&mut self, program: &Guarded, arguments: &[Text]) -> Vec<Text> {
        let is_all =
            |word: &Text| word.is_blank() && word.has(Hole::Handed) && word.has(Hole::Words);
        self.calls.runs_arguments |= arguments.iter().any(is_all);
        let handed = self.ledger.script.as_ref().map(|it| it.handed.as_slice());
        let words = arguments.iter().flat_map(|word| {
            handed
                .filter(|it| is_all(word) && !it.is_empty())
                .unwrap_or(std::slice::from_ref(word))
        });
        let is_named = program.needs_shape() && !program.pack.presets.is_empty();
        words
            .map(|it| if is_named { it.filled("x") } else { it.clone() })
            .collect()
    }

    fn spares_project(&mut self, pack: &'static Pack, arguments: &[Text]) -> Limited<bool> {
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
            self.policy.guard.letters(it.as_str()).next().is_some() && it.as_str().contains(' ')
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
    fn check_moved_files(
        &mut self,
        pack: &'static Pack,
        arguments: &[Text],
        input: &[Text],
    ) -> Limited<()> {
        let call = repositories::Call::new(pack, arguments);
        let length: usize = call.folders.iter().map(Text::len).sum();
        self.budget.spend(length * call.words.len())?;
        let in_folder = |path: &Text| {
            let parts: Vec<&Text> = call.folders.iter().chain([path]).collect();
            let start = parts.iter().rposition(|it| is_absolute(it.as_str()));
            Text::join(parts.into_iter().skip(start.unwrap_or(0)), "/")
        };
        if call.is(pack.effects.patching) {
            let here = in_folder(&Text::new(".", self.ledger.site.start));
            let patches: Vec<Text> = call.operands().iter().map(in_folder).collect();
            self.patch(&here, &patches, input)?;
        }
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

    /// Checks what reaches a permitted call by other routes than its arguments.
    pub(super) fn check_surroundings(
        &mut self,
        program: &Guarded,
        ruling: Ruling<'_>,
        words: &[Text],
        input: &[Text],
    ) -> Limited<()> {
        if let Some(question) = ruling.question {
            self.refuse_call(program, words, question)?;
        }
        if !program.is_main() && !program.needs_shape() {
            return Ok(());
        }
        let arguments = words.get(1..).unwrap_or_default();
        let mut changes = ruling.permit.is_none_or(|it| it.usage.changes);
        self.budget
            .spend(self.variables.values.keys() * NODE_COST)?;
        if !program.pack.name.is_empty()
            && let Some(variable) = self
                .variables
                .steer(&mut self.ledger, program.pack, changes)
        {
            if program.needs_shape() {
                self.refuse_call(
                    program,
                    words,
                    Refusal::new(Cause::SteeringVariable, &variable),
                )?;
            }
            changes = true;
        }
        if !changes {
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
