//! The guarded programs that come with the gate. Each is one file in `packs/`, which the build
//! script turns into a [`Pack`]. A key there is a field here, and may be left out.

use super::front_ends::{Form, FrontEnd};
use super::shapes::{Matcher, Operands, Shape, Usage};
use crate::names::Names;
use crate::verdict::{bash, pwsh};

#[allow(clippy::needless_update, reason = "a file may give every key")]
pub(crate) static PACKS: &[Pack] = include!(concat!(env!("OUT_DIR"), "/packs.rs"));

/// The pack for the program with exactly this name.
pub(crate) fn named(name: &str) -> Option<&'static Pack> {
    PACKS.iter().find(|pack| pack.name == name)
}

/// Declares a table of a pack, with the value `EMPTY` for the keys that a file leaves out.
macro_rules! table {
    ($(#[$about:meta])* $name:ident { $($(#[$doc:meta])* $key:ident: $kind:ty = $empty:expr,)* }) => {
        $(#[$about])*
        pub(crate) struct $name {
            $($(#[$doc])* pub(crate) $key: $kind,)*
        }

        impl $name {
            const EMPTY: Self = Self { $($key: $empty,)* };
        }
    };
}

const NONE: Names = Names::NONE;

table!(Pack {
    name: &'static str = "",
    other_names: Names = NONE,
    /// The folders in which it is installed, besides `bin`.
    folders: Names = NONE,
    /// Each is also a program, after the name and a hyphen.
    subcommands: Names = NONE,
    /// Libraries that do its work without starting it, by the names under which code loads them.
    libraries: Names = NONE,
    front_ends: &'static [FrontEnd] = &[],
    /// The names of all of those. The build script fills this in.
    front_end_names: Names = NONE,
    options: Options = Options::EMPTY,
    paths: Paths = Paths::EMPTY,
    settings: Settings = Settings::EMPTY,
    variables: Variables = Variables::EMPTY,
    effects: Effects = Effects::EMPTY,
    /// From the strictest to the loosest.
    presets: &'static [PresetRule] = &[],
});

table!(
    /// The options that stand before the subcommand.
    Options {
        /// Those that any call may have.
        plain: Names = NONE,
        /// The one that names the folder to work in, which any call may have too.
        folder: Option<&'static str> = None,
        /// The one that changes a setting for one call.
        setting: Option<&'static str> = None,
        /// The one that does so with a value from a variable.
        indirect_setting: Option<&'static str> = None,
        /// The rest of those without a value. The backstop lets a call that inspects have them.
        other: Names = NONE,
        /// Those that take the next word.
        valued: Names = NONE,
        /// Those that choose the repository, or a part of it.
        locating: Names = NONE,
    }
);

table!(Paths {
    /// The folder that holds a repository's own files, which no command may write.
    repository: Option<&'static str> = None,
    /// The folder of the programs that it runs for a call that changes something.
    hooks: Option<&'static str> = None,
    /// The ends of the paths of hook managers' files, which are protected once it may run hooks.
    hook_managers: Names = NONE,
    /// How the names of its locks end. One that a crash left behind has to be removed.
    lock: Option<&'static str> = None,
    /// The file in the repository's folder that spells the name of each tracked file.
    tracked: Option<&'static str> = None,
    /// The ends of the paths that are protected once it may run. A closing slash takes in a folder.
    settings: Names = NONE,
    /// The options with which it prints a path in the repository's folder.
    printed_by: Names = NONE,
});

table!(
    /// The settings that a single call is given, as the backstop sees them.
    Settings {
        /// Keys, in lower case, that name no program and skip no hook. A closing dot takes in a section.
        harmless: Names = NONE,
        /// Further keys for a call that inspects.
        inert: Names = NONE,
        /// Values that turn a setting off.
        off: Names = NONE,
        /// The variable that holds a list of settings, quoted as for a shell.
        list_variable: Option<&'static str> = None,
        /// How the numbered variables for keys and for values begin, and the one that counts them.
        key_variable: Option<&'static str> = None,
        value_variable: Option<&'static str> = None,
        count_variable: Option<&'static str> = None,
    }
);

table!(Variables {
    /// How the names of its own variables begin.
    prefix: Option<&'static str> = None,
    /// The endings of the names that hold a program.
    program_endings: Names = NONE,
    /// The pagers and editors that do nothing.
    idle: Names = NONE,
    surroundings: Names = NONE,
    /// The one among those that the backstop watches. Build tools set the others.
    home: Option<&'static str> = None,
    /// Those that matter only to a call which runs hooks.
    skipping: Names = NONE,
    /// What may follow the prefix in a name that the command exports. Any other may steer it.
    harmless: Names = NONE,
    /// What follows the prefix in the names that are known to steer it. Only these count in a file.
    steering: Names = NONE,
    /// Those that choose the repository, or a part of it.
    locating: Names = NONE,
    /// Those with which a call that only inspects starts a program.
    running: Names = NONE,
    /// Those for which the backstop judges such a call, which are more.
    steering_inspection: Names = NONE,
});

table!(
    /// What calls do. An entry `a:b` means the word `b` in a call of the subcommand `a`.
    Effects {
        /// Subcommands that change no repository, though `read-only` lacks them.
        exporting: Names = NONE,
        /// The same for those with an option, and without operands.
        refreshing: Names = NONE,
        /// Further calls that the backstop takes for inspection, by their first words.
        plumbing: Names = NONE,
        /// Options with which a subcommand that inspects writes, or starts a program.
        writing: Names = NONE,
        /// Options with which even one that only exports starts a program.
        starting: Names = NONE,
        /// Subcommands whose operands tell whether they inspect.
        listing_or_changing: Names = NONE,
        /// Subcommands that make a repository from a remote, and from nothing.
        cloning: Names = NONE,
        creating: Names = NONE,
        /// Options with which those change a repository that is there already.
        reinitializing: Names = NONE,
        /// Options with which the new repository is meant for a remote.
        bare: Names = NONE,
        /// Calls whose last operand is a remote's address, by the end of their first.
        adding_remote: Names = NONE,
        /// Subcommands that send to the remote in their first operand.
        pushing: Names = NONE,
        /// Plumbing that changes the repository in its first operand.
        receiving: Names = NONE,
        /// Calls that may change any repository, wherever they are made.
        far_reaching: Names = NONE,
        /// Calls by which a tool sets work aside, and which it undoes by calls that no preset permits.
        setting_aside: Names = NONE,
        /// Calls that send something away.
        sending: Names = NONE,
        /// Calls that change settings which hold for the project too, and options that undo that.
        global: Names = NONE,
        local: Names = NONE,
        /// Subcommands that change the file of settings which they are given.
        configuring: Names = NONE,
        /// The options that name that file.
        settings_file: Names = NONE,
        /// Subcommands that neither read nor change the working files.
        treeless: Names = NONE,
        /// Subcommands that take away or fill the paths in their operands.
        moving: Names = NONE,
        /// Those of them that put the others at the last one.
        renaming: Names = NONE,
        /// Their words that are no paths, and their options whose value is none.
        verbs: Names = NONE,
        message_options: Names = NONE,
        /// Calls that take away the files which are not tracked, and the ignored ones too.
        taking_untracked: Names = NONE,
        taking_ignored: Names = NONE,
        /// Options of subcommands that take the next word.
        valued_options: Names = NONE,
    }
);

/// What a preset means for one program.
pub(crate) struct PresetRule {
    /// What the agent is told.
    pub(crate) rule: &'static str,
    /// The calls that it permits beyond those of the next stricter preset.
    pub(crate) shapes: &'static [Shape],
}

impl Pack {
    /// Whether a program's name is this one's, or that of one of its helpers.
    pub(crate) fn covers(&self, name: &str) -> bool {
        let helper = name
            .strip_prefix(self.name)
            .and_then(|it| it.strip_prefix('-'));
        name == self.name
            || self.other_names.contains(name)
            || helper.is_some_and(|it| self.subcommands.contains(it))
    }
}
