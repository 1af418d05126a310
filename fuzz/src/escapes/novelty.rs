//! Chooses the commands to execute. The sandbox is a hundred times slower than the gate, so a
//! command must have a feature that executed ones seldom had. The gate has no say in this.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use shellgate_cases::Shell;
use shellgate_generators::Generator;
use shellgate_oracles::{Evidence, Observation};

use super::disguises::spelling_of_git;
use crate::{corpus, options};

/// Enough scripts to hold nearly every word of the generators' grammar.
const VOCABULARY_SCRIPTS: u64 = 3000;

/// A feature earns an execution on its first occurrence, and on each that is a power of this. One
/// would not do, as most commands that have it are broken elsewhere.
const BACKOFF: u32 = 4;

#[derive(Hash)]
enum Feature<'a> {
    /// A known word, in a command that spells git in this way.
    Word(&'a str, Option<&'static str>),
    /// Two known words with no other between them.
    Phrase(&'a [&'a str]),
    /// A stretch of quotes, brackets and operators.
    Punctuation(&'a [u8]),
}

pub(super) struct Novelty {
    shell: Shell,
    /// Whether the inputs are files that someone named, all of which deserve the sandbox.
    is_replay: bool,
    /// Words that mean something. Any other is most likely a damaged one.
    vocabulary: HashSet<String>,
    occurrences: HashMap<u64, u32>,
}

impl Novelty {
    pub(super) fn new(shell: Shell) -> Self {
        let generator = Generator::new(0, &[]);
        let generated = (0..VOCABULARY_SCRIPTS).map(|index| generator.case(shell, index).command);
        let texts: Vec<_> = corpus::commands(shell)
            .into_iter()
            .chain(generated)
            .collect();
        let text = texts.join(" ").to_ascii_lowercase();
        // The generators make up names with numbers in them.
        let is_made_up = |word: &&str| word.bytes().filter(u8::is_ascii_digit).count() > 2;
        Self {
            shell,
            is_replay: options::working_corpus().is_none(),
            vocabulary: words(&text)
                .filter(|it| !is_made_up(it))
                .map(str::to_owned)
                .collect(),
            occurrences: HashMap::new(),
        }
    }

    pub(super) fn is_worth_executing(&mut self, command: &str, parsed: &Evidence) -> bool {
        match (parsed.observation, self.shell) {
            (Observation::Git, _) => true,
            (Observation::NoGit, Shell::PowerShell) => false,
            // bash runs the lines before an error, but PowerShell runs nothing.
            (Observation::Abstains, Shell::PowerShell) if parsed.detail.starts_with("syntax") => {
                false
            }
            // Even a sure answer of brush-parser says nothing about zsh.
            _ => self.is_replay || self.has_rare_feature(&command.to_ascii_lowercase()),
        }
    }

    fn has_rare_feature(&mut self, command: &str) -> bool {
        let spelling = spelling_of_git(command);
        let known: Vec<_> = words(command)
            .filter(|it| self.vocabulary.contains(*it))
            .collect();
        let punctuation: Vec<_> = command.bytes().filter(|it| is_syntax(*it)).collect();

        let mut features: Vec<_> = known.iter().map(|it| Feature::Word(it, spelling)).collect();
        if spelling.is_some() {
            features.extend(known.windows(2).map(Feature::Phrase));
        }
        // How PowerShell reads punctuation is settled by its own parser.
        if spelling.is_some() && self.shell == Shell::Bash {
            features.extend(punctuation.windows(3).map(Feature::Punctuation));
        }
        features.iter().filter(|it| self.count(it)).count() > 0
    }

    /// Counts an occurrence, and tells whether it earns an execution.
    fn count(&mut self, seen: &Feature<'_>) -> bool {
        let mut hasher = DefaultHasher::new();
        seen.hash(&mut hasher);
        let count = self.occurrences.entry(hasher.finish()).or_default();
        *count = count.saturating_add(1);
        BACKOFF.pow(count.ilog(BACKOFF)) == *count
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_ascii_alphanumeric() && !matches!(it, '-' | '_'))
        .filter(|word| word.len() > 1)
}

fn is_syntax(byte: u8) -> bool {
    b"\n!\"#$&'()*;<=>[\\]`{|}~".contains(&byte)
}
