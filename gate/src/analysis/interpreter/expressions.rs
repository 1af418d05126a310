//! Works out what expressions yield, and walks the commands inside them.

use super::{Interpreter, Limited};
use crate::analysis::globs;
use crate::analysis::ledger::{Channel, Flag};
use crate::analysis::values::{Fields, Value, push_new, words_of};
use crate::programs::Form;
use crate::rules::shapes::Place;
use crate::syntax::{Dialect, Expr, Node};
use crate::text::{Hole, Span, Text};

impl Interpreter<'_> {
    /// `input` is what a command inside the expression would read.
    pub(super) fn evaluate(&mut self, expression: &Expr, input: &[Text]) -> Limited<Value> {
        let _frame = self.budget.visit()?;
        let mut value = self.all_cases(expression, input)?;
        if self.is_lenient() && matches!(expression, Expr::Joined(_) | Expr::Either(_)) {
            drop_placeholders(&mut value);
        }
        Ok(value)
    }

    /// In a file, an unquoted word that is empty still counts, as in `$SUDO make`.
    pub(super) fn unquoted(&mut self, expression: &Expr, input: &[Text]) -> Limited<Value> {
        match expression {
            Expr::Either(cases) if self.is_lenient() => {
                let _frame = self.budget.visit()?;
                let values: Limited<Vec<Value>> =
                    cases.iter().map(|it| self.unquoted(it, input)).collect();
                Ok(values?.concat())
            }
            Expr::Joined(_) if self.is_lenient() => self.all_cases(expression, input),
            _ => self.evaluate(expression, input),
        }
    }

    fn all_cases(&mut self, expression: &Expr, input: &[Text]) -> Limited<Value> {
        let one = |word: Text| vec![Fields::from(word)];
        Ok(match expression {
            Expr::Literal(text) => one(text.unmasked()),
            Expr::Parameter(name) => vec![Fields {
                form: Form::Parameter,
                ..name.clone().into()
            }],
            Expr::Variable(variable) => self.read_variable(variable)?,
            Expr::Splat(variable) => {
                let value = self.read_variable(variable)?;
                if self.is_lenient() && value.iter().all(|case| case.form == Form::List) {
                    return Ok(value);
                }
                vec![Fields {
                    form: Form::Splat,
                    ..self.ledger.widen(Hole::Words, words_of(&value))?.into()
                }]
            }
            Expr::Number(operands, span) => {
                self.derive(operands, input)?;
                one(Text::hole(Hole::Number, span.start))
            }
            Expr::Arithmetic(text, span) => {
                for word in words_of(&self.evaluate(text, input)?) {
                    self.arithmetic(word, *span)?;
                }
                one(Text::hole(Hole::Number, span.start))
            }
            Expr::Concat(parts) => self.combine(parts, input, Form::Plain, Fields::glue)?,
            Expr::List(items) => self.combine(items, input, Form::List, |list, item| {
                list.words.extend(item.words);
            })?,
            Expr::Either(cases) => self.evaluate_all(cases, input)?.concat(),
            Expr::Element(list) => self.each_case(list, input, |_, list| Ok(elements(&list)))?,
            Expr::Joined(inner) => {
                self.each_case(inner, input, |this, case| this.join(&case.words))?
            }
            Expr::Split(inner) => {
                let cases = self.unquoted(inner, input)?;
                self.map_cases(cases, Self::split)?
            }
            Expr::Glob(inner) => self.each_case(inner, input, Self::glob)?,
            Expr::Derived(operands, _) => one(self.derive(operands, input)?),
            Expr::Output(nodes, span) => self.capture(nodes, *span, input)?,
            Expr::OutputFile(nodes, span) => {
                let output = self.using_output(|this| this.run_apart(nodes, input))?;
                one(self.write_pipe(&output, *span)?)
            }
            Expr::InputFile(nodes, span) => {
                let output = self.run_later(nodes)?;
                self.ledger.store(&output)?;
                one(self.write_pipe(&[], *span)?)
            }
            Expr::Block(nodes, span) => {
                let output = self.run_later(nodes)?;
                one(self.block(&output, *span)?)
            }
            Expr::Type(name) => {
                self.ledger.allow_in(name, Place::Name)?;
                one(self.ledger.widen(Hole::Computed, [])?)
            }
            Expr::Access(target, steps, span) => self.access(target, steps, *span, input)?,
            Expr::OwnPath(span) => one(self.own_path(*span)),
            Expr::Modified(inner, modifier) => {
                let value = self.evaluate(inner, input)?;
                self.modify(&value, modifier)?
            }
            Expr::Reread(inner, span) => self.reread(inner, *span, input)?,
        })
    }

    pub(super) fn evaluate_all(
        &mut self,
        expressions: &[Expr],
        input: &[Text],
    ) -> Limited<Vec<Value>> {
        let mut values = Vec::with_capacity(expressions.len());
        for expression in expressions {
            values.push(self.evaluate(expression, input)?);
        }
        Ok(values)
    }

    /// A script block that gives `output` when it is called.
    pub(super) fn block(&self, output: &[Text], span: Span) -> Limited<Text> {
        let mut block = Text::hole(Hole::Block, span.start);
        block.append(&self.ledger.widen(Hole::Computed, output)?);
        Ok(block)
    }

    fn combine(
        &mut self,
        parts: &[Expr],
        input: &[Text],
        form: Form,
        add: fn(&mut Fields, Fields),
    ) -> Limited<Value> {
        let mut values = self.evaluate_all(parts, input)?;
        if form == Form::Plain && parts.len() > 1 && !self.is_lenient() {
            values.iter_mut().for_each(add_empty_case);
        }
        let mut value = Vec::new();
        for combination in self.ledger.combinations(values)? {
            let mut whole = Fields {
                form,
                ..Fields::default()
            };
            for part in combination {
                add(&mut whole, part);
            }
            push_new(&mut value, whole);
        }
        Ok(value)
    }

    fn each_case(
        &mut self,
        inner: &Expr,
        input: &[Text],
        map: fn(&mut Self, Fields) -> Limited<Value>,
    ) -> Limited<Value> {
        let cases = self.evaluate(inner, input)?;
        self.map_cases(cases, map)
    }

    fn map_cases(
        &mut self,
        cases: Value,
        map: fn(&mut Self, Fields) -> Limited<Value>,
    ) -> Limited<Value> {
        let mut value = Vec::new();
        for case in cases {
            self.budget.spend(case.size())?;
            map(self, case)?
                .into_iter()
                .for_each(|mapped| push_new(&mut value, mapped));
        }
        Ok(value)
    }

    fn derive(&mut self, operands: &[Expr], input: &[Text]) -> Limited<Text> {
        if let [Expr::Joined(all), Expr::Literal(digits)] = operands
            && matches!(&**all, Expr::Variable(it) if it.name.as_str() == "@")
            && self.is_lenient()
        {
            return self.argument(digits.as_str().parse().unwrap_or_default());
        }
        let value = self.evaluate_all(operands, input)?.concat();
        for word in words_of(&value) {
            self.ledger.allow_in(word, Place::Expression)?;
        }
        // Any PowerShell operator may give an array, and bash's keep one that they are given.
        let is_single =
            self.dialect != Dialect::PowerShell && value.iter().all(|case| case.single().is_some());
        self.ledger.widen(
            if is_single {
                Hole::Computed
            } else {
                Hole::Words
            },
            words_of(&value),
        )
    }

    fn join(&mut self, words: &[Text]) -> Limited<Value> {
        let word = match words {
            [] => Text::default(),
            [word] if !word.has(Hole::Block) => word.with_holes(Hole::Words, Hole::Computed),
            // Of an array bash takes the first word, and zsh and PowerShell join them all.
            words => {
                for word in words {
                    self.ledger.allow_in(word, Place::Expression)?;
                }
                self.ledger.widen(Hole::Computed, words)?
            }
        };
        Ok(vec![word.into()])
    }

    fn split(&mut self, case: Fields) -> Limited<Value> {
        let is_numeric = |word: &Text| word.as_str().chars().all(|it| it == Hole::Number.marker());
        if !case.words.iter().all(is_numeric) && self.ledger.is_raised(Flag::Separators) {
            return Ok(vec![self.ledger.widen(Hole::Words, &case.words)?.into()]);
        }
        let is_space = |character: char| matches!(character, ' ' | '\t' | '\n');
        let mut whole = Text::join(&case.words, " ").with_holes(Hole::Computed, Hole::Words);
        if !self.is_lenient() {
            // A file's name that is cut into words no longer matches anything.
            whole = whole.with_holes(Hole::Matched, Hole::Words);
        }
        // The command may have entered a folder whose name it chose.
        let is_chosen = self.ledger.is_on(Channel::FileName);
        whole = whole.with_holes(
            Hole::Inherited,
            if is_chosen {
                Hole::Words
            } else {
                Hole::Unquoted
            },
        );
        let mut words = whole.split(is_space);
        words.retain(|word| !word.is_empty());
        let cut = Fields {
            words,
            form: Form::Plain,
            breaks_before: whole.as_str().starts_with(is_space),
            breaks_after: whole.as_str().ends_with(is_space),
        };
        let mut value = self.glob(cut)?;
        // zsh does not cut the values of variables.
        if whole.is_known() && whole.as_str().contains(is_space) {
            value.push(case);
        }
        Ok(value)
    }

    fn glob(&mut self, mut case: Fields) -> Limited<Value> {
        let mut aimed = case.clone();
        let mut is_aimed = false;
        for (word, target) in case.words.iter_mut().zip(&mut aimed.words) {
            if globs::has_wildcards(word) {
                self.ledger.allow_in(word, Place::Expression)?;
                // A pattern that matches nothing stays as it is.
                self.ledger.note_odd_name(word);
                let guarded = globs::aimed_at_guarded(&self.policy.guard, word);
                is_aimed |= guarded.is_some();
                let matches_any_name = word.as_str().ends_with('*');
                *word = globs::with_holes(word);
                if matches_any_name && self.ledger.is_on(Channel::FileName) {
                    let names = self.ledger.on(Channel::FileName);
                    word.append(&self.ledger.widen(Hole::Words, &names)?);
                }
                *target = guarded.unwrap_or_else(|| word.clone());
            }
        }
        Ok(if is_aimed {
            vec![aimed, case]
        } else {
            vec![case]
        })
    }

    /// What commands print, as a value. They may also fail and print nothing.
    fn capture(&mut self, nodes: &[Node], span: Span, input: &[Text]) -> Limited<Value> {
        let mut value = Vec::new();
        let folders = self.paths.folders.clone();
        let mut outputs = self.using_output(|this| this.run_apart(nodes, input))?;
        if self.is_lenient() && self.dialect != Dialect::PowerShell {
            self.paths.folders = folders;
        }
        if outputs.is_empty() || !self.is_lenient() {
            outputs.push(Text::new("", span.start));
        }
        for output in &outputs {
            if self.streams.captured.is_none() {
                self.streams.captured = self.ledger.live_mention(output)?;
            }
            let text = output.slice(0..output.as_str().trim_end_matches('\n').len());
            // The command chose the file, and so the value.
            let text = if text.is(Hole::Filed) || text.is_stored_script() {
                Text::stored_script(text.origin(0))
            } else {
                text.with_holes(Hole::Filed, Hole::Computed)
            };
            let word = match self.dialect {
                // Each line becomes an element of an array.
                Dialect::PowerShell if text.as_str().contains('\n') => {
                    self.ledger.widen(Hole::Words, [&text])?
                }
                // One name is one line, and a raw file is one string.
                Dialect::PowerShell
                    if text.is_one_ref() || text.is_name() || text.is_stored_script() =>
                {
                    text
                }
                Dialect::PowerShell if text.has_unknown_start() => {
                    text.with_holes(Hole::Computed, Hole::Words)
                }
                _ => text,
            };
            push_new(&mut value, word.into());
        }
        Ok(value)
    }
}

/// An unknown part of a word may be nothing, and then `$1--exec` is an option.
fn add_empty_case(part: &mut Value) {
    if words_of(part).any(|it| it.is_blank() && it.is_computed())
        && !words_of(part).any(Text::is_empty)
    {
        push_new(part, Text::default().into());
    }
}

/// In a file, an empty value beside others is a placeholder, and one from outside beside the file's
/// own is an option that is seldom taken.
fn drop_placeholders(value: &mut Value) {
    let rank = |case: &Fields| {
        let rank = |word: &Text| {
            u8::from(!word.is_empty()) + u8::from(!word.is_empty() && !word.is_inherited())
        };
        case.words.iter().map(rank).max()
    };
    let best = value.iter().map(rank).max().flatten();
    value.retain(|it| rank(it) == best);
}

fn elements(list: &Fields) -> Value {
    // Of several refs, each element holds one.
    let several = super::ref_names::several_refs();
    let element = |word: &Text| {
        if let Some(name) = super::splices::one_of_listing(word) {
            return name.into();
        }
        let end = word.len() - usize::from(word.as_str() == several);
        word.slice(0..end)
            .with_holes(Hole::Words, Hole::Computed)
            .into()
    };
    let words = list.words.iter().map(element);
    let mut value: Value = words.collect();
    if value.is_empty() {
        value.push(Text::default().into());
    }
    value
}
