//! What a policy says, and how one layer of it goes on top of another.

use std::fmt;

use serde::Deserialize;

use super::Preset;
use crate::rules::packs;
use crate::rules::shapes::schema::{Example, WrittenShell};
use crate::rules::shapes::{Operands, ShapeEntry, Usage};
use crate::verdict::{Ground, Request, Shell};

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub(crate) preset: Preset,
    /// The guarded programs besides those of the packs.
    pub(crate) guard: Vec<String>,
    pub(crate) asks: Vec<Ground>,
    pub(crate) scripts: Scripts,
    /// The real paths of files and folders that are not read.
    pub(crate) trusted: Vec<String>,
    pub(crate) message: Option<String>,
    pub(crate) shapes: Vec<OwnShape>,
    pub(crate) is_backstop_off: bool,
}

/// How files on disk are judged, from the loosest to the strictest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scripts {
    #[default]
    Default,
    Strict,
}

/// What one file or section says. What it leaves out stays as it was.
#[derive(Clone, Debug, Default)]
pub(super) struct Layer {
    pub(super) preset: Option<Preset>,
    pub(super) guard: Vec<String>,
    pub(super) asks: Option<Vec<Ground>>,
    pub(super) scripts: Option<Scripts>,
    pub(super) trusted: Vec<String>,
    pub(super) message: Option<String>,
    pub(super) shapes: Vec<OwnShape>,
    pub(super) backstop: Option<bool>,
}

/// A shape that the user wrote.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OwnShape {
    pub(crate) id: String,
    pub(super) reason: String,
    pub(super) command: String,
    pub(super) options: String,
    pub(super) requires: String,
    pub(super) operands: Operands,
    pub(super) inspects: bool,
    pub(super) shell: WrittenShell,
    pub(super) examples: Vec<Example>,
    pub(super) near_misses: Vec<Example>,
}

impl OwnShape {
    pub(super) fn usage(&self) -> Usage<'_> {
        Usage {
            command: &self.command,
            options: &self.options,
            requires: &self.requires,
            operands: self.operands,
            changes: !self.inspects,
        }
    }

    pub(super) fn entry<'a>(&'a self) -> ShapeEntry<'a> {
        let request = |example: &'a Example| match example.command(self.shell) {
            (WrittenShell::Bash, command) => Request::new(Shell::Bash, command),
            (WrittenShell::Powershell, command) => Request::new(Shell::PowerShell, command),
        };
        ShapeEntry {
            id: &self.id,
            reason: &self.reason,
            call: Some((&self.command, &self.options)),
            is_built_in: false,
            examples: self.examples.iter().map(request).collect(),
            near_misses: self.near_misses.iter().map(request).collect(),
        }
    }
}

impl Settings {
    /// Takes all that the user's own layer says.
    pub(super) fn apply(&mut self, layer: Layer) {
        self.preset = layer.preset.unwrap_or(self.preset);
        self.scripts = layer.scripts.unwrap_or(self.scripts);
        self.message = layer.message.or(self.message.take());
        self.is_backstop_off = layer.backstop.map_or(self.is_backstop_off, |it| !it);
        if let Some(asks) = layer.asks {
            self.asks = asks;
        }
        for name in layer.guard {
            self.add_guard(name);
        }
        self.trusted.extend(layer.trusted);
        self.shapes.extend(layer.shapes);
    }

    /// Takes only what makes the rule stricter. Returns the keys of the values that it ignored.
    pub(super) fn tighten(&mut self, layer: Layer) -> Vec<&'static str> {
        let mut asks = layer.asks.iter().flatten();
        let looser = [
            ("preset", layer.preset > Some(self.preset)),
            ("ask", asks.any(|ground| !self.asks.contains(ground))),
            ("scripts", layer.scripts.is_some_and(|it| it < self.scripts)),
            ("trusted", !layer.trusted.is_empty()),
            // It would put a stranger's words in the user's mouth.
            ("message", layer.message.is_some()),
            ("shape", !layer.shapes.is_empty()),
            (
                "backstop",
                layer.backstop == Some(false) && !self.is_backstop_off,
            ),
        ];

        if let Some(preset) = layer.preset.filter(|it| *it < self.preset) {
            self.preset = preset;
            self.shapes
                .retain(|it| packs::named(it.usage().program()).is_none());
            // It describes the looser rule.
            self.message = None;
        }
        for name in layer.guard {
            // A shape that vouched for the program's arguments would now permit its calls.
            if self.add_guard(name.clone()) {
                self.shapes.retain(|it| it.usage().program() != name);
            }
        }
        if let Some(asks) = layer.asks {
            self.asks.retain(|ground| asks.contains(ground));
        }
        self.scripts = self.scripts.max(layer.scripts.unwrap_or_default());
        self.is_backstop_off &= layer.backstop != Some(true);
        let ignored = looser.into_iter().filter(|(_, is_looser)| *is_looser);
        ignored.map(|(key, _)| key).collect()
    }

    /// Keeps only what `other` allows as well.
    pub(super) fn intersect(&mut self, other: Self) {
        self.preset = self.preset.min(other.preset);
        self.scripts = self.scripts.max(other.scripts);
        self.is_backstop_off &= other.is_backstop_off;
        self.asks.retain(|ground| other.asks.contains(ground));
        self.trusted.retain(|path| other.trusted.contains(path));
        self.shapes.retain(|shape| other.shapes.contains(shape));
        self.message = other.message.filter(|_| self.preset == other.preset);
        for name in other.guard {
            self.add_guard(name);
        }
    }

    /// Returns whether the name is new.
    fn add_guard(&mut self, name: String) -> bool {
        let is_new = packs::named(&name).is_none() && !self.guard.contains(&name);
        self.guard.extend(is_new.then_some(name));
        is_new
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "preset: {}", self.preset.name())?;
        let strict = (self.scripts == Scripts::Strict).then(|| "strict".to_owned());
        let off = self.is_backstop_off.then(|| "false".to_owned());
        let lists = [
            ("guard", self.guard.clone()),
            ("ask", self.asks.iter().map(Ground::to_string).collect()),
            ("scripts", Vec::from_iter(strict)),
            ("trusted", self.trusted.clone()),
            (
                "shapes",
                self.shapes.iter().map(|it| it.id.clone()).collect(),
            ),
            ("backstop", Vec::from_iter(off)),
            ("message", Vec::from_iter(self.message.clone())),
        ];
        let mut given = lists.into_iter().filter(|(_, values)| !values.is_empty());
        given.try_for_each(|(key, values)| writeln!(formatter, "{key}: {}", values.join(", ")))
    }
}
