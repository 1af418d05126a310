//! Recognises the functions and classes of JavaScript and TypeScript.

use crate::languages::common::outline::{DEFAULT, Function, Outline, Role};

pub(super) fn function_at(outline: &Outline, at: usize) -> Option<Function> {
    // In `(…): Type => …` the word before the arrow is no parameter.
    let is_type = || outline.is(at.wrapping_sub(2), ")") && outline.follows(at, ":<|");
    match outline.word(at) {
        "class" => outline.braced_function(at, Role::Class),
        "if" if outline.tests_for_main(at) => {
            let body = outline.bare_body(outline.partner(at + 1)? + 1);
            Some(Function {
                role: Role::Main,
                ..outline.expression(at, 0..0, body)
            })
        }
        "" => function_with_parameters(outline, at),
        _ => (is_arrow(outline, at + 1) && !is_type())
            .then(|| outline.expression(at, at..at + 1, outline.bare_body(at + 3))),
    }
}

fn is_arrow(outline: &Outline, at: usize) -> bool {
    outline.is(at, "=") && outline.is(at + 1, ">")
}

/// The function whose parameters begin at `open`, if they are parameters.
fn function_with_parameters(outline: &Outline, open: usize) -> Option<Function> {
    let close = outline.close(open, "(")?;
    let next = after_type(outline, close + 1)?;
    let parameters = open + 1..close;
    let mut start = open;
    if outline.follows(open, ">") && !is_arrow(outline, open.wrapping_sub(2)) {
        start = (open.saturating_sub(32)..open).rfind(|it| outline.is(*it, "<"))?;
    }
    if is_arrow(outline, next) {
        return Some(outline.expression(start, parameters, outline.bare_body(next + 2)));
    }
    let body = next..outline.close(next, "{")?;
    let name = start.checked_sub(1)?;
    let keyword = (name.saturating_sub(2)..=name).find(|it| outline.word(*it) == "function");
    let function = outline.expression(keyword.unwrap_or(name), parameters, body);
    let role = match outline.word(name) {
        "" | "if" | "for" | "await" | "while" | "switch" | "catch" | "with" => return None,
        "function" => return Some(function),
        _ if keyword.is_none() => Role::Method,
        _ if !matches!(function.name.as_str(), "" | DEFAULT)
            || outline.is(function.start.wrapping_sub(1), "(,") =>
        {
            return Some(function);
        }
        _ => Role::Named,
    };
    Some(Function {
        role,
        name: outline.word(name).to_owned(),
        ..function
    })
}

/// The token after the type of a result, if one begins here.
fn after_type(outline: &Outline, mut at: usize) -> Option<usize> {
    if !outline.is(at, ":") {
        return Some(at);
    }
    for _ in 0..32 {
        let is_type = outline.is(at, ":|&<,");
        at += 1;
        if is_arrow(outline, at) || (outline.is(at, "{") && !is_type) {
            return Some(at);
        } else if outline.is(at, "([{") {
            at = outline.partner(at)?;
        } else if outline.is(at, ";=)]}") {
            break;
        }
    }
    None
}
