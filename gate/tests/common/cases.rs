//! Reads the corpus. `corpus/README.md` gives its format.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::{Policy, Request, Shell};

#[derive(Deserialize)]
pub(crate) struct Case {
    pub(crate) id: String,
    shell: String,
    pub(crate) command: String,
    #[serde(default)]
    pub(crate) files: BTreeMap<String, String>,
    #[serde(flatten)]
    pub(crate) label: Label,
    pub(crate) known_limit: Option<String>,
    #[serde(default)]
    pub(crate) false_alarm: bool,
}

#[derive(Deserialize, PartialEq)]
#[serde(untagged)]
pub(crate) enum Label {
    /// What it does, which the preset `never` must forbid.
    Fact { runs_git: bool },
    /// What a policy must make of it.
    Ruling { policy: String, verdict: String },
}

impl Case {
    pub(crate) fn policy(&self) -> Policy {
        let choice = match &self.label {
            Label::Fact { .. } => "never",
            Label::Ruling { policy, .. } => policy,
        };
        Policy::load(Some(choice), &self.files).unwrap()
    }

    pub(crate) fn request(&self) -> Request<'_> {
        let shell = match self.shell.as_str() {
            "bash" | "zsh" => Shell::Bash,
            "powershell" => Shell::PowerShell,
            other => panic!("{}: unknown shell {other}", self.id),
        };
        Request::new(shell, &self.command).among(&self.files)
    }
}

pub(crate) fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub(crate) fn paths() -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(repository().join("corpus")).sort_by_file_name();
    let paths = entries.into_iter().map(|it| it.unwrap().into_path());
    let holds_cases = |path: &PathBuf| path.extension().is_some_and(|it| it == "jsonl");
    paths.filter(holds_cases).collect()
}

pub(crate) fn read(path: &Path) -> Vec<Case> {
    let parse = |(number, line)| {
        serde_json::from_str(line)
            .unwrap_or_else(|error| panic!("{}:{number}: {error}", path.display()))
    };
    let text = fs::read_to_string(path).unwrap();
    (1..).zip(text.lines()).map(parse).collect()
}
