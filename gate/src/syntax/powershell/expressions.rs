//! Operators and casts. Precedence does not change which commands run, so an expression is read as
//! one flat row of operands.

use super::chars::{is_dash, is_newline, is_word_end, leading};
use super::numbers::{is_sign, opening_number, operand_number};
use super::values::Mode;
use super::{Read, Reader};
use crate::syntax::Expr;

/// These also exist with `i` or `c` in front.
const COMPARISONS: [&str; 16] = [
    "eq",
    "ne",
    "ge",
    "gt",
    "lt",
    "le",
    "like",
    "notlike",
    "match",
    "notmatch",
    "replace",
    "contains",
    "notcontains",
    "in",
    "notin",
    "split",
];
const OTHER_BINARY: [&str; 11] = [
    "f", "is", "isnot", "as", "join", "xor", "band", "bor", "bxor", "shl", "shr",
];
const UNARY: [&str; 6] = ["not", "bnot", "join", "split", "isplit", "csplit"];

/// What a comma does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Commas {
    /// It builds an array.
    Join,
    /// It ends the expression, as between the arguments of a method.
    Separate,
}

#[derive(Clone, Copy, PartialEq)]
enum Binary {
    Comma,
    Plus,
    Range,
    /// `-and`, `-or` or `??`, whose right side may be skipped.
    ShortCircuit,
    Question,
    Colon,
    Other,
}

#[derive(Clone, Copy, PartialEq)]
enum Unary {
    Comma,
    Sign,
    /// `++` or `--`.
    Step,
    Other,
}

impl Reader<'_> {
    /// Whether an element of a pipeline is an expression and not a command.
    pub(super) fn starts_expression(&self) -> Read<bool> {
        let rest = self.cursor.rest();
        let unsigned = rest.strip_prefix(is_sign).unwrap_or(rest);
        if !unsigned.starts_with(|next: char| next == '.' || next.is_ascii_digit()) {
            return Ok(self.starts_operand());
        }
        let Some(number) = opening_number(unsigned) else {
            return Ok(false);
        };
        let after = unsigned.get(number.length..).unwrap_or_default();
        let following = after.trim_start_matches([' ', '\t']).chars().next();
        if !number.portable && following.is_some_and(|next| !";)}\r\n".contains(next)) {
            return self.refuse("a number that Windows PowerShell takes for a command");
        }
        Ok(true)
    }

    fn starts_operand(&self) -> bool {
        self.sees_delimited_value()
            || self.sees_variable()
            || self.next_is(|next| matches!(next, '[' | '@'))
            || self.unary_operator().is_some()
            || operand_number(self.cursor.rest()).is_some()
    }

    pub(super) fn expression(&mut self, commas: Commas) -> Read<Expr> {
        self.expression_after(Vec::new(), self.cursor.at(), commas)
    }

    /// Reads the rest of an expression that began at `start` with these attributes.
    pub(super) fn expression_after(
        &mut self,
        attributes: Vec<Expr>,
        start: usize,
        commas: Commas,
    ) -> Read<Expr> {
        let opens_with_string = attributes.is_empty() && self.sees_string();
        let first = self.operand(attributes, commas)?;
        let mut end = self.cursor.at();
        let mut others = Vec::new();
        let mut only_operator = None;
        let mut open_ternaries = 0_usize;
        let mut conditional = false;
        while let Some(operator) = self.eat_binary_operator(commas, open_ternaries > 0)? {
            match operator {
                Binary::Question => open_ternaries += 1,
                Binary::Colon => open_ternaries = open_ternaries.saturating_sub(1),
                _ => {}
            }
            conditional |= matches!(operator, Binary::Question | Binary::ShortCircuit);
            only_operator = match only_operator {
                Some(earlier) if earlier != operator => Some(Binary::Other),
                _ => Some(operator),
            };
            self.skip_lines()?;
            let (effects, operand_start) = (self.effects, self.cursor.at());
            let mut operand = self.operand(Vec::new(), commas)?;
            if conditional && self.effects != effects {
                operand = self.skippable(operand, operand_start);
            }
            others.push(operand);
            end = self.cursor.at();
        }
        let Some(operator) = only_operator else {
            return Ok(first);
        };
        // The left operand decides what `+` means.
        let adds_text = opens_with_string && matches!(first, Expr::Literal(_) | Expr::Concat(_));
        let mut operands = others;
        operands.insert(0, first);
        let span = self.cursor.text().span_of(start..end);
        Ok(match operator {
            Binary::Comma => Expr::List(operands),
            Binary::Plus if adds_text => Expr::Concat(operands.into_iter().map(joined).collect()),
            Binary::Range if operands.iter().all(is_number) => Expr::Number(Vec::new(), span),
            _ => Expr::Derived(operands, span),
        })
    }

    fn eat_binary_operator(&mut self, commas: Commas, in_ternary: bool) -> Read<Option<Binary>> {
        let before = self.mark();
        self.skip_spaces()?;
        // Of all operators, only the colon of a ternary may begin a line.
        if in_ternary && self.next_is(is_newline) {
            self.skip_lines()?;
            if !self.cursor.sees(":") {
                return self.refuse("a ternary without a colon");
            }
        }
        let found = match self.cursor.peek() {
            Some(',') if commas == Commas::Join => Some((Binary::Comma, 1)),
            Some(':') if in_ternary => Some((Binary::Colon, 1)),
            _ if self.assignment_operator().is_some() => None,
            _ => binary_operator(self.cursor.rest()),
        };
        match found {
            Some((_, length)) => self.advance(length),
            None => self.rewind(before)?,
        }
        Ok(found.map(|(operator, _)| operator))
    }

    /// The unary operator that comes next, and its length.
    fn unary_operator(&self) -> Option<(Unary, usize)> {
        let rest = self.cursor.rest();
        if let Some(length) = step_operator(rest) {
            return Some((Unary::Step, length));
        }
        if let Some((name, length)) = named_operator(rest) {
            return is_one_of(name, &UNARY).then_some((Unary::Other, length));
        }
        let first = self.cursor.peek()?;
        let after = rest.get(first.len_utf8()..)?;
        match first {
            ',' => Some((Unary::Comma, 1)),
            '!' => Some((Unary::Other, 1)),
            _ if is_sign(first) && !after.starts_with('=') => Some((Unary::Sign, first.len_utf8())),
            _ => None,
        }
    }

    /// Reads one value with the casts and unary operators around it. `casts` came before.
    pub(super) fn operand(&mut self, mut casts: Vec<Expr>, commas: Commas) -> Read<Expr> {
        let start = self.cursor.at();
        let mut operators = Vec::new();
        let mut value = loop {
            let value_start = self.cursor.at();
            if let Some((operator, length)) = self.unary_operator() {
                self.charge_node()?;
                self.check_unary(operator, commas)?;
                self.advance(length);
                self.skip_lines()?;
                operators.push(operator);
            } else if self.cursor.sees("[") {
                let bracketed = self.type_or_attribute()?;
                if !matches!(bracketed, Expr::Type(_)) {
                    self.skip_lines()?;
                } else if !self.eat_gap_after_cast()? {
                    break self.accesses(bracketed, value_start, Mode::Expression)?;
                }
                casts.push(bracketed);
            } else {
                let root = self.value()?;
                break self.accesses(root, value_start, Mode::Expression)?;
            }
        };
        let steps_afterwards = self.eat_postfix_step()?;
        let span = self.cursor.span_since(start);
        if steps_afterwards || operators.contains(&Unary::Step) {
            value = self.stepped(value, span)?;
        }
        if casts.iter().any(is_reference_type) {
            casts.extend(self.write_through_reference(&value, span));
        }
        Ok(match operators.as_slice() {
            [] | [Unary::Step] if casts.is_empty() => value,
            [Unary::Sign] if casts.is_empty() && is_number(&value) => {
                Expr::Number(Vec::new(), span)
            }
            [Unary::Comma] if casts.is_empty() => Expr::List(vec![value]),
            _ => {
                casts.push(value);
                Expr::Derived(casts, span)
            }
        })
    }

    fn check_unary(&self, operator: Unary, commas: Commas) -> Read<()> {
        if operator == Unary::Comma && commas == Commas::Separate {
            return self.refuse("a comma where a value belongs");
        }
        // `!0x1` is the name of a command, as is `!` before anything else that is no decimal number.
        let negated = self.cursor.rest().strip_prefix('!').unwrap_or_default();
        let after_digits = negated.trim_start_matches(|next: char| next.is_ascii_digit());
        if negated.starts_with('.')
            || (after_digits.len() < negated.len() && !is_word_end(after_digits))
        {
            return self.refuse("a negated number that may be a command");
        }
        Ok(())
    }

    /// Moves on to the operand of a cast, unless the type before stands for itself.
    fn eat_gap_after_cast(&mut self) -> Read<bool> {
        let before = self.mark();
        while self.cursor.sees("<#") {
            self.block_comment()?;
        }
        let has_member = self.cursor.sees(".");
        self.skip_spaces()?;
        let casts = !has_member && !self.cursor.sees(",") && self.starts_operand();
        if !casts {
            self.rewind(before)?;
        }
        Ok(casts)
    }

    fn eat_postfix_step(&mut self) -> Read<bool> {
        let before = self.mark();
        self.skip_spaces()?;
        let found = step_operator(self.cursor.rest());
        match found {
            Some(length) => self.advance(length),
            None => self.rewind(before)?,
        }
        Ok(found.is_some())
    }
}

/// The length of the `++` or `--` at the start of `text`.
fn step_operator(text: &str) -> Option<usize> {
    let after_dashes = || text.strip_prefix(is_dash)?.strip_prefix(is_dash);
    let rest = text.strip_prefix("++").or_else(after_dashes)?;
    Some(text.len() - rest.len())
}

/// The letters of `-name`, and the length of the whole. No space need follow: `-not$x`, `-eq1`.
fn named_operator(text: &str) -> Option<(&str, usize)> {
    let rest = text.strip_prefix(is_dash)?;
    let name = leading(rest, |next| next.is_ascii_alphabetic());
    (!name.is_empty()).then_some((name, text.len() - rest.len() + name.len()))
}

fn binary_operator(text: &str) -> Option<(Binary, usize)> {
    if let Some((name, length)) = named_operator(text) {
        if is_one_of(name, &["and", "or"]) {
            return Some((Binary::ShortCircuit, length));
        }
        let caseless = name.strip_prefix(['i', 'I', 'c', 'C']).unwrap_or(name);
        let known = is_one_of(name, &COMPARISONS)
            || is_one_of(caseless, &COMPARISONS)
            || is_one_of(name, &OTHER_BINARY);
        return known.then_some((Binary::Other, length));
    }
    let mut characters = text.chars();
    match (characters.next()?, characters.next()) {
        ('.', Some('.')) => Some((Binary::Range, 2)),
        ('?', Some('?')) => Some((Binary::ShortCircuit, 2)),
        ('?', _) => Some((Binary::Question, 1)),
        ('+', _) => Some((Binary::Plus, 1)),
        // `*>` redirects.
        ('*', Some('>')) => None,
        ('*' | '/' | '%', _) => Some((Binary::Other, 1)),
        (dash, _) => is_dash(dash).then_some((Binary::Other, dash.len_utf8())),
    }
}

fn is_one_of(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

fn is_number(value: &Expr) -> bool {
    matches!(value, Expr::Number(..))
}

fn is_reference_type(cast: &Expr) -> bool {
    let Expr::Type(name) = cast else {
        return false;
    };
    let name = name.as_str().to_ascii_lowercase();
    name == "ref" || name.contains("psreference")
}

fn joined(operand: Expr) -> Expr {
    match operand {
        Expr::Literal(_) | Expr::Concat(_) => operand,
        _ => Expr::Joined(Box::new(operand)),
    }
}
