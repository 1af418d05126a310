//! The policy file's format, version 1.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use super::Preset;
use super::settings::{Layer, OwnShape, Scripts};
use crate::path::is_absolute;
use crate::program_name::program_name;
use crate::rules::shapes;
use crate::rules::shapes::schema::WrittenShape;
use crate::verdict::Ground;

const VERSION: i64 = 1;

/// Each one costs a pass over all the text that the gate handles.
const MAX_GUARDED: usize = 32;

/// Wildcards are matched against a name with one bit for each letter.
const MAX_NAME_BYTES: usize = 48;

/// Why a policy cannot be used. It shows the file, the line and the likely fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PolicyError {
    pub(super) path: String,
    pub(super) line: Option<usize>,
    pub(super) problem: String,
}

impl fmt::Display for PolicyError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.path)?;
        if let Some(line) = self.line {
            write!(formatter, ", line {line}")?;
        }
        write!(formatter, ": {}", self.problem)
    }
}

impl std::error::Error for PolicyError {}

pub(super) struct PolicyFile {
    pub(super) general: Layer,
    /// The sections for single projects, by folder as it was written.
    pub(super) projects: Vec<(String, Layer)>,
}

/// Read first, since a newer format may have any other keys.
#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<i64>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Section {
    version: Option<Spanned<i64>>,
    preset: Option<Preset>,
    guard: Vec<Spanned<String>>,
    ask: Option<Vec<Asked>>,
    scripts: Option<Scripts>,
    trusted: Vec<Spanned<String>>,
    message: Option<String>,
    backstop: Option<bool>,
    shape: Vec<WrittenShape>,
    project: BTreeMap<Spanned<String>, Section>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Asked {
    Runs,
    Mention,
    Opaque,
}

/// The bytes at fault, and what is wrong with them.
type Fault = (Option<Range<usize>>, String);

pub(super) fn parse(path: &str, bytes: &[u8]) -> Result<PolicyFile, PolicyError> {
    let file = match str::from_utf8(bytes) {
        Ok(text) => read(text),
        Err(error) => Err((
            Some(error.valid_up_to()..bytes.len()),
            "it is not UTF-8; save it in that encoding".to_owned(),
        )),
    };
    file.map_err(|(span, problem)| {
        let before = span.and_then(|span| bytes.get(..span.start));
        PolicyError {
            path: path.to_owned(),
            line: before.map(|before| before.split(|byte| *byte == b'\n').count()),
            problem,
        }
    })
}

fn read(text: &str) -> Result<PolicyFile, Fault> {
    if let Some(version) = from_toml::<Versioned>(text)?.version {
        let fix = "this release reads only version 1; write `version = 1`, or upgrade shellgate";
        require(*version.get_ref() == VERSION, &version, fix)?;
    }
    let mut top: Section = from_toml(text)?;
    let mut projects = Vec::new();
    for (folder, section) in std::mem::take(&mut top.project) {
        let is_whole = is_absolute(folder.get_ref()) || folder.get_ref().starts_with("~/");
        require(
            is_whole,
            &folder,
            "write the project's whole path, from `/` or `~/`",
        )?;
        let is_flat = section.project.is_empty() && section.version.is_none();
        require(
            is_flat,
            &folder,
            "move `version` and other projects out of this section",
        )?;
        projects.push((folder.into_inner(), section.into_layer()?));
    }
    Ok(PolicyFile {
        general: top.into_layer()?,
        projects,
    })
}

fn from_toml<T: DeserializeOwned>(text: &str) -> Result<T, Fault> {
    toml::from_str(text).map_err(|error| {
        // The parser takes `never` for a misspelt `nan`.
        let is_bare = ["invalid float", "invalid boolean"]
            .iter()
            .any(|it| error.message().starts_with(it));
        let problem = if is_bare {
            "string values must be quoted"
        } else {
            error.message()
        };
        (error.span(), problem.to_owned())
    })
}

fn require<T>(holds: bool, value: &Spanned<T>, fix: &str) -> Result<(), Fault> {
    holds
        .then_some(())
        .ok_or_else(|| (Some(value.span()), fix.to_owned()))
}

fn is_name(word: &str) -> bool {
    let is_inner = |it: char| it.is_ascii_alphanumeric() || "-_.+".contains(it);
    word.starts_with(|it: char| it.is_ascii_alphanumeric()) && word.chars().all(is_inner)
}

impl Section {
    fn into_layer(self) -> Result<Layer, Fault> {
        for (index, name) in self.guard.iter().enumerate() {
            let fix = "write a program's bare name, such as \"terraform\"";
            require(
                is_name(name.get_ref()) && name.get_ref().len() <= MAX_NAME_BYTES,
                name,
                fix,
            )?;
            require(index < MAX_GUARDED, name, "guard at most 32 programs")?;
        }
        for path in &self.trusted {
            let is_plain = !path.get_ref().is_empty() && !path.get_ref().contains('*');
            require(
                is_plain,
                path,
                "write the path of a file or a folder, without wildcards",
            )?;
        }
        let ground = |asked| match asked {
            Asked::Runs => Ground::Runs,
            Asked::Mention => Ground::Mention,
            Asked::Opaque => Ground::Opaque,
        };
        let shapes = self.shape.into_iter().map(WrittenShape::check);
        Ok(Layer {
            preset: self.preset,
            guard: self
                .guard
                .iter()
                .map(|it| program_name(it.get_ref()))
                .collect(),
            asks: self.ask.map(|asks| asks.into_iter().map(ground).collect()),
            scripts: self.scripts,
            trusted: self.trusted.into_iter().map(Spanned::into_inner).collect(),
            message: self.message,
            backstop: self.backstop,
            shapes: shapes.collect::<Result<_, _>>()?,
        })
    }
}

impl WrittenShape {
    fn check(self) -> Result<OwnShape, Fault> {
        let id = self.id.get_ref();
        require(is_name(id), &self.id, "write an id such as \"gh-view\"")?;
        let is_taken = shapes::all().any(|shape| shape.id == id);
        require(
            !is_taken,
            &self.id,
            "a built-in shape has this id; choose another",
        )?;

        let mut words: Vec<String> = self
            .command
            .get_ref()
            .split_whitespace()
            .map(str::to_owned)
            .collect();
        let is_plain = !words.is_empty()
            && words.iter().take(1).all(|word| is_name(word))
            && words.iter().flat_map(|word| word.split('|')).all(is_name);
        let fix = "write a program and its subcommands, such as \"gh pr view\", and list options under `options`";
        require(is_plain, &self.command, fix)?;
        if let Some(program) = words.first_mut() {
            *program = program_name(program);
        }
        for option in self.options.iter().chain(&self.requires) {
            let fix =
                "write one option, such as \"-w\", \"--json=\" or \"--color[=]\", or \"*\" for any";
            require(shapes::is_option_entry(option.get_ref()), option, fix)?;
        }
        let has_example = !self.examples.get_ref().is_empty();
        require(
            has_example,
            &self.examples,
            "give a command that the shape lets pass",
        )?;

        let joined = |options: Vec<Spanned<String>>| {
            options
                .into_iter()
                .map(Spanned::into_inner)
                .collect::<Vec<_>>()
                .join(" ")
        };
        Ok(OwnShape {
            id: self.id.into_inner(),
            reason: self
                .reason
                .unwrap_or_else(|| "The user's policy allows it.".to_owned()),
            command: words.join(" "),
            options: joined(self.options),
            requires: joined(self.requires),
            operands: self.operands,
            inspects: self.inspects,
            shell: self.shell,
            examples: self.examples.into_inner(),
            near_misses: self.near_misses,
        })
    }
}
