//! What the grammar would say of a text that is only simple commands, as most are. Loading its
//! tables costs a hook more than all the rest of a decision.
//!
//! This shares nothing with the reader, so the text is still read twice. At anything that it does
//! not know it gives up, and the grammar is asked.

use super::outline::Landmark;

/// Longer texts go to the grammar, whose work is what the budget counts.
const MAX_BYTES: usize = 4096;

/// The words that the grammar gives a meaning at the start of a command.
const KEYWORDS: [&str; 22] = [
    "case", "declare", "do", "done", "elif", "else", "esac", "export", "fi", "for", "function",
    "if", "in", "local", "readonly", "select", "then", "typeset", "unset", "unsetenv", "until",
    "while",
];

/// The start of each command in a text that ends in a line feed.
pub(super) fn command_names(text: &[u8]) -> Option<Vec<(usize, Landmark)>> {
    let mut rest = text
        .strip_suffix(b"\n")
        .filter(|it| it.len() <= MAX_BYTES)?;
    let mut names = Vec::new();
    loop {
        rest = rest.trim_ascii_start();
        names.push((text.len() - 1 - rest.len(), Landmark::CommandName));
        rest = match command(rest)? {
            [] => return Some(names),
            [b';', after @ ..] if after.trim_ascii_start().is_empty() => return Some(names),
            [b'&', b'&', after @ ..] | [b'|', b'|', after @ ..] | [b'|' | b';', after @ ..] => {
                after
            }
            _ => return None,
        };
    }
}

/// What follows a name, its arguments and its redirections. So do the functions below.
fn command(text: &[u8]) -> Option<&[u8]> {
    let is_in_name =
        |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'/' | b'-');
    let (name, mut rest) = text.split_at(text.iter().take_while(|it| is_in_name(it)).count());
    let starts_well = name
        .first()
        .is_some_and(|it| it.is_ascii_alphabetic() || matches!(it, b'.' | b'/'));
    if !starts_well || KEYWORDS.iter().any(|it| it.as_bytes() == name) {
        return None;
    }
    let mut is_redirected = false;
    while let [b' ', ..] = rest {
        rest = blanks(rest);
        rest = match rest {
            [] | [b'&' | b'|' | b';', ..] => break,
            [b'2', b'>', b'&', b'1', after @ ..] => {
                is_redirected = true;
                after
            }
            [b'>' | b'2', b'>', after @ ..] | [b'<' | b'>', after @ ..] => {
                is_redirected = true;
                word(blanks(after))?
            }
            _ if is_redirected => return None,
            _ => word(rest)?,
        };
    }
    Some(rest)
}

fn blanks(text: &[u8]) -> &[u8] {
    text.split_at(text.iter().take_while(|it| **it == b' ').count())
        .1
}

fn word(text: &[u8]) -> Option<&[u8]> {
    // The grammar takes `==` and `=~` for operators.
    let mut rest = Some(text).filter(|it| !it.starts_with(b"="))?;
    loop {
        rest = match rest {
            [quote @ (b'\'' | b'"'), inside @ ..] => quotation(inside, *quote)?,
            [byte, after @ ..] if is_ordinary(*byte) => after,
            _ => return (rest.len() < text.len()).then_some(rest),
        };
    }
}

fn is_ordinary(byte: u8) -> bool {
    byte.is_ascii_alphanumeric()
        || matches!(
            byte,
            b'%' | b'*' | b'+' | b'-' | b'.' | b'/' | b':' | b'=' | b'@' | b'_'
        )
}

fn quotation(inside: &[u8], quote: u8) -> Option<&[u8]> {
    let mut rest = inside;
    loop {
        rest = match (rest, quote) {
            ([byte, after @ ..], _) if *byte == quote => return Some(after),
            ([], _) | ([b'$' | b'`', ..] | [b'\\', b'\n', ..], b'"') => return None,
            ([b'\\', _, after @ ..], b'"') | ([_, after @ ..], _) => after,
        };
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::super::grammar;
    use super::*;
    use crate::budget::Budget;

    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        " ", " ", " ", " ", " ", " ", " ", " ", "a", "a", "ls", "./x", "-", "--", "-f", "2", "1", "0x1", "%", "*", "+", ":", "=",
        "@", "_", "in", "do", "fi", "time", "test", "export", "''", "\"\"", "'a\nb'", "'\\'", "\"a b\"", "\" \"", "\"#\"", "\"a\n#\"",
        "\"\\\"\"", "\"\\|\"", "\"'\"", "'$(a)'", "\"$(a)\"", " | a", " | a", " && a", " || a", ";a", "; a", ";", ";\n", "|", "&", "\n",
        " >a", " > ", " >>", " <", " 2>", " 2>&1", "#", "\\", "$", "`", "(", "=~",
    ];

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 50_000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_grammar_says_the_same(pieces in prop::collection::vec(select(PIECES), 0..10)) {
            let text = format!("a{}\n", pieces.concat());
            if let Some(names) = command_names(text.as_bytes()) {
                let proposal = grammar::propose(text.as_bytes(), &Budget::default());
                prop_assert_eq!(proposal, Ok(Ok(names)), "{:?}", text);
            }
        }
    }

    #[test]
    fn an_everyday_command_is_plain() {
        let names = command_names(b"cd app && grep -n \"a\\|b\" *.rs 2>&1 | head -5 >out;\n");
        assert_eq!(
            names.unwrap().iter().map(|it| it.0).collect::<Vec<_>>(),
            [0, 10, 37]
        );
    }
}
