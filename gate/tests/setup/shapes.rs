//! `shellgate shapes WORDS`.

use serde_json::Value;

use crate::{POLICY, World};

fn world() -> World {
    let shape = |id: &str, command: &str| {
        format!("[[shape]]\nid = '{id}'\ncommand = '{command}'\nexamples = ['tool']\n")
    };
    let shapes = [
        shape("pr", "tool pr"),
        shape("pr-read", "tool pr view|list"),
        shape("issue", "tool issue|bug list"),
    ];
    let world = World::new();
    world.write(POLICY, format!("guard = ['tool']\n{}", shapes.concat()));
    world
}

#[test]
fn words_pick_the_shapes_for_a_call() {
    let world = world();
    for (words, ids, is_exact) in [
        (&["tool"][..], "pr pr-read issue", true),
        (&["tool", "pr"], "pr pr-read", true),
        (&["tool", "pr", "list"], "pr-read", true),
        (&["tool bug list --all x"], "issue", true),
        (&["tool", "pr", "view", "7"], "pr-read", false),
        (&["tool", "pr", "merge"], "pr", false),
        (&["tool", "p"], "", false),
    ] {
        let run = world
            .run(&[&["shapes"], words, &["--json"]].concat())
            .exits(0);
        let id = |line| {
            serde_json::from_str::<Value>(line).unwrap()["id"]
                .as_str()
                .unwrap()
                .to_owned()
        };
        assert_eq!(
            run.stdout.lines().map(id).collect::<Vec<_>>().join(" "),
            ids,
            "{words:?}"
        );
        assert_eq!(run.stderr.is_empty(), is_exact, "{words:?}");
    }
}

#[test]
fn a_preset_shows_only_that_call() {
    let run = world().run(&["shapes", "--policy", "everyday", "git", "push"]);
    let shown = run.prints("  git push -").stdout;
    assert!(
        !shown.contains("git status") && !shown.contains("commit"),
        "{shown}"
    );
    world()
        .run(&["shapes", "tool", "bug"])
        .prints("\n  tool bug list\n");
}

#[test]
fn without_a_shape_the_verdict_is_told() {
    let world = world();
    world
        .run(&["shapes", "git", "push"])
        .assert(0, "No shape is for `git push`. It is denied");
    world
        .run(&["shapes", "ls", "\u{1b}"])
        .assert(0, r"No shape is for `ls \u{1b}`.");
    world.run(&["shapes", "ls"]).assert(0, "It passes");
}
