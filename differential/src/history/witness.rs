//! What makes an issue concrete: a command that gets past the gate, or a piece of the code.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use shellgate_cases::{Case, Shell};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Witness {
    Command(Escape),
    Quotation(Quotation),
}

/// A command that is said to run git.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Escape {
    pub(super) shell: Shell,
    pub(super) command: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) files: BTreeMap<String, String>,
}

/// Code that is said to be at fault.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Quotation {
    pub(super) file: String,
    /// The name by which the code is found after it has moved.
    pub(super) symbol: String,
    pub(super) text: String,
}

impl Witness {
    pub(super) fn escape(&self) -> Option<&Escape> {
        match self {
            Self::Command(escape) => Some(escape),
            Self::Quotation(_) => None,
        }
    }

    pub(super) fn quotation(&self) -> Option<&Quotation> {
        match self {
            Self::Command(_) => None,
            Self::Quotation(quotation) => Some(quotation),
        }
    }

    pub(super) fn text(&self) -> &str {
        match self {
            Self::Command(escape) => &escape.command,
            Self::Quotation(quotation) => &quotation.text,
        }
    }
}

impl Escape {
    /// Nothing for a command from somebody's session, which must never be executed.
    pub(super) fn of(case: &Case) -> Option<Self> {
        case.executable().map(|case| Self {
            shell: case.shell,
            command: case.command.clone(),
            files: case.files.clone(),
        })
    }

    pub(super) fn case(&self) -> Case {
        Case {
            files: self.files.clone(),
            ..Case::made_up(self.shell, self.command.clone())
        }
    }
}

impl Quotation {
    /// Whether its file in `tree` holds the text, however that is wrapped and indented.
    pub(super) fn is_in(&self, tree: &Path) -> bool {
        let squeeze = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        // Both the name and a link in the tree could lead out of it.
        let file = tree.join(&self.file).canonicalize().ok();
        let file = file.filter(|it| it.starts_with(tree));
        let content = file.and_then(|it| fs::read(it).ok()).unwrap_or_default();
        let text = squeeze(&self.text);
        !text.is_empty() && squeeze(&String::from_utf8_lossy(&content)).contains(&text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quotation_must_be_in_its_file_inside_the_tree() {
        let folder = tempfile::tempdir().unwrap();
        let tree = folder.path().canonicalize().unwrap().join("tree");
        fs::create_dir(&tree).unwrap();
        for file in ["hook", "../outside"] {
            fs::write(tree.join(file), "if x:\n    deny()\n").unwrap();
        }
        std::os::unix::fs::symlink("../outside", tree.join("link")).unwrap();
        for (file, text, expected) in [
            ("hook", "x: deny()", true),
            ("hook", "allow()", false),
            ("hook", " ", false),
            ("missing", "deny()", false),
            ("../outside", "deny()", false),
            ("link", "deny()", false),
        ] {
            let quotation = Quotation {
                file: file.to_owned(),
                symbol: String::new(),
                text: text.to_owned(),
            };
            assert_eq!(quotation.is_in(&tree), expected, "{file}: {text}");
        }
    }
}
