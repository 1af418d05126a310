//! Type names and attributes: everything in square brackets that is not a subscript.

use super::chars::{is_name_part, is_name_start, is_space};
use super::expressions::Commas;
use super::{Read, Reader};
use crate::syntax::Expr;

/// What a bracket inside a type name holds.
#[derive(Clone, Copy, PartialEq)]
enum Bracket {
    /// One type. A comma brings its assembly.
    Type,
    /// The name of an assembly, which runs to the next `]` whatever it contains.
    Assembly,
    /// Generic arguments or the rank of an array.
    Arguments,
}

impl Reader<'_> {
    /// Reads `[Type]` as a type, or `[Attribute(…)]` as a value derived from it and its arguments.
    pub(super) fn type_or_attribute(&mut self) -> Read<Expr> {
        let start = self.cursor.at();
        self.cursor.bump();
        let name = self.type_name(Bracket::Type)?;
        if self.cursor.eat("]") {
            return Ok(name);
        }
        let mut operands = vec![name];
        self.each_in_parentheses(|reader| {
            if reader.next_is(is_name_start) {
                reader.record_identifier()?;
                reader.skip_spaces()?;
                if !reader.cursor.eat("=") {
                    return Ok(());
                }
                reader.skip_lines()?;
            }
            operands.push(reader.expression(Commas::Separate)?);
            Ok(())
        })?;
        self.skip_lines()?;
        if !self.cursor.eat("]") {
            return self.refuse("an unclosed attribute");
        }
        Ok(Expr::Derived(operands, self.cursor.span_since(start)))
    }

    /// Reads the types and attributes before a parameter or a member, on any number of lines.
    pub(super) fn annotations(&mut self) -> Read<Vec<Expr>> {
        let mut annotations = Vec::new();
        while self.cursor.sees("[") {
            annotations.push(self.type_or_attribute()?);
            self.skip_lines()?;
        }
        Ok(annotations)
    }

    /// Reads the `[T, U]` of a generic method, if it comes next. No subscript starts with a letter.
    pub(super) fn type_arguments(&mut self) -> Read<Option<Expr>> {
        let inside = self.cursor.rest().strip_prefix('[').unwrap_or_default();
        if !inside
            .trim_start_matches(is_space)
            .starts_with(is_name_start)
        {
            return Ok(None);
        }
        self.cursor.bump();
        let types = self.type_name(Bracket::Arguments)?;
        if !self.cursor.eat("]") {
            return self.refuse("an unclosed list of types");
        }
        Ok(Some(types))
    }

    /// Reads the types after the colon of a class or an enum, up to its body.
    pub(super) fn base_types(&mut self) -> Read<Expr> {
        self.type_name(Bracket::Arguments)
    }

    /// Reads a type name, up to the first character that cannot be part of it.
    fn type_name(&mut self, outermost: Bracket) -> Read<Expr> {
        self.charge_node()?;
        self.cursor.eat_while(is_space);
        if !self.next_is(is_name_start) {
            return self.refuse("text where a type belongs");
        }
        let start = self.cursor.at();
        let mut end = start;
        let mut enclosing = Vec::new();
        let mut current = outermost;
        let mut previous = '[';
        while let Some(next) = self.cursor.peek() {
            match next {
                '[' if current != Bracket::Assembly => {
                    enclosing.push(current);
                    current = match previous {
                        '[' | ',' => Bracket::Type,
                        _ => Bracket::Arguments,
                    };
                }
                ']' => match enclosing.pop() {
                    Some(outer) => current = outer,
                    None => break,
                },
                ',' if current == Bracket::Type => current = Bracket::Assembly,
                ',' | '.' | '+' | '`' | '\\' => {}
                '=' | '-' if current == Bracket::Assembly => {}
                _ if is_name_part(next) || is_space(next) => {}
                _ => break,
            }
            self.cursor.bump();
            if !is_space(next) {
                (previous, end) = (next, self.cursor.at());
            }
        }
        // An assembly's name would swallow the parenthesis that seems to begin an attribute.
        let cut_short = current == Bracket::Assembly && !self.cursor.sees("]");
        if cut_short || !enclosing.is_empty() || self.cursor.sees("#") {
            return self.refuse("an unusual character in a type name");
        }
        Ok(Expr::Type(self.cursor.text().slice(start..end)))
    }
}
