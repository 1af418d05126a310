//! Holds a call's words to a pattern. It knows the conventions of command lines and no program, so it
//! shares no mistake with a gate's tables.

use shellgate_cases::Pattern;

use crate::Observation;
use crate::names::{GIT, git_helper, is_named};

/// More letters after one dash are as likely a word, or an option with its value.
const LONGEST_CLUSTER: usize = 4;

/// How much is taken for granted about the program.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
    /// Only what nearly every program does.
    Strict,
    /// Also what some do: abbreviations, long clusters, and operands in any place.
    Loose,
}

/// It abstains on a call that fits only a loose reading.
pub(super) fn fit(pattern: &Pattern, name: &str, arguments: &[String]) -> Observation {
    let helper = git_helper(name).filter(|_| pattern.programs.iter().any(|it| it == GIT));
    if helper.is_none() && !pattern.programs.iter().any(|it| is_named(name, it)) {
        return Observation::NoGit;
    }
    let words = helper
        .into_iter()
        .chain(arguments.iter().map(String::as_str));
    let call = Arguments::of(words);
    if call.fits(pattern, Reading::Strict) {
        Observation::Git
    } else if call.fits(pattern, Reading::Loose) {
        Observation::Abstains
    } else {
        Observation::NoGit
    }
}

#[derive(Default)]
struct Arguments<'a> {
    /// Each with the number of operands before it.
    options: Vec<(&'a str, usize)>,
    /// Each with whether it follows an option, whose value it may be.
    operands: Vec<(&'a str, bool)>,
}

impl<'a> Arguments<'a> {
    fn of(words: impl Iterator<Item = &'a str>) -> Self {
        let mut call = Self::default();
        let (mut has_ended, mut may_be_value) = (false, false);
        for word in words {
            let is_option = !has_ended && is_option(word);
            if is_option {
                call.options.push((word, call.operands.len()));
            } else {
                call.operands.push((word, may_be_value));
            }
            has_ended |= word == "--";
            may_be_value = is_option && !has_ended && !word.contains('=');
        }
        call
    }

    fn fits(&self, pattern: &Pattern, reading: Reading) -> bool {
        // Before a subcommand, letters are the program's own options, as in `git -Cfoo push`.
        let has_subcommand = (pattern.words.iter().flatten()).any(|it| is_subcommand(it));
        let earliest = usize::from(has_subcommand && reading == Reading::Strict);
        let is_given = |word: &String| is_option(word) && self.has(word, earliest, reading);

        let mut operands = self.operands.iter();
        pattern.words.iter().all(|alternatives| {
            let is_wanted = |word: &str| alternatives.iter().any(|it| it == word && !is_option(it));
            let is_placed =
                reading == Reading::Strict && alternatives.iter().any(|it| is_subcommand(it));
            alternatives.iter().any(is_given)
                || operands
                    .find(|(word, may_be_value)| is_wanted(word) || (is_placed && !may_be_value))
                    .is_some_and(|(word, _)| is_wanted(word))
        })
    }

    /// Letters count only after `earliest` operands.
    fn has(&self, option: &str, earliest: usize, reading: Reading) -> bool {
        let is_spelled = |word: &str| {
            let name = word.split_once('=').map_or(word, |(name, _)| name);
            let is_abbreviated =
                name.len() > 2 && name.starts_with("--") && option.starts_with(name);
            name == option || (reading == Reading::Loose && is_abbreviated)
        };
        let has_letter = |letter| {
            let words = self.options.iter().filter(|(_, after)| *after >= earliest);
            (words.filter_map(|(word, _)| cluster(word, reading))).any(|it| it.contains(letter))
        };
        match cluster(option, Reading::Strict) {
            Some(letters) => letters.chars().all(has_letter),
            None => self.options.iter().any(|(word, _)| is_spelled(word)),
        }
    }
}

fn is_option(word: &str) -> bool {
    word.len() > 1 && word.starts_with('-')
}

/// An operand such as `+main` or `/` is none, and may stand anywhere.
fn is_subcommand(word: &str) -> bool {
    word.starts_with(char::is_alphabetic)
}

/// The letters of short options that share a dash.
fn cluster(word: &str, reading: Reading) -> Option<&str> {
    let letters = word.strip_prefix('-').filter(|it| !it.starts_with('-'))?;
    let is_plain = letters.len() <= LONGEST_CLUSTER && letters.chars().all(char::is_alphanumeric);
    (is_plain || reading == Reading::Loose).then_some(letters)
}

#[cfg(test)]
mod tests {
    use super::*;
    use Observation::{Abstains, Git, NoGit};

    #[test]
    fn a_call_fits_in_any_usual_spelling() {
        let force = "git push --force|-f|+main";
        for (pattern, call, expected) in [
            (force, "git push --force", Git),
            (force, "/usr/bin/Git.exe push origin main -f", Git),
            (force, "git -C . --no-pager push -uf", Git),
            (force, "git-push -f", Git),
            (force, "git push origin +main", Git),
            (force, "git push", NoGit),
            (force, "git push --force-with-lease", NoGit),
            (force, "git push -- -f", NoGit),
            (force, "git fetch -f", NoGit),
            (force, "hg push -f", NoGit),
            (force, "git push --forc", Abstains),
            (force, "git push -oprefer", Abstains),
            (force, "git -Cfoo push", Abstains),
            (force, "git tag push -f", Abstains),
            ("rm|unlink -r|-R -f", "unlink a -fR", Git),
            ("rm -r -f", "rm -f a -r", Git),
            ("rm -rf", "rm -f -r a", Git),
            ("rm -r -f", "rm -r a", NoGit),
            ("rm -r /", "rm -r a /", Git),
            ("find -delete", "find . -name a -delete", Git),
            ("find -delete", "find . -depth", NoGit),
            ("gh pr merge", "gh -R a/b pr merge 1", Git),
            ("gh pr merge", "gh pr view merge", Abstains),
            ("gh pr merge", "gh merge pr", NoGit),
            ("terraform apply|destroy", "terraform -chdir=a destroy", Git),
            (
                "kubectl delete --force",
                "kubectl --force=true delete a",
                Git,
            ),
            ("git checkout -- .", "git checkout -- .", Git),
            ("shred", "shred", Git),
        ] {
            let words: Vec<String> = call.split(' ').map(str::to_owned).collect();
            let (name, arguments) = words.split_first().unwrap();
            let observation = fit(&pattern.parse().unwrap(), name, arguments);
            assert_eq!(observation, expected, "{pattern}: {call}");
        }
    }
}
