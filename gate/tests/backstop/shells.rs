//! The text that keeps a shell behind the backstop, and marks the calls that are typed into it.

use serde_json::json;

use crate::home::check_runs;
use crate::world::{Run, World};

/// Tells the hook that Claude Code starts. `before` and `after` stand around its command.
fn start(world: &World, source: &str, before: &str, after: &str) -> Run {
    let event = json!({ "hook_event_name": "SessionStart", "session_id": "a", "source": source });
    world.write("event.json", event.to_string());
    world.shell(&format!(
        "CLAUDE_ENV_FILE=~/tool.sh {before} shellgate hook {after} <~/event.json"
    ))
}

/// Runs each line as the Bash tool does.
#[track_caller]
fn check(world: &World, passing: &[&str], refused: &[&str]) {
    let run = |line: &str| {
        let line = shlex::try_quote(line).unwrap();
        world.shell(&format!("bash -c '. ~/tool.sh; eval \"$1\"' bash {line}"))
    };
    check_runs(run, passing, refused);
}

#[test]
fn a_call_that_is_typed_into_the_tool_is_left_to_the_hook() {
    let world = World::under("it's $a `b` ");
    world.write("project/tag.sh", "git tag a");
    start(&world, "startup", "", "").exits(0);
    check(
        &world,
        &["git tag a"],
        &[
            "sh tag.sh",
            ". ./tag.sh",
            "SHELLGATE_BACKSTOP_TYPED=other sh tag.sh",
        ],
    );
}

#[test]
fn a_typed_call_is_judged_by_a_session_with_another_rule() {
    let world = World::new();
    start(&world, "startup", "", "--policy read-only").exits(0);
    world.check_outside(
        &["shellgate run --policy read-only -- bash -c '. ~/tool.sh; git tag a'"],
        &["shellgate run --policy never -- bash -c '. ~/tool.sh; git tag a'"],
    );
}

#[test]
fn no_call_is_typed_in_a_session_that_has_no_hook() {
    let line = "folder=${PATH%%:*}; SHELLGATE_BACKSTOP_TYPED=${folder##*/} git tag a";
    World::new().check(&[], &[line]);
}

#[test]
fn doctor_does_not_take_the_hooks_session_for_one_of_run() {
    let world = World::new();
    start(&world, "startup", "", "").exits(0);
    world.shell("shellgate install --agent qwen").exits(0);
    let run = world.shell("bash -c '. ~/tool.sh; shellgate doctor --agent qwen'");
    run.says("not in force, unless you start");
}

#[test]
fn a_compacted_session_keeps_its_start_and_a_resumed_one_has_a_new_one() {
    let world = World::new();
    world.policy("preset = 'everyday'");
    let line = ["HUSKY=0 env git commit"];
    start(&world, "compact", "", "").exits(0);
    start(&world, "compact", "HUSKY=0", "").exits(0);
    check(&world, &[], &line);
    start(&world, "resume", "HUSKY=0", "").exits(0);
    check(&world, &line, &[]);
}

#[test]
fn the_tool_is_left_alone_if_the_policy_turns_the_backstop_off_but_not_if_it_is_broken() {
    for (policy, is_behind) in [("backstop = false", false), ("broken", true)] {
        let world = World::new();
        world.policy(policy);
        start(&world, "startup", "", "").exits(0);
        assert_eq!(world.path("tool.sh").exists(), is_behind, "{policy}");
    }
}

#[test]
fn a_start_that_cannot_reach_the_tool_says_why() {
    let run = start(&World::new(), "startup", "env -u CLAUDE_ENV_FILE", "");
    run.complains("not in force").complains("names no file");
    let run = start(&World::new(), "startup", "XDG_STATE_HOME=~/a:b", "");
    run.complains("not in force").complains("colon");
}

#[test]
fn a_login_shell_that_resets_path_stays_behind_the_backstop() {
    let world = World::under("it's $a `b` ");
    world.write(".bash_profile", "PATH=~/bin");
    world.check(&[], &["bash -lc 'git tag a'"]);
}

#[test]
fn the_users_own_startup_file_is_still_read() {
    let world = World::new();
    world.write("project/own \"a\".sh", "echo own");
    let line = r#"BASH_ENV='./own "a".sh' shellgate run -- bash -c 'echo line'"#;
    assert_eq!(world.shell(line).stdout, "own\nline\n");
}
