//! Follows output that is a listing of names, or a script that was there before the command.

use super::{Followed, Interpreter, Limited};
use crate::analysis::ledger::{Channel, Flag};
use crate::analysis::paths::is_temporary;
use crate::analysis::values::Stream;
use crate::analysis::written::key;
use crate::files::Entry;
use crate::names::Names;
use crate::program_name::split_path;
use crate::programs::{Evaluator, Invocation, Printed, Source};
use crate::text::{Hole, Text};

/// The functions that bash and zsh call in place of a program that is missing.
const FALLBACKS: Names = Names("command_not_found_handle command_not_found_handler");

impl Interpreter<'_> {
    /// What the program that `name` starts is known to print, besides that it mentions nothing.
    pub(super) fn tagged_output(
        &mut self,
        name: &Text,
        call: &Invocation<'_>,
    ) -> Limited<Option<Text>> {
        let Some(printed) = call.printed(&self.policy.programs) else {
            return Ok(None);
        };
        let origin = self.ledger.site.start;
        let tagged = match (printed, call.input) {
            (Printed::File(file), _) => self.written.note_whole(&self.ledger, file)?,
            (Printed::Input, cases) => {
                let mut texts = cases.iter().filter(|it| !it.as_str().trim().is_empty());
                let script = texts.next().filter(|it| it.is_stored_script());
                script.filter(|_| texts.next().is_none()).cloned()
            }
            // In a file, computed text is no evidence anyway.
            _ if self.is_lenient() || self.is_given_written_file(call)? => None,
            (Printed::Names, _) => Some(Text::names(origin)),
            (Printed::Lines, [names]) if names.is_names() => Some(names.clone()),
            (Printed::Object, _) => Some(Text::name(origin)),
            (Printed::SetUp | Printed::Folder, _) if self.may_steer_tools() => None,
            (Printed::SetUp, _) => Some(Text::stored_script(origin)),
            (Printed::Folder, _) => Some(Text::hole(Hole::Inherited, origin)),
            _ => None,
        };
        Ok(match tagged {
            Some(text) if self.is_installed(name, call)? => Some(text),
            _ => None,
        })
    }

    fn is_given_written_file(&mut self, call: &Invocation<'_>) -> Limited<bool> {
        for argument in call.arguments.iter().filter(|it| it.is_known()) {
            if !self.written.to(&self.ledger, argument)?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the command may choose what a tool prints: by a variable, by the tool's settings, or
    /// by a search path that a file of the project sets.
    fn may_steer_tools(&mut self) -> bool {
        let project = self.paths.disk.project();
        let sets_path = self.functions.libraries.read(&()).iter().any(|it| {
            it.file.text.contains("PATH") && project.iter().any(|top| it.file.path.is_inside(top))
        });
        let exported = self.variables.environment();
        sets_path
            || exported.iter().any(|it| self.variables.is_computed(&it.0))
            || self.ledger.is_raised(Flag::Clobbered)
            || self.ledger.is_on(Channel::Stored)
    }

    /// Whether `name` starts the user's own program, and none that the project or the command supplies.
    fn is_installed(&mut self, name: &Text, call: &Invocation<'_>) -> Limited<bool> {
        let libraries = self.functions.libraries.read(&());
        if (libraries.iter()).any(|it| it.functions.contains(&call.program.name))
            || FALLBACKS
                .iter()
                .any(|it| !self.functions.names.read(&it.to_owned()).is_empty())
            || self.may_shadow_programs()
            || self.variables.is_computed("PATH")
        {
            return Ok(false);
        }
        let mut places = self.on_search_path(name);
        // The holes that are left stand for the search path as it was.
        let is_unset = |it: &Text| {
            it.as_str().trim_start_matches(Hole::is_marker).get(1..) == Some(name.as_str())
        };
        places.retain(|it| !is_unset(it));
        if !call.program.is_standard {
            let folder = split_path(name.as_str()).0.trim_end_matches(['/', '\\']);
            if !folder.ends_with("bin") || self.ledger.is_raised(Flag::MadeFile) {
                return Ok(false);
            }
            places.push(name.clone());
        }
        for place in &places {
            let is_scratch = |path: &str| is_temporary(path) || path.starts_with("/tmp/");
            if place.is_computed() || is_scratch(place.as_str()) {
                return Ok(false);
            }
            let found = self.finder().find_on_disk(place)?;
            let project = self.paths.disk.project();
            let mut files = found.into_iter().filter_map(Entry::into_file);
            if files.any(|file| project.iter().any(|top| file.is_inside(top))) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Runs text that is all of some file. Which one is not kept, so each that was read counts.
    pub(super) fn run_stored_script(
        &mut self,
        evaluator: Evaluator,
        arguments: &[Text],
        input: &[Text],
    ) -> Limited<Stream> {
        // Copies of each other would otherwise be walked in every order.
        let all = Followed::Stored(evaluator, arguments.to_vec(), input.to_vec());
        self.follow(all, |this| {
            for file in this.written.originals.read(&String::new()).to_vec() {
                // The shell may have been in another folder when it read the file.
                let mut folders = this.paths.every_folder().to_vec();
                folders.push(this.paths.disk.working_folder.clone());
                let found = this.finder().find_from(&folders, &file)?;
                for path in found.into_iter().filter_map(Entry::into_file) {
                    let path = Text::new(&path, file.origin(0));
                    this.run_on_disk(&path, evaluator, arguments, true)?;
                }
                if !key(&file).is_empty() {
                    this.run_code(evaluator, &Source::Included(file), arguments, input)?;
                }
            }
            this.hand_to_unknown(arguments, input)?;
            this.ledger.unknown_output()
        })
    }
}
