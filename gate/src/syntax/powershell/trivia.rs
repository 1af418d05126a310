//! What lies between constructs: spaces, comments and line ends, and the keywords and names that
//! mark where one begins.

use super::chars::{
    is_dash, is_doubtful_letter, is_name_part, is_name_start, is_newline, is_space, is_word_end,
    leading,
};
use super::{Read, Reader};
use crate::text::Text;

impl Reader<'_> {
    /// Skips spaces, comments and escaped line ends.
    pub(super) fn skip_spaces(&mut self) -> Read<()> {
        loop {
            self.cursor.eat_while(is_space);
            match self.cursor.peek() {
                Some('#') => self.line_comment()?,
                Some('<') if self.cursor.sees("<#") => self.block_comment()?,
                Some('`') if self.cursor.peek_second().is_some_and(char::is_whitespace) => {
                    self.cursor.bump();
                    if !self.cursor.eat("\r\n") {
                        self.cursor.bump();
                    }
                }
                _ => return Ok(()),
            }
        }
    }

    /// Like [`Self::skip_spaces`], and line ends too.
    pub(super) fn skip_lines(&mut self) -> Read<()> {
        self.skip_across(is_newline)
    }

    /// Like [`Self::skip_lines`], and semicolons too.
    pub(super) fn skip_separators(&mut self) -> Read<()> {
        self.skip_across(|next| next == ';' || is_newline(next))
    }

    fn skip_across(&mut self, is_separator: impl Fn(char) -> bool) -> Read<()> {
        loop {
            self.skip_spaces()?;
            if self.cursor.eat_while(&is_separator).is_empty() {
                return Ok(());
            }
        }
    }

    fn line_comment(&mut self) -> Read<()> {
        self.charge_node()?;
        let start = self.cursor.at();
        let comment = self.cursor.take_while(|next| !is_newline(next));
        if may_load_code(comment.as_str()) {
            return self.refuse_at(start, "a `#requires` line that may load code");
        }
        self.comments.push(comment);
        Ok(())
    }

    pub(super) fn block_comment(&mut self) -> Read<()> {
        self.charge_node()?;
        let start = self.cursor.at();
        self.cursor.eat("<#");
        let Some(length) = self.cursor.rest().find("#>") else {
            return self.refuse_at(start, "an unclosed comment");
        };
        self.advance(length + "#>".len());
        self.comments.push(self.cursor.since(start));
        Ok(())
    }

    /// Whether a statement ends here. Spaces must have been skipped.
    pub(super) fn at_statement_end(&self) -> bool {
        let next = self.cursor.peek();
        next.is_none_or(|next| is_newline(next) || matches!(next, ';' | ')' | '}'))
    }

    /// Whether `keyword` comes next as a whole word: `return$x` and `if-x` are names of commands.
    pub(super) fn sees_keyword(&self, keyword: &str) -> bool {
        let split = self.cursor.rest().split_at_checked(keyword.len());
        split.is_some_and(|(word, rest)| word.eq_ignore_ascii_case(keyword) && is_word_end(rest))
    }

    pub(super) fn eat_keyword(&mut self, keyword: &str) -> bool {
        let found = self.sees_keyword(keyword);
        if found {
            self.advance(keyword.len());
        }
        found
    }

    /// Moves past a keyword that carries a statement on, such as `else`, on this line or a later one.
    pub(super) fn eat_clause(&mut self, keyword: &str) -> Read<bool> {
        let before = self.mark();
        self.skip_lines()?;
        let found = self.eat_keyword(keyword);
        if found {
            self.skip_lines()?;
        } else {
            self.rewind(before)?;
        }
        Ok(found)
    }

    /// Reads the name of a member, key, label or class.
    pub(super) fn identifier(&mut self) -> Read<Text> {
        self.charge_node()?;
        if !self.next_is(is_name_start) {
            return self.refuse("text where a name belongs");
        }
        let name = self.cursor.take_while(is_name_part);
        self.check_name_end()?;
        Ok(name)
    }

    /// Reads an identifier that has no place in the tree.
    pub(super) fn record_identifier(&mut self) -> Read<()> {
        let name = self.identifier()?;
        self.names.push(name);
        Ok(())
    }

    pub(super) fn check_name_end(&self) -> Read<()> {
        if self.next_is(is_doubtful_letter) {
            return self.refuse("an unusual letter in a name");
        }
        Ok(())
    }
}

/// Whether a comment is a `#requires` line that asks for more than a version, an edition or
/// elevation. The others import modules, assemblies or snap-ins.
fn may_load_code(comment: &str) -> bool {
    let Some((directive, demands)) = comment.split_at_checked("#requires".len()) else {
        return false;
    };
    let is_harmless = |parameter: &str| {
        let name = leading(parameter, is_name_part).to_ascii_lowercase();
        name.starts_with(['v', 'r']) || name.starts_with("pse")
    };
    directive.eq_ignore_ascii_case("#requires") && !demands.split(is_dash).skip(1).all(is_harmless)
}
