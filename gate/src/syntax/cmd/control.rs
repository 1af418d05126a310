//! `if` and `for`. Each governs the rest of its line.

use super::Reader;
use super::expansions::{is_placeholder, loop_variable};
use super::tokens::{copy_quotation, is_delimiter, without_quotes};
use crate::budget::NODE_COST;
use crate::cursor::Cursor;
use crate::syntax::{Assignment, Expr, Modifier, Node, Read};
use crate::text::Text;

const TESTS: &[&str] = &["exist", "defined", "errorlevel", "cmdextversion"];
const COMPARISONS: &[&str] = &["equ", "neq", "lss", "leq", "gtr", "geq"];

/// `for /f` gives at most so many letters a value.
const MAX_TOKENS: usize = 32;

/// What stands between `for` and `do`.
struct Header {
    /// The switches and their operands, without quotes.
    options: Vec<Text>,
    letter: char,
    set: Text,
}

impl Header {
    fn has(&self, switch: &str) -> bool {
        let mut words = self.options.iter().flat_map(|it| it.as_str().split(' '));
        words.any(|it| it.eq_ignore_ascii_case(switch))
    }

    /// Each field that `tokens=1,3-4*` picks goes to the next letter.
    fn letters(&self) -> impl Iterator<Item = char> + use<> {
        let options = Text::join(&self.options, ",").as_str().to_lowercase();
        let picks = options.split_once("tokens").map_or("", |it| it.1);
        let picks = picks.split(char::is_alphabetic).next().unwrap_or_default();
        let width = |range: &str| {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let (first, last) = (first.parse::<u8>().ok()?, last.parse::<u8>().ok()?);
            Some(usize::from(last.saturating_sub(first)) + 1)
        };
        let count: usize = picks.split([',', '=', '*', ' ']).filter_map(width).sum();
        let count = count + usize::from(picks.contains('*'));
        (self.letter..=char::MAX).take(count.clamp(1, MAX_TOKENS))
    }
}

/// The members of a set, with their quotes.
fn items(set: &Text) -> Vec<Text> {
    let (mut cursor, mut items) = (Cursor::new(set), Vec::new());
    loop {
        cursor.eat_while(is_delimiter);
        let mut item = Text::default();
        while cursor.peek().is_some_and(|next| !is_delimiter(next)) {
            if !copy_quotation(&mut cursor, &mut item) {
                cursor.copy_to(&mut item);
            }
        }
        if item.is_empty() {
            return items;
        }
        items.push(item);
    }
}

impl Reader<'_, '_> {
    pub(super) fn condition(&mut self) -> Read<Node> {
        let _level = self.state.budget.nest()?;
        let ignores_case = self.eat_token(&["/i"], &[])?;
        if self.eat_token(&["not"], &[])? && !ignores_case {
            self.eat_token(&["/i"], &[])?;
        }
        let start = self.cursor;
        let mut operands = Vec::new();
        if !self.eat_token(TESTS, &[])? {
            operands.push(self.token(&[])?);
            self.cursor.eat_while(|it| is_delimiter(it) && it != '=');
            if !self.cursor.eat("==") && !self.eat_token(COMPARISONS, &[])? {
                // A variable may hold the test. If none does, cmd runs nothing at all.
                let is_held = |it: &Text| it.as_str().contains(is_placeholder);
                if !(self.state.mode.is_rough && operands.iter().any(is_held)) {
                    self.cursor = start;
                }
                return Ok(Node::Maybe(self.list()?));
            }
        }
        operands.push(self.token(&[])?);
        let mut nodes = Vec::new();
        for operand in &operands {
            // If it is empty, the next word takes its place.
            if self.state.mode.is_batch && self.state.may_vanish(operand) {
                self.state
                    .doubt(operand.span(), "a variable without quotes in an `if`")?;
            }
            let mut value = self.state.operand(operand)?;
            // Its parts may add up to a keyword.
            if operand.as_str().contains(is_placeholder)
                && !operand.as_str().contains('"')
                && operands.len() > 1
                && !self.state.mode.is_rough
            {
                value = Expr::Reread(Box::new(value), operand.span());
            }
            nodes.push(Node::Test(value));
        }
        nodes.push(Node::Maybe(self.list()?));
        Ok(Node::Sequence(nodes))
    }

    pub(super) fn repetition(&mut self) -> Read<Node> {
        let _level = self.state.budget.nest()?;
        let start = self.cursor;
        let header = self.header()?;
        self.state.budget.spend(self.cursor.at() - start.at())?;
        let span = self.cursor.span_since(start.at());
        let Some(header) = header else {
            self.state.doubt(span, "a `for` of an unknown form")?;
            self.cursor = start;
            return Ok(Node::Maybe(self.list()?));
        };
        let mut nodes = Vec::new();
        for option in &header.options {
            if option.as_str().contains(is_placeholder) && !header.has("/r") && !header.has("/f") {
                self.state
                    .doubt(span, "a variable among the switches of `for`")?;
            }
            nodes.push(Node::Test(self.state.operand(option)?));
        }
        let value = if header.has("/f") {
            self.fields(&header)?
        } else if header.has("/l") {
            Expr::Number(vec![self.state.operand(&header.set)?], span)
        } else {
            self.files(&header)?
        };
        let outer = self.state.letters.len();
        let mut value = Some(value);
        for letter in header.letters() {
            let first = || Expr::Variable(loop_variable(header.letter, span.start));
            nodes.push(Node::Assign(Assignment {
                variable: loop_variable(letter, span.start),
                value: value.take().unwrap_or_else(first),
            }));
            self.state.letters.push(letter);
        }
        nodes.extend(self.list()?);
        self.state.letters.truncate(outer);
        Ok(Node::Maybe(nodes))
    }

    fn header(&mut self) -> Read<Option<Header>> {
        let mut options = Vec::new();
        let letter = loop {
            let token = self.token(&[])?;
            // On a command line `%%i` is a mistake, after which nothing runs.
            let doubled = token
                .as_str()
                .strip_prefix('%')
                .filter(|it| it.len() == 2 && it.starts_with('%'));
            let mut characters = doubled.unwrap_or(token.as_str()).chars();
            match (characters.next(), characters.next(), characters.next()) {
                (None, ..) => return Ok(None),
                (Some('%'), Some(letter), None) => break letter,
                // Switches may touch, as in `/d/r`.
                (Some('/'), ..) if token.len() == 4 => {
                    options.extend([token.slice(0..2), token.tail(2)]);
                }
                (Some('/'), ..) => {
                    let quote = token.as_str().find('"').unwrap_or(token.len());
                    options.extend([token.slice(0..quote), without_quotes(&token.tail(quote))]);
                }
                _ => options.push(without_quotes(&token)),
            }
        };
        options.retain(|it| !it.is_empty());
        let has_in = self.eat_token(&["in"], &['('])?;
        self.skip_delimiters();
        if !has_in || !self.cursor.eat("(") {
            return Ok(None);
        }
        let mut set = Text::default();
        while let Some(next) = self.cursor.peek().filter(|it| *it != ')') {
            if is_delimiter(next) || next == '\n' {
                set.push(' ', self.cursor.origin());
                self.cursor.bump();
            } else {
                self.copy_piece(&mut set)?;
            }
        }
        self.cursor.eat(")");
        Ok(self.eat_token(&["do"], &['('])?.then_some(Header {
            options,
            letter,
            set,
        }))
    }

    /// Any one of the words in the set, or of the files that they match.
    fn files(&mut self, header: &Header) -> Read<Expr> {
        let at = header.set.origin(0);
        let root = header
            .options
            .iter()
            .find(|it| !it.as_str().starts_with('/'));
        let root = root.cloned().unwrap_or_else(|| Text::new(".", at));
        let mut words = Vec::new();
        for mut item in items(&header.set) {
            self.state.budget.spend(root.len() + NODE_COST)?;
            if header.has("/r") {
                // A plain name is taken in each folder whether or not it is there, first in the top.
                if !item.as_str().contains(['*', '?']) {
                    words.push(self.state.operand(&Text::join([&root, &item], "/"))?);
                }
                item = Text::join([&root, &Text::new("**", at), &item], "/");
            }
            let word = self.state.operand(&item)?;
            words.push(if item.as_str().contains(['*', '?']) {
                Expr::Glob(Box::new(word))
            } else {
                word
            });
        }
        Ok(Expr::Element(Box::new(Expr::List(words))))
    }

    /// What `for /f` cuts from a command's output, from a string or from files.
    fn fields(&mut self, header: &Header) -> Read<Expr> {
        let (set, is_rough) = (&header.set, self.state.mode.is_rough);
        let start = set.len() - set.as_str().trim_start().len();
        let set = set.slice(start..set.as_str().trim_end().len().max(start));
        let inner = |quote| {
            let rest = set.as_str().strip_prefix(quote)?;
            Some(
                set.tail(1)
                    .slice(0..rest.strip_suffix(quote).unwrap_or(rest).len()),
            )
        };
        // `usebackq` makes a string of what is in single quotes, and a file of what is in double ones.
        let is_swapped = is_rough && header.has("usebackq");
        let command = inner('`').or_else(|| inner('\'').filter(|_| !is_swapped));
        let source = match (command, inner(if is_swapped { '\'' } else { '"' })) {
            (Some(command), _) => Expr::Output(self.child(&command)?, set.span()),
            (_, Some(string)) => self.state.operand(&string)?,
            _ => {
                // The value of an outer loop may bring the quotes that make a command of it.
                let before = self.state.mark();
                let files = self.files(header)?;
                let checks = self.state.read_again(before, set.span())?;
                Expr::Derived(vec![files, Expr::Output(checks, set.span())], set.span())
            }
        };
        if !is_rough {
            return Ok(Expr::Derived(vec![source], set.span()));
        }
        Ok(Expr::Modified(Box::new(source), Modifier::Field))
    }

    /// The command of a `for /f`, which runs as by `cmd /c`.
    fn child(&mut self, command: &Text) -> Read<Vec<Node>> {
        let before = self.state.mark();
        let command = self.state.expand_late(command)?;
        let mut nodes = self.state.read_again(before, command.span())?;
        nodes.extend(self.nested(&command)?);
        // cmd may drop the first and the last quote.
        if let Some(last) = command.as_str().rfind('"').filter(|it| *it > 0)
            && command.as_str().starts_with('"')
        {
            let bare = Text::join(&[command.slice(1..last), command.tail(last + 1)], "");
            nodes.extend(self.nested(&bare)?);
        }
        Ok(nodes)
    }
}
