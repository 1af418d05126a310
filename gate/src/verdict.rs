//! The question that the gate is asked, and its answer.

use std::fmt;
use std::ops::Range;

/// The shell that would run a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shell {
    /// bash or zsh. Text that runs a program in either counts as running it.
    Bash,
    /// PowerShell on any system.
    PowerShell,
}

/// A command to decide on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request<'a> {
    /// The shell that would run it.
    pub shell: Shell,
    /// Its text.
    pub command: &'a str,
}

impl<'a> Request<'a> {
    /// A request about `command` as `shell` reads it.
    #[must_use]
    pub const fn new(shell: Shell, command: &'a str) -> Self {
        Self { shell, command }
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
}

/// The evidence for letting a command run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pass {
    /// What allowed each mention of a guarded program, in the order of the text.
    pub grants: Vec<Grant>,
}

/// A shape that allowed a mention.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grant {
    /// The bytes of the command that hold the mention.
    pub span: Range<usize>,
    /// The [id](crate::Shape::id) of the shape.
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
    /// The reason as a phrase for people. It holds none of the command's text, and its wording may
    /// change between releases.
    pub cause: String,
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
}

impl fmt::Display for Ground {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Runs => "runs",
            Self::Mention => "mention",
            Self::Opaque => "opaque",
            Self::Input => "input",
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
