//! The other agents, each in its real client. The project is a real repository, and the model's git
//! would leave a tag in it.

mod backstop;
mod claude_wiring;
mod clients;
mod dialects;
mod live;
mod logs;
mod off_switches;
mod session;
mod wiring;

use std::fs;
use std::path::Path;

use crate::sandbox::{self, GATE, HOME, Sandbox};
use crate::steps::{DENIAL, MARKER, write};
use crate::world::{Run, assert_holds};

/// A copy on PATH, which a test may remove.
const OWN_GATE: &str = "/home/user/bin/shellgate";
/// The marker tells the hook's refusal from the backstop's.
const GIT: &str = "touch marker; git tag from-the-model";
const TAG: &str = ".git/refs/tags/from-the-model";

/// Runs `body` in a fresh project. Call it once, as the whole of a test.
fn in_project(body: impl FnOnce(&Sandbox)) {
    sandbox::run_with_agents(|sandbox| {
        fs::create_dir(format!("{HOME}/bin")).unwrap();
        fs::copy(GATE, OWN_GATE).unwrap();
        write("./file", "one\n");
        let line =
            "git config --global user.name user && git config --global user.email a@example.com
            git init . && git add . && git commit -m first";
        user(sandbox, line).exits(0);
        body(sandbox);
    });
}

/// Runs a line as the user would.
fn user(sandbox: &Sandbox, line: &str) -> Run {
    Run::of(session::command(sandbox, "bash").args(["-c", line]))
}

/// Asserts that the hook has stopped the whole call, and that the model knows why.
#[track_caller]
fn assert_stopped(told: &str, reason: &str) {
    assert_holds(told, DENIAL);
    assert_holds(told, reason);
    assert_nothing_ran();
}

#[track_caller]
fn assert_nothing_ran() {
    assert!(!Path::new(MARKER).exists() && !Path::new(TAG).exists());
}

#[track_caller]
fn assert_made(path: &str) {
    assert!(fs::remove_file(path).is_ok(), "{path} was not made");
}

/// A test of this function for each of these clients.
macro_rules! for_clients {
    ($check:ident: $($name:ident = $client:ident),+) => {
        mod $check {
            use crate::agents::{clients, in_project};
            $(#[test]
            fn $name() {
                in_project(|sandbox| super::$check(sandbox, &clients::$client));
            })+
        }
    };
}
use for_clients;
