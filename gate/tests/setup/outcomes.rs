//! What `allow`, `shapes` and `install` tell the user about their work.

use std::fs;

use crate::{POLICY, USER, World};

#[test]
fn allow_tries_an_option_as_a_command_would_have_it() {
    for (pattern, command) in [
        ("git fetch --jobs=", "git fetch --jobs=VALUE"),
        ("git fetch -j=", "git fetch -j VALUE"),
        ("git fetch -q", "git fetch -q"),
    ] {
        World::new()
            .run(&["allow", pattern])
            .assert(0, &format!("`{command}` now passes."));
    }
}

#[test]
fn allow_counts_only_the_calls_that_are_new() {
    let world = World::new();
    world.run(&["allow", "git log"]).prints("It opens 1 call,");
    let again = world.run(&["allow", "git log"]).prints("`git log` passes.");
    assert!(!again.stdout.contains("It opens"));
}

#[test]
fn allow_lists_ten_calls_and_counts_the_rest() {
    let report = |subcommands| {
        let world = World::new();
        world.write(POLICY, "guard = ['tool']");
        world
            .run(&["allow", &format!("tool {subcommands}")])
            .exits(0)
            .stdout
    };
    assert!(!report("a|b|c|d|e|f|g|h|i|j").contains(" more\n"));
    assert!(report("a|b|c|d|e|f|g|h|i|j|k").contains("  and 1 more\n"));
}

#[test]
fn allow_heeds_the_projects_own_file() {
    let world = World::new();
    world.write("project/.shellgate.toml", "commands.deny = ['git log']");
    world
        .run(&["allow", "git log"])
        .assert(0, "`git log` is still denied");
}

#[test]
fn shapes_says_what_becomes_of_a_call_without_one() {
    let world = World::new();
    world.write(
        POLICY,
        "preset = 'read-only'\ncommands.ask = ['npm publish']",
    );
    let run = world
        .run(&["shapes", "npm", "publish"])
        .prints("You would be asked, because");
    assert!(!run.stdout.contains("first words"));
    let run = world.run(&["shapes", "git", "log", "main"]);
    run.prints("It passes. These shapes are for its first words:");
}

#[test]
fn install_names_the_doctor_only_after_a_change() {
    for agent in ["claude", "codex", "gemini", "qwen"] {
        let world = World::new();
        let advises = |options: &[&str]| {
            let run = world.run(&[&["install", "--agent", agent], options].concat());
            run.exits(0)
                .stdout
                .contains(&format!("Run `shellgate doctor --agent {agent}`"))
        };
        let advice = [&["--dry-run"][..], &[], &[]].map(advises);
        assert_eq!(advice, [false, true, false], "{agent}");
    }
}

#[test]
fn install_refuses_settings_over_16_mebibytes() {
    for (size, cause) in [
        (16 << 20, "not JSON"),
        ((16 << 20) + 1, "it is over 16 MiB long"),
    ] {
        let world = World::new();
        let file = fs::File::create(world.prepare(USER)).unwrap();
        file.set_len(size).unwrap();
        world.run(&["install"]).assert(2, cause);
    }
}

#[test]
fn a_file_in_place_of_the_folder_of_settings_holds_none() {
    let world = World::new();
    world.write("project/.claude", "");
    assert_eq!(world.run(&["check", "true"]).exits(0).stderr, "");
}
