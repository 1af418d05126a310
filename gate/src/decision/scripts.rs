//! Runs the files that the command itself wrote.

use super::facts::Channel;
use super::files::{ends_a_line, extension, key};
use super::values::Stream;
use super::{Walk, Walker};
use crate::launchers::{Launcher, Tongue};
use crate::names::Names;
use crate::program::program_name;
use crate::syntax::Dialect;
use crate::text::Text;

/// Files that a shell runs when it starts.
pub(super) const STARTUP_FILES: Names = Names(
    ".bashrc .bash_profile .bash_login .bash_logout .profile .zshenv .zshrc .zprofile .zlogin
    .zlogout profile.ps1 microsoft.powershell_profile.ps1",
);

impl Walker<'_> {
    /// Walks what the command wrote to `file`, in `tongue` or else as the system would run it.
    /// Returns `None` if it wrote nothing there but what was on disk already.
    pub(super) fn run_written(
        &mut self,
        file: &Text,
        tongue: Option<Tongue>,
        arguments: &[Text],
        input: &[Text],
    ) -> Walk<Option<Stream>> {
        let contents = self.written_to(file)?;
        // Run by its name, a copy of some file on disk could be any program.
        if contents
            .iter()
            .all(|content| content.is_inherited() && tongue.is_some())
        {
            return Ok(None);
        }
        self.refuse_channel(Channel::Edited)?;
        // The pieces are read one by one, which is right only if none runs on into the next.
        let may_be_appended =
            key(file).is_empty() || !self.facts.appended.read(&key(file)).is_empty();
        if may_be_appended && contents.len() > 1 && !contents.iter().all(ends_a_line) {
            self.opaque("it runs a file that it writes in pieces");
        }
        let output = self.follow(format!("file {}", key(file)), |walker| {
            let mut output = Vec::new();
            let tongues = match tongue {
                Some(tongue) => vec![tongue],
                None => walker.tongues_of(file, &contents),
            };
            for tongue in tongues {
                for content in &contents {
                    output.extend(walker.run_text(tongue, content, arguments, input)?);
                }
            }
            Ok(output)
        })?;
        self.blur_stream(&output).map(Some)
    }

    pub(super) fn run_startup_files(&mut self, tongue: Tongue) -> Walk<()> {
        for name in STARTUP_FILES.iter() {
            self.run_written(&Text::new(name, self.site.start), Some(tongue), &[], &[])?;
        }
        Ok(())
    }

    /// The languages in which a file may be read when it is run by its name.
    fn tongues_of(&self, file: &Text, contents: &[Text]) -> Vec<Tongue> {
        let lines = contents
            .iter()
            .filter_map(|content| content.as_str().lines().next());
        let mut tongues: Vec<Tongue> = lines
            .filter_map(|line| line.strip_prefix("#!"))
            .map(|line| self.tongue_of_shebang(line))
            .collect();
        match extension(file).as_str() {
            "ps1" | "psm1" => tongues.push(Tongue::Shell(Dialect::PowerShell)),
            "cmd" | "bat" => tongues.push(Tongue::Shell(Dialect::Cmd)),
            _ if tongues.len() < contents.len() => tongues.push(Tongue::Shell(Dialect::Sh)),
            _ => {}
        }
        tongues.dedup();
        tongues
    }

    fn tongue_of_shebang(&self, line: &str) -> Tongue {
        let mut words = line
            .split_whitespace()
            .skip_while(|word| program_name(word) == "env");
        let interpreter = words.next().and_then(|word| self.launcher_named(word));
        // Any other option could be code, or make the interpreter run something else.
        let is_plain =
            words.all(|word| word.starts_with('-') && word.chars().all(|it| "-euxfw".contains(it)));
        interpreter
            .and_then(Launcher::tongue)
            .filter(|_| is_plain)
            .unwrap_or(Tongue::Foreign)
    }
}
