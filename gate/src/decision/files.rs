//! Files that the command itself writes, and what happens when it then runs them.
//!
//! The gate does not follow the working folder, so files are told apart by their last name alone.

use super::values::Stream;
use super::{Walk, Walker};
use crate::guard;
use crate::launchers::{Launcher, Tongue};
use crate::names::Names;
use crate::program::{file_name, program_name, split_path};
use crate::syntax::Dialect;
use crate::text::{Hole, Span, Text};
use crate::verdict::Ground;

/// Files that no program runs unless it is told their name.
const PROSE_EXTENSIONS: Names = Names("md mdx txt rst adoc log csv diff patch pipe");

/// Files that a shell runs when it starts.
const STARTUP_FILES: Names = Names(
    ".bashrc .bash_profile .bash_login .bash_logout .profile .zshenv .zshrc .zprofile .zlogin
    .zlogout profile.ps1 microsoft.powershell_profile.ps1",
);

/// The name under which a file's content is kept. It is empty if the name is not known.
fn key(file: &Text) -> String {
    let name = program_name(file.as_str());
    if name.contains(Hole::is_marker) {
        String::new()
    } else {
        name
    }
}

fn extension(file: &Text) -> String {
    let name = file_name(file.as_str());
    name.rsplit_once('.')
        .map(|(_, extension)| extension.to_owned())
        .unwrap_or_default()
}

/// Whether the path may lead to a descriptor or to a view of a process, from any working folder.
pub(super) fn may_be_special(file: &Text) -> bool {
    let name = split_path(file.as_str()).1;
    Names("stdin stdout stderr tty environ cmdline comm").contains(name)
        || name.parse::<u32>().is_ok()
        || name.starts_with(Hole::Number.marker())
        || file.as_str().contains("/dev/tcp/")
}

/// Whether whatever is appended to the text begins a new line of a script.
fn ends_a_line(text: &Text) -> bool {
    text.as_str()
        .strip_suffix('\n')
        .is_some_and(|line| !line.trim_end().ends_with(['\\', '`']))
}

impl Walker<'_> {
    pub(super) fn write(&mut self, file: &Text, contents: &[Text], appends: bool) -> Walk<()> {
        if matches!(
            file.as_str(),
            "" | "/dev/null" | "/dev/stdout" | "/dev/stderr"
        ) {
            return Ok(());
        }
        if !PROSE_EXTENSIONS.contains(&extension(file))
            || file_name(file.as_str()) == "cmakelists.txt"
        {
            self.store(contents)?;
        }
        let key = key(file);
        if appends {
            self.facts.appended.add(key.clone(), ());
        }
        for content in contents.iter().filter(|content| !content.is_empty()) {
            // The path may be on the drive `function:`, where writing defines a command.
            if self.dialect == Dialect::PowerShell && file.has_unknown_start() {
                self.ledger
                    .account(content, None, "it writes git's name to a computed path")?;
            }
            let files = &self.facts.files;
            self.budget.spend(content.len() * (1 + files.count(&key)))?;
            let is_exact = files.has(&key, content) || self.facts.keeps_detail(files.count(&key));
            let content = if is_exact && (!appends || ends_a_line(content)) {
                content.clone()
            } else {
                self.blur(Hole::Computed, [content])?
            };
            self.facts.files.add(key.clone(), content);
        }
        Ok(())
    }

    /// The name of the pipe that a process substitution opens.
    pub(super) fn write_pipe(&mut self, contents: &[Text], span: Span) -> Walk<Text> {
        let name = Text::new(
            &format!("/proc-substitution/{}.pipe", span.start),
            span.start,
        );
        self.write(&name, contents, false)?;
        Ok(name)
    }

    /// Makes `copy` stand for `original`, as a program and as a written file.
    pub(super) fn copy(&mut self, original: &Text, copy: &Text) -> Walk<()> {
        let folder = split_path(original.as_str())
            .0
            .trim_end_matches(['/', '\\']);
        let holds_programs = folder.ends_with(Hole::is_marker)
            || Names("bin cmd git-core").contains(&file_name(folder));
        if holds_programs && guard::is_guarded(&program_name(original.as_str())) {
            // No later command that runs the copy would mention git.
            self.ledger.find(
                Ground::Mention,
                original.span(),
                "it gives git another name",
            );
        }
        let contents = self.written_to(original)?;
        let is_in_pieces = !self.facts.appended.read(&key(original)).is_empty();
        self.write(copy, &contents, is_in_pieces)?;
        self.rename(copy, original)
    }

    pub(super) fn rename(&mut self, name: &Text, program: &Text) -> Walk<()> {
        let key = key(name);
        let renames = &self.facts.renames;
        self.budget
            .spend(program.len() * (1 + renames.count(&key)))?;
        if key.is_empty() {
            // Any unknown program may be the one that was renamed.
            return self.store(std::slice::from_ref(program));
        }
        let is_exact = renames.has(&key, program) || self.facts.keeps_detail(renames.count(&key));
        let program = if is_exact {
            program.clone()
        } else {
            self.blur(Hole::Computed, [program])?
        };
        self.facts.renames.add(key, program);
        Ok(())
    }

    /// The content of one of `files`. What the command did not write was there before it.
    pub(super) fn read_files(&mut self, files: &[Text], input: &[Text]) -> Walk<Stream> {
        if files.iter().all(|file| file.as_str() == "/dev/null") {
            return Ok(vec![Text::default()]);
        }
        let mut contents = Vec::new();
        for file in files {
            contents.extend(self.written_to(file)?);
        }
        if contents.iter().all(Text::is_inherited)
            && !files
                .iter()
                .any(|file| may_be_special(file) || file.is_computed())
        {
            return Ok(vec![Text::hole(Hole::Inherited, self.site.start)]);
        }
        Ok(vec![
            self.blur(Hole::Computed, contents.iter().chain(input))?,
        ])
    }

    /// An edited script on disk is still a script on disk, unless the edit could put git in it.
    pub(super) fn edit(&mut self, file: &Text, arguments: &[Text], result: &Text) -> Walk<()> {
        let contents = self.written_to(file)?;
        // This makes a script from Windows fit to run, and leaves any other as it is.
        let strips_returns = matches!(arguments, [_, script, _] if script.as_str() == r"s/\r$//");
        let is_changed = |content: &Text| !strips_returns || content.as_str().contains('\r');
        let names_git = arguments
            .iter()
            .any(|it| guard::mentions(it.as_str()).next().is_some());
        if names_git || contents.iter().any(is_changed) {
            self.write(file, std::slice::from_ref(result), false)?;
        }
        Ok(())
    }

    /// All that the command may have written to `file`.
    pub(super) fn written_to(&mut self, file: &Text) -> Walk<Stream> {
        let key = key(file);
        let contents: Stream = if !key.is_empty() {
            self.facts.files.read(&key).to_vec()
        } else if file.is_known() {
            Vec::new()
        } else {
            // The letters after the last hole still rule most files out.
            let ending = file_name(file.as_str());
            let ending = ending.rsplit(Hole::is_marker).next().unwrap_or_default();
            self.budget.spend(self.facts.files.keys())?;
            self.facts
                .files
                .read_where(|name| name.is_empty() || name.ends_with(ending))
                .cloned()
                .collect()
        };
        self.budget.spend(contents.iter().map(Text::len).sum())?;
        Ok(contents)
    }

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
            _ if tongues.is_empty() => tongues.push(Tongue::Shell(Dialect::Sh)),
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
