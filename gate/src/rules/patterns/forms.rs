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
    /// A push that spells this branch.
    pub(crate) fn of_push(subcommand: &str, branch: &str) -> Self {
        Self {
            written: branch.to_owned(),
            operands: vec![format!("{branch}|+{branch}|*:{branch}|*heads/{branch}")],
            ..Self::of(&[subcommand])
        }
    }

    fn form(&self, pack: &Pack, listing: Listing) -> Form {
        let with_synonyms = |(at, word): (usize, &String)| {
            let others = pack.synonyms_of(self.subcommands.get(..at).unwrap_or_default(), word);
            others.fold(word.clone(), |all, it| all + "|" + it)
        };
        let subcommands = self.subcommands.iter().enumerate();
        Form {
            listing,
            written: self.written.clone(),
            subcommands: subcommands.map(with_synonyms).collect(),
            options: self.spelled_options(pack),
            operands: self.operands.clone(),
        }
    }

    /// The pattern itself, and what becomes of it with each of the pack's equal forms put in.
    pub(crate) fn forms(&self, pack: &Pack, listing: Listing) -> Vec<Form> {
        let own = self.form(pack, listing);
        // A push's options make no difference to the branch that it spells.
        let rows = (pack.equal_forms.iter()).filter(|_| listing != Listing::Protect);
        let rows = rows.filter(|(call, _)| overlap(subcommands_in(call), &own.subcommands));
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
    call.split_ascii_whitespace()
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
    pub(crate) fn matches(&self, pack: &Pack, arguments: &[Text], doubt: Doubt) -> bool {
        if arguments.split_last().is_some_and(|(last, before)| {
            is_help(pack, last.as_str())
                && before.len() == self.subcommands.len()
                && (self.subcommands.iter().zip(before)).all(|it| is_among(it.0, it.1.as_str()))
        }) {
            return false;
        }
        let given = Given::new(pack, &self.subcommands, arguments);
        // Bit `n` is set if the operands so far can be the first `n` subcommands.
        let (mut reached, all) = (1_u64, 1 << self.subcommands.len().min(63));
        for (operand, may_be_value) in &given.operands {
            if reached & all != 0 {
                break;
            }
            let may_skip = *may_be_value || pack.options.targets;
            let mut next = if may_skip { reached } else { 0 };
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
            let mut words = given.words();
            words.any(|word| is_among(alternatives, word.as_str()))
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
        let is_named = |word: &str| {
            let is_cut_short = || {
                let start = name.get(..word.len()).filter(|_| word.len() > 2);
                // PowerShell's parameters begin with a capital.
                let is_parameter = name.chars().nth(1).is_some_and(char::is_uppercase);
                start.is_some_and(|it| {
                    it.eq_ignore_ascii_case(word) && (is_parameter || it.starts_with("--"))
                }) && !pack.has_option(&self.subcommands, word)
            };
            let bare = name.trim_start_matches('-');
            word == name
                || (bare.len() > 1 && word.trim_start_matches('-').eq_ignore_ascii_case(bare))
                || is_cut_short()
        };
        given.options.iter().any(|it| is_named(&it.0))
            && value.is_none_or(|value| given.words().any(|it| is_among(value, it.as_str())))
    }
}

/// To a program that is not known, `-h` may mean anything.
fn is_help(pack: &Pack, word: &str) -> bool {
    word == "--help" || (matches!(word, "-h" | "-help") && pack.options.other.contains(word))
}

/// Many programs ignore case, and so does all of PowerShell.
fn is_among(alternatives: &str, word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let in_this_folder = word.strip_prefix("./");
    let alternatives = alternatives.to_ascii_lowercase();
    alternatives
        .split('|')
        .any(|it| matches_wildcards(it, &word) || in_this_folder == Some(it))
}

fn may_be(operand: &Text, subcommand: &str, doubt: Doubt) -> bool {
    if operand.is_known() || doubt == Doubt::Misses {
        return is_among(subcommand, operand.as_str());
    }
    let start = operand
        .as_str()
        .split(Hole::is_marker)
        .next()
        .unwrap_or_default();
    subcommand.split('|').any(|it| {
        it.starts_with(start)
            && (operand.may_split() || has_parts(it, operand.as_str().split(Hole::is_marker)))
    })
}
