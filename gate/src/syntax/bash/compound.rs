//! Compound commands and function definitions.

use super::outline::{FILLER, Landmark};
use super::words::Place;
use super::{Reader, is_metacharacter, is_name_character, variable};
use crate::syntax::{Assignment, Expr, Node, Read};

/// Operators of `[[ … ]]` that evaluate their operands as arithmetic, or as a subscripted name.
const ARITHMETIC_TESTS: [&str; 7] = ["-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-v"];

type Compound<'a> = fn(&mut Reader<'a>) -> Read<Node>;

impl<'a> Reader<'a> {
    /// Reads a compound command with its redirections, if one comes next.
    pub(super) fn compound(&mut self) -> Read<Option<Node>> {
        let by_keyword: [(&str, Compound<'a>); 10] = [
            ("coproc", Self::coprocess),
            ("{", Self::group),
            ("if", Self::conditional),
            ("while", Self::while_loop),
            ("until", Self::while_loop),
            ("for", Self::for_loop),
            ("select", Self::for_loop),
            ("case", Self::case),
            ("[[", Self::extended_test),
            ("function", Self::keyword_function),
        ];
        let read = match by_keyword.iter().find(|(word, _)| self.sees_word(word)) {
            Some(&(_, read)) => read,
            None if self.cursor.sees("((") => Self::arithmetic_command,
            None if self.cursor.sees("(") => Self::subshell,
            None => return Ok(None),
        };
        let _level = self.budget.nest()?;
        let node = read(self)?;
        self.with_redirects(node).map(Some)
    }

    fn skip_keyword(&mut self) -> Read<()> {
        self.cursor.eat_while(|next| next.is_ascii_lowercase());
        self.skip_blanks()
    }

    /// A list that must not be empty. zsh gives empty ones a meaning, as in `() { … }`.
    fn body(&mut self) -> Read<Vec<Node>> {
        let nodes = self.list()?;
        if nodes.is_empty() {
            return self.refuse("a compound command with nothing in it");
        }
        Ok(nodes)
    }

    fn body_until(&mut self, closer: &str) -> Read<Vec<Node>> {
        let nodes = self.body()?;
        self.expect_word(closer)?;
        Ok(nodes)
    }

    fn group(&mut self) -> Read<Node> {
        self.cursor.bump();
        self.body_until("}").map(Node::Sequence)
    }

    fn subshell(&mut self) -> Read<Node> {
        self.cursor.bump();
        let nodes = self.body()?;
        if !self.cursor.eat(")") {
            return self.refuse("an unclosed parenthesis");
        }
        Ok(Node::Subshell(nodes))
    }

    fn arithmetic_command(&mut self) -> Read<Node> {
        self.require_extension()?;
        self.arithmetic().map(Node::Test)
    }

    fn conditional(&mut self) -> Read<Node> {
        self.skip_keyword()?;
        let mut nodes = self.body_until("then")?;
        nodes.push(Node::Maybe(self.body()?));
        while self.eat_word("elif")? {
            let mut branch = self.body_until("then")?;
            branch.extend(self.body()?);
            nodes.push(Node::Maybe(branch));
        }
        if self.eat_word("else")? {
            nodes.push(Node::Maybe(self.body()?));
        }
        self.expect_word("fi")?;
        Ok(Node::Sequence(nodes))
    }

    fn while_loop(&mut self) -> Read<Node> {
        self.skip_keyword()?;
        let mut nodes = self.body_until("do")?;
        nodes.extend(self.body_until("done")?);
        Ok(Node::Maybe(nodes))
    }

    fn for_loop(&mut self) -> Read<Node> {
        self.skip_keyword()?;
        let mut nodes = vec![if self.cursor.sees("((") {
            self.arithmetic_command()?
        } else {
            self.loop_variable()?
        }];
        self.skip_gap()?;
        self.cursor.eat(";");
        self.skip_lines()?;
        self.expect_word("do")?;
        nodes.extend(self.body_until("done")?);
        Ok(Node::Maybe(nodes))
    }

    fn loop_variable(&mut self) -> Read<Node> {
        let name = self.cursor.take_while(is_name_character);
        if name.is_empty() || !self.sees_word("") {
            return self.refuse("a loop variable that is not a name");
        }
        self.skip_lines()?;
        let mut words = Vec::new();
        if self.eat_word("in")? {
            self.skip_gap()?;
            while self.at_word() {
                words.push(self.word(Place::Argument)?);
                self.skip_gap()?;
            }
        } else {
            words.push(self.implicit_variable("@"));
        }
        Ok(Node::Assign(Assignment {
            variable: variable(name),
            value: Expr::Element(Box::new(Expr::List(words))),
        }))
    }

    fn case(&mut self) -> Read<Node> {
        self.skip_keyword()?;
        let mut nodes = vec![Node::Test(self.word(Place::Value)?)];
        self.skip_lines()?;
        self.expect_word("in")?;
        self.skip_lines()?;
        while !self.eat_word("esac")? {
            let mut arm = self.case_patterns()?;
            arm.extend(self.list()?);
            nodes.push(Node::Maybe(arm));
            let is_closed = [";;&", ";;", ";&"].iter().any(|end| self.cursor.eat(end));
            if !is_closed && !self.sees_word("esac") {
                return self.refuse("a `case` arm that is not closed");
            }
            self.skip_lines()?;
        }
        Ok(Node::Sequence(nodes))
    }

    fn case_patterns(&mut self) -> Read<Vec<Node>> {
        self.cursor.eat("(");
        let mut patterns = Vec::new();
        loop {
            self.skip_blanks()?;
            patterns.push(Node::Test(
                self.pattern(|reader| reader.word(Place::Value))?,
            ));
            self.skip_blanks()?;
            if self.cursor.eat(")") {
                return Ok(patterns);
            }
            if !self.cursor.eat("|") {
                return self.refuse("a `case` pattern that is not closed");
            }
        }
    }

    /// Reads a pattern. The grammar has a lexer of its own for them that stumbles over quotes and
    /// brackets, so it is not shown those that cannot hold a command.
    fn pattern(&mut self, read: impl FnOnce(&mut Self) -> Read<Expr>) -> Read<Expr> {
        let start = self.cursor.at();
        let pattern = read(self)?;
        self.mask_unless_it_substitutes(start, FILLER);
        Ok(pattern)
    }

    fn extended_test(&mut self) -> Read<Node> {
        self.require_extension()?;
        self.outline.mark(self.cursor.at(), Landmark::CommandName);
        self.cursor.eat("[[");
        let mut operands: Vec<Expr> = Vec::new();
        let mut open_groups = 0_usize;
        loop {
            self.skip_blanks()?;
            let start = self.cursor.at();
            if open_groups == 0 && self.eat_word("]]")? {
                return Ok(Node::Test(Expr::List(operands)));
            } else if self.eat_word("=~")? || self.eat_word("==")? || self.eat_word("!=")? {
                operands.push(self.pattern(Self::test_pattern)?);
            } else if let Some(operator) = ARITHMETIC_TESTS.iter().find(|it| self.sees_word(it)) {
                self.eat_word(operator)?;
                let sides = operands.pop().into_iter().chain([self.word(Place::Value)?]);
                let sides = Box::new(Expr::Either(sides.collect()));
                operands.push(Expr::Arithmetic(sides, self.cursor.span_since(start)));
            } else if self.at_word() && !self.cursor.sees("#") && !self.sees_word("]]") {
                operands.push(self.word(Place::Value)?);
            } else if self.cursor.eat("(") {
                open_groups += 1;
            } else if open_groups > 0 && self.cursor.eat(")") {
                open_groups -= 1;
            } else if !self.eat_test_operator() {
                return self.refuse("something that does not belong in `[[ … ]]`");
            }
        }
    }

    fn eat_test_operator(&mut self) -> bool {
        ["&&", "||", "<", ">"].iter().any(|it| self.cursor.eat(it))
            || (self.pending.is_empty() && self.cursor.eat("\n"))
    }

    /// The right side of a match, where parentheses group and may hold blanks and bars.
    fn test_pattern(&mut self) -> Read<Expr> {
        let start = self.cursor.at();
        let mut parts = Vec::new();
        let mut open_groups = 0_usize;
        loop {
            match self.cursor.peek() {
                Some('#') if self.cursor.at() == start => {
                    return self.refuse("a misplaced comment");
                }
                _ if self.cursor.sees("(#q") => return self.refuse("a zsh glob qualifier"),
                _ if self.at_word() => {
                    parts.push(self.word(Place::Value)?);
                    continue;
                }
                Some('(') => open_groups += 1,
                Some(')') if open_groups > 0 => open_groups -= 1,
                Some(' ' | '|') if open_groups > 0 => {}
                Some('|') if !self.cursor.sees("||") => {}
                _ if open_groups > 0 => return self.refuse("an unclosed group in a pattern"),
                _ => return Ok(Expr::List(parts)),
            }
            self.cursor.bump();
        }
    }

    /// A coprocess reads what any later command writes to it.
    fn coprocess(&mut self) -> Read<Node> {
        let start = self.cursor.at();
        self.skip_keyword()?;
        self.outline.mask(start..self.cursor.at(), b' ');
        let body = vec![self.command()?];
        Ok(Node::Test(Expr::InputFile(
            body,
            self.cursor.span_since(start),
        )))
    }

    fn keyword_function(&mut self) -> Read<Node> {
        self.skip_keyword()?;
        self.function()
    }

    /// Whether `name()` comes next.
    pub(super) fn at_function(&self) -> bool {
        let mut ahead = self.cursor;
        let name = ahead.eat_while(is_function_name_character);
        ahead.eat_while(super::is_blank);
        !name.is_empty() && ahead.sees("(")
    }

    pub(super) fn function(&mut self) -> Read<Node> {
        let start = self.cursor.at();
        let name = self.cursor.take_while(is_function_name_character);
        if name.is_empty() || !self.cursor.peek().is_some_and(is_metacharacter) {
            return self.refuse("a function name that is not plain");
        }
        self.skip_blanks()?;
        // zsh reads `name( )` as a pattern.
        if self.cursor.sees("(") && !self.cursor.eat("()") {
            return self.refuse_since(start, "a parenthesis after a word");
        }
        self.skip_lines()?;
        match self.compound()? {
            Some(body) => Ok(Node::Function {
                name,
                body: [body].into(),
            }),
            None => self.refuse("a function without a compound body"),
        }
    }
}

fn is_function_name_character(character: char) -> bool {
    is_name_character(character) || matches!(character, '-' | ':' | '.')
}
