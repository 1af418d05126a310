//! One command: a block, a comment, or a program with its arguments and redirections.

use super::Reader;
use super::tokens::{copy_quotation, is_delimiter, without_quotes};
use crate::budget::NODE_COST;
use crate::cursor::Cursor;
use crate::names::Names;
use crate::syntax::{Call, Node, Read, Redirect, split_command_line};
use crate::text::{Span, Text};

/// The commands that cmd carries out itself. They need no delimiter after them, as in `echo.`.
const INTERNAL: Names = Names(
    "call cd chdir cls copy del dir echo erase exit goto md mkdir move popd pushd rd rem ren rename
    rmdir set start title type",
);

/// The lengths that the name at the start of a command may have, of which `whole` is the greatest.
fn name_lengths(whole: &str) -> Vec<usize> {
    let lower = whole.to_ascii_lowercase();
    let cut = |ends: &[char]| lower.find(ends).and_then(|at| lower.split_at_checked(at));
    match (
        cut(&['.', '\\', '/', ':', '(', '+', '[', ']']),
        cut(&['/', '(']),
    ) {
        // `start.bat` and `echo:\..\job` are files if there are such.
        (Some((name, rest)), _) if INTERNAL.contains(name) && rest.contains(['.', '\\']) => {
            vec![name.len(), whole.len()]
        }
        (Some((name, _)), _) if INTERNAL.contains(name) => vec![name.len()],
        // A slash begins a switch, as in `cmd/c`, or is part of a path.
        (_, Some((name, _))) if name.ends_with(char::is_alphanumeric) && !name.contains('"') => {
            vec![name.len(), whole.len()]
        }
        _ => vec![whole.len()],
    }
}

impl Reader<'_, '_> {
    pub(super) fn command(&mut self) -> Read<Node> {
        let mut redirects = Vec::new();
        loop {
            self.skip_delimiters();
            // A bracket that closes nothing is no error.
            if !(self.cursor.eat("@")
                || (self.blocks == 0 && self.cursor.eat(")"))
                || self.redirect(&mut redirects)?)
            {
                break;
            }
        }
        let node = if self.cursor.eat("(") {
            return self.block(redirects);
        } else if redirects.is_empty() && self.comment() {
            Node::Sequence(Vec::new())
        } else if self.eat_token(&["if"], &['/'])? {
            self.condition()?
        } else if self.eat_token(&["for"], &['/'])? {
            self.repetition()?
        } else {
            self.simple(&mut redirects)?
        };
        Ok(redirected(node, redirects))
    }

    /// `rem` takes the rest of its line, with any operators.
    fn comment(&mut self) -> bool {
        let is_comment =
            self.cursor.rest().split_at_checked(3).is_some_and(|it| {
                it.0.eq_ignore_ascii_case("rem") && it.1.starts_with([' ', '\t'])
            });
        // Whether it takes the closing bracket too is not worth relying on.
        let is_comment = is_comment && (self.blocks == 0 || self.state.mode.is_rough);
        if is_comment {
            let line = self.cursor.take_while(|next| next != '\n');
            self.state.script.comments.push(line);
        }
        is_comment
    }

    fn block(&mut self, mut redirects: Vec<Redirect>) -> Read<Node> {
        let _level = self.state.budget.nest()?;
        self.blocks += 1;
        let body = self.lines(&mut Vec::new())?;
        self.blocks -= 1;
        self.cursor.eat(")");
        self.skip_delimiters();
        while self.redirect(&mut redirects)? {
            self.skip_delimiters();
        }
        let block = redirected(Node::Sequence(body), redirects);
        // Either branch is only possible, so an `else` need not find its `if`.
        if self.eat_token(&["else"], &['('])? {
            return Ok(Node::Sequence(vec![block, Node::Maybe(self.list()?)]));
        }
        Ok(block)
    }

    fn simple(&mut self, redirects: &mut Vec<Redirect>) -> Read<Node> {
        let (start, before) = (self.cursor.at(), self.state.mark());
        let mut line = Text::default();
        while self.cursor.peek().is_some_and(|next| !self.is_end(next)) {
            if !self.redirect(redirects)? {
                self.copy_piece(&mut line)?;
            }
        }
        let span = self.cursor.span_since(start);
        let mut line = self.state.expand_late(&line)?;
        let mut nodes = Vec::new();
        let mut calls = self.calls(&line, span)?;
        if let Some(rest) = calls.iter().find_map(|it| it.1.as_ref()) {
            let target = rest.as_str().split(is_delimiter).find(|it| !it.is_empty());
            let label = target.filter(|it| it.starts_with(':') && self.state.mode.is_rough);
            self.state.called.extend(label.map(str::to_lowercase));
            nodes = self.state.read_again(before, span)?;
            if line.as_str().contains('%') {
                line = self.state.expand_early(&line)?;
                line = self.state.expand_late(&line)?;
                calls = self.calls(&line, span)?;
            }
        }
        let is_certain = calls.len() == 1;
        nodes.extend(calls.into_iter().map(|(call, _)| {
            if is_certain {
                call
            } else {
                Node::Maybe(vec![call])
            }
        }));
        Ok(match <[Node; 1]>::try_from(nodes) {
            Ok([only]) => only,
            Err(nodes) => Node::Sequence(nodes),
        })
    }

    /// Each way to read a line as a call. One of `call` comes with the rest of the line.
    fn calls(&mut self, line: &Text, span: Span) -> Read<Vec<(Node, Option<Text>)>> {
        // The name ends at any delimiter, and the program cuts up the rest by its own rules.
        let mut cursor = Cursor::new(line);
        cursor.eat_while(|next| is_delimiter(next) || next == '@');
        let (start, mut whole) = (cursor.at(), Text::default());
        while cursor.peek().is_some_and(|next| !is_delimiter(next)) {
            if !copy_quotation(&mut cursor, &mut whole) {
                cursor.copy_to(&mut whole);
            }
        }
        let mut calls = Vec::new();
        for length in name_lengths(whole.as_str()) {
            let (name, rest) = (
                without_quotes(&whole.slice(0..length)),
                line.tail(start + length),
            );
            if name.is_empty() {
                self.state.script.names.push(line.clone());
                continue;
            } else if name.as_str().contains('%') || name.as_str().eq_ignore_ascii_case("doskey") {
                self.state.doubt(span, "cmd syntax that is not supported")?;
            }
            let is_call = name.as_str().eq_ignore_ascii_case("call");
            let words: Vec<Text> = [name]
                .into_iter()
                .chain(split_command_line(&rest))
                .collect();
            self.state.budget.spend(words.len() * NODE_COST)?;
            let call = Node::Call(Call {
                environment: Vec::new(),
                words: words.iter().map(|it| self.state.word(it)).collect(),
                span,
                word_spans: Vec::new(),
            });
            calls.push((call, is_call.then_some(rest)));
        }
        Ok(calls)
    }

    /// Reads a redirection, if one comes next.
    fn redirect(&mut self, redirects: &mut Vec<Redirect>) -> Read<bool> {
        let is_arrow = |next| matches!(next, '<' | '>');
        let before = self.cursor.text().as_str().get(..self.cursor.at());
        let last = before.and_then(|it| it.chars().next_back());
        let handle = self.cursor.peek().filter(|next| {
            next.is_ascii_digit()
                && self.cursor.peek_second().is_some_and(is_arrow)
                && last.is_none_or(|it| is_delimiter(it) || "\n&|()\"@".contains(it))
        });
        if handle.is_some() {
            self.cursor.bump();
        }
        let operator = self.cursor.eat_while(is_arrow);
        if operator.is_empty() {
            return Ok(false);
        }
        self.state.budget.spend(NODE_COST)?;
        if self.cursor.sees("&")
            && self
                .cursor
                .peek_second()
                .is_some_and(|it| it.is_ascii_digit())
        {
            self.cursor.seek(self.cursor.at() + 2);
            redirects.push(Redirect::Merge);
            return Ok(true);
        }
        let file = self.token(if self.blocks > 0 { &[')'] } else { &[] })?;
        let file = self.state.operand(&file)?;
        redirects.push(match operator {
            "<" => Redirect::Read(file),
            _ => Redirect::Write {
                file,
                append: operator == ">>",
                // `echo` prints the quotes that its words have lost here.
                whole: self.state.mode.is_rough && handle.is_none_or(|it| it == '1'),
            },
        });
        Ok(true)
    }
}

fn redirected(node: Node, redirects: Vec<Redirect>) -> Node {
    if redirects.is_empty() {
        return node;
    }
    Node::Redirected(Box::new(node), redirects)
}
