//! Binds a cmdlet's arguments to its parameters, as PowerShell does.

use super::{Form, Invocation};
use crate::cause::Cause;
use crate::names::Names;
use crate::text::{Hole, Text};

const COMMON_VALUED: Names = Names(
    "erroraction|ea warningaction|wa informationaction|infa progressaction errorvariable|ev
    warningvariable|wv informationvariable|iv outvariable|ov outbuffer|ob pipelinevariable|pv",
);
const COMMON_SWITCHES: Names = Names("verbose|vb debug|db whatif|wi confirm|cf");

/// A cmdlet's parameters. Bars join the names of one parameter, and the first is its key.
#[derive(Clone, Copy, Debug)]
pub(super) struct Signature {
    /// Those that take the unnamed arguments, in order.
    pub(super) positional: Names,
    pub(super) valued: Names,
    pub(super) switches: Names,
}

pub(super) struct Bound<'a>(Vec<(&'static str, &'a [Text])>);

impl<'a> Bound<'a> {
    /// The words given for a parameter. A switch that was given has none.
    pub(super) fn get(&self, key: &str) -> Option<&'a [Text]> {
        self.0
            .iter()
            .find(|(bound, _)| *bound == key)
            .map(|&(_, words)| words)
    }
}

impl Signature {
    pub(super) fn bind<'a>(&self, call: &Invocation<'a>) -> Result<Bound<'a>, Cause> {
        let mut bound = Bound(Vec::new());
        let mut unnamed = Vec::new();
        let mut rest = call.grouped.iter();
        while let Some(argument) = rest.next() {
            match (argument.form, argument.words.first()) {
                (Form::Splat, _) => return Err(Cause::Splatting),
                (Form::Parameter, Some(name)) => {
                    let (key, takes_value) = self.parameter(name.as_str())?;
                    let value = (takes_value || name.as_str().ends_with(':'))
                        .then(|| rest.next())
                        .flatten();
                    bound.0.push((key, value.map_or(&[], |value| &value.words)));
                }
                _ => unnamed.push(argument.words.as_slice()),
            }
        }
        let open: Vec<&str> = self
            .positional
            .iter()
            .map(key)
            .filter(|key| bound.get(key).is_none())
            .collect();
        if unnamed.len() > open.len() {
            return Err(Cause::UnknownOption);
        }
        bound.0.extend(open.into_iter().zip(unnamed));
        Ok(bound)
    }

    /// The key of the parameter that `given` names or abbreviates, and whether it takes a value.
    fn parameter(&self, given: &str) -> Result<(&'static str, bool), Cause> {
        let given = given.trim_matches(['-', ':']).to_lowercase();
        // The cmdlet's own parameters win over the common ones.
        let lists = [
            (self.positional, true),
            (self.valued, true),
            (self.switches, false),
            (COMMON_VALUED, true),
            (COMMON_SWITCHES, false),
        ];
        let rows = || {
            lists
                .into_iter()
                .flat_map(|(names, takes_value)| names.iter().map(move |row| (row, takes_value)))
        };
        let exact = rows().find(|(row, _)| row.split('|').any(|name| name == given));
        let row = exact.or_else(|| {
            rows().find(|(row, _)| row.split('|').any(|name| name.starts_with(&given)))
        });
        row.map(|(row, takes_value)| (key(row), takes_value))
            .ok_or(Cause::UnknownOption)
    }
}

fn key(row: &str) -> &str {
    row.split('|').next().unwrap_or(row)
}

/// The one word given for a parameter, which takes a string and not an array.
pub(super) fn word(bound: &Bound<'_>, key: &str) -> Option<Text> {
    bound.get(key).map(|words| {
        Text::join(words, " ")
            .with_holes(Hole::Words, Hole::Computed)
            .with_holes(Hole::Block, Hole::Computed)
    })
}
