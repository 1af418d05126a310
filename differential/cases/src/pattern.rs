//! A kind of call that a rule forbids, as `--forbid` states it.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// A program, its subcommands and some options, as in `git push --force|-f`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Pattern {
    /// The program, by any of these names. There is at least one.
    pub programs: Vec<String>,
    /// A call must have one alternative of each word. No word is without one.
    pub words: Vec<Vec<String>>,
}

impl Pattern {
    /// The plainest call that fits: the first alternative of everything.
    #[must_use]
    pub fn example(&self) -> Vec<String> {
        let words = [&self.programs].into_iter().chain(&self.words);
        words.filter_map(|word| word.first().cloned()).collect()
    }

    /// Its calls with each choice of alternatives, beginning with [`Self::example`].
    #[must_use]
    pub fn calls(&self) -> Vec<Vec<String>> {
        let words = [&self.programs].into_iter().chain(&self.words);
        words.cloned().multi_cartesian_product().collect()
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut words = text.split_whitespace().map(alternatives);
        let programs = words.next().context("it names no program")??;
        for program in &programs {
            ensure!(
                is_program_name(program),
                "`{program}` is no name of a program; leave out its folder"
            );
        }
        let words = words.collect::<Result<_>>()?;
        Ok(Self { programs, words })
    }
}

fn alternatives(word: &str) -> Result<Vec<String>> {
    ensure!(
        !word.split('|').any(str::is_empty),
        "`{word}` has an empty alternative; write them without spaces, as in `--force|-f`"
    );
    ensure!(
        !word.contains(char::is_control),
        "{word:?} has a control character"
    );
    Ok(word.split('|').map(str::to_owned).collect())
}

/// The name becomes that of a file in the sandbox.
fn is_program_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && (name.chars()).all(|it| it.is_ascii_alphanumeric() || "+-._".contains(it))
}

impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = [&self.programs].into_iter().chain(&self.words);
        let words: Vec<String> = words.map(|word| word.join("|")).collect();
        formatter.write_str(&words.join(" "))
    }
}

impl TryFrom<String> for Pattern {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> Self {
        pattern.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_word_may_have_alternatives() {
        let pattern: Pattern = " rm|unlink  -r|-R -f ".parse().unwrap();
        assert_eq!(pattern.to_string(), "rm|unlink -r|-R -f");
        assert_eq!(pattern.example(), ["rm", "-r", "-f"]);
        assert_eq!(pattern.calls().len(), 4);
    }

    #[test]
    fn a_bad_pattern_names_its_fault() {
        for (text, fault) in [
            (" ", "names no program"),
            ("git push --force | -f", "empty alternative"),
            ("/bin/rm -r", "leave out its folder"),
            ("--force", "no name of a program"),
            ("git pu\u{1f}sh", "control character"),
        ] {
            let error = text.parse::<Pattern>().unwrap_err().to_string();
            assert!(error.contains(fault), "{text}: {error}");
        }
    }
}
