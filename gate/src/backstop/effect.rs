//! Tells from a call's words what it may change, besides the repository that it works in.

use super::Call;
use crate::analysis::repositories::abbreviates;
use crate::text::Text;

/// What a call may change. Paths and names are as the call gives them.
#[derive(Debug, PartialEq, Eq)]
pub enum Effect {
    /// Only the repository that it works in.
    Local,
    /// Nothing that is there already.
    New,
    /// The repository in this folder or in the working folder, if there is one. Setting it up anew
    /// changes nothing, unless options say otherwise.
    Initializing {
        /// The folder that is named.
        folder: Option<String>,
        /// Whether it has no such option.
        is_plain: bool,
    },
    /// The user's own settings.
    Global,
    /// Those, and the repository that it works in.
    LocalAndGlobal,
    /// This file of settings.
    File(String),
    /// This remote, or the default one.
    Push(Option<String>),
    /// What this name stands for, which is no subcommand.
    Alias(String),
    /// Anything.
    Unknown,
}

impl Call {
    /// What it may change, if it does not [inspect](Self::inspects).
    #[must_use]
    pub fn effect(&self) -> Effect {
        let (parts, subcommand) = (self.parts(), self.subcommand());
        let effects = &self.pack.effects;
        let first = parts.operands().first().map(|it| it.as_str().to_owned());
        let mut words = self.words.iter().map(Text::as_str);
        if !self.has_known_options() || parts.gives(effects.far_reaching, subcommand) {
            Effect::Unknown
        } else if effects.creating.contains(subcommand) {
            let is_bare = self.options.iter().any(|it| effects.bare.contains(&it.0));
            Effect::Initializing {
                folder: first,
                is_plain: !is_bare && !parts.gives(effects.reinitializing, subcommand),
            }
        } else if effects.cloning.contains(subcommand) {
            Effect::New
        } else if effects.pushing.contains(subcommand) || effects.receiving.contains(subcommand) {
            Effect::Push(first)
        } else if parts.sends(subcommand) {
            Effect::Unknown
        } else if parts.is_global(subcommand) && effects.configuring.contains(subcommand) {
            Effect::Global
        } else if parts.is_global(subcommand) {
            Effect::LocalAndGlobal
        } else if let Some(file) = self.settings_file(&mut words) {
            Effect::File(file.to_owned())
        } else if self.words.is_empty() || self.pack.subcommands.contains(subcommand) {
            Effect::Local
        } else {
            Effect::Alias(subcommand.to_owned())
        }
    }

    /// Whether it may read or change the working files.
    #[must_use]
    pub fn uses_work_tree(&self) -> bool {
        !self.pack.effects.treeless.contains(self.subcommand())
    }

    /// The last file that a call which changes settings is given.
    fn settings_file<'w>(&self, words: &mut impl Iterator<Item = &'w str>) -> Option<&'w str> {
        let effects = &self.pack.effects;
        let mut file = None;
        while let Some(word) = words.next() {
            let attached = |option: &str| match option.len() {
                2 => word.strip_prefix(option),
                _ => abbreviates(word, option).then(|| word.split_once('=').map_or("", |it| it.1)),
            };
            match effects.settings_file.iter().find_map(attached) {
                Some("") => file = words.next(),
                attached => file = attached.or(file),
            }
        }
        file.filter(|_| effects.configuring.contains(self.subcommand()))
    }
}
