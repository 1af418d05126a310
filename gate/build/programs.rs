//! Turns the rows in `programs/` into the static tables that `src/programs/table.rs` includes.
//! `programs/README.md` describes the keys.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use serde::Deserialize;

use crate::Outcome;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    program: Vec<Row>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Row {
    names: String,
    shells: Scope,
    options: Option<Options>,
    parameters: Option<Signature>,
    wraps: Option<Wrapper>,
    interprets: Option<Runtime>,
    evaluates: Option<String>,
    runs_options: Option<Names>,
    does: Vec<String>,
    code: Option<String>,
    when: Option<Exception>,
    traits: BTreeMap<String, Members>,
    shapes: BTreeMap<String, Members>,
    denied: Vec<Case>,
    passed: Vec<Case>,
}

/// The `Debug` form of this and of the types below is the gate's expression for the value.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "String")]
#[expect(dead_code, reason = "it is only printed")]
pub(crate) struct Names(String);

impl From<String> for Names {
    fn from(names: String) -> Self {
        Self(names.split_whitespace().collect::<Vec<_>>().join(" "))
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
enum Scope {
    Posix,
    PowerShell,
    Cmd,
    #[default]
    Any,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    short: String,
    long: Names,
    permutes: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Signature {
    positional: Names,
    valued: Names,
    switches: Names,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Wrapper {
    rest: String,
    subcommands: Names,
    is_partial: bool,
    queries: Names,
    scripts: Names,
    settings: Names,
    shells: Names,
    flips: Names,
    own_operands: usize,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Runtime {
    language: String,
    code: Names,
    files: Names,
    loads: Names,
    edits: Names,
    queries: Names,
}

#[derive(Deserialize)]
struct Exception {
    does: Vec<String>,
    #[serde(flatten)]
    condition: Condition,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(dead_code, reason = "it is only printed")]
enum Condition {
    ArgumentsAre(Vec<Names>),
    AllAmong(Names),
    FirstAmong(Names),
    OneContains(String),
    LetterAmong(String),
    FirstStartsWith(String),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected `true`, or some of the row's names")]
enum Members {
    All(bool),
    Some(String),
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a command, or a table of `bash` or `powershell`, and `files`"
)]
enum Case {
    Plain(String),
    Full {
        #[serde(flatten)]
        command: Command,
        #[serde(default)]
        files: BTreeMap<String, String>,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Command {
    Bash(String),
    PowerShell(String),
}

#[derive(Default)]
struct Entry {
    traits: String,
    shape: Option<usize>,
    launchers: BTreeMap<Scope, u8>,
}

#[derive(Default)]
struct Tables {
    names: BTreeMap<String, Entry>,
    shapes: Vec<String>,
    launchers: Vec<String>,
    rows: String,
}

pub(crate) fn table() -> Outcome<String> {
    let mut tables = Tables::default();
    for path in crate::data_files("programs")? {
        let report = |fault: String| {
            for line in format!("{}: {fault}", path.display()).lines() {
                println!("cargo::error={line}");
            }
        };
        match toml::from_str::<File>(&fs::read_to_string(&path)?) {
            Ok(file) => {
                for row in file.program {
                    if let Err(fault) = tables.add(&row) {
                        report(format!("the row for `{}`: {fault}", row.names));
                    }
                }
            }
            Err(fault) => report(fault.to_string()),
        }
    }
    Ok(tables.code())
}

impl Tables {
    fn add(&mut self, row: &Row) -> Outcome<()> {
        require(!row.names.trim().is_empty(), "`names` is missing")?;
        require(
            row.names == row.names.to_lowercase(),
            "names are written in lower case",
        )?;
        let mut index = None;
        if let Some(launcher) = row.launcher()? {
            require(
                !row.denied.is_empty() && !row.passed.is_empty(),
                "it needs a `denied` and a `passed` case",
            )?;
            self.launchers.push(launcher);
            let count = u8::try_from(self.launchers.len())
                .map_err(|_| "the indices in `Entry` need a wider type")?;
            index = Some(count - 1);
        }
        for name in row.names.split_whitespace() {
            let launchers = &mut self.entry(name).launchers;
            let is_new = index.is_none_or(|it| launchers.insert(row.shells, it).is_none());
            require(
                is_new && launchers.len() <= 3,
                &format!("`{name}` has another row for the same shells"),
            )?;
        }
        let mut traits = String::new();
        for (name, members) in &row.traits {
            let variant = variant("programs/traits.rs", "Trait", name)?;
            let members = row.members(members)?;
            write!(traits, "({variant}, Names({:?})),", members.join(" "))?;
            for member in &members {
                write!(self.entry(member).traits, "{variant}.bit() | ")?;
            }
        }
        let mut shapes = String::new();
        for (id, members) in &row.shapes {
            let is_known = fs::read_to_string("shapes.toml")?.contains(&format!("id = {id:?}"));
            require(is_known, &format!("there is no shape `{id}` for programs"))?;
            if !self.shapes.contains(id) {
                self.shapes.push(id.clone());
            }
            let (index, members) = (
                self.shapes.iter().position(|it| it == id),
                row.members(members)?,
            );
            for member in &members {
                let other = std::mem::replace(&mut self.entry(member).shape, index);
                require(other.is_none(), &format!("`{member}` has two shapes"))?;
            }
            write!(shapes, "({id:?}, Names({:?})),", members.join(" "))?;
        }
        Ok(writeln!(
            self.rows,
            "Row {{ names: Names({:?}), launcher: {index:?}, traits: &[{traits}], shapes: &[{shapes}], \
             denied: || vec![{}], passed: || vec![{}] }},",
            row.names,
            row.cases(&row.denied),
            row.cases(&row.passed),
        )?)
    }

    fn entry(&mut self, name: &str) -> &mut Entry {
        self.names.entry(name.to_owned()).or_default()
    }

    fn code(&self) -> String {
        let mut map = phf_codegen::Map::new();
        for (
            name,
            Entry {
                traits,
                shape,
                launchers,
            },
        ) in &self.names
        {
            let shape = shape.map_or("Entry::NONE".to_owned(), |it| it.to_string());
            let launchers = launchers.values().copied().chain([u8::MAX; 3]);
            let launchers: Vec<_> = launchers.take(3).collect();
            let entry =
                format!("Entry {{ traits: {traits}0, shape: {shape}, launchers: {launchers:?} }}");
            map.entry(name.as_str(), entry.replace(" | 0", ""));
        }
        format!(
            "#[allow(clippy::unreadable_literal, reason = \"it is generated\")]\n\
             static NAMES: phf::Map<&str, Entry> = {};\n\
             static SHAPES: &[&str] = &{:?};\n\
             pub(super) static LAUNCHERS: &[Launcher] = &[\n{}];\n\
             #[cfg(any(test, feature = \"lab\"))]\n\
             pub(crate) const ROWS: &[Row] = &[\n{}];\n",
            map.build(),
            self.shapes,
            self.launchers.join(",\n"),
            self.rows,
        )
    }
}

impl Row {
    fn launcher(&self) -> Outcome<Option<String>> {
        let options = self.runs_options.iter();
        let mut all: Vec<_> = options
            .map(|it| format!("Step::RunOptions({it:?})"))
            .collect();
        all.extend(steps(&self.does)?);
        all.extend(self.last_step()?);
        if all.is_empty() {
            require(
                self.when.is_none() && self.shells == Scope::Any,
                "`when` and `shells` need a row that does something",
            )?;
            return Ok(None);
        }
        let is_evaluator = self.evaluates.is_some() || self.interprets.is_some();
        require(
            !is_evaluator || all.len() == 1,
            "a shell or an interpreter has no other steps",
        )?;
        let exception = match &self.when {
            Some(Exception { does, condition }) => {
                let condition = format!("{condition:?}").replace("Are([", "Are(&[");
                format!(
                    "Some(&(Condition::{condition}, &[{}]))",
                    steps(does)?.join(", ")
                )
            }
            None => "None".to_owned(),
        };
        let (scope, all) = (self.shells, all.join(", "));
        Ok(Some(format!(
            "Launcher {{ scope: Scope::{scope:?}, steps: &[{all}], exception: {exception} }}"
        )))
    }

    /// The step that reads the program's own syntax.
    fn last_step(&self) -> Outcome<Option<String>> {
        let code = self.code.as_deref().map(function).transpose()?;
        let none = Options::default();
        let options = self.options.as_ref().unwrap_or(&none);
        let has_options = self.options.is_some();
        Ok(Some(
            match (
                &self.wraps,
                &self.interprets,
                &self.parameters,
                &self.evaluates,
                code,
            ) {
                (None, None, None, None, None) if !has_options => return Ok(None),
                (Some(wrapper), None, None, None, code) => {
                    let Wrapper {
                        rest,
                        subcommands,
                        is_partial,
                        queries,
                        scripts,
                        settings,
                        shells,
                        flips,
                        own_operands,
                    } = wrapper;
                    format!(
                        "Step::Wrap(&Wrapper {{ options: {options:?}, rest: {}, subcommands: {subcommands:?}, \
                     is_partial: {is_partial}, queries: {queries:?}, scripts: {scripts:?}, settings: {settings:?}, \
                     shells: {shells:?}, flips: {flips:?}, own_operands: {own_operands} }}, {})",
                        variant("programs/wrapper.rs", "Rest", rest)?,
                        code.unwrap_or("|call, it| it.plan(call)"),
                    )
                }
                (None, Some(runtime), None, None, None) => {
                    let Runtime {
                        language,
                        code,
                        files,
                        loads,
                        edits,
                        queries,
                    } = runtime;
                    format!(
                        "Step::Interpret(&Runtime {{ options: {options:?}, language: {}, code: {code:?}, \
                     files: {files:?}, loads: {loads:?}, edits: {edits:?}, queries: {queries:?} }})",
                        variant("languages/mod.rs", "Language", language)?,
                    )
                }
                (None, None, None, None, Some(code)) if has_options => {
                    format!("Step::Parse(&{options:?}, {code})")
                }
                (None, None, None, None, Some(code)) => format!("Step::Code({code})"),
                (None, None, Some(signature), None, Some(code)) if !has_options => {
                    format!("Step::Bind(&{signature:?}, {code})")
                }
                (None, None, None, Some(name), Some(code)) if !has_options => {
                    format!("Step::Shell({}, {code})", evaluator(name)?)
                }
                _ => Err(
                    "`options` goes with `wraps`, `interprets` or `code`, and `parameters` or `evaluates` with `code` alone",
                )?,
            },
        ))
    }

    /// The names that a trait or a shape is for. `gh:pr|issue` is two subcommands of `gh`.
    fn members(&self, members: &Members) -> Outcome<Vec<String>> {
        let names: Vec<_> = self.names.split_whitespace().map(str::to_owned).collect();
        let members = match members {
            Members::All(is_on) => {
                return require(*is_on, "leave out what is `false`").map(|()| names);
            }
            Members::Some(members) => members.split_whitespace(),
        };
        let mut all = Vec::new();
        for member in members {
            match member.split_once(':') {
                _ if names.iter().any(|it| it == member) => all.push(member.to_owned()),
                Some((program, verbs)) if names.iter().any(|it| it == program) => {
                    all.extend(verbs.split('|').map(|verb| format!("{program}:{verb}")));
                }
                _ => Err(format!("`{member}` is not among its names"))?,
            }
        }
        Ok(all)
    }

    fn cases(&self, cases: &[Case]) -> String {
        let is_bash = matches!(self.shells, Scope::Any | Scope::Posix);
        let requests = cases.iter().map(|case| match case {
            Case::Plain(command) if is_bash => format!("bash({command:?})"),
            Case::Plain(command) => format!("pwsh({command:?})"),
            Case::Full { command, files } => {
                let (shell, command) = match command {
                    Command::Bash(command) => ("bash", command),
                    Command::PowerShell(command) => ("pwsh", command),
                };
                format!(
                    "{shell}({command:?}).among(disk(&{:?}))",
                    Vec::from_iter(files)
                )
            }
        });
        requests.collect::<Vec<_>>().join(", ")
    }
}

fn steps(steps: &[String]) -> Outcome<Vec<String>> {
    const STEPS: &str = "programs/steps.rs";
    let code = |step: &String| {
        let Some((verb, object)) = step.split_once(' ') else {
            return variant(STEPS, "Step", step);
        };
        let object = match verb {
            "print" => variant(STEPS, "Output", object)?,
            // The compiler checks a cause, since a macro defines them.
            "refuse" | "refuse-if-mentioned" => format!(
                "Cause::{}",
                object.split('-').map(capitalized).collect::<String>()
            ),
            _ => variant(STEPS, "Words", object)?,
        };
        Ok(format!("{}({object})", variant(STEPS, "Step", verb)?))
    };
    steps.iter().map(code).collect()
}

fn capitalized(word: &str) -> String {
    let (first, rest) = word.split_at_checked(1).unwrap_or_default();
    first.to_uppercase() + rest
}

fn evaluator(name: &str) -> Outcome<String> {
    Ok(match name {
        "foreign" => "Evaluator::Foreign".to_owned(),
        "bash" | "sh" | "cmd" => format!("Evaluator::Shell(Dialect::{})", capitalized(name)),
        "powershell" => "Evaluator::Shell(Dialect::PowerShell)".to_owned(),
        _ => format!(
            "Evaluator::Program({})",
            variant("languages/mod.rs", "Language", name)?
        ),
    })
}

/// The variant that a row means by `name`. The compiler would catch a wrong one too, but could not
/// name the row.
fn variant(file: &str, of: &str, name: &str) -> Outcome<String> {
    let source = source(file)?;
    let body = source
        .split_once(&format!("enum {of} {{"))
        .unwrap_or_default()
        .1;
    let lines = body.lines().skip(1).take_while(|line| *line != "}");
    let mut variants = lines.filter_map(|line| line.trim().split(['(', ',']).next());
    let found = variants.find(|it| it.eq_ignore_ascii_case(&name.replace('-', "")));
    let found = found.ok_or_else(|| format!("`{name}` is no `{of}` in src/{file}"))?;
    Ok(format!("{of}::{found}"))
}

fn function(path: &str) -> Outcome<&str> {
    let (module, name) = path.split_once("::").unwrap_or_default();
    let source = source(&format!("programs/{module}.rs")).unwrap_or_default();
    require(
        source.contains(&format!("fn {name}(")),
        &format!("there is no function `{path}` in src/programs/"),
    )?;
    Ok(path)
}

fn source(file: &str) -> Outcome<String> {
    fs::read_to_string(Path::new("src").join(file)).map_err(|it| format!("src/{file}: {it}").into())
}

fn require(holds: bool, fault: &str) -> Outcome<()> {
    if holds { Ok(()) } else { Err(fault.into()) }
}
