//! The calls of `exec` and `eval` whose code is known: a literal, or all of a file.

use super::calls::Call;
use super::lexer::tokenize;
use crate::languages::ReadResult;
use crate::languages::common::tokens::{Kind, Token};
use crate::text::Text;

/// How many literals one program may evaluate.
const MAX_LITERALS: usize = 16;

pub(super) enum Code {
    Literal(Text),
    File(Text),
}

/// The code of the call whose parenthesis starts `tokens`. A namespace that the program keeps would
/// hand it the built-ins, so only a fresh one is taken.
pub(super) fn code(tokens: &[Token]) -> Option<Code> {
    let call = Call::at(tokens).filter(Call::has_no_names)?;
    let (first, namespaces) = call.positional.split_first()?;
    let is_fresh = |it: &&[Token]| matches!(it, [opener, _] if opener.is("{"));
    namespaces.iter().all(is_fresh).then_some(())?;
    match first {
        [open, arguments @ .., dot, read, _, _]
            if open.word() == "open"
                && arguments.first()?.width() + 1 == arguments.len()
                && dot.is(".")
                && read.word() == "read" =>
        {
            let file = Call::at(arguments).filter(Call::is_plain_open)?.string(0);
            file.filter(Text::is_known).map(Code::File)
        }
        _ => call.string(0).filter(Text::is_known).map(Code::Literal),
    }
}

/// The program's tokens, and then those of each literal that it evaluates, since they share their
/// names. Also returns those literals.
pub(super) fn tokenize_all(program: &Text) -> ReadResult<(Vec<Token>, Vec<Text>)> {
    let (mut tokens, mut literals) = (tokenize(program)?, Vec::new());
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        at += 1;
        let (offset, gives_value) = (token.at, token.word() == "eval");
        if matches!(token.word(), "exec" | "eval")
            && let Some(Code::Literal(literal)) = code(tokens.get(at..).unwrap_or_default())
        {
            if literals.len() == MAX_LITERALS {
                return Err(literal.span());
            }
            let mut starts_line = true;
            for mut token in tokenize(&literal)? {
                // It may run at any time, as a block may.
                (token.at, token.indent) = (offset, token.indent.map(|it| it + 1));
                if std::mem::replace(&mut starts_line, token.is(";")) && gives_value {
                    let kind = Kind::Word("return".into());
                    tokens.push(Token {
                        kind,
                        link: 0,
                        ..token
                    });
                }
                tokens.push(token);
            }
            literals.push(literal);
        }
    }
    Ok((tokens, literals))
}

/// An `import` of each module that a string in the program names, for one whose name is computed.
pub(super) fn possible_imports(tokens: &[Token]) -> Text {
    let is_module = |it: &str| {
        it.chars()
            .all(|it| it.is_alphanumeric() || "_.".contains(it))
    };
    let mut lines = Vec::new();
    for token in tokens {
        if let Kind::Quoted(text) = &token.kind {
            let words = text.split(|it| it == ' ' || it == ',');
            let names = words
                .iter()
                .filter(|it| !it.is_empty() && is_module(it.as_str()));
            lines.extend(names.map(|it| Text::join([&Text::new("import", it.origin(0)), it], " ")));
        }
    }
    Text::join(&lines, "\n")
}
