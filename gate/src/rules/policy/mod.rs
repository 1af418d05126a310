//! The rule that the gate enforces.

mod file;
mod load;
mod settings;

use std::fmt;

use serde::Deserialize;

use crate::path::Path;
use crate::programs::Table;
use crate::rules::guard::Guard;
use crate::rules::hosts::{self, Host};
use crate::rules::packs::{PACKS, Pack};
use crate::rules::shapes::{self, Shape, ShapeEntry, Usage};
pub use file::PolicyError;
use settings::{Scripts, Settings};

/// The agent for which a policy is made. Programs that were written against the first release rely on it.
const HOST: &Host = &hosts::CLAUDE_CODE;

/// A rule, with the tables that the gate needs to apply it.
#[derive(Clone, Debug)]
pub struct Policy {
    pub(crate) shapes: Vec<&'static Shape>,
    pub(crate) programs: Table,
    pub(crate) guard: Guard,
    pub(crate) host: &'static Host,
    pub(crate) settings: Settings,
    /// Where the user's own policy is or would be, and its folder if that holds nothing else.
    pub(crate) own_paths: Vec<Path>,
    /// Where it came from, and what was ignored there, in lines for a person.
    origins: Vec<String>,
}

/// From the strictest to the loosest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Preset {
    #[default]
    Never,
    ReadOnly,
    Everyday,
}

impl Preset {
    pub(crate) const ALL: [Self; 3] = [Self::Never, Self::ReadOnly, Self::Everyday];

    fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|preset| preset.name() == name)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Never => "never",
            Self::ReadOnly => "read-only",
            Self::Everyday => "everyday",
        }
    }
}

impl From<Preset> for Policy {
    fn from(preset: Preset) -> Self {
        Self::new(Settings {
            preset,
            ..Settings::default()
        })
    }
}

impl Policy {
    /// The preset `never`: no git at all.
    #[must_use]
    pub fn never() -> Self {
        Preset::Never.into()
    }

    fn new(settings: Settings) -> Self {
        let presets = Preset::ALL.into_iter().filter(|it| *it <= settings.preset);
        Self {
            shapes: presets.flat_map(shapes::added_by).collect(),
            programs: Table::default(),
            guard: Guard::new(settings.guard.clone()),
            host: HOST,
            settings,
            own_paths: Vec::new(),
            origins: Vec::new(),
        }
    }

    /// The shapes in which a command may mention or call a guarded program.
    pub fn shapes(&self) -> impl Iterator<Item = ShapeEntry<'_>> {
        let own = self.settings.shapes.iter().map(settings::OwnShape::entry);
        self.shapes.iter().map(|shape| shape.entry()).chain(own)
    }

    /// What an agent should be told about the rule when it is blocked: the user's own message, or
    /// else a sentence or two whose wording may change.
    #[must_use]
    pub fn message(&self) -> String {
        if let Some(message) = &self.settings.message {
            return message.clone();
        }
        let rule = |pack: &Pack| {
            let mut presets = pack.presets.iter().take(self.settings.preset as usize + 1);
            presets.next_back().map(|it| it.rule)
        };
        let rules = PACKS.iter().filter_map(rule).collect::<Vec<_>>().join(" ");
        match self.settings.guard.join(", ") {
            others if others.is_empty() => rules,
            others => format!("{rules} The user also restricts {others}."),
        }
    }

    /// The names of the guarded programs, the built-in ones first.
    pub fn programs(&self) -> impl Iterator<Item = &str> {
        self.guard.names()
    }

    /// The ways to call a program that the policy permits, each with the id of its shape.
    pub(crate) fn usages(&self) -> impl Iterator<Item = (&str, Usage<'_>)> {
        let built_in = self
            .shapes
            .iter()
            .filter_map(|shape| Some((shape.id, shape.usage()?)));
        built_in.chain(self.own_usages())
    }

    pub(crate) fn own_usages(&self) -> impl Iterator<Item = (&str, Usage<'_>)> {
        let shapes = self.settings.shapes.iter();
        shapes.map(|shape| (shape.id.as_str(), shape.usage()))
    }

    /// Whether files on disk are held to the full rule.
    pub(crate) fn is_strict(&self) -> bool {
        self.settings.scripts == Scripts::Strict
    }
}

/// The settings in force and where they came from, in lines for a person. They quote the files.
impl fmt::Display for Policy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.settings)?;
        let mut origins = self.origins.iter();
        origins.try_for_each(|origin| writeln!(formatter, "{origin}"))
    }
}
