//! Walks a script's structure, and follows text through pipes and redirections.

use std::rc::Rc;

use super::{Interpreter, Limited};
use crate::analysis::values::{Stream, words_of};
use crate::rules::shapes::Place;
use crate::syntax::{Expr, Node, Redirect};
use crate::text::{Hole, Text};

fn is_one_call(node: &Node) -> bool {
    match node {
        Node::Redirected(inner, _) => is_one_call(inner),
        other => matches!(other, Node::Call(_)),
    }
}

impl Interpreter<'_> {
    /// Walks a node that reads `input`, and returns what it prints.
    fn run(&mut self, node: &Node, input: &[Text]) -> Limited<Stream> {
        let _frame = self.budget.visit()?;
        match node {
            Node::Sequence(nodes) => self.run_all(nodes, input),
            Node::Subshell(nodes) if self.is_lenient() => {
                self.in_own_process(|this| this.run_apart(nodes, input))
            }
            Node::Then(nodes) if self.is_lenient() => self.run_all(nodes, input),
            Node::Then(nodes) => {
                self.streams.substitutions += 1;
                let input = self.ledger.widen_stream(input)?;
                let output = self.scoped(|this| this.run_each(nodes, &input, true))?;
                self.ledger.widen_stream(&output)
            }
            Node::Maybe(nodes) | Node::Subshell(nodes) => {
                // `catch` and `switch` give `$_` a value of their own.
                let output = self.with_item(None, |this| this.run_apart(nodes, input))?;
                self.ledger.widen_stream(&output)
            }
            Node::Pipeline(stages) => self.using_output(|this| this.pipeline(stages, input)),
            Node::Redirected(inner, redirects) => self.redirected(inner, redirects, input, false),
            Node::Call(call) => self.run_call(call, input),
            Node::Assign(assignment) => {
                self.assign(assignment, input)?;
                self.variables.mark_assigned(&assignment.variable);
                Ok(Vec::new())
            }
            Node::Function { name, body } => {
                self.ledger.allow_in(name, Place::Name)?;
                self.define_function(name);
                if self.is_lenient() {
                    self.keep_function(name, body);
                } else {
                    self.run_later(body)?;
                }
                Ok(Vec::new())
            }
            Node::Emit(value) => self.lines(value, Place::Expression, input),
            Node::Test(value) => self
                .lines(value, Place::Expression, input)
                .map(|_| Vec::new()),
        }
    }

    pub(super) fn run_all(&mut self, nodes: &[Node], input: &[Text]) -> Limited<Stream> {
        self.run_each(nodes, input, false)
    }

    /// In a chain, each node runs only if the one before it succeeded.
    fn run_each(&mut self, nodes: &[Node], input: &[Text], is_chain: bool) -> Limited<Stream> {
        if let [only] = nodes {
            return self.run(only, input);
        }
        // Each command may take any part of the input, and add any part of the output.
        let input = self.ledger.widen_stream(input)?;
        let mut output = Vec::new();
        for (index, node) in nodes.iter().enumerate() {
            if index > 0 && !is_chain && !matches!(node, Node::Then(_)) {
                self.paths.forget_success();
            }
            let printed = self.run(node, &input)?;
            output.extend(self.ledger.widen_stream(&printed)?);
        }
        self.ledger.widen_stream(&output)
    }

    /// Walks nodes that may run any number of times, or in a subshell.
    pub(super) fn run_apart(&mut self, nodes: &[Node], input: &[Text]) -> Limited<Stream> {
        self.streams.substitutions += 1;
        let input = self.ledger.widen_stream(input)?;
        self.out_of_line(|this| this.scoped(|it| it.run_all(nodes, &input)))
    }

    /// Walks nodes that run at an unknown time, with unknown input.
    pub(super) fn run_later(&mut self, nodes: &[Node]) -> Limited<Stream> {
        let input = self.ledger.ambient(Hole::Computed)?;
        self.paths.forget_success();
        let item = self.streams.next_item.take();
        self.with_item(item, |this| {
            this.in_any_folder(|it| it.run_apart(nodes, &[input]))
        })
    }

    /// Walks something whose assignments and changes of folder are not certain afterwards.
    pub(super) fn scoped<T>(&mut self, walk: impl FnOnce(&mut Self) -> Limited<T>) -> Limited<T> {
        let assigned = self.variables.scope.bindings.len();
        let folders = self.paths.folders.clone();
        let left = self.paths.left.clone();
        let branch = self.paths.branch.clone();
        let result = walk(self);
        self.paths
            .branch
            .take_if(|it| Some(&*it) != branch.as_ref());
        if self.paths.left != left {
            self.paths.left = Rc::default();
        }
        self.variables.scope.bindings.truncate(assigned);
        self.paths.may_still_be_in(&folders);
        result
    }

    /// The same for something that runs unless it fails. In a file, where only evidence counts, it is
    /// taken to succeed.
    pub(super) fn unless_it_fails<T>(
        &mut self,
        walk: impl FnOnce(&mut Self) -> Limited<T>,
    ) -> Limited<T> {
        if self.is_lenient() {
            walk(self)
        } else {
            self.scoped(walk)
        }
    }

    fn pipeline(&mut self, stages: &[Node], input: &[Text]) -> Limited<Stream> {
        let mut stream = input.to_vec();
        for (index, stage) in stages.iter().enumerate() {
            let walk = |this: &mut Self| match stage {
                Node::Redirected(inner, redirects) => {
                    this.redirected(inner, redirects, &stream, index > 0)
                }
                _ => this.run(stage, &stream),
            };
            // A stage with several commands may outlast the next one.
            stream = self.scoped(|this| {
                if is_one_call(stage) {
                    walk(this)
                } else {
                    this.out_of_line(walk)
                }
            })?;
        }
        Ok(stream)
    }

    /// A value's words as lines of text.
    fn lines(&mut self, expression: &Expr, place: Place, input: &[Text]) -> Limited<Stream> {
        let mut stream = Vec::new();
        for case in self.evaluate(expression, input)? {
            for word in &case.words {
                self.ledger.allow_in(word, place)?;
            }
            stream.push(Text::join(&case.words, "\n").into_line());
        }
        Ok(stream)
    }

    fn redirected(
        &mut self,
        inner: &Node,
        redirects: &[Redirect],
        input: &[Text],
        is_piped: bool,
    ) -> Limited<Stream> {
        // zsh reads the pipe and every redirection in turn, where bash reads the last.
        let mut sources = Vec::from_iter(is_piped.then(|| input.to_vec()));
        for redirect in redirects {
            sources.extend(self.source(redirect, input)?);
        }
        let fed = match sources.as_slice() {
            [] => input.to_vec(),
            [only] => only.clone(),
            several => self.ledger.widen_stream(&several.concat())?,
        };
        // The command does not run if a redirection fails.
        let outer = self.streams.captured.take();
        let writes = redirects
            .iter()
            .any(|it| matches!(it, Redirect::Write { whole: true, .. }));
        let run = |this: &mut Self| {
            let walk = |it: &mut Self| Ok((it.run(inner, &fed)?, it.paths.branch.clone()));
            let output;
            // Nor does it succeed then.
            (output, this.paths.branch) = this.unless_it_fails(walk)?;
            Ok(output)
        };
        let mut output = if writes {
            self.using_output(run)
        } else {
            run(self)
        }?;
        let with_errors = [self
            .ledger
            .widen(Hole::Computed, output.iter().chain(&self.streams.captured))?];
        self.streams.captured = outer.or(self.streams.captured.take());
        let keeps_streams_apart =
            |it: &Redirect| !matches!(it, Redirect::Merge | Redirect::Descriptor(_));
        if !redirects.iter().all(keeps_streams_apart) {
            output = with_errors.to_vec();
        }
        for redirect in redirects {
            let is_whole = matches!(redirect, Redirect::Write { whole: true, .. });
            self.sink(
                redirect,
                if is_whole { &output } else { &with_errors },
                input,
            )?;
        }
        // zsh also sends to a pipe what is redirected to a file, so the output goes on.
        Ok(output)
    }

    /// What a redirection feeds to its command, if anything.
    fn source(&mut self, redirect: &Redirect, input: &[Text]) -> Limited<Option<Stream>> {
        Ok(Some(match redirect {
            Redirect::Read(file) => {
                let files = self.file_names(file, input)?;
                self.written.read_files(&mut self.ledger, &files, input)?
            }
            Redirect::Feed(document) => {
                let value = document
                    .get()
                    .map(|text| self.evaluate(text, input))
                    .transpose()?;
                let cases = value.unwrap_or_default().into_iter();
                let texts: Stream = cases.map(|case| Text::join(&case.words, " ")).collect();
                for text in &texts {
                    self.ledger.allow_in(text, Place::Document)?;
                }
                texts
            }
            Redirect::Descriptor(inner) => {
                let Some(text) = self.source(inner, input)? else {
                    return Ok(None);
                };
                self.ledger.store(&text)?;
                vec![self.ledger.ambient(Hole::Computed)?]
            }
            Redirect::Write { .. } | Redirect::Merge => return Ok(None),
        }))
    }

    /// Records what a redirection writes.
    fn sink(&mut self, redirect: &Redirect, output: &[Text], input: &[Text]) -> Limited<()> {
        match redirect {
            Redirect::Write { file, append, .. } => {
                for file in self.file_names(file, input)? {
                    self.write(&file, output, *append)?;
                }
            }
            Redirect::Descriptor(inner) => {
                // `<>` opens for writing too, and any later command may write to the descriptor.
                if let Redirect::Write { file, .. } | Redirect::Read(file) = &**inner {
                    let anything = [self.ledger.ambient(Hole::Computed)?];
                    for file in self.file_names(file, input)? {
                        self.write(&file, &anything, true)?;
                    }
                }
            }
            Redirect::Read(_) | Redirect::Feed(_) | Redirect::Merge => {}
        }
        Ok(())
    }

    fn file_names(&mut self, file: &Expr, input: &[Text]) -> Limited<Vec<Text>> {
        let names: Vec<Text> = words_of(&self.evaluate(file, input)?).cloned().collect();
        for name in &names {
            self.ledger.allow_in(name, Place::Redirection)?;
        }
        Ok(names)
    }
}
