//! A tool call and the start of a session, in the same terms for every agent.

use std::path::PathBuf;

use shellgate::{Denial, Request, Shell};

pub(crate) struct Start {
    pub(crate) session: String,
    pub(crate) folder: Option<String>,
    /// Whether the same process goes on with the same work.
    pub(crate) is_continued: bool,
    /// The file that the shell of the agent's tool reads before each command.
    pub(crate) script: Option<PathBuf>,
}

pub(crate) struct Call {
    pub(crate) action: Action,
    pub(crate) folder: Option<String>,
}

pub(crate) enum Action {
    Command(Shell, String),
    /// The same text in a shell that is less likely to run it.
    Perhaps(Shell, String),
    /// Writes the file at this path.
    Edit(String),
    /// Does what this program would with these arguments.
    Program(&'static str, &'static [&'static str]),
}

impl Action {
    /// Text for one shell is often nonsense to the other, which then runs none of it.
    pub(crate) fn heeds(&self, denial: &Denial) -> bool {
        !matches!(self, Self::Perhaps(..))
            || !matches!(denial.cause_id, "unreadable-syntax" | "computed-program")
    }

    pub(crate) fn request(&self) -> Request<'_> {
        match self {
            Self::Command(shell, command) | Self::Perhaps(shell, command) => {
                Request::new(*shell, command)
            }
            Self::Edit(path) => Request::edit(path),
            Self::Program(program, arguments) => Request::call(program, arguments),
        }
    }
}
