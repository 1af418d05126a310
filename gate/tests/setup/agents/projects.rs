//! Which folder and which policy a client's hook takes for the project's.

use serde_json::json;

use super::{COPILOT_AS_CLAUDE, QWEN};
use crate::{GATE, PROJECT, Run, USER, World, holding, settings};

#[test]
fn a_teams_policy_is_found_from_the_folder_of_its_settings() {
    let world = World::new();
    for file in [".git", ".qwen/settings.json", "src/rule.toml"] {
        world.write(&format!("project/{file}"), "");
    }
    world.write("project/rule.toml", "preset = 'read-only'");
    let mut call = QWEN.shell_payload(&world, "git status");
    call["cwd"] = json!(world.path("project/src"));
    let mut hook = world.command(
        GATE,
        &["hook", "--agent", "qwen", "--policy", "./rule.toml"],
    );
    hook.current_dir(world.path("project/src"));
    Run::of(hook.stdin(holding(&call.to_string()))).exits(0);
}

#[test]
fn a_call_without_a_folder_runs_in_the_clients_project() {
    let world = World::new();
    world.write("other/a.sh", "git push");
    let call = (QWEN.envelope)(QWEN.shell_tool, json!({ "command": "sh a.sh" }));
    let mut hook = world.command(GATE, &["hook", "--agent", "qwen"]);
    hook.env("QWEN_PROJECT_DIR", world.path("other"));
    Run::of(hook.stdin(holding(&call.to_string()))).assert(2, "a.sh:1");
}

#[test]
fn of_two_hooks_without_their_arguments_the_projects_is_meant() {
    let world = World::new();
    for (file, preset) in [(USER, "never"), (PROJECT, "read-only")] {
        let hook = json!({ "type": "command", "command": "shellgate", "args": ["hook", "--policy", preset] });
        world.write(file, settings("*", &json!([hook])));
    }
    let payload = COPILOT_AS_CLAUDE.shell_payload(&world, "git log");
    let mut hook = world.command(GATE, &[]);
    Run::of(
        hook.env("COPILOT_CLI", "1")
            .stdin(holding(&payload.to_string())),
    )
    .exits(0);
}

#[test]
fn check_follows_claude_codes_hook_before_another_agents() {
    let world = World::new();
    world.install(&["--agent", "qwen", "--policy", "never"]);
    world.install(&["--policy", "read-only"]);
    world
        .run(&["check", "git log"])
        .assert(0, "the policies differ");
}

#[cfg(unix)]
#[test]
fn an_edit_opens_no_session() {
    let world = World::new();
    world.install(&["--agent", "codex"]);
    let codex = super::CODEX;
    let patch = "*** Begin Patch\n*** Add File: a\n+b\n*** End Patch";
    let edit = codex.payload(&world, "apply_patch", json!({ "command": patch }));
    codex.expect(&world, &edit, "pass");
    assert!(!world.path("home/.local").exists());
}
