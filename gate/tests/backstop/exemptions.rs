//! The calls that pass for who makes them, whatever their words.

use crate::world::World;

/// A program that starts its arguments as a child.
const PARENT: &str = "#!/bin/sh\n\"$@\"\nexit\n";

#[test]
fn only_claude_codes_own_calls_pass_under_run() {
    let world = World::new();
    world.program("bin/claude", PARENT);
    world.program("bin/tool", PARENT);
    world.check_outside(
        &["shellgate run -- claude git tag a"],
        &[
            "shellgate run -- tool git tag a",
            "shellgate run -- claude tool git tag a",
            // This git is the client's child too, as it takes the shell's place.
            "shellgate run -- claude bash -c 'exec git tag a'",
        ],
    );
}

#[test]
fn the_settings_that_a_client_gives_git_are_not_the_models() {
    let world = World::new();
    world.policy("preset = 'everyday'");
    world.program("bin/gemini", PARENT);
    world.check_outside(
        &["shellgate run -- gemini env GIT_CONFIG_NOSYSTEM=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0= git commit"],
        &[
            "shellgate run -- gemini env GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=a git commit",
            "shellgate run -- env GIT_CONFIG_NOSYSTEM=1 git commit",
        ],
    );
}

#[test]
fn a_trusted_script_covers_every_call_below_it_and_no_other() {
    let world = World::new();
    world.policy("trusted = ['release.sh']");
    world.program("project/release.sh", "#!/bin/sh\nsh ./tag.sh\nexit\n");
    world.program("project/tag.sh", "#!/bin/sh\ngit tag a\nexit\n");
    world.check(
        &["./release.sh", "sh release.sh 'a b'"],
        &[
            "./release.sh && git tag b",
            "sh tag.sh release.sh",
            "sh tag.sh $PWD/release.sh",
        ],
    );
}

#[test]
fn a_trusted_script_does_not_cover_a_session_that_it_starts() {
    let world = World::new();
    world.policy("trusted = ['agent.sh']");
    world.write("project/agent.sh", "shellgate run -- git tag a\nexit\n");
    world.check_outside(&[], &["sh agent.sh"]);
}

#[test]
fn a_permitted_front_end_covers_its_own_calls_and_not_those_of_its_scripts() {
    let world = World::new();
    world.policy("preset = 'everyday'");
    world.program("bin/npm", "#!/bin/sh\neval \"$STEP\"\nexit\n");
    world.check(
        &["STEP='git tag -f a' npm version patch"],
        &[
            "STEP='git tag -f a' npm version patch --no-commit-hooks",
            "STEP='git tag -f a' npm ls",
            "STEP='npm_lifecycle_event=postversion git tag -f a' npm version patch",
            r#"STEP='sh -c "git tag -f a; exit"' npm version patch"#,
        ],
    );
}

#[test]
fn a_front_end_is_known_by_the_title_that_replaces_its_arguments() {
    let world = World::new();
    world.policy("preset = 'everyday'");
    world.write("project/steps", "git tag -f a\nexit\n");
    world.check(
        &[r#"bash -c 'exec -a "npm version patch" sh <steps'"#],
        &[
            // A path may have spaces, and is one word all the same.
            r#"bash -c 'exec -a "/usr/bin/npm version patch" sh <steps'"#,
            r#"bash -c 'exec -a "./npm version patch" sh <steps'"#,
        ],
    );
}
