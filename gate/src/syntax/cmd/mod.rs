//! Reads `cmd.exe`'s language, on a command line and in a batch file.
//!
//! cmd works in phases. It expands `%NAME%`, then finds operators and drops carets, and only then
//! puts in the values of loops. A pipe and `call` send a command through those phases again.

mod commands;
mod control;
mod expansions;
mod tokens;

use super::{Expr, Node, Read, ReadError, Script};
use crate::budget::{Budget, NODE_COST};
use crate::cursor::Cursor;
use crate::text::{Span, Text};
use tokens::{is_delimiter, without_carets};

/// The work of all phases on one byte.
const BYTE_COST: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Mode {
    pub(super) is_batch: bool,
    /// Whether to read what is likely where the reader cannot be sure, and refuse nothing.
    pub(super) is_rough: bool,
}

/// What the readers of a text and of the commands inside it share.
struct State<'a> {
    mode: Mode,
    budget: &'a Budget,
    script: Script,
    /// The expansions, each of which has left a placeholder in the text.
    held: Vec<Expr>,
    /// The letters of the loops around this place.
    letters: Vec<char>,
    /// Every use of one so far.
    loop_values: Vec<Expr>,
    /// How many characters so far would mean something else in a second reading.
    latent: usize,
    /// The labels that `call` names, in lower case.
    called: Vec<String>,
}

impl State<'_> {
    fn doubt(&self, span: Span, what: &'static str) -> Read<()> {
        if self.mode.is_rough {
            return Ok(());
        }
        Err(ReadError::Unreadable(span, what))
    }
}

struct Reader<'r, 'a> {
    cursor: Cursor<'r>,
    state: &'r mut State<'a>,
    /// How many brackets are open.
    blocks: usize,
}

pub(super) fn read(source: &Text, mode: Mode, budget: &Budget) -> Read<Script> {
    let mut state = State {
        mode,
        budget,
        script: Script::default(),
        held: Vec::new(),
        letters: Vec::new(),
        loop_values: Vec::new(),
        latent: 0,
        called: Vec::new(),
    };
    let text = state.expand_source(source)?;
    let mut reader = Reader::new(&text, &mut state)?;
    let mut labels = Vec::new();
    let body = reader.lines(&mut labels)?;
    let subroutines = subroutines(&body, labels, &state.called);
    state.script.body.extend(subroutines);
    state.script.body.extend(body);
    Ok(state.script)
}

/// A label that is called gets arguments. It is taken to reach as far as the next such label.
fn subroutines(body: &[Node], mut labels: Vec<(Text, usize)>, called: &[String]) -> Vec<Node> {
    labels.retain(|(name, _)| called.contains(&name.as_str().to_lowercase()));
    let ends = labels.iter().skip(1).map(|it| it.1).chain([body.len()]);
    let define = |((name, start), end): (&(Text, usize), usize)| Node::Function {
        name: name.clone(),
        body: body.get(*start..end).unwrap_or_default().into(),
    };
    labels.iter().zip(ends).map(define).collect()
}

impl<'r, 'a> Reader<'r, 'a> {
    fn new(text: &'r Text, state: &'r mut State<'a>) -> Read<Self> {
        state.budget.spend(text.len() * BYTE_COST)?;
        Ok(Self {
            cursor: Cursor::new(text),
            state,
            blocks: 0,
        })
    }

    /// Reads text that cmd hands to another instance of itself.
    fn nested(&mut self, text: &Text) -> Read<Vec<Node>> {
        let _level = self.state.budget.nest()?;
        Reader::new(text, self.state)?.lines(&mut Vec::new())
    }

    /// Reads to the end of the text or of the block. Each label comes with the index of its node.
    fn lines(&mut self, labels: &mut Vec<(Text, usize)>) -> Read<Vec<Node>> {
        let mut nodes = Vec::new();
        loop {
            self.cursor
                .eat_while(|next| is_delimiter(next) || next == '\n');
            match self.cursor.peek() {
                None => return Ok(nodes),
                Some(')') if self.blocks > 0 => return Ok(nodes),
                Some(':') if self.state.mode.is_batch => labels.push((self.label()?, nodes.len())),
                _ => nodes.extend(self.list()?),
            }
        }
    }

    /// The rest of a label's line is skipped, which is why `::` serves as a comment.
    fn label(&mut self) -> Read<Text> {
        let line = self.cursor.take_while(|next| next != '\n');
        if self.blocks > 0 && line.as_str().contains(['&', '|', '<', '>', '^', ')']) {
            self.state
                .doubt(line.span(), "an operator after a label in a block")?;
        }
        let name = line.slice(0..line.as_str().find(is_delimiter).unwrap_or(line.len()));
        self.state.script.comments.push(line);
        Ok(name)
    }

    /// The rest of a line. From the loosest, the operators are `&`, `||`, `&&` and `|`.
    fn list(&mut self) -> Read<Vec<Node>> {
        let mut nodes = Vec::new();
        loop {
            nodes.extend(self.chain()?);
            while self.cursor.eat("||") {
                nodes.push(Node::Maybe(self.chain()?));
            }
            if !self.cursor.eat("&") {
                return Ok(nodes);
            }
        }
    }

    fn chain(&mut self) -> Read<Vec<Node>> {
        let (first, mut rest) = (self.pipeline()?, Vec::new());
        while self.cursor.eat("&&") {
            rest.push(self.pipeline()?);
        }
        let rest = (!rest.is_empty()).then_some(Node::Then(rest));
        Ok([first].into_iter().chain(rest).collect())
    }

    fn pipeline(&mut self) -> Read<Node> {
        let mut stages = Vec::new();
        loop {
            self.state.budget.spend(NODE_COST)?;
            let (start, before) = (self.cursor.at(), self.state.mark());
            let mut stage = self.command()?;
            let written = start..self.cursor.at();
            let is_piped = !self.cursor.sees("||") && self.cursor.eat("|");
            if !is_piped && stages.is_empty() {
                return Ok(stage);
            }
            let written = self.cursor.text().slice(written);
            let mut nodes = self.state.read_again(before, written.span())?;
            if self.state.latent > before.latent && written.as_str().contains('^') {
                nodes.extend(self.nested(&without_carets(&written))?);
            }
            if !nodes.is_empty() {
                nodes.push(stage);
                stage = Node::Sequence(nodes);
            }
            stages.push(stage);
            if !is_piped {
                return Ok(Node::Pipeline(stages));
            }
        }
    }
}
