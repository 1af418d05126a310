//! A JSON object whose fields are decoded only on demand. Logs hold tool output that a strict
//! decoder refuses, such as half of a surrogate pair, and that must not cost a line its commands.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

/// One line, or an object in it.
#[derive(Deserialize)]
pub struct Record<'a>(#[serde(borrow)] BTreeMap<String, &'a RawValue>);

impl<'a> Record<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self, String> {
        serde_json::from_str(text).map_err(|error| match error.classify() {
            serde_json::error::Category::Eof => "the JSON is cut off".to_owned(),
            serde_json::error::Category::Data => "not a JSON object".to_owned(),
            _ => format!("not JSON: {}", without_position(&error)),
        })
    }

    /// Whether the field is there, with any value.
    #[must_use]
    pub fn has(&self, field: &str) -> bool {
        self.0.contains_key(field)
    }

    /// A field that may be missing or null, but not of another type.
    ///
    /// # Errors
    ///
    /// With the field's name, and what is wrong with it.
    pub fn optional<T: Deserialize<'a>>(&self, field: &str) -> Result<Option<T>, String> {
        self.0.get(field).map_or(Ok(None), |value| {
            serde_json::from_str(value.get())
                .map_err(|error| format!("`{field}`: {}", without_position(&error)))
        })
    }

    /// A field that must be there.
    ///
    /// # Errors
    ///
    /// As for [`Self::optional`].
    pub fn required<T: Deserialize<'a>>(&self, field: &str) -> Result<T, String> {
        self.optional(field)?
            .ok_or_else(|| format!("`{field}` is missing"))
    }

    /// A field, if it is there and of this type.
    #[must_use]
    pub fn get<T: Deserialize<'a>>(&self, field: &str) -> Option<T> {
        self.optional(field).ok().flatten()
    }

    pub(crate) fn text(&self, field: &str) -> Option<String> {
        self.get(field)
    }

    pub(crate) fn is(&self, field: &str, text: &str) -> bool {
        self.text(field).is_some_and(|it| it == text)
    }

    pub(crate) fn object(&self, field: &str) -> Option<Self> {
        self.get(field)
    }

    /// The objects in a field that is an array.
    pub(crate) fn records(&self, field: &str) -> impl Iterator<Item = Record<'a>> + use<'a> {
        let values: Vec<&RawValue> = self.get(field).unwrap_or_default();
        values
            .into_iter()
            .filter_map(|value| Self::parse(value.get()).ok())
    }
}

/// The decoder counts from the start of the value, and would contradict the line's own number.
/// It also quotes the value, which may be long.
fn without_position(error: &serde_json::Error) -> String {
    const MAX_CHARACTERS: usize = 200;
    let message = error.to_string();
    let cause = message
        .rsplit_once(" at line ")
        .map_or(message.as_str(), |(cause, _)| cause);
    cause.chars().take(MAX_CHARACTERS).collect()
}
