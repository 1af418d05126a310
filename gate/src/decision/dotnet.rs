//! PowerShell's member accesses, some of which start a program or evaluate text.

use super::facts::Channel;
use super::values::{Fields, Value, words_of};
use super::{Walk, Walker};
use crate::launchers::{Form, Tongue};
use crate::names::Names;
use crate::shapes::Place;
use crate::syntax::{Dialect, Expr, Step, split_command_line};
use crate::text::{Hole, Span, Text};

/// Methods that start a process, evaluate text, or reach a method by a computed name.
const LAUNCHING_METHODS: Names = Names(
    "start run exec shell shellexecute shellexecuteex invokeverb create createinstance createdelegate
    invoke begininvoke invokeasync dynamicinvoke invokereturnasis invokewithcontext invokemember
    invokemethod callbyname invokescript expandstring newscriptblock getscriptblock addscript
    addcommand createpipeline createnestedpipeline getsteppablepipeline getpowershell compile
    compileassemblyfromsource definepinvokemethod getdelegateforfunctionpointer",
);

/// Properties that lead to the same, or to the tables of functions and aliases.
const LAUNCHING_PROPERTIES: Names = Names("startinfo invokecommand invokeprovider scriptblock");

/// Methods that only compute with their arguments or keep them.
const INERT_METHODS: Names = Names(
    "add addrange append appendline combine compare compareto concat contains containskey count
    endswith equals escape exists foreach format getbytes getenumerator getfilename getfullpath
    getdirectoryname getstring gettype indexof insert ismatch isnullorempty isnullorwhitespace join
    lastindexof match matches new padleft padright parse parseinput readalllines readalltext remove
    replace split startswith substring toarray tobase64string tochararray tolower tolowerinvariant
    tostring toupper toupperinvariant trim trimend trimstart where write writeline",
);

const WRITING_METHODS: Names =
    Names("writealltext writealllines writeallbytes appendalltext appendalllines");

const LAUNCHES: &str = "it uses a .NET member that can start a program or evaluate text";

impl Walker<'_> {
    pub(super) fn access(
        &mut self,
        target: &Expr,
        steps: &[Step],
        span: Span,
        input: &[Text],
    ) -> Walk<Value> {
        let mut value = self.evaluate(target, input)?;
        let outer = std::mem::replace(&mut self.site, span);
        let mut class = match target {
            Expr::Type(name) => name
                .as_str()
                .rsplit('.')
                .next()
                .map(|it| it.trim().to_lowercase()),
            _ => None,
        };
        for step in steps {
            let class = class.take();
            value = match step {
                Step::Index(index) => {
                    value.extend(self.evaluate(index, input)?);
                    self.computed_from(&value)?
                }
                Step::Property(name) => {
                    let name = self.member_name(name, input)?;
                    self.property(class.is_some(), name.as_deref(), value)?
                }
                Step::Method(name, arguments) => {
                    let name = self.member_name(name, input)?;
                    let arguments = self.evaluate_all(arguments, input)?;
                    self.method(class.as_deref(), name.as_deref(), &value, arguments)?
                }
            };
        }
        self.site = outer;
        Ok(value)
    }

    fn member_name(&mut self, name: &Expr, input: &[Text]) -> Walk<Option<String>> {
        if let Expr::Literal(name) = name {
            self.vouch(name, Place::Name)?;
            let name = name.as_str().to_lowercase();
            return Ok(Some(name.strip_prefix("get_").unwrap_or(&name).to_owned()));
        }
        let value = self.evaluate(name, input)?;
        self.computed_from(&value).map(|_| None)
    }

    fn computed_from(&mut self, value: &[Fields]) -> Walk<Value> {
        for word in words_of(value) {
            self.vouch(word, Place::Expression)?;
        }
        Ok(vec![self.blur(Hole::Words, words_of(value))?.into()])
    }

    fn property(&mut self, is_static: bool, name: Option<&str>, target: Value) -> Walk<Value> {
        // A static method that is named and not called can be called later, under any name.
        let launches = match name {
            Some(name) => {
                LAUNCHING_PROPERTIES.contains(name)
                    || (is_static && LAUNCHING_METHODS.contains(name))
            }
            None => is_static,
        };
        if launches {
            self.opaque(LAUNCHES);
        }
        // `Get-Command` and `Resolve-Path` are taken to give paths, and these properties hold them.
        let is_path = |case: &Fields| case.single().is_some_and(|word| !word.is_computed());
        if matches!(name, Some("source" | "path" | "fullname")) && target.iter().all(is_path) {
            return Ok(target);
        }
        self.computed_from(&target)
    }

    fn method(
        &mut self,
        class: Option<&str>,
        name: Option<&str>,
        target: &[Fields],
        arguments: Vec<Value>,
    ) -> Walk<Value> {
        let all = [target, &arguments.concat()].concat();
        let is_block =
            |word: &Text| word.is_empty() || word.as_str().starts_with(Hole::Block.marker());
        match (class, name.unwrap_or("invoke")) {
            (Some("process"), "start") => {
                for combination in self.combinations(arguments)? {
                    self.start_process(&combination)?;
                }
                return self.computed_from(&[]);
            }
            (Some("scriptblock"), "create") => {
                let mut output = Vec::new();
                let input = [self.ambient(Hole::Computed)?];
                for code in words_of(&arguments.concat()) {
                    output.extend(self.run_text(
                        Tongue::Shell(Dialect::PowerShell),
                        code,
                        &[],
                        &input,
                    )?);
                }
                return Ok(vec![self.block(&output, self.site)?.into()]);
            }
            (Some("file"), name) if WRITING_METHODS.contains(name) => {
                self.write_by_method(name, &arguments)?;
            }
            (None, "invoke") if name.is_some() && words_of(target).all(is_block) => {}
            // Hashes, requests and files are made by `Create` too.
            (Some(class), "create")
                if !Names("powershell runspacefactory win32_process").contains(class) => {}
            (_, name)
                if LAUNCHING_METHODS.contains(name) || LAUNCHING_PROPERTIES.contains(name) =>
            {
                self.opaque(LAUNCHES);
            }
            (_, "foreach") => {
                self.check_member_names(words_of(arguments.first().map_or(&[], Vec::as_slice)));
            }
            (_, name) if INERT_METHODS.contains(name) => {}
            _ => {
                // The method may assign through a `PSVariable`.
                if name.is_some_and(|name| name.starts_with("set")) {
                    self.facts.put(Channel::Clobbered, Text::default());
                }
                for word in words_of(&arguments.concat()) {
                    self.ledger.account(
                        word,
                        None,
                        "it hands git's name to a method that might run it",
                    )?;
                }
            }
        }
        self.computed_from(&all)
    }

    fn start_process(&mut self, arguments: &[Fields]) -> Walk<()> {
        let mut words = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            match argument.single() {
                Some(line) if index > 0 && argument.form != Form::List => {
                    words.extend(split_command_line(
                        &line.with_holes(Hole::Computed, Hole::Words),
                    ));
                }
                _ => words.extend(argument.words.iter().cloned()),
            }
        }
        // The caller can write to the process's input.
        let input = [self.ambient(Hole::Computed)?];
        self.start_child(&words, &input).map(drop)
    }

    fn write_by_method(&mut self, name: &str, arguments: &[Value]) -> Walk<()> {
        let [files, contents, ..] = arguments else {
            return Ok(());
        };
        let mut contents: Vec<Text> = contents
            .iter()
            .map(|it| Text::join(&it.words, "\n"))
            .collect();
        if name.ends_with("bytes") {
            contents = self.blur_stream(&contents)?;
        }
        words_of(files).try_for_each(|file| self.write(file, &contents, name.starts_with("append")))
    }

    /// `ForEach-Object Start` calls a method by its name, which may have wildcards.
    pub(super) fn check_member_names<'t>(&mut self, words: impl IntoIterator<Item = &'t Text>) {
        for word in words {
            let name = word.as_str().to_lowercase();
            let is_unknown =
                (!word.is_known() || name.contains(['*', '?', '['])) && !word.has(Hole::Block);
            if is_unknown
                || LAUNCHING_METHODS.contains(&name)
                || LAUNCHING_PROPERTIES.contains(&name)
            {
                self.opaque(LAUNCHES);
            }
        }
    }
}
