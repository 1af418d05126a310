//! Text that is run as code: shell scripts go back through the walk, other languages are scanned.

use super::{Followed, Interpreter, Limited, files};
use crate::analysis::ledger::{Channel, Finding, Flag};
use crate::analysis::values::Stream;
use crate::analysis::written;
use crate::cause::Cause;
use crate::languages::{self, Language, Reach, Spawn, modules};
use crate::programs::{Evaluator, Source};
use crate::rules::shapes::Place;
use crate::syntax::{self, Dialect, ReadError};
use crate::text::{Hole, Text};
use crate::verdict::Ground;

impl Interpreter<'_> {
    /// Walks a script that has no holes.
    pub(super) fn run_script(
        &mut self,
        dialect: Dialect,
        source: &Text,
        input: &[Text],
    ) -> Limited<Stream> {
        if self.is_lenient() {
            let script = syntax::read_roughly(dialect, source, self.budget)?;
            return self.scoped(|this| this.run_nodes(dialect, &script, input));
        }
        let script = match syntax::read(dialect, source, self.budget) {
            Ok(script) => script,
            Err(ReadError::Limit(limit)) => return Err(limit),
            Err(ReadError::Unreadable(span, what)) => {
                self.ledger.record(Finding {
                    subject: what.to_owned(),
                    ..self
                        .ledger
                        .finding(Ground::Opaque, span, Cause::UnreadableSyntax)
                });
                return self.ledger.unknown_output();
            }
        };
        self.run_nodes(dialect, &script, input)
    }

    pub(super) fn run_nodes(
        &mut self,
        dialect: Dialect,
        script: &syntax::Script,
        input: &[Text],
    ) -> Limited<Stream> {
        let dialect = match dialect {
            // Whatever `sh` is, bash's reading of a file finds its calls.
            Dialect::Sh if self.is_lenient() => Dialect::Bash,
            Dialect::Batch => Dialect::Cmd,
            other => other,
        };
        for comment in &script.comments {
            self.ledger.allow_in(comment, Place::Comment)?;
        }
        for name in &script.names {
            self.ledger.allow_in(name, Place::Name)?;
        }
        let outer = std::mem::replace(&mut self.dialect, dialect);
        self.variables.scope.depth += 1;
        let output =
            self.out_of_line(|this| this.unless_it_fails(|it| it.run_all(&script.body, input)));
        self.variables.scope.depth -= 1;
        self.dialect = outer;
        output
    }

    pub(super) fn run_code(
        &mut self,
        evaluator: Evaluator,
        source: &Source,
        arguments: &[Text],
        input: &[Text],
    ) -> Limited<Stream> {
        if matches!(evaluator, Evaluator::Shell(_))
            && !self
                .following
                .iter()
                .any(|it| matches!(it, Followed::Written(name) if name.starts_with('.')))
        {
            self.run_startup_files(evaluator)?;
        }
        match source {
            Source::Inline(code) => self.run_text(evaluator, code, arguments, input),
            Source::Input => self.run_input(evaluator, arguments, input),
            Source::Written(ending) => {
                let at = self.ledger.site.start;
                let file = Text::join(&[Text::hole(Hole::Computed, at), Text::new(ending, at)], "");
                self.run_file(evaluator, &file, arguments, input)
            }
            Source::File(file) | Source::Included(file) => {
                let is_included = matches!(source, Source::Included(_));
                self.check_front_end_file(file, arguments)?;
                self.run_on_disk(file, evaluator, arguments, is_included)?;
                self.run_file(evaluator, file, arguments, input)
            }
        }
    }

    fn run_input(
        &mut self,
        evaluator: Evaluator,
        arguments: &[Text],
        input: &[Text],
    ) -> Limited<Stream> {
        let mut output = Vec::new();
        for code in input {
            let has_lines =
                code.as_str().trim_end().contains('\n') && matches!(evaluator, Evaluator::Shell(_));
            let unread = if has_lines {
                Some(self.ledger.widen(Hole::Computed, [code])?)
            } else {
                None
            };
            let outer = std::mem::replace(&mut self.streams.unread_script, unread);
            output.extend(self.run_text(evaluator, code, arguments, &[])?);
            self.streams.unread_script = outer;
        }
        Ok(output)
    }

    fn run_file(
        &mut self,
        evaluator: Evaluator,
        file: &Text,
        arguments: &[Text],
        input: &[Text],
    ) -> Limited<Stream> {
        let path = file.as_str();
        if matches!(path, "-" | "/dev/stdin" | "/dev/fd/0" | "/proc/self/fd/0") {
            return self.run_input(evaluator, arguments, input);
        }
        let may_be_input =
            file.is_computed() && !input.is_empty() && path.ends_with(Hole::is_marker);
        if written::may_be_special(file)
            || (may_be_input && matches!(evaluator, Evaluator::Shell(_)))
        {
            self.ledger.opaque(Cause::ComputedCode);
        }
        self.ledger
            .account(file, None, Cause::MentionInScriptName)?;
        let is_named_inline = file.is_known()
            && !file.is_empty()
            && !self
                .written
                .named_inline
                .read(&written::key(file))
                .is_empty();
        if is_named_inline && matches!(evaluator, Evaluator::Shell(_)) {
            self.ledger.opaque(Cause::ScriptFromInlineCode);
        }
        if let Some(output) = self.run_written(file, Some(evaluator), arguments, input)? {
            return Ok(output);
        }
        // Whatever its text says, a script on disk is also an unknown program.
        self.protection().check_script(arguments)?;
        self.hand_to_unknown(arguments, input)?;
        self.ledger.unknown_output()
    }

    pub(super) fn run_text(
        &mut self,
        evaluator: Evaluator,
        code: &Text,
        arguments: &[Text],
        input: &[Text],
    ) -> Limited<Stream> {
        let _level = self.budget.nest()?;
        // A number between spaces is one harmless word, whatever its digits are.
        let number = format!(" {} ", Hole::Number.marker());
        let code = &code.replace(&number, &Text::new(" 0 ", self.ledger.site.start));
        match evaluator {
            Evaluator::Shell(dialect) if code.is_known() => {
                self.ledger.hand_to_shell(arguments, &[])?;
                // Variables such as `BASH_SOURCE` hold them, though nothing assigns those.
                for argument in arguments {
                    self.ledger.note_odd_name(argument);
                }
                return self.run_script(dialect, code, input);
            }
            Evaluator::Shell(_) | Evaluator::Program(_)
                if (code.is_stored_script() || code.is(Hole::Filed))
                    && !evaluator.takes_code_as_operand()
                    && !self.policy.is_strict() =>
            {
                return self.run_stored_script(evaluator, arguments, input);
            }
            // What is known of the text may still be a call.
            Evaluator::Shell(dialect) if self.is_lenient() => {
                return self.run_script(dialect, &code.filled(dialect.unknown_word()), input);
            }
            Evaluator::Shell(_) => match self.with_spliced_names(code)? {
                Some(masked) => return self.run_text(evaluator, &masked, arguments, input),
                None => self.ledger.opaque(Cause::ComputedCode),
            },
            Evaluator::Foreign => {
                self.ledger.opaque(Cause::ForeignCode);
            }
            Evaluator::Program(language) if self.is_lenient() && modules::reads(language) => {
                self.run_embedded(language, code, arguments)?;
            }
            Evaluator::Program(language) => {
                return self.run_program(language, code, arguments, input);
            }
        }
        self.ledger.unknown_output()
    }

    /// Walks shell text that runs at an unknown time, with unknown input.
    pub(super) fn run_text_later(&mut self, dialect: Dialect, code: &Text) -> Limited<Stream> {
        let input = [self.ledger.ambient(Hole::Computed)?];
        self.with_item(None, |this| {
            this.run_text(Evaluator::Shell(dialect), code, &[], &input)
        })
    }

    fn run_program(
        &mut self,
        language: Language,
        code: &Text,
        arguments: &[Text],
        input: &[Text],
    ) -> Limited<Stream> {
        // A value may be spliced into a program that is otherwise literal, as
        // in `sed -n "${a},${b}p"`, if the command has no mention that it could be.
        let has_literal = code
            .as_str()
            .contains(|it: char| !Hole::is_marker(it) && !it.is_whitespace());
        let is_spliced = code.is_computed() || code.has_inherited();
        if (!code.is_known() && !has_literal) || (is_spliced && self.ledger.is_on(Channel::Ambient))
        {
            self.ledger.opaque(Cause::ComputedCode);
        }
        self.budget.spend(8 * code.len())?;
        let reading = languages::read(language, code);
        let given = [self
            .ledger
            .widen(Hole::Computed, arguments.iter().chain(input))?];
        let was_in_program = std::mem::replace(&mut self.streams.is_in_program, true);
        for spawn in &reading.spawns {
            match spawn {
                Spawn::Shell(script) => {
                    _ = self.run_text(Evaluator::Shell(Dialect::Sh), script, &[], &given)?;
                }
                Spawn::Program(words) => _ = self.start_child(words, &given)?,
                Spawn::Unknown(span) => self.ledger.opaque_at(*span, Cause::ComputedInlineCall),
            }
        }
        self.streams.is_in_program = was_in_program;

        let mut texts = [std::slice::from_ref(code), arguments].concat();
        if reading.reach > Reach::Prints {
            self.ledger.raise(Flag::OddName);
            self.written.note_quoted_names(&self.ledger, code)?;
            self.protection().check_code(code, arguments)?;
            reading
                .written
                .iter()
                .try_for_each(|it| self.protection().check_write(it))?;
        }
        if reading.reach == Reach::Anything {
            self.check_libraries(code);
            for code in [code].into_iter().chain(&reading.evaluated) {
                self.run_imports(language, code)?;
            }
            self.hand_to_unknown(&texts, input)?;
            return self.ledger.unknown_output();
        }
        // These load modules, and take options from the environment.
        if !matches!(language, Language::Sed | Language::Awk) {
            self.ledger.refuse_channel(Channel::Stored)?;
            if self.written.imports_inline_file(&self.ledger, code)? {
                self.ledger.refuse_channel(Channel::Edited)?;
            }
        }
        texts.extend_from_slice(input);
        texts.extend(self.ledger.prose_named_in(code)?);
        if language == Language::Sed && reading.reach == Reach::Writes {
            texts.push(files::without_slashes(code));
        }
        for argument in arguments {
            texts.extend(self.written.to(&self.ledger, argument)?);
        }
        for text in &texts {
            let mention = self.ledger.allow_in(text, Place::InertCode)?;
            if let Some(mention) = mention.filter(|_| reading.reach == Reach::Writes) {
                self.ledger.put(Channel::Edited, mention);
            }
        }
        Ok(vec![self.ledger.widen(Hole::Computed, &texts)?])
    }
}
