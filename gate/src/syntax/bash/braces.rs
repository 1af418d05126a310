//! Turns the pieces of a word into an expression: brace expansion, then wildcards.

use super::words::Place;
use super::{concat, push_part};
use crate::budget::{Budget, Limit, NODE_COST};
use crate::syntax::Expr;
use crate::text::{Span, Text};

/// Braces that give more words than this are taken to give any words.
const MAX_WORDS: usize = 128;

#[derive(Clone)]
pub(super) enum Piece {
    /// Unquoted text. Each `{`, `,` and `}` is a piece by itself.
    Bare(Text),
    /// A quotation or an expansion.
    Fixed(Expr),
}

impl Piece {
    fn bare(&self) -> &str {
        match self {
            Self::Bare(text) => text.as_str(),
            Self::Fixed(_) => "",
        }
    }
}

/// Whether the word ends in a `}` that it did not open.
pub(super) fn closes_a_group(pieces: &[Piece]) -> bool {
    let Some((last, others)) = pieces.split_last() else {
        return false;
    };
    let open = others
        .iter()
        .fold(0_usize, |open, piece| match piece.bare() {
            "{" => open + 1,
            "}" => open.saturating_sub(1),
            _ => open,
        });
    last.bare() == "}" && open == 0
}

pub(super) fn assemble(
    pieces: Vec<Piece>,
    place: Place,
    span: Span,
    budget: &Budget,
) -> Result<Expr, Limit> {
    let mut after_brace = pieces
        .iter()
        .map(Piece::bare)
        .skip_while(|bare| *bare != "{");
    let may_expand = after_brace.any(|bare| bare == "," || bare.contains(".."))
        && after_brace.any(|bare| bare == "}");
    if place == Place::Value || !may_expand {
        return Ok(join(pieces, place));
    }
    // Copies of a substitution would multiply at each level of nesting.
    let is_flat = pieces.iter().all(|piece| match piece {
        Piece::Bare(_) => true,
        Piece::Fixed(part) => is_simple(part),
    });
    let mut words = Vec::new();
    if !(is_flat && expand(pieces.clone(), &mut words, span, budget)?) {
        let unknown = Expr::Derived(vec![join(pieces, place)], span);
        return Ok(Expr::Split(Box::new(unknown)));
    }
    let words = words.into_iter().filter(|word| !word.is_empty());
    let expanded = Expr::List(words.map(|word| join(word, place)).collect());
    // dash has no brace expansion, and bash can switch it off.
    Ok(Expr::Either(vec![expanded, join(pieces, place)]))
}

fn is_simple(part: &Expr) -> bool {
    match part {
        Expr::Literal(_) | Expr::Variable(_) => true,
        Expr::Split(inner) | Expr::Joined(inner) => is_simple(inner),
        Expr::Concat(parts) => parts.iter().all(is_simple),
        _ => false,
    }
}

/// Expands the first group and then the results. Returns false if the braces are not well formed
/// or give too many words.
fn expand(
    pieces: Vec<Piece>,
    words: &mut Vec<Vec<Piece>>,
    span: Span,
    budget: &Budget,
) -> Result<bool, Limit> {
    let Some(open) = pieces.iter().position(|piece| piece.bare() == "{") else {
        words.push(pieces);
        return Ok(words.len() <= MAX_WORDS);
    };
    let _level = budget.nest()?;
    let (before, group) = pieces.split_at(open);
    let Some((choices, after)) = choices(group, span) else {
        return Ok(false);
    };
    // bash would read on in a variable's name after the braces are gone.
    if matches!(
        before.last(),
        Some(Piece::Fixed(Expr::Split(_) | Expr::Joined(_)))
    ) {
        return Ok(false);
    }
    for choice in choices {
        budget.spend(pieces.len() * NODE_COST + span.end - span.start)?;
        let ends_in_variable = matches!(
            choice.last(),
            Some(Piece::Fixed(Expr::Split(_) | Expr::Joined(_)))
        );
        if ends_in_variable || !expand([before, &choice, after].concat(), words, span, budget)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The choices of the group that `pieces` starts with, and what follows it.
fn choices(pieces: &[Piece], span: Span) -> Option<(Vec<Vec<Piece>>, &[Piece])> {
    let mut choices = vec![Vec::new()];
    let mut depth = 0_usize;
    for (index, piece) in pieces.iter().enumerate().skip(1) {
        match piece.bare() {
            "}" if depth == 0 => {
                let choices = match choices.as_slice() {
                    [only] => vec![vec![number_range(only, span)?]],
                    _ => choices,
                };
                return Some((choices, pieces.get(index + 1..)?));
            }
            "," if depth == 0 => {
                choices.push(Vec::new());
                continue;
            }
            "{" => depth += 1,
            "}" => depth -= 1,
            _ => {}
        }
        choices.last_mut()?.push(piece.clone());
    }
    None
}

/// `{1..9}`. One word stands for them all, as they differ only in their digits.
fn number_range(inside: &[Piece], span: Span) -> Option<Piece> {
    let [range] = inside else { return None };
    let mut ends = range.bare().split("..");
    let is_range = range.bare().contains("..") && ends.all(|end| end.parse::<u64>().is_ok());
    is_range.then(|| Piece::Fixed(Expr::Number(Vec::new(), span)))
}

fn join(pieces: Vec<Piece>, place: Place) -> Expr {
    let has = |wanted: fn(u8) -> bool| pieces.iter().any(|piece| piece.bare().bytes().any(wanted));
    let is_glob = place == Place::Argument
        && has(|it| matches!(it, b'*' | b'?' | b'['))
        && (has(|it| matches!(it, b'*' | b'?')) || has(|it| it == b']'));
    let mut parts = pieces.into_iter().map(|piece| match piece {
        Piece::Bare(text) => Expr::Literal(text),
        Piece::Fixed(part) => part,
    });
    let word = if parts.len() == 1
        && let Some(only) = parts.next()
    {
        only
    } else {
        let mut joined = Vec::new();
        parts.for_each(|part| push_part(&mut joined, part));
        concat(joined)
    };
    if is_glob {
        Expr::Glob(Box::new(word))
    } else {
        word
    }
}
