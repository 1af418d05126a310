//! How the hook is wired in, in the same terms for every agent.

use std::path::PathBuf;

/// How a new hook names the binary and its policy.
#[derive(Clone)]
pub(crate) enum Setup {
    /// By their paths on this machine.
    Personal {
        program: String,
        policy: Option<String>,
    },
    /// As `shellgate` on PATH, so that a team can commit it.
    Shared(Option<SharedPolicy>),
}

#[derive(Clone)]
pub(crate) enum SharedPolicy {
    Preset(String),
    /// A path from the project's folder, with `/` between its parts and nothing that a shell expands.
    File(String),
}

/// What an agent's settings say about our hooks.
#[derive(Default)]
pub(crate) struct Hooks {
    /// Those that would judge a shell command, from the highest rank to the lowest.
    pub(crate) heeded: Vec<Hook>,
    /// Why the list may be wrong, in lines that are safe to print.
    pub(crate) doubts: Vec<String>,
}

pub(crate) struct Hook {
    /// The settings that hold it.
    pub(crate) file: PathBuf,
    /// The value of its `--policy`.
    pub(crate) policy: Option<String>,
}
