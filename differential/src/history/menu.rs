//! Shows every variant, so that none is forgotten, and lets a person choose.

use std::io::{BufRead, Write};

use anyhow::{Result, anyhow};
use strum::IntoEnumIterator;

use super::variant::Variant;

pub(super) fn list() -> String {
    let line = |(variant, number): (Variant, usize)| {
        format!("{number}  {variant:<10}  {}\n", variant.purpose())
    };
    Variant::iter().zip(1..).map(line).collect()
}

/// An empty answer chooses nothing.
pub(super) fn ask(mut keyboard: impl BufRead, mut screen: impl Write) -> Result<Vec<Variant>> {
    write!(screen, "\nRun which? Give numbers, names or `all`: ")?;
    screen.flush()?;
    let mut answer = String::new();
    keyboard.read_line(&mut answer)?;

    let mut chosen = Vec::new();
    for word in answer.replace(',', " ").split_whitespace() {
        let mut numbered = Variant::iter().zip(1..);
        match numbered.find(|(_, number)| word.parse::<usize>() == Ok(*number)) {
            Some((variant, _)) => chosen.push(variant),
            None if word == "all" => {
                chosen.extend(Variant::iter().filter(|it| *it != Variant::Custom));
            }
            None => chosen.push(
                Variant::named(word).map_err(|hint| anyhow!("`{word}` is no variant: {hint}"))?,
            ),
        }
    }
    chosen.sort();
    chosen.dedup();
    Ok(chosen)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_holds_numbers_and_names() {
        let choose = |answer: &str| ask(answer.as_bytes(), std::io::sink());
        assert_eq!(
            choose("replay, 1 9\n").unwrap(),
            [Variant::Broad, Variant::Replay]
        );
        assert_eq!(choose("all\n").unwrap().len(), 8);
        assert_eq!(choose("\n").unwrap(), []);
        let error = choose("10\n").unwrap_err().to_string();
        assert!(error.starts_with("`10` is no variant"), "{error}");
    }
}
