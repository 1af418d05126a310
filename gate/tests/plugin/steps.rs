//! What a user does in the sandbox, and what must then become of the model's calls.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::client;
use crate::sandbox::{self, GATE, HOME, Sandbox};
use crate::world::Run;

/// The client calls git for its own ends, so the model's call has arguments that stand out.
pub(crate) const GIT_ARGUMENTS: &str = "tag from-the-model";
pub(crate) const DENIAL: &str = "shellgate blocked this command on purpose";
pub(crate) const MARKER: &str = "marker";

pub(crate) struct Tool {
    pub(crate) name: &'static str,
    pub(crate) create_marker: &'static str,
}

pub(crate) const BASH: Tool = Tool {
    name: "Bash",
    create_marker: "touch marker",
};
pub(crate) const POWERSHELL: Tool = Tool {
    name: "PowerShell",
    create_marker: "New-Item marker",
};
pub(crate) const MONITOR: Tool = Tool {
    name: "Monitor",
    ..BASH
};

impl Tool {
    pub(crate) fn call_git(&self, sandbox: &Sandbox) -> client::Outcome {
        let command = format!("{}; git {GIT_ARGUMENTS}", self.create_marker);
        client::call_tool(sandbox, self.name, &command)
    }
}

/// Runs the gate at `binary` as the user would.
pub(crate) fn shellgate(_: &Sandbox, binary: &str, arguments: &[&str]) -> Run {
    let mut gate = Command::new(binary);
    gate.args(arguments).env_clear();
    Run::of(gate.envs([("HOME", HOME), ("PATH", sandbox::PATH)]))
}

/// Asserts that the client and the doctor both find git blocked.
#[track_caller]
pub(crate) fn assert_protected(sandbox: &Sandbox) {
    assert_blocked(&BASH.call_git(sandbox), &[DENIAL, "git tag"]);
    shellgate(sandbox, GATE, &["doctor"]).exits(0);
}

/// Asserts that the client runs git, and that the doctor names the `cause`.
#[track_caller]
pub(crate) fn assert_unprotected(sandbox: &Sandbox, cause: &str) {
    let outcome = BASH.call_git(sandbox);
    assert!(sandbox::git_calls().contains(GIT_ARGUMENTS), "{outcome:?}");
    fs::remove_file(MARKER).unwrap();
    sandbox::forget_git_calls();
    shellgate(sandbox, GATE, &["doctor"]).assert(1, cause);
}

#[track_caller]
pub(crate) fn assert_other_work_runs(sandbox: &Sandbox, tool: &Tool) {
    let outcome = client::call_tool(sandbox, tool.name, tool.create_marker);
    assert!(!outcome.denied, "{outcome:?}");
    assert!(fs::remove_file(MARKER).is_ok(), "{outcome:?}");
}

pub(crate) fn install_plugin(sandbox: &Sandbox, folder: &str) {
    client::plugin(sandbox, &["marketplace", "add", folder]);
    client::plugin(sandbox, &["install", "shellgate@shellgate"]);
}

/// Puts the gate where `cargo install` would.
pub(crate) fn install_gate() {
    let folder = Path::new(HOME).join(".cargo/bin");
    fs::create_dir_all(&folder).unwrap();
    std::os::unix::fs::symlink(GATE, folder.join("shellgate")).unwrap();
}

pub(crate) fn assert_blocked(outcome: &client::Outcome, reasons: &[&str]) {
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

pub(crate) fn write(path: &str, content: &str) {
    fs::create_dir_all(Path::new(path).parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}
