//! Script blocks and their parameters, and the statements that define or import something.

use super::assignments::Operator;
use super::chars::{is_dash, is_name_start};
use super::expressions::Commas;
use super::{Read, Reader, deferred, implied};
use crate::syntax::{Expr, Node, Store, Variable};

/// In the order in which they run, whatever the order in which they are written.
const NAMED_BLOCKS: [&str; 5] = ["dynamicparam", "begin", "process", "end", "clean"];

impl Reader<'_> {
    pub(super) fn script_block(&mut self) -> Read<Vec<Node>> {
        self.enclosed("{", Self::script)
    }

    /// Reads a whole script, or the inside of a script block.
    pub(super) fn script(&mut self) -> Read<Vec<Node>> {
        let mut nodes = Vec::new();
        self.skip_lines()?;
        while self.eat_keyword("using") {
            self.skip_spaces()?;
            nodes.extend(self.using()?);
            self.skip_separators()?;
        }
        let start = self.cursor.at();
        let attributes = self.leading_attributes()?;
        if self.eat_clause("param")? {
            nodes.extend(attributes.into_iter().map(Node::Test));
            self.parameters(&mut nodes)?;
        } else if !attributes.is_empty() {
            nodes.extend(self.statement(attributes, start)?);
            nodes.extend(self.statements()?);
            return Ok(nodes);
        }
        let mut blocks = Vec::new();
        while let Some(rank) = self.eat_block_name()? {
            blocks.push((rank, Node::Maybe(self.body()?)));
        }
        blocks.sort_by_key(|(rank, _)| *rank);
        nodes.extend(blocks.into_iter().map(|(_, block)| block));
        nodes.extend(self.statements()?);
        Ok(nodes)
    }

    fn eat_block_name(&mut self) -> Read<Option<usize>> {
        self.skip_separators()?;
        let before = self.mark();
        let rank = NAMED_BLOCKS.iter().position(|name| self.eat_keyword(name));
        self.skip_lines()?;
        // To 5.1, `clean` is a command like any other.
        if rank.is_some() && self.cursor.sees("{") {
            return Ok(rank);
        }
        self.rewind(before)?;
        Ok(None)
    }

    /// Reads `([type] $name = default, …)`. A caller may pass any value instead of the default.
    fn parameters(&mut self, nodes: &mut Vec<Node>) -> Read<()> {
        self.each_in_parentheses(|reader| {
            let start = reader.cursor.at();
            let mut operands = reader.annotations()?;
            if !reader.sees_variable() {
                return reader.refuse("a parameter without a name");
            }
            let variable = reader.variable()?;
            reader.skip_lines()?;
            let default_start = reader.cursor.at();
            let effects = reader.effects;
            if let Some(mut default) = reader.initial_value(Commas::Separate)? {
                if reader.effects != effects {
                    default = reader.skippable(default, default_start);
                }
                operands.push(default);
            }
            let span = reader.cursor.span_since(start);
            let literal = operands
                .last()
                .filter(|it| matches!(it, Expr::Literal(_)))
                .cloned();
            let unknown = Expr::Derived(operands, span);
            let value = match literal {
                Some(default) => Expr::Either(vec![default, unknown]),
                None => unknown,
            };
            reader.assign(variable, Operator::Replace, value, span, nodes)?;
            Ok(())
        })
    }

    /// Reads `= expression`, if it comes next.
    fn initial_value(&mut self, commas: Commas) -> Read<Option<Expr>> {
        self.skip_spaces()?;
        if !self.cursor.eat("=") {
            return Ok(None);
        }
        self.skip_lines()?;
        self.expression(commas).map(Some)
    }

    pub(super) fn function(&mut self) -> Read<Vec<Node>> {
        self.skip_lines()?;
        let start = self.cursor.at();
        let is_bare = !self.sees_delimited_value();
        let name = match self.argument()? {
            Expr::Glob(pattern) => *pattern,
            name => name,
        };
        let (true, Expr::Literal(name)) = (is_bare, name) else {
            return self.refuse_at(start, "a function without a plain name");
        };
        self.skip_lines()?;
        let mut body = Vec::new();
        if self.cursor.sees("(") {
            self.parameters(&mut body)?;
            self.skip_lines()?;
        }
        body.extend(self.script_block()?);
        Ok(vec![Node::Function {
            name,
            body: body.into(),
        }])
    }

    pub(super) fn class(&mut self) -> Read<Vec<Node>> {
        self.type_definition(Self::class_member)
    }

    pub(super) fn enumeration(&mut self) -> Read<Vec<Node>> {
        self.type_definition(|reader| {
            reader.record_identifier()?;
            let value = reader.initial_value(Commas::Join)?;
            Ok(value.into_iter().map(Node::Test).collect())
        })
    }

    /// Reads `Name : Base { members }`.
    fn type_definition(&mut self, member: fn(&mut Self) -> Read<Vec<Node>>) -> Read<Vec<Node>> {
        self.skip_lines()?;
        self.record_identifier()?;
        self.skip_lines()?;
        let mut nodes = Vec::new();
        let mut separator = ":";
        while self.cursor.eat(separator) {
            self.skip_lines()?;
            nodes.push(Node::Test(self.base_types()?));
            self.skip_lines()?;
            separator = ",";
        }
        self.enclosed("{", |reader| {
            loop {
                reader.skip_separators()?;
                if reader.at_statement_end() {
                    return Ok(nodes);
                }
                let start = reader.cursor.at();
                let code = member(reader)?;
                if !code.is_empty() {
                    nodes.push(deferred(code, reader.cursor.span_since(start)));
                }
            }
        })
    }

    fn class_member(&mut self) -> Read<Vec<Node>> {
        let mut nodes = Vec::new();
        loop {
            nodes.extend(self.annotations()?.into_iter().map(Node::Test));
            if self.sees_variable() {
                match self.variable()? {
                    Expr::Variable(property) => self.names.push(property.name),
                    other => nodes.push(Node::Test(other)),
                }
                nodes.extend(self.initial_value(Commas::Join)?.map(Node::Test));
                return Ok(nodes);
            }
            // Any word before the last is `static` or `hidden`.
            self.record_identifier()?;
            self.skip_lines()?;
            if self.cursor.sees("(") {
                break;
            }
        }
        self.parameters(&mut nodes)?;
        self.skip_lines()?;
        if self.cursor.eat(":") {
            if !self.eat_clause("base")? {
                return self.refuse("text where `base` belongs");
            }
            let start = self.cursor.at();
            let mut arguments = Vec::new();
            self.method_arguments(&mut arguments)?;
            nodes.push(Node::Test(Expr::Derived(
                arguments,
                self.cursor.span_since(start),
            )));
            self.skip_lines()?;
        }
        nodes.extend(self.script_block()?);
        Ok(nodes)
    }

    /// Reads `name -SupportedCommand a, b { statements }`, which assigns their output to the name.
    pub(super) fn data_section(&mut self) -> Read<Vec<Node>> {
        self.skip_lines()?;
        let start = self.cursor.at();
        let name = self.next_is(is_name_start).then(|| self.identifier());
        let name = name.transpose()?;
        self.skip_lines()?;
        let mut operands = Vec::new();
        if self.next_is(is_dash) {
            operands.push(self.argument()?);
            self.skip_lines()?;
            operands.push(self.argument_list()?);
        }
        let body = self.body()?;
        let span = self.cursor.span_since(start);
        operands.push(Expr::Output(body, span));
        let value = Expr::Derived(operands, span);
        let Some(name) = name else {
            return Ok(vec![Node::Emit(value)]);
        };
        let mut nodes = Vec::new();
        let store = Store::Session;
        let variable = Expr::Variable(Variable { name, store });
        self.assign(variable, Operator::Replace, value, span, &mut nodes)?;
        Ok(nodes)
    }

    pub(super) fn using(&mut self) -> Read<Vec<Node>> {
        let start = self.cursor.at();
        let imports = self.eat_keyword("module") || self.eat_keyword("assembly");
        if !imports && !self.eat_keyword("namespace") {
            return self.refuse("an unknown kind of `using`");
        }
        self.skip_spaces()?;
        let subject = self.argument()?;
        let span = self.cursor.span_since(start);
        self.skip_spaces()?;
        match subject {
            _ if !self.at_statement_end() => self.refuse("text after a `using` statement"),
            module if imports => {
                let words = vec![Expr::Literal(implied("Import-Module", span)), module];
                Ok(vec![self.call(words, span, Vec::new())])
            }
            Expr::Literal(namespace) => Ok(vec![Node::Test(Expr::Type(namespace))]),
            _ => self.refuse_at(start, "a namespace without a plain name"),
        }
    }
}
