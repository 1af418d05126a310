//! A permitted call as it is written, in a policy file and in a pack alike. The build script
//! includes this file, so it uses nothing else of the crate.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WrittenShape {
    pub(crate) id: Spanned<String>,
    pub(crate) reason: Option<String>,
    pub(crate) command: Spanned<String>,
    #[serde(default)]
    pub(crate) options: Vec<Spanned<String>>,
    #[serde(default)]
    pub(crate) requires: Vec<Spanned<String>>,
    #[serde(default)]
    pub(crate) operands: Operands,
    #[serde(default)]
    pub(crate) inspects: bool,
    #[serde(default)]
    pub(crate) shell: WrittenShell,
    #[serde(default)]
    pub(crate) examples: Vec<Example>,
    #[serde(default)]
    pub(crate) near_misses: Vec<Example>,
}

impl WrittenShape {
    /// The options with each `@name` replaced by that set. An error is the name of a missing one.
    pub(crate) fn spelled_out(
        options: &[Spanned<String>],
        sets: &BTreeMap<String, Vec<Spanned<String>>>,
    ) -> Result<Vec<Spanned<String>>, Spanned<String>> {
        let mut spelled = Vec::new();
        for option in options {
            let Some(name) = option.get_ref().strip_prefix('@') else {
                spelled.push(option.clone());
                continue;
            };
            // A set cannot hold itself.
            let mut others = sets.clone();
            let set = others.remove(name).ok_or_else(|| option.clone())?;
            spelled.extend(Self::spelled_out(&set, &others)?);
        }
        Ok(spelled)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum WrittenShell {
    #[default]
    Bash,
    Powershell,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(
    untagged,
    expecting = "a command in quotes, or `{ powershell = \"…\" }`"
)]
pub(crate) enum Example {
    Plain(String),
    PowerShell { powershell: String },
}

impl Example {
    /// Its shell and its text, in a shape whose `shell` is `usual`.
    pub(crate) fn command(&self, usual: WrittenShell) -> (WrittenShell, &str) {
        match self {
            Self::Plain(command) => (usual, command),
            Self::PowerShell { powershell } => (WrittenShell::Powershell, powershell),
        }
    }
}

/// What the operands of a permitted call may be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Operands {
    None,
    /// Any, and after `--` computed ones too.
    #[default]
    Any,
    /// Any that cannot be options, for a command that drops the `--` and reads the rest again.
    Plain,
    /// The same, but one word after `--` is the file, whatever it is.
    Revised,
    /// One known name that is no verb for changing a log of references.
    Reference,
    /// Only after `--`, since another word would be a subcommand.
    Paths,
    /// One, for a command that would assign a second.
    One,
    /// A key with a dot, which is no subcommand. All that followed would be its value.
    Key,
    /// Any, provided that the options come first.
    Last,
    /// A remote and references, none of which forces or deletes.
    Refspecs,
    /// Any that cannot be options, or the address of a remote that starts a helper program.
    Addresses,
    /// At least one path, and none that stands for files which it does not name, as `.` and `'*'` do.
    Named,
    /// One name that is no path.
    Branch,
    /// Paths, perhaps after `HEAD`. Another commit would move the branch.
    Unstaged,
}
