//! Judges what does a guarded program's work under another name: a front end or a library.

use super::{Interpreter, Limited};
use crate::analysis::ledger::Finding;
use crate::budget::NODE_COST;
use crate::cause::Cause;
use crate::languages::{self, Language};
use crate::program_name::{program_name, split_path};
use crate::rules::front_ends::{self, ANY_NAME, GRANT};
use crate::text::Text;
use crate::verdict::Ground;

/// Whether a path may well lead to a program of the project's own, whatever its name is.
fn may_be_own(path: &str) -> bool {
    let folder = split_path(path).0;
    let is_installed = folder.split(['/', '\\']).any(|part| {
        part == "node_modules" || (part.starts_with('.') && !matches!(part, "." | ".."))
    });
    !folder.is_empty() && !is_installed && !folder.starts_with(['/', '~']) && !folder.contains(':')
}

impl Interpreter<'_> {
    /// Holds a program to the policy for each call that it stands for, if it is a front end.
    pub(super) fn check_front_end(&mut self, name: &Text, arguments: &[Text]) -> Limited<()> {
        self.check_calls(name, arguments, !may_be_own(name.as_str()))
    }

    /// The same where the word may be no program at all.
    pub(super) fn guess_front_end(&mut self, name: &Text, arguments: &[Text]) -> Limited<()> {
        self.check_calls(name, arguments, false)
    }

    /// The same for a file that an interpreter runs, as the system does by its `#!` line.
    pub(super) fn check_front_end_file(&mut self, file: &Text, arguments: &[Text]) -> Limited<()> {
        let stem = file
            .as_str()
            .rfind('.')
            .filter(|_| Language::of_file(file.as_str()).is_some());
        let name = file.slice(0..stem.unwrap_or(file.len()));
        let is_certain = !split_path(name.as_str()).0.is_empty() && stem.is_none();
        self.check_calls(&name, arguments, is_certain && !may_be_own(name.as_str()))
    }

    fn check_calls(&mut self, name: &Text, arguments: &[Text], is_certain: bool) -> Limited<()> {
        let Some((pack, front_end)) = front_ends::named(&program_name(name.as_str())) else {
            return Ok(());
        };
        let Some(program) = self.policy.guard.find(pack.name) else {
            return Ok(());
        };
        self.budget
            .spend(arguments.len() * front_end.forms.len() * NODE_COST)?;
        // In a file, a computed word is no evidence of any option.
        let known = |it: &Text| {
            if self.is_lenient() {
                it.filled(ANY_NAME)
            } else {
                it.clone()
            }
        };
        let arguments: Vec<Text> = arguments.iter().map(known).collect();
        for call in front_end.calls(pack, &arguments, is_certain) {
            self.calls.leads += 1;
            let words = [&[Text::new(pack.name, 0)], call.as_slice()].concat();
            let refusal = match self.rule_on(program, &call)? {
                Ok(None) => continue,
                Ok(Some(ruling)) => {
                    self.check_surroundings(program, ruling, &words, &[])?;
                    self.ledger.grant_whole(name, GRANT);
                    continue;
                }
                Err(refusal) => refusal,
            };
            let spelled = words.iter().map(|it| match it.as_str() {
                ANY_NAME => Text::new("…", 0),
                _ => it.filled("…"),
            });
            let spelled = Text::join(&spelled.collect::<Vec<_>>(), " ");
            let finding = self.refusal_of(program, &words, refusal)?;
            self.ledger.record(Finding {
                cause: Cause::FrontEnd,
                call: Some(spelled.as_str().to_owned()),
                nearest: None,
                ..finding
            });
        }
        Ok(())
    }

    /// What a library is told cannot be held to any shape, or list, so it is refused.
    pub(super) fn check_libraries(&mut self, code: &Text) {
        self.refuse_libraries(|library| languages::uses_library(code.as_str(), library));
    }

    /// The same for the name of a .NET type.
    pub(super) fn check_type(&mut self, name: &Text) {
        let namespace = name.as_str().split('.').next().unwrap_or_default();
        self.refuse_libraries(|library| library.eq_ignore_ascii_case(namespace));
    }

    fn refuse_libraries(&mut self, is_used: impl Fn(&str) -> bool) {
        let programs = self
            .policy
            .guard
            .programs()
            .filter(|it| it.needs_shape() || it.has_lists());
        for pack in programs
            .map(|it| it.pack)
            .filter(|it| it.libraries.iter().any(&is_used))
        {
            let site = self.ledger.site;
            let finding = self
                .ledger
                .finding_on(pack.name, Ground::Runs, site, Cause::Library);
            self.ledger.record(finding);
        }
    }
}
