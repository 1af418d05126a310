//! Reads shell text into a [`Script`]. Nothing here knows which programs are guarded.

mod bash;
mod cmd;
mod command_line;
mod escapes;
mod powershell;
mod salvage;
mod script;

pub(crate) use command_line::split_command_line;
pub(crate) use escapes::decode_escapes;
#[cfg(feature = "lab")]
pub use powershell::survey::Landmark;
#[cfg(feature = "lab")]
pub(crate) use powershell::survey::survey as survey_powershell;
pub(crate) use salvage::{excerpt, read_roughly};
pub(crate) use script::{
    Assignment, Call, Document, Expr, Modifier, Node, Redirect, Script, Step, Store, Variable,
};

use crate::budget::{Budget, Limit};
use crate::text::{Span, Text};

/// A language in which commands are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Dialect {
    /// bash or zsh.
    Bash,
    /// Whatever `sh` is: dash, bash or another.
    Sh,
    PowerShell,
    /// Windows' `cmd.exe`.
    Cmd,
    /// The same in a batch file, where percent signs follow other rules.
    Batch,
}

impl Dialect {
    /// A word whose value is not known.
    pub(crate) fn unknown_word(self) -> &'static str {
        match self {
            Self::Cmd | Self::Batch => "%1",
            Self::Bash | Self::Sh | Self::PowerShell => "${1}",
        }
    }
}

/// Why a text was not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ReadError {
    /// The text is invalid, or the reader cannot be sure what a shell makes of it. The string is a
    /// noun phrase for what stands there, such as "an unclosed quote".
    Unreadable(Span, &'static str),
    Limit(Limit),
}

impl From<Limit> for ReadError {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

type Read<T> = Result<T, ReadError>;

/// Reads all of `source`, which must have no holes.
pub(crate) fn read(dialect: Dialect, source: &Text, budget: &Budget) -> Read<Script> {
    let flavour = match dialect {
        Dialect::Sh => bash::Flavour::AnySh,
        _ => bash::Flavour::BashOrZsh,
    };
    read_as(dialect, flavour, source, budget)
}

fn read_as(
    dialect: Dialect,
    flavour: bash::Flavour,
    source: &Text,
    budget: &Budget,
) -> Read<Script> {
    // Shells drop a NUL or stop at it, and bash marks its own quoting with the other two.
    if let Some(at) = source
        .as_str()
        .bytes()
        .position(|it| matches!(it, 0 | 1 | 0x7f))
    {
        let span = source.span_of(at..at + 1);
        return Err(ReadError::Unreadable(span, "a control character"));
    }
    match dialect {
        Dialect::Bash | Dialect::Sh => bash::read(source, flavour, budget),
        Dialect::PowerShell => powershell::read(source, budget),
        Dialect::Cmd | Dialect::Batch => {
            let mode = cmd::Mode {
                is_batch: dialect == Dialect::Batch,
                is_rough: matches!(flavour, bash::Flavour::Unconfirmed),
            };
            cmd::read(source, mode, budget)
        }
    }
}
