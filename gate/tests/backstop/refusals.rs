//! How a call in the project is held to the policy, and what its caller is told.

use std::time::{Duration, SystemTime};

use crate::home::REFUSED;
use crate::world::World;

#[test]
fn inspection_passes_under_every_preset_unless_it_is_listed() {
    let world = World::new();
    world.policy("commands.deny = ['git log -p']");
    world.check(&["git log"], &["git log -p", "git tag a"]);
}

#[test]
fn a_variable_counts_only_if_it_has_changed_since_the_start() {
    let world = World::new();
    world.policy("preset = 'everyday'");
    world.check_outside(
        &["HUSKY=0 shellgate run -- git commit"],
        &[
            "shellgate run -- env HUSKY=0 git commit",
            "HUSKY=1 shellgate run -- env HUSKY=0 git commit",
        ],
    );
}

#[test]
fn an_alias_is_also_judged_as_what_it_stands_for() {
    let world = World::new();
    world.policy("preset = 'any'\ncommands.deny = ['git reset --hard']");
    world.write(
        "settings",
        "alias.r=reset\nalias.undo=r --hard\nalias.sh=!git reset\n",
    );
    world.check(
        &["git r", "git sh", "git unheard-of"],
        &["git r --hard", "git --no-pager undo", "git sh --hard"],
    );
}

#[test]
fn a_chain_of_aliases_is_followed_until_it_ends_or_comes_round() {
    let world = World::new();
    world.policy("preset = 'any'\ncommands.deny = ['git reset --hard']");
    let links = (1..20).map(|n| format!("alias.a{n}=a{}\n", n + 1));
    let ends = ["alias.a20=reset\nalias.loop=loop\n".to_owned()];
    world.write("settings", links.chain(ends).collect::<String>());
    world.check(&["git a1", "git loop"], &["git a1 --hard"]);
}

#[test]
fn a_refusal_is_logged_in_the_users_home_wherever_the_callers_is() {
    let world = World::new();
    let run = world.behind("HOME=~/suite git tag 'a b'").exits(REFUSED);
    assert_eq!(run.complains("This call did not run").stdout, "");
    world
        .shell("shellgate log")
        .prints("git tag 'a b'")
        .prints("(backstop)");
}

#[test]
fn a_call_that_needs_a_question_is_to_be_run_directly() {
    let world = World::new();
    world.policy("commands.ask = ['git tag']");
    world
        .behind("git tag a")
        .assert(REFUSED, "Run the call directly");
}

#[test]
fn a_refusal_tells_of_the_stash_only_if_that_has_a_new_entry() {
    let world = World::new();
    let tells = || {
        world
            .behind("git reset --hard")
            .exits(REFUSED)
            .stderr
            .contains("git stash pop")
    };
    world.write("project/.git/refs/stash", "");
    assert!(!tells());
    world.set_modified(
        "project/.git/refs/stash",
        SystemTime::now() + Duration::from_hours(1),
    );
    assert!(tells());
}

#[test]
fn a_policy_that_breaks_in_the_session_refuses_every_call() {
    let world = World::new();
    let run = world.behind("echo broken >.shellgate.toml; git status");
    run.assert(REFUSED, ".shellgate.toml");
    world.behind("git status").assert(2, ".shellgate.toml");
}

#[test]
fn only_the_users_policy_turns_the_backstop_off() {
    let world = World::new();
    world.policy("");
    world.check(
        &["echo backstop = false >~/.config/shellgate/policy.toml; git tag a"],
        &[],
    );
    let path = world.shell("echo $PATH");
    assert_eq!(world.behind("echo $PATH"), path);

    world.policy("");
    world.write("suite/shellgate/policy.toml", "backstop = false");
    world.check(&[], &["XDG_CONFIG_HOME=~/suite git tag a"]);
}
