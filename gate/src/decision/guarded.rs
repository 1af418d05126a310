//! Holds a call of a guarded program to the shapes that the policy permits.

use super::facts::Channel;
use super::ledger::Finding;
use super::values::Stream;
use super::{Walk, Walker};
use crate::budget::NODE_COST;
use crate::guard::GIT;
use crate::names::Names;
use crate::policy::Preset;
use crate::program::{Program, program_name};
use crate::shapes::{self, COMPUTED, Misfit, Usage};
use crate::text::{Hole, Text};
use crate::verdict::Ground;

/// Options before git's subcommand that only take something away.
const PLAIN_GLOBALS: Names =
    Names("-P --no-pager --no-optional-locks --no-replace-objects --no-advice --literal-pathspecs");

/// Endings of the names of variables that make git or one of its hooks run a program, or skip one.
const STEERING_ENDINGS: Names = Names("PAGER EDITOR VISUAL ASKPASS SSH SSH_COMMAND EXTERNAL_DIFF");

/// Other variables that choose git's configuration, its libraries, its name or its hooks.
const STEERING: Names = Names(
    "HOME XDG_CONFIG_HOME GNUPGHOME LD_PRELOAD LD_AUDIT LD_LIBRARY_PATH DYLD_INSERT_LIBRARIES
    DYLD_LIBRARY_PATH ARGV0 HUSKY HUSKY_SKIP_HOOKS SKIP LEFTHOOK LEFTHOOK_EXCLUDE OVERCOMMIT_DISABLE
    SKIP_SIMPLE_GIT_HOOKS",
);

/// What may follow `GIT_` in an exported variable's name: git's own harmless settings, and the
/// names under which builds commonly pass on a version. Any other may be one that steers git.
const HARMLESS_SETTINGS: Names = Names(
    "AUTHOR COMMITTER TERMINAL OPTIONAL MERGE LFS BRANCH COMMIT COMMITS DATE DESCRIBE DIRTY HASH HEAD
    REF REPO REV REVISION ROOT SHA SHA1 SHORT STATUS TAG TREE URL VERSION",
);

/// A pager or an editor that does nothing.
const IDLE_PROGRAMS: Names = Names("cat true :");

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
        match self.permit(&program, arguments) {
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
        if program == GIT && self.steers_git() {
            self.refuse_call(
                program,
                "it runs git with a variable that can make it run a program or skip a hook",
            );
        }
        if !usage.changes {
            return Ok(());
        }
        // Hooks and editors are unknown programs, and an editor takes its commands from the input.
        let reads_message = arguments
            .iter()
            .any(|it| Names("- -F- --file=-").contains(it.as_str()));
        self.hand_to_unknown(&[], if reads_message { &[] } else { input })
    }

    fn steers_git(&mut self) -> bool {
        let is_lenient = self.is_lenient();
        // `set -a` exports every variable, under the name `_`.
        let exported: Vec<String> = self
            .facts
            .exported
            .read_all()
            .map(|(name, _)| name.to_uppercase())
            .collect();
        let is_exported = |name: &str| exported.iter().any(|it| it == name || it == "_");
        let steers = |name: &str| match name.strip_prefix("GIT_") {
            Some(setting) if is_exported(name) => {
                !HARMLESS_SETTINGS.contains(setting.split('_').next().unwrap_or_default())
            }
            // Scripts set the others for their own ends.
            None if is_lenient => false,
            _ => STEERING.contains(name) || STEERING_ENDINGS.iter().any(|it| name.ends_with(it)),
        };
        let is_idle = |name: &str, word: &Text| {
            let names_program = name.ends_with("PAGER") || name.ends_with("EDITOR");
            names_program && (word.is_empty() || IDLE_PROGRAMS.contains(word.as_str()))
        };
        self.facts.is_on(Channel::Clobbered)
            || self.facts.variables.read_all().any(|(name, cases)| {
                steers(name)
                    && !cases
                        .iter()
                        .flat_map(|it| &it.words)
                        .all(|word| is_idle(name, word))
            })
    }
}

impl<'w> Call<'w> {
    /// Any other option stays, and then fits no shape.
    fn new(program: &str, mut arguments: &'w [Text]) -> Self {
        let mut folders = Vec::new();
        while program == GIT {
            arguments = match arguments {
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
