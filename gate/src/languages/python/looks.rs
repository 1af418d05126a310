//! Tells whether a Python program only looks at a value that could lead anywhere, such as what
//! `getattr` finds by a computed name. To look is to print, count or test it, and never to call it
//! or hand it on.

use super::calls::Call;
use crate::languages::common::tokens::Token;
use crate::names::Names;

/// Built-ins that give back only text, a number or a truth value.
const LOOKERS: Names =
    Names("print repr str len dir callable hasattr isinstance issubclass bool id");

/// Functions that give back their one argument's parts or attributes, and call nothing of it.
const PASSERS: Names = Names("type list sorted vars getattr signature");

/// Attributes that hold or give only text.
const TEXTS: Names = Names(
    "__name__ __qualname__ __module__ __doc__ __file__ __path__ __version__ origin co_name
    co_varnames co_filename",
);

/// Methods of a table that give its parts.
const READERS: Names = Names("get items keys values copy");

/// With these a program can give a built-in's name another meaning, or catch what is compared.
const REBINDERS: Names =
    Names("setattr __setattr__ __main__ patch __eq__ __instancecheck__ __subclasscheck__");

/// With these a variable can be read without its name.
const EXPOSERS: Names = Names("class cell_contents");

/// Through how many variables and calls a value is followed.
const MAX_STEPS: usize = 6;

/// How many tokens are searched in all, so that the work stays linear.
const MAX_SEARCHED: usize = 1 << 20;

pub(super) struct Looks<'a> {
    tokens: &'a [Token],
    searched: usize,
}

impl<'a> Looks<'a> {
    pub(super) fn new(tokens: &'a [Token]) -> Self {
        Self {
            tokens,
            searched: 0,
        }
    }

    fn word(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", Token::word)
    }

    fn is(&self, at: usize, signs: &str) -> bool {
        self.tokens.get(at).is_some_and(|it| it.is(signs))
    }

    /// The token after the bracket that opens at `at`.
    fn after(&self, at: usize) -> usize {
        at + self.tokens.get(at).map_or(0, Token::width) + 1
    }

    /// Every place of a wanted word, unless the search has grown too long.
    fn places(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<Vec<usize>> {
        self.searched += self.tokens.len();
        let places = (0..self.tokens.len()).filter(|&at| is_wanted(self.word(at)));
        (self.searched < MAX_SEARCHED).then(|| places.collect())
    }

    /// Whether the program only ever calls this name, so that it keeps its usual meaning.
    pub(super) fn is_untouched(&mut self, name: &str) -> bool {
        let places = self.places(|it| it == name || REBINDERS.contains(it));
        places.is_some_and(|places| {
            places.into_iter().all(|at| {
                self.word(at) == name
                    && self.is(at + 1, "(")
                    && !Names("def class").contains(self.word(at.wrapping_sub(1)))
            })
        })
    }

    fn starts_statement(&self, at: usize) -> bool {
        let before = at.wrapping_sub(1);
        at == 0
            || self.is(before, ";")
            || (self.is(before, ":") && Names("try else").contains(self.word(at.wrapping_sub(2))))
    }

    /// Whether the value that tokens `start..end` name, or what calling that gives if `is_called`,
    /// is only looked at.
    pub(super) fn only_looks(&mut self, start: usize, end: usize, is_called: bool) -> bool {
        let end = match is_called {
            true if self.is(end, "(") => self.after(end),
            true => return false,
            false => end,
        };
        self.is_looked_at(self.expression_start(start), end, MAX_STEPS)
    }

    /// Whether only the keys are taken of the table that tokens `start..end` name.
    pub(super) fn only_lists(&mut self, start: usize, mut end: usize) -> bool {
        if self.is(end, ".") && self.word(end + 1) == "keys" && self.is(end + 2, "(") {
            end = self.after(end + 2);
        }
        let (before, callee) = (start.wrapping_sub(1), self.word(start.wrapping_sub(2)));
        let is_listed = self.is(before, "(")
            && self.is(end, ")")
            && Names("list set sorted").contains(callee)
            && self.is_untouched(callee);
        is_listed || (self.word(before) == "in" && self.ends_operand(end))
    }

    fn ends_operand(&self, at: usize) -> bool {
        self.is(at, ":;,)]}") || Names("and or if else for").contains(self.word(at))
    }

    /// The call that opens at token `bracket`, with the value of its first argument if that is a
    /// variable which is assigned once, and otherwise only looked at.
    pub(super) fn with_constant(&mut self, mut call: Call<'a>, bracket: usize) -> Call<'a> {
        if let Some(first) = call.positional.first_mut()
            && let [name] = first
            && self.word(bracket + 1) == name.word()
            && let Some(value) = self.constant(bracket + 1)
        {
            *first = value;
        }
        call
    }

    fn constant(&mut self, used: usize) -> Option<&'a [Token]> {
        let name = Some(self.word(used)).filter(|it| !it.is_empty())?;
        let places =
            self.places(|it| it == name || REBINDERS.contains(it) || EXPOSERS.contains(it))?;
        let mut value = None;
        for at in places.into_iter().filter(|&at| at != used) {
            let is_joined = self.word(at.wrapping_sub(2)) == "join"
                && self
                    .tokens
                    .get(at.wrapping_sub(4))
                    .and_then(Token::quoted)
                    .is_some()
                && self.is(at + 1, ")");
            if self.word(at) != name {
                return None;
            } else if self.starts_statement(at) && self.is(at + 1, "=") && value.is_none() {
                let rest = self.tokens.get(at + 2..)?;
                value = rest.split(|it| it.is(";")).next();
            } else if !is_joined && (self.is(at + 1, ".[") || !self.is_looked_at(at, at + 1, 1)) {
                return None;
            }
        }
        value
    }

    /// Where the chain of attributes, calls and subscripts begins that leads to token `at`.
    fn expression_start(&self, mut at: usize) -> usize {
        loop {
            let before = at.wrapping_sub(1);
            let follows = self.is(at, "([") && (self.is(before, ")]") || self.is_name(before));
            let last = match () {
                () if self.is(before, ".") => at.wrapping_sub(2),
                () if follows => before,
                () => return at,
            };
            at = match self.tokens.get(last) {
                Some(token) if token.depth() < 0 => last.saturating_sub(token.link),
                Some(_) => last,
                None => return at,
            };
        }
    }

    fn is_name(&self, at: usize) -> bool {
        !Names("if elif else in is not and or return").contains(self.word(at))
            && !self.word(at).is_empty()
    }

    fn is_looked_at(&mut self, start: usize, mut end: usize, steps: usize) -> bool {
        loop {
            let attribute = if self.is(end, ".") {
                self.word(end + 1)
            } else {
                ""
            };
            end = match attribute {
                _ if TEXTS.contains(attribute) => return true,
                _ if READERS.contains(attribute) && self.is(end + 2, "(") => self.after(end + 2),
                "" if self.is(end, "[") => self.after(end),
                "" => break,
                _ => end + 2,
            };
        }
        let before = start.wrapping_sub(1);
        let Some(steps) = steps.checked_sub(1).filter(|_| !self.is(end, "(")) else {
            return false;
        };
        // It is a field of an f-string, or a statement, whose value an interactive Python keeps.
        let is_whole = self.is(end, ";") || (self.is(end, "!") && !self.is(end + 1, "="));
        if is_whole && self.starts_statement(start) {
            return self.is_variable_looked_at("_", steps);
        }
        match self.word(before) {
            _ if self.word(end) == "is" => return true,
            "in" => return self.ends_operand(end) && !self.is_loop(before),
            "if" | "elif" | "not" => return self.ends_operand(end),
            _ => {}
        }
        let variable = start.wrapping_sub(2);
        if self.is(before, "=") && self.is(end, ";") && self.starts_statement(variable) {
            return self.is_variable_looked_at(self.word(variable), steps);
        }
        self.is(before, "(,") && self.is(end, ",)") && self.is_argument_looked_at(start, end, steps)
    }

    /// Whether the `in` at this place may belong to a `for`.
    fn is_loop(&self, keyword: usize) -> bool {
        // A loop's target ends in no string, and is no lone name after `if`.
        let left = self.tokens.get(keyword.wrapping_sub(1));
        !(left.is_some_and(|it| it.quoted().is_some() || it.word() == "not")
            || Names("if elif").contains(self.word(keyword.wrapping_sub(2))))
    }

    fn is_variable_looked_at(&mut self, name: &str, steps: usize) -> bool {
        let Some(places) = self
            .places(|it| it == name || EXPOSERS.contains(it))
            .filter(|_| !name.is_empty())
        else {
            return false;
        };
        places.into_iter().all(|at| {
            let is_assigned = (self.is(at + 1, "=") && !self.is(at + 2, "="))
                || self.word(at.wrapping_sub(1)) == "for";
            self.word(at) == name
                && (is_assigned || self.is_looked_at(self.expression_start(at), at + 1, steps))
        })
    }

    fn is_argument_looked_at(&mut self, start: usize, end: usize, steps: usize) -> bool {
        // A comma's link leads to the bracket that holds it.
        let before = start - 1;
        let bracket = match self.tokens.get(before) {
            Some(comma) if comma.is(",") => before.saturating_sub(comma.link),
            _ => before,
        };
        let callee = bracket.wrapping_sub(1);
        let name = self.word(callee);
        let is_method = self.is(callee.wrapping_sub(1), ".");
        if !self.is(bracket, "(") || (is_method && name != "signature") {
            return false;
        }
        let is_passed =
            PASSERS.contains(name) && bracket == before && (self.is(end, ")") || name == "getattr");
        let reads_text = name == "getattr"
            && self.is(end + 2, ",)")
            && (self.tokens.get(end + 1).and_then(Token::quoted))
                .is_some_and(|it| TEXTS.contains(it));
        (LOOKERS.contains(name) || is_passed)
            && self.is_untouched(name)
            && (!is_passed
                || reads_text
                || self.is_looked_at(self.expression_start(callee), self.after(bracket), steps))
    }
}
