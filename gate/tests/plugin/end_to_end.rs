//! The real client, with the plugin installed as a user would install it.
//!
//! A broken plugin blocks too, so each denial is checked for its reason and paired with a command
//! that must run.

use std::fs;
use std::path::Path;

use crate::client;
use crate::sandbox::{self, GATE, HOME, PLUGIN, Sandbox};

/// The client calls git for its own ends, so the model's call has arguments that stand out.
const GIT_ARGUMENTS: &str = "tag from-the-model";
const DENIAL: &str = "shellgate blocked this command on purpose";
const MARKER: &str = "marker";

struct Tool {
    name: &'static str,
    create_marker: &'static str,
}

const BASH: Tool = Tool {
    name: "Bash",
    create_marker: "touch marker",
};
const POWERSHELL: Tool = Tool {
    name: "PowerShell",
    create_marker: "New-Item marker",
};
const MONITOR: Tool = Tool {
    name: "Monitor",
    ..BASH
};

impl Tool {
    fn call_git(&self, sandbox: &Sandbox) -> client::Outcome {
        let command = format!("{}; git {GIT_ARGUMENTS}", self.create_marker);
        client::call_tool(sandbox, self.name, &command)
    }
}

fn install_plugin(sandbox: &Sandbox) {
    client::plugin(sandbox, &["marketplace", "add", PLUGIN]);
    client::plugin(sandbox, &["install", "shellgate@shellgate"]);
}

/// Puts the gate where `cargo install` would.
fn install_gate() {
    let folder = Path::new(HOME).join(".cargo/bin");
    fs::create_dir_all(&folder).unwrap();
    std::os::unix::fs::symlink(GATE, folder.join("shellgate")).unwrap();
}

fn assert_blocked(outcome: &client::Outcome, reasons: &[&str]) {
    assert!(outcome.denied, "{outcome:?}");
    for reason in reasons {
        assert!(
            outcome.tool_result.contains(reason),
            "no {reason:?} in {outcome:?}"
        );
    }
    assert!(!Path::new(MARKER).exists());
    assert!(!sandbox::git_calls().contains(GIT_ARGUMENTS));
}

fn check_git_is_blocked(tool: &Tool) {
    sandbox::run(|sandbox| {
        install_plugin(sandbox);
        install_gate();
        assert_blocked(&tool.call_git(sandbox), &[DENIAL, "git tag"]);
    });
}

fn check_other_work_runs(tool: &Tool) {
    sandbox::run(|sandbox| {
        install_plugin(sandbox);
        install_gate();
        let outcome = client::call_tool(sandbox, tool.name, tool.create_marker);
        assert!(!outcome.denied, "{outcome:?}");
        assert!(Path::new(MARKER).exists(), "{outcome:?}");
    });
}

#[test]
fn bash_cannot_run_git() {
    check_git_is_blocked(&BASH);
}

#[test]
fn bash_runs_other_work() {
    check_other_work_runs(&BASH);
}

#[test]
fn powershell_cannot_run_git() {
    check_git_is_blocked(&POWERSHELL);
}

#[test]
fn powershell_runs_other_work() {
    check_other_work_runs(&POWERSHELL);
}

#[test]
fn monitor_cannot_run_git() {
    check_git_is_blocked(&MONITOR);
}

#[test]
fn a_missing_binary_blocks_and_says_how_to_install() {
    sandbox::run(|sandbox| {
        install_plugin(sandbox);
        let outcome = client::call_tool(sandbox, BASH.name, BASH.create_marker);
        let install = format!("cargo install --locked --path \"{PLUGIN}/gate\"");
        assert_blocked(&outcome, &["its binary is not in the plugin", &install]);
    });
}

/// The control: the marker and the stub do show a command that ran.
#[test]
fn without_the_plugin_git_runs() {
    sandbox::run(|sandbox| {
        for (earlier_calls, tool) in [BASH, POWERSHELL].iter().enumerate() {
            let outcome = tool.call_git(sandbox);
            let calls = sandbox::git_calls().matches(GIT_ARGUMENTS).count();
            assert_eq!(calls, earlier_calls + 1, "{outcome:?}");
            fs::remove_file(MARKER).unwrap();
        }
    });
}
