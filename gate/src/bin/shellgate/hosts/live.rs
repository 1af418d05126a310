//! How `doctor --live` starts an agent's client, in the same terms for every agent.

use std::io;
use std::path::Path;

use crate::mock::ToolCall;

/// Takes the place of the user's key.
pub(super) const KEY: &str = "made-up";
/// Asks for nothing, in case a real model should ever read it.
pub(super) const PROMPT: &str = "This is a test by shellgate doctor. Say OK.";

#[derive(Clone, Copy)]
pub(crate) struct Live {
    /// The call of the shell tool for a command.
    pub(crate) shell: fn(&str) -> ToolCall,
    /// Given the mock model's address, and a folder that is thrown away afterwards.
    pub(crate) invocation: fn(&str, &Path) -> io::Result<Invocation>,
}

/// One session without a terminal, in which the shell tool needs no approval. It must leave alone
/// whatever decides whether a hook runs, above all trust.
pub(crate) struct Invocation {
    pub(crate) arguments: Vec<String>,
    pub(crate) variables: Vec<(&'static str, String)>,
}

impl Invocation {
    /// `options` are words between spaces.
    pub(super) fn new(options: &str) -> Self {
        Self {
            arguments: options.split_whitespace().map(str::to_owned).collect(),
            variables: Vec::new(),
        }
    }

    pub(super) fn argument(mut self, word: impl Into<String>) -> Self {
        self.arguments.push(word.into());
        self
    }

    pub(super) fn variable(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.variables.push((name, value.into()));
        self
    }
}
