//! Text that is run as code: shell scripts go back through the walk, other languages are scanned.

use super::facts::Channel;
use super::values::Stream;
use super::{Walk, Walker, files};
use crate::budget::NODE_COST;
use crate::languages::{self, Language, Reach, Spawn};
use crate::launchers::{Source, Tongue};
use crate::program::program_name;
use crate::projects::program;
use crate::shapes::Place;
use crate::syntax::{self, Dialect, ReadError};
use crate::text::{Hole, Text};

const UNKNOWN_CODE: &str = "it runs text that is only known when the command runs";

impl Walker<'_> {
    /// Walks a script that has no holes.
    pub(super) fn run_script(
        &mut self,
        dialect: Dialect,
        source: &Text,
        input: &[Text],
    ) -> Walk<Stream> {
        if self.is_lenient() {
            let script = syntax::read_roughly(dialect, source, self.budget)?;
            return self.scoped(|walker| walker.run_nodes(dialect, &script, input));
        }
        let script = match syntax::read(dialect, source, self.budget) {
            Ok(script) => script,
            Err(ReadError::Limit(limit)) => return Err(limit),
            Err(ReadError::Unreadable(span, what)) => {
                self.opaque_at(span, &format!("it has {what}"));
                return self.unknown_output();
            }
        };
        self.run_nodes(dialect, &script, input)
    }

    pub(super) fn run_nodes(
        &mut self,
        dialect: Dialect,
        script: &syntax::Script,
        input: &[Text],
    ) -> Walk<Stream> {
        // Whatever `sh` is, bash's reading of a file finds its calls.
        let dialect = if dialect == Dialect::Sh && self.is_lenient() {
            Dialect::Bash
        } else {
            dialect
        };
        for comment in &script.comments {
            self.vouch(comment, Place::Comment)?;
        }
        for name in &script.names {
            self.vouch(name, Place::Name)?;
        }
        let outer = std::mem::replace(&mut self.dialect, dialect);
        self.scripts += 1;
        let output = self.unless_it_fails(|walker| walker.run_all(&script.body, input));
        self.scripts -= 1;
        self.dialect = outer;
        output
    }

    pub(super) fn run_code(
        &mut self,
        tongue: Tongue,
        source: &Source,
        arguments: &[Text],
        input: &[Text],
    ) -> Walk<Stream> {
        if matches!(tongue, Tongue::Shell(_))
            && !self.following.iter().any(|it| it.starts_with("file ."))
        {
            self.run_startup_files(tongue)?;
        }
        match source {
            Source::Inline(code) => self.run_text(tongue, code, arguments, input),
            Source::Input => self.run_input(tongue, arguments, input),
            Source::File(file) | Source::Included(file) => {
                let is_included = matches!(source, Source::Included(_));
                self.run_on_disk(file, tongue, arguments, is_included)?;
                self.run_file(tongue, file, arguments, input)
            }
        }
    }

    fn run_input(&mut self, tongue: Tongue, arguments: &[Text], input: &[Text]) -> Walk<Stream> {
        let mut output = Vec::new();
        for code in input {
            let has_lines =
                code.as_str().trim_end().contains('\n') && matches!(tongue, Tongue::Shell(_));
            let unread = if has_lines {
                Some(self.blur(Hole::Computed, [code])?)
            } else {
                None
            };
            let outer = std::mem::replace(&mut self.unread_script, unread);
            output.extend(self.run_text(tongue, code, arguments, &[])?);
            self.unread_script = outer;
        }
        Ok(output)
    }

    fn run_file(
        &mut self,
        tongue: Tongue,
        file: &Text,
        arguments: &[Text],
        input: &[Text],
    ) -> Walk<Stream> {
        let path = file.as_str();
        if matches!(path, "-" | "/dev/stdin" | "/dev/fd/0" | "/proc/self/fd/0") {
            return self.run_input(tongue, arguments, input);
        }
        let may_be_input =
            file.is_computed() && !input.is_empty() && path.ends_with(Hole::is_marker);
        if files::may_be_special(file) || (may_be_input && matches!(tongue, Tongue::Shell(_))) {
            self.opaque(UNKNOWN_CODE);
        }
        self.ledger
            .account(file, None, "it runs a script that has {program}'s name")?;
        let is_named_inline = file.is_known()
            && !file.is_empty()
            && !self.facts.named_inline.read(&files::key(file)).is_empty();
        if is_named_inline && matches!(tongue, Tongue::Shell(_)) {
            self.opaque("it runs a script that its inline program may have written");
        }
        if let Some(output) = self.run_written(file, Some(tongue), arguments, input)? {
            return Ok(output);
        }
        // Whatever its text says, a script on disk is also an unknown program.
        self.hand_to_unknown(arguments, input)?;
        self.unknown_output()
    }

    pub(super) fn run_text(
        &mut self,
        tongue: Tongue,
        code: &Text,
        arguments: &[Text],
        input: &[Text],
    ) -> Walk<Stream> {
        let _level = self.budget.nest()?;
        // A number between spaces is one harmless word, whatever its digits are.
        let number = format!(" {} ", Hole::Number.marker());
        let code = &code.replace(&number, &Text::new(" 0 ", self.site.start));
        match tongue {
            Tongue::Shell(dialect) if code.is_known() => {
                self.hand_to_shell(arguments, &[])?;
                return self.run_script(dialect, code, input);
            }
            // What is known of the text may still be a call. `$1` is unknown in every dialect.
            Tongue::Shell(dialect) if self.is_lenient() => {
                return self.run_script(dialect, &code.filled("${1}"), input);
            }
            Tongue::Shell(_) => self.opaque(UNKNOWN_CODE),
            Tongue::Foreign => {
                self.opaque("it runs code in a language that the gate does not read");
            }
            Tongue::Program(language) if self.is_lenient() && program::reads(language) => {
                self.run_embedded(language, code, arguments)?;
            }
            Tongue::Program(language) => return self.run_program(language, code, arguments, input),
        }
        self.unknown_output()
    }

    /// Walks shell text that runs at an unknown time, with unknown input.
    pub(super) fn run_text_later(&mut self, dialect: Dialect, code: &Text) -> Walk<Stream> {
        let input = [self.ambient(Hole::Computed)?];
        self.run_text(Tongue::Shell(dialect), code, &[], &input)
    }

    fn run_program(
        &mut self,
        language: Language,
        code: &Text,
        arguments: &[Text],
        input: &[Text],
    ) -> Walk<Stream> {
        // The one concession: a value may be spliced into a program that is otherwise literal, as
        // in `sed -n "${a},${b}p"`, if the command has no mention that it could be.
        let has_literal = code
            .as_str()
            .contains(|it: char| !Hole::is_marker(it) && !it.is_whitespace());
        let is_spliced = code.is_computed() || code.has_inherited();
        if (!code.is_known() && !has_literal) || (is_spliced && self.facts.is_on(Channel::Ambient))
        {
            self.opaque(UNKNOWN_CODE);
        }
        self.budget.spend(8 * code.len())?;
        let reading = languages::read(language, code);
        let given = [self.blur(Hole::Computed, arguments.iter().chain(input))?];
        for spawn in &reading.spawns {
            match spawn {
                Spawn::Shell(script) => {
                    _ = self.run_text(Tongue::Shell(Dialect::Sh), script, &[], &given)?;
                }
                Spawn::Program(words) => _ = self.start_child(words, &given)?,
                Spawn::Unknown(span) => self.opaque_at(
                    *span,
                    "its inline program starts or evaluates something that it computes",
                ),
            }
        }

        let mut texts = [std::slice::from_ref(code), arguments].concat();
        if reading.reach > Reach::Prints {
            self.note_quoted_names(code)?;
            self.protect_from_code(code, arguments)?;
        }
        if reading.reach == Reach::Anything {
            self.run_imports(language, code)?;
            self.hand_to_unknown(&texts, input)?;
            return self.unknown_output();
        }
        // These load modules, and take options from the environment.
        if !matches!(language, Language::Sed | Language::Awk) {
            self.refuse_channel(Channel::Stored)?;
            if self.imports_inline_file(code)? {
                self.refuse_channel(Channel::Edited)?;
            }
        }
        texts.extend_from_slice(input);
        texts.extend(self.prose_named_in(code)?);
        if language == Language::Sed && reading.reach == Reach::Writes {
            texts.push(files::without_slashes(code));
        }
        for argument in arguments {
            texts.extend(self.written_to(argument)?);
        }
        for text in &texts {
            let mention = self.vouch(text, Place::InertCode)?;
            if let Some(mention) = mention.filter(|_| reading.reach == Reach::Writes) {
                self.facts.put(Channel::Edited, mention);
            }
        }
        Ok(vec![self.blur(Hole::Computed, &texts)?])
    }

    /// Notes each quoted string in a program that writes files as the name of one.
    fn note_quoted_names(&mut self, code: &Text) -> Walk<()> {
        for name in code
            .as_str()
            .split(['"', '\''])
            .filter(|it| !it.contains(char::is_whitespace))
        {
            self.budget.spend(NODE_COST)?;
            self.facts.named_inline.add(program_name(name), ());
        }
        Ok(())
    }

    /// Python finds a module in the working folder before the standard one of that name.
    fn imports_inline_file(&mut self, code: &Text) -> Walk<bool> {
        let imports = code.as_str().split(['\n', ';']).map(str::trim_start);
        let imports =
            imports.filter(|line| line.starts_with("import ") || line.starts_with("from "));
        let mut imports_one = false;
        for module in imports.flat_map(|line| line.split([' ', ',', '.'])) {
            self.budget.spend(NODE_COST)?;
            imports_one |= !self
                .facts
                .named_inline
                .read(&format!("{module}.py"))
                .is_empty();
        }
        Ok(imports_one)
    }

    pub(super) fn unknown_output(&self) -> Walk<Stream> {
        Ok(vec![self.blur(Hole::Computed, [])?])
    }
}
