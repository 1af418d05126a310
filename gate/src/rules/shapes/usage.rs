//! A permitted way to call a program: its subcommands, its options and its operands.

use super::Operands;
use super::operands::IsPath;
use crate::cause::Cause;
use crate::options::{self, Given, Takes};
use crate::text::{Hole, Text};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Usage<'a> {
    /// The program and its subcommands. Bars join the alternatives for one word.
    pub(crate) command: &'a str,
    /// Every option that may be given, spelled out. `-n=` takes a value, attached or as the next
    /// word, and `-M[=]` an attached one or none. `-X=GET|HEAD` takes one of those values, `-NUM`
    /// is a number, and `*` any option.
    pub(crate) options: &'a str,
    /// One of these must be given, if there are any.
    pub(crate) requires: &'a str,
    pub(crate) operands: Operands,
    /// Whether it changes something, and so may run hooks.
    pub(crate) changes: bool,
}

/// Why a call does not fit, with the word at fault if there is one.
pub(crate) type Mismatch<'w> = (Option<&'w Text>, Cause);

/// A call's arguments, sorted.
#[derive(Default)]
pub(super) struct Sorted<'w> {
    has_required: bool,
    /// An option's value that stands alone, and could be taken for an option.
    loose_value: Option<&'w Text>,
    /// Whether an option follows an operand.
    pub(super) is_permuted: bool,
    pub(super) has_dashes: bool,
    pub(super) before_dashes: Vec<&'w Text>,
    pub(super) after_dashes: Vec<&'w Text>,
}

/// Whether a word is well formed as an entry of [`Usage::options`].
pub(crate) fn is_option_entry(entry: &str) -> bool {
    let name = split_entry(entry).0;
    let is_plain = name
        .chars()
        .all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it));
    entry == "*"
        || (is_plain
            && !entry.contains(char::is_whitespace)
            && name.starts_with('-')
            && !name.trim_matches('-').is_empty())
}

fn split_entry(entry: &str) -> (&str, Takes) {
    match (entry.strip_suffix("[=]"), entry.split_once('=')) {
        (Some(name), _) => (name, Takes::AttachedValue),
        (_, Some((name, _))) => (name, Takes::Value),
        _ => (entry, Takes::Nothing),
    }
}

fn entry<'a>(entries: &'a str, name: &str) -> Option<&'a str> {
    let mut entries = entries.split_ascii_whitespace();
    entries.find(|it| it.starts_with(name) && split_entry(it).0 == name)
}

/// What an option takes, if it is among these entries of the form of [`Usage::options`].
pub(crate) fn takes(entries: &str, name: &str) -> Option<Takes> {
    entry(entries, name).map(|it| split_entry(it).1)
}

/// Whether the word's first character is a dash, or is not known.
pub(super) fn may_be_option(word: &Text) -> bool {
    let is_unknown =
        |first| Hole::is_marker(first) && first != Hole::Number.marker() && !Hole::is_ref(first);
    word.as_str() != "-" && word.as_str().starts_with(|it| it == '-' || is_unknown(it))
}

impl<'a> Usage<'a> {
    pub(crate) fn is_required(&self, option: &str) -> bool {
        self.requires.split(' ').any(|it| it == option)
    }

    /// Whether no operand and no missing option can make the subcommand do more than inspect.
    pub(crate) fn always_inspects(&self) -> bool {
        let is_open = matches!(
            self.operands,
            Operands::Any | Operands::Plain | Operands::Revised
        );
        !self.changes && is_open && self.requires.is_empty()
    }

    pub(crate) fn program(&self) -> &'a str {
        self.command.split(' ').next().unwrap_or_default()
    }

    /// One of the required options, spelled out if it has a long name.
    pub(crate) fn needed_option(&self) -> &'a str {
        let mut required = self.requires.split(' ');
        let long = required.clone().find(|it| it.starts_with("--"));
        long.or(required.next()).unwrap_or_default()
    }

    /// How many subcommands it has.
    pub(crate) fn depth(&self) -> usize {
        self.command.matches(' ').count()
    }

    /// The operands among the arguments that [`Self::rest`] gave, if their options fit.
    pub(crate) fn operands_in<'w>(&self, rest: &'w [Text]) -> Vec<&'w Text> {
        let sorted = self.sort(rest).unwrap_or_default();
        [sorted.before_dashes, sorted.after_dashes].concat()
    }

    /// The arguments after the subcommands, if the call begins with this usage's command.
    pub(crate) fn rest<'w>(&self, program: &str, mut arguments: &'w [Text]) -> Option<&'w [Text]> {
        let mut subcommands = self.command.split(' ').skip(1);
        let mut comes_next = |subcommand: &str| {
            let next = arguments.split_off_first();
            next.is_some_and(|next| subcommand.split('|').any(|it| it == next.as_str()))
        };
        (self.program() == program && subcommands.all(&mut comes_next)).then_some(arguments)
    }

    /// Checks the arguments that [`Self::rest`] gave.
    pub(crate) fn fit<'w>(
        &self,
        rest: &'w [Text],
        is_path: IsPath<'_>,
    ) -> Result<(), Mismatch<'w>> {
        let sorted = self.sort(rest)?;
        self.operands.check(&sorted, is_path)?;
        let is_complete = sorted.has_required || self.requires.is_empty();
        is_complete
            .then_some(())
            .ok_or((None, Cause::IncompleteCall))
    }

    pub(crate) fn takes(&self, name: &str) -> Option<Takes> {
        takes(self.options, name)
    }

    /// The only values that an option may have, joined by bars.
    pub(crate) fn values(&self, name: &str) -> Option<&'a str> {
        let values = entry(self.options, name)?.split_once('=')?.1;
        (!matches!(values, "" | "]")).then_some(values)
    }

    fn sort<'w>(&self, mut rest: &'w [Text]) -> Result<Sorted<'w>, Mismatch<'w>> {
        let takes_anything = self.takes("*").is_some();
        let mut sorted = Sorted::default();
        while let Some(word) = rest.split_off_first() {
            if word.as_str() == "--" {
                sorted.has_dashes = true;
                sorted.has_required |= self.is_required("--");
                sorted.after_dashes.extend(rest);
                break;
            } else if takes_anything && may_be_option(word) {
                // Whatever it becomes is allowed.
            } else if word.may_split() || (may_be_option(word) && !word.as_str().starts_with('-')) {
                return Err((Some(word), Cause::ComputedWord));
            } else if may_be_option(word) {
                sorted.is_permuted |= !sorted.before_dashes.is_empty();
                self.option(word, &mut rest, &mut sorted)?;
            } else {
                sorted.before_dashes.push(word);
            }
        }
        Ok(sorted)
    }

    /// Takes an option with its value.
    fn option<'w>(
        &self,
        word: &'w Text,
        rest: &mut &'w [Text],
        sorted: &mut Sorted<'w>,
    ) -> Result<(), Mismatch<'w>> {
        let text = word.as_str();
        let is_digit = |it: char| it.is_ascii_digit() || it == Hole::Number.marker();
        if text.chars().skip(1).all(is_digit) && self.takes("-NUM").is_some() {
            return Ok(());
        }
        let is_last = rest.is_empty();
        let check = |option: Given<'_, 'w>| {
            sorted.has_required |= self.is_required(option.name);
            let value = option.attached.as_ref().or(option.next).map(Text::as_str);
            if self
                .values(option.name)
                .is_some_and(|it| it.split('|').all(|it| Some(it) != value))
            {
                return Err((Some(option.next.unwrap_or(word)), Cause::ForbiddenWord));
            }
            let is_letter = option.name.len() == 2;
            match (option.takes, option.attached, option.next) {
                (None, ..) | (Some(Takes::Nothing), Some(_), _) => {
                    Err((Some(word), Cause::ForbiddenWord))
                }
                (.., Some(value)) if value.may_split() || value.has(Hole::Words) => {
                    Err((Some(value), Cause::ComputedWord))
                }
                // Some commands do not know every letter in a cluster, and go on to take the value
                // for an option.
                (.., Some(value))
                    if option.name != text && may_be_option(value) && !self.changes =>
                {
                    Err((Some(value), Cause::ComputedWord))
                }
                // Some read their options in two passes. The first may take such a value away, and
                // the second then takes the next option for the value, and its value for an option.
                (.., Some(value)) if may_be_option(value) && !self.changes => {
                    let cause = if value.is_known() {
                        Cause::ForbiddenWord
                    } else {
                        Cause::ComputedWord
                    };
                    let is_first = sorted.loose_value.replace(value).is_none();
                    is_first.then_some(()).ok_or((Some(value), cause))
                }
                // If it turns out empty, the next word becomes the value.
                (Some(Takes::Value), Some(value), _)
                    if is_letter && value.is_blank() && !is_last =>
                {
                    Err((Some(word), Cause::ComputedWord))
                }
                _ => Ok(()),
            }
        };
        options::read(word, rest, |it| self.takes(it), check)
    }
}
