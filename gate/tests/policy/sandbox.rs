//! What the tests against real git share: the calls that a shape spells, and a place to run them.

use std::fs;
use std::io::{Seek, Write};
use std::process::Command;

use shellgate::{Policy, Request, Shell, Verdict, decide};

/// The shell functions with which the lab, too, measures what a call has done.
const MEASURES: &str = include_str!("../../../differential/oracles/src/effects/measures.sh");

/// Each way to begin a call of a shape's command.
pub(crate) fn starts(command: &str) -> Vec<String> {
    let mut starts = vec![String::new()];
    for word in command.split(' ') {
        let longer = |start: &String| {
            word.split('|')
                .map(|it| format!("{start}{it} "))
                .collect::<Vec<_>>()
        };
        starts = starts.iter().flat_map(longer).collect();
    }
    starts
}

/// An entry of a shape's options as a word, without a value.
pub(crate) fn spelled(entry: &str) -> String {
    let name = entry.trim_end_matches("[=]").trim_end_matches('=');
    name.replace("NUM", "1")
}

pub(crate) fn passes(policy: &Policy, call: &str) -> bool {
    let verdict = decide(policy, &Request::new(Shell::Bash, call));
    matches!(verdict, Verdict::Pass(_))
}

/// The lines that a script prints, which is given `lines` as its input.
pub(crate) fn run(script: &str, arguments: &[&str], lines: &[String]) -> Vec<String> {
    let mut input = tempfile::tempfile().unwrap();
    writeln!(input, "{}", lines.join("\n")).unwrap();
    input.rewind().unwrap();
    let mut command = Command::new("bwrap");
    command
        .args(["--unshare-all", "--die-with-parent", "--new-session"])
        .args(["--uid", "1000", "--gid", "1000", "--hostname", "sandbox"])
        .args([
            "--clearenv",
            "--setenv",
            "PATH",
            "/usr/local/bin:/usr/bin:/bin",
        ])
        .args(["--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", "/scratch"])
        .args(["--ro-bind", "/usr", "/usr"]);
    for path in ["/bin", "/lib", "/lib64"] {
        match fs::read_link(path) {
            Ok(target) => command.arg("--symlink").arg(target).arg(path),
            Err(_) => command.args(["--ro-bind-try", path, path]),
        };
    }
    command.args(["bash", "-c", &[MEASURES, script].concat(), "script"]);
    let output = command.args(arguments).stdin(input).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let printed = String::from_utf8(output.stdout).unwrap();
    printed.lines().map(str::to_owned).collect()
}
