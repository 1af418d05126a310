//! Lists of statements, and the statements that steer control.

use super::assignments::Operator;
use super::chars::{is_dash, is_name_part, is_name_start, is_word_end};
use super::{Read, Reader, deferred, value_of};
use crate::syntax::{Expr, Node};

const EXITS: [&str; 3] = ["return", "throw", "exit"];
const LOOPS: [&str; 5] = ["foreach", "for", "while", "do", "switch"];

/// Keywords of other languages inside PowerShell, and reserved words.
const UNSUPPORTED: [&str; 7] = [
    "workflow",
    "parallel",
    "sequence",
    "configuration",
    "from",
    "define",
    "var",
];

/// Reads the rest of a statement, from after its keyword and any spaces.
type Rule<'a> = fn(&mut Reader<'a>) -> Read<Vec<Node>>;

impl<'a> Reader<'a> {
    /// Reads statements up to a closing bracket or the end. After one that ends in a brace, the
    /// next may follow without a separator.
    pub(super) fn statements(&mut self) -> Read<Vec<Node>> {
        let mut nodes = Vec::new();
        loop {
            self.skip_separators()?;
            if self.at_statement_end() {
                return Ok(nodes);
            }
            let start = self.cursor.at();
            let attributes = self.leading_attributes()?;
            nodes.extend(self.statement(attributes, start)?);
        }
    }

    /// Reads the attributes that may belong to `param`, to a class, or to an expression.
    pub(super) fn leading_attributes(&mut self) -> Read<Vec<Expr>> {
        let mut attributes = Vec::new();
        while self.cursor.sees("[") {
            let before = self.mark();
            let bracketed = self.type_or_attribute()?;
            if matches!(bracketed, Expr::Type(_)) {
                self.rewind(before)?;
                break;
            }
            attributes.push(bracketed);
            self.skip_lines()?;
        }
        Ok(attributes)
    }

    /// Reads the rest of a statement that began at `start` with these attributes.
    pub(super) fn statement(&mut self, attributes: Vec<Expr>, start: usize) -> Read<Vec<Node>> {
        self.charge_node()?;
        match self.keyword_statement()? {
            Some(nodes) => Ok(attributes
                .into_iter()
                .map(Node::Test)
                .chain(nodes)
                .collect()),
            None => Ok(self.chain(attributes, start)?.nodes),
        }
    }

    /// Reads a statement if a keyword or a label begins it.
    pub(super) fn keyword_statement(&mut self) -> Read<Option<Vec<Node>>> {
        let rules: [(&str, Rule<'a>); 19] = [
            ("if", Self::if_statement),
            ("foreach", Self::foreach_loop),
            ("for", Self::for_loop),
            ("while", Self::while_loop),
            ("do", Self::do_loop),
            ("switch", Self::switch),
            ("try", Self::try_statement),
            ("trap", Self::trap),
            ("return", Self::optional_pipeline),
            ("throw", Self::optional_pipeline),
            ("exit", Self::optional_pipeline),
            ("break", Self::jump),
            ("continue", Self::jump),
            ("function", Self::function),
            ("filter", Self::function),
            ("class", Self::class),
            ("enum", Self::enumeration),
            ("data", Self::data_section),
            ("using", Self::using),
        ];
        self.skip_label()?;
        if self.sees_any_keyword(&UNSUPPORTED) {
            return self.refuse("a workflow, a configuration or a reserved word");
        }
        // It would be a command here, unless types on the lines above were meant for it.
        if self.sees_keyword("param") {
            return self.refuse("a `param` that does not open a script block");
        }
        let Some((_, rule)) = rules.iter().find(|(keyword, _)| self.eat_keyword(keyword)) else {
            return Ok(None);
        };
        self.skip_spaces()?;
        rule(self).map(Some)
    }

    fn sees_any_keyword(&self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| self.sees_keyword(keyword))
    }

    /// Whether a keyword comes next that takes a pipeline without brackets.
    pub(super) fn sees_exit(&self) -> bool {
        self.sees_any_keyword(&EXITS)
    }

    fn skip_label(&mut self) -> Read<()> {
        let name = self.cursor.rest().strip_prefix(':').unwrap_or_default();
        if !name.starts_with(is_name_start) || !is_word_end(name.trim_start_matches(is_name_part)) {
            return Ok(());
        }
        self.cursor.bump();
        self.record_identifier()?;
        self.skip_lines()?;
        if !self.sees_any_keyword(&LOOPS) {
            return self.refuse("a label without a loop");
        }
        Ok(())
    }

    /// Reads `{ statements }`, on this line or a later one.
    pub(super) fn body(&mut self) -> Read<Vec<Node>> {
        self.skip_lines()?;
        self.enclosed("{", Self::statements)
    }

    fn optional_body(&mut self) -> Read<Node> {
        self.body().map(Node::Maybe)
    }

    /// Reads `( pipeline )`, on this line or a later one.
    fn condition(&mut self) -> Read<Node> {
        self.skip_lines()?;
        self.enclosed("(", Self::tested_pipeline)
    }

    fn tested_pipeline(&mut self) -> Read<Node> {
        let start = self.cursor.at();
        let nodes = self.optional_pipeline()?;
        Ok(Node::Test(Expr::Output(
            nodes,
            self.cursor.span_since(start),
        )))
    }

    fn optional_pipeline(&mut self) -> Read<Vec<Node>> {
        if self.at_statement_end() {
            return Ok(Vec::new());
        }
        self.pipeline_with_value()
    }

    fn if_statement(&mut self) -> Read<Vec<Node>> {
        let mut nodes = vec![self.condition()?, self.optional_body()?];
        while self.eat_clause("elseif")? {
            nodes.push(Node::Maybe(vec![self.condition()?, self.optional_body()?]));
        }
        if self.eat_clause("else")? {
            nodes.push(self.optional_body()?);
        }
        Ok(nodes)
    }

    fn foreach_loop(&mut self) -> Read<Vec<Node>> {
        self.skip_lines()?;
        let mut nodes = Vec::new();
        self.enclosed("(", |reader| {
            if !reader.sees_variable() {
                return reader.refuse("a loop without a variable");
            }
            let variable = reader.variable()?;
            if !reader.eat_clause("in")? {
                return reader.refuse("a loop without `in`");
            }
            let start = reader.cursor.at();
            let items = reader.pipeline_with_value()?;
            let span = reader.cursor.span_since(start);
            let item = Expr::Element(Box::new(value_of(items, span)));
            reader.assign(variable, Operator::Replace, item, span, &mut nodes)
        })?;
        nodes.extend(self.body()?);
        Ok(vec![Node::Maybe(nodes)])
    }

    fn for_loop(&mut self) -> Read<Vec<Node>> {
        self.skip_lines()?;
        let (mut nodes, condition, step) = self.enclosed("(", |reader| {
            let first = reader.for_clause(Self::loop_pipeline)?;
            let condition = reader.for_clause(Self::tested_pipeline)?;
            Ok((first, condition, reader.loop_pipeline()?))
        })?;
        let mut round = vec![condition, self.optional_body()?];
        round.extend(step);
        nodes.push(Node::Maybe(round));
        Ok(nodes)
    }

    /// A semicolon or a line end closes each clause of a `for`.
    fn for_clause<T>(&mut self, read: fn(&mut Self) -> Read<T>) -> Read<T> {
        let clause = read(self)?;
        self.skip_spaces()?;
        self.cursor.eat(";");
        self.skip_lines()?;
        Ok(clause)
    }

    fn loop_pipeline(&mut self) -> Read<Vec<Node>> {
        if self.at_statement_end() {
            return Ok(Vec::new());
        }
        Ok(self.chain(Vec::new(), self.cursor.at())?.nodes)
    }

    fn while_loop(&mut self) -> Read<Vec<Node>> {
        let round = vec![self.condition()?, self.optional_body()?];
        Ok(vec![Node::Maybe(round)])
    }

    /// A `continue` may cut the body short, so what it assigns is not certain in the condition.
    fn do_loop(&mut self) -> Read<Vec<Node>> {
        let body = self.optional_body()?;
        if !(self.eat_clause("while")? || self.eat_clause("until")?) {
            return self.refuse("a `do` without `while` or `until`");
        }
        Ok(vec![Node::Maybe(vec![body, self.condition()?])])
    }

    fn switch(&mut self) -> Read<Vec<Node>> {
        self.skip_lines()?;
        let mut file = None;
        while self.next_is(is_dash) {
            self.cursor.bump();
            let option = self.identifier()?;
            if !is_word_end(self.cursor.rest()) {
                return self.refuse("an unusual option of `switch`");
            }
            self.skip_lines()?;
            if file.is_none() && "file".starts_with(&option.as_str().to_ascii_lowercase()) {
                let start = self.cursor.at();
                let path = vec![self.argument()?];
                file = Some(Node::Test(Expr::Derived(
                    path,
                    self.cursor.span_since(start),
                )));
                self.skip_lines()?;
            }
            self.names.push(option);
        }
        let subject = match file {
            Some(lines) => lines,
            None => self.condition()?,
        };
        self.skip_lines()?;
        let clauses = self.enclosed("{", |reader| {
            let mut clauses = Vec::new();
            while !reader.at_statement_end() {
                let pattern = Node::Test(reader.argument()?);
                clauses.extend([Node::Maybe(vec![pattern]), reader.optional_body()?]);
                reader.skip_separators()?;
            }
            Ok(clauses)
        })?;
        Ok(vec![subject, Node::Maybe(clauses)])
    }

    fn try_statement(&mut self) -> Read<Vec<Node>> {
        let mut nodes = vec![self.optional_body()?];
        while self.eat_clause("catch")? {
            loop {
                nodes.extend(self.annotations()?.into_iter().map(Node::Test));
                if !self.cursor.eat(",") {
                    break;
                }
                self.skip_lines()?;
            }
            nodes.push(self.optional_body()?);
        }
        if self.eat_clause("finally")? {
            nodes.push(self.optional_body()?);
        }
        Ok(nodes)
    }

    /// A trap covers its whole block, the statements before it included.
    fn trap(&mut self) -> Read<Vec<Node>> {
        self.skip_lines()?;
        let start = self.cursor.at();
        let mut nodes: Vec<Node> = self.annotations()?.into_iter().map(Node::Test).collect();
        nodes.extend(self.body()?);
        Ok(vec![deferred(nodes, self.cursor.span_since(start))])
    }

    /// Reads the label of a `break` or `continue`, which may be computed.
    fn jump(&mut self) -> Read<Vec<Node>> {
        let mut nodes = Vec::new();
        if self.next_is(is_name_start) {
            self.record_identifier()?;
        } else if self.sees_delimited_value() || self.sees_variable() {
            nodes.push(Node::Test(self.label_or_key()?));
        }
        self.skip_spaces()?;
        if !self.at_statement_end() {
            return self.refuse("text after a `break` or `continue`");
        }
        Ok(nodes)
    }
}
