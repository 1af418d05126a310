//! The question that the gate is asked, and its answer.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use crate::files::Files;
use crate::path::Platform;

static NO_FILES: BTreeMap<String, String> = BTreeMap::new();

/// The shell that would run a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shell {
    /// bash or zsh. Text that runs a program in either counts as running it.
    Bash,
    /// PowerShell on any system.
    PowerShell,
}

/// What an agent is about to do.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind<'a> {
    Command,
    Edit,
    Call(&'a [&'a str]),
}

/// A command to decide on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Request<'a> {
    /// The shell that would run it.
    pub shell: Shell,
    /// Its text, to which a verdict's spans refer. For an edit that is the path, and for a call the
    /// program's name.
    pub command: &'a str,
    pub(crate) kind: Kind<'a>,
    pub(crate) files: &'a dyn Files,
    pub(crate) platform: Platform,
}

impl<'a> Request<'a> {
    /// A request about `command` as `shell` reads it, in an empty folder on Linux.
    #[must_use]
    pub const fn new(shell: Shell, command: &'a str) -> Self {
        Self {
            shell,
            command,
            kind: Kind::Command,
            files: &NO_FILES,
            platform: Platform::Linux,
        }
    }

    /// A request about a tool that writes the file at `path`.
    #[must_use]
    pub const fn edit(path: &'a str) -> Self {
        Self {
            kind: Kind::Edit,
            ..Self::new(Shell::Bash, path)
        }
    }

    /// A request about a tool that starts `program` with these arguments, and without a shell.
    #[must_use]
    pub const fn call(program: &'a str, arguments: &'a [&'a str]) -> Self {
        Self {
            kind: Kind::Call(arguments),
            ..Self::new(Shell::Bash, program)
        }
    }

    /// The same request among these files, of which the gate reads the ones that the command runs.
    #[must_use]
    pub const fn among(self, files: &'a dyn Files) -> Self {
        Self { files, ..self }
    }

    /// The same request on this system.
    #[must_use]
    pub const fn on(self, platform: Platform) -> Self {
        Self { platform, ..self }
    }
}

/// What the gate decided. Only [`Verdict::Pass`] lets a command run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The command may run.
    Pass(Pass),
    /// The command must not run.
    Deny(Denial),
    /// The command may run only if the user agrees.
    Ask(Denial),
}

/// The evidence for letting a command run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pass {
    /// What allowed each mention of a guarded program, in the order of the text.
    pub grants: Vec<Grant>,
    /// What the command runs and the gate did not read. With strict scripts there is none.
    pub unread: Vec<Unread>,
    /// Whether the request's own words, and no script or shell text, start a trusted file.
    pub(crate) runs_trusted: bool,
}

/// A file that was not read, or not in full.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unread {
    /// Its path, or the pattern that stands for several.
    pub path: String,
    /// Why not, as a phrase for people whose wording may change between releases.
    pub reason: String,
}

/// A shape that allowed a mention.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grant {
    /// The bytes of the command that hold the mention.
    pub span: Range<usize>,
    /// The [id](crate::ShapeEntry::id) of the shape. It is `front-end` for the name of a program
    /// that makes calls of a guarded one, all of which the policy permits.
    pub shape: String,
}

/// Why a command must not run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Denial {
    /// The kind of reason.
    pub ground: Ground,
    /// The bytes of the command that decided, unless the whole of it did.
    pub span: Option<Range<usize>>,
    /// The reason as a phrase for people. It may quote one word of the command, cut short and with
    /// control characters escaped. Its wording may change between releases.
    pub cause: String,
    /// A name for the cause, which stays the same between releases.
    pub cause_id: &'static str,
    /// The guarded program that the cause speaks of, if it does of one.
    pub program: Option<String>,
    /// The file on disk in which the cause lies, if it does. `span` is then where it is run.
    pub file: Option<String>,
    /// The lines in files that lead from the command to the cause. The last one holds the cause.
    pub chain: Vec<Step>,
    /// The words of the call, if a file or a tool makes it. `…` stands for what is computed.
    pub call: Option<String>,
    /// The nearest call that passes, if a few changes make one. `…` stands for what must be spelled out.
    pub nearest: Option<String>,
    /// The narrowest pattern under `allow` that would permit the refused call, if there is one.
    pub pattern: Option<String>,
}

/// A line in a file on disk.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The file's path.
    pub file: String,
    /// The line's number, from 1.
    pub line: usize,
}

/// The kinds of reason for a denial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ground {
    /// The command starts a guarded program.
    Runs,
    /// It names a guarded program where no shape vouches for the name.
    Mention,
    /// The gate cannot tell what it would run.
    Opaque,
    /// It is past a limit, or the gate failed on it.
    Input,
    /// It may change the rule, the agent's settings or the inside of a repository.
    Protected,
}

impl fmt::Display for Ground {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Runs => "runs",
            Self::Mention => "mention",
            Self::Opaque => "opaque",
            Self::Input => "input",
            Self::Protected => "protected",
        })
    }
}

/// An example in a table.
pub(crate) const fn bash(command: &'static str) -> Request<'static> {
    Request::new(Shell::Bash, command)
}

/// An example in a table.
pub(crate) const fn pwsh(command: &'static str) -> Request<'static> {
    Request::new(Shell::PowerShell, command)
}
