//! Finds `system`, pipes and redirections in an awk program.
//!
//! Whether `/` divides or opens a pattern depends on the grammar and on the awk. Where there is
//! doubt both readings are followed, and whatever is code in either counts as code.

use super::common::{literal, words::is_word_character};
use super::{LanguageSpec, Reach, ReadResult, Reading, Spawn};
use crate::cursor::Cursor;
use crate::text::Text;

pub(super) const SPEC: LanguageSpec = LanguageSpec { read, files: None };

/// Words after which a `/` may open a pattern.
const KEYWORDS: &str = "print printf return case do else exit in getline length";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    /// Code in which a `/` opens a pattern.
    BeforeOperand,
    /// Code in which a `/` divides.
    AfterOperand,
    Comment,
    String,
    Pattern,
    Bracket,
}

fn read(code: &Text, reading: &mut Reading) -> ReadResult {
    let mut cursor = Cursor::new(code);
    // Each reading is a state and whether a backslash is pending.
    let mut readings = vec![(State::BeforeOperand, false)];
    let mut following = Vec::new();
    let (mut previous, mut has_printed) = ("", false);
    loop {
        let (start, rest) = (cursor.at(), cursor.rest());
        if cursor.eat_while(is_word_character).is_empty() && !cursor.eat("||") {
            cursor.bump();
        }
        let Some(token) = rest.get(..cursor.at() - start).filter(|it| !it.is_empty()) else {
            return Ok(());
        };
        if readings
            .iter()
            .any(|&(state, _)| state <= State::AfterOperand)
        {
            match token {
                "|" => reading.start(piped(cursor).map(Spawn::Shell), cursor.span_since(start))?,
                // gawk's indirect calls, includes and extensions.
                "@" => return Err(cursor.span_since(start)),
                "print" | "printf" => has_printed = true,
                ">" if has_printed => reading.reaches(Reach::Writes),
                _ if is_system(previous, token) => {
                    let command = literal::sole_argument(cursor, "");
                    reading.start(command.map(Spawn::Shell), cursor.span_since(start))?;
                }
                _ => {}
            }
        }
        for (state, is_escaped) in readings.drain(..) {
            // In code, mawk lets blanks stand between a backslash and the line end that it escapes.
            let is_blank = state <= State::AfterOperand && " \t\x0b\x0c".contains(token);
            if is_escaped && (token == "\r" || is_blank)
                || !is_escaped && token == "\\" && state != State::Comment
            {
                following.push((state, true));
            } else if is_escaped {
                following.push((state, false));
                if state == State::Bracket && token == "]" {
                    following.push((State::Pattern, false));
                }
            } else {
                following.extend(
                    advance(state, previous, token)
                        .iter()
                        .map(|&next| (next, false)),
                );
            }
        }
        following.sort_unstable();
        following.dedup();
        std::mem::swap(&mut readings, &mut following);
        previous = token;
    }
}

/// A name may follow a number without a space, and a point splits the number, as in `1.e1`.
fn is_system(previous: &str, word: &str) -> bool {
    let may_be_number = previous == "." || word.starts_with(|c: char| c.is_ascii_digit());
    word == "system" || may_be_number && word.ends_with("system")
}

fn advance(state: State, previous: &str, token: &str) -> &'static [State] {
    use State::{AfterOperand, BeforeOperand, Bracket, Comment, Pattern, String};
    const EITHER: &[State] = &[BeforeOperand, AfterOperand];
    match (state, token) {
        (_, "\n") | (BeforeOperand, " " | "\t" | "\r") => &[BeforeOperand],
        (Comment, _) | (BeforeOperand | AfterOperand, "#") => &[Comment],
        (String, "\"") | (Pattern, "/") | (AfterOperand, " " | "\t" | "\r" | "]" | ".") => {
            &[AfterOperand]
        }
        (String, _) | (BeforeOperand | AfterOperand, "\"") => &[String],
        // A `]` may be the first member of the set, or end a class such as `[:alpha:]`. An escaped
        // line end may hide either.
        (Bracket, "]") if matches!(previous, "[" | "^" | ":" | "\n") => &[Bracket, Pattern],
        (Pattern, "[") => &[Bracket],
        (Pattern, _) | (Bracket, "]") | (BeforeOperand, "/") => &[Pattern],
        (Bracket, _) => &[Bracket],
        // `/=` opens a pattern even after an operand, in some awks.
        (_, "=") if previous == "/" => &[BeforeOperand, Pattern],
        (
            _,
            "{" | ";" | "(" | "[" | "," | "!" | "~" | "=" | "<" | ">" | "&" | "||" | "?" | ":"
            | "/" | "}",
        ) => &[BeforeOperand],
        _ if token.starts_with(is_word_character)
            && !KEYWORDS.split(' ').any(|keyword| token.ends_with(keyword)) =>
        {
            &[AfterOperand]
        }
        _ => EITHER,
    }
}

/// The command of the pipe that ends at `cursor`, if nothing is concatenated to its string.
fn piped(mut cursor: Cursor<'_>) -> Option<Text> {
    let before = cursor.text().as_str().get(..cursor.at() - 1)?;
    cursor.eat("&");
    if literal::eat(&mut cursor, "getline") {
        let (lead, _) = before.trim_end().strip_suffix('"')?.rsplit_once('"')?;
        let is_alone = lead.trim_end().ends_with(['(', '{', ';']);
        cursor.seek(lead.len());
        return literal::string(&mut cursor, "").filter(|_| is_alone);
    }
    let command = literal::string(&mut cursor, "")?;
    cursor.eat_while(|c| c == ' ');
    matches!(cursor.peek(), None | Some(';' | '}' | '\n')).then_some(command)
}
