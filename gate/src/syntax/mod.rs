//! Reads shell text into a [`Script`]. Nothing here knows which programs are guarded.

mod powershell;
mod script;

pub(crate) use script::{Assignment, Call, Expr, Node, Redirect, Script, Step, Store, Variable};

use crate::budget::Limit;
use crate::text::Span;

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
