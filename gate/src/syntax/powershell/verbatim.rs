//! The text after `--%`, which PowerShell hands to a native program unparsed. Only `%NAME%` is
//! expanded in it, and the program splits it by the rules of the Windows C runtime.

use super::chars::{is_double_quote, is_newline, is_space, is_wildcard};
use super::{Read, Reader};
use crate::cursor::Cursor;
use crate::syntax::{Expr, Store, Variable};
use crate::text::Text;

impl Reader<'_> {
    /// Reads to the end of the line, or to a `|` or `&&` outside double quotes.
    pub(super) fn verbatim_words(&mut self) -> Read<Vec<Expr>> {
        // PowerShell would find the end in the unescaped text but pass on the escaped one.
        if self.unescaped {
            return self.refuse("a `--%` among escaped quotes");
        }
        self.cursor.eat_while(is_space);
        let start = self.cursor.at();
        let mut quoted = false;
        while let Some(next) = self.cursor.peek() {
            if is_newline(next) || (!quoted && (next == '|' || self.cursor.sees("&&"))) {
                break;
            }
            quoted ^= is_double_quote(next);
            self.cursor.bump();
        }
        let line = self.cursor.since(start);
        self.budget.spend(line.len())?;

        // A name may contain spaces, so its two percent signs can be in different words.
        let expands = line.as_str().matches('%').nth(1).is_some();
        let mut cursor = Cursor::new(&line);
        let mut words = Vec::new();
        while let Some(word) = native_word(&mut cursor) {
            self.charge_node()?;
            words.push(if expands && word.as_str().contains('%') {
                self.with_environment(word)?
            } else if word.as_str().contains(is_wildcard) {
                Expr::Glob(Box::new(Expr::Literal(word)))
            } else {
                Expr::Literal(word)
            });
        }
        Ok(words)
    }

    fn with_environment(&self, word: Text) -> Read<Expr> {
        let span = word.span();
        let signs: Vec<usize> = word.as_str().match_indices('%').map(|(at, _)| at).collect();
        let mut operands = Vec::new();
        // When a name is not set, its closing sign may open the next.
        for (open, close) in signs.iter().zip(signs.iter().skip(1)) {
            self.charge_node()?;
            let name = word.slice(open + 1..*close);
            if !name.is_empty() {
                let store = Store::Environment;
                operands.push(Expr::Variable(Variable { name, store }));
            }
        }
        operands.insert(0, Expr::Literal(word));
        Ok(Expr::Derived(operands, span))
    }
}

fn native_word(cursor: &mut Cursor<'_>) -> Option<Text> {
    let is_blank = |next| matches!(next, ' ' | '\t');
    cursor.eat_while(is_blank);
    cursor.peek()?;
    let mut word = Text::new("", cursor.origin());
    let mut quoted = false;
    while let Some(next) = cursor.peek().filter(|next| quoted || !is_blank(*next)) {
        match next {
            // Backslashes escape one another only before a quote, and an odd one escapes that.
            '\\' => {
                let run = cursor.take_while(|next| next == '\\');
                let before_quote = cursor.sees("\"");
                word.append_part(&run, 0..run.len() / if before_quote { 2 } else { 1 });
                if before_quote && run.len() % 2 == 1 {
                    cursor.copy_to(&mut word);
                }
            }
            '"' => {
                cursor.bump();
                if quoted && cursor.sees("\"") {
                    cursor.copy_to(&mut word);
                } else {
                    quoted = !quoted;
                }
            }
            _ => cursor.copy_to(&mut word),
        }
    }
    Some(word)
}
