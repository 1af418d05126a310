//! What `shellgate doctor` makes of a hook, a backstop or a shape that is not quite right.

use serde_json::json;

use crate::doctor::{PROTECTED, real_hook};
use crate::{POLICY, USER, World, settings};

/// The report on a hook for the start of a session, which does what `behaviour` says.
#[cfg(unix)]
fn starting(policy: &str, behaviour: &str) -> crate::Run {
    let world = World::new();
    world.write(POLICY, policy);
    let starter = world.fake_gate("bin/shellgate", behaviour);
    let hooks = json!({ "PreToolUse": [{ "hooks": [real_hook()] }], "SessionStart": [{ "hooks": [starter] }] });
    world.write(USER, json!({ "hooks": hooks }).to_string());
    world.doctor()
}

#[cfg(unix)]
#[test]
fn a_backstop_that_does_not_start_is_only_a_warning() {
    starting("", "exit 0").assert(0, "warning  it does not start\n");
    starting("", "echo no room >&2; exit 2").assert(0, "it does not start: no room");
    starting("backstop = false", "exit 0").assert(0, "the policy turns it off");
}

#[cfg(unix)]
#[test]
fn a_backstop_that_is_not_on_path_is_a_problem() {
    let without_git = r#"echo 'export PATH=$HOME; sh() { /bin/sh "$@"; }' >"$CLAUDE_ENV_FILE""#;
    starting("preset = 'any'", without_git)
        .assert(1, "programs find another `git`")
        .says("`git --version` fails behind it");
}

#[cfg(unix)]
#[test]
fn a_question_counts_only_with_its_event() {
    let world = World::new();
    let answer = json!({ "hookSpecificOutput": { "permissionDecision": "ask" } });
    let hook = world.fake_gate("bin/shellgate", &format!("echo '{answer}'"));
    world.write(USER, settings("*", &json!([hook])));
    world.doctor().assert(1, "without its event");
}

#[test]
fn other_peoples_hooks_go_unmentioned_and_a_lenient_ending_is_not_ours() {
    let world = World::new();
    let hooks =
        ["audit", "shellgate hook || true"].map(|it| json!({ "type": "command", "command": it }));
    world.write(USER, settings("*", &json!(hooks)));
    let report = world
        .doctor()
        .assert(1, "not tried: shellgate hook || true");
    assert!(!report.stdout.contains("audit"));
}

#[test]
fn not_every_tool_reaches_a_hook_that_misses_only_a_shell() {
    let world = World::new();
    world.write(USER, settings("^[^P]", &json!([real_hook()])));
    let report = world.doctor().assert(1, "takes in PowerShell;");
    assert!(!report.stdout.contains("every tool"));
}

#[test]
fn a_shape_with_one_kind_of_case_is_tried_on_that() {
    let world = World::new();
    for (cases, finding) in [
        ("examples = ['gh pr view']", "its examples pass"),
        ("near_misses = ['gh pr merge']", "no near miss passes"),
    ] {
        let shape = "[[shape]]\nid = 'view'\ncommand = 'gh pr view'";
        world.write(POLICY, format!("guard = ['gh']\n{shape}\n{cases}"));
        assert!(!world.doctor().says(finding).stdout.contains("warning"));
    }
}

#[test]
fn a_variable_that_moves_nothing_of_ours_is_no_problem() {
    let world = World::new();
    world.write(USER, settings("*", &json!([real_hook()])));
    world.write(crate::PROJECT, r#"{"env": {"EDITOR": "ed"}}"#);
    world.doctor().assert(0, PROTECTED);
}
