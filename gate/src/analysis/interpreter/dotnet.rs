//! PowerShell's member accesses, some of which start a program or evaluate text.

use super::{Interpreter, Limited};
use crate::analysis::ledger::{Channel, Flag};
use crate::analysis::values::{Fields, Value, words_of};
use crate::cause::Cause;
use crate::names::Names;
use crate::programs::Form;
use crate::rules::shapes::Place;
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
const LAUNCHING_PROPERTIES: Names = Names(
    "startinfo invokecommand invokeprovider scriptblock commandnotfoundaction
    precommandlookupaction postcommandlookupaction",
);

/// Methods that only compute with their arguments or keep them.
const INERT_METHODS: Names = Names(
    "add addrange append appendformat appendline combine compare compareto computehash concat
    contains containskey containsvalue count endswith enqueue equals exists format getbytecount
    getbytes getenumerator getstring gettype indexof indexofany insert ismatch join lastindexof match
    matches new padleft padright parse parseinput push readalllines readalltext remove replace
    selectnodes selectsinglenode split startswith substring toarray tochararray tolower tostring
    totitlecase toupper trim trimend trimstart trygetvalue where",
);

/// Classes none of whose static methods starts or writes anything but a folder.
const INERT_CLASSES: Names =
    Names("char console convert directory math path regex string uri webutility");

/// Classes whose `Create` makes no runnable thing.
const CREATING_CLASSES: Names = Names(
    "aes file httpwebrequest md5 randomnumbergenerator rsa sha1 sha256 sha384 sha512 tuple webrequest
    xmlreader xmlwriter",
);

/// Classes whose `Start` starts no program. A class of the command's own has no dot in its name.
const STARTING_CLASSES: Names =
    Names("diagnostics.stopwatch net.httplistener net.sockets.tcplistener timers.timer");

/// Properties that hold the name of a listed file, or a part of its path.
const NAME_PROPERTIES: Names = Names("basename directoryname extension fullname name");

/// The last part of a type's name, which may be followed by that of its assembly. One of
/// [`STARTING_CLASSES`] keeps its namespace.
fn class_name(written: &Text) -> String {
    let qualified = written.as_str().split(',').next().unwrap_or_default();
    let whole = qualified.to_lowercase();
    if let Some(name) = STARTING_CLASSES
        .iter()
        .find(|it| whole.trim_start_matches("system.") == *it)
    {
        return name.to_owned();
    }
    qualified
        .rsplit('.')
        .next()
        .unwrap_or_default()
        .trim()
        .to_lowercase()
}

impl Interpreter<'_> {
    pub(super) fn access(
        &mut self,
        target: &Expr,
        steps: &[Step],
        span: Span,
        input: &[Text],
    ) -> Limited<Value> {
        let mut value = self.evaluate(target, input)?;
        let outer = std::mem::replace(&mut self.ledger.site, span);
        let mut class = match target {
            Expr::Type(name) => {
                self.check_type(name);
                Some(class_name(name))
            }
            _ => None,
        };
        for step in steps {
            let class = class.take();
            value = match step {
                Step::Index(index) => {
                    value.extend(self.evaluate(index, input)?);
                    self.ledger.computed_from(&value)?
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
        self.ledger.site = outer;
        Ok(value)
    }

    fn member_name(&mut self, name: &Expr, input: &[Text]) -> Limited<Option<String>> {
        if let Expr::Literal(name) = name {
            self.ledger.allow_in(name, Place::Name)?;
            let name = name.as_str().to_lowercase();
            return Ok(Some(name.strip_prefix("get_").unwrap_or(&name).to_owned()));
        }
        let value = self.evaluate(name, input)?;
        self.ledger.computed_from(&value).map(|_| None)
    }

    fn property(&mut self, is_static: bool, name: Option<&str>, target: Value) -> Limited<Value> {
        // A static method that is named and not called can be called later, under any name.
        let launches = match name {
            Some(name) => {
                LAUNCHING_PROPERTIES.contains(name)
                    || (is_static && LAUNCHING_METHODS.contains(name))
            }
            None => is_static,
        };
        match name {
            _ if launches => self.ledger.opaque(Cause::LaunchingMember),
            // The target may be a type in a variable.
            Some("start") => self.ledger.opaque_if_mentioned(Cause::LaunchingMember),
            Some("psvariable") => self.ledger.raise(Flag::Clobbered),
            _ => {}
        }
        // `Get-Command` and `Resolve-Path` are taken to give paths, and these properties hold them.
        let is_path = |case: &Fields| case.single().is_some_and(|word| !word.is_computed());
        if matches!(name, Some("source" | "path" | "fullname")) && target.iter().all(is_path) {
            return Ok(target);
        }
        let is_kept = |word: &Text| word.is_empty() || word.is_name();
        if name.is_some_and(|it| NAME_PROPERTIES.contains(it))
            && !target.is_empty()
            && words_of(&target).all(is_kept)
        {
            return Ok(target);
        }
        self.ledger.computed_from(&target)
    }

    fn method(
        &mut self,
        class: Option<&str>,
        name: Option<&str>,
        target: &[Fields],
        arguments: Vec<Value>,
    ) -> Limited<Value> {
        let given: Vec<Text> = words_of(&arguments.concat()).cloned().collect();
        let is_block =
            |word: &Text| word.is_empty() || word.as_str().starts_with(Hole::Block.marker());
        // No listed thing is a process.
        let is_inert = |word: &Text| {
            word.is_empty() || word.is_name() || super::splices::one_of_listing(word).is_some()
        };
        let Some(name) = name else {
            self.ledger.opaque(Cause::LaunchingMember);
            return self.ledger.computed_from(&[]);
        };
        self.follow_side_effects(class.is_some(), name, &given)?;
        self.note_possible_names(name, &given);
        match (class.unwrap_or_default(), name) {
            ("process", "start") => {
                for combination in self.ledger.combinations(arguments)? {
                    self.start_process(&combination)?;
                }
                return self.ledger.computed_from(&[]);
            }
            ("scriptblock", "create") => return self.create_block(&arguments.concat()),
            ("", "start") if given.is_empty() && words_of(target).all(is_inert) => {}
            (class, "new" | "startnew") if STARTING_CLASSES.contains(class) => {
                for word in &given {
                    self.ledger.account(word, None, Cause::MentionToMethod)?;
                }
                return Ok(vec![Text::name(self.ledger.site.start).into()]);
            }
            ("", "invoke") if words_of(target).all(is_block) => {}
            (class, "create") if CREATING_CLASSES.contains(class) => {}
            _ if LAUNCHING_METHODS.contains(name) || LAUNCHING_PROPERTIES.contains(name) => {
                self.ledger.opaque(Cause::LaunchingMember);
            }
            (_, "foreach" | "psforeach") => {
                self.check_member_names(words_of(arguments.first().map_or(&[], Vec::as_slice)));
            }
            _ if name.starts_with("writeall") || name.starts_with("appendall") => {
                self.write_by_method(name, &arguments)?;
            }
            ("file", "copy" | "move" | "replace" | "createsymboliclink")
            | (_, "copyto" | "moveto") => self.copy_by_method(target, &given)?,
            (class, _) if INERT_CLASSES.contains(class) || INERT_METHODS.contains(name) => {}
            // The target may be a stream to any file.
            _ if name.starts_with("write") => self.ledger.store_on(Channel::Edited, &given)?,
            _ => {
                for word in &given {
                    self.ledger.account(word, None, Cause::MentionToMethod)?;
                }
            }
        }
        let mut sources = target.to_vec();
        for word in given {
            sources.extend(
                self.written
                    .to(&self.ledger, &word)?
                    .into_iter()
                    .map(Fields::from),
            );
            sources.push(word.into());
        }
        self.ledger.computed_from(&sources)
    }

    /// What a method does besides that which decides how its arguments are judged.
    fn follow_side_effects(&mut self, is_static: bool, name: &str, given: &[Text]) -> Limited<()> {
        match (name, given) {
            ("setenvironmentvariable", [variable, value, ..]) => {
                self.set_by_name(variable, value.clone(), false)
            }
            // The object may be any file that the command lists.
            ("delete" | "moveto", _) if !is_static => {
                self.ledger.raise(Flag::RemovedUnknown);
                self.protection().check_changes(given, false)
            }
            // A string has these too.
            ("replace" | "copy", _) if !is_static => given
                .iter()
                .try_for_each(|path| self.protection().check_argument(path)),
            ("copy", [_, copy, ..]) => self
                .protection()
                .check_changes(std::slice::from_ref(copy), false),
            ("delete" | "move", [path, ..]) => {
                self.protection().check_gone(path);
                self.protection().check_changes(given, true)
            }
            ("replace" | "create" | "createtext" | "appendtext" | "open" | "openwrite", _) => {
                self.protection().check_changes(given, false)
            }
            _ => Ok(()),
        }
    }

    fn create_block(&mut self, code: &[Fields]) -> Limited<Value> {
        let mut output = Vec::new();
        for case in code {
            // The words of an array would be joined with whatever `$OFS` holds.
            let text = match case.single() {
                Some(text) => text.clone(),
                None => self.ledger.widen(Hole::Computed, &case.words)?,
            };
            output.extend(self.run_text_later(Dialect::PowerShell, &text)?);
        }
        Ok(vec![self.block(&output, self.ledger.site)?.into()])
    }

    /// Which word is the original and which the copy is not worked out.
    fn copy_by_method(&mut self, target: &[Fields], arguments: &[Text]) -> Limited<()> {
        let mut contents: Vec<Text> = words_of(target).chain(arguments).cloned().collect();
        for file in contents.clone() {
            contents.extend(self.written.to(&self.ledger, &file)?);
        }
        self.ledger.store_on(Channel::Edited, &contents)
    }

    fn start_process(&mut self, arguments: &[Fields]) -> Limited<()> {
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
        let input = [self.ledger.ambient(Hole::Computed)?];
        self.start_child(&words, &input).map(drop)
    }

    fn write_by_method(&mut self, name: &str, arguments: &[Value]) -> Limited<()> {
        let [files, contents, ..] = arguments else {
            return Ok(());
        };
        let mut contents: Vec<Text> = contents
            .iter()
            .map(|it| Text::join(&it.words, "\n"))
            .collect();
        if name.ends_with("bytes") {
            contents = self.ledger.widen_stream(&contents)?;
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
                self.ledger.opaque(Cause::LaunchingMember);
            }
        }
    }
}
