//! What the tests of all languages share.

use super::{Language, Spawn, read};
use crate::text::{Hole, Text};

/// Asserts the outcome of each program: its reach if it starts nothing, or else its spawns.
/// `§` stands for a computed hole and `…` for a hole of words.
pub(super) fn check(language: Language, outcome: &str, programs: &[&str]) {
    let computed = Hole::Computed.marker().to_string();
    for program in programs {
        let reading = read(language, &Text::new(&program.replace('§', &computed), 0));
        let spawns = reading.spawns.iter().map(|spawn| match spawn {
            Spawn::Shell(text) => format!("sh: {}", text.as_str()),
            Spawn::Program(words) => format!("[{}]", Text::join(words, ",").as_str()),
            Spawn::Unknown(_) => "Unknown".to_owned(),
        });
        let mut found = spawns.collect::<Vec<_>>().join(" & ");
        if found.is_empty() {
            found = format!("{:?}", reading.reach);
        }
        let found = found.replace(&computed, "§");
        assert_eq!(
            found.replace(Hole::Words.marker(), "…"),
            outcome,
            "{program}"
        );
    }
}
