//! Visits every command in a bash script.

use brush_parser::ast::{
    AndOr, AssignmentName, AssignmentValue, Command, CommandPrefixOrSuffixItem as Item,
    CompoundCommand, CompoundList, ExtendedTestExpr, IoFileRedirectTarget, IoHereDocument,
    IoRedirect, Program, RedirectList, SimpleCommand,
};
use brush_parser::{Token, parse_tokens, uncached_tokenize_str};

use super::{Walk, guards};

#[rustfmt::skip]
const INERT_COMMANDS: &[&str] = &[
    ":", "basename", "cat", "cd", "cut", "dirname", "echo", "false", "grep", "head", "ls", "mkdir",
    "pwd", "tail", "touch", "tr", "true", "wc",
];

impl Walk<'_> {
    pub(super) fn script(&mut self, text: &str) {
        match self.parse(text) {
            Ok(program) => program
                .complete_commands
                .iter()
                .for_each(|it| self.list(it)),
            Err(reason) => self.reading.object(reason),
        }
    }

    fn parse(&self, text: &str) -> Result<Program, &'static str> {
        let text = guards::prepare_text(text)?;
        let tokens = uncached_tokenize_str(&text, &self.options.tokenizer_options());
        let tokens = tokens.or(Err("syntax error"))?;
        guards::check_tokens(&tokens)?;
        if may_pass_for_arithmetic(&tokens) {
            return Err("the parser takes nested subshells for arithmetic");
        }
        parse_tokens(&tokens, &self.options).or(Err("syntax error"))
    }

    fn list(&mut self, list: &CompoundList) {
        for item in &list.0 {
            let rest = item.0.additional.iter();
            let rest = rest.map(|(AndOr::And(pipeline) | AndOr::Or(pipeline))| pipeline);
            for pipeline in [&item.0.first].into_iter().chain(rest) {
                pipeline.seq.iter().for_each(|it| self.command(it));
            }
        }
    }

    fn command(&mut self, command: &Command) {
        match command {
            Command::Simple(simple) => self.simple(simple),
            Command::Compound(compound, redirects) => {
                self.compound(compound);
                self.redirects(redirects.as_ref());
            }
            Command::Function(function) => {
                if self.rule.watches(&function.fname.value) {
                    self.reading
                        .object("a function has the name of the program");
                }
                self.reading.doubt("it defines a function");
                self.compound(&function.body.0);
                self.redirects(function.body.1.as_ref());
            }
            Command::ExtendedTest(test, redirects) => {
                self.reading.doubt("a test can evaluate its operands");
                self.test(&test.expr);
                self.redirects(redirects.as_ref());
            }
        }
    }

    fn compound(&mut self, compound: &CompoundCommand) {
        match compound {
            CompoundCommand::Arithmetic(command) => self.arithmetic(&command.expr.value),
            CompoundCommand::ArithmeticForClause(clause) => {
                let header = [&clause.initializer, &clause.condition, &clause.updater];
                for expression in header.into_iter().flatten() {
                    self.arithmetic(&expression.value);
                }
                self.list(&clause.body.list);
            }
            CompoundCommand::BraceGroup(group) => self.list(&group.list),
            CompoundCommand::Subshell(subshell) => self.list(&subshell.list),
            CompoundCommand::ForClause(clause) => {
                self.assigns(&clause.variable_name);
                for value in clause.values.iter().flatten() {
                    self.word(&value.value);
                }
                self.list(&clause.body.list);
            }
            CompoundCommand::CaseClause(clause) => {
                self.word(&clause.value.value);
                for case in &clause.cases {
                    case.patterns.iter().for_each(|it| self.word(&it.value));
                    case.cmd.iter().for_each(|it| self.list(it));
                }
            }
            CompoundCommand::IfClause(clause) => {
                self.list(&clause.condition);
                self.list(&clause.then);
                for branch in clause.elses.iter().flatten() {
                    branch.condition.iter().for_each(|it| self.list(it));
                    self.list(&branch.body);
                }
            }
            CompoundCommand::WhileClause(clause) | CompoundCommand::UntilClause(clause) => {
                self.list(&clause.0);
                self.list(&clause.1.list);
            }
            CompoundCommand::Coprocess(coprocess) => {
                self.reading.doubt("zsh reads a coprocess differently");
                self.command(&coprocess.body);
            }
        }
    }

    fn test(&mut self, test: &ExtendedTestExpr) {
        match test {
            ExtendedTestExpr::And(left, right) | ExtendedTestExpr::Or(left, right) => {
                self.test(left);
                self.test(right);
            }
            ExtendedTestExpr::Not(inner) | ExtendedTestExpr::Parenthesized(inner) => {
                self.test(inner);
            }
            ExtendedTestExpr::UnaryTest(_, operand) => self.word(&operand.value),
            ExtendedTestExpr::BinaryTest(_, left, right) => {
                self.word(&left.value);
                self.word(&right.value);
            }
        }
    }

    fn simple(&mut self, command: &SimpleCommand) {
        let prefix = command.prefix.as_ref().map_or(&[][..], |it| &it.0);
        let suffix = command.suffix.as_ref().map_or(&[][..], |it| &it.0);
        if let Some(word) = &command.word_or_name {
            // The parser ends a word before `>(`, where a shell goes on with it.
            let may_go_on = matches!(suffix.first(), Some(Item::ProcessSubstitution(..)));
            match self.literal(&word.value).filter(|_| !may_go_on) {
                Some(name) => self.named(&name, &word.value, suffix),
                None => self.reading.doubt("a command's name is not literal"),
            }
            self.word(&word.value);
        } else if prefix.iter().any(|it| matches!(it, Item::IoRedirect(_))) {
            self.reading
                .doubt("zsh starts NULLCMD for a bare redirection");
        }
        prefix.iter().chain(suffix).for_each(|it| self.item(it));
    }

    fn named(&mut self, name: &str, spelling: &str, suffix: &[Item]) {
        let mut arguments = suffix.iter().filter_map(|item| match item {
            Item::Word(word) | Item::AssignmentWord(_, word) => Some(word.value.as_str()),
            Item::IoRedirect(_) | Item::ProcessSubstitution(..) => None,
        });
        let names_program = |it: &str| it.split_once('=').is_some_and(|it| self.rule.watches(it.0));
        if self.rule.watches(name) {
            let values: Vec<_> = arguments.clone().map(|it| self.literal(it)).collect();
            let words = [spelling].into_iter().chain(arguments);
            let text = || words.collect::<Vec<_>>().join(" ");
            self.reading.see_call(self.rule, name, &values, text);
        } else if name == "alias" && arguments.any(names_program) {
            self.reading.object("an alias has the name of the program");
        } else if name == "printf" {
            let format = arguments.next().and_then(|it| self.literal(it));
            if !format.is_some_and(|it| formats_only_strings(&it)) {
                self.reading.doubt("printf can evaluate its arguments");
            }
        } else if !INERT_COMMANDS.contains(&name) {
            self.reading.doubt_command(name);
        }
    }

    fn item(&mut self, item: &Item) {
        match item {
            Item::IoRedirect(redirect) => self.redirect(redirect),
            Item::Word(word) => self.word(&word.value),
            Item::ProcessSubstitution(_, subshell) => self.list(&subshell.list),
            Item::AssignmentWord(assignment, _) => {
                match &assignment.name {
                    AssignmentName::VariableName(name) => self.assigns(name),
                    AssignmentName::ArrayElementName(_, index) => self.subscript(index),
                }
                match &assignment.value {
                    AssignmentValue::Scalar(value) => self.word(&value.value),
                    AssignmentValue::Array(elements) => {
                        self.reading.doubt("it assigns an array");
                        for (index, value) in elements {
                            if let Some(index) = index {
                                self.subscript(&index.value);
                            }
                            self.word(&value.value);
                        }
                    }
                }
            }
        }
    }

    /// Variables that a shell or the loader acts on are in capitals, but for a few of zsh's.
    fn assigns(&mut self, variable: &str) {
        if variable.contains(|c: char| c.is_ascii_uppercase())
            || variable.ends_with("path")
            || variable == "histchars"
        {
            self.reading.doubt("it sets a variable that may be special");
        }
    }

    fn redirects(&mut self, redirects: Option<&RedirectList>) {
        for redirect in redirects.iter().flat_map(|it| &it.0) {
            self.redirect(redirect);
        }
    }

    fn redirect(&mut self, redirect: &IoRedirect) {
        use IoFileRedirectTarget::{Duplicate, Fd, Filename, ProcessSubstitution};
        match redirect {
            IoRedirect::File(_, _, Duplicate(word)) => {
                if word.value.contains(['$', '`']) {
                    self.reading.doubt("bash expands the word after >& twice");
                }
                self.word(&word.value);
            }
            IoRedirect::File(_, _, Filename(word))
            | IoRedirect::HereString(_, word)
            | IoRedirect::OutputAndError(word, _) => self.word(&word.value),
            IoRedirect::File(_, _, ProcessSubstitution(_, subshell)) => self.list(&subshell.list),
            IoRedirect::File(_, _, Fd(_)) => {}
            IoRedirect::HereDocument(_, document) => self.here_document(document),
        }
    }

    fn here_document(&mut self, document: &IoHereDocument) {
        let body = &document.doc.value;
        // The shells join continued lines before they look for the delimiter, and brush does not.
        let may_end_elsewhere = document.requires_expansion && body.contains("\\\n");
        if may_end_elsewhere || document.here_end.value.contains(['$', '`']) {
            self.reading.object("the end of a here-document is unclear");
        } else if document.requires_expansion {
            self.expanded_text(body);
        }
    }
}

/// `-v` assigns, and zsh evaluates the argument of `%d` as arithmetic.
fn formats_only_strings(format: &str) -> bool {
    !format.starts_with('-') && format.split('%').skip(1).all(|it| it.starts_with('s'))
}

/// Whether there is a `( ( … ) )`, whose blanks the parser overlooks.
fn may_pass_for_arithmetic(tokens: &[Token]) -> bool {
    let doubled = |bracket: &'static str| {
        let pairs = tokens.array_windows::<2>();
        pairs.filter(move |pair| pair.iter().all(|it| it.to_str() == bracket))
    };
    doubled("(").any(|[first, next]| first.location().end.index != next.location().start.index)
        && doubled(")").next().is_some()
}
