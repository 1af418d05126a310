//! A permitted call that comes from a policy file, and not with the gate.

use std::fmt;

use super::schema::{Example, WrittenShell};
use super::{Operands, ShapeEntry, Usage};
use crate::verdict::{Request, Shell};

/// Where a permitted call comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Preset,
    Shape,
    Allow,
    Ask,
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Preset => "preset",
            Self::Shape => "shape",
            Self::Allow => "allow",
            Self::Ask => "ask",
        })
    }
}

/// A way to call a program that the policy has.
#[derive(Clone, Copy)]
pub(crate) struct Permit<'a> {
    pub(crate) id: &'a str,
    pub(crate) usage: Usage<'a>,
    pub(crate) source: Source,
    /// Whether it says that the call runs none of its arguments, so that they may mention anything.
    pub(crate) vouches: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OwnShape {
    pub(crate) id: String,
    pub(crate) reason: String,
    pub(crate) command: String,
    pub(crate) options: String,
    /// The start of `options` that patterns put before a pack's own.
    pub(crate) added: String,
    pub(crate) requires: String,
    pub(crate) operands: Operands,
    pub(crate) inspects: bool,
    pub(crate) source: Source,
    pub(crate) vouches: bool,
    pub(crate) shell: WrittenShell,
    pub(crate) examples: Vec<Example>,
    pub(crate) near_misses: Vec<Example>,
}

impl OwnShape {
    /// One without examples, for `command` as `usage` permits its own.
    pub(crate) fn new(command: &str, usage: Usage<'_>, source: Source) -> Self {
        let reason = match source {
            Source::Ask => "The user is asked about it.",
            _ => "The user's policy allows it.",
        };
        Self {
            id: String::new(),
            reason: reason.to_owned(),
            command: command.to_owned(),
            options: usage.options.to_owned(),
            added: String::new(),
            requires: usage.requires.to_owned(),
            operands: usage.operands,
            inspects: !usage.changes,
            source,
            vouches: true,
            shell: WrittenShell::Bash,
            examples: Vec::new(),
            near_misses: Vec::new(),
        }
    }

    /// Whether patterns made both out of one shape of a pack.
    pub(crate) fn grew_from(&self, other: &Self) -> bool {
        self.command == other.command
            && self.operands == other.operands
            && self.options.get(self.added.len()..) == other.options.get(other.added.len()..)
    }

    pub(crate) fn permit(&self) -> Permit<'_> {
        Permit {
            id: &self.id,
            usage: Usage {
                command: &self.command,
                options: &self.options,
                requires: &self.requires,
                operands: self.operands,
                changes: !self.inspects,
            },
            source: self.source,
            vouches: self.vouches,
        }
    }

    pub(crate) fn program(&self) -> &str {
        self.permit().usage.program()
    }

    pub(crate) fn entry<'a>(&'a self) -> ShapeEntry<'a> {
        let request = |example: &'a Example| match example.command(self.shell) {
            (WrittenShell::Bash, command) => Request::new(Shell::Bash, command),
            (WrittenShell::Powershell, command) => Request::new(Shell::PowerShell, command),
        };
        ShapeEntry {
            id: &self.id,
            reason: &self.reason,
            call: Some((&self.command, &self.options)),
            is_built_in: false,
            examples: self.examples.iter().map(request).collect(),
            near_misses: self.near_misses.iter().map(request).collect(),
        }
    }
}
