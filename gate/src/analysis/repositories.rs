//! Tells whether a file's call of a guarded program is evidence of a change to the project's repository, to a
//! remote or to the user's configuration. Tests and builds make many calls that are none.

use std::convert::Infallible;

use super::facts::Facts;
use super::paths::{Paths, is_blank, is_temporary};
use super::variables::Variables;
use crate::names::Names;
use crate::options::{self, Given, Takes};
use crate::path::Path;
use crate::rules::packs::{Pack, may_have_key};
use crate::rules::policy::Preset;
use crate::rules::shapes::{self, Shape};
use crate::text::{Hole, Text};

/// What a file sets up for itself.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Repository {
    /// A new one in this folder.
    Made(Path),
    /// A remote that lies on this machine, and is not the project's.
    LocalRemote,
    OtherRemote,
}

/// A call with the program's own options taken off.
pub(crate) struct Call<'w> {
    pack: &'static Pack,
    /// The folders that it is told to work in, in order.
    pub(super) folders: Vec<Text>,
    /// The paths that other options name.
    pub(super) paths: Vec<Text>,
    pub(super) settings: Vec<Text>,
    /// The subcommand with its arguments.
    pub(super) words: &'w [Text],
}

impl<'w> Call<'w> {
    pub(crate) fn new(pack: &'static Pack, mut words: &'w [Text]) -> Self {
        let mut call = Self {
            pack,
            folders: Vec::new(),
            paths: Vec::new(),
            settings: Vec::new(),
            words,
        };
        // A computed word before a subcommand is an option.
        let is_option = |word: &Text, rest: &[Text]| {
            word.as_str().starts_with('-')
                || (word.is_blank() && rest.iter().any(|it| pack.subcommands.contains(it.as_str())))
        };
        while let Some((word, rest)) = words
            .split_first()
            .filter(|(word, rest)| is_option(word, rest))
        {
            words = rest;
            options::read_any(word, &mut words, pack.options.valued, |it| call.add(it));
        }
        Self { words, ..call }
    }

    fn add(&mut self, option: Given<'_, '_>) {
        let known = &self.pack.options;
        match option.name {
            name if Some(name) == known.folder => self.folders.extend(option.value()),
            name if Some(name) == known.setting => self.settings.extend(option.value()),
            name if known.locating.contains(name) => self.paths.extend(option.value()),
            _ => {}
        }
    }

    /// Hands over each option after the subcommand, and returns the operands.
    fn sort(&self, mut take: impl FnMut(Given<'_, '_>)) -> Vec<Text> {
        let effects = &self.pack.effects;
        let subcommand = self.words.first().map_or("", Text::as_str);
        let takes = |name: &str| {
            let mut valued = [
                effects.valued_options,
                effects.running,
                effects.branching,
                effects.messages,
            ]
            .into_iter()
            .flat_map(Names::iter);
            let is_valued = valued.any(|it| {
                it == name
                    || it
                        .strip_prefix(subcommand)
                        .and_then(|it| it.strip_prefix(':'))
                        .is_some_and(|it| abbreviates(name, it))
            });
            is_valued.then_some(Takes::Value)
        };
        let (mut operands, mut rest) = (Vec::new(), self.words.get(1..).unwrap_or_default());
        while let Some(word) = rest.split_off_first() {
            if word.as_str() == "--" {
                operands.extend_from_slice(std::mem::take(&mut rest));
            } else if word.as_str().starts_with('-') && word.len() > 1 {
                let Ok(()) = options::read::<Infallible>(word, &mut rest, takes, |it| {
                    take(it);
                    Ok(())
                });
            } else {
                operands.push(word.clone());
            }
        }
        operands
    }

    pub(crate) fn operands(&self) -> Vec<Text> {
        self.sort(|_| {})
    }

    /// The values of the options that a list of effects has for it.
    pub(super) fn values(&self, effects: Names) -> Vec<Text> {
        let subcommand = self.words.first().map_or("", Text::as_str);
        let mut values = Vec::new();
        self.sort(|option| {
            if effects
                .words_for(subcommand)
                .any(|it| abbreviates(option.name, it))
            {
                values.extend(option.value());
            }
        });
        values
    }

    /// Each option after the subcommand with its value, but for those in a list of effects.
    pub(super) fn options_but(&self, effects: Names) -> Vec<(String, Option<Text>)> {
        let subcommand = self.words.first().map_or("", Text::as_str);
        let mut options = Vec::new();
        self.sort(|option| {
            if !effects.words_for(subcommand).any(|it| it == option.name) {
                options.push((option.name.to_owned(), option.value()));
            }
        });
        options
    }

    /// The shell text that it is given to run.
    pub(super) fn scripts(&self) -> Vec<Text> {
        let running = self.pack.effects.running;
        let subcommand = self.words.first().map_or("", Text::as_str);
        let is_verb = |word: &Text| {
            running
                .words_for(subcommand)
                .any(|it| it == word.as_str() && !it.starts_with('-'))
        };
        let rest = self.words.iter().skip_while(|it| !is_verb(it)).skip(1);
        let command = Text::join(rest.skip_while(|it| it.as_str().starts_with('-')), " ");
        let mut scripts = self.values(running);
        scripts.extend((!command.is_empty()).then_some(command));
        scripts
    }

    /// Whether it has one of the entries for its subcommand, or that subcommand is itself listed.
    pub(crate) fn gives(&self, entries: Names, subcommand: &str) -> bool {
        let is_given = |option: &str| {
            let letter = option.strip_prefix('-').filter(|it| it.len() == 1);
            self.words.iter().skip(1).map(Text::as_str).any(|word| {
                let letters = word.strip_prefix('-').filter(|it| !it.starts_with('-'));
                abbreviates(word, option)
                    || letter.zip(letters).is_some_and(|it| it.1.contains(it.0))
            })
        };
        let for_all = entries.iter().filter(|it| it.starts_with('-'));
        entries.contains(subcommand) || for_all.chain(entries.words_for(subcommand)).any(is_given)
    }

    pub(crate) fn sends(&self, subcommand: &str) -> bool {
        self.gives(self.pack.effects.sending, subcommand)
    }

    pub(crate) fn is_global(&self, subcommand: &str) -> bool {
        let effects = &self.pack.effects;
        self.gives(effects.global, subcommand) && !self.gives(effects.local, subcommand)
    }

    pub(crate) fn sets_aside(&self, subcommand: &str) -> bool {
        self.gives(self.pack.effects.setting_aside, subcommand)
    }

    /// Whether it inspects, or is plumbing that leaves the work and the history as they are.
    pub(crate) fn looks(&self, subcommand: &str) -> bool {
        let effects = &self.pack.effects;
        let operands = self.operands();
        let next = [self.words.get(1), operands.first()];
        let rest = self.words.get(1..).unwrap_or_default();
        let is_next = |word| match self.pack.implied_verb(subcommand, rest) {
            Some(verb) => verb == word,
            None => next.iter().flatten().any(|it| it.as_str() == word),
        };
        let is_plumbing = effects.plumbing.contains(subcommand)
            || effects.plumbing.words_for(subcommand).any(is_next);
        let looks =
            (is_plumbing && !self.gives(effects.writing, subcommand)) || self.inspects(subcommand);
        looks && !self.gives(effects.starting, subcommand)
    }

    /// Whether a list of effects has it, by the subcommand that it spells.
    pub(super) fn is(&self, effects: Names) -> bool {
        let subcommand = self.words.first();
        subcommand.is_some_and(|it| self.gives(effects, it.as_str()))
    }

    /// Whether it may give one of these keys a value that lasts.
    pub(super) fn may_set(&self, keys: Names) -> bool {
        let subcommand = self.words.first().map_or("", Text::as_str);
        let operands = self.operands();
        let before_value = operands.split_last().map(|it| it.1).unwrap_or_default();
        self.is(self.pack.effects.configuring)
            && !self.inspects(subcommand)
            && before_value.iter().any(|it| may_have_key(keys, it))
    }

    /// The folder that a clone gets unless it is told another.
    fn clone_of(&self, source: &Text) -> Text {
        let ending = self.pack.paths.repository.unwrap_or_default();
        let path = source
            .as_str()
            .trim_end_matches('/')
            .trim_end_matches(ending);
        let name = path.trim_end_matches('/').rsplit(['/', ':']).next();
        Text::new(name.unwrap_or_default(), source.origin(0))
    }

    /// The paths that it takes away or fills.
    pub(super) fn moved_paths(&self) -> Vec<Text> {
        let effects = &self.pack.effects;
        let (mut paths, mut rest) = (Vec::new(), self.words.get(1..).unwrap_or_default());
        while let Some(word) = rest.split_off_first().filter(|_| self.is(effects.moving)) {
            if word.as_str().starts_with('-') {
                options::read_any(word, &mut rest, effects.message_options, |_| {});
            } else if !self.words.first().is_some_and(|first| {
                effects
                    .verbs
                    .words_for(first.as_str())
                    .any(|it| it == word.as_str())
            }) {
                paths.push(word.clone());
            }
        }
        if let [source] = self.operands().as_slice()
            && self.is(effects.cloning)
        {
            paths.push(self.clone_of(source));
        }
        paths
    }

    /// Whether it only looks. A computed word is taken for a name, and not for an option.
    pub(super) fn inspects(&self, subcommand: &str) -> bool {
        let words: Vec<Text> = self.words.iter().map(|it| it.filled("x.x")).collect();
        let effects = &self.pack.effects;
        let writes = self.gives(effects.writing, subcommand);
        let is_given = |option: &str| self.words.iter().any(|it| it.as_str() == option);
        let refreshes =
            effects.refreshing.words_for(subcommand).any(is_given) && self.operands().is_empty();
        let usages = shapes::added_by(Preset::ReadOnly).filter_map(Shape::usage);
        let mut usages = usages.filter(|it| it.command.contains(subcommand));
        let fits = usages.any(|usage| {
            usage.rest(self.pack.name, &words).is_some_and(|rest| {
                (usage.always_inspects() && !writes) || usage.fit(rest, &mut |_| None).is_ok()
            })
        });
        fits || refreshes || effects.exporting.contains(subcommand)
    }
}

/// Whether a word gives an option. A long one may be cut short, and may have a value.
pub(crate) fn abbreviates(word: &str, option: &str) -> bool {
    let name = word.split('=').next().unwrap_or_default();
    word == option || (name.len() > 2 && name.starts_with("--") && option.starts_with(name))
}

/// Whether a call only inspects, whatever its unknown words are.
pub(super) fn only_inspects(pack: &'static Pack, arguments: &[Text]) -> bool {
    let call = Call::new(pack, arguments);
    let is_told = |subcommand: &Text| subcommand.is_known() && call.inspects(subcommand.as_str());
    let is_open = |subcommand: &Text| {
        pack.effects
            .listing_or_changing
            .contains(subcommand.as_str())
    };
    call.settings.is_empty()
        && call
            .words
            .first()
            .is_some_and(|it| is_told(it) && !is_open(it))
}

/// Whether a remote's address names another machine.
fn is_address(word: &Text) -> bool {
    let first = word.as_str().split('/').next().unwrap_or_default();
    // One letter before the colon is a drive.
    first.find(':').is_some_and(|at| at > 1) && first != "file:"
}

pub(super) fn is_made(known: &mut Facts<(), Repository>, place: &Path) -> bool {
    let holds = |it: &Repository| matches!(it, Repository::Made(top) if place.is_inside(top));
    known.read(&()).iter().any(holds)
}

/// What the place of a call's effects depends on.
pub(super) struct Surroundings<'i> {
    pub(super) paths: &'i Paths<'i>,
    pub(super) variables: &'i mut Variables,
    pub(super) repositories: &'i mut Facts<(), Repository>,
    /// Whether a shell makes the call, and not a program in another language.
    pub(super) is_shell: bool,
}

impl Surroundings<'_> {
    pub(super) fn stays_in_scratch(&mut self, subcommand: &str, call: &Call<'_>) -> bool {
        let (operands, here) = (call.operands(), Text::new(".", 0));
        let effects = &call.pack.effects;
        let adds_remote = |first: &Text| {
            effects
                .adding_remote
                .words_for(subcommand)
                .any(|it| first.as_str().ends_with(it))
        };
        match operands.as_slice() {
            [source, rest @ ..] if effects.cloning.contains(subcommand) => {
                self.note_remote(source);
                self.note_repository(rest.first().unwrap_or(&call.clone_of(source)));
                return true;
            }
            operands if effects.creating.contains(subcommand) => {
                if call.gives(effects.bare, subcommand) {
                    self.repositories.add((), Repository::LocalRemote);
                }
                // Unlike a clone, this succeeds where there is a repository already.
                let folder = operands.first().unwrap_or(&here);
                return !self
                    .paths
                    .located(folder)
                    .iter()
                    .any(|it| self.may_be_own_folder(it))
                    && self.note_repository(folder);
            }
            [first, .., address] if adds_remote(first) => self.note_remote(address),
            _ => {}
        }
        let mut paths = call.paths.clone();
        let has_own_repository = !paths.is_empty();
        let environment = self.variables.environment();
        let locating = environment
            .into_iter()
            .filter(|(name, _)| call.pack.variables.locating.contains(name));
        paths.extend(locating.flat_map(|(_, value)| value.words));
        paths.extend((!has_own_repository || paths.len() == 1).then_some(here));
        let is_settings = |word: &Text| {
            let mut ends = call.pack.paths.settings.iter();
            ends.any(|it| word.as_str().contains(it)) && !is_temporary(word.as_str())
        };
        let is_global = call.is_global(subcommand)
            || (effects.configuring.contains(subcommand) && call.words.iter().any(is_settings));
        if is_global || paths.iter().any(|it| self.may_be_in_project(it)) {
            return false;
        }
        !call.sends(subcommand)
            || (effects.pushing.contains(subcommand) && self.is_local_remote(operands.first()))
    }

    /// Whether an unknown place is likely to be worked out from where the file lies or runs. In a
    /// program, one that is not known at all is more likely a test's fixture.
    fn may_be_own_folder(&self, place: &str) -> bool {
        match place.rsplit_once('/') {
            Some(("", name)) => self.is_shell && name.chars().eq([Hole::Computed.marker()]),
            Some((above, name)) => {
                is_blank(name) && self.paths.disk.project().iter().any(|it| **it == *above)
            }
            None => false,
        }
    }

    /// Returns whether the folder is another than the project's own.
    fn note_repository(&mut self, folder: &Text) -> bool {
        let mut folders = self.paths.located(folder);
        let count = folders.len();
        folders.retain(|it| {
            !self
                .paths
                .disk
                .project()
                .iter()
                .any(|top| top.is_inside(it))
        });
        let is_new = folders.len() == count;
        for folder in folders {
            self.repositories.add((), Repository::Made(folder));
        }
        is_new
    }

    fn note_remote(&mut self, address: &Text) {
        if let Some(is_local) = self.is_local_path(address) {
            let remote = if is_local {
                Repository::LocalRemote
            } else {
                Repository::OtherRemote
            };
            self.repositories.add((), remote);
        }
    }

    /// Whether an address leads to a repository on this machine that is not the project's, if that
    /// can be told.
    fn is_local_path(&mut self, address: &Text) -> Option<bool> {
        let path = address.tail(if address.as_str().starts_with("file://") {
            "file://".len()
        } else {
            0
        });
        (!path.as_str().starts_with(Hole::is_marker))
            .then(|| !is_address(address) && !self.may_be_in_project(&path))
    }

    fn is_local_remote(&mut self, remote: Option<&Text>) -> bool {
        let address = remote.filter(|it| is_address(it) || it.as_str().contains(['/', '.']));
        address
            .and_then(|it| self.is_local_path(it))
            .unwrap_or_else(|| {
                let known = self.repositories.read(&());
                known.contains(&Repository::LocalRemote)
                    && !known.contains(&Repository::OtherRemote)
            })
    }

    /// An unknown folder may be, unless the file makes a repository there.
    fn may_be_in_project(&mut self, path: &Text) -> bool {
        let platform = self.paths.disk.platform;
        self.paths.located(path).iter().any(|place| {
            let known = place.split_once(Hole::is_marker).map(|(start, _)| start);
            let may_hold = |top: &Path| {
                place.may_be_inside(top, platform) || known.is_some_and(|it| top.starts_with(it))
            };
            self.paths.disk.project().iter().any(may_hold) && !is_made(self.repositories, place)
        })
    }
}
