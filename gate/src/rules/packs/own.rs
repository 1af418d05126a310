//! A pack that a user has put beside their policy, in version 1 of that format.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use serde::Deserialize;
use toml::Spanned;

use super::{NONE, Options, Pack, PresetRule, Variables};
use crate::names::{Names, Rows};
use crate::rules::policy::{Fault, Preset, from_versioned_toml, require};
use crate::rules::shapes::schema::WrittenShape;
use crate::rules::shapes::{Matcher, OwnShape, Shape};
use crate::verdict::Request;

/// The tables of a pack last as long as the process, so each text is read only once.
static LOADED: Mutex<Vec<(String, &Pack)>> = Mutex::new(Vec::new());

type Lists = BTreeMap<String, Vec<String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenPack {
    #[serde(rename = "version")]
    _version: Option<i64>,
    name: Spanned<String>,
    #[serde(default)]
    other_names: Vec<Spanned<String>>,
    #[serde(default)]
    commands: Lists,
    #[serde(default)]
    spellings: Lists,
    #[serde(default)]
    synonyms: Lists,
    #[serde(default)]
    equal_forms: Lists,
    #[serde(default)]
    options: WrittenOptions,
    #[serde(default)]
    variables: WrittenVariables,
    #[serde(default)]
    option_sets: BTreeMap<String, Vec<Spanned<String>>>,
    #[serde(default)]
    presets: BTreeMap<Preset, WrittenPreset>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenOptions {
    plain: Vec<String>,
    float: bool,
    targets: bool,
    valued: Vec<String>,
    other: Vec<String>,
    open: Vec<String>,
    letters: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenVariables {
    prefix: Option<String>,
    program_endings: Vec<String>,
    idle: Vec<String>,
    surroundings: Vec<String>,
    harmless: Vec<String>,
    steering: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenPreset {
    rule: String,
    reason: Option<String>,
    shape: Vec<WrittenShape>,
}

/// The pack in `text`, which must be the one for `name`.
pub(crate) fn read(name: &str, text: &str) -> Result<&'static Pack, Fault> {
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, pack)) = loaded.iter().find(|it| it.0 == text && it.1.name == name) {
        return Ok(pack);
    }
    let pack = Box::leak(Box::new(
        from_versioned_toml::<WrittenPack>(text)?.into_pack(name)?,
    ));
    loaded.push((text.to_owned(), pack));
    Ok(pack)
}

fn names(list: &[String]) -> Names {
    Names(list.join(" ").leak())
}

fn rows(lists: &Lists) -> Rows {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let pairs = lists.iter().flat_map(|(key, list)| {
        list.iter()
            .map(move |it| format!("{}\t{}\n", words(key), words(it)))
    });
    Rows(pairs.collect::<String>().leak())
}

impl WrittenPack {
    fn into_pack(mut self, name: &str) -> Result<Pack, Fault> {
        let fix = format!("write `name = \"{name}\"`, as the file is called");
        require(self.name.get_ref() == name, &self.name, &fix)?;
        let other_names = self.other_names.iter().map(crate::rules::policy::bare_name);
        let other_names = other_names.collect::<Result<Vec<_>, _>>()?;

        let mut presets = Vec::new();
        let loosest = self.presets.keys().copied().max();
        for preset in Preset::ALL.into_iter().filter(|it| Some(*it) <= loosest) {
            let written = self.presets.remove(&preset).unwrap_or_default();
            let shapes = written
                .shape
                .into_iter()
                .map(|it| self.shape(it, written.reason.as_ref()));
            presets.push(PresetRule {
                shapes: shapes.collect::<Result<Vec<_>, _>>()?.leak(),
                rule: written.rule.leak(),
            });
        }
        let (options, variables) = (self.options, self.variables);
        Ok(Pack {
            name: self.name.into_inner().leak(),
            other_names: names(&other_names),
            commands: rows(&self.commands),
            spellings: rows(&self.spellings),
            synonyms: rows(&self.synonyms),
            equal_forms: rows(&self.equal_forms),
            options: Options {
                plain: names(&options.plain),
                float: options.float,
                targets: options.targets,
                valued: names(&options.valued),
                other: names(&options.other),
                open: names(&options.open),
                letters: options.letters.map(|it| &*it.leak()),
                ..Options::EMPTY
            },
            variables: Variables {
                prefix: variables.prefix.map(|it| &*it.leak()),
                program_endings: names(&variables.program_endings),
                idle: names(&variables.idle),
                surroundings: names(&variables.surroundings),
                harmless: names(&variables.harmless),
                steering: names(&variables.steering),
                ..Variables::EMPTY
            },
            presets: presets.leak(),
            is_own: true,
            ..NONE
        })
    }

    fn shape(&self, mut written: WrittenShape, reason: Option<&String>) -> Result<Shape, Fault> {
        written.reason = written.reason.or(reason.cloned());
        for options in [&mut written.options, &mut written.requires] {
            let spelled = WrittenShape::spelled_out(options, &self.option_sets);
            *options = spelled.map_err(|it| {
                (
                    Some(it.span()),
                    "list this set under `[option_sets]`".to_owned(),
                )
            })?;
        }
        let command = written.command.clone();
        let shape: &OwnShape = Box::leak(Box::new(written.check()?));
        let fix = "begin the command with the pack's name";
        require(shape.program() == self.name.get_ref(), &command, fix)?;
        let entry = shape.entry();
        let lasting = |requests: Vec<Request<'static>>| &*requests.leak();
        Ok(Shape {
            id: entry.id,
            reason: entry.reason,
            matcher: Matcher::Call(shape.permit().usage),
            examples: lasting(entry.examples),
            near_misses: lasting(entry.near_misses),
        })
    }
}
