//! The tools that run no shell text.

use serde_json::json;
use shellgate::{Grant, Policy, Request, Shell, Verdict, decide};

use crate::{POLICY, World};

#[test]
fn writes_are_judged_by_their_path() {
    let world = World::new();
    for (path, verdict) in [
        (POLICY, "deny"),
        ("project/.git/config", "deny"),
        ("home/.claude/settings.json", "ask"),
        ("project/src/../.claude/settings.local.json", "ask"),
        ("project/.shellgate.toml", "ask"),
        ("project/it's $(git) *.sh", "pass"),
        ("project/git", "pass"),
    ] {
        for tool in ["Write", "Edit"] {
            let input = json!({ "file_path": world.path(path), "content": "git push" });
            world.call("project", &[], tool, &input).is(verdict);
        }
    }
    world
        .call("project", &[], "Write", &json!({ "file_path": 1 }))
        .is("deny")
        .says("is not text");
}

#[cfg(unix)]
#[test]
fn a_link_does_not_hide_the_policy() {
    let world = World::new();
    world
        .write("dotfiles/rule", "")
        .write("home/.config/shellgate/x", "");
    world.0.link(POLICY, world.path("dotfiles/rule"));
    world
        .0
        .link("project/here", world.path("home/.config/shellgate"));
    world.bash("echo > ../dotfiles/rule").is("deny");
    world.bash("echo > here/new").is("deny");
    world.bash("echo > ../dotfiles/other").is("pass");
}

#[test]
fn only_everyday_lets_the_agent_enter_a_worktree() {
    let world = World::new();
    for (preset, verdict) in [
        ("never", "deny"),
        ("read-only", "deny"),
        ("everyday", "pass"),
    ] {
        world
            .call(
                "project",
                &["--policy", preset],
                "EnterWorktree",
                &json!({}),
            )
            .is(verdict);
    }
}

#[test]
fn only_a_front_end_that_makes_permitted_calls_has_its_grant() {
    let files = std::collections::BTreeMap::<String, String>::new();
    let policy = Policy::load(Some("everyday"), &files).unwrap();
    for (line, has_grant) in [
        ("npm version patch", true),
        ("/usr/bin/gh pr checkout 7", true),
        ("node /usr/bin/npm version patch", true),
        ("python3 /venv/bin/cz commit", true),
        ("npm version", false),
        ("npm version patch --no-git-tag-version", false),
        ("gh pr view 7", false),
    ] {
        let words: Vec<&str> = line.split(' ').collect();
        let (program, arguments) = words.split_first().unwrap();
        for request in [
            Request::new(Shell::Bash, line),
            Request::call(program, arguments),
        ] {
            let is_front_end = |it: &Grant| it.shape == "front-end";
            let verdict = decide(&policy, &request);
            assert!(
                matches!(&verdict, Verdict::Pass(pass) if pass.grants.iter().any(is_front_end) == has_grant),
                "{line}: {verdict:?}"
            );
        }
    }
}

#[test]
fn a_folder_above_the_backstop_is_not_taken_away() {
    let world = World::new();
    world.bash("rm -r ~/.local/state").is("pass");
    world.write("home/.local/state/shellgate/backstop/1/session.json", "");
    for folder in ["~/.local", "~/.local/state", "~/.local/state/shellgate"] {
        world.bash(&format!("rm -r {folder}")).is("deny");
        world.bash(&format!("mv {folder} old")).is("deny");
    }
    world.bash("rm -r ~/.local/state/other").is("pass");
    world.bash("mv notes ~/.local/state").is("pass");
}
