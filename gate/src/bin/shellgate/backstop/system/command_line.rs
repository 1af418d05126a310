//! On Windows a process gets one line of text, which it splits into arguments by itself.

use std::{env, iter};

const BLANKS: [char; 2] = [' ', '\t'];

/// This process's command line after the program's name. If it is not Unicode, or programs differ
/// on where such a name ends, the arguments are quoted anew.
pub(super) fn own() -> Option<String> {
    let is_unicode = env::args_os().all(|it| it.to_str().is_some());
    let line = is_unicode.then(winsafe::GetCommandLine)?;
    let rest = match line.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"')?.1,
        None => line.trim_start_matches(|it| it > ' ' && it != '"'),
    };
    rest.strip_prefix(BLANKS).map(str::to_owned)
}

/// The arguments for a program that is built on the old C runtime, as Git for Windows may be. For
/// that, `""` inside quotes is a quote and also ends them. For today's, and for Rust, they go on.
pub(super) fn split_as_msvcrt(line: &str) -> Vec<String> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<String>, false);
    let mut letters = line.chars().peekable();
    while let Some(letter) = letters.next() {
        if BLANKS.contains(&letter) && !is_quoted {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match letter {
            '"' => {
                word.extend(letters.next_if(|it| is_quoted && *it == '"'));
                is_quoted = !is_quoted;
            }
            // Backslashes escape one another only before a quote.
            '\\' => {
                let count = 1 + iter::from_fn(|| letters.next_if_eq(&'\\')).count();
                let escapes = letters.peek() == Some(&'"');
                word.extend(iter::repeat_n(
                    '\\',
                    if escapes { count / 2 } else { count },
                ));
                word.extend(letters.next_if(|_| escapes && count % 2 == 1));
            }
            _ => word.push(letter),
        }
    }
    words.extend(word);
    words
}

#[cfg(test)]
mod tests {
    #[test]
    fn lines_are_split_by_the_old_rules() {
        for (line, words) in [
            (" a\t b ", &["a", "b"][..]),
            (r#""a b"c "" d"#, &["a bc", "", "d"]),
            (
                r#"a\\b a\"b "a\\" b\\\""#,
                &[r"a\\b", "a\"b", r"a\", r#"b\""#],
            ),
            (r#""a"" b"#, &["a\"", "b"]),
            (r#""a""" b"#, &["a\" b"]),
            (r#"a"" b"#, &["a", "b"]),
        ] {
            assert_eq!(super::split_as_msvcrt(line), words, "{line}");
        }
    }
}
