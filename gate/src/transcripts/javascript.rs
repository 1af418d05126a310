//! Finds the calls of `tools.exec_command` in the JavaScript of Codex's `exec` tool. Only literal
//! arguments are read: nothing is evaluated.

use std::str::Chars;

pub(super) struct ExecCommand {
    pub(super) cmd: String,
    pub(super) shell: Option<String>,
    pub(super) workdir: Option<String>,
    /// False if the script may compute the shell or the folder.
    pub(super) is_literal: bool,
}

enum Token {
    Word(String),
    Literal(String),
    Mark(char),
    /// A regular expression, a broken string or a template with substitutions.
    Opaque,
}

pub(super) fn exec_commands(script: &str) -> Vec<Result<ExecCommand, String>> {
    use Token::{Mark, Word};
    let tokens = tokens(script);
    let mut rest = tokens.as_slice();
    let mut calls = Vec::new();
    while let [first, others @ ..] = rest {
        rest = others;
        if let (Word(object), [Mark('.'), Word(method), Mark('('), arguments @ ..]) = (first, rest)
            && object == "tools"
            && method == "exec_command"
        {
            let call = exec_command(arguments, &mut rest);
            calls.push(call.ok_or_else(|| "its `cmd` is not a literal string".to_owned()));
        }
    }
    calls
}

/// Reads the object that opens `arguments`, and moves `rest` past what it read.
fn exec_command<'a>(arguments: &'a [Token], rest: &mut &'a [Token]) -> Option<ExecCommand> {
    use Token::{Literal, Mark, Word};
    let (mut cmd, mut shell, mut workdir, mut depth) = (None, None, None, 0_usize);
    let mut is_literal = true;
    *rest = arguments;
    while let [first, others @ ..] = *rest {
        match first {
            Mark('{') => depth += 1,
            _ if depth == 0 => break,
            Mark('[' | '(') => depth += 1,
            Mark('}' | ']' | ')') => depth -= 1,
            // A call among the arguments is left for the caller to find.
            Word(word) if word == "tools" && matches!(others, [Mark('.'), ..]) => break,
            _ => {}
        }
        *rest = others;
        if !matches!((depth, first), (1, Mark('{' | ','))) {
            continue;
        }
        match others {
            [
                Word(key) | Literal(key),
                Mark(':'),
                Literal(value),
                Mark(',' | '}'),
                ..,
            ] => match key.as_str() {
                "cmd" => cmd = Some(value.clone()),
                "shell" => shell = Some(value.clone()),
                "workdir" => workdir = Some(value.clone()),
                _ => {}
            },
            [Word(key) | Literal(key), ..] if key == "shell" || key == "workdir" => {
                is_literal = false;
            }
            // A spread object may hold either.
            [Mark('.'), ..] => is_literal = false,
            _ => {}
        }
    }
    Some(ExecCommand {
        cmd: cmd?,
        shell,
        workdir,
        is_literal,
    })
}

fn tokens(script: &str) -> Vec<Token> {
    let is_in_word = |it: char| it.is_alphanumeric() || matches!(it, '_' | '$');
    let mut tokens = Vec::new();
    let mut rest = script.chars();
    while let Some(first) = rest.next() {
        let token = match (first, rest.clone().next()) {
            ('/', Some(second @ ('/' | '*'))) => {
                rest.next();
                let end = if second == '/' { "\n" } else { "*/" };
                rest = rest.as_str().split_once(end).unwrap_or_default().1.chars();
                continue;
            }
            // After an operand a slash divides.
            ('/', _) if matches!(tokens.last(), Some(Token::Mark(it)) if !")]".contains(*it)) => {
                skip_regular_expression(&mut rest);
                Token::Opaque
            }
            ('"' | '\'' | '`', _) => string(first, &mut rest).map_or(Token::Opaque, Token::Literal),
            _ if first.is_whitespace() => continue,
            _ if is_in_word(first) => {
                let mut word = String::from(first);
                while rest.as_str().starts_with(is_in_word) {
                    word.extend(rest.next());
                }
                Token::Word(word)
            }
            _ => Token::Mark(first),
        };
        tokens.push(token);
    }
    tokens
}

fn skip_regular_expression(rest: &mut Chars<'_>) {
    let mut is_in_class = false;
    while let Some(character) = rest.next() {
        match character {
            '\\' => drop(rest.next()),
            '[' | ']' => is_in_class = character == '[',
            '/' if !is_in_class => break,
            '\n' => break,
            _ => {}
        }
    }
}

/// Reads up to the closing quote. The value is built in UTF-16, whose pairs escapes spell in halves.
fn string(quote: char, rest: &mut Chars<'_>) -> Option<String> {
    let mut units = Vec::new();
    let mut is_literal = true;
    loop {
        match rest.next()? {
            character if character == quote => break,
            '\n' if quote != '`' => return None,
            '$' if quote == '`' && rest.as_str().starts_with('{') => is_literal = false,
            '\\' => is_literal &= push_escape(rest, &mut units).is_some(),
            character => push(character, &mut units),
        }
    }
    String::from_utf16(&units).ok().filter(|_| is_literal)
}

fn push_escape(rest: &mut Chars<'_>, units: &mut Vec<u16>) -> Option<()> {
    let hexadecimal = |digits: String| u32::from_str_radix(&digits, 16).ok();
    let code = match rest.next()? {
        '\n' => return Some(()),
        '0' => 0,
        'b' => 0x8,
        't' => 0x9,
        'n' => 0xa,
        'v' => 0xb,
        'f' => 0xc,
        'r' => 0xd,
        'x' => hexadecimal(rest.take(2).collect())?,
        'u' if rest.as_str().starts_with('{') => {
            hexadecimal(rest.skip(1).take_while(|it| *it != '}').collect())?
        }
        'u' => hexadecimal(rest.take(4).collect())?,
        '1'..='9' => return None,
        other => other.into(),
    };
    match u16::try_from(code) {
        Ok(unit) => units.push(unit),
        Err(_) => push(char::from_u32(code)?, units),
    }
    Some(())
}

fn push(character: char, units: &mut Vec<u16>) {
    units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
}
