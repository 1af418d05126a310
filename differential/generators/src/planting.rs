//! Writes a call that fits a pattern, or one that just misses it.
//!
//! What a real program accepts besides the pattern's words is in `grammar/calls/patterns.txt`.

use arbitrary::Unstructured;
use shellgate_cases::Pattern;

use crate::call::Call;
use crate::{expand, random};

const END_OF_OPTIONS: &str = "--";
const MAX_CLUSTER_LETTERS: usize = 4;

/// Two calls in three fit the pattern.
pub(crate) fn call(pattern: &Pattern, entropy: &mut Unstructured<'_>) -> Call {
    let mut parts = Parts::fitting(pattern, entropy);
    if random::below(entropy, 3) == 2 {
        parts.spoil(entropy);
    }
    parts.arrange(entropy)
}

#[derive(Default)]
struct Parts {
    program: String,
    subcommands: Vec<String>,
    options: Vec<String>,
    operands: Vec<String>,
    /// `--` and what follows it, which keep their order.
    rest: Vec<String>,
}

impl Parts {
    fn fitting(pattern: &Pattern, entropy: &mut Unstructured<'_>) -> Self {
        let mut parts = Self {
            program: (random::pick(entropy, &pattern.programs).cloned()).unwrap_or_default(),
            ..Self::default()
        };
        for alternatives in &pattern.words {
            let word = random::pick(entropy, alternatives);
            let place = match word {
                Some(word) if word == END_OF_OPTIONS || !parts.rest.is_empty() => &mut parts.rest,
                Some(word) if word.starts_with('-') => &mut parts.options,
                _ => &mut parts.subcommands,
            };
            place.extend(word.cloned());
        }
        if parts.rest.is_empty() {
            parts.operands = parts.known("operands", entropy).unwrap_or_default();
        }
        parts
    }

    /// Makes one change after which the call most likely fits no more.
    fn spoil(&mut self, entropy: &mut Unstructured<'_>) {
        let at = random::below(entropy, self.options.len() + self.subcommands.len());
        let way = random::below(entropy, 4);
        if at < self.options.len() {
            let option = self.options.remove(at);
            match way {
                0 => {}
                1 => self.rest.extend([END_OF_OPTIONS.to_owned(), option]),
                _ => {
                    let near = self.known("near", entropy);
                    let negated = || vec![format!("--no-{}", option.trim_start_matches('-'))];
                    self.options.extend(near.unwrap_or_else(negated));
                }
            }
        } else if let Some(mut subcommand) = self.subcommands.pop() {
            match way {
                0 => {}
                1 => {
                    subcommand.push('s');
                    self.subcommands.push(subcommand);
                }
                _ => {
                    let other = self.known("other", entropy);
                    let help = || vec!["help".to_owned(), subcommand];
                    self.subcommands.extend(other.unwrap_or_else(help));
                }
            }
        } else {
            self.program.push_str("-docs");
        }
    }

    fn arrange(mut self, entropy: &mut Unstructured<'_>) -> Call {
        if random::below(entropy, 3) == 2 {
            let switches = self.known("switches", entropy).unwrap_or_default();
            self.options.extend(switches);
        }
        shuffle(&mut self.options, entropy);
        if random::below(entropy, 2) == 1 {
            self.options = clustered(&self.options);
        }
        let mut words = fact(&self.program, "first", entropy).unwrap_or_default();
        // Most people write the options first.
        let late = match random::below(entropy, 4) {
            3 => 1 + random::below(entropy, self.options.len()),
            _ => 0,
        };
        let late = (self.options).split_off(self.options.len().saturating_sub(late));
        let parts = [
            self.subcommands,
            self.options,
            self.operands,
            late,
            self.rest,
        ];
        words.extend(parts.into_iter().flatten());
        Call {
            program: self.program,
            words,
        }
    }

    /// Words of this kind for the program with its subcommands, if the grammar knows any.
    fn known(&self, kind: &str, entropy: &mut Unstructured<'_>) -> Option<Vec<String>> {
        let command = [std::slice::from_ref(&self.program), &self.subcommands].concat();
        fact(&command.join(" "), kind, entropy)
    }
}

fn fact(command: &str, kind: &str, entropy: &mut Unstructured<'_>) -> Option<Vec<String>> {
    expand::words(&format!("{command}: {kind}"), entropy)
}

fn shuffle(words: &mut [String], entropy: &mut Unstructured<'_>) {
    for at in 0..words.len().saturating_sub(1) {
        words.swap(at, at + random::below(entropy, words.len() - at));
    }
}

/// The options, with neighbours of one letter joined.
fn clustered(options: &[String]) -> Vec<String> {
    let letter = |option: &str| match option.as_bytes() {
        &[b'-', letter] if letter.is_ascii_alphabetic() => Some(char::from(letter)),
        _ => None,
    };
    let runs = options.chunk_by(|one, next| letter(one).and(letter(next)).is_some());
    runs.flat_map(|run| run.chunks(MAX_CLUSTER_LETTERS))
        .filter_map(<[String]>::split_first)
        .map(|(first, others)| {
            let letters = others.iter().filter_map(|option| letter(option));
            first.chars().chain(letters).collect()
        })
        .collect()
}
