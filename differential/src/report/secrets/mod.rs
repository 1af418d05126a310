//! Masks the secrets that commands from session logs bring into a report.
//!
//! Shrinking can drop the text that marks a value as secret, and a gate's cause may quote any part
//! of a command. So secrets are sought in all that a report has of an input, the original
//! included, and are then hidden by their value.

mod finder;
mod mask;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use anyhow::Result;
use serde_json::Value;

use super::exact::{ExactReport, Example};
use super::{Damage, Report, Witness};
use crate::gates::Answer;
use crate::save::ascii_json;
use finder::Finder;
pub(super) use mask::MARK;
use mask::Mask;

/// A secret of this length is also hidden in other commands, which may have it without its context.
const SHORTEST_SHARED: usize = 8;

/// A part of a report that quotes one input.
trait Quoting {
    /// Replaces each text that may hold any of the input.
    fn edit(&mut self, change: &mut dyn FnMut(&str) -> String);
}

impl Report {
    pub(crate) fn mask_secrets(&mut self) -> Result<()> {
        let finder = Finder::new()?;
        let witnesses = self.groups.iter_mut().flat_map(|it| &mut it.witnesses);
        mask_all(&finder, witnesses.filter(|it| it.recorded).collect());
        mask_damage(&finder, &mut self.damage);
        Ok(())
    }
}

impl ExactReport {
    pub(crate) fn mask_secrets(&mut self) -> Result<()> {
        let finder = Finder::new()?;
        let examples = self.groups.iter_mut().flat_map(|it| &mut it.examples);
        mask_all(&finder, examples.filter(|it| it.recorded).collect());
        mask_damage(&finder, &mut self.damage);
        Ok(())
    }
}

fn mask_all(finder: &Finder, mut parts: Vec<&mut impl Quoting>) {
    let texts: Vec<Vec<String>> = parts.iter_mut().map(|it| texts_of(*it)).collect();
    let found: Vec<BTreeSet<&str>> = texts.iter().map(|it| secrets_in(finder, it)).collect();
    let shared = found.iter().flatten();
    let shared: BTreeSet<_> = shared.filter(|it| it.len() >= SHORTEST_SHARED).collect();
    for ((part, texts), own) in parts.into_iter().zip(&texts).zip(&found) {
        let is_here = |secret: &&&str| texts.iter().any(|it| it.contains(**secret));
        let mut mask = Mask::default();
        for secret in shared.iter().copied().filter(is_here).chain(own) {
            mask.add(secret);
        }
        part.edit(&mut |text| mask.apply(text));
    }
}

fn texts_of(part: &mut impl Quoting) -> Vec<String> {
    let mut texts = Vec::new();
    part.edit(&mut |text| {
        texts.push(text.to_owned());
        text.to_owned()
    });
    texts
}

fn secrets_in<'a>(finder: &Finder, texts: &'a [String]) -> BTreeSet<&'a str> {
    texts.iter().flat_map(|it| finder.secrets(it)).collect()
}

/// The JSON reader quotes a misplaced string, cut short and without the rest of its line. Nothing
/// can tell whether that is a secret, so all of it goes.
fn mask_damage(finder: &Finder, damage: &mut Damage) {
    for line in &mut damage.first {
        if let Some((before, quoted)) = line.split_once("string \"") {
            let expected = quoted.rsplit_once("\", expected ");
            let expected = expected.map(|(_, it)| format!(", expected {it}"));
            *line = format!("{before}string \"{MARK}\"{}", expected.unwrap_or_default());
        }
        // Only the cause is searched, since the name of a log may look random.
        if let Some((place, cause)) = line.split_once(": ") {
            let mut mask = Mask::default();
            finder.secrets(cause).iter().for_each(|it| mask.add(it));
            *line = format!("{place}: {}", mask.apply(cause));
        }
    }
}

impl Quoting for Witness {
    fn edit(&mut self, change: &mut dyn FnMut(&str) -> String) {
        // `reproduce` holds the case's texts as JSON strings, inside a shell's single quotes.
        let quoted = |text: &str| ascii_json(&text.into()).replace('\'', r"'\''");
        let mut change_in_case = |text: &str| {
            let changed = change(text);
            if changed != text {
                self.reproduce = self.reproduce.replace(&quoted(text), &quoted(&changed));
            }
            changed
        };
        self.files.edit(&mut change_in_case);
        self.command = change_in_case(&self.command);
        self.original = change(&self.original);
        for answer in [&mut self.new, &mut self.old] {
            if let Answer::Deny { cause, .. } | Answer::Failed { cause } = answer {
                *cause = change(cause);
            }
        }
        for evidence in &mut self.evidence {
            evidence.detail = change(&evidence.detail).into();
        }
    }
}

impl Quoting for Example {
    fn edit(&mut self, change: &mut dyn FnMut(&str) -> String) {
        self.command = change(&self.command);
        self.files.edit(change);
        self.old.edit(change);
        self.new.edit(change);
    }
}

impl Quoting for BTreeMap<String, String> {
    fn edit(&mut self, change: &mut dyn FnMut(&str) -> String) {
        let files = mem::take(self).into_iter();
        self.extend(files.map(|(path, text)| (change(&path), change(&text))));
    }
}

impl Quoting for Value {
    fn edit(&mut self, change: &mut dyn FnMut(&str) -> String) {
        match self {
            Self::String(text) => *text = change(text),
            Self::Array(values) => values.iter_mut().for_each(|it| it.edit(change)),
            Self::Object(fields) => fields.values_mut().for_each(|it| it.edit(change)),
            Self::Null | Self::Bool(_) | Self::Number(_) => {}
        }
    }
}
