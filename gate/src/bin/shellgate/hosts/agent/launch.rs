//! The words with which an agent starts the hook.

use std::env;
use std::path::Path;
use std::process::Command;

use crate::hosts::{Setup, SharedPolicy};

#[derive(Clone, PartialEq)]
pub(crate) struct Launch {
    pub(crate) program: String,
    pub(crate) arguments: Vec<String>,
}

impl Launch {
    pub(super) fn new(agent: &str, setup: Setup) -> Self {
        let (program, policy) = match setup {
            Setup::Personal { program, policy } => (program, policy),
            Setup::Shared(policy) => {
                let policy = policy.map(|it| match it {
                    SharedPolicy::Preset(name) => name,
                    SharedPolicy::File(path) => format!("./{path}"),
                });
                ("shellgate".to_owned(), policy)
            }
        };
        let arguments = ["hook", "--agent", agent].map(str::to_owned).into_iter();
        let policy = policy
            .into_iter()
            .flat_map(|it| ["--policy".to_owned(), it]);
        Self {
            program,
            arguments: arguments.chain(policy).collect(),
        }
    }

    /// `None` unless the words start our hook.
    pub(super) fn of(words: Vec<String>) -> Option<Self> {
        let mut words = words.into_iter();
        let (program, arguments) = (words.next()?, words.collect::<Vec<_>>());
        let path = Path::new(&program);
        let is_gate = path.file_stem().is_some_and(|it| it == "shellgate")
            || env::current_exe().is_ok_and(|it| it == path);
        (is_gate && arguments.first()? == "hook").then_some(Self { program, arguments })
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        [&self.program]
            .into_iter()
            .chain(&self.arguments)
            .map(String::as_str)
    }

    /// For a POSIX shell. No path holds the one character that has no quotation.
    pub(crate) fn line(&self) -> String {
        shlex::try_join(self.words()).unwrap_or_default()
    }

    pub(super) fn command(&self, folder: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).current_dir(folder);
        command
    }

    pub(super) fn policy(&self) -> Option<&str> {
        self.words().skip_while(|it| *it != "--policy").nth(1)
    }
}
