//! `shellgate install --project`, whose result a team commits.

use std::fs;

use crate::{GATE, PROJECT, Run, World};

/// With `folder` on PATH, before the shells.
fn run(world: &World, folder: &str, arguments: &[&str]) -> Run {
    let path = format!("{}:/usr/bin:/bin", world.path(folder).display());
    Run::of(world.command(GATE, arguments).env("PATH", path))
}

fn world() -> World {
    let world = World::new();
    world.link("bin/shellgate", GATE);
    world.write("project/our rules/rule.toml", "preset = 'read-only'");
    world
}

#[test]
fn the_hook_names_no_path_of_this_machine() {
    let file = r#" --policy "$CLAUDE_PROJECT_DIR/our rules/rule.toml""#;
    for (options, written) in [
        (&[][..], ""),
        (&["--policy", "everyday"], " --policy everyday"),
        (&["--policy", "../project/our rules/rule.toml"], file),
    ] {
        let world = world();
        let install = || {
            run(
                &world,
                "bin",
                &[&["install", "--project"], options].concat(),
            )
        };
        install().assert(0, "you can commit it");
        let hooks = &world.json(PROJECT)["hooks"];
        let gate = &hooks["PreToolUse"][0]["hooks"][0];
        assert_eq!(
            gate["command"],
            format!("shellgate hook{written} || exit 2")
        );
        assert_eq!(gate["onFailure"], "block");
        assert_eq!(
            hooks["SessionStart"][0]["hooks"][0]["command"],
            format!("shellgate hook{written}")
        );
        assert!(!world.read(PROJECT).contains("args"));
        install().assert(0, "already");
        world.run(&["uninstall", "--project"]).assert(0, "Removed");
    }
}

#[test]
fn it_works_in_another_clone_and_the_doctor_misses_the_binary() {
    let (first, second) = (world(), world());
    run(
        &first,
        "bin",
        &["install", "--project", "--policy", "our rules/rule.toml"],
    )
    .exits(0);
    second.write(PROJECT, first.read(PROJECT));
    drop(first);
    run(&second, "bin", &["doctor"])
        .assert(0, "preset: read-only")
        .says("it denies");
    second.run(&["check", "git status"]).exits(0);
    run(&second, "empty", &["doctor"]).assert(1, "shellgate is missing from PATH");
}

#[test]
fn what_cannot_be_shared_is_installed_by_path_and_explained() {
    let world = world();
    world.write_with_mode("other/shellgate", "", 0o755);
    for file in ["home/rule.toml", "project/$(a).toml"] {
        world.write(file, "");
    }
    for (folder, policy, remedy) in [
        ("empty", "never", "the `shellgate` on PATH"),
        ("other", "never", "the `shellgate` on PATH"),
        ("bin", "~/rule.toml", "move the policy into the project"),
        ("bin", "$(a).toml", "a path of letters"),
    ] {
        run(
            &world,
            folder,
            &["install", "--project", "--policy", policy],
        )
        .assert(0, remedy);
        let hook = &world.json(PROJECT)["hooks"]["PreToolUse"][0]["hooks"][0];
        assert_eq!(
            hook["command"].as_str(),
            fs::canonicalize(GATE).unwrap().to_str()
        );
        run(&world, folder, &["doctor"]).exits(0);
    }
}
