//! Commands: their names, parameters, arguments and redirections.

use super::chars::{ends_word, is_dash, is_name_part, is_name_start, is_quote, is_word_end};
use super::values::Mode;
use super::{Read, Reader};
use crate::syntax::{Expr, Node, Redirect};
use crate::text::Text;

const STOP_PARSING: &str = "--%";

/// One token among a command's arguments.
enum Token {
    Value(Expr),
    /// A bare word with a variable or a subexpression in it.
    Expanding(Expr),
    /// `-Name` or `-Name:`, as written.
    Parameter(Text),
    /// `--`, after which nothing is a parameter.
    EndOfParameters(Text),
    /// `--%`, after which nothing is parsed.
    StopParsing,
}

impl Reader<'_> {
    pub(super) fn command(&mut self) -> Read<Node> {
        let start = self.cursor.at();
        let mut words = vec![self.command_name()?];
        let mut redirects = Vec::new();
        let mut takes_parameters = true;
        let (mut word_spans, mut word_start) = (Vec::new(), start);
        let mut end;
        loop {
            end = self.cursor.at();
            word_spans.resize(words.len(), self.cursor.span_since(word_start));
            self.skip_spaces()?;
            word_start = self.cursor.at();
            if self.at_command_end() {
                break;
            }
            if let Some(redirect) = self.redirect()? {
                redirects.push(redirect);
                continue;
            }
            match self.token()? {
                Token::Value(first) | Token::Expanding(first) => words.push(self.list(first)?),
                Token::Parameter(text) if takes_parameters => self.parameter(&text, &mut words)?,
                Token::Parameter(text) | Token::EndOfParameters(text) => {
                    takes_parameters = false;
                    words.push(Expr::Literal(text));
                }
                Token::StopParsing => {
                    words.extend(self.verbatim_words()?);
                    end = self.cursor.at();
                    break;
                }
            }
        }
        #[cfg(feature = "lab")]
        self.note(super::survey::Landmark::Command, start, end);
        let call = self.call(words, self.cursor.text().span_of(start..end), word_spans);
        Ok(redirected(call, redirects))
    }

    fn at_command_end(&self) -> bool {
        self.at_statement_end() || self.next_is(|next| matches!(next, '|' | '&'))
    }

    fn command_name(&mut self) -> Read<Expr> {
        let invoked = self.sees_lone_dot() || (self.cursor.sees("&") && !self.cursor.sees("&&"));
        if invoked {
            self.cursor.bump();
            self.skip_spaces()?;
        }
        let start = self.cursor.at();
        match self.token()? {
            // Without an operator, the name is the text of the expansion and not its value.
            Token::Expanding(_) if !invoked => self.refuse_at(start, "a `$` in a command's name"),
            Token::Value(Expr::Glob(name)) if is_literal(&name, "?") => Ok(*name),
            Token::Value(name) | Token::Expanding(name) => Ok(name),
            Token::Parameter(name) => Ok(Expr::Literal(name)),
            Token::EndOfParameters(_) | Token::StopParsing => {
                self.refuse_at(start, "dashes where a command belongs")
            }
        }
    }

    /// Whether a dot is a token by itself, as in `. ./x`, `.$x` and `.'x'` but not in `.\x`.
    fn sees_lone_dot(&self) -> bool {
        let after = self.cursor.rest().strip_prefix('.');
        after.is_some_and(|rest| is_word_end(rest) || rest.starts_with(['$', '"', '\'']))
    }

    fn parameter(&mut self, written: &Text, words: &mut Vec<Expr>) -> Read<()> {
        let dash_length = written.as_str().chars().next().map_or(0, char::len_utf8);
        let mut name = Text::new("-", written.origin(0));
        name.append_part(written, dash_length..written.len());
        words.push(Expr::Parameter(name));
        if written.as_str().ends_with(':') {
            self.skip_spaces()?;
            words.push(self.argument_list()?);
        }
        Ok(())
    }

    /// Reads an argument that may be a list, where no parameter can stand.
    pub(super) fn argument_list(&mut self) -> Read<Expr> {
        let first = self.argument()?;
        self.list(first)
    }

    /// Reads what commas join to `first`.
    fn list(&mut self, first: Expr) -> Read<Expr> {
        let mut items = Vec::new();
        loop {
            let before = self.mark();
            self.skip_spaces()?;
            if !self.cursor.eat(",") {
                self.rewind(before)?;
                break;
            }
            self.skip_lines()?;
            items.push(self.argument()?);
        }
        if items.is_empty() {
            return Ok(first);
        }
        items.insert(0, first);
        Ok(Expr::List(items))
    }

    /// Reads a single argument, where no parameter can stand.
    pub(super) fn argument(&mut self) -> Read<Expr> {
        let start = self.cursor.at();
        match self.token()? {
            Token::Value(value) | Token::Expanding(value) => Ok(value),
            Token::Parameter(text) => Ok(Expr::Literal(text)),
            Token::EndOfParameters(_) | Token::StopParsing => {
                self.refuse_at(start, "dashes where a value belongs")
            }
        }
    }

    /// The first characters decide the kind. Most kinds turn into a bare word if more is glued on.
    fn token(&mut self) -> Read<Token> {
        self.charge_node()?;
        let start = self.cursor.at();
        if self.sees_delimited_value() {
            return self.delimited_token();
        }
        if self.at_command_end() || self.next_is(|next| matches!(next, ',' | '<')) {
            return self.refuse("an operator where a word belongs");
        }
        if redirection_operator(self.cursor.rest()).is_some() {
            return self.refuse("a redirection where a word belongs");
        }
        if self.sees_lone_dot() || self.cursor.sees("]") {
            self.cursor.bump();
            return Ok(Token::Value(Expr::Literal(self.cursor.since(start))));
        }
        if self.sees_variable() || self.cursor.sees("@") {
            if let Some(value) = self.variable_token()? {
                return Ok(Token::Value(value));
            }
        } else if self.next_is(is_dash) {
            if let Some(token) = self.dash_token() {
                return Ok(token);
            }
        } else if self.cursor.eat(":") && self.next_is(is_name_start) {
            // After what looked like a label, PowerShell takes one character as it is.
            self.cursor.eat_while(is_name_part);
            if self.next_is(|next| is_quote(next) || matches!(next, '$' | '`')) {
                return self.refuse("a quote or `$` after a label");
            }
        }
        if self.cursor.at() != start {
            self.check_name_end()?;
        }
        let word = self.bare_word(self.cursor.since(start))?;
        Ok(match word.value {
            value if word.expands => Token::Expanding(value),
            value if is_literal(&value, STOP_PARSING) => Token::StopParsing,
            value => Token::Value(value),
        })
    }

    /// A string or a bracket ends its token: `'a'b` is two arguments, where `a'b'` is one.
    fn delimited_token(&mut self) -> Read<Token> {
        let start = self.cursor.at();
        let quoted = self.sees_string();
        let root = self.value()?;
        // Whether it stops the parser depends on the token after it.
        if quoted && is_literal(&root, STOP_PARSING) {
            return self.refuse_at(start, "a quoted `--%`");
        }
        Ok(Token::Value(self.accesses(root, start, Mode::Argument)?))
    }

    /// Reads a variable with its members, or a splat, unless it is only the start of a bare word.
    fn variable_token(&mut self) -> Read<Option<Expr>> {
        let before = self.mark();
        let splats = self.cursor.sees("@");
        let first = self.cursor.peek_second();
        let variable = self.variable()?;
        let rest = self.cursor.rest();
        let stands_alone = is_word_end(rest)
            || match first {
                Some('$' | '?' | '^') => false,
                Some('{') => rest.starts_with(['.', '[']),
                _ => rest.starts_with(['.', '[', '=']) || rest.starts_with("::"),
            };
        if !stands_alone {
            self.rewind(before)?;
            return Ok(None);
        }
        match variable {
            Expr::Variable(variable) if splats && is_word_end(rest) => {
                Ok(Some(Expr::Splat(variable)))
            }
            _ if splats => self.refuse_at(before.at, "a splat of something that is no variable"),
            root => self.accesses(root, before.at, Mode::Argument).map(Some),
        }
    }

    /// Reads a parameter or `--`. Otherwise it moves past the part of a word that is taken as it is.
    fn dash_token(&mut self) -> Option<Token> {
        let start = self.cursor.at();
        self.cursor.bump();
        if self.next_is(is_dash) {
            self.cursor.bump();
            let alone = is_word_end(self.cursor.rest());
            return alone.then(|| Token::EndOfParameters(self.cursor.since(start)));
        }
        if !self.next_is(|next| is_name_start(next) || next == '?') {
            return None;
        }
        // Nothing is expanded or escaped in a parameter, and `-a.b` is two arguments.
        self.cursor.eat_while(|next| {
            !(ends_word(next) || is_quote(next) || matches!(next, '.' | '[' | ':'))
        });
        if self.next_is(is_quote) {
            return None;
        }
        self.cursor.eat(":");
        Some(Token::Parameter(self.cursor.since(start)))
    }

    /// Reads the redirections after an expression that begins a pipeline.
    pub(super) fn redirected_expression(&mut self, value: Expr) -> Read<Node> {
        let mut redirects = Vec::new();
        loop {
            self.skip_spaces()?;
            match self.redirect()? {
                Some(redirect) => redirects.push(redirect),
                None => return Ok(redirected(Node::Emit(value), redirects)),
            }
        }
    }

    fn redirect(&mut self) -> Read<Option<Redirect>> {
        let Some(stream) = redirection_operator(self.cursor.rest()) else {
            return Ok(None);
        };
        self.charge_node()?;
        self.advance(stream.len() + ">".len());
        if !stream.is_empty() && self.cursor.eat("&1") {
            return Ok(Some(Redirect::Merge));
        }
        let append = self.cursor.eat(">");
        self.skip_spaces()?;
        Ok(Some(Redirect::Write {
            file: self.argument()?,
            append,
            whole: matches!(stream, "" | "1"),
        }))
    }
}

/// The stream before the `>` at the start of `text`. It is empty if none is named.
fn redirection_operator(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(|next| matches!(next, '*' | '1'..='6'));
    let (stream, rest) = text.split_at_checked(usize::from(rest.is_some()))?;
    rest.starts_with('>').then_some(stream)
}

fn redirected(node: Node, redirects: Vec<Redirect>) -> Node {
    if redirects.is_empty() {
        return node;
    }
    Node::Redirected(Box::new(node), redirects)
}

fn is_literal(word: &Expr, expected: &str) -> bool {
    matches!(word, Expr::Literal(text) if text.as_str() == expected)
}
