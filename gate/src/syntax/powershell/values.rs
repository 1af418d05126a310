//! The values that expressions and arguments share, and the members and subscripts after them.

use super::chars::{is_name_start, is_word_end, leading};
use super::expressions::Commas;
use super::numbers::operand_number;
use super::{Read, Reader, value_of};
use crate::syntax::{Expr, Node, Step};

/// Where a value stands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Expression,
    Argument,
}

impl Reader<'_> {
    /// Whether a string or a bracketed value comes next. These read the same in both modes.
    pub(super) fn sees_delimited_value(&self) -> bool {
        let mut openers = ["(", "{", "$(", "@(", "@{"].into_iter();
        self.sees_string() || openers.any(|opener| self.cursor.sees(opener))
    }

    /// Reads a value without its members.
    pub(super) fn value(&mut self) -> Read<Expr> {
        self.charge_node()?;
        let start = self.cursor.at();
        match (self.cursor.peek(), self.cursor.peek_second()) {
            (Some('('), _) => {
                let nodes = self.enclosed("(", Self::pipeline_with_value)?;
                Ok(value_of(nodes, self.cursor.span_since(start)))
            }
            (Some('{'), _) => {
                let nodes = self.script_block()?;
                Ok(Expr::Block(nodes, self.cursor.span_since(start)))
            }
            (Some('$'), Some('(')) => self.subexpression(),
            (Some('@'), Some('(')) => self.array(),
            (Some('@'), Some('{')) => {
                let entries = self.enclosed("@{", Self::hash_entries)?;
                Ok(Expr::Derived(entries, self.cursor.span_since(start)))
            }
            _ if self.sees_string() => self.string(),
            _ if self.sees_variable() => self.variable(),
            _ => {
                let Some(number) = operand_number(self.cursor.rest()) else {
                    return self.refuse("text where a value belongs");
                };
                self.advance(number.length);
                Ok(Expr::Number(Vec::new(), self.cursor.span_since(start)))
            }
        }
    }

    pub(super) fn subexpression(&mut self) -> Read<Expr> {
        let start = self.cursor.at();
        let nodes = self.enclosed("$(", Self::statements)?;
        Ok(Expr::Output(nodes, self.cursor.span_since(start)))
    }

    fn array(&mut self) -> Read<Expr> {
        let start = self.cursor.at();
        let nodes = self.enclosed("@(", Self::statements)?;
        if !nodes.iter().all(|node| matches!(node, Node::Emit(_))) {
            let output = Expr::Output(nodes, self.cursor.span_since(start));
            return Ok(Expr::List(vec![output]));
        }
        let mut items = Vec::new();
        for node in nodes {
            match node {
                Node::Emit(Expr::List(inner)) => items.extend(inner),
                Node::Emit(item) => items.push(item),
                _ => {}
            }
        }
        Ok(Expr::List(items))
    }

    /// Reads keys and values, in turn.
    fn hash_entries(&mut self) -> Read<Vec<Expr>> {
        let mut entries = Vec::new();
        while !self.at_statement_end() {
            entries.push(self.label_or_key()?);
            self.skip_spaces()?;
            if !self.cursor.eat("=") {
                return self.refuse("a key without a value");
            }
            self.skip_lines()?;
            let start = self.cursor.at();
            let nodes = self.statement_with_value()?;
            entries.push(value_of(nodes, self.cursor.span_since(start)));
            self.skip_separators()?;
        }
        Ok(entries)
    }

    pub(super) fn label_or_key(&mut self) -> Read<Expr> {
        if self.next_is(is_name_start) {
            return self.identifier().map(Expr::Literal);
        }
        self.operand(Vec::new(), Commas::Separate)
    }

    /// Reads the members and subscripts of `root`, which began at `start`. No space may precede one.
    pub(super) fn accesses(&mut self, root: Expr, start: usize, mode: Mode) -> Read<Expr> {
        let mut steps = Vec::new();
        let mut conditional = false;
        let mut end = self.cursor.at();
        loop {
            let before = self.mark();
            while self.cursor.sees("<#") {
                self.block_comment()?;
            }
            if self.cursor.sees("?.") || self.cursor.sees("?[") {
                if mode == Mode::Argument {
                    return self
                        .refuse("an argument that versions of PowerShell split differently");
                }
                self.cursor.bump();
                conditional = true;
            }
            let effects = self.effects;
            let is_type = steps.is_empty() && matches!(root, Expr::Type(_));
            let on_computed_type = self.cursor.sees("::") && !is_type;
            let step = if self.cursor.sees("[") {
                Step::Index(self.enclosed("[", |reader| reader.expression(Commas::Join))?)
            } else if self.eat_member_operator(mode) {
                self.skip_lines()?;
                match self.member(mode)? {
                    // It may be a static method, which a cast turns into a delegate for any caller.
                    Step::Property(name) if on_computed_type => Step::Method(name, Vec::new()),
                    step => step,
                }
            } else {
                self.rewind(before)?;
                break;
            };
            end = self.cursor.at();
            steps.push(if conditional && self.effects != effects {
                self.skippable_step(step, start)
            } else {
                step
            });
        }
        if steps.is_empty() {
            return Ok(root);
        }
        let span = self.cursor.text().span_of(start..end);
        Ok(Expr::Access(Box::new(root), steps, span))
    }

    fn eat_member_operator(&mut self, mode: Mode) -> bool {
        let rest = self.cursor.rest();
        let after_dot = rest.strip_prefix('.').filter(|name| !name.starts_with('.'));
        let Some(name) = after_dot.or_else(|| rest.strip_prefix("::")) else {
            return false;
        };
        // Among arguments, a dot before a space is a word of its own.
        if mode == Mode::Argument && name.chars().next().is_none_or(char::is_whitespace) {
            return false;
        }
        self.advance(rest.len() - name.len());
        true
    }

    fn member(&mut self, mode: Mode) -> Read<Step> {
        let name = self.member_name()?;
        let types = self.type_arguments()?;
        let mut arguments = Vec::new();
        if self.cursor.sees("{") {
            arguments.push(self.value()?);
        } else if self.cursor.sees("(") {
            self.method_arguments(&mut arguments)?;
        } else if types.is_some() {
            return self.refuse("a subscript that is no value");
        } else {
            if mode == Mode::Argument {
                self.check_no_detached_types()?;
            }
            return Ok(Step::Property(name));
        }
        arguments.extend(types);
        Ok(Step::Method(name, arguments))
    }

    /// PowerShell 7 looks past spaces for a method's types, where 5.1 sees another argument.
    fn check_no_detached_types(&mut self) -> Read<()> {
        let before = self.mark();
        self.skip_spaces()?;
        let after_bracket = self.cursor.rest().strip_prefix('[');
        if self.cursor.at() != before.at && after_bracket.is_some_and(is_word_end) {
            return self.refuse("an argument that versions of PowerShell split differently");
        }
        self.rewind(before)
    }

    fn member_name(&mut self) -> Read<Expr> {
        if self.next_is(is_name_start) {
            return self.identifier().map(Expr::Literal);
        }
        let rest = self.cursor.rest();
        let digits = leading(rest, |next| next.is_ascii_digit());
        if operand_number(rest).is_some_and(|number| number.length != digits.len()) {
            return self.refuse("a member that is named by an unusual number");
        }
        self.value()
    }

    pub(super) fn method_arguments(&mut self, arguments: &mut Vec<Expr>) -> Read<()> {
        self.each_in_parentheses(|reader| {
            arguments.push(reader.expression(Commas::Separate)?);
            Ok(())
        })
    }

    /// After `?.` or `?[`, a null value leaves the step's own operands unevaluated.
    fn skippable_step(&self, step: Step, start: usize) -> Step {
        let skippable = |operand| self.skippable(operand, start);
        match step {
            Step::Property(name) => Step::Property(skippable(name)),
            Step::Index(index) => Step::Index(skippable(index)),
            Step::Method(name, arguments) => Step::Method(
                skippable(name),
                arguments.into_iter().map(skippable).collect(),
            ),
        }
    }

    /// An operand that may be left unevaluated, so that what it assigns is not certain.
    pub(super) fn skippable(&self, operand: Expr, start: usize) -> Expr {
        if matches!(operand, Expr::Literal(_) | Expr::Block(..)) {
            return operand;
        }
        let maybe = Node::Maybe(vec![Node::Emit(operand)]);
        Expr::Output(vec![maybe], self.cursor.span_since(start))
    }
}
