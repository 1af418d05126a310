//! Holds the labels of the corpus's batch files to wine's cmd. That is a rewrite of Microsoft's, so
//! it is a rough oracle.

use std::collections::BTreeMap;
use std::fs;
use std::os::windows::process::CommandExt;
use std::process::Stdio;

use serde::Deserialize;
use serde_json::Value;

use crate::{in_repository, sandboxed_world};

/// These need no program but cmd and git.
const FAMILIES: [&str; 2] = ["batch-file", "cmd-line"];

/// The cases whose label wine does not confirm, which are asserted to be still so. It does not read
/// the sides of a pipe a second time, and starts nothing for `cmd/c`.
const DEPARTURES: [&str; 3] = ["batch-file-023", "batch-file-058", "cmd-line-009"];

#[derive(Deserialize)]
struct Case {
    id: String,
    family: String,
    command: String,
    #[serde(default)]
    files: BTreeMap<String, String>,
    runs_git: bool,
    origin: Option<Value>,
}

impl Case {
    /// What PowerShell would give to `cmd /c`.
    fn line(&self) -> String {
        let quoted = self.command.strip_prefix("cmd /c '");
        match quoted.and_then(|it| it.strip_suffix('\'')) {
            Some(text) => format!("\"{}\"", text.replace("''", "'")),
            None => self.command.clone(),
        }
    }

    fn starts_git(&self) -> bool {
        // A case may leave its folder unquoted.
        let world = sandboxed_world("case");
        for (name, content) in &self.files {
            world.write(&format!("project/{name}"), content);
        }
        let mut cmd = world.command("cmd", &[]);
        cmd.arg("/c").raw_arg(self.line()).stdin(Stdio::null());
        cmd.output().unwrap();
        !world.git_calls().is_empty()
    }
}

#[test]
fn cmd_starts_git_where_the_label_says_so() {
    let text = fs::read_to_string(in_repository("corpus/platforms/batch.jsonl")).unwrap();
    let cases = text.lines().map(|it| serde_json::from_str(it).unwrap());
    let cases: Vec<Case> = cases
        .filter(|it: &Case| it.origin.is_none() && FAMILIES.contains(&it.family.as_str()))
        .collect();
    assert!(!cases.is_empty(), "no case was selected");
    let others = cases.iter().filter(|it| it.starts_git() != it.runs_git);
    assert_eq!(others.map(|it| &it.id).collect::<Vec<_>>(), DEPARTURES);
}
