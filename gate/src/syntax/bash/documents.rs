//! Here-documents.

use super::outline::FILLER;
use super::words::Enclosure;
use super::{Reader, is_metacharacter};
use crate::syntax::{Document, Expr, Read, ReadError};
use crate::text::Text;

/// A here-document whose operator has been read, and whose body has not.
pub(super) struct PendingDocument {
    delimiter: Text,
    expands: bool,
    strips_tabs: bool,
    body: Document,
}

impl<'a> Reader<'a> {
    /// Reads the word after `<<`.
    pub(super) fn document_header(&mut self, strips_tabs: bool) -> Read<Document> {
        let start = self.cursor.at();
        let mut delimiter = Text::default();
        let mut expands = true;
        while let Some(next) = self.cursor.peek().filter(|next| !is_metacharacter(*next)) {
            match next {
                '\'' | '"' => {
                    self.cursor.bump();
                    delimiter.append(&self.cursor.take_while(|inner| inner != next));
                    self.cursor.bump();
                    expands = false;
                }
                '\\' => {
                    self.cursor.bump();
                    self.cursor.copy_to(&mut delimiter);
                    expands = false;
                }
                _ => self.cursor.copy_to(&mut delimiter),
            }
        }
        // Shells do not agree on what these mean in a delimiter.
        let is_odd = |character: char| character.is_control() || "$`\\()".contains(character);
        if delimiter.is_empty()
            || delimiter.as_str().ends_with(' ')
            || delimiter.as_str().contains(is_odd)
        {
            return self.refuse_since(start, "an unusual here-document delimiter");
        }
        self.outline.mask(start..self.cursor.at(), FILLER);
        self.script.names.push(delimiter.clone());
        let body = Document::default();
        self.pending.push(PendingDocument {
            delimiter,
            expands,
            strips_tabs,
            body: body.clone(),
        });
        Ok(body)
    }

    pub(super) fn read_pending_documents(&mut self) -> Read<()> {
        for document in std::mem::take(&mut self.pending) {
            let start = self.cursor.at();
            let text = self.document_lines(&document)?;
            self.outline.blank(start..self.cursor.at());
            let body = if document.expands {
                self.expand_document(&text)?
            } else {
                Expr::Literal(text)
            };
            document.body.get_or_init(|| body);
        }
        Ok(())
    }

    /// The body, up to the delimiter's line.
    fn document_lines(&mut self, document: &PendingDocument) -> Read<Text> {
        let delimiter = document.delimiter.as_str();
        let mut body = Text::default();
        while self.cursor.peek().is_some() {
            let start = self.cursor.at();
            if document.strips_tabs {
                self.cursor.eat_while(|next| next == '\t');
            }
            let (line, last_part) = self.logical_line(document.expands);
            if line.as_str() == delimiter && last_part.is_none() {
                self.script.names.push(line);
                self.cursor.eat("\n");
                return Ok(body);
            }
            // Some shells end a document at a delimiter that a continuation builds or precedes,
            // and bash ends one inside `$(…)` at a delimiter that a parenthesis follows.
            let is_disputed = |part: &str| {
                let after = part.trim_start_matches('\t').strip_prefix(delimiter);
                after.is_some_and(|after| {
                    (last_part.is_some() && after.is_empty())
                        || (self.substitutions > 0 && after.contains(')'))
                })
            };
            if is_disputed(line.as_str()) || last_part.is_some_and(is_disputed) {
                return self.refuse_since(start, "a line that ends a here-document in some shells");
            }
            body.append(&line);
            self.cursor.copy_to(&mut body);
        }
        let span = document.delimiter.span();
        Err(ReadError::Unreadable(
            span,
            "a here-document that is never closed",
        ))
    }

    /// The next line. If it was joined from several, also the last of them.
    fn logical_line(&mut self, joins: bool) -> (Text, Option<&'a str>) {
        let mut line = Text::default();
        let mut is_joined = false;
        loop {
            let start = self.cursor.at();
            let part = self.cursor.eat_while(|next| next != '\n');
            let backslashes = part.len() - part.trim_end_matches('\\').len();
            let continues = joins && backslashes % 2 == 1 && self.cursor.eat("\n");
            line.append_part(
                self.cursor.text(),
                start..start + part.len() - usize::from(continues),
            );
            if !continues {
                return (line, is_joined.then_some(part));
            }
            is_joined = true;
        }
    }

    fn expand_document(&mut self, text: &Text) -> Read<Expr> {
        let _level = self.budget.nest()?;
        self.budget.spend(text.len())?;
        let mut reader = self.embedded(text);
        let body = reader.enclosed(Enclosure::Document)?;
        if reader.flavour != super::Flavour::Unconfirmed {
            reader.outline.confirm_quoted(text, reader.budget)?;
        }
        Ok(body)
    }
}
