//! Reads the options that a row lists, or guesses at them where a row lists none.

use crate::cause::Cause;
use crate::names::Names;
use crate::options::{self, Given, Takes};
use crate::text::{Hole, Text};

/// The options that a program has. An option's name is its letter, or its long name.
#[derive(Clone, Copy, Debug)]
pub(super) struct Options {
    /// Letters. A colon after one says that it takes a value, and two that the value is optional.
    pub(super) short: &'static str,
    /// Long names, marked with colons in the same way.
    pub(super) long: Names,
    /// Whether options may follow operands.
    pub(super) permutes: bool,
}

#[derive(Default)]
pub(super) struct Parsed {
    options: Vec<(String, Option<Text>)>,
    pub(super) operands: Vec<Text>,
}

impl Parsed {
    fn add(&mut self, option: Given<'_, '_>) -> Result<(), Cause> {
        option.takes.ok_or(Cause::UnknownOption)?;
        let (name, value) = (
            option.name.trim_start_matches('-').to_owned(),
            option.value(),
        );
        if value.as_ref().is_some_and(|value| value.has(Hole::Words)) {
            return Err(Cause::UnknownWordCount);
        }
        self.options.push((name, value));
        Ok(())
    }

    pub(super) fn has(&self, names: Names) -> bool {
        self.options.iter().any(|(name, _)| names.contains(name))
    }

    /// The values of the options that are not among `names`.
    pub(super) fn other_values(&self, names: &[Names]) -> impl Iterator<Item = &Text> {
        let others = self
            .options
            .iter()
            .filter(|(name, _)| !names.iter().any(|it| it.contains(name)));
        others.filter_map(|(_, value)| value.as_ref())
    }

    pub(super) fn values(&self, names: Names) -> impl Iterator<Item = &Text> {
        let given = self
            .options
            .iter()
            .filter(move |(name, _)| names.contains(name));
        given.filter_map(|(_, value)| value.as_ref())
    }
}

impl Options {
    pub(super) fn parse(&self, arguments: &[Text]) -> Result<Parsed, Cause> {
        self.parse_until(arguments, Names::NONE)
    }

    /// Like [`Self::parse`], but all that follows one of the `last` options is an operand.
    pub(super) fn parse_until(&self, mut rest: &[Text], last: Names) -> Result<Parsed, Cause> {
        let mut parsed = Parsed::default();
        while let Some(argument) = rest.split_off_first() {
            let word = argument.as_str();
            if word == "--" {
                break;
            } else if word.starts_with('-') && word.len() > 1 {
                options::read(
                    argument,
                    &mut rest,
                    |it| self.takes(it),
                    |it| parsed.add(it),
                )?;
            } else {
                parsed.operands.push(argument.clone());
                if !self.permutes {
                    break;
                }
            }
            if parsed
                .options
                .last()
                .is_some_and(|(name, _)| last.contains(name))
            {
                break;
            }
        }
        parsed.operands.extend_from_slice(rest);
        Ok(parsed)
    }

    /// The index of the first word with an unknown option, and the offset of its letter, or 0 for
    /// a long one.
    pub(super) fn first_unknown(&self, arguments: &[Text]) -> Option<(usize, usize)> {
        let mut rest = arguments;
        loop {
            let index = arguments.len() - rest.len();
            let word = rest.split_off_first()?;
            let mut letters = 0;
            let check = |option: Given<'_, '_>| {
                letters += 1;
                option.takes.map(drop).ok_or_else(|| option.name.to_owned())
            };
            if word.as_str().starts_with('-')
                && word.as_str() != "--"
                && let Err(name) = options::read(word, &mut rest, |it| self.takes(it), check)
            {
                return Some((index, if name.starts_with("--") { 0 } else { letters }));
            }
        }
    }

    /// Whether a word is short for one of the long options.
    pub(super) fn is_abbreviation(&self, word: &str) -> bool {
        let name = word.split('=').next().unwrap_or_default();
        let start = name.strip_prefix("--").filter(|it| !it.is_empty());
        start.is_some_and(|start| self.long.iter().any(|it| it.starts_with(start)))
    }

    fn takes(&self, option: &str) -> Option<Takes> {
        let marks = if let Some(name) = option.strip_prefix("--") {
            // Abbreviations are not followed: an option that the row leaves out could match one too.
            let mut rows = self.long.iter().chain(["help", "version"]);
            rows.find(|row| row.trim_end_matches(':') == name)?
                .get(name.len()..)?
        } else {
            let letter = option.get(1..).filter(|it| it.len() == 1 && *it != ":")?;
            self.short.split_once(letter)?.1
        };
        Some(
            match marks.bytes().take_while(|byte| *byte == b':').count() {
                0 => Takes::Nothing,
                1 => Takes::Value,
                _ => Takes::AttachedValue,
            },
        )
    }
}

/// The arguments that are no options, if none of those takes a value.
pub(super) fn operands(arguments: &[Text]) -> Vec<Text> {
    let mut has_ended = false;
    let is_operand = |argument: &&Text| {
        let word = argument.as_str();
        let is_operand = has_ended || word == "-" || !word.starts_with('-');
        has_ended |= word == "--";
        is_operand
    };
    arguments.iter().filter(is_operand).cloned().collect()
}

/// The files that `-o` and its kin name. Any cluster of letters with an `o` in it may be one.
pub(super) fn output_files(arguments: &[Text]) -> Vec<Text> {
    let mut files = Vec::new();
    let mut arguments = arguments.iter().peekable();
    while let Some(argument) = arguments.next() {
        let word = argument.as_str();
        let attached = if word.starts_with("--o") || word.starts_with("of=") || word == "-out" {
            Some(
                argument
                    .split_once('=')
                    .map(|(_, file)| file)
                    .unwrap_or_default(),
            )
        } else {
            let is_cluster = word.starts_with('-') && !word.starts_with("--");
            word.find(['o', 'O'])
                .filter(|_| is_cluster)
                .map(|at| argument.tail(at + 1))
        };
        files.extend(attached.and_then(|file| {
            if file.is_empty() {
                arguments.peek().copied().cloned()
            } else {
                Some(file)
            }
        }));
    }
    files.retain(|file| file.as_str() != "-");
    files
}

/// What is attached to `option`, if `argument` may be that option.
pub(super) fn attached_value(argument: &Text, option: &str, index: usize) -> Option<Text> {
    let word = argument.as_str();
    if option.starts_with("--") {
        let (name, value) = argument
            .split_once('=')
            .unwrap_or_else(|| (argument.clone(), Text::default()));
        let name = name
            .as_str()
            .split(Hole::is_marker)
            .next()
            .unwrap_or_default();
        return (name.len() > "--".len() && option.starts_with(name)).then_some(value);
    }
    // tar takes its first argument for letters even without a dash.
    let is_cluster = !word.starts_with("--")
        && (word.starts_with('-') || (index == 0 && option.starts_with('+')));
    let letters = word
        .bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'-');
    let at = letters
        .into_iter()
        .position(|byte| option.as_bytes().last() == Some(&byte));
    at.filter(|_| is_cluster).map(|at| argument.tail(at + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(options: &Options, line: &str) -> Result<String, Cause> {
        let parsed = options.parse(&Text::new(line, 0).split(|it| it == ' '))?;
        let values = Text::join(parsed.values(Names("u e unset")), ",");
        Ok(format!(
            "{}|{}",
            values.as_str(),
            Text::join(&parsed.operands, ",").as_str()
        ))
    }

    #[test]
    fn values_and_operands_are_told_apart() {
        let options = Options {
            short: "iu:e::",
            long: Names("unset: null"),
            permutes: false,
        };
        assert_eq!(
            parse(&options, "-iu a -ub --unset=c --unset d x -i").unwrap(),
            "a,b,c,d|x,-i"
        );
        assert_eq!(parse(&options, "-e x").unwrap(), "|x");
        assert_eq!(parse(&options, "-ea -- -i").unwrap(), "a|-i");
        let permuting = Options {
            permutes: true,
            ..options
        };
        assert_eq!(parse(&permuting, "x -u a y").unwrap(), "a|x,y");
    }

    #[test]
    fn what_the_row_leaves_out_is_refused() {
        let options = Options {
            short: "u:",
            long: Names("unset:"),
            permutes: false,
        };
        for line in ["-z", "-:", "--uns a", "--other"] {
            assert_eq!(parse(&options, line), Err(Cause::UnknownOption), "{line}");
        }
        assert_eq!(parse(&options, "-u \u{12} x"), Err(Cause::UnknownWordCount));
    }
}
