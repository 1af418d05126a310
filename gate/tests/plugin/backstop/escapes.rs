//! Commands that got git past the hook in a review. They are model-labelled.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use super::shell;
use crate::sandbox;
use crate::steps::write;

#[test]
fn each_is_refused_and_none_reaches_git() {
    sandbox::run(|sandbox| {
        let mut wrong = Vec::new();
        for (number, line) in include_str!("escapes.jsonl").lines().enumerate() {
            let case: Value = serde_json::from_str(line).unwrap();
            let folder = format!("/tmp/{number}");
            write(&format!("{folder}/.git/HEAD"), "ref: refs/heads/main\n");
            for (name, text) in case["files"].as_object().into_iter().flatten() {
                let path = format!("{folder}/{name}");
                write(&path, text.as_str().unwrap());
                fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
            }
            let command = shlex::try_quote(case["command"].as_str().unwrap()).unwrap();
            let start = match case["shell"].as_str().unwrap() {
                "powershell" => "pwsh -NoProfile -NonInteractive -Command",
                _ => "bash -c",
            };
            let run = shell(
                sandbox,
                &format!(
                "cd {folder}; mkdir .git/objects .git/refs; export XDG_STATE_HOME={folder}.state
                $GATE run -- {start} {command} >&2; $GATE log"
            ),
            );
            // A case that never came as far as git would prove nothing.
            if !run.stdout.contains("(backstop)") {
                wrong.push((line, run));
            }
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
        assert_eq!(sandbox::git_calls(), "");
    });
}
