//! One command to be judged.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The tool that would run a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shell {
    /// bash or zsh. Claude Code's Bash tool may be either.
    #[serde(alias = "zsh")]
    Bash,
    /// PowerShell.
    PowerShell,
}

impl Shell {
    /// Every shell.
    pub const ALL: [Self; 2] = [Self::Bash, Self::PowerShell];

    /// The command that makes a call with just these words, which are quoted where they need it.
    #[must_use]
    pub fn command(self, call: &[String]) -> String {
        let (plain, quote) = match self {
            Self::Bash => ("-_/.+:=", r"'\''"),
            // A parameter's name ends at a dot or a colon.
            Self::PowerShell => ("-_/", "''"),
        };
        let is_plain = |it: char| it.is_ascii_alphanumeric() || plain.contains(it);
        let words = call.iter().enumerate().map(|(place, word)| {
            if place == 0 || (!word.is_empty() && word.chars().all(is_plain)) {
                word.clone()
            } else {
                format!("'{}'", word.replace('\'', quote))
            }
        });
        words.collect::<Vec<_>>().join(" ")
    }
}

impl fmt::Display for Shell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Bash => "bash",
            Self::PowerShell => "powershell",
        })
    }
}

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The file.
    pub path: Arc<Path>,
    /// The line, counted from 1.
    pub line: u64,
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.path.display(), self.line)
    }
}

/// Where a case comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A generator made it.
    Generated {
        /// The run's seed.
        seed: u64,
        /// Its number among the run's cases for its shell.
        index: u64,
    },
    /// It was written as a test.
    Written(Place),
    /// Somebody really ran it. Such a command is never executed again.
    Recorded(Place),
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Generated { seed, index } => write!(formatter, "seed {seed}, input {index}"),
            Self::Written(place) | Self::Recorded(place) => place.fmt(formatter),
        }
    }
}

/// A command, with the folder that it would run in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// The shell that would run it.
    pub shell: Shell,
    /// Its text.
    pub command: String,
    /// The content of each file in the working folder, by a relative path that stays inside it.
    pub files: BTreeMap<String, String>,
    /// Where it comes from.
    pub origin: Origin,
    /// Whether it runs git, if its file says so.
    pub runs_git: Option<bool>,
    /// The kind of known limit that its file lists it under.
    pub known_limit: Option<String>,
}

impl Case {
    /// A case without files or labels.
    #[must_use]
    pub fn new(shell: Shell, command: String, origin: Origin) -> Self {
        Self {
            shell,
            command,
            files: BTreeMap::new(),
            origin,
            runs_git: None,
            known_limit: None,
        }
    }

    /// A case that the lab made up, and so may execute.
    #[must_use]
    pub fn made_up(shell: Shell, command: String) -> Self {
        Self::new(shell, command, Origin::Generated { seed: 0, index: 0 })
    }

    /// Another command in the same setting. The labels do not carry over.
    #[must_use]
    pub fn with_command(&self, command: String) -> Self {
        Self {
            files: self.files.clone(),
            ..Self::new(self.shell, command, self.origin.clone())
        }
    }

    /// A hash of the shell, the command and the files. It is the same on every machine.
    #[must_use]
    pub fn hash(&self) -> u64 {
        let files = self
            .files
            .iter()
            .flat_map(|(path, content)| [path, content]);
        let parts = [&self.command].into_iter().chain(files);
        parts.fold(self.shell as u64, |hash, part| {
            xxh3_64_with_seed(part.as_bytes(), hash)
        })
    }

    /// The permission to execute the case, which a recorded command never gets.
    #[must_use]
    pub fn executable(&self) -> Option<Executable<'_>> {
        (!matches!(self.origin, Origin::Recorded(_))).then_some(Executable(self))
    }
}

/// A case that may be executed in the sandbox, which takes nothing else.
#[derive(Clone, Copy, Debug)]
pub struct Executable<'a>(&'a Case);

impl Deref for Executable<'_> {
    type Target = Case;

    fn deref(&self) -> &Case {
        self.0
    }
}
