//! Tells whether a file's call of git is evidence of a change to the project's repository, to a
//! remote or to the user's configuration. Tests and builds use git a lot without making any.

use super::{Interpreter, Limited};
use crate::files::is_inside;
use crate::names::Names;
use crate::rules::guard::{GIT, is_subcommand_of_git};
use crate::rules::policy::Preset;
use crate::rules::shapes::{self, Shape};
use crate::text::{Hole, Text};

/// git's own options that take the next word.
const VALUED_GLOBALS: Names = Names("-C -c --git-dir --work-tree --namespace --config-env");

/// Options and variables that choose the repository, or a part of it.
const LOCATING_OPTIONS: Names = Names("--git-dir --work-tree");
const LOCATING_VARIABLES: Names = Names("GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR");

/// Options of `clone`, `init` and `push` that take the next word.
const VALUED_OPTIONS: Names = Names(
    "-b -c -j -o --branch --config --depth --filter --initial-branch --jobs --object-format --origin
    --push-option --reference --shallow-exclude --shallow-since --template",
);

/// Subcommands that change no repository, though `read-only` lacks them.
const EXPORTING: Names = Names(
    "archive column fast-export format-patch get-tar-commit-id interpret-trailers merge-file
    patch-id request-pull show-index stripspace verify-commit verify-tag",
);

/// Options with which a subcommand that inspects writes, or starts a program.
const WRITING_OPTIONS: Names =
    Names("--ext-diff --lost-found --open-files-in-pager --output --upload-pack");

/// The variable that does the same.
const DIFF_PROGRAM: &str = "GIT_EXTERNAL_DIFF";

/// Words with which a call sends something away, as in `git subtree push`.
const SENDING: Names = Names("push send-pack http-push send-email imap-send dcommit submit");

/// Words with which a call changes settings that hold for the project too.
const GLOBAL: Names = Names("--global --system maintenance");

/// What a file sets up for itself.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Repository {
    /// A new one in this folder.
    Made(String),
    /// A remote that lies on this machine, and is not the project's.
    LocalRemote,
    OtherRemote,
}

/// A call with git's own options taken off.
#[derive(Default)]
struct Call<'w> {
    /// The folders that `-C` names, in order.
    folders: Vec<Text>,
    /// The paths that other options name.
    paths: Vec<Text>,
    settings: Vec<Text>,
    /// The subcommand with its arguments.
    words: &'w [Text],
}

impl<'w> Call<'w> {
    fn new(mut words: &'w [Text]) -> Self {
        let mut call = Self::default();
        // A computed word before a subcommand is an option.
        let is_option = |word: &Text, rest: &[Text]| {
            word.as_str().starts_with('-')
                || (word.is_blank() && rest.iter().any(|it| is_subcommand_of_git(it.as_str())))
        };
        while let Some((word, rest)) = words
            .split_first()
            .filter(|(word, rest)| is_option(word, rest))
        {
            words = rest;
            let (name, value) = match word.split_once('=') {
                Some((name, value)) => (name, Some(value)),
                None if VALUED_GLOBALS.contains(word.as_str()) => {
                    (word.clone(), words.split_off_first().cloned())
                }
                None => continue,
            };
            match name.as_str() {
                "-C" => call.folders.extend(value),
                "-c" => call.settings.extend(value),
                name if LOCATING_OPTIONS.contains(name) => call.paths.extend(value),
                _ => {}
            }
        }
        Self { words, ..call }
    }

    fn has(&self, words: Names) -> bool {
        self.words.iter().any(|it| words.contains(it.as_str()))
    }

    fn operands(&self) -> Vec<&Text> {
        let pairs = self.words.iter().zip(self.words.iter().skip(1));
        let is_operand = |(before, word): &(&Text, &Text)| {
            !word.as_str().starts_with('-') && !VALUED_OPTIONS.contains(before.as_str())
        };
        pairs.filter(is_operand).map(|(_, word)| word).collect()
    }

    /// Whether it only looks. A computed word is taken for a name, and not for an option.
    fn inspects(&self, subcommand: &str) -> bool {
        let words: Vec<Text> = self.words.iter().map(|it| it.filled("x.x")).collect();
        let writes = words.iter().map(Text::as_str).any(|word| {
            WRITING_OPTIONS.contains(word.split('=').next().unwrap_or_default())
                || matches!(
                    (subcommand, word.get(..2)),
                    ("hash-object", Some("-w")) | ("grep", Some("-O"))
                )
        });
        // `git status` refreshes the index in the same way.
        let refreshes = subcommand == "update-index"
            && self.has(Names("--refresh"))
            && self.operands().is_empty();
        let usages = shapes::added_by(Preset::ReadOnly).filter_map(Shape::usage);
        let mut usages = usages.filter(|it| it.command.contains(subcommand));
        let fits = usages.any(|usage| {
            usage.rest(GIT, &words).is_some_and(|rest| {
                (usage.always_inspects() && !writes) || usage.fit(rest, &mut |_| None).is_ok()
            })
        });
        fits || refreshes || EXPORTING.contains(subcommand)
    }
}

/// Whether git only inspects with these arguments, whatever the unknown ones are.
pub(super) fn only_inspects(arguments: &[Text]) -> bool {
    let call = Call::new(arguments);
    let is_told = |subcommand: &Text| subcommand.is_known() && call.inspects(subcommand.as_str());
    let is_open =
        |subcommand: &Text| Names("branch config remote stash tag").contains(subcommand.as_str());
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

impl Interpreter<'_> {
    /// The call's arguments, with those that the file was handed in place of a `"$@"`.
    pub(super) fn with_handed(&mut self, arguments: &[Text]) -> Vec<Text> {
        self.runs_arguments |= Call::new(arguments)
            .words
            .first()
            .is_some_and(Text::is_blank);
        let handed = self.script.iter().flat_map(|it| &it.handed);
        let is_start = |word: &&Text| word.as_str() == "-C" || is_subcommand_of_git(word.as_str());
        let mut handed = handed.skip_while(|it| !is_start(it)).peekable();
        let (globals, rest) =
            arguments.split_at(arguments.len() - Call::new(arguments).words.len());
        match rest.split_first() {
            Some((first, others)) if first.is_blank() && handed.peek().is_some() => globals
                .iter()
                .chain(handed)
                .chain(others)
                .cloned()
                .collect(),
            _ => arguments.to_vec(),
        }
    }

    pub(super) fn spares_project(&mut self, arguments: &[Text]) -> Limited<bool> {
        let call = Call::new(arguments);
        // An unquoted folder may be empty, and `-C` then takes the subcommand for it.
        let is_shifted = call
            .folders
            .last()
            .is_some_and(|it| is_subcommand_of_git(it.as_str()));
        let subcommand = call
            .words
            .first()
            .filter(|it| it.is_known())
            .map(Text::as_str);
        let Some(subcommand) = subcommand.filter(|it| !is_shifted || is_subcommand_of_git(it))
        else {
            return Ok(true);
        };
        let hides_call = |it: &Text| {
            self.policy.guard.mentions(it.as_str()).next().is_some() && it.as_str().contains(' ')
        };
        if call.settings.iter().any(hides_call) {
            return Ok(false);
        } else if call.inspects(subcommand)
            && self
                .facts
                .variables
                .read(&DIFF_PROGRAM.to_owned())
                .is_empty()
        {
            return Ok(true);
        }
        self.in_own_process(|this| {
            call.folders.iter().try_for_each(|it| this.enter(it))?;
            Ok(this.stays_in_scratch(subcommand, &call))
        })
    }

    fn stays_in_scratch(&mut self, subcommand: &str, call: &Call<'_>) -> bool {
        let (operands, here) = (call.operands(), Text::new(".", 0));
        match (subcommand, operands.as_slice()) {
            ("clone", [source, rest @ ..]) => {
                let name = source
                    .as_str()
                    .trim_end_matches('/')
                    .trim_end_matches(".git");
                let name = Text::new(name.rsplit(['/', ':']).next().unwrap_or_default(), 0);
                self.note_remote(source);
                self.note_repository(rest.first().copied().unwrap_or(&name));
                return true;
            }
            ("init", operands) => {
                if call.has(Names("--bare")) {
                    self.facts.repositories.add((), Repository::LocalRemote);
                }
                return self.note_repository(operands.first().copied().unwrap_or(&here));
            }
            ("remote", [verb, _, address]) if matches!(verb.as_str(), "add" | "set-url") => {
                self.note_remote(address);
            }
            ("config", [key, address]) if key.as_str().ends_with("url") => {
                self.note_remote(address);
            }
            _ => {}
        }
        let mut paths = call.paths.clone();
        let has_own_repository = !paths.is_empty();
        let environment = self.environment();
        let locating = environment
            .into_iter()
            .filter(|(name, _)| LOCATING_VARIABLES.contains(name));
        paths.extend(locating.flat_map(|(_, value)| value.words));
        paths.extend((!has_own_repository || paths.len() == 1).then_some(here));
        // The words of a message say nothing.
        let has = |words| call.has(words) && !matches!(subcommand, "commit" | "stash" | "tag");
        if has(GLOBAL) || paths.iter().any(|it| self.may_be_in_project(it)) {
            return false;
        }
        !has(SENDING) || (subcommand == "push" && self.is_local_remote(operands.first().copied()))
    }

    /// Returns whether the folder is another than the project's own.
    fn note_repository(&mut self, folder: &Text) -> bool {
        let mut folders = self.located(folder);
        let count = folders.len();
        folders.retain(|it| !self.disk.project().iter().any(|top| is_inside(top, it)));
        let is_new = folders.len() == count;
        for folder in folders {
            self.facts.repositories.add((), Repository::Made(folder));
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
            self.facts.repositories.add((), remote);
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
                let known = self.facts.repositories.read(&());
                known.contains(&Repository::LocalRemote)
                    && !known.contains(&Repository::OtherRemote)
            })
    }

    pub(super) fn makes_repository_at(&mut self, place: &str) -> bool {
        let is_made =
            |it: &Repository| matches!(it, Repository::Made(top) if is_inside(place, top));
        self.facts.repositories.read(&()).iter().any(is_made)
    }

    /// An unknown folder may be, unless the file makes a repository there.
    fn may_be_in_project(&mut self, path: &Text) -> bool {
        self.located(path).iter().any(|place| {
            let known = place.split_once(Hole::is_marker).map(|(start, _)| start);
            let may_hold =
                |top: &String| is_inside(place, top) || known.is_some_and(|it| top.starts_with(it));
            self.disk.project().iter().any(may_hold) && !self.makes_repository_at(place)
        })
    }
}
