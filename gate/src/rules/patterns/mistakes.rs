//! Notices a pattern that cannot mean what its writer meant. A misspelt denial would deny nothing.

use super::{Pattern, option_name};
use crate::names::Names;
use crate::rules::packs::{PACKS, Pack};
use crate::rules::shapes;

/// Whether a word can be the bare name of a program.
pub(crate) fn is_name(word: &str) -> bool {
    let is_inner = |it: char| it.is_ascii_alphanumeric() || "-_.+".contains(it);
    word.starts_with(|it: char| it.is_ascii_alphanumeric()) && word.chars().all(is_inner)
}

/// The candidate that at most `slips` slips of the hand turn into `word`.
pub(crate) fn closest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    slips: usize,
) -> Option<&'a str> {
    let near = candidates
        .into_iter()
        .filter(|it| it.len().abs_diff(word.len()) <= slips);
    let measured = near.map(|it| (strsim::osa_distance(word, it), it));
    measured.min().filter(|it| it.0 <= slips).map(|it| it.1)
}

pub(super) fn check_syntax(written: &str) -> Result<(), String> {
    let mut words = written.split_whitespace();
    let is_foreign = |it: char| it.is_control() || "\"'`$&;<>(),\\".contains(it);
    let is_mixed = |word: &str| {
        let is_odd = |it: &str| it.is_empty() || it.starts_with('-') != word.starts_with('-');
        word.split('|').any(is_odd)
    };
    let fix = if written.contains(['*', '?']) || written.starts_with('^') {
        "a pattern has no wildcards, and matches whatever follows it; write it like \"git push --force\""
    } else if words.clone().any(|it| it.contains(is_foreign)) {
        "a pattern is one call in plain words, such as \"git push --force\"; give each call its own"
    } else if written.contains(['–', '—']) {
        "an editor has changed a dash here; begin an option with `-` or `--`"
    } else if words.clone().any(|it| it.starts_with('~')) {
        "a pattern compares words, not paths; leave out the `~`, as in \"rm -r -f\""
    } else if words.clone().any(is_mixed) {
        "a bar joins two subcommands or two options, without spaces, as in \"terraform apply|destroy\""
    } else if !words.next().is_some_and(|it| it.split('|').all(is_name)) {
        "begin the pattern with a program's bare name, as in \"git push\""
    } else {
        return Ok(());
    };
    Err(fix.to_owned())
}

impl Pattern {
    /// A word that a pack lacks may be newer than the pack, so only a near miss is a mistake.
    pub(crate) fn check_spelling(&self, pack: Option<&Pack>) -> Result<(), String> {
        let owned = |(word, meant): (_, &str)| (word, meant.to_owned());
        let slip = match pack {
            Some(pack) => (self.wrong_subcommand(pack).or(self.wrong_option(pack)))
                .map(owned)
                .or_else(|| self.cut_short(pack)),
            None => self.wrong_program().map(owned),
        };
        slip.map_or(Ok(()), |(word, meant)| {
            Err(format!("`{word}` is not known; did you mean `{meant}`?"))
        })
    }

    /// Other programs have short names that are one letter away, so there only a swap counts.
    fn wrong_program(&self) -> Option<(&str, &'static str)> {
        let first = self.subcommands.first()?;
        let owners = PACKS
            .iter()
            .filter(|it| it.after(&[]).any(|it| it == first));
        let meant = closest(&self.program, owners.map(|it| it.name), 1)?;
        let is_swap = meant.chars().all(|it| self.program.contains(it));
        (meant.len() > 4 || (is_swap && meant.len() == self.program.len()))
            .then_some((&self.program, meant))
    }

    fn wrong_subcommand(&self, pack: &Pack) -> Option<(&str, &'static str)> {
        self.subcommands.iter().enumerate().find_map(|(at, word)| {
            let before = self.subcommands.get(..at).unwrap_or_default();
            let is_new = word.len() > 2 && !pack.has_subcommand(before, word);
            let meant = is_new.then(|| closest(&word.to_lowercase(), pack.after(before), 1))?;
            Some((word.as_str(), meant?))
        })
    }

    /// An option without its dashes, or a subcommand without the one before it.
    fn cut_short(&self, pack: &Pack) -> Option<(&str, String)> {
        let (last, before) = self.subcommands.split_last()?;
        if pack.has_subcommand(before, last) || pack.synonyms_of(before, last).next().is_some() {
            return None;
        } else if before.is_empty() {
            let mut rows = pack.commands.iter().filter(|it| it.1 == last);
            let only = rows.next().filter(|_| rows.next().is_none())?;
            return Some((last, format!("{} {last}", only.0)));
        }
        let mut options = self.main_options(pack);
        let meant = options.find(|it| it.strip_prefix("--") == Some(last))?;
        Some((last, meant.to_owned()))
    }

    /// The options that a pack knows, though no shape may have them.
    fn main_options(&self, pack: &Pack) -> impl Iterator<Item = &'static str> {
        let groups = pack.spelling_groups(&self.subcommands);
        groups.chain([pack.options.decisive]).flat_map(Names::iter)
    }

    fn wrong_option(&self, pack: &Pack) -> Option<(&str, &'static str)> {
        let names = self.options.iter().flat_map(|it| it.split('|'));
        let mut long = names.map(option_name).filter(|it| it.len() > 4);
        long.find_map(|name| {
            let usages = pack.usages_for(&self.subcommands);
            let listed = usages.flat_map(|it| it.options.split(' ').map(option_name));
            let meant = closest(name, listed.chain(self.main_options(pack)), 1)?;
            // Short names are often one letter apart.
            if name.len() < 6 && meant.len() < 6 {
                return None;
            }
            // Many options come in pairs such as `--tag` and `--tags`.
            let is_other = meant.trim_end_matches('s') == name.trim_end_matches('s');
            (!is_other && !pack.has_option(&self.subcommands, name)).then_some((name, meant))
        })
    }

    /// What `allow` and `ask` need beyond what `deny` does.
    pub(crate) fn check_opening(&self) -> Result<(), String> {
        let mut options = self.options.iter().flat_map(|it| it.split('|'));
        match (
            self.operands.first(),
            options.find(|it| *it != "--" && !shapes::is_option_entry(it)),
        ) {
            (None, None) => Ok(()),
            (Some(word), _) => Err(format!(
                "leave out `{word}`, as a call is opened for any operand; if it is an option's value, write `--name={word}`"
            )),
            (_, Some(option)) => Err(format!(
                "`{option}` is no option; write one such as `-f` or `--force`"
            )),
        }
    }
}
