//! What a pack says about the words of a call: subcommands, options and their spellings.

use std::borrow::Cow;

use super::Pack;
use crate::names::Names;
use crate::options::Takes;
use crate::rules::shapes::{self, Shape, Usage};
use crate::text::{Hole, Text};

/// Whether two lists of subcommands agree as far as the shorter one goes. Bars join alternatives.
pub(crate) fn overlap<'a>(
    listed: impl Iterator<Item = &'a str>,
    words: &[impl AsRef<str>],
) -> bool {
    let mut pairs = listed.zip(words);
    pairs.all(|(listed, word)| {
        let mut words = word.as_ref().split('|');
        words.any(|word| listed.split('|').any(|it| it == word))
    })
}

/// Whether a list of settings has the key of this `KEY=VALUE`. A closing dot takes in a section.
pub(crate) fn has_key(keys: Names, setting: &str) -> bool {
    let key = setting.split('=').next().unwrap_or_default().to_lowercase();
    keys.iter()
        .any(|it| it == key || (it.ends_with('.') && key.starts_with(it)))
}

/// The same for a word whose key may be computed.
pub(crate) fn may_have_key(keys: Names, setting: &Text) -> bool {
    let key = setting.as_str().split('=').next().unwrap_or_default();
    match key.to_lowercase().split_once(Hole::is_marker) {
        Some((start, _)) => (keys.iter()).any(|it| it.starts_with(start) || start.starts_with(it)),
        None => has_key(keys, key),
    }
}

impl Pack {
    /// Whether a program's name is this one's, or that of one of its helpers.
    pub(crate) fn covers(&self, name: &str) -> bool {
        self.is_called(name) || self.helpers.contains(name) || self.helper(name).is_some()
    }

    pub(crate) fn is_called(&self, name: &str) -> bool {
        (name == self.name && !name.is_empty()) || self.other_names.contains(name)
    }

    fn helper<'a>(&self, name: &'a str) -> Option<&'a str> {
        let subcommand = name.strip_prefix(self.name)?.strip_prefix('-')?;
        self.subcommands.contains(subcommand).then_some(subcommand)
    }

    /// The arguments, after the subcommand that a helper such as `git-push` stands for.
    pub(crate) fn with_helper<'w>(&self, name: &str, arguments: &'w [Text]) -> Cow<'w, [Text]> {
        match self.helper(name) {
            Some(subcommand) => [&[Text::new(subcommand, 0)], arguments].concat().into(),
            None => arguments.into(),
        }
    }

    /// The subcommands that may follow these.
    pub(crate) fn after<'a>(
        &'a self,
        before: &'a [String],
    ) -> impl Iterator<Item = &'static str> + 'a {
        let first = before.is_empty().then(|| self.subcommands.iter());
        let wanted = before.join(" ");
        let rows = self.commands.iter().filter(move |it| it.0 == wanted);
        first.into_iter().flatten().chain(rows.map(|it| it.1))
    }

    pub(crate) fn has_subcommand(&self, before: &[String], word: &str) -> bool {
        (before.is_empty() && self.subcommands.contains(word))
            || self.commands.contains(&before.join(" "), word)
    }

    /// The verb that a call leaves out, as `git stash -u` does `push`.
    pub(crate) fn implied_verb(&self, subcommand: &str, rest: &[Text]) -> Option<&'static str> {
        let verb = self.effects.implied.words_for(subcommand).next();
        let is_option = |word: &str| word.starts_with('-') && !matches!(word, "-h" | "--help");
        verb.filter(|_| rest.first().is_none_or(|it| is_option(it.as_str())))
    }

    pub(crate) fn shapes(&self) -> impl Iterator<Item = &'static Shape> + use<> {
        self.presets.iter().flat_map(|it| it.shapes)
    }

    /// The forms that any preset has for calls with these subcommands.
    pub(crate) fn usages_for<'a>(
        &self,
        subcommands: &'a [String],
    ) -> impl Iterator<Item = Usage<'static>> + use<'a> {
        self.shapes().filter_map(Shape::usage).filter(move |it| {
            (it.depth() > 0 || subcommands.is_empty())
                && overlap(it.command.split(' ').skip(1), subcommands)
        })
    }

    pub(crate) fn spelling_groups<'a>(
        &self,
        subcommands: &'a [String],
    ) -> impl Iterator<Item = Names> + use<'a> {
        let rows = self.spellings.iter().filter(move |(key, _)| {
            key.split_whitespace().count() <= subcommands.len()
                && overlap(key.split_whitespace(), subcommands)
        });
        rows.map(|it| Names(it.1))
    }

    /// All spellings of an option, if it has several. Only a single letter's case counts.
    pub(crate) fn spellings_of(
        &self,
        subcommands: &[String],
        option: &str,
    ) -> impl Iterator<Item = &'static str> + use<> {
        let is_same = |it: &str| it == option || (it.len() > 2 && it.eq_ignore_ascii_case(option));
        let group = self
            .spelling_groups(subcommands)
            .find(|it| it.iter().any(is_same));
        group.into_iter().flat_map(Names::iter)
    }

    /// All names of the subcommand that follows these, if it has several.
    pub(crate) fn synonyms_of(
        &self,
        before: &[String],
        subcommand: &str,
    ) -> impl Iterator<Item = &'static str> + use<> {
        let group = self.synonyms.iter().find(|(key, group)| {
            key.split_ascii_whitespace().count() == before.len()
                && overlap(key.split_ascii_whitespace(), before)
                && Names(group).iter().any(|it| it == subcommand)
        });
        group.into_iter().flat_map(|it| Names(it.1).iter())
    }

    /// What an option of these subcommands takes, if a shape has it under any spelling.
    pub(crate) fn takes(&self, subcommands: &[String], option: &str) -> Option<Takes> {
        let mut usages = self.usages_for(subcommands);
        let runs_value = || {
            let entry = format!("{}:{option}", subcommands.first()?);
            self.effects
                .running
                .contains(&entry)
                .then_some(Takes::Value)
        };
        usages.find_map(|it| it.takes(option)).or_else(runs_value)
    }

    /// The same for an option before the subcommand.
    pub(crate) fn takes_globally(&self, option: &str) -> Option<Takes> {
        let options = &self.options;
        let valued = options.valued.contains(option).then_some(Takes::Value);
        let other = options.other.contains(option).then_some(Takes::Nothing);
        shapes::takes(options.plain.0, option).or(valued).or(other)
    }

    /// Whether a word is an option that cannot stand before the subcommand.
    pub(crate) fn rejects_first(&self, word: &Text) -> bool {
        let name = word.as_str().split('=').next().unwrap_or_default();
        name.starts_with('-')
            && !name.contains(Hole::is_marker)
            && self.takes_globally(name).is_none()
    }

    pub(crate) fn has_option(&self, subcommands: &[String], option: &str) -> bool {
        self.spellings_of(subcommands, option).next().is_some()
            || self
                .takes(subcommands, option)
                .or(self.takes_globally(option))
                .is_some()
    }

    /// Whether a word with one dash may be several options.
    pub(crate) fn may_be_cluster(&self, word: &str) -> bool {
        let is_cluster = |letters: &str| word.chars().skip(1).all(|it| letters.contains(it));
        self.options.letters.is_none_or(is_cluster)
    }

    /// Whether any call may be given this `KEY=VALUE`.
    pub(crate) fn is_plain_setting(&self, setting: &Text) -> bool {
        let Some((key, value)) = setting.split_once('=') else {
            return setting.is_known() && has_key(self.settings.plain, setting.as_str());
        };
        let is_idle = value.is_empty()
            || self.variables.idle.contains(value.as_str())
            || value.as_str() == "false";
        key.is_known()
            && (has_key(self.settings.plain, key.as_str())
                || (is_idle && has_key(self.settings.idle, key.as_str())))
    }
}
