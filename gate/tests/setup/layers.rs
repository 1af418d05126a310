//! Which of Claude Code's settings files count, and how one overrides another.

use std::fs;

use serde_json::{Value, json};

use crate::doctor::{MANAGED, PROTECTED, real_hook};
use crate::{GATE, LOCAL, PROJECT, Run, USER, World, settings};

const LATER: &str = "managed/managed-settings.d/later.json";
const PLUGINS_ONLY: &str = "strictPluginOnlyCustomization";

/// A hook under which `git status` passes, so that `check` tells whether it counts.
fn lenient_hook() -> Value {
    let mut hook = real_hook();
    hook["args"] = json!(["hook", "--policy", "read-only"]);
    hook
}

fn world_with_hook(file: &str) -> World {
    let world = World::new();
    world.write(file, settings("*", &json!([lenient_hook()])));
    world
}

fn counts_in(world: &World, folder: &str) -> bool {
    let mut check = world.command(GATE, &["check", "git status"]);
    Run::of(check.current_dir(world.path(folder))).code == 0
}

#[track_caller]
fn check(hook_file: &str, others: &[(&str, Value)], counts: bool) {
    let world = world_with_hook(hook_file);
    for (file, settings) in others {
        world.write(file, settings.to_string());
    }
    assert_eq!(counts_in(&world, "project"), counts, "{others:?}");
}

#[test]
fn a_later_managed_file_overrides_a_restriction_but_lists_add_up() {
    for (key, first, later, counts) in [
        (PLUGINS_ONLY, json!(false), json!(["skills"]), true),
        (
            PLUGINS_ONLY,
            json!(false),
            json!(["skills", "hooks"]),
            false,
        ),
        (PLUGINS_ONLY, json!(["hooks"]), json!(["skills"]), false),
        (PLUGINS_ONLY, json!(true), json!(false), true),
        ("allowManagedHooksOnly", json!(true), json!("false"), true),
        // What cannot be read is taken for the strictest.
        ("allowManagedHooksOnly", json!(false), json!([]), false),
    ] {
        let files = [
            (MANAGED, json!({ key: first })),
            (LATER, json!({ key: later })),
        ];
        check(USER, &files, counts);
    }
}

#[test]
fn only_managed_settings_overrule_the_user_or_switch_off_a_managed_hook() {
    let disables = |file, value| (file, json!({ "disableAllHooks": value }));
    check(
        LOCAL,
        &[disables(USER, true), disables(PROJECT, false)],
        false,
    );
    check(
        LOCAL,
        &[disables(USER, true), disables(MANAGED, false)],
        true,
    );
    check(
        USER,
        &[disables(PROJECT, true), disables(LOCAL, false)],
        true,
    );
    check(MANAGED, &[disables(USER, true)], true);
    check(MANAGED, &[disables(LATER, true)], false);
    check(
        MANAGED,
        &[(LATER, json!({ "allowManagedHooksOnly": true }))],
        true,
    );
}

#[test]
fn only_visible_json_files_are_parts_of_the_managed_settings() {
    for (name, counts) in [("a.json", true), (".a.json", false), ("a.json.bak", false)] {
        check(&format!("managed/managed-settings.d/{name}"), &[], counts);
    }
}

#[test]
fn a_shell_line_counts_only_if_bash_reads_it() {
    let line = "shellgate hook --policy read-only";
    for (mut hook, shell, counts) in [
        (json!({ "type": "command", "command": line }), "bash", true),
        (
            json!({ "type": "command", "command": line }),
            "powershell",
            false,
        ),
        (lenient_hook(), "powershell", true),
    ] {
        let world = World::new();
        hook["shell"] = json!(shell);
        world.write(USER, settings("*", &json!([hook])));
        assert_eq!(counts_in(&world, "project"), counts, "{hook}");
    }
}

/// Makes `side` a worktree of the repository whose git folder is `common`.
fn link_worktree(world: &World, common: &str) {
    let own = format!("{common}/worktrees/side");
    world.write("side/.git", format!("gitdir: ../{own}\n"));
    world.write(
        &format!("{own}/gitdir"),
        world.path("side/.git").to_str().unwrap(),
    );
    world.write(&format!("{own}/commondir"), "../..\n");
}

#[test]
fn a_linked_worktree_has_the_local_settings_of_a_main_checkout_that_knows_it() {
    let world = world_with_hook(LOCAL);
    link_worktree(&world, "project/.git");
    assert!(counts_in(&world, "side"));
    world.write("copy/.git", world.read("side/.git"));
    assert!(!counts_in(&world, "copy"));
}

#[test]
fn neither_a_bare_repository_nor_the_home_folder_is_a_main_checkout() {
    for (folder, common) in [("project", "bare.git"), ("home", ".git")] {
        let world = world_with_hook(&format!("{folder}/.claude/settings.local.json"));
        link_worktree(&world, &format!("{folder}/{common}"));
        assert!(!counts_in(&world, "side"), "{folder}");
    }
}

#[test]
fn an_ignored_file_is_a_problem_only_if_it_bears_on_the_hook() {
    for (file, text, label) in [
        (PROJECT, r#"{"model": 5}"#, "warning"),
        (PROJECT, r#"{"model": 5, "env": {}}"#, "PROBLEM"),
        (MANAGED, r#"{"hooks": {"PermissionRequest": 5}}"#, "PROBLEM"),
    ] {
        let world = World::new();
        world.write(file, text);
        let report = world.doctor().says(&format!("{label}  Claude Code"));
        report.says("none is installed in the settings that load");
    }
}

#[test]
fn the_doctor_says_when_there_are_no_settings() {
    let report = World::new().doctor().says("there are none");
    report.says("there is 1 problem.");
}

#[test]
fn a_variable_that_keeps_its_value_moves_nothing() {
    let world = world_with_hook(USER);
    let env = json!({ "CLAUDE_CONFIG_DIR": world.path("home/.claude"), "XDG_CONFIG_HOME": world.path("config") });
    world.write(MANAGED, json!({ "env": env }).to_string());
    let mut doctor = world.doctor_command();
    Run::of(doctor.env("XDG_CONFIG_HOME", world.path("config"))).assert(0, PROTECTED);
}

#[test]
fn claude_config_dir_moves_the_state_and_its_variables() {
    let world = world_with_hook("moved/settings.json");
    let state = "moved/.claude.json";
    // The state grows with every project, far beyond the size of any settings.
    let padding = " ".repeat(1 << 20);
    world.write(state, padding + r#"{"env": {"CLAUDE_CODE_SIMPLE": "1"}}"#);
    let mut doctor = world.doctor_command();
    Run::of(doctor.env("CLAUDE_CONFIG_DIR", world.path("moved"))).assert(1, state);
}

#[test]
fn the_highest_file_decides_whether_skills_run_inline_commands() {
    const SWITCH: &str = "disableSkillShellExecution";
    let world = world_with_hook(USER);
    world.write(PROJECT, json!({ SWITCH: false }).to_string());
    world.write(LOCAL, json!({ SWITCH: true }).to_string());
    assert!(!world.doctor().stdout.contains(SWITCH));
    fs::remove_file(world.path(LOCAL)).unwrap();
    world.doctor().says(SWITCH);
}
