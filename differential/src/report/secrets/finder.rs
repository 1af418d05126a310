//! Finds the secrets in a text: tokens by their issuer's format, values by the shell text around
//! them, and words that look random.

use anyhow::Result;
use itertools::Itertools;
use leakguard::{Kind, Redactor};
use regex_lite::Regex;

/// What leakguard knows, without personal data such as addresses.
const KINDS: [Kind; 11] = [
    Kind::AwsAccessKey,
    Kind::AzureConnectionString,
    Kind::DiscordToken,
    Kind::GitHubToken,
    Kind::GoogleApiKey,
    Kind::Jwt,
    Kind::OpenAiKey,
    Kind::PrivateKey,
    Kind::SlackToken,
    Kind::StripeKey,
    Kind::TelegramToken,
];

/// What opens with an expansion is no secret, and may be the very call that a witness is about.
const VALUE: &str = concat!(
    r#"(?:\$?'([^']*)'"#,
    r#"|"((?:[^"$`\\]|\\.)(?:[^"\\]|\\.)*)""#,
    r#"|\\"([^"$`][^"]*)\\""#,
    r#"|((?:[^\s'"`$;&|<>()\\=-]|\\[^\s"'])(?:[^\s'"`;&|<>()\\]|\\[^\s"'])*))"#,
);
const QUOTE: &str = r#"(?:\\?["'])?"#;

/// A shorter word may look random by chance.
const SHORTEST_RANDOM: usize = 20;

pub(super) struct Finder {
    tokens: Redactor,
    forms: Vec<Regex>,
}

impl Finder {
    pub(super) fn new() -> Result<Self> {
        let lines = include_str!("forms.txt").lines();
        let forms = lines.filter(|it| !it.is_empty() && !it.starts_with('#'));
        let form = |it: &str| Regex::new(&it.replace("<VALUE>", VALUE).replace("<QUOTE>", QUOTE));
        Ok(Self {
            tokens: Redactor::only(&KINDS),
            forms: forms.map(form).try_collect()?,
        })
    }

    /// They may overlap.
    pub(super) fn secrets<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let tokens = self.tokens.find(text).into_iter();
        let mut found: Vec<_> = tokens.filter_map(|it| text.get(it.start..it.end)).collect();
        for groups in self.forms.iter().flat_map(|it| it.captures_iter(text)) {
            found.extend(groups.iter().skip(1).flatten().map(|it| it.as_str()));
        }
        let words = text.split(|it: char| !it.is_ascii_alphanumeric() && !"+-_".contains(it));
        found.extend(words.filter(|it| looks_random(it)));
        found
    }
}

/// Random letters and digits change their class at three places in five. A name in camel case may
/// come close, but consists of syllables. A hash has letters of one case only.
fn looks_random(word: &str) -> bool {
    let characters = word.bytes().filter(u8::is_ascii_alphanumeric);
    let classes = characters.map(|it| (it.is_ascii_lowercase(), it.is_ascii_uppercase()));
    // Two or more small letters, and what opens them.
    let syllables = word.split(|it: char| !it.is_ascii_lowercase());
    let syllables = syllables.filter(|it| it.len() > 1).map(|it| it.len() + 1);
    word.len() >= SHORTEST_RANDOM
        && classes.clone().any(|(is_lower, _)| is_lower)
        && classes.clone().any(|(_, is_upper)| is_upper)
        && classes.dedup().count() * 5 >= word.len() * 2
        && syllables.sum::<usize>() * 4 < word.len() * 3
}
