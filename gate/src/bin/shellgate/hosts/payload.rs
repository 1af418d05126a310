//! The JSON that an agent sends. Fields differ between releases, and those of other tools hold
//! whole files, so each is read only when it is needed.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

/// A JSON object. An error of its methods is a phrase for what is wrong.
pub(crate) struct Payload<'a> {
    /// What it is called in an error.
    name: &'static str,
    fields: Vec<(Cow<'a, str>, &'a RawValue)>,
}

struct Fields;

impl<'a> Visitor<'a> for Fields {
    type Value = Vec<(Cow<'a, str>, &'a RawValue)>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

impl<'a> Payload<'a> {
    pub(crate) fn parse(json: &'a str, name: &'static str) -> Result<Self, String> {
        // On Windows a payload may begin with a byte-order mark.
        let json = json.trim_start_matches('\u{feff}');
        // serde would quote any other value in its error.
        if !json.trim_start().starts_with('{') {
            return Err(format!("{name} is not a JSON object"));
        }
        let mut reader = serde_json::Deserializer::from_str(json);
        let fields = serde::Deserializer::deserialize_map(&mut reader, Fields);
        match fields.and_then(|fields| reader.end().map(|()| fields)) {
            Ok(fields) => Ok(Self { name, fields }),
            Err(error) => Err(format!("{name} is not valid JSON for a hook: {error}")),
        }
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.fields.iter().any(|it| it.0 == key)
    }

    /// The field's JSON. The agent might read another of two than we do.
    pub(super) fn raw(&self, key: &str) -> Result<Option<&'a str>, String> {
        let mut given = self.fields.iter().filter(|it| it.0 == key);
        match (given.next(), given.next()) {
            (first, None) => Ok(first.map(|it| it.1.get())),
            _ => Err(format!("{} has a duplicate field `{key}`", self.name)),
        }
    }

    pub(super) fn check_unique(&self) -> Result<(), String> {
        self.fields
            .iter()
            .try_for_each(|it| self.raw(&it.0).map(drop))
    }

    /// The field, if it is there and of this type.
    pub(super) fn get<T: Deserialize<'a>>(&self, key: &str) -> Option<T> {
        serde_json::from_str(self.raw(key).ok()??).ok()
    }

    /// The first of these fields that holds some text.
    pub(super) fn first(&self, keys: &str) -> Option<String> {
        keys.split(' ')
            .find_map(|key| self.get(key).filter(|it: &String| !it.is_empty()))
    }

    /// The first of these fields that is there, which must be text.
    pub(super) fn text(&self, keys: &str) -> Result<String, String> {
        let mut keys = keys.split(' ');
        let key = keys
            .clone()
            .find(|it| self.has(it))
            .or(keys.next())
            .unwrap_or_default();
        let json = self
            .raw(key)?
            .ok_or_else(|| format!("{} has no `{key}`", self.name))?;
        serde_json::from_str(json)
            .map_err(|_| format!("`{}.{key}` is not text", self.name.trim_matches('`')))
    }
}
