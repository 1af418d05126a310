//! Every way of writing to a variable. Only `$name = value` keeps the value; the other ways leave a
//! derived one, so that no earlier value is trusted afterwards.

use super::numbers::is_sign;
use super::{Read, Reader, deferred, implied};
use crate::syntax::{Assignment, Expr, Node, Step, Variable};
use crate::text::Span;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operator {
    /// `=`
    Replace,
    /// `+=` and the like, which start from the old value.
    Update,
    /// `??=`, which may skip its right side.
    Default,
}

impl Reader<'_> {
    /// The assignment operator that comes next, and its length.
    pub(super) fn assignment_operator(&self) -> Option<(Operator, usize)> {
        match (self.cursor.peek()?, self.cursor.peek_second()) {
            ('=', _) => Some((Operator::Replace, 1)),
            ('?', _) if self.cursor.sees("??=") => Some((Operator::Default, 3)),
            (first, Some('=')) if is_sign(first) || matches!(first, '*' | '/' | '%') => {
                Some((Operator::Update, first.len_utf8() + 1))
            }
            _ => None,
        }
    }

    /// Adds the nodes that write `value` to `target`, and returns what the assignment yields. That
    /// is read back from the variable, because a copy of `value` would repeat its commands.
    pub(super) fn assign(
        &mut self,
        target: Expr,
        operator: Operator,
        value: Expr,
        span: Span,
        nodes: &mut Vec<Node>,
    ) -> Read<Expr> {
        self.charge_node()?;
        match target {
            Expr::Variable(variable) => {
                let value = match operator {
                    Operator::Replace => value,
                    _ => updated(&variable, value, span),
                };
                Ok(self.set(variable, value, span, nodes))
            }
            Expr::List(targets) => targets.into_iter().try_fold(value, |value, target| {
                self.assign(target, Operator::Update, value, span, nodes)
            }),
            Expr::Access(root, steps, place) => self.set_member(*root, steps, place, value, nodes),
            Expr::Derived(mut operands, place) => match operands.pop() {
                Some(path @ Expr::Literal(_)) if operands.is_empty() => {
                    Ok(self.set_item(path, operator, value, place, nodes))
                }
                Some(target) => {
                    let value = converted(operands, value, span);
                    self.assign(target, operator, value, span, nodes)
                }
                None => self.refuse("an assignment to something that is no variable"),
            },
            _ => self.refuse("an assignment to something that is no variable"),
        }
    }

    fn set(&mut self, variable: Variable, value: Expr, span: Span, nodes: &mut Vec<Node>) -> Expr {
        self.effects += 1;
        // `$null` stays empty, yet `($null = 'text')` yields the text.
        let yielded = if variable.name.as_str().eq_ignore_ascii_case("null") {
            Expr::Derived(Vec::new(), span)
        } else {
            Expr::Variable(variable.clone())
        };
        nodes.push(Node::Assign(Assignment { variable, value }));
        yielded
    }

    /// `$function:f = …` and `${C:\file} = …` do what `Set-Item` does.
    fn set_item(
        &mut self,
        path: Expr,
        operator: Operator,
        value: Expr,
        span: Span,
        nodes: &mut Vec<Node>,
    ) -> Expr {
        let value = match operator {
            Operator::Replace => value,
            _ => Expr::Derived(vec![value], span),
        };
        let words = vec![Expr::Literal(implied("Set-Item", span)), path, value];
        nodes.push(self.call(words, span, Vec::new()));
        Expr::Derived(Vec::new(), span)
    }

    fn set_member(
        &mut self,
        root: Expr,
        mut steps: Vec<Step>,
        span: Span,
        value: Expr,
        nodes: &mut Vec<Node>,
    ) -> Read<Expr> {
        if let Some(variable) = root_variable(&root).cloned() {
            nodes.push(Node::Test(Expr::Access(Box::new(root), steps, span)));
            let value = updated(&variable, value, span);
            let changed = self.set(variable, value, span, nodes);
            return Ok(Expr::Derived(vec![changed], span));
        }
        let mut setter = implied("set_", span);
        let call = match steps.pop() {
            Some(Step::Property(Expr::Literal(name))) => {
                setter.append(&name);
                Step::Method(Expr::Literal(setter), vec![value])
            }
            Some(Step::Property(name)) => {
                let parts = vec![Expr::Literal(setter), Expr::Joined(Box::new(name))];
                Step::Method(Expr::Concat(parts), vec![value])
            }
            Some(Step::Index(index)) => {
                Step::Method(Expr::Literal(implied("set_Item", span)), vec![index, value])
            }
            // A property with parameters, as in `.Item(1) = …`.
            Some(Step::Method(name, mut arguments)) => {
                arguments.push(value);
                Step::Method(name, arguments)
            }
            None => return self.refuse("an assignment to something that is no variable"),
        };
        steps.push(call);
        nodes.push(Node::Test(Expr::Access(Box::new(root), steps, span)));
        Ok(Expr::Derived(Vec::new(), span))
    }

    /// The value of `target++` or `--target`.
    pub(super) fn stepped(&mut self, target: Expr, span: Span) -> Read<Expr> {
        let mut nodes = Vec::new();
        let one = Expr::Number(Vec::new(), span);
        let yielded = self.assign(target, Operator::Update, one, span, &mut nodes)?;
        nodes.push(Node::Emit(yielded));
        Ok(Expr::Output(nodes, span))
    }

    /// Whoever holds `[ref]$name` can write to the variable, at once or at any later time.
    pub(super) fn write_through_reference(&mut self, target: &Expr, span: Span) -> Option<Expr> {
        let variable = root_variable(target)?;
        let mut nodes = Vec::new();
        let value = Expr::Derived(vec![Expr::Variable(variable.clone())], span);
        self.set(variable.clone(), value, span, &mut nodes);
        nodes.push(deferred(nodes.clone(), span));
        Some(Expr::Output(nodes, span))
    }
}

fn updated(variable: &Variable, value: Expr, span: Span) -> Expr {
    Expr::Derived(vec![Expr::Variable(variable.clone()), value], span)
}

/// The value as a variable with these types and attributes holds it.
fn converted(mut casts: Vec<Expr>, value: Expr, span: Span) -> Expr {
    if matches!(casts.as_slice(), [Expr::Type(name)] if name.as_str().eq_ignore_ascii_case("string"))
    {
        return Expr::Joined(Box::new(value));
    }
    casts.push(value);
    Expr::Derived(casts, span)
}

/// The variable whose object a value is part of, seen through parentheses and casts.
fn root_variable(mut value: &Expr) -> Option<&Variable> {
    loop {
        value = match value {
            Expr::Variable(variable) => return Some(variable),
            Expr::Access(root, ..) => root,
            Expr::Derived(operands, _) => match operands.as_slice() {
                [Expr::Type(_), .., operand] => operand,
                _ => return None,
            },
            _ => return None,
        };
    }
}
