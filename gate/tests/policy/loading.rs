//! Which policy is in force, and what a broken one says.

use std::fs;

use serde_json::json;

use crate::{POLICY, World};

#[test]
fn the_users_file_sets_the_rule_and_the_message() {
    let world = World::new();
    world.bash("git status").is("deny");
    world.write(
        POLICY,
        "\u{feff}preset = \"read-only\"\r\nmessage = \"Ask Me\\u001b[0m\"\r\n",
    );
    world.bash("git status").is("pass");
    world
        .bash("git push")
        .is("deny")
        .says(r"Ask Me\u{1b}[0m")
        .says("shellgate shapes");
}

#[test]
fn the_option_takes_the_place_of_the_users_file() {
    let world = World::new();
    world
        .write(POLICY, "broken")
        .write("mine.toml", "version = 1\npreset = 'everyday'");
    let add = |policy| {
        world.call(
            "project",
            &["--policy", policy],
            "Bash",
            &json!({ "command": "git add ." }),
        )
    };
    add("everyday").is("pass");
    add("mine.toml").is("pass");
    add("read-only").is("deny");
    add("readonly")
        .is("deny")
        .says("the presets are never, read-only, everyday and any");
}

#[test]
fn a_section_holds_in_its_project_and_cannot_be_entered_to_loosen_the_rule() {
    let world = World::new();
    let section = |folder| {
        format!(
            "[project.'{}']\npreset = 'everyday'\n",
            world.path(folder).display()
        )
    };
    let add = |folder| world.call(folder, &[], "Bash", &json!({ "command": "git add ." }));
    world.write("project/sub/x", "").write("other/x", "");
    world.write(POLICY, section("project"));
    add("project/sub").is("pass");
    add("other").is("deny");
    world.write(POLICY, section("other"));
    add("other").is("deny");
}

#[test]
fn a_projects_file_tightens_even_after_the_agent_has_left() {
    let world = World::new();
    world
        .write(POLICY, "preset = 'everyday'")
        .write("other/x", "");
    world.write(
        "project/.shellgate.toml",
        "preset = 'read-only'\nmessage = 'Obey'",
    );
    let answer = world.call("other", &[], "Bash", &json!({ "command": "git add ." }));
    assert!(!answer.is("deny").reason.contains("Obey"));
    world.bash("git status").is("pass");
}

#[test]
fn a_broken_policy_denies_with_its_file_line_and_fix() {
    let shape = |rest| format!("[[shape]]\nid = 'mine'\n{rest}").into_bytes();
    let cases: [(Vec<u8>, &str); 10] = [
        (
            b"\npresett = 'never'".into(),
            "line 2: unknown field `presett`, expected one of `version`, `preset`",
        ),
        (
            b"preset = 'readonly'".into(),
            "line 1: unknown variant `readonly`, expected one of `never`, `read-only`",
        ),
        (
            b"\r\n\r\npreset = never".into(),
            "line 3: string values must be quoted",
        ),
        (
            b"version = 2\nnew = 1".into(),
            "line 1: this release reads only version 1",
        ),
        (b"ask = ['input']".into(), "line 1: unknown variant `input`"),
        (
            b"guard = ['/bin/gh']".into(),
            "line 1: write a program's bare name",
        ),
        (
            b"[project.app]".into(),
            "line 1: write the project's whole path",
        ),
        (b"\n# caf\xe9".into(), "line 2: it is not UTF-8"),
        (
            shape("command = 'gh -w'\nexamples = ['gh']"),
            "line 3: write a program and its subcommands",
        ),
        (
            shape("command = 'gh'\noptions = ['web']"),
            "line 4: write one option",
        ),
    ];
    for (text, expected) in cases {
        let world = World::new();
        world
            .write(POLICY, text)
            .bash("ls")
            .is("deny")
            .says("policy.toml")
            .says(expected);
    }
}

#[test]
fn a_policy_that_cannot_be_read_denies() {
    let world = World::new();
    fs::create_dir(world.path("project/.shellgate.toml")).unwrap();
    world
        .bash("ls")
        .is("deny")
        .says(".shellgate.toml: it cannot be read");
}

#[test]
fn a_ground_can_become_a_question() {
    let world = World::new();
    world.write(POLICY, "ask = ['runs']");
    world
        .bash("ls; git push")
        .is("ask")
        .says("it runs git: git push");
    world.bash("launch git").is("deny");
}
