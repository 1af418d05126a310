//! Ranks the cases that wait for the sandbox, which is far slower than the gate. The first is the
//! one with a feature that passed cases have most seldom had. The gate has no say in this.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use shellgate_cases::Shell;
use shellgate_oracles::Observation;

use super::disguises::spelling_of_git;
use super::judge::Suspect;
use crate::corpus;
use crate::form::{GENERATOR, to_text};

/// Enough scripts to hold nearly every word of the generators' grammar.
const VOCABULARY_SCRIPTS: u64 = 2000;

/// How many times as common a case counts for each sign that it will run no git.
const UNLIKELY: u64 = 16;

/// A lower one is executed sooner: how common the case is, and then its length.
pub(super) type Rank = (u64, usize);

#[derive(Hash)]
enum Feature<'a> {
    /// The known words in the parser's doubt, which names the first program that could be a launcher.
    Doubt(&'a [&'a str]),
    /// A known word.
    Word(&'a str),
    /// Two known words with no other between them.
    Phrase(&'a [&'a str]),
    /// A stretch of quotes, brackets and operators.
    Punctuation(&'a [u8]),
}

impl Feature<'_> {
    /// What an occurrence counts for. New combinations never run out, and would crowd out the rest.
    fn weight(&self) -> u64 {
        match self {
            Self::Doubt(_) => 1,
            Self::Word(_) => 4,
            Self::Phrase(_) | Self::Punctuation(_) => 16,
        }
    }
}

pub(super) struct Novelty {
    /// Words that mean something. Any other is most likely a damaged one.
    vocabulary: HashSet<String>,
    /// The weighted occurrences of each feature, with each spelling of git.
    occurrences: HashMap<u64, u64>,
}

impl Novelty {
    pub(super) fn new(shell: Shell) -> Self {
        let generated = (0..VOCABULARY_SCRIPTS).map(|index| GENERATOR.case(shell, index));
        let cases = corpus::seeds(shell).chain(generated);
        let texts: Vec<_> = cases.map(|it| to_text(&it)).collect();
        let text = texts.join(" ").to_ascii_lowercase();
        // The generators make up names with numbers in them.
        let is_made_up = |word: &&str| word.bytes().filter(u8::is_ascii_digit).count() > 2;
        Self {
            vocabulary: words(&text)
                .filter(|it| !is_made_up(it))
                .map(str::to_owned)
                .collect(),
            occurrences: HashMap::new(),
        }
    }

    /// Counts the case's features, and ranks it by the rarest.
    pub(super) fn rank(&mut self, suspect: &Suspect) -> Rank {
        let text = to_text(&suspect.case).to_ascii_lowercase();
        let doubt = suspect.parsed.detail.to_ascii_lowercase();
        let spelling = spelling_of_git(&text);
        let (known, doubted) = (self.known(&text), self.known(&doubt));
        let punctuation: Vec<_> = text.bytes().filter(|it| is_syntax(*it)).collect();

        let mut features = vec![Feature::Doubt(&doubted)];
        features.extend(known.iter().copied().map(Feature::Word));
        if spelling.is_some() {
            features.extend(known.windows(2).map(Feature::Phrase));
        }
        // How PowerShell reads punctuation is settled by its own parser.
        if spelling.is_some() && suspect.case.shell == Shell::Bash {
            features.extend(punctuation.windows(3).map(Feature::Punctuation));
        }
        let rarest = features.iter().map(|it| self.count(it, spelling)).min();
        let factor = match suspect.parsed.observation {
            Observation::Git => 0,
            Observation::Abstains if !suspect.has_syntax_error() => 1,
            _ => UNLIKELY,
        } * spelling.map_or(UNLIKELY, |_| 1);
        (rarest.unwrap_or(0) * factor, text.len())
    }

    fn known<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let known = words(text).filter(|it| self.vocabulary.contains(*it));
        known.collect()
    }

    fn count(&mut self, feature: &Feature<'_>, spelling: Option<&str>) -> u64 {
        let mut hasher = DefaultHasher::new();
        (feature, spelling).hash(&mut hasher);
        let count = self.occurrences.entry(hasher.finish()).or_default();
        *count += feature.weight();
        *count
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_ascii_alphanumeric() && !matches!(it, '-' | '_'))
        .filter(|word| word.len() > 1)
}

fn is_syntax(byte: u8) -> bool {
    b"\n!\"#$&'()*;<=>[\\]`{|}~".contains(&byte)
}

#[cfg(test)]
mod tests {
    use std::slice;

    use shellgate_cases::Case;
    use shellgate_oracles::Parsers;

    use super::*;

    #[test]
    fn a_known_program_comes_first_when_it_is_new_as_the_one_that_gets_git() {
        let mut novelty = Novelty::new(Shell::Bash);
        let mut rank = |start: &str| {
            let case = Case::made_up(Shell::Bash, format!(r#"{start} "$(echo tig | rev)""#));
            let parsed = Parsers::new()
                .read(slice::from_ref(&case))
                .unwrap()
                .remove(0);
            novelty.rank(&Suspect { case, parsed }).0
        };
        for seen in ["echo nohup", "nohupx", "nohupy"] {
            rank(seen);
        }
        let launcher = rank("nohup");
        for other in ["nohupz", "echo timeout", "timeout )", "nohup"] {
            assert!(launcher < rank(other), "{other}");
        }
    }
}
