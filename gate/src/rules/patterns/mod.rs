//! The patterns under `[commands]`: a program, its subcommands and some options.

mod forms;
mod given;
mod mistakes;
mod opening;

use crate::program_name::program_name;
use crate::rules::packs::Pack;
pub(crate) use forms::{Form, Listing, stands_for};
pub(crate) use given::{Doubt, Given};
pub(crate) use mistakes::{closest, is_name};
pub(crate) use opening::open;

/// A call is matched with one bit for each word.
const MAX_WORDS: usize = 16;

/// How many calls the alternatives in one pattern may stand for.
const MAX_CALLS: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pattern {
    /// As the user wrote it, with all its alternatives.
    pub(crate) written: String,
    pub(crate) program: String,
    /// The words before the first option.
    pub(crate) subcommands: Vec<String>,
    /// Bars join the alternatives for one.
    options: Vec<String>,
    /// The other words, each of which may be an operand or an option's value.
    operands: Vec<String>,
}

impl Pattern {
    /// One pattern for each choice of a program and of subcommands. An error is the likely fix.
    pub(crate) fn parse(written: &str) -> Result<Vec<Self>, String> {
        mistakes::check_syntax(written)?;
        let words: Vec<&str> = written.split_whitespace().collect();
        let leading = words.iter().take_while(|it| !it.starts_with('-'));
        let choices = leading.map(|it| it.split('|').count());
        if words.len() > MAX_WORDS || choices.fold(1, usize::saturating_mul) > MAX_CALLS {
            return Err("this pattern is too long; write several shorter ones".to_owned());
        }
        let (programs, rest) = words.split_first().unwrap_or((&"", &[]));
        let whole = Self::of(rest);
        let mut calls: Vec<Self> = programs
            .split('|')
            .map(|program| Self {
                written: words.join(" "),
                program: program_name(program),
                subcommands: Vec::new(),
                ..whole.clone()
            })
            .collect();
        for alternatives in &whole.subcommands {
            let longer = |call: &Self| {
                let with = |word: &str| {
                    let mut call = call.clone();
                    call.subcommands.push(word.to_owned());
                    call
                };
                alternatives.split('|').map(with).collect::<Vec<_>>()
            };
            calls = calls.iter().flat_map(longer).collect();
        }
        Ok(calls)
    }

    /// Sorts the words after the program. In a pack, one with a `*` matches any operand.
    fn of(words: &[&str]) -> Self {
        let is_subcommand = |word: &&&str| !word.starts_with('-') && !word.contains('*');
        let count = words.iter().take_while(is_subcommand).count();
        let owned = words.iter().map(|it| (*it).to_owned());
        let (options, operands) = owned
            .clone()
            .skip(count)
            .partition(|it| it.starts_with('-'));
        Self {
            written: String::new(),
            program: String::new(),
            subcommands: owned.take(count).collect(),
            options,
            operands,
        }
    }

    fn in_pack(text: &str) -> Self {
        Self::of(&text.split_whitespace().collect::<Vec<_>>())
    }

    /// Its options with clusters taken apart, each with all its spellings.
    fn spelled_options(&self, pack: &Pack) -> Vec<Vec<String>> {
        let spelled = |option: &str| {
            let name = option_name(option);
            let others = pack.spellings_of(&self.subcommands, name);
            let value = option.get(name.len()..).unwrap_or_default();
            let others = others
                .filter(|it| *it != name)
                .map(|it| [it, value].concat());
            [option.to_owned()].into_iter().chain(others).collect()
        };
        let options = self.options.iter().flat_map(|option| {
            if self.is_cluster(pack, option) {
                let letters = option.chars().skip(1);
                return letters.map(|it| spelled(&format!("-{it}"))).collect();
            }
            vec![option.split('|').flat_map(spelled).collect()]
        });
        options.collect()
    }

    /// Without a table, `-rf` is more likely two options, and `-delete` one.
    fn is_cluster(&self, pack: &Pack, option: &str) -> bool {
        option.chars().skip(1).all(|it| it.is_ascii_alphabetic())
            && pack.may_be_cluster(option)
            && !pack.has_option(&self.subcommands, option)
            && (option.len() <= 4 || !pack.name.is_empty())
    }
}

/// An option without its value, and without the marks that say that it takes one.
fn option_name(option: &str) -> &str {
    option.split(['=', '[']).next().unwrap_or_default()
}
