//! Turns `packs/*.toml` into the table of `src/rules/packs/mod.rs`.

use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;
use toml::{Spanned, Table, Value};

use crate::Outcome;
use crate::programs::Names;
use crate::schema::WrittenShape;
use crate::shapes::requests;

const PRESETS: [&str; 3] = ["never", "read-only", "everyday"];

/// The tables whose keys are data.
const ROWS: [&str; 4] = ["commands", "spellings", "synonyms", "equal_forms"];

/// The keys that are more than a name or a list of names.
#[derive(Deserialize)]
struct Shapes {
    #[serde(default)]
    option_sets: BTreeMap<String, Vec<Spanned<String>>>,
    #[serde(default)]
    presets: BTreeMap<String, Preset>,
    #[serde(default)]
    output: Vec<Output>,
    #[serde(default)]
    front_end: Vec<FrontEnd>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct FrontEnd {
    names: String,
    valued: String,
    forms: Vec<Form>,
    passes_on: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Output {
    command: String,
    options: String,
    requires: String,
    prints: String,
    only: String,
    combines: bool,
    is_list: bool,
}

/// Its `Debug` form is the gate's expression for the value.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Form {
    words: Names,
    has_operands: Option<bool>,
    with: Names,
    unless: Names,
    calls: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Preset {
    rule: String,
    /// For the shapes that give none.
    reason: Option<String>,
    #[serde(default)]
    shape: Vec<WrittenShape>,
}

pub(crate) fn table() -> Outcome<String> {
    let paths = crate::data_files("packs")?;
    let packs = paths.iter().map(|path| {
        let pack = pack(&fs::read_to_string(path)?);
        pack.map_err(|error| format!("{}: {error}", path.display()).into())
    });
    let mut packs = packs.collect::<Outcome<Vec<_>>>()?;
    packs.sort_by_key(|it| !it.contains("is_main: true"));
    Ok(format!("&[{}]", packs.join(",\n")))
}

fn pack(text: &str) -> Outcome<String> {
    let shapes: Shapes = toml::from_str(text)?;
    let mut facts: Table = toml::from_str(text)?;
    facts.retain(|key, _| !matches!(key, "option_sets" | "presets" | "front_end" | "output"));
    if let Some(other) = shapes
        .presets
        .keys()
        .find(|it| !PRESETS.contains(&it.as_str()))
    {
        return Err(format!("there is no preset `{other}`").into());
    }
    let mut presets = Vec::new();
    for preset in PRESETS.iter().map_while(|name| shapes.presets.get(*name)) {
        let rows = preset.shape.iter().map(|it| shapes.row(it, preset));
        let rows = rows.collect::<Outcome<Vec<_>>>()?.join(",\n");
        presets.push(format!(
            "PresetRule {{ rule: {:?}, shapes: &[{rows}] }}",
            preset.rule
        ));
    }
    if presets.len() < shapes.presets.len() {
        return Err("a preset needs each stricter one, from `never` on".into());
    }
    let (facts, presets) = (fields(&facts)?, presets.join(","));
    let front_ends = front_ends(&shapes.front_end);
    let outputs: String = shapes.output.iter().map(Output::row).collect();
    Ok(format!(
        "Pack {{ {facts} {front_ends} outputs: &[{outputs}], presets: &[{presets}], ..Pack::EMPTY }}"
    ))
}

impl Output {
    fn row(&self) -> String {
        let (first, rest) = self.prints.split_at_checked(1).unwrap_or_default();
        format!(
            "Output {{ usage: Usage {{ command: {:?}, options: {:?}, requires: {:?}, \
             operands: Operands::Any, changes: false }}, prints: Prints::{}{rest}, \
             only: Names({:?}), combines: {}, is_list: {} }},\n",
            self.command,
            self.options,
            self.requires,
            first.to_uppercase(),
            self.only,
            self.combines,
            self.is_list,
        )
    }
}

fn front_ends(rows: &[FrontEnd]) -> String {
    let row = |it: &FrontEnd| {
        format!(
            "FrontEnd {{ names: Names({:?}), valued: Names({:?}), forms: &{:?}, passes_on: {} }}",
            it.names, it.valued, it.forms, it.passes_on
        )
    };
    let names: Vec<&str> = rows.iter().map(|it| it.names.as_str()).collect();
    let rows: Vec<String> = rows.iter().map(row).collect();
    format!(
        "front_end_names: Names({:?}), front_ends: &[{}],",
        names.join(" "),
        rows.join(",\n")
    )
}

/// The compiler refuses a key that is no field, or a value of the wrong kind.
fn fields(table: &Table) -> Outcome<String> {
    let field = |(key, value): (&String, &Value)| {
        let value = match value {
            Value::String(name) if key == "name" => format!("{name:?}"),
            Value::String(name) => format!("Some({name:?})"),
            Value::Boolean(flag) => flag.to_string(),
            Value::Table(_) if ROWS.contains(&key.as_str()) => {
                let lists = BTreeMap::<String, Vec<String>>::deserialize(value.clone())?;
                let rows = lists
                    .iter()
                    .flat_map(|(key, list)| list.iter().map(move |it| format!("{key}\t{it}\n")));
                format!("Rows({:?})", rows.collect::<String>())
            }
            Value::Table(inner) => {
                let (first, rest) = key.split_at_checked(1).unwrap_or_default();
                let kind = first.to_uppercase() + rest;
                format!("{kind} {{ {} ..{kind}::EMPTY }}", fields(inner)?)
            }
            names => format!(
                "Names({:?})",
                Vec::<String>::deserialize(names.clone())?.join(" ")
            ),
        };
        Ok(format!("{key}: {value},\n"))
    };
    table.iter().map(field).collect()
}

impl Shapes {
    fn options(&self, entries: &[Spanned<String>]) -> Outcome<String> {
        let spelled = WrittenShape::spelled_out(entries, &self.option_sets);
        let spelled = spelled.map_err(|name| format!("there is no set `{}`", name.get_ref()))?;
        Ok(spelled
            .into_iter()
            .map(Spanned::into_inner)
            .collect::<Vec<_>>()
            .join(" "))
    }

    fn row(&self, shape: &WrittenShape, preset: &Preset) -> Outcome<String> {
        let reason = shape.reason.as_ref().or(preset.reason.as_ref());
        Ok(format!(
            "Shape {{ id: {:?}, reason: {:?}, examples: &[{}], near_misses: &[{}], \
             matcher: Matcher::Call(Usage {{ command: {:?}, options: {:?}, requires: {:?}, \
             operands: Operands::{:?}, changes: {} }}) }}",
            shape.id.get_ref(),
            reason.ok_or("a shape or its preset needs a `reason`")?,
            requests(&shape.examples, shape.shell),
            requests(&shape.near_misses, shape.shell),
            shape.command.get_ref(),
            self.options(&shape.options)?,
            self.options(&shape.requires)?,
            shape.operands,
            !shape.inspects,
        ))
    }
}
