//! Finds the calls that `deny` and `ask` list, however they are spelled.

use super::given::{Doubt, Given};
use super::{Pattern, option_name};
use crate::names::{has_parts, matches_wildcards};
use crate::rules::packs::{Pack, overlap};
use crate::text::{Hole, Text};

/// Why a call is listed, from the strictest reason on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Listing {
    Deny,
    /// A push that spells a protected branch. It finds mentions; a call gets a closer look.
    Protect,
    Ask,
}

/// One way to make a call that a pattern lists.
#[derive(Clone, Debug)]
pub(crate) struct Form {
    pub(crate) listing: Listing,
    /// The pattern as the user wrote it.
    pub(crate) written: String,
    subcommands: Vec<String>,
    /// Each with all its spellings.
    options: Vec<Vec<String>>,
    operands: Vec<String>,
}

impl Pattern {
    fn form(&self, pack: &Pack, listing: Listing) -> Form {
        Form {
            listing,
            written: self.written.clone(),
            subcommands: self.subcommands.clone(),
            options: self.spelled_options(pack),
            operands: self.operands.clone(),
        }
    }

    /// The pattern itself, and what becomes of it with each of the pack's equal forms put in.
    pub(crate) fn forms(&self, pack: &Pack, listing: Listing) -> Vec<Form> {
        let own = self.form(pack, listing);
        let rows = pack.equal_forms.iter();
        let rows = rows.filter(|(call, _)| overlap(subcommands_in(call), &self.subcommands));
        let equal = rows.map(|(call, equal)| {
            let (call, mut form) = (
                Self::in_pack(call),
                Self::in_pack(equal).form(pack, listing),
            );
            let is_covered =
                |option: &&Vec<String>| call.options.iter().any(|it| option.contains(it));
            let further = own.subcommands.iter().skip(call.subcommands.len());
            form.subcommands.extend(further.cloned());
            form.options
                .extend(own.options.iter().filter(|it| !is_covered(it)).cloned());
            form.operands.extend_from_slice(&own.operands);
            form.written.clone_from(&own.written);
            form
        });
        equal.chain([own.clone()]).collect()
    }
}

fn subcommands_in(call: &str) -> impl Iterator<Item = &str> {
    call.split_whitespace()
        .take_while(|it| !it.starts_with('-'))
}

/// For calls that begin with these words: each kind of operand that stands for an option, as a
/// wildcard, with that option.
pub(crate) fn stands_for<'a>(
    pack: &'a Pack,
    words: &'a [Text],
) -> impl Iterator<Item = (&'static str, &'static str)> + 'a {
    pack.equal_forms.iter().filter_map(|(call, equal)| {
        let ((command, option), (same, operand)) =
            (call.rsplit_once(' ')?, equal.rsplit_once(' ')?);
        let is_row = command == same && option.starts_with('-') && operand.contains('*');
        (is_row && !words.is_empty() && overlap(command.split(' '), words))
            .then_some((operand, option))
    })
}

impl Form {
    pub(crate) fn of_push(subcommand: &str, branch: &str) -> Self {
        Self {
            listing: Listing::Protect,
            written: branch.to_owned(),
            subcommands: vec![subcommand.to_owned()],
            options: Vec::new(),
            operands: vec![format!("{branch}|+{branch}|*:{branch}|*heads/{branch}")],
        }
    }

    pub(crate) fn matches(&self, pack: &Pack, arguments: &[Text], doubt: Doubt) -> bool {
        if arguments.split_last().is_some_and(|(last, before)| {
            last.as_str() == "--help"
                && before.len() == self.subcommands.len()
                && overlap(self.subcommands.iter().map(String::as_str), before)
        }) {
            return false;
        }
        let given = Given::new(pack, &self.subcommands, arguments);
        let defines_alias = |word: &Text| {
            let start = word.as_str().get(..pack.settings.alias.map_or(0, str::len));
            start
                .zip(pack.settings.alias)
                .is_some_and(|it| it.0.eq_ignore_ascii_case(it.1))
        };
        if given.options.iter().flat_map(|it| &it.1).any(defines_alias) {
            return true;
        }
        // Bit `n` is set if the operands so far can be the first `n` subcommands.
        let (mut reached, all) = (1_u64, 1 << self.subcommands.len().min(63));
        for (operand, may_be_value) in &given.operands {
            if reached & all != 0 {
                break;
            }
            let mut next = if *may_be_value { reached } else { 0 };
            for (at, subcommand) in self.subcommands.iter().enumerate().take(63) {
                if reached & (1 << at) == 0 || !may_be(operand, subcommand, doubt) {
                    continue;
                }
                if operand.may_split() {
                    // It may hold the rest of the call.
                    return true;
                }
                next |= 2 << at;
            }
            reached = next;
        }
        let has_option =
            |spellings: &Vec<String>| spellings.iter().any(|it| self.is_given(pack, it, &given));
        let has_operand = |alternatives: &String| {
            let mut alternatives = alternatives.split('|');
            alternatives.any(|it| {
                given
                    .words()
                    .any(|word| matches_wildcards(it, word.as_str()))
            })
        };
        reached & all != 0
            && self.options.iter().all(has_option)
            && self.operands.iter().all(has_operand)
    }

    fn is_given(&self, pack: &Pack, option: &str, given: &Given) -> bool {
        let name = option_name(option);
        let value = option
            .split_once('=')
            .map(|it| it.1)
            .filter(|it| !matches!(*it, "" | "]"));
        let is_long = |it: &str| it.trim_start_matches('-').len() > 1;
        let is_named = |word: &str| {
            let is_cut_short = || {
                let start = name.get(..word.len()).filter(|_| word.len() > 2);
                // PowerShell's parameters, which begin with a capital, may be in any case.
                let is_parameter = name.chars().nth(1).is_some_and(char::is_uppercase);
                start.is_some_and(|it| {
                    (it == word && it.starts_with("--"))
                        || (is_parameter && it.eq_ignore_ascii_case(word))
                }) && !pack.has_option(&self.subcommands, word)
            };
            word == name
                || (is_long(name) && word.trim_start_matches('-') == name.trim_start_matches('-'))
                || is_cut_short()
        };
        given.options.iter().any(|it| is_named(&it.0))
            && value.is_none_or(|value| given.words().any(|it| it.as_str() == value))
    }
}

fn may_be(operand: &Text, subcommand: &str, doubt: Doubt) -> bool {
    let mut alternatives = subcommand.split('|');
    if operand.is_known() || doubt == Doubt::Misses {
        return alternatives.any(|it| it.eq_ignore_ascii_case(operand.as_str()));
    }
    let start = operand
        .as_str()
        .split(Hole::is_marker)
        .next()
        .unwrap_or_default();
    alternatives.any(|it| {
        it.starts_with(start)
            && (operand.may_split() || has_parts(it, operand.as_str().split(Hole::is_marker)))
    })
}
