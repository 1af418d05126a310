//! Keeps text from brush-parser that would overflow its stack, or take it exponential or endless
//! time. None of that can be caught in process.

use brush_parser::Token;

const LONGEST_TEXT: usize = 1 << 17;
const MOST_BRACKETS: usize = 2000;
const DEEPEST_COMMAND: usize = 10;
const DEEPEST_WORD: usize = 6;

const TOO_DEEP: &str = "nested too deeply";

/// The text in a form that is safe to tokenize.
pub(super) fn prepare_text(text: &str) -> Result<String, &'static str> {
    let brackets = text.bytes().filter(|byte| b"({[!".contains(byte));
    if text.len() > LONGEST_TEXT || brackets.count() > MOST_BRACKETS {
        Err("too long")
    } else if text.contains('\0') {
        Err("it holds a NUL")
    } else if text.ends_with('\\') {
        Err("it ends in a backslash")
    } else {
        // The tokenizer loops forever if the text ends on the line of an empty delimiter: <<''
        Ok(format!("{text}\n\n"))
    }
}

/// What must hold before the tokens are parsed.
pub(super) fn check_tokens(tokens: &[Token]) -> Result<(), &'static str> {
    let mut closers = Vec::new();
    let mut starts_command = true;
    for token in tokens {
        let text = token.to_str();
        match text {
            "(" => closers.push(")"),
            "{" => closers.push("}"),
            "case" => closers.push("esac"),
            "if" => closers.push("fi"),
            "do" => closers.push("done"),
            // Elsewhere a reserved word is an argument, and closes nothing.
            _ if closers.last() == Some(&text) && (starts_command || text == ")") => {
                closers.pop();
            }
            // The parser reads the subscript of what may be an assignment.
            _ if starts_with_subscript(text) => check_word(text)?,
            _ => {}
        }
        if closers.len() > DEEPEST_COMMAND {
            return Err(TOO_DEEP);
        }
        starts_command = matches!(text, ";" | ";;" | "&" | "\n");
    }
    Ok(())
}

fn starts_with_subscript(word: &str) -> bool {
    word.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_')
        .starts_with('[')
}

/// What must hold before a word is parsed.
///
/// Without parsing we cannot tell which brackets are quoted. So a bracket counts as closed only
/// when no quoting could hide its partner, and the depth is never underestimated.
pub(super) fn check_word(word: &str) -> Result<(), &'static str> {
    struct Open {
        closer: u8,
        quote: Option<u8>,
        uncertain: bool,
    }

    let mut open: Vec<Open> = Vec::new();
    let mut bytes = word.bytes();
    while let Some(byte) = bytes.next() {
        let closer = match byte {
            b'(' => b')',
            b'{' => b'}',
            b'[' => b']',
            _ => 0,
        };
        if closer != 0 {
            open.push(Open {
                closer,
                quote: None,
                uncertain: false,
            });
            if open.len() > DEEPEST_WORD {
                return Err(TOO_DEEP);
            }
        } else if let Some(last) = open.last_mut() {
            match byte {
                b'\\' => {
                    last.uncertain |= bytes
                        .clone()
                        .next()
                        .is_some_and(|it| !it.is_ascii_alphanumeric());
                }
                b'\'' | b'"' | b'`' if last.quote.is_none() => last.quote = Some(byte),
                _ if last.quote == Some(byte) => last.quote = None,
                _ if byte == last.closer && last.quote.is_none() && !last.uncertain => {
                    open.pop();
                }
                _ => {}
            }
        }
    }
    Ok(())
}
