//! Finds out what inline programs in other languages start. Nothing here knows which programs are
//! guarded.

use crate::text::{Span, Text};

/// A language whose programs are often written inside a shell command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Python,
    JavaScript,
    Perl,
    Ruby,
    Php,
    Lua,
    Awk,
    Sed,
}

/// A place where a program starts another.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Spawn {
    /// It hands this text to the system's shell.
    Shell(Text),
    /// It starts this program with these arguments.
    Program(Vec<Text>),
    /// It starts or evaluates something that cannot be told from its text.
    Unknown(Span),
}

/// What a program can do with the text in it, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    /// It computes, reads and prints.
    #[default]
    Prints,
    /// It may also write files.
    Writes,
    /// It uses something that is not known to be harmless, such as a third-party module.
    Anything,
}

#[derive(Debug, Default)]
pub(crate) struct Reading {
    pub(crate) spawns: Vec<Spawn>,
    pub(crate) reach: Reach,
}
