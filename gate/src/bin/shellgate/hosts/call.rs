//! A tool call and the start of a session, in the same terms for every agent.

use std::path::PathBuf;

use shellgate::{Denial, Ground, Policy, Request, Shell};

use super::dialects;

pub(crate) struct Start {
    pub(crate) session: String,
    pub(crate) folder: Option<String>,
    /// Whether the same process goes on with the same work.
    pub(crate) is_continued: bool,
    pub(crate) entrance: Entrance,
}

/// How the agent's shell tool is put behind the backstop.
pub(crate) enum Entrance {
    /// By the file that its shell reads before each command, if the agent has named one.
    Script(Option<PathBuf>),
    /// By variables, which the agent takes from the hook's output.
    Variables,
}

pub(crate) struct Call {
    pub(crate) action: Action,
    pub(crate) folder: Option<String>,
}

impl Call {
    pub(super) fn each(actions: Vec<Action>, folder: Option<&str>) -> Vec<Self> {
        let call = |action| Self {
            action,
            folder: folder.map(str::to_owned),
        };
        actions.into_iter().map(call).collect()
    }
}

#[derive(Clone)]
pub(crate) enum Action {
    Command(Shell, String),
    /// A command that this shell or the other runs.
    Perhaps(Shell, String),
    /// Text that may be no command for this shell, so that only what it plainly does counts.
    Guess(Shell, String),
    /// Writes the file at this path.
    Edit(String),
    /// Does what this program would with these arguments.
    Program(&'static str, &'static [&'static str]),
}

impl Action {
    /// Whether a denial of its request stops the call.
    pub(crate) fn heeds(&self, denial: &Denial, policy: &Policy) -> bool {
        match self {
            Self::Perhaps(shell, text) => dialects::counts(*shell, text, denial, policy),
            Self::Guess(..) => !matches!(denial.ground, Ground::Opaque | Ground::Mention),
            _ => true,
        }
    }

    pub(crate) fn request(&self) -> Request<'_> {
        match self {
            Self::Command(shell, command)
            | Self::Perhaps(shell, command)
            | Self::Guess(shell, command) => Request::new(*shell, command),
            Self::Edit(path) => Request::edit(path),
            Self::Program(program, arguments) => Request::call(program, arguments),
        }
    }
}
