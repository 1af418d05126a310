//! The policy file's format, version 1.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::Preset;
use super::errors::{Fault, QUOTING_FIX, from_versioned_toml, misplaced, require};
use super::settings::{Commands, Layer, Scripts};
use crate::path::{in_home, is_absolute};
use crate::program_name::program_name;
use crate::rules::packs::{self, PACKS, Pack};
use crate::rules::patterns::{Pattern, closest, is_name};
use crate::rules::shapes::schema::WrittenShape;
use crate::rules::shapes::{self, OwnShape, Source, Usage};
use crate::verdict::Ground;

/// Each one costs a pass over all the text that the gate handles.
const MAX_GUARDED: usize = 32;
const MAX_LISTED: usize = 128;
const MAX_ENTRIES: usize = 1024;

/// Wildcards are matched against a name with one bit for each letter.
const MAX_NAME_BYTES: usize = 48;

/// Finds the pack for a program. An error says what is wrong with the user's own.
pub(super) type FindPack<'a> = &'a mut dyn FnMut(&str) -> Result<Option<&'static Pack>, String>;

pub(super) struct PolicyFile {
    pub(super) general: Layer,
    /// The sections for single projects, by folder as it was written.
    pub(super) projects: Vec<(String, Layer)>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Section {
    version: Option<Spanned<i64>>,
    preset: Option<Preset>,
    guard: Vec<Spanned<String>>,
    protect: Vec<Spanned<String>>,
    wrappers: Vec<Spanned<String>>,
    ask: Option<Vec<Asked>>,
    scripts: Option<Scripts>,
    trusted: Vec<Spanned<String>>,
    message: Option<String>,
    backstop: Option<bool>,
    presets: BTreeMap<Spanned<String>, toml::Value>,
    commands: WrittenCommands,
    shape: Vec<WrittenShape>,
    project: BTreeMap<Spanned<String>, Section>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenCommands {
    allow: Vec<Spanned<String>>,
    ask: Vec<Spanned<String>>,
    deny: Vec<Spanned<String>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Asked {
    Runs,
    Mention,
    Opaque,
}

pub(super) fn read(text: &str, find_pack: FindPack<'_>) -> Result<PolicyFile, Fault> {
    let mut top: Section = from_versioned_toml(text)?;
    let mut projects = Vec::new();
    for (folder, section) in std::mem::take(&mut top.project) {
        require_no_escapes(&folder)?;
        let is_whole = is_absolute(folder.get_ref()) || in_home(folder.get_ref()).is_some();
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
        projects.push((folder.into_inner(), section.into_layer(find_pack)?));
    }
    Ok(PolicyFile {
        general: top.into_layer(find_pack)?,
        projects,
    })
}

/// `"C:\temp\new"` is valid, and has a tab and a line break in it.
fn require_no_escapes(path: &Spanned<String>) -> Result<(), Fault> {
    require(
        !path.get_ref().contains(char::is_control),
        path,
        QUOTING_FIX,
    )
}

pub(crate) fn bare_name(name: &Spanned<String>) -> Result<String, Fault> {
    let fix = "write a program's bare name, such as \"terraform\"";
    require(
        is_name(name.get_ref()) && name.get_ref().len() <= MAX_NAME_BYTES,
        name,
        fix,
    )?;
    Ok(program_name(name.get_ref()))
}

fn branch(written: &Spanned<String>) -> Result<String, Fault> {
    let name = written.get_ref();
    let is_odd = |it: char| it.is_whitespace() || it.is_control() || "~^:?[\\|,".contains(it);
    let fix = "write one branch's name, such as \"main\", with `*` for any text";
    require(!name.is_empty() && !name.contains(is_odd), written, fix)?;
    require(!name.ends_with('/'), written, "add `*` for any text")?;
    let known = &packs::MAIN.refs;
    let is_local = !known.remote.iter().any(|it| name.starts_with(it));
    let fix = "leave out the remote; a branch is protected on each one";
    require(is_local, written, fix)?;
    let start = known.branches.unwrap_or_default();
    Ok(name.strip_prefix(start).unwrap_or(name).to_owned())
}

/// The programs that a section names, with their packs.
struct Programs<'a> {
    find_pack: FindPack<'a>,
    found: BTreeMap<String, Option<&'static Pack>>,
}

impl Programs<'_> {
    fn pack(&mut self, name: &str) -> Result<Option<&'static Pack>, String> {
        if let Some(pack) = self.found.get(name) {
            return Ok(*pack);
        } else if self.found.len() == MAX_LISTED {
            return Err(format!("name at most {MAX_LISTED} programs"));
        }
        let pack = (self.find_pack)(name)?;
        self.found.insert(name.to_owned(), pack);
        Ok(pack)
    }

    fn preset(&mut self, name: &str, value: &toml::Value) -> Result<Preset, String> {
        misplaced(name).map_or(Ok(()), Err)?;
        let pack = self.pack(name)?;
        let has = |preset: &Preset| {
            matches!(preset, Preset::Never | Preset::Any)
                || pack.is_some_and(|it| (*preset as usize) < it.presets.len())
        };
        if let Some(preset) = value.as_str().and_then(Preset::named).filter(has) {
            return Ok(preset);
        }
        let choices = Preset::ALL.into_iter().chain([Preset::Any]).filter(has);
        let choices = choices
            .map(|it| format!("\"{}\"", it.name()))
            .collect::<Vec<_>>()
            .join(", ");
        Err(
            match (pack, closest(name, PACKS.iter().map(|it| it.name), 1)) {
                (Some(_), _) => format!("the presets of {name} are {choices}"),
                (None, Some(meant)) => {
                    format!("there is no pack for {name}; did you mean `{meant}`?")
                }
                (None, None) => format!(
                    "there is no pack for {name}; put one in packs/{name}.toml beside your policy, or write one of {choices}"
                ),
            },
        )
    }

    fn patterns(&mut self, list: &[Spanned<String>], opens: bool) -> Result<Vec<Pattern>, Fault> {
        let mut count = 0;
        let mut checked = |written: &str| {
            let mut patterns = Pattern::parse(written)?;
            count += patterns.len();
            if count > MAX_ENTRIES {
                return Err(format!("list at most {MAX_ENTRIES} calls"));
            }
            for pattern in &mut patterns {
                let pack = self.pack(&pattern.program)?;
                if let Some(pack) = pack {
                    pack.name.clone_into(&mut pattern.program);
                }
                pattern.check_spelling(pack)?;
                if opens {
                    pattern.check_opening()?;
                }
            }
            Ok(patterns)
        };
        let lists = list
            .iter()
            .map(|it| checked(it.get_ref()).map_err(|fix| (Some(it.span()), fix)));
        Ok(lists.collect::<Result<Vec<_>, _>>()?.concat())
    }
}

impl Section {
    fn into_layer(self, find_pack: FindPack<'_>) -> Result<Layer, Fault> {
        if let Some(name) = self.guard.get(MAX_GUARDED) {
            require(false, name, "guard at most 32 programs")?;
        }
        if let Some(name) = self.protect.get(MAX_ENTRIES) {
            require(false, name, "protect fewer names, with `*` for any text")?;
        }
        let mut programs = Programs {
            find_pack,
            found: BTreeMap::new(),
        };
        let mut presets = Vec::from_iter(self.preset.map(|it| (packs::MAIN.name.to_owned(), it)));
        for (key, value) in self.presets {
            let name = bare_name(&key)?;
            let is_new = presets.iter().all(|it| it.0 != name);
            require(
                is_new,
                &key,
                "this program has a preset already; keep one of the two",
            )?;
            let preset = programs
                .preset(&name, &value)
                .map_err(|fix| (Some(key.span()), fix))?;
            presets.push((
                programs
                    .pack(&name)
                    .ok()
                    .flatten()
                    .map_or(name, |it| it.name.to_owned()),
                preset,
            ));
        }
        let commands = Commands {
            allow: programs.patterns(&self.commands.allow, true)?,
            ask: programs.patterns(&self.commands.ask, false)?,
            opening_ask: Vec::new(),
            deny: programs.patterns(&self.commands.deny, false)?,
        };
        for path in &self.trusted {
            require_no_escapes(path)?;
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
            presets,
            guard: self.guard.iter().map(bare_name).collect::<Result<_, _>>()?,
            packs: programs.found.into_values().flatten().collect(),
            commands,
            protect: self.protect.iter().map(branch).collect::<Result<_, _>>()?,
            wrappers: self
                .wrappers
                .iter()
                .map(bare_name)
                .collect::<Result<_, _>>()?,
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
    pub(crate) fn check(self) -> Result<OwnShape, Fault> {
        let id = self.id.get_ref();
        require(is_name(id), &self.id, "write an id such as \"gh-view\"")?;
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
        let joined = |options: Vec<Spanned<String>>| {
            options
                .into_iter()
                .map(Spanned::into_inner)
                .collect::<Vec<_>>()
                .join(" ")
        };
        let (options, requires) = (joined(self.options), joined(self.requires));
        let usage = Usage {
            command: "",
            options: &options,
            requires: &requires,
            operands: self.operands,
            changes: !self.inspects,
        };
        let shape = OwnShape::new(&words.join(" "), usage, Source::Shape);
        Ok(OwnShape {
            id: self.id.into_inner(),
            reason: self.reason.unwrap_or(shape.reason),
            shell: self.shell,
            examples: self.examples,
            near_misses: self.near_misses,
            ..shape
        })
    }
}
