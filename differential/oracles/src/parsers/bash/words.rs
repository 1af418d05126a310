//! Follows the expansions in a bash word to the commands that they hold.

use brush_parser::word::{self, Parameter, ParameterExpr, WordPiece, WordPieceWithSource};
use brush_parser::{ParserOptions, WordParseError};

use super::{Walk, guards};

const DEEPEST_EXPANSION: usize = 16;

type Pieces = Vec<WordPieceWithSource>;
type Grammar = fn(&str, &ParserOptions) -> Result<Pieces, WordParseError>;

impl Walk<'_> {
    /// The word after quote removal, if nothing in it expands.
    pub(super) fn literal(&self, word: &str) -> Option<String> {
        if !word.contains(['\'', '"', '\\', '$', '`']) {
            return (!may_expand(word)).then(|| word.to_owned());
        }
        guards::check_word(word).ok()?;
        unquote(&word::parse(word, &self.options).ok()?, false)
    }

    pub(super) fn word(&mut self, word: &str) {
        if word.starts_with('{') && word.contains('[') {
            self.reading.doubt("{name[index]}> evaluates its index");
        }
        self.expand(word, word::parse);
    }

    /// Text in which quotes are ordinary characters, as in a here-document.
    pub(super) fn expanded_text(&mut self, text: &str) {
        self.expand(text, word::parse_heredoc);
    }

    pub(super) fn arithmetic(&mut self, expression: &str) {
        if expression.contains(|c: char| c.is_alphabetic() || "_$`".contains(c)) {
            self.reading.doubt("arithmetic evaluates its variables");
        }
        self.word(expression);
    }

    pub(super) fn subscript(&mut self, index: &str) {
        self.reading.doubt("a subscript is evaluated");
        self.word(index);
    }

    fn expand(&mut self, text: &str, grammar: Grammar) {
        if !text.contains(['$', '`']) {
            return;
        }
        if self.depth == DEEPEST_EXPANSION {
            return self.reading.object("nested too deeply");
        }
        let pieces = guards::check_word(text)
            .and_then(|()| grammar(text, &self.options).or(Err("syntax error")));
        self.depth += 1;
        match pieces {
            Ok(pieces) => self.pieces(text, &pieces, false),
            Err(reason) => self.reading.object(reason),
        }
        self.depth -= 1;
    }

    fn pieces(&mut self, source: &str, pieces: &[WordPieceWithSource], quoted: bool) {
        for piece in pieces {
            let after = source.get(piece.end_index..).unwrap_or_default();
            match &piece.piece {
                WordPiece::DoubleQuotedSequence(inner)
                | WordPiece::GettextDoubleQuotedSequence(inner) => self.pieces(source, inner, true),
                WordPiece::CommandSubstitution(script) => self.script(script),
                WordPiece::BackquotedCommandSubstitution(_) => {
                    let inside = source.get(piece.start_index + 1..piece.end_index - 1);
                    self.script(&unescape_backquoted(inside.unwrap_or_default(), quoted));
                }
                WordPiece::ArithmeticExpression(expression) => self.arithmetic(&expression.value),
                WordPiece::ParameterExpansion(expansion) => {
                    if after.contains('[') {
                        self.reading.doubt("zsh may read a subscript");
                    }
                    self.parameter(expansion);
                }
                // brush goes on inside a substitution whose end it missed, with the wrong quoting.
                WordPiece::Text(text) if text.ends_with('$') && after.starts_with('(') => {
                    self.reading.object("a substitution was not understood");
                }
                // What brush cannot read as an expansion, such as zsh's ${(e)x}, it leaves as text.
                WordPiece::Text(text) if text.contains(['$', '`']) => {
                    self.reading.doubt("an expansion was not understood");
                }
                _ => {}
            }
        }
    }

    fn parameter(&mut self, expansion: &ParameterExpr) {
        use ParameterExpr as E;
        match expansion {
            E::Parameter {
                parameter: Parameter::NamedWithIndex { index, .. },
                ..
            } => return self.subscript(index),
            E::Parameter {
                indirect: false, ..
            } => return,
            E::UseDefaultValues {
                default_value: operand,
                ..
            }
            | E::AssignDefaultValues {
                default_value: operand,
                ..
            }
            | E::IndicateErrorIfNullOrUnset {
                error_message: operand,
                ..
            }
            | E::UseAlternativeValue {
                alternative_value: operand,
                ..
            }
            | E::RemoveSmallestSuffixPattern {
                pattern: operand, ..
            }
            | E::RemoveLargestSuffixPattern {
                pattern: operand, ..
            }
            | E::RemoveSmallestPrefixPattern {
                pattern: operand, ..
            }
            | E::RemoveLargestPrefixPattern {
                pattern: operand, ..
            }
            | E::UppercaseFirstChar {
                pattern: operand, ..
            }
            | E::UppercasePattern {
                pattern: operand, ..
            }
            | E::LowercaseFirstChar {
                pattern: operand, ..
            }
            | E::LowercasePattern {
                pattern: operand, ..
            } => operand.iter().for_each(|it| self.word(it)),
            E::ReplaceSubstring {
                pattern,
                replacement,
                ..
            } => {
                self.word(pattern);
                if let Some(replacement) = replacement {
                    self.word(replacement);
                }
            }
            E::Substring { offset, length, .. } => {
                self.word(&offset.value);
                if let Some(length) = length {
                    self.word(&length.value);
                }
            }
            _ => {}
        }
        self.reading.doubt("a parameter operator can evaluate text");
    }
}

/// Whether unquoted text may be a pattern or a brace expansion.
fn may_expand(text: &str) -> bool {
    text.contains(['*', '?', '[', '{', '$', '`'])
}

fn unquote(pieces: &[WordPieceWithSource], quoted: bool) -> Option<String> {
    let unquoted = pieces.iter().map(|piece| match &piece.piece {
        WordPiece::Text(text) if quoted || !may_expand(text) => Some(text.clone()),
        WordPiece::SingleQuotedText(text) => Some(text.clone()),
        WordPiece::AnsiCQuotedText(text) if !text.contains('\\') => Some(text.clone()),
        WordPiece::DoubleQuotedSequence(inner) => unquote(inner, true),
        WordPiece::EscapeSequence(escape) => escape.strip_prefix('\\').map(str::to_owned),
        _ => None,
    });
    unquoted.collect()
}

/// Between backquotes a backslash escapes only `$`, a backquote and itself, and within double
/// quotes also `"`.
fn unescape_backquoted(text: &str, quoted: bool) -> String {
    let is_escapable = |c: &char| matches!(c, '$' | '`' | '\\') || quoted && *c == '"';
    let mut script = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let escaped = characters.next_if(|next| character == '\\' && is_escapable(next));
        script.push(escaped.unwrap_or(character));
    }
    script
}
