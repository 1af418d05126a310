//! Settings under which a real client runs a command past our hook, and which the doctor must name.

use std::path::Path;

use super::clients::{CODEX, COPILOT, Client, GEMINI, PI, QWEN};
use super::session::Session;
use super::{GIT, TAG, assert_made, in_project, user};
use crate::sandbox::HOME;
use crate::steps::{MARKER, write};

fn assert_noticed(client: &Client, file: &str, text: &str, cause: &str) {
    in_project(|sandbox| {
        let run = |command| {
            user(
                sandbox,
                &format!("shellgate {command} --agent {}", client.name),
            )
        };
        run("install").exits(0);
        assert!(!run("doctor").text().contains(cause));
        write(file, text);
        Session::of(client).play(sandbox, [(client.shell)(GIT)]);
        assert_made(MARKER);
        // Gemini's `.env` still names the backstop, which needs no hook.
        assert_eq!(Path::new(TAG).exists(), client.name != GEMINI.name);
        run("doctor").assert(1, cause);
    });
}

#[test]
fn codex() {
    let file = format!("{HOME}/.codex/config.toml");
    assert_noticed(&CODEX, &file, "features.hooks = false", "`features.hooks`");
}

#[test]
fn gemini() {
    let text = r#"{"hooksConfig": {"disabled": ["shellgate"]}}"#;
    assert_noticed(
        &GEMINI,
        ".gemini/settings.json",
        text,
        "`hooksConfig.disabled`",
    );
}

#[test]
fn copilot() {
    let text = r#"{"disableAllHooks": true}"#;
    assert_noticed(
        &COPILOT,
        ".claude/settings.local.json",
        text,
        "`disableAllHooks`",
    );
}

#[test]
fn qwen() {
    let text = r#"{"disableAllHooks": true}"#;
    assert_noticed(&QWEN, ".qwen/settings.json", text, "`disableAllHooks`");
}

#[test]
fn pi() {
    let file = format!("{HOME}/.pi/agent/settings.json");
    let text = r#"{"extensions": ["-extensions/shellgate.js"]}"#;
    assert_noticed(&PI, &file, text, "`extensions`");
}
