//! Finds where a Ruby block ends.

use crate::languages::common::outline::Outline;
use crate::languages::common::tokens::Token;

/// A line that is indented less also ends a block, so that a miscount does not reach far.
pub(super) fn block_end(outline: &Outline, at: usize) -> usize {
    let (indent, mut depth) = (outline.indent(at), keyword_depth(outline, at));
    let ends = |(token, index): (&Token, usize)| {
        if token.indent.is_some()
            && (token.indent < indent || (token.indent == indent && depth == 0))
        {
            return true;
        }
        let change = token.depth() + keyword_depth(outline, index);
        depth += change;
        depth <= 0 && (token.is(";") || (change < 0 && !token.is(")]")))
    };
    let rest = outline.tail(at + 1);
    let length = rest.iter().zip(at + 1..).position(ends);
    at + 1 + length.unwrap_or(rest.len())
}

/// By how much a token changes the depth of the blocks that `end` closes.
fn keyword_depth(outline: &Outline, at: usize) -> i32 {
    let [token, next, ..] = outline.tail(at) else {
        return 0;
    };
    let begins_statement = || {
        token.indent.is_some()
            || outline.follows(at, ";=(|{")
            || matches!(outline.word_before(at, 1), "do" | "then" | "else")
    };
    let is_endless = || {
        let name = at + if outline.is(at + 2, ".") { 3 } else { 1 };
        let sign = outline.close(name + 1, "(").unwrap_or(name) + 1;
        outline.is(sign, "=") && !outline.is(sign + 1, "(=")
    };
    let first = || outline.word(outline.statement_start(at));
    match token.word() {
        // A method, a symbol or a key.
        word if outline.follows(at, ".:") || (next.is(":") && next.at == token.at + word.len()) => {
            0
        }
        "end" => -1,
        "class" | "module" | "begin" | "case" => 1,
        "def" => i32::from(!is_endless()),
        "do" => i32::from(!matches!(first(), "while" | "until" | "for")),
        "if" | "unless" | "while" | "until" | "for" => i32::from(begins_statement()),
        _ => 0,
    }
}
