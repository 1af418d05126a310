//! A call's arguments, sorted as far as the program's table allows. What it leaves open is read
//! both ways, since here a doubt must find a pattern and not miss it.

use std::convert::Infallible;

use crate::options::{self, Takes};
use crate::rules::packs::Pack;
use crate::text::{Hole, Text};

/// What a word that is not known counts as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Doubt {
    /// Any subcommand.
    Matches,
    /// None, as in a file or a mention, where only evidence counts.
    Misses,
}

#[derive(Default)]
pub(crate) struct Given {
    /// Each with whether it may be an option's value instead.
    pub(crate) operands: Vec<(Text, bool)>,
    pub(crate) options: Vec<(String, Option<Text>)>,
}

impl Given {
    /// `subcommands` are those of the call that is looked for, and say which options take a value.
    pub(crate) fn new(pack: &Pack, subcommands: &[String], mut rest: &[Text]) -> Self {
        let (mut given, mut may_be_value) = (Self::default(), false);
        while let Some(word) = rest.split_off_first() {
            let follows_option = std::mem::take(&mut may_be_value);
            if word.as_str() == "--" {
                given.options.push(("--".to_owned(), None));
                let operands = std::mem::take(&mut rest).iter();
                given
                    .operands
                    .extend(operands.map(|it| (it.clone(), false)));
            } else if word.as_str().starts_with('-') && word.len() > 1 {
                may_be_value = given.add_option(pack, subcommands, word, &mut rest);
            } else {
                // `+nightly` is an option to cargo, `ENV=prod` to make, and npm's switches take a state.
                let text = word.as_str();
                let may_be_option = text.starts_with(|it| Hole::is_marker(it) || it == '+')
                    || text.contains('=')
                    || (!given.options.is_empty() && matches!(text, "true" | "false"));
                let is_first = given.operands.iter().all(|it| it.1);
                given
                    .operands
                    .push((word.clone(), follows_option || may_be_option));
                let verb = pack.implied_verb(text, rest).filter(|_| is_first);
                let verb = verb.map(|it| (Text::new(it, word.origin(0)), follows_option));
                given.operands.extend(verb);
            }
        }
        given
    }

    /// Returns whether the next word may be its value.
    fn add_option(
        &mut self,
        pack: &Pack,
        subcommands: &[String],
        word: &Text,
        rest: &mut &[Text],
    ) -> bool {
        let is_early = self.operands.iter().all(|it| it.1);
        let takes = |name: &str| {
            let global = pack
                .takes_globally(name)
                .filter(|_| is_early || pack.options.float);
            global.or_else(|| pack.takes(subcommands, name).filter(|_| !is_early))
        };
        let (name, value) = word
            .split_once('=')
            .map_or((word.clone(), None), |it| (it.0, Some(it.1)));
        // PowerShell puts a colon before a value.
        let name = name.as_str().trim_end_matches(':');
        let mut is_open = value.is_none();
        if name.len() > 2 && !name.starts_with("--") && takes(name).is_none() {
            self.options.push((name.to_owned(), value));
            // As in `-XPOST`, the first letter may take the rest.
            let letter = name.get(..2).filter(|it| takes(it).is_none());
            let letter = letter.filter(|it| pack.may_be_cluster(it) && pack.name.is_empty());
            self.options
                .extend(letter.map(|it| (it.to_owned(), Some(word.tail(2)))));
            if !pack.may_be_cluster(name) {
                return is_open;
            }
        }
        let Ok(()) = options::read::<Infallible>(word, rest, takes, |option| {
            is_open = option.takes.is_none() && option.attached.is_none();
            let (name, is_valued) = (option.name.to_owned(), option.takes == Some(Takes::Value));
            let value = option.value();
            // The rest of a value that the command cuts into words may be anything.
            let cut = value
                .iter()
                .filter(|it| is_valued && it.may_split() && it.is_computed());
            self.operands
                .extend(cut.map(|it| (Text::hole(Hole::Words, it.origin(0)), true)));
            self.options.push((name, value));
            Ok(())
        });
        is_open
    }

    /// Every operand and every value.
    pub(super) fn words(&self) -> impl Iterator<Item = &Text> {
        let values = self.options.iter().filter_map(|it| it.1.as_ref());
        self.operands.iter().map(|it| &it.0).chain(values)
    }
}
