//! Pipelines, the `&&` and `||` between them, and the assignments before them.

use super::assignments::Operator;
use super::chars::is_newline;
use super::expressions::Commas;
use super::{Read, Reader, deferred, value_of};
use crate::syntax::{Expr, Node};

/// The left side of an assignment.
struct Target {
    place: Expr,
    operator: Operator,
    start: usize,
    /// Whether finding the place runs commands or assigns, as `$list[$index++]` does.
    has_effects: bool,
    /// The reader's count of effects when the right side began.
    effects_before_value: usize,
}

/// A statement, and what it yields in parentheses if it is an assignment.
pub(super) struct Chain {
    pub(super) nodes: Vec<Node>,
    assigned: Option<Expr>,
}

impl Chain {
    fn with_value(mut self) -> Vec<Node> {
        self.nodes.extend(self.assigned.map(Node::Emit));
        self.nodes
    }
}

impl Reader<'_> {
    /// Reads a pipeline whose value is used, so that an assignment yields what it assigned.
    /// Keywords mean nothing here: `(if)` calls a command.
    pub(super) fn pipeline_with_value(&mut self) -> Read<Vec<Node>> {
        Ok(self.chain(Vec::new(), self.cursor.at())?.with_value())
    }

    pub(super) fn statement_with_value(&mut self) -> Read<Vec<Node>> {
        match self.keyword_statement()? {
            Some(nodes) => Ok(nodes),
            None => self.pipeline_with_value(),
        }
    }

    /// Reads an assignment or a chain of pipelines, which began at `start` with these attributes.
    pub(super) fn chain(&mut self, mut attributes: Vec<Expr>, mut start: usize) -> Read<Chain> {
        let mut targets = Vec::new();
        let nodes = loop {
            if attributes.is_empty() && !self.starts_expression()? {
                break self.pipelines(None)?;
            }
            let effects = self.effects;
            let casts = std::mem::take(&mut attributes);
            let head = self.expression_after(casts, start, Commas::Join)?;
            self.skip_spaces()?;
            let Some((operator, length)) = self.assignment_operator() else {
                break self.pipelines(Some(head))?;
            };
            self.advance(length);
            targets.push(Target {
                place: head,
                operator,
                start,
                has_effects: self.effects != effects,
                effects_before_value: self.effects,
            });
            self.skip_lines()?;
            start = self.cursor.at();
            // `$a = return $b = return …` nests without brackets.
            let _level = self.sees_exit().then(|| self.budget.nest()).transpose()?;
            if let Some(nodes) = self.keyword_statement()? {
                break nodes;
            }
        };
        if targets.is_empty() {
            let assigned = None;
            return Ok(Chain { nodes, assigned });
        }
        self.assign_all(targets, value_of(nodes, self.cursor.span_since(start)))
    }

    /// `$a = $b = value` assigns from right to left.
    fn assign_all(&mut self, targets: Vec<Target>, mut value: Expr) -> Read<Chain> {
        // Which side is evaluated first depends on the operator and on the kind of target.
        let unordered = targets
            .iter()
            .any(|target| target.has_effects && target.effects_before_value != self.effects);
        let skippable = targets
            .iter()
            .any(|target| target.operator == Operator::Default);
        let span = self
            .cursor
            .span_since(targets.first().map_or(0, |target| target.start));
        let mut nodes = Vec::new();
        for target in targets.into_iter().rev() {
            let span = self.cursor.span_since(target.start);
            value = self.assign(target.place, target.operator, value, span, &mut nodes)?;
        }
        if unordered {
            nodes = vec![deferred(nodes, span)];
        } else if skippable {
            nodes = vec![Node::Maybe(nodes)];
        }
        let assigned = Some(value);
        Ok(Chain { nodes, assigned })
    }

    /// Reads pipelines joined by `&&` and `||`. The first may begin with an expression already read.
    fn pipelines(&mut self, head: Option<Expr>) -> Read<Vec<Node>> {
        let mut nodes = vec![self.pipeline(head)?];
        while self.cursor.eat("&&") || self.cursor.eat("||") {
            self.skip_lines()?;
            let head = if self.starts_expression()? {
                Some(self.expression(Commas::Join)?)
            } else {
                None
            };
            nodes.push(Node::Maybe(vec![self.pipeline(head)?]));
        }
        if self.cursor.eat("&") {
            return Ok(vec![Node::Maybe(nodes)]);
        }
        if !self.at_statement_end() {
            return self.refuse("text after the end of a statement");
        }
        Ok(nodes)
    }

    fn pipeline(&mut self, head: Option<Expr>) -> Read<Node> {
        let first = match head {
            Some(value) => self.redirected_expression(value)?,
            None => self.command()?,
        };
        if !self.eat_pipe()? {
            return Ok(first);
        }
        let mut elements = vec![first];
        loop {
            self.skip_lines()?;
            if self.starts_expression()? {
                return self.refuse("an expression in the middle of a pipeline");
            }
            elements.push(self.command()?);
            if !self.eat_pipe()? {
                return Ok(Node::Pipeline(elements));
            }
        }
    }

    /// Moves past a `|`, which may begin the next line.
    fn eat_pipe(&mut self) -> Read<bool> {
        self.skip_spaces()?;
        let before = self.mark();
        if self.next_is(is_newline) {
            self.skip_lines()?;
        }
        let found = !self.cursor.sees("||") && self.cursor.eat("|");
        if !found {
            self.rewind(before)?;
        }
        Ok(found)
    }
}
