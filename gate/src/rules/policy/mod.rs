//! The rule that the gate enforces.

mod errors;
mod file;
mod load;
mod settings;

use std::fmt;
use std::sync::OnceLock;

use serde::Deserialize;

use crate::path::Path;
use crate::programs::Table;
use crate::rules::guard::{Guard, Guarded};
use crate::rules::packs;
use crate::rules::patterns::{self, Listing, Pattern};
use crate::rules::shapes::{self, OwnShape, Permit, Shape, ShapeEntry, Source};
pub use errors::PolicyError;
pub(crate) use errors::{Fault, from_versioned_toml, require};
pub(crate) use file::bare_name;
use settings::{Scripts, Settings};

/// A rule, with the tables that the gate needs to apply it.
#[derive(Clone, Debug)]
pub struct Policy {
    pub(crate) shapes: Vec<&'static Shape>,
    /// The shapes that `allow` and then `ask` open.
    opened: Vec<OwnShape>,
    pub(crate) programs: Table,
    pub(crate) guard: Guard,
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
    /// Every call passes that no list names.
    Any,
}

impl Preset {
    /// Those that are lists of shapes.
    pub(crate) const ALL: [Self; 3] = [Self::Never, Self::ReadOnly, Self::Everyday];

    fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .chain([Self::Any])
            .find(|preset| preset.name() == name)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Never => "never",
            Self::ReadOnly => "read-only",
            Self::Everyday => "everyday",
            Self::Any => "any",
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

    /// `never`, with this preset for another pack.
    #[cfg(any(test, feature = "lab"))]
    pub(crate) fn of_pack(pack: &'static packs::Pack, preset: Preset) -> Self {
        Self::new(Settings {
            presets: vec![(pack.name.to_owned(), preset)],
            packs: vec![pack],
            ..Settings::default()
        })
    }

    fn new(settings: Settings) -> Self {
        let guard = guard(&settings);
        let mut shapes: Vec<&Shape> = shapes::MENTIONS.iter().collect();
        for program in guard.programs().filter(|it| it.needs_shape()) {
            let presets = program
                .pack
                .presets
                .iter()
                .take(program.preset as usize + 1);
            shapes.extend(presets.flat_map(|it| it.shapes));
        }
        let (mut opened, commands) = (Vec::new(), &settings.commands);
        for (list, source) in [
            (&commands.allow, Source::Allow),
            (&commands.opening_ask, Source::Ask),
        ] {
            for pattern in list.iter().filter(|it| it.check_opening().is_ok()) {
                if let Some(program) = guard.find(&pattern.program).filter(|it| it.needs_shape()) {
                    patterns::open(&mut opened, program.pack, pattern, source);
                }
            }
        }
        Self {
            shapes,
            opened,
            programs: Table::with_wrappers(settings.wrappers.clone()),
            guard,
            settings,
            own_paths: Vec::new(),
            origins: Vec::new(),
        }
    }

    /// The shapes in which a command may mention or call a guarded program.
    pub fn shapes(&self) -> impl Iterator<Item = ShapeEntry<'_>> {
        let entry = |shape: &&Shape| {
            let program = shape.usage().and_then(|it| self.guard.find(it.program()));
            ShapeEntry {
                is_built_in: program.is_none_or(|it| !it.pack.is_own),
                ..shape.entry()
            }
        };
        let own = self.settings.shapes.iter().chain(&self.opened);
        self.shapes
            .iter()
            .map(entry)
            .chain(own.map(OwnShape::entry))
    }

    /// What an agent should be told about the rule when it is blocked: the user's own message, or
    /// else a sentence or two whose wording may change.
    #[must_use]
    pub fn message(&self) -> String {
        if let Some(message) = &self.settings.message {
            return message.clone();
        }
        let (mut sentences, mut others) = (Vec::new(), Vec::new());
        for program in self.guard.programs() {
            let preset = program.pack.presets.get(program.preset as usize);
            let rule = preset.map(|it| it.rule).filter(|it| !it.is_empty());
            let has_lists =
                program.has_lists() || self.opened.iter().any(|it| it.program() == program.name);
            sentences.extend(rule.map(|it| {
                if has_lists {
                    format!("{it} Their policy lists exceptions.")
                } else {
                    it.to_owned()
                }
            }));
            if rule.is_none() && (program.needs_shape() || has_lists) {
                others.push(program.name.as_str());
            }
        }
        let also = if sentences.is_empty() { "" } else { "also " };
        sentences.extend(
            (!others.is_empty())
                .then(|| format!("The user {also}restricts {}.", others.join(", "))),
        );
        sentences.join(" ")
    }

    /// The names of the programs that it guards or lists calls of, git first.
    pub fn programs(&self) -> impl Iterator<Item = &str> {
        self.guard.programs().map(|it| it.name.as_str())
    }

    /// The ways to call a program that the policy has. Those that it asks about come last.
    pub(crate) fn permits(&self) -> impl Iterator<Item = Permit<'_>> {
        let built_in = self.shapes.iter().filter_map(|shape| shape.permit());
        let own = self.settings.shapes.iter().chain(&self.opened);
        built_in.chain(own.map(OwnShape::permit))
    }

    /// Those of the user's `[[shape]]` tables.
    pub(crate) fn own_permits(&self) -> impl Iterator<Item = Permit<'_>> {
        self.settings.shapes.iter().map(OwnShape::permit)
    }

    /// Whether the main program may run at all, so that its settings matter.
    pub(crate) fn lets_run(&self) -> bool {
        self.settings.preset > Preset::Never
            || self
                .opened
                .iter()
                .any(|it| it.program() == packs::MAIN.name)
    }

    /// Whether it may run hooks, and the user cares what they do.
    pub(crate) fn minds_hooks(&self) -> bool {
        match self.settings.preset {
            Preset::Everyday => true,
            Preset::Any => self
                .guard
                .programs()
                .any(|it| it.is_main() && it.has_lists()),
            _ => self
                .opened
                .iter()
                .any(|it| it.program() == packs::MAIN.name && !it.inspects),
        }
    }

    /// Whether files on disk are held to the full rule.
    pub(crate) fn is_strict(&self) -> bool {
        self.settings.scripts == Scripts::Strict
    }
}

/// The programs that the settings speak of.
fn guard(settings: &Settings) -> Guard {
    let commands = &settings.commands;
    let guarded = settings
        .presets
        .iter()
        .filter(|it| it.1 != Preset::Any)
        .map(|it| &it.0);
    let listed = commands
        .deny
        .iter()
        .chain(&commands.ask)
        .map(|it| &it.program);
    let mut programs: Vec<Guarded> = Vec::new();
    for name in [packs::MAIN.name]
        .into_iter()
        .chain(guarded.chain(listed).map(String::as_str))
    {
        if programs.iter().any(|it| it.name == name) {
            continue;
        }
        let mut packs = [packs::MAIN]
            .into_iter()
            .chain(settings.packs.iter().copied());
        let pack = packs.find(|it| it.name == name).unwrap_or(&packs::NONE);
        let mut listed = Vec::new();
        for (list, listing) in [
            (&commands.deny, Listing::Deny),
            (&commands.ask, Listing::Ask),
        ] {
            let own = list.iter().filter(|it| it.program == name);
            listed.extend(own.map(|it| (it.clone(), listing)));
        }
        for subcommand in pack.effects.pushing.iter() {
            let pushes = settings.protect.iter();
            listed.extend(pushes.map(|it| (Pattern::of_push(subcommand, it), Listing::Protect)));
        }
        listed.sort_by_key(|it| it.1);
        programs.push(Guarded {
            name: name.to_owned(),
            pack,
            preset: settings.preset_of(name),
            listed,
            forms: OnceLock::new(),
        });
    }
    Guard(programs)
}

/// The settings in force and where they came from, in lines for a person. They quote the files.
impl fmt::Display for Policy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.settings)?;
        let mut origins = self.origins.iter();
        origins.try_for_each(|origin| writeln!(formatter, "{origin}"))
    }
}
