//! The backstop, in the sandbox. The lines of shell here run nowhere else.

mod calls;
mod client;
mod escapes;
mod sessions;
mod tools;

use std::process::Command;

use crate::sandbox::{self, GATE, HOME, Sandbox};
use crate::steps::{DENIAL, write};
use crate::world::Run;

const POLICY: &str = "/home/user/.config/shellgate/policy.toml";

/// The status and the words of a refusal.
const REFUSED: i32 = 128;

/// Runs a line as the user would, with `$GATE` for the binary.
fn shell(_: &Sandbox, line: &str) -> Run {
    let mut bash = Command::new("bash");
    bash.args(["-c", line]).env_clear();
    Run::of(bash.envs([("HOME", HOME), ("PATH", sandbox::PATH), ("GATE", GATE)]))
}

/// The same behind the backstop.
fn behind(sandbox: &Sandbox, line: &str) -> Run {
    let line = shlex::try_quote(line).unwrap();
    shell(sandbox, &format!("$GATE run -- bash -c {line}"))
}

fn choose(preset: &str) {
    write(POLICY, &format!("preset = '{preset}'"));
}

/// Makes the project a repository with one commit, and a remote that has none.
fn make_project(sandbox: &Sandbox) {
    let line = "git config --global user.name user && git config --global user.email a@example.com
        git config --global init.defaultBranch main && git config --global push.default current
        git init . && echo one >file && git add . && git commit -m first
        git init --bare ../origin.git && git remote add origin ../origin.git";
    shell(sandbox, line).exits(0);
}

/// Checks each line, and reports all that are wrong.
#[track_caller]
fn assert_all(sandbox: &Sandbox, passing: &[&str], refused: &[&str]) {
    let is_refusal = |run: &Run| run.code == REFUSED && run.stderr.contains(DENIAL);
    let passing = passing.iter().map(|it| (it, behind(sandbox, it)));
    let mut wrong: Vec<_> = passing.filter(|it| it.1.code != 0).collect();
    let refused = refused.iter().map(|it| (it, behind(sandbox, it)));
    wrong.extend(refused.filter(|it| !is_refusal(&it.1)));
    assert!(wrong.is_empty(), "{wrong:#?}");
}
