//! Quotes, carets and delimiters.

use super::Reader;
use crate::cursor::Cursor;
use crate::syntax::Read;
use crate::text::Text;

pub(super) fn is_delimiter(character: char) -> bool {
    character.is_whitespace() && character != '\n' || matches!(character, ',' | ';' | '=')
}

pub(super) fn is_operator(character: char) -> bool {
    matches!(character, '&' | '|' | '<' | '>' | '\n')
}

pub(super) fn without_quotes(text: &Text) -> Text {
    Text::join(&text.split(|next| next == '"'), "")
}

/// Copies a quotation with its quotes, if one comes next. The end of the line closes it too.
pub(super) fn copy_quotation(cursor: &mut Cursor<'_>, target: &mut Text) -> bool {
    let start = cursor.at();
    let is_quotation = cursor.eat("\"");
    if is_quotation {
        cursor.eat_while(|next| !matches!(next, '"' | '\n'));
        cursor.eat("\"");
        target.append(&cursor.since(start));
    }
    is_quotation
}

/// The text with one level of escapes less.
pub(super) fn without_carets(text: &Text) -> Text {
    let (mut cursor, mut bare) = (Cursor::new(text), Text::default());
    while cursor.peek().is_some() {
        if !copy_quotation(&mut cursor, &mut bare) && !cursor.eat("^\n") {
            cursor.eat("^");
            cursor.copy_to(&mut bare);
        }
    }
    bare
}

impl Reader<'_, '_> {
    pub(super) fn skip_delimiters(&mut self) {
        loop {
            self.cursor.eat_while(is_delimiter);
            let continues = self.cursor.rest().strip_prefix("^\n");
            if !continues.is_some_and(|it| it.starts_with(is_delimiter)) {
                return;
            }
            self.cursor.eat("^\n");
        }
    }

    /// Whether the command ends at this character.
    pub(super) fn is_end(&self, character: char) -> bool {
        matches!(character, '&' | '|' | '\n') || (character == ')' && self.blocks > 0)
    }

    /// Copies a quotation with its quotes, or one character without its escape.
    pub(super) fn copy_piece(&mut self, target: &mut Text) -> Read<()> {
        let start = self.cursor.at();
        if copy_quotation(&mut self.cursor, target) {
            return Ok(());
        } else if self.cursor.eat("^") {
            let continues = self.cursor.eat("\n");
            let next = self.cursor.peek().unwrap_or(' ');
            if is_operator(next) || matches!(next, '"' | '^' | '(' | ')') {
                self.state.latent += 1;
            }
            // cmd escapes the first character of the next line as well, but not in every place.
            if continues && (is_operator(next) || matches!(next, ')' | ':')) {
                let span = self.cursor.span_since(start);
                return self
                    .state
                    .doubt(span, "an operator after a caret and a line break");
            }
        }
        self.cursor.copy_to(target);
        Ok(())
    }

    /// The text up to a delimiter, an operator or one of `ends`.
    pub(super) fn token(&mut self, ends: &[char]) -> Read<Text> {
        self.skip_delimiters();
        let mut token = Text::new("", self.cursor.origin());
        let is_inside = |next| !is_delimiter(next) && !is_operator(next) && !ends.contains(&next);
        while self.cursor.peek().is_some_and(is_inside) {
            self.copy_piece(&mut token)?;
        }
        self.state.budget.spend(token.len())?;
        Ok(token)
    }

    /// Moves past the next token if it is one of these, in any letter case.
    pub(super) fn eat_token(&mut self, words: &[&str], ends: &[char]) -> Read<bool> {
        let before = (self.cursor, self.state.latent);
        let token = self.token(ends)?;
        let is_found = words
            .iter()
            .any(|it| it.eq_ignore_ascii_case(token.as_str()));
        if !is_found {
            (self.cursor, self.state.latent) = before;
        }
        Ok(is_found)
    }
}
