//! The guarded programs that come with the gate. Each is one file in `packs/`, which the build
//! script turns into a [`Pack`]. A key there is a field here, and may be left out.

mod grammar;
pub(super) mod own;

use std::fmt;

use super::front_ends::{Form, FrontEnd};
use super::shapes::{Matcher, Operands, Shape, Usage};
use crate::names::{Names, Rows};
use crate::verdict::{bash, pwsh};
pub(crate) use grammar::{has_key, may_have_key, overlap};

/// The main pack comes first.
#[allow(clippy::needless_update, reason = "a file may give every key")]
pub(crate) static PACKS: &[Pack] = include!(concat!(env!("OUT_DIR"), "/packs.rs"));

/// The pack that every policy has, and that the key `preset` speaks of.
#[allow(clippy::indexing_slicing, reason = "the compiler checks it")]
pub(crate) static MAIN: &Pack = &PACKS[0];

/// Stands in for a program of which nothing is known.
pub(crate) const NONE: Pack = Pack::EMPTY;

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

const EMPTY: Names = Names::NONE;

table!(Pack {
    name: &'static str = "",
    is_main: bool = false,
    /// Whether it is a user's. The loader fills this in.
    is_own: bool = false,
    /// Further names of the same program.
    other_names: Names = EMPTY,
    /// Programs that come with it, and that no shape permits.
    helpers: Names = EMPTY,
    /// Its subcommands, by the words before them.
    commands: Rows = Rows(""),
    /// Groups of spellings of one option, by subcommand.
    spellings: Rows = Rows(""),
    /// Groups of names of one subcommand, by the words before it.
    synonyms: Rows = Rows(""),
    /// For a call, others that do the same. A word with `*` matches any operand.
    equal_forms: Rows = Rows(""),
    /// The folders in which it is installed, besides `bin`.
    folders: Names = EMPTY,
    /// Each is also a program, after the name and a hyphen.
    subcommands: Names = EMPTY,
    /// Libraries that do its work without starting it, by the names under which code loads them.
    libraries: Names = EMPTY,
    front_ends: &'static [FrontEnd] = &[],
    /// The names of all of those. The build script fills this in.
    front_end_names: Names = EMPTY,
    options: Options = Options::EMPTY,
    paths: Paths = Paths::EMPTY,
    settings: Settings = Settings::EMPTY,
    variables: Variables = Variables::EMPTY,
    effects: Effects = Effects::EMPTY,
    refs: Refs = Refs::EMPTY,
    outputs: &'static [Output] = &[],
    /// From the strictest to the loosest.
    presets: &'static [PresetRule] = &[],
});

table!(
    /// The options that stand before the subcommand.
    Options {
        /// Those that any call may have, written as in a shape.
        plain: Names = EMPTY,
        /// Whether they may stand between the subcommands and after them too.
        float: bool = false,
        /// Whether each operand is a subcommand of its own, as the targets of make are.
        targets: bool = false,
        /// What `allow` opens for a subcommand that no shape has.
        open: Names = EMPTY,
        /// The only letters that may share a dash.
        letters: Option<&'static str> = None,
        /// Options of any subcommand without which a call does something else, so that no advice drops them.
        decisive: Names = EMPTY,
        /// The one that names the folder to work in, which any call may have too.
        folder: Option<&'static str> = None,
        /// The one that changes a setting for one call.
        setting: Option<&'static str> = None,
        /// The one that does so with a value from a variable.
        indirect_setting: Option<&'static str> = None,
        /// The rest of those without a value. The backstop lets a call that inspects have them.
        other: Names = EMPTY,
        /// Those that take the next word.
        valued: Names = EMPTY,
        /// Those that choose the repository, or a part of it.
        locating: Names = EMPTY,
    }
);

table!(Paths {
    /// The folder that holds a repository's own files, which no command may write.
    repository: Option<&'static str> = None,
    /// The folder of the programs that it runs for a call that changes something.
    hooks: Option<&'static str> = None,
    /// The ends of the paths of hook managers' files, which are protected once it may run hooks.
    hook_managers: Names = EMPTY,
    /// How the names of its locks end. One that a crash left behind has to be removed.
    lock: Option<&'static str> = None,
    /// The file in the repository's folder that spells the name of each tracked file.
    tracked: Option<&'static str> = None,
    /// The ends of the paths that are protected once it may run. A closing slash takes in a folder.
    settings: Names = EMPTY,
    /// The options with which it prints a path in the repository's folder.
    printed_by: Names = EMPTY,
});

table!(
    /// The settings that a single call is given. Keys are in lower case, and a closing dot takes in a section.
    Settings {
        /// Keys that any call may have, as they change only its output or what an option could.
        plain: Names = EMPTY,
        /// Keys that name a pager or an editor, which may be one that does nothing.
        idle: Names = EMPTY,
        /// How the keys begin that define a subcommand.
        alias: Option<&'static str> = None,
        /// Keys that the backstop lets through, as they name no program and skip no hook.
        harmless: Names = EMPTY,
        /// Further keys for a call that inspects.
        inert: Names = EMPTY,
        /// Values that turn a setting off.
        off: Names = EMPTY,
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
    program_endings: Names = EMPTY,
    /// The pagers and editors that do nothing.
    idle: Names = EMPTY,
    surroundings: Names = EMPTY,
    /// The one among those that the backstop watches. Build tools set the others.
    home: Option<&'static str> = None,
    /// Those that matter only to a call which runs hooks.
    skipping: Names = EMPTY,
    /// What may follow the prefix in a name that the command exports. Any other may steer it.
    harmless: Names = EMPTY,
    /// What follows the prefix in the names that are known to steer it. Only these count in a file.
    steering: Names = EMPTY,
    /// Those that choose the repository, or a part of it.
    locating: Names = EMPTY,
    /// Those with which a call that only inspects starts a program.
    running: Names = EMPTY,
    /// Those for which the backstop judges such a call, which are more.
    steering_inspection: Names = EMPTY,
    /// The one in which front ends name the script of the project's that they run.
    script: Option<&'static str> = None,
});

table!(
    /// What calls do. An entry `a:b` means the word `b` in a call of the subcommand `a`.
    Effects {
        /// Subcommands that change no repository, though `read-only` lacks them.
        exporting: Names = EMPTY,
        /// The same for those with an option, and without operands.
        refreshing: Names = EMPTY,
        /// Further calls that the backstop takes for inspection, by their first words.
        plumbing: Names = EMPTY,
        /// Options with which a subcommand that inspects writes, or starts a program.
        writing: Names = EMPTY,
        /// Options with which even one that only exports starts a program.
        starting: Names = EMPTY,
        /// Subcommands whose operands tell whether they inspect.
        listing_or_changing: Names = EMPTY,
        /// Subcommands that make a repository from a remote, and from nothing.
        cloning: Names = EMPTY,
        creating: Names = EMPTY,
        /// Options with which those change a repository that is there already.
        reinitializing: Names = EMPTY,
        /// Options with which the new repository is meant for a remote.
        bare: Names = EMPTY,
        /// Calls whose last operand is a remote's address, by the end of their first.
        adding_remote: Names = EMPTY,
        /// Subcommands that send to the remote in their first operand.
        pushing: Names = EMPTY,
        /// Plumbing that changes the repository in its first operand.
        receiving: Names = EMPTY,
        /// Calls that may change any repository, wherever they are made.
        far_reaching: Names = EMPTY,
        /// Calls by which a tool sets work aside, and which it undoes by calls that no preset permits.
        setting_aside: Names = EMPTY,
        /// Calls that send something away.
        sending: Names = EMPTY,
        /// Calls that change settings which hold for the project too, and options that undo that.
        global: Names = EMPTY,
        local: Names = EMPTY,
        /// Subcommands that change the file of settings which they are given.
        configuring: Names = EMPTY,
        /// The options that name that file.
        settings_file: Names = EMPTY,
        /// Subcommands that neither read nor change the working files.
        treeless: Names = EMPTY,
        /// Subcommands that take away or fill the paths in their operands.
        moving: Names = EMPTY,
        /// Subcommands that apply the patches in their operands or their input.
        patching: Names = EMPTY,
        /// Those of `moving` that put the others at the last one.
        renaming: Names = EMPTY,
        /// Their words that are no paths, and their options whose value is none.
        verbs: Names = EMPTY,
        message_options: Names = EMPTY,
        /// The verbs that are meant if nothing follows the subcommand, or an option does.
        implied: Names = EMPTY,
        /// Calls that take away the files which are not tracked, and the ignored ones too.
        taking_untracked: Names = EMPTY,
        taking_ignored: Names = EMPTY,
        /// Words after which the call has shell text to run: an option's value, or all the rest.
        running: Names = EMPTY,
        /// Calls that may make a ref with a name that they are given.
        naming: Names = EMPTY,
        /// Their options whose value is a message, and no name.
        messages: Names = EMPTY,
        /// Calls that bring in refs which others have named.
        fetching: Names = EMPTY,
        /// Calls that check out a branch which they name. The first can do nothing else.
        switching: Names = EMPTY,
        /// The options with which those make the branch first.
        branching: Names = EMPTY,
        /// The other options with which they still do just that.
        plain_switching: Names = EMPTY,
        /// Calls that check out the branch in their second operand.
        rebasing: Names = EMPTY,
        /// Calls of `sending` that send every branch, and those that send none unless they name it.
        pushing_all: Names = EMPTY,
        pushing_tags: Names = EMPTY,
        /// Options of subcommands that take the next word.
        valued_options: Names = EMPTY,
    }
);

table!(
    /// Where a repository keeps its refs, by paths in its folder.
    Refs {
        /// The file that names the branch which is checked out, and the words for that branch.
        head: Option<&'static str> = None,
        current: Names = EMPTY,
        /// How the full names of branches begin.
        branches: Option<&'static str> = None,
        /// How the names of a remote's branches usually begin.
        remote: Names = EMPTY,
        /// The folders in which short names are looked up, and the file that lists further refs.
        folders: Names = EMPTY,
        packed: Option<&'static str> = None,
        /// What is there if the refs are in a format that the gate does not read.
        foreign: Option<&'static str> = None,
        /// In a linked work tree, the file that names the shared folder.
        shared: Option<&'static str> = None,
        /// The files of settings, and those in the home.
        settings: Names = EMPTY,
        user_settings: Names = EMPTY,
        /// Variables with which the settings come from elsewhere.
        relocating: Names = EMPTY,
        /// Keys, without a subsection, that name a further such file.
        including: Names = EMPTY,
        /// Settings as `KEY=VALUE` by which a push that names no branch sends all of them.
        sending_all: Names = EMPTY,
        /// Those by which a branch is sent to its upstream, and the key that names that.
        sending_upstream: Names = EMPTY,
        upstream: Option<&'static str> = None,
        /// Keys that may change where a push goes.
        steering: Names = EMPTY,
        /// The key of the refspecs that a push uses by default.
        refspecs: Option<&'static str> = None,
    }
);

/// A call that prints nothing but object ids or names of refs. The first row that fits holds.
pub(crate) struct Output {
    pub(crate) usage: Usage<'static>,
    pub(crate) prints: Prints,
    /// The only operands that it may have, if there are any.
    pub(crate) only: Names,
    /// Whether it prints one line for all its operands together.
    pub(crate) combines: bool,
    /// Whether it may print several lines.
    pub(crate) is_list: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Prints {
    Ids,
    Names,
    /// The name of the branch that is checked out.
    Branch,
}

/// What a preset means for one program.
pub(crate) struct PresetRule {
    /// What the agent is told.
    pub(crate) rule: &'static str,
    /// The calls that it permits beyond those of the next stricter preset.
    pub(crate) shapes: &'static [Shape],
}

impl PartialEq for Pack {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Pack {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}
