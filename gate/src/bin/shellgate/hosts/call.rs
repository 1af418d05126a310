//! A tool call, in the same terms for every agent.

use shellgate::{Request, Shell};

pub(crate) struct Call {
    pub(crate) action: Action,
    pub(crate) folder: Option<String>,
}

pub(crate) enum Action {
    Command(Shell, String),
    /// Writes the file at this path.
    Edit(String),
    /// Does what this program would with these arguments.
    Program(&'static str, &'static [&'static str]),
}

impl Action {
    pub(crate) fn request(&self) -> Request<'_> {
        match self {
            Self::Command(shell, command) => Request::new(*shell, command),
            Self::Edit(path) => Request::edit(path),
            Self::Program(program, arguments) => Request::call(program, arguments),
        }
    }
}
