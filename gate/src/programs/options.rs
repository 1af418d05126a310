//! Reads a program's options as `getopt_long` does, or guesses at them where a row lists none.

use crate::cause::Cause;
use crate::names::Names;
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Takes {
    Nothing,
    Value,
    AttachedValue,
}

impl Takes {
    fn marked_by(after_name: &str) -> Self {
        match after_name.bytes().take_while(|byte| *byte == b':').count() {
            0 => Self::Nothing,
            1 => Self::Value,
            _ => Self::AttachedValue,
        }
    }
}

#[derive(Default)]
pub(super) struct Parsed {
    options: Vec<(String, Option<Text>)>,
    pub(super) operands: Vec<Text>,
}

impl Parsed {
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

type Rest<'a> = std::slice::Iter<'a, Text>;

impl Options {
    pub(super) fn parse(&self, arguments: &[Text]) -> Result<Parsed, Cause> {
        self.parse_until(arguments, Names::NONE)
    }

    /// Like [`Self::parse`], but all that follows one of the `last` options is an operand.
    pub(super) fn parse_until(&self, arguments: &[Text], last: Names) -> Result<Parsed, Cause> {
        let mut parsed = Parsed::default();
        let mut rest = arguments.iter();
        while let Some(argument) = rest.next() {
            let word = argument.as_str();
            if word == "--" {
                break;
            } else if word.starts_with("--") {
                parsed
                    .options
                    .push(self.long_option(&argument.tail(2), &mut rest)?);
            } else if word.starts_with('-') && word.len() > 1 {
                self.short_options(argument, &mut rest, &mut parsed)?;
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
        parsed.operands.extend(rest.cloned());
        Ok(parsed)
    }

    fn short_options(
        &self,
        argument: &Text,
        rest: &mut Rest<'_>,
        parsed: &mut Parsed,
    ) -> Result<(), Cause> {
        for (at, letter) in argument.as_str().char_indices().skip(1) {
            let marks = self.short.split_once(letter).filter(|_| letter != ':');
            let takes = Takes::marked_by(marks.ok_or(Cause::UnknownOption)?.1);
            if takes == Takes::Nothing {
                parsed.options.push((letter.to_string(), None));
                continue;
            }
            let attached = Some(argument.tail(at + 1)).filter(|value| !value.is_empty());
            parsed
                .options
                .push((letter.to_string(), value(takes, attached, rest)?));
            break;
        }
        Ok(())
    }

    fn long_option(
        &self,
        word: &Text,
        rest: &mut Rest<'_>,
    ) -> Result<(String, Option<Text>), Cause> {
        let (given, attached) = match word.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None => (word.clone(), None),
        };
        // Abbreviations are not followed: an option that the row leaves out could match one too.
        let mut rows = self.long.iter().chain(["help", "version"]);
        let row = rows.find(|row| row.trim_end_matches(':') == given.as_str());
        let marks = row
            .and_then(|row| row.get(given.len()..))
            .ok_or(Cause::UnknownOption)?;
        Ok((
            given.as_str().to_owned(),
            value(Takes::marked_by(marks), attached, rest)?,
        ))
    }
}

fn value(takes: Takes, attached: Option<Text>, rest: &mut Rest<'_>) -> Result<Option<Text>, Cause> {
    let value = match attached {
        None if takes == Takes::Value => rest.next().cloned(),
        attached => attached,
    };
    if value.as_ref().is_some_and(|value| value.has(Hole::Words)) {
        return Err(Cause::UnknownWordCount);
    }
    Ok(value)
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
        return (name.len() > 3 && option.starts_with(name)).then_some(value);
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
