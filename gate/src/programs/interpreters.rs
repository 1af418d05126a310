//! Interpreters, and how each is told where its program is.

use super::options::Options;
use super::{Action, Evaluator, Invocation, Plan, Source, doubtful, ordinary};
use crate::cause::Cause;
use crate::languages::Language;
use crate::names::Names;
use crate::syntax::Dialect;
use crate::text::{Hole, Text};

/// Verbs with which a runtime compiles or checks the files that follow, and runs none of them.
pub(crate) const CHECKS: Names = Names("build bundle cache check compile doc fmt info lint report");

/// How many files and modules an interpreter may be told to load.
const MAX_SOURCES: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Runtime {
    pub(super) language: Language,
    pub(super) options: Options,
    /// Options whose values are code. Several are joined as lines.
    pub(super) code: Names,
    /// Options whose value is a file of code.
    pub(super) files: Names,
    /// Options whose value is a module or more code, which runs first.
    pub(super) loads: Names,
    /// Options with which the operands are edited in place.
    pub(super) edits: Names,
    /// Options with which it does something else than run a program.
    pub(super) queries: Names,
}

impl Runtime {
    pub(super) fn plan(&self, call: &Invocation<'_>) -> Plan {
        let evaluator = Evaluator::Program(self.language);
        let arguments = self.without_backup_suffix(call.arguments);
        // Python leaves everything after its program to that program.
        let last = if self.language == Language::Python {
            Names("c m")
        } else {
            Names::NONE
        };
        let parsed = match self.options.parse_until(&arguments, last) {
            Ok(parsed) => parsed,
            // Node has hundreds of options. Without code to read, it is any unknown program.
            Err(_)
                if self.language == Language::JavaScript
                    && !arguments.iter().any(|it| self.may_give_code(it)) =>
            {
                return Ok([ordinary(call), self.possible_sources(&arguments)].concat());
            }
            Err(cause) => return Err(cause),
        };
        if parsed.has(Names("help version")) || (parsed.has(self.queries) && !parsed.has(self.code))
        {
            return Ok(ordinary(call));
        }
        if self.language == Language::Python
            && let Some(module) = parsed.values(Names("m")).next()
        {
            return Ok(python_module(module, parsed.operands.clone()));
        }

        // Each source gets a copy of the operands.
        if parsed
            .values(self.files)
            .chain(parsed.values(self.loads))
            .count()
            > MAX_SOURCES
        {
            return Err(Cause::UnknownOption);
        }
        let mut operands = parsed.operands.as_slice();
        let mut sources: Vec<Source> = parsed
            .values(self.files)
            .cloned()
            .map(Source::File)
            .collect();
        if parsed.values(self.code).next().is_some() {
            sources.push(Source::Inline(Text::join(parsed.values(self.code), "\n")));
        } else if sources.is_empty() {
            match operands.split_off_first() {
                Some(code) if evaluator.takes_code_as_operand() => {
                    sources.push(Source::Inline(code.clone()));
                }
                Some(file) => {
                    let code = self.code_after_computed_word(file, operands);
                    sources.extend(code.map(Source::Inline));
                    sources.push(Source::File(file.clone()));
                }
                None => sources.push(Source::Input),
            }
        }
        // A module is read with the code that may use it.
        let imports: Vec<Text> = parsed
            .values(self.loads)
            .map(|module| self.import(module))
            .collect();
        match sources.last_mut() {
            _ if imports.is_empty() => {}
            Some(Source::Inline(code)) => *code = Text::join(imports.iter().chain([&*code]), "\n"),
            _ => sources.push(Source::Inline(Text::join(&imports, "\n"))),
        }
        let mut given = operands.to_vec();
        given.extend(parsed.values(Names("v F assign field-separator")).cloned());
        let mut actions: Vec<Action> = sources
            .into_iter()
            .map(|source| Action::evaluate(evaluator, source, &given))
            .collect();
        if self.options.permutes {
            actions.extend(doubtful(operands));
        }
        if parsed.has(self.edits) {
            actions.push(Action::Edit(operands.to_vec()));
        }
        // After its program, it reads more from its input.
        if parsed.has(Names("i interactive")) && !self.edits.contains("i") {
            actions.push(Action::evaluate(evaluator, Source::Input, &[]));
        }
        // Perl opens each operand in a way that runs one that ends in a bar.
        if self.language == Language::Perl {
            if operands.iter().any(|it| it.as_str().contains('|')) {
                return Err(Cause::PerlOperand);
            }
            actions.push(Action::Doubt(
                operands
                    .iter()
                    .filter(|it| !it.is_known())
                    .cloned()
                    .collect(),
            ));
        }
        Ok(actions)
    }

    /// BSD sed takes the word after `-i` for a backup suffix, which is empty or an extension. No
    /// script of sed's begins with a dot.
    fn without_backup_suffix(&self, arguments: &[Text]) -> Vec<Text> {
        let mut kept: Vec<Text> = Vec::new();
        for argument in arguments {
            let follows_edit = kept
                .last()
                .is_some_and(|it| it.as_str().starts_with('-') && it.as_str().ends_with('i'));
            if !(self.language == Language::Sed
                && follows_edit
                && (argument.is_empty()
                    || (argument.is_known() && argument.as_str().starts_with('.'))))
            {
                kept.push(argument.clone());
            }
        }
        kept
    }

    /// A computed word in a script's place may be the option that takes code, or nothing. Then the
    /// rest of that word or a later one is the program, if it has more than a name or a path needs.
    fn code_after_computed_word(&self, word: &Text, later: &[Text]) -> Option<Text> {
        if !word.has_unknown_start() {
            return None;
        }
        let rest = word.as_str().trim_start_matches(Hole::is_marker);
        let with_later = |code: &[u8]| [&[word.tail(word.len() - code.len())], later].concat();
        let words = match rest.as_bytes() {
            // This is no code, but it may be another option with its value.
            [b'/' | b'\\', ..] => {
                let parsed = self.options.parse_until(later, self.code).ok()?;
                parsed.values(self.code).cloned().collect()
            }
            [b'-', letter, code @ ..] if letter.is_ascii() => with_later(code),
            code => with_later(code),
        };
        let is_code = |it: &&Text| it.as_str().contains([' ', '\t', '\n', '(', '`']);
        Some(Text::join(words.iter().filter(is_code), "\n")).filter(|it| !it.is_empty())
    }

    fn may_give_code(&self, argument: &Text) -> bool {
        let name = argument.as_str().split('=').next().unwrap_or_default();
        name == "-pe" || name.starts_with('-') && self.code.contains(name.trim_start_matches('-'))
    }

    /// Where the program may be, when the options are not understood.
    fn possible_sources(&self, arguments: &[Text]) -> Vec<Action> {
        let files = arguments
            .iter()
            .filter(|it| !it.as_str().starts_with("--"))
            .cloned()
            .map(Source::File);
        let mut sources: Vec<Source> = files.collect();
        if sources.is_empty() {
            sources.push(Source::Input);
        }
        sources
            .into_iter()
            .map(|source| Action::evaluate(Evaluator::Program(self.language), source, &[]))
            .collect()
    }

    /// The code that stands for loading a module.
    fn import(&self, module: &Text) -> Text {
        let (before, after) = match self.language {
            Language::Perl => ("use ", ";"),
            _ => ("require('", "');"),
        };
        let at = module.origin(0);
        Text::join([&Text::new(before, at), module, &Text::new(after, at)], "")
    }
}

/// A module is a program of that name, and may be a file that the command wrote.
fn python_module(module: &Text, arguments: Vec<Text>) -> Vec<Action> {
    let evaluator = Evaluator::Program(Language::Python);
    let runs_script = Names("cProfile coverage pdb profile trace").contains(module.as_str());
    let script = arguments
        .iter()
        .find(|it| runs_script && Language::of_file(it.as_str()) == Some(Language::Python));
    let script = script.map(|file| Action::evaluate(evaluator, Source::File(file.clone()), &[]));
    module_itself(module, arguments)
        .into_iter()
        .chain(script)
        .collect()
}

fn module_itself(module: &Text, arguments: Vec<Text>) -> Vec<Action> {
    let evaluator = Evaluator::Program(Language::Python);
    match module.as_str() {
        "pytest" => vec![Action::Start([vec![module.clone()], arguments].concat())],
        "json.tool" | "py_compile" => {
            vec![Action::Keep(arguments), Action::Unknown(Vec::new())]
        }
        // These run their arguments or their input as Python.
        "timeit" | "code" | "asyncio" | "pdb" => {
            vec![
                Action::evaluate(evaluator, Source::Inline(Text::join(&arguments, "\n")), &[]),
                Action::evaluate(evaluator, Source::Input, &[]),
            ]
        }
        _ => {
            let path = Text::join(&module.split(|it| it == '.'), "/");
            let file = Text::join([&path, &Text::new(".py", module.origin(0))], "");
            vec![
                Action::evaluate(evaluator, Source::File(file), &arguments),
                Action::Unknown(vec![module.clone()]),
            ]
        }
    }
}

/// Runtimes that have subcommands, of which only the ones that take code are followed.
pub(super) fn javascript_runtime(call: &Invocation<'_>, evaluator: Evaluator) -> Plan {
    let takes_code = |word: &Text| Names("eval -e --eval -p --print").contains(word.as_str());
    Ok(match call.arguments {
        [option, code, rest @ ..] if takes_code(option) && !code.as_str().starts_with('-') => {
            vec![Action::evaluate(
                evaluator,
                Source::Inline(code.clone()),
                rest,
            )]
        }
        [option, ..] if takes_code(option) => vec![Action::Opaque(Cause::UnknownOption)],
        [verb, rest @ ..] if verb.as_str() == "x" => {
            let runner = Text::new("npx", verb.origin(0));
            vec![Action::Start([&[runner], rest].concat())]
        }
        [verb, script] if verb.as_str() == "exec" => {
            vec![Action::script(Dialect::Sh, script.clone())]
        }
        // Other options may come before the code.
        [option, rest @ ..]
            if option.as_str().starts_with("--")
                && rest
                    .iter()
                    .take_while(|it| it.as_str().starts_with('-'))
                    .any(takes_code) =>
        {
            let arguments = rest.iter().skip_while(|it| !takes_code(it));
            let arguments = &arguments.cloned().collect::<Vec<_>>();
            [
                ordinary(call),
                javascript_runtime(&Invocation { arguments, ..*call }, evaluator)?,
            ]
            .concat()
        }
        all => {
            let is_script = |word: &&Text| {
                word.as_str() == "-"
                    || Language::of_file(word.as_str()) == Some(Language::JavaScript)
            };
            let words = all
                .iter()
                .take(2)
                .take_while(|it| !CHECKS.contains(it.as_str()));
            let script = words.into_iter().find(is_script).cloned();
            let script = script.map(|file| Action::evaluate(evaluator, Source::File(file), &[]));
            ordinary(call).into_iter().chain(script).collect()
        }
    })
}
