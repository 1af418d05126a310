//! `check` and its like use the policy of the installed hook.

use std::fs;

use serde_json::json;

use crate::{GATE, LOCAL, PROJECT, Run, USER, World, settings};

const DIFFER: &str = "the policies differ";

fn hook_with(policy: &str) -> String {
    let hook = json!({ "type": "command", "command": crate::world::real_path(GATE), "args": ["hook", "--policy", policy] });
    settings("Bash", &json!([hook]))
}

#[test]
fn the_hooks_policy_decides_in_silence() {
    let world = World::new();
    world.run(&["check", "git status"]).exits(1);
    world.install(&["--policy", "read-only"]);
    for arguments in [
        &["check", "git status"][..],
        &["check", "--policy", "read-only", "git status"],
    ] {
        assert_eq!(world.run(arguments).exits(0).stderr, "");
    }
    world.run(&["shapes"]).prints("git status");
    world.write("line", r#"{"command":"git status"}"#);
    let line = fs::File::open(world.path("line")).unwrap();
    Run::of(world.command(GATE, &["check", "--batch"]).stdin(line)).prints(r#""verdict":"pass""#);
}

#[cfg(unix)]
#[test]
fn another_policy_is_obeyed_and_named() {
    let world = World::new();
    let check = || {
        world
            .run(&["check", "--policy", "everyday", "git add ."])
            .exits(0)
    };
    assert_eq!(check().stderr, "");
    world.install(&[]);
    check()
        .complains(DIFFER)
        .complains(USER)
        .complains(crate::POLICY);

    world.write(crate::POLICY, "");
    world.link("project/same.toml", world.path(crate::POLICY));
    assert_eq!(
        world.run(&["check", "--policy", "same.toml", "ls"]).stderr,
        ""
    );
}

#[test]
fn of_several_hooks_the_highest_decides() {
    let world = World::new();
    world.install(&["--policy", "everyday"]);
    world.install(&["--local", "--policy", "read-only"]);
    let check = |command| world.run(&["check", command]).complains(DIFFER);
    check("git add .")
        .exits(1)
        .complains("uses the preset everyday");
    check("git status").exits(0);
    world.write("managed/managed-settings.json", hook_with("never"));
    check("git status").exits(1).complains(LOCAL);
}

#[test]
fn a_hook_that_would_not_run_does_not_count() {
    let world = World::new();
    for text in [
        hook_with("everyday").replace("Bash", "Write"),
        hook_with("everyday").replace("PreToolUse", "SessionStart"),
        hook_with("everyday").replacen('{', r#"{"disableAllHooks":true,"#, 1),
    ] {
        world.write(USER, text);
        world.run(&["check", "git status"]).exits(1);
    }
}

#[cfg(unix)]
#[test]
fn the_plugin_uses_the_users_own_policy() {
    let world = World::new();
    world.link("plugin/hooks", crate::repository().join("hooks"));
    world.write(USER, r#"{"enabledPlugins": {"shellgate@team": true}}"#);
    let record =
        json!({ "plugins": { "shellgate@team": [{ "installPath": world.path("plugin") }] } });
    world.write(
        "home/.claude/plugins/installed_plugins.json",
        record.to_string(),
    );
    world
        .run(&["check", "--policy", "everyday", "ls"])
        .complains(DIFFER)
        .complains("hooks.json");
}

#[test]
fn a_projects_hook_holds_in_the_folders_of_its_repository() {
    let world = World::new();
    world.write("project/.git/HEAD", "");
    world.write("project/src/ship.sh", "git push");
    world.write(
        "project/rule.toml",
        "preset = 'read-only'\ntrusted = ['src/ship.sh']",
    );
    for policy in ["${CLAUDE_PROJECT_DIR}/rule.toml", "rule.toml"] {
        world.write(PROJECT, hook_with(policy));
        let mut check = world.command(GATE, &["check", "git status; sh ship.sh"]);
        Run::of(check.current_dir(world.path("project/src"))).exits(0);
    }
}

#[cfg(unix)]
#[test]
fn unreadable_settings_are_only_a_warning() {
    let world = World::new();
    world.write(USER, "{\u{1b}");
    world.make_fifo(PROJECT);
    world.write(LOCAL, hook_with("read-only"));
    let run = world.run(&["check", "git status"]).exits(0);
    run.complains("may differ")
        .complains(USER)
        .complains(PROJECT);
}

#[test]
fn a_missing_policy_is_traced_to_its_hook() {
    let world = World::new();
    world.write(USER, hook_with("/gone.toml"));
    world
        .run(&["check", "ls"])
        .assert(2, "/gone.toml")
        .says(USER);
}
