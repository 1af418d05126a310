//! What a policy says, and how one layer of it goes on top of another.

use std::fmt;

use serde::Deserialize;

use super::Preset;
use crate::rules::packs::{self, Pack};
use crate::rules::patterns::Pattern;
use crate::rules::shapes::OwnShape;
use crate::verdict::Ground;

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    /// That of the main pack.
    pub(crate) preset: Preset,
    /// Those of other programs. `guard` gives a program `never`.
    pub(super) presets: Vec<(String, Preset)>,
    /// The packs of the programs that `[presets]` and `[commands]` name.
    pub(super) packs: Vec<&'static Pack>,
    pub(super) commands: Commands,
    pub(crate) protect: Vec<String>,
    pub(super) wrappers: Vec<String>,
    pub(crate) asks: Vec<Ground>,
    pub(crate) scripts: Scripts,
    /// The real paths of files and folders that are not read.
    pub(crate) trusted: Vec<String>,
    pub(crate) message: Option<String>,
    pub(super) shapes: Vec<OwnShape>,
    pub(crate) is_backstop_off: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Commands {
    pub(super) allow: Vec<Pattern>,
    pub(super) ask: Vec<Pattern>,
    /// Those of `ask` that also open a call which would be denied. A project's do not.
    pub(super) opening_ask: Vec<Pattern>,
    pub(super) deny: Vec<Pattern>,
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
    /// The main pack's too.
    pub(super) presets: Vec<(String, Preset)>,
    pub(super) guard: Vec<String>,
    pub(super) packs: Vec<&'static Pack>,
    pub(super) commands: Commands,
    pub(super) protect: Vec<String>,
    pub(super) wrappers: Vec<String>,
    pub(super) asks: Option<Vec<Ground>>,
    pub(super) scripts: Option<Scripts>,
    pub(super) trusted: Vec<String>,
    pub(super) message: Option<String>,
    pub(super) shapes: Vec<OwnShape>,
    pub(super) backstop: Option<bool>,
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

impl Settings {
    pub(super) fn preset_of(&self, program: &str) -> Preset {
        if program == packs::MAIN.name {
            return self.preset;
        }
        let given = self.presets.iter().find(|it| it.0 == program);
        given.map_or(Preset::Any, |it| it.1)
    }

    fn set_preset(&mut self, program: &str, preset: Preset) {
        if program == packs::MAIN.name {
            self.preset = preset;
        } else if let Some(given) = self.presets.iter_mut().find(|it| it.0 == program) {
            given.1 = preset;
        } else {
            self.presets.push((program.to_owned(), preset));
        }
    }

    /// Takes the lists that can only make the rule stricter.
    fn add_lists(&mut self, packs: Vec<&'static Pack>, commands: &Commands, protect: Vec<String>) {
        add_new(&mut self.packs, packs);
        add_new(&mut self.commands.deny, commands.deny.iter().cloned());
        add_new(&mut self.commands.ask, commands.ask.iter().cloned());
        add_new(&mut self.protect, protect);
    }

    /// Takes all that the user's own layer says.
    pub(super) fn apply(&mut self, layer: Layer) {
        self.scripts = layer.scripts.unwrap_or(self.scripts);
        self.message = layer.message.or(self.message.take());
        self.is_backstop_off = layer.backstop.map_or(self.is_backstop_off, |it| !it);
        if let Some(asks) = layer.asks {
            self.asks = asks;
        }
        for name in layer.guard {
            if self.preset_of(&name) == Preset::Any {
                self.set_preset(&name, Preset::Never);
            }
        }
        for (name, preset) in layer.presets {
            self.set_preset(&name, preset);
        }
        self.add_lists(layer.packs, &layer.commands, layer.protect);
        add_new(&mut self.commands.allow, layer.commands.allow);
        add_new(&mut self.commands.opening_ask, layer.commands.ask);
        add_new(&mut self.wrappers, layer.wrappers);
        self.trusted.extend(layer.trusted);
        self.shapes.extend(layer.shapes);
    }

    /// Takes only what makes the rule stricter. Returns the keys of the values that it ignored.
    pub(super) fn tighten(&mut self, mut layer: Layer) -> Vec<&'static str> {
        let is_open = |name: &str| self.preset_of(name) == Preset::Any;
        let guarded = layer
            .guard
            .iter()
            .filter(|it| is_open(it) && layer.presets.iter().all(|set| set.0 != **it));
        let guarded: Vec<_> = guarded.map(|it| (it.clone(), Preset::Never)).collect();
        layer.presets.extend(guarded);
        // What it permits of a program that only it guards was permitted before.
        let is_other_name = |name: &str| {
            let mut known = self.packs.iter().copied().chain(packs::PACKS);
            known.any(|it| it.name != name && it.covers(name))
        };
        let is_own = |name: &str| {
            is_open(name)
                && !is_other_name(name)
                && layer
                    .presets
                    .iter()
                    .any(|it| it.0 == name && it.1 != Preset::Any)
        };
        let (shapes, other_shapes): (Vec<_>, Vec<_>) = layer
            .shapes
            .into_iter()
            .partition(|it| is_own(it.program()));
        let (allow, other_allow): (Vec<_>, Vec<_>) = layer
            .commands
            .allow
            .drain(..)
            .partition(|it| is_own(&it.program));
        let ask: Vec<_> = layer
            .commands
            .ask
            .iter()
            .filter(|it| is_own(&it.program))
            .cloned()
            .collect();

        let mut asks = layer.asks.iter().flatten();
        let looser = [
            (
                "preset",
                layer.presets.iter().any(|it| it.1 > self.preset_of(&it.0)),
            ),
            ("ask", asks.any(|ground| !self.asks.contains(ground))),
            ("scripts", layer.scripts.is_some_and(|it| it < self.scripts)),
            ("trusted", !layer.trusted.is_empty()),
            // It would put a stranger's words in the user's mouth.
            ("message", layer.message.is_some()),
            ("shape", !other_shapes.is_empty()),
            ("allow", !other_allow.is_empty()),
            ("wrappers", !layer.wrappers.is_empty()),
            (
                "backstop",
                layer.backstop == Some(false) && !self.is_backstop_off,
            ),
        ];

        for (name, preset) in &layer.presets {
            if *preset < self.preset_of(name) {
                self.restrict(name, *preset);
            }
        }
        self.add_lists(layer.packs, &layer.commands, layer.protect);
        // Only the user can say that a program runs none of its arguments.
        let doubted = |shape| OwnShape {
            vouches: false,
            ..shape
        };
        self.shapes.extend(shapes.into_iter().map(doubted));
        self.commands.allow.extend(allow);
        self.commands.opening_ask.extend(ask);
        if let Some(asks) = layer.asks {
            self.asks.retain(|ground| asks.contains(ground));
        }
        self.scripts = self.scripts.max(layer.scripts.unwrap_or_default());
        self.is_backstop_off &= layer.backstop != Some(true);
        let ignored = looser.into_iter().filter(|(_, is_looser)| *is_looser);
        ignored.map(|(key, _)| key).collect()
    }

    /// Sets a stricter preset, and drops what went with the looser one.
    fn restrict(&mut self, program: &str, preset: Preset) {
        self.set_preset(program, preset);
        self.shapes.retain(|it| it.program() != program);
        self.commands.allow.retain(|it| it.program != program);
        self.commands.opening_ask.retain(|it| it.program != program);
        self.message.take_if(|_| program == packs::MAIN.name);
    }

    /// Keeps only what `other` allows as well.
    pub(super) fn intersect(&mut self, other: Self) {
        // A side that leaves a program open allows whatever the other side opens of it.
        let is_open = |side: &Self, it: &Pattern| side.preset_of(&it.program) == Preset::Any;
        let common = |list: fn(&Commands) -> &[Pattern]| {
            let (own, others) = (list(&self.commands), list(&other.commands));
            let kept = own
                .iter()
                .filter(|it| others.contains(it) || is_open(&other, it));
            let added = others
                .iter()
                .filter(|it| !own.contains(it) && is_open(self, it));
            kept.chain(added).cloned().collect()
        };
        (self.commands.allow, self.commands.opening_ask) =
            (common(|it| &it.allow), common(|it| &it.opening_ask));
        self.preset = self.preset.min(other.preset);
        self.scripts = self.scripts.max(other.scripts);
        self.is_backstop_off &= other.is_backstop_off;
        self.asks.retain(|ground| other.asks.contains(ground));
        self.trusted.retain(|path| other.trusted.contains(path));
        self.shapes.retain(|shape| other.shapes.contains(shape));
        self.wrappers.retain(|name| other.wrappers.contains(name));
        self.message = other.message.filter(|_| self.preset == other.preset);
        for (name, preset) in other.presets {
            self.set_preset(&name, preset.min(self.preset_of(&name)));
        }
        self.add_lists(other.packs, &other.commands, other.protect);
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "preset: {}", self.preset.name())?;
        let strict = (self.scripts == Scripts::Strict).then(|| "strict".to_owned());
        let off = self.is_backstop_off.then(|| "false".to_owned());
        let (guard, presets): (Vec<_>, Vec<_>) =
            self.presets.iter().partition(|it| it.1 == Preset::Never);
        let written = |patterns: &[Pattern]| {
            let mut written: Vec<String> = patterns.iter().map(|it| it.written.clone()).collect();
            written.dedup();
            written
        };
        let lists = [
            ("guard", guard.iter().map(|it| it.0.clone()).collect()),
            (
                "presets",
                presets
                    .iter()
                    .map(|it| format!("{} {}", it.0, it.1.name()))
                    .collect(),
            ),
            ("protect", self.protect.clone()),
            ("commands to allow", written(&self.commands.allow)),
            ("commands to ask about", written(&self.commands.ask)),
            ("commands to deny", written(&self.commands.deny)),
            ("wrappers", self.wrappers.clone()),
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
