//! The keys of a settings file that bear on hooks. A plugin's `hooks.json` has the same form.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::{fmt, io};

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

/// Nothing that bears on hooks lies deeper.
const MAX_DEPTH: usize = 16;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    hooks: Object<Events>,
    /// The whole file, of which any value may have the wrong form.
    #[serde(skip)]
    pub(crate) all: Value,
}

#[derive(Default, Deserialize)]
struct Events {
    #[serde(default, rename = "PreToolUse")]
    pre_tool_use: Option<Vec<Object<Group>>>,
    #[serde(default, rename = "SessionStart", deserialize_with = "well_formed")]
    session_start: Vec<Object<Group>>,
}

/// A malformed group of another event does not spoil the file, and is not ours.
fn well_formed<'de, D: Deserializer<'de>>(groups: D) -> Result<Vec<Object<Group>>, D::Error> {
    let groups = Value::deserialize(groups)?;
    let groups = groups.as_array().into_iter().flatten();
    Ok(groups
        .map(|it| Object::deserialize(it).unwrap_or_default())
        .collect())
}

/// The events for which we have a hook: the gate's, and the one that starts the backstop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Event {
    PreToolUse,
    SessionStart,
}

impl Event {
    pub(crate) const ALL: [Self; 2] = [Self::PreToolUse, Self::SessionStart];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::PreToolUse => "PreToolUse",
            Self::SessionStart => "SessionStart",
        }
    }
}

#[derive(Default, Deserialize)]
struct Group {
    #[serde(default)]
    matcher: String,
    hooks: Vec<Object<Handler>>,
}

#[derive(Clone, Default, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Handler {
    #[serde(rename = "type")]
    pub(crate) kind: String,
    pub(crate) command: Option<String>,
    /// With these the command is a program, and without them a line for a shell.
    pub(crate) args: Option<Vec<String>>,
    pub(crate) timeout: Option<f64>,
    pub(crate) on_failure: Option<String>,
    pub(crate) shell: Option<String>,
    #[serde(rename = "if")]
    pub(crate) filter: Option<String>,
    #[serde(default, rename = "async")]
    pub(crate) is_async: bool,
    #[serde(default)]
    pub(crate) async_rewake: bool,
}

impl Handler {
    /// For a person to read, so nothing is quoted.
    pub(crate) fn command_line(&self) -> String {
        let words = self.command.iter().chain(self.args.iter().flatten());
        words.map(String::as_str).collect::<Vec<_>>().join(" ")
    }
}

/// A hook, with its place in the file.
pub(crate) struct Hook<'a> {
    pub(crate) event: Event,
    pub(crate) group: usize,
    pub(crate) index: usize,
    pub(crate) matcher: &'a str,
    pub(crate) handler: &'a Handler,
}

impl Settings {
    pub(crate) fn parse(json: &str) -> io::Result<Self> {
        let Object::<Self>(mut settings) = serde_json::from_str(json).map_err(|error| {
            io::Error::other(if error.is_data() {
                format!("it has an unexpected form: {error}")
            } else {
                format!("it is not JSON, which has no comments or trailing commas: {error}")
            })
        })?;
        let is_empty = |it: &Hook<'_>| it.handler.kind == "command" && it.handler.command.is_none();
        if let Some(Hook { group, index, .. }) = settings.hooks(Event::PreToolUse).find(is_empty) {
            return Err(io::Error::other(format!(
                "it has an unexpected form: hooks.PreToolUse[{group}].hooks[{index}] has no `command`"
            )));
        }
        settings.all = as_javascript(serde_json::from_str(json)?, MAX_DEPTH);
        Ok(settings)
    }

    /// `null` counts as not set.
    pub(crate) fn get(&self, key: &str) -> Option<&Value> {
        self.all.get(key).filter(|it| !it.is_null())
    }

    pub(crate) fn hooks(&self, event: Event) -> impl Iterator<Item = Hook<'_>> {
        let groups = match event {
            Event::PreToolUse => self.hooks.0.pre_tool_use.as_deref().unwrap_or_default(),
            Event::SessionStart => &self.hooks.0.session_start,
        };
        groups
            .iter()
            .enumerate()
            .flat_map(move |(group, Object(Group { matcher, hooks }))| {
                let hooks = hooks.iter().enumerate();
                hooks.map(move |(index, Object(handler))| Hook {
                    event,
                    group,
                    index,
                    matcher,
                    handler,
                })
            })
    }
}

/// `Value` alone refuses a whole text for `1e999` or half a surrogate pair, which JavaScript reads.
fn as_javascript(raw: &RawValue, depth: usize) -> Value {
    let Some(depth) = depth.checked_sub(1) else {
        return Value::Null;
    };
    let json = raw.get();
    if let Ok(value) = serde_json::from_str(json) {
        value
    } else if let Ok(members) = serde_json::from_str::<BTreeMap<String, &RawValue>>(json) {
        let member = |(key, raw)| (key, as_javascript(raw, depth));
        members.into_iter().map(member).collect()
    } else if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(json) {
        items.iter().map(|raw| as_javascript(raw, depth)).collect()
    } else if json.starts_with('"') {
        json.trim_matches('"').into()
    } else {
        Value::Null
    }
}

/// A struct that must be written as an object. serde would fill one from an array too.
#[derive(Default)]
struct Object<T>(T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ObjectVisitor(PhantomData))
    }
}

struct ObjectVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ObjectVisitor<T> {
    type Value = Object<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map)).map(Object)
    }
}
