//! Programs that make a guarded program's calls for their user. A pack lists them, and each counts
//! as the calls that it stands for.

use super::packs::{PACKS, Pack};
use crate::names::Names;
use crate::options;
use crate::text::{Hole, Text};

/// The id of the grant for a front end whose calls the policy permits.
pub(crate) const GRANT: &str = "front-end";

/// Stands for any name in a call that a front end makes.
pub(crate) const ANY_NAME: &str = "_";

pub(crate) struct FrontEnd {
    pub(crate) names: Names,
    /// The options that take the next word.
    pub(crate) valued: Names,
    /// Every form that fits adds its calls.
    pub(crate) forms: &'static [Form],
    /// Whether a subcommand that no form has is the guarded program's own.
    pub(crate) passes_on: bool,
}

pub(crate) struct Form {
    /// Its subcommands. Bars join the alternatives for one.
    pub(crate) words: Names,
    /// Whether operands must follow them, or must not.
    pub(crate) has_operands: Option<bool>,
    /// Options of which one must be given, and of which none may be.
    pub(crate) with: Names,
    pub(crate) unless: Names,
    /// The guarded program's arguments, with `;` between calls and `_` for any name.
    pub(crate) calls: &'static str,
}

/// The front end with this name, which may have a version as in `npx lerna@8`.
pub(crate) fn named(name: &str) -> Option<(&'static Pack, &'static FrontEnd)> {
    let name = name.split('@').next().unwrap_or_default();
    let pack = PACKS.iter().find(|it| it.front_end_names.contains(name))?;
    let front_end = pack.front_ends.iter().find(|it| it.names.contains(name))?;
    Some((pack, front_end))
}

/// A call's arguments, sorted.
#[derive(Default)]
struct Given<'w> {
    /// Each with whether it may be the value of an unknown option instead.
    operands: Vec<(&'w Text, bool)>,
    /// Each name without `no-`, and whether it is switched on.
    options: Vec<(String, bool)>,
    /// Whether a word that the command computes could be any option.
    is_open: bool,
}

fn as_switch(option: &str) -> (String, bool) {
    match option.strip_prefix("--no-") {
        Some(name) => (format!("--{name}"), false),
        None => (option.to_owned(), true),
    }
}

impl<'w> Given<'w> {
    fn new(mut rest: &'w [Text], valued: Names) -> Self {
        let (mut given, mut may_be_value) = (Self::default(), false);
        while let Some(word) = rest.split_off_first() {
            let follows_option = std::mem::take(&mut may_be_value);
            match (word.as_str(), given.options.last_mut()) {
                ("--", _) => given
                    .operands
                    .extend(std::mem::take(&mut rest).iter().map(|it| (it, false))),
                ("true", Some(_)) if follows_option => {}
                ("false", Some((_, is_on))) if follows_option => *is_on = !*is_on,
                (text, _) if text.starts_with('-') => {
                    options::read_any(word, &mut rest, valued, |option| {
                        let (name, is_on) = as_switch(option.name);
                        given.is_open |= name.contains(Hole::is_marker);
                        may_be_value = option.takes.is_none() && option.attached.is_none();
                        let is_off = option.attached.is_some_and(|it| it.as_str() == "false");
                        given.options.push((name, is_on != is_off));
                    });
                }
                _ => {
                    given.is_open |= word.has_unknown_start();
                    given.operands.push((word, follows_option));
                }
            }
        }
        given
    }

    /// Of an option that is given twice, the last counts.
    fn has(&self, options: Names) -> bool {
        options.iter().map(as_switch).any(|(name, is_on)| {
            let last = self.options.iter().rfind(|it| it.0 == name);
            last.is_some_and(|it| it.1 == is_on)
        })
    }

    /// How many operands follow the subcommands, if the call has them.
    fn after(&self, words: Names, skips_values: bool) -> Option<usize> {
        let mut operands = self.operands.iter();
        for word in words.iter() {
            let fits = |operand: &Text| word.split('|').any(|it| it == operand.as_str());
            let next =
                operands.find(|(it, may_be_value)| fits(it) || !(*may_be_value && skips_values));
            next.filter(|it| fits(it.0))?;
        }
        Some(operands.len())
    }
}

impl FrontEnd {
    /// The arguments of each call that it makes. Unless `is_certain`, the name may mean another
    /// program, and only a subcommand of this one's is evidence.
    pub(crate) fn calls(
        &self,
        pack: &Pack,
        arguments: &[Text],
        is_certain: bool,
    ) -> Vec<Vec<Text>> {
        let given = Given::new(arguments, self.valued);
        let asks_for_help = match arguments {
            [.., before, _] if before.as_str().starts_with('-') => false,
            _ => arguments
                .last()
                .is_some_and(|it| Names("-h --help").contains(it.as_str())),
        };
        if asks_for_help {
            return Vec::new();
        }
        let forms = self.forms.iter().filter(|form| {
            let count = given.after(form.words, true);
            count.is_some_and(|count| form.has_operands.is_none_or(|it| it == (count > 0)))
                && (is_certain || !form.words.0.is_empty())
                && !given.has(form.unless)
        });
        let is_given = |form: &&Form| form.with.0.is_empty() || given.has(form.with);
        // A computed word may add to what a call does. It does not make a front end of a harmless one.
        let may_have_any = given.is_open
            && forms
                .clone()
                .filter(is_given)
                .any(|it| !it.calls.is_empty());
        let lines = forms
            .filter(|it| may_have_any || is_given(it))
            .map(|it| it.calls);

        let is_listed =
            |form: &Form| !form.words.0.is_empty() && given.after(form.words, false).is_some();
        let is_own =
            |(first, _): &(&Text, bool)| is_certain || pack.subcommands.contains(first.as_str());
        let passes_on = self.passes_on
            && given.operands.first().is_some_and(is_own)
            && !self.forms.iter().any(is_listed);

        let calls = lines
            .flat_map(|it| it.split(';'))
            .filter(|it| !it.is_empty());
        let words = |call: &str| call.split_whitespace().map(|it| Text::new(it, 0)).collect();
        calls
            .map(words)
            .chain(passes_on.then(|| arguments.to_vec()))
            .collect()
    }
}
