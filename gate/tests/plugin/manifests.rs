//! The plugin's JSON files.

use std::fs;

use serde_json::Value;

use crate::{client, sandbox, tools};

fn read(path: &str) -> Value {
    serde_json::from_slice(&fs::read(tools::repository().join(path)).unwrap()).unwrap()
}

pub(crate) fn hook() -> Value {
    read("hooks/hooks.json")["hooks"]["PreToolUse"][0]["hooks"][0].take()
}

fn validate(manifest: &str) {
    sandbox::run(|sandbox| {
        let path = format!("{}/.claude-plugin/{manifest}", sandbox::REPOSITORY);
        client::plugin(sandbox, &["validate", "--strict", &path]);
    });
}

#[test]
fn the_plugin_is_valid() {
    validate("plugin.json");
}

#[test]
fn the_marketplace_is_valid() {
    validate("marketplace.json");
}

/// Users get an update only when the manifest's version changes.
#[test]
fn the_plugin_has_the_version_of_the_crate() {
    let version = &read(".claude-plugin/plugin.json")["version"];
    assert_eq!(version, env!("CARGO_PKG_VERSION"));
}

/// The validator accepts a misspelt key, and a timeout would then let the command run.
#[test]
fn a_timeout_blocks() {
    assert_eq!(hook()["timeout"], 10);
    assert_eq!(hook()["onFailure"], "block");
}
