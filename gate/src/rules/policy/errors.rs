//! Reads a TOML file of ours, and says of a mistake where it is and what was likely meant.

use std::fmt;
use std::ops::Range;

use encoding_rs::UTF_8;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use crate::rules::patterns::closest;

const VERSION: i64 = 1;

pub(super) const QUOTING_FIX: &str = "put a path with backslashes in single quotes";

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

/// The bytes at fault, and what is wrong with them.
pub(crate) type Fault = (Option<Range<usize>>, String);

pub(crate) fn require<T>(holds: bool, value: &Spanned<T>, fix: &str) -> Result<(), Fault> {
    holds
        .then_some(())
        .ok_or_else(|| (Some(value.span()), fix.to_owned()))
}

/// Hands the file's text to `read`, and finds the line of its fault.
pub(super) fn located<T>(
    path: &str,
    bytes: &[u8],
    read: impl FnOnce(&str) -> Result<T, Fault>,
) -> Result<T, PolicyError> {
    // Windows PowerShell writes UTF-16, which the decoder knows by its byte-order mark.
    let (text, _, is_damaged) = UTF_8.decode(bytes);
    let result = match text
        .find(char::REPLACEMENT_CHARACTER)
        .filter(|_| is_damaged)
    {
        Some(at) => Err((
            Some(at..at),
            "it is not UTF-8; save it in that encoding".to_owned(),
        )),
        None => read(&text),
    };
    result.map_err(|(span, problem)| {
        let before = span.and_then(|span| text.get(..span.start));
        PolicyError {
            path: path.to_owned(),
            line: before.map(|before| before.split('\n').count()),
            problem,
        }
    })
}

/// Read first, since a newer format may have any other keys.
#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<i64>>,
}

pub(crate) fn from_versioned_toml<T: DeserializeOwned>(text: &str) -> Result<T, Fault> {
    let table =
        toml::de::DeTable::parse(text).map_err(|it| with_quoting_hint(text, explained(&it)))?;
    let versioned = Versioned::deserialize(toml::Deserializer::from(table.clone()));
    if let Some(version) = versioned.map_err(|it| explained(&it))?.version {
        let fix = "this release reads only version 1; write `version = 1`, or upgrade shellgate";
        require(*version.get_ref() == VERSION, &version, fix)?;
    }
    T::deserialize(toml::Deserializer::from(table)).map_err(|it| explained(&it))
}

fn explained(error: &toml::de::Error) -> Fault {
    let message = error.message();
    // The parser takes `never` for a misspelt `nan`.
    let is_bare = ["invalid float", "invalid boolean"]
        .iter()
        .any(|it| message.starts_with(it));
    let problem = match likely_fix(message) {
        _ if is_bare => "string values must be quoted".to_owned(),
        Some(fix) => format!("{message}; {fix}"),
        None => message.to_owned(),
    };
    (error.span(), problem)
}

/// Between double quotes, the backslashes of a path from Windows are escapes.
fn with_quoting_hint(text: &str, (span, problem): Fault) -> Fault {
    let before = span.as_ref().and_then(|it| text.get(..it.start));
    let string = before.and_then(|it| it.rsplit('\n').next()?.rsplit_once('"'));
    if string.is_some_and(|it| it.1.contains('\\')) {
        return (span, format!("{problem}; {QUOTING_FIX}"));
    }
    (span, problem)
}

/// serde quotes the unknown word first, and then those that it knows.
fn likely_fix(message: &str) -> Option<String> {
    if message.ends_with("expected a sequence") {
        return Some("write a list, in square brackets".to_owned());
    }
    let mut quoted = message
        .strip_prefix("unknown ")?
        .split('`')
        .skip(1)
        .step_by(2);
    let word = quoted.next()?;
    let fix = match closest(&word.to_lowercase(), quoted, 2.min(word.len() / 3)) {
        Some(meant) => return Some(format!("did you mean `{meant}`?")),
        None if matches!(word, "allow" | "deny") || word.contains(' ') => {
            "patterns go under `[commands]`"
        }
        None => misplaced(word)?,
    };
    Some(fix.to_owned())
}

/// In TOML a key belongs to the last table above it.
pub(super) fn misplaced(key: &str) -> Option<&'static str> {
    let general = "version preset guard protect wrappers ask scripts trusted message backstop";
    let is_general = general.split(' ').any(|it| it == key);
    is_general.then_some("move this key above the first line in square brackets")
}
