//! The programs that a policy speaks of: which names start one, and where a text mentions one.

use std::ops::Range;
use std::sync::OnceLock;

use super::packs::Pack;
use super::patterns::{Doubt, Form, Listing, Pattern};
use super::policy::Preset;
use crate::program_name::program_name;
use crate::text::{Hole, Text};

/// How many words after a name are read to see whether they spell a listed call.
const MAX_SPELLED_WORDS: usize = 24;

/// A word may hold a name many times, and would be read to its end from each.
const MAX_NAME_CHARS: usize = 96;

/// A program, with what the policy says of it.
#[derive(Clone, Debug)]
pub(crate) struct Guarded {
    /// ASCII, in the form of a [program name](program_name).
    pub(crate) name: String,
    /// An empty one if nothing is known of it.
    pub(crate) pack: &'static Pack,
    pub(crate) preset: Preset,
    /// The calls that are denied or asked about, the denied ones first.
    pub(super) listed: Vec<(Pattern, Listing)>,
    /// Most commands do not name the program, and are spared working these out.
    pub(super) forms: OnceLock<Vec<Form>>,
}

impl Guarded {
    /// Whether each call needs a shape. Otherwise only the listed ones are stopped.
    pub(crate) fn needs_shape(&self) -> bool {
        self.preset != Preset::Any
    }

    pub(crate) fn has_lists(&self) -> bool {
        !self.listed.is_empty()
    }

    /// Each way to make a listed call, the denied ones first.
    pub(crate) fn forms(&self) -> &[Form] {
        let forms = self
            .listed
            .iter()
            .flat_map(|it| it.0.forms(self.pack, it.1));
        self.forms.get_or_init(|| forms.collect())
    }

    pub(crate) fn is_main(&self) -> bool {
        self.pack.is_main
    }

    fn covers(&self, name: &str) -> bool {
        // `npx` takes a version after the name, and npm installs a script for PowerShell.
        let name = match name.split_once('@') {
            _ if self.is_main() => name,
            Some((package, _)) => package,
            None => name.strip_suffix(".ps1").unwrap_or(name),
        };
        // Whoever denies `pip install` means `pip3.12` too.
        let is_version = |rest: &str| rest.bytes().all(|it| it.is_ascii_digit() || it == b'.');
        let rest = name.strip_prefix(&self.name);
        rest.is_some_and(|it| it.is_empty() || (!self.needs_shape() && is_version(it)))
            || self.pack.covers(name)
    }

    /// Each place where the letters of one of its names stand, in any case, even inside a word.
    fn letters<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let names = [self.name.as_str()]
            .into_iter()
            .chain(self.pack.other_names.iter().map(|it| it as &str));
        names.flat_map(move |name| {
            let first = name.bytes().next().unwrap_or_default();
            let starts = memchr::memchr2_iter(first, first.to_ascii_uppercase(), text.as_bytes());
            let spells = move |at: &Range<usize>| {
                text.get(at.clone())
                    .is_some_and(|it| it.eq_ignore_ascii_case(name))
            };
            starts.map(move |at| at..at + name.len()).filter(spells)
        })
    }

    /// The listed call that `text` begins with, as shell text or as a list in code, and its length.
    fn spelled_call(&self, text: &str) -> Option<(&Form, usize)> {
        let is_end = |it: char| ";&|\n)`".contains(it);
        let is_gap =
            |it: char| it.is_whitespace() || Hole::is_marker(it) || "\"',[](\\".contains(it);
        let mut start = text.chars().take(MAX_NAME_CHARS);
        if text.len() > MAX_NAME_CHARS && !start.any(|it| is_gap(it) || is_end(it)) {
            return None;
        }
        let (mut words, mut rest) = (Vec::new(), text);
        while words.len() <= MAX_SPELLED_WORDS {
            let start = rest.trim_start_matches(|it| is_gap(it) && !is_end(it));
            let (word, after) = start.split_at(
                start
                    .find(|it| is_gap(it) || is_end(it))
                    .unwrap_or(start.len()),
            );
            if word.is_empty() {
                break;
            } else if words.is_empty() && !self.covers(&program_name(word)) {
                return None;
            }
            words.push(Text::new(word, 0));
            rest = after;
        }
        let (name, arguments) = words.split_first()?;
        let arguments = self
            .pack
            .with_helper(&program_name(name.as_str()), arguments);
        let mut forms = self.forms().iter();
        let form = forms.find(|it| it.matches(self.pack, &arguments, Doubt::Misses))?;
        Some((form, text.len() - rest.len()))
    }
}

/// The main pack's program, and those that a policy adds.
#[derive(Clone, Debug)]
pub(crate) struct Guard(pub(super) Vec<Guarded>);

impl Guard {
    pub(crate) fn programs(&self) -> impl Iterator<Item = &Guarded> {
        self.0.iter()
    }

    /// The names of the programs whose every call needs a shape.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let guarded = self.programs().filter(|it| it.needs_shape());
        guarded.map(|it| it.name.as_str())
    }

    /// The program with this name.
    pub(crate) fn find(&self, name: &str) -> Option<&Guarded> {
        let exact = self.programs().find(|it| it.name == name);
        exact.or_else(|| self.programs().find(|it| it.covers(name)))
    }

    pub(crate) fn covers(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// The program that a mention or a covered name stands for.
    pub(crate) fn name_for<'a>(&'a self, mention: &'a str) -> &'a str {
        let mut words =
            mention.split(|it: char| !it.is_ascii_alphanumeric() && !"-_.+".contains(it));
        let first = program_name(words.next().unwrap_or_default());
        self.find(&first).map_or(mention, |it| &it.name)
    }

    /// Each place where the letters of any program's name stand.
    pub(crate) fn letters<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.programs().flat_map(|it| it.letters(text))
    }

    /// Those of the programs whose every call needs a shape.
    pub(crate) fn named<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let guarded = self.programs().filter(|it| it.needs_shape());
        guarded.flat_map(|it| it.letters(text))
    }

    /// Each place where a listed call of one of the others is spelled.
    pub(crate) fn spelled<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let listed = self
            .programs()
            .filter(|it| !it.needs_shape() && it.has_lists());
        listed.flat_map(move |program| {
            program.letters(text).filter_map(move |at| {
                // After an escape such as `\n`, a word begins although a letter stands before it.
                let before = text
                    .get(..at.start)?
                    .strip_suffix(|it: char| it.is_ascii_alphanumeric());
                if before.is_some_and(|it| !it.ends_with(['\\', '`', '-'])) {
                    return None;
                }
                let length = program.spelled_call(text.get(at.start..)?)?.1;
                Some(at.start..at.start + length)
            })
        })
    }

    /// Both kinds of mention.
    pub(crate) fn mentions<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.named(text).chain(self.spelled(text))
    }

    /// Whether a mention spells no more than a call that the user is asked about.
    pub(crate) fn only_asks(&self, mention: &str) -> bool {
        let program = self
            .find(self.name_for(mention))
            .filter(|it| !it.needs_shape());
        let call = program.and_then(|it| it.spelled_call(mention));
        call.is_some_and(|(form, _)| form.listing == Listing::Ask)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::Policy;

    fn guard() -> Guard {
        let text = "guard = ['gh']\ncommands.deny = ['npm publish']";
        let files = BTreeMap::from([("p".to_owned(), text.to_owned())]);
        Policy::load(Some("p"), &files).unwrap().guard
    }

    #[test]
    fn of_longer_names_only_gits_own_helpers_are_guarded() {
        let covers = |name| guard().covers(name);
        assert!(
            ["git", "gitk", "git-upload-pack", "git-add", "gh"]
                .into_iter()
                .all(covers)
        );
        assert!(
            !["git-lfs", "git-", "github", "legit", "gh-add"]
                .into_iter()
                .any(covers)
        );
    }

    #[test]
    fn mentions_are_found_in_any_case_and_place() {
        assert_eq!(
            guard()
                .mentions("GitgIT é digit gi hiGh")
                .collect::<Vec<_>>(),
            [0..3, 3..6, 12..15, 21..23]
        );
    }

    #[test]
    fn a_listed_program_is_mentioned_only_with_its_call() {
        let text = "npm test; pnpm publish; ['npm', 'publish'] ; npm\npublish";
        let spelled: Vec<_> = guard().mentions(text).map(|at| text.get(at)).collect();
        assert_eq!(spelled, [Some("npm', 'publish")]);
    }
}
