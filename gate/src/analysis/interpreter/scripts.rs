//! Runs the files that the command itself wrote.

use super::{Followed, Interpreter, Limited};
use crate::analysis::ledger::Channel;
use crate::analysis::values::Stream;
use crate::analysis::written::{ends_a_line, key};
use crate::cause::Cause;
use crate::names::Names;
use crate::program_name::{extension, program_name};
use crate::programs::{Evaluator, Launcher, Trait};
use crate::syntax::Dialect;
use crate::text::Text;

/// Files that a shell runs when it starts.
pub(super) const STARTUP_FILES: Names = Names(
    ".bashrc .bash_profile .bash_login .bash_logout .profile .zshenv .zshrc .zprofile .zlogin
    .zlogout profile.ps1 microsoft.powershell_profile.ps1",
);

impl Interpreter<'_> {
    /// Walks what the command wrote to `file`, in `evaluator` or else as the system would run it.
    /// Returns `None` if it wrote nothing there but what was on disk already.
    pub(super) fn run_written(
        &mut self,
        file: &Text,
        evaluator: Option<Evaluator>,
        arguments: &[Text],
        input: &[Text],
    ) -> Limited<Option<Stream>> {
        let contents = self.written.to(&self.ledger, file)?;
        // Run by its name, a copy of some file on disk could be any program.
        if contents
            .iter()
            .all(|content| content.is_inherited() && evaluator.is_some())
        {
            return Ok(None);
        }
        self.ledger.refuse_channel(Channel::Edited)?;
        // The pieces are read one by one, which is right only if none runs on into the next.
        let may_be_appended =
            key(file).is_empty() || !self.written.appended.read(&key(file)).is_empty();
        if may_be_appended && contents.len() > 1 && !contents.iter().all(ends_a_line) {
            self.ledger.opaque(Cause::ScriptInPieces);
        }
        let output = self.follow(Followed::Written(key(file)), |this| {
            let mut output = Vec::new();
            let evaluators = match evaluator {
                Some(evaluator) => vec![evaluator],
                None => this.evaluators_of(file, &contents),
            };
            for evaluator in evaluators {
                for content in &contents {
                    output.extend(this.run_text(evaluator, content, arguments, input)?);
                }
            }
            Ok(output)
        })?;
        self.ledger.widen_stream(&output).map(Some)
    }

    pub(super) fn run_startup_files(&mut self, evaluator: Evaluator) -> Limited<()> {
        for name in STARTUP_FILES.iter() {
            self.run_written(
                &Text::new(name, self.ledger.site.start),
                Some(evaluator),
                &[],
                &[],
            )?;
        }
        Ok(())
    }

    /// The languages in which a file may be read when it is run by its name.
    fn evaluators_of(&self, file: &Text, contents: &[Text]) -> Vec<Evaluator> {
        let lines = contents
            .iter()
            .filter_map(|content| content.as_str().lines().next());
        let mut evaluators: Vec<Evaluator> = lines
            .filter_map(|line| line.strip_prefix("#!"))
            .map(|line| self.evaluator_of_shebang(line))
            .collect();
        match extension(file.as_str()).as_str() {
            "ps1" | "psm1" => evaluators.push(Evaluator::Shell(Dialect::PowerShell)),
            "cmd" | "bat" => evaluators.push(Evaluator::Shell(Dialect::Batch)),
            _ if evaluators.len() < contents.len() => {
                evaluators.push(Evaluator::Shell(Dialect::Sh));
            }
            _ => {}
        }
        evaluators.dedup();
        evaluators
    }

    fn evaluator_of_shebang(&self, line: &str) -> Evaluator {
        let mut words = line.split_whitespace().skip_while(|word| {
            self.policy
                .programs
                .has(Trait::FindsInterpreter, &program_name(word))
        });
        let interpreter = words.next().and_then(|word| self.launcher_named(word));
        // Any other option could be code, or make the interpreter run something else.
        let is_plain =
            words.all(|word| word.starts_with('-') && word.chars().all(|it| "-euxfw".contains(it)));
        interpreter
            .and_then(Launcher::evaluator)
            .filter(|_| is_plain)
            .unwrap_or(Evaluator::Foreign)
    }
}
