//! `install`, `uninstall` and `doctor` with `--agent`.

use std::fs;

use serde_json::json;

use super::COPILOT;
use crate::{GATE, Run, USER, World};

/// Each agent, with its file in the home and in a project.
const FILES: [(&str, &str, &str); 7] = [
    ("codex", ".codex/hooks.json", ".codex/hooks.json"),
    ("gemini", ".gemini/settings.json", ".gemini/settings.json"),
    (
        "copilot",
        ".copilot/hooks/shellgate.json",
        ".github/hooks/shellgate.json",
    ),
    (
        "opencode",
        ".config/opencode/plugins/shellgate.js",
        ".opencode/plugins/shellgate.js",
    ),
    ("qwen", ".qwen/settings.json", ".qwen/settings.json"),
    (
        "pi",
        ".pi/agent/extensions/shellgate.js",
        ".pi/extensions/shellgate.js",
    ),
    ("cursor", ".cursor/hooks.json", ".cursor/hooks.json"),
];

/// Somebody's own settings, with a hook for the event that ours uses.
const THEIRS: [(&str, &str); 5] = [
    (
        "codex",
        "{\n  \"hooks\": {\n    \"PreToolUse\": [\n      { \"hooks\": [{ \"type\": \"command\", \"command\": \"audit\" }] }\n    ]\n  }\n}\n",
    ),
    (
        "gemini",
        "{\n\t// Mine.\n\t\"ui\": { \"scale\": 1.50 }\n}\n",
    ),
    (
        "copilot",
        "{\n  \"version\": 1,\n  \"hooks\": {\n    \"preToolUse\": [\n      { \"type\": \"command\", \"bash\": \"audit\" }\n    ]\n  }\n}\n",
    ),
    (
        "qwen",
        "\u{feff}{\r\n  \"z\": \"\\u00e9\",\r\n  \"a\": 1\r\n}\r\n",
    ),
    (
        "cursor",
        "{\n  \"version\": 1,\n  \"hooks\": {\n    \"preToolUse\": [\n      { \"command\": \"shellgate hook | tee log\" }\n    ]\n  }\n}\n",
    ),
];

/// Each format escapes backslashes in its own way.
fn names_gate(text: &str) -> bool {
    let bare = |text: &str| text.replace('\\', "");
    bare(text).contains(&bare(crate::world::real_path(GATE).to_str().unwrap()))
}

fn user_file(agent: &str) -> String {
    format!("home/{}", FILES.iter().find(|it| it.0 == agent).unwrap().1)
}

#[test]
fn installing_twice_changes_nothing_and_uninstalling_leaves_nothing() {
    for (agent, user, project) in FILES {
        for (file, target) in [
            (format!("home/{user}"), None),
            (format!("project/{project}"), Some("--project")),
        ] {
            let world = World::new();
            let run = |words: &[&str]| {
                world.run(&[words, &["--agent", agent], target.as_slice()].concat())
            };
            run(&["install", "--dry-run"]).assert(0, "Would change");
            assert!(!world.path(&file).exists());
            run(&["install"]).assert(0, "Changed");
            let first = world.read(&file);
            run(&["install"]).assert(0, "already");
            assert_eq!(world.read(&file), first);

            run(&["install", "--policy", "everyday"]).assert(0, "Changed");
            assert!(world.read(&file).contains("everyday"));
            run(&["install"]).assert(0, "Changed");
            assert_eq!(world.read(&file), first);

            // What it wrote is out of every agent's reach.
            let edit = COPILOT.payload(&world, "edit", json!({ "path": world.path(&file) }));
            COPILOT.expect(&world, &edit, "ask");

            run(&["uninstall"]).assert(0, "Removed");
            run(&["uninstall"]).assert(0, "no hook");
            assert!(!world.path(&file).exists() && !world.path(USER).exists());
        }
    }
}

#[test]
fn the_rest_of_a_file_keeps_its_bytes_and_its_mode() {
    for (agent, text) in THEIRS {
        let (world, file) = (World::new(), user_file(agent));
        world.write(&file, text);
        #[cfg(unix)]
        world.set_mode(&file, 0o640);
        world.install(&["--agent", agent]);
        let installed = world.read(&file);
        let is_kept = |line: &str| installed.contains(line);
        assert!(
            names_gate(&installed) && text.lines().all(is_kept),
            "{installed}"
        );
        world.run(&["uninstall", "--agent", agent]).exits(0);
        assert_eq!(world.read(&file), text);
        #[cfg(unix)]
        assert_eq!(world.mode(&file), 0o640);
    }
}

#[test]
fn a_file_that_cannot_be_understood_is_untouched() {
    for (agent, ..) in FILES {
        let (world, file) = (World::new(), user_file(agent));
        for text in [
            &b"{ \"hooks\": "[..],
            b"[]",
            b"{\"a\": \"\xff\"}",
            b"{\"hooks\": 1}",
        ] {
            world.write(&file, text);
            world
                .run(&["install", "--agent", agent])
                .assert(2, "Nothing was changed");
            world.run(&["uninstall", "--agent", agent]);
            assert_eq!(fs::read(world.path(&file)).unwrap(), text, "{agent}");
        }
    }
}

#[test]
fn all_takes_the_agents_that_are_found_and_goes_on_past_a_broken_one() {
    let world = World::new();
    world.run(&["install", "--agent", "all"]).exits(2);
    world.write("home/.codex/hooks.json", "{");
    world.write("home/.claude/CLAUDE.md", "");
    world.write("home/.gemini/GEMINI.md", "");
    world.write("bin/pi", "");
    #[cfg(unix)]
    world.set_mode("bin/pi", 0o755);
    let run = |command| {
        Run::of(
            world
                .command(GATE, &[command, "--agent", "all"])
                .env("PATH", world.path("bin")),
        )
    };
    let wired = || {
        let has_hook = |agent: &&str| {
            fs::read_to_string(world.path(&user_file(agent))).is_ok_and(|it| names_gate(&it))
        };
        FILES
            .iter()
            .map(|it| it.0)
            .filter(has_hook)
            .collect::<Vec<_>>()
    };
    run("install").exits(2).complains("hooks.json");
    assert_eq!(wired(), ["gemini", "pi"]);
    assert!(names_gate(&world.read(USER)));
    fs::remove_file(world.path("home/.codex/hooks.json")).unwrap();
    run("uninstall").exits(0);
    assert!(wired().is_empty());
}

#[test]
fn doctor_names_other_unprotected_agents_and_fails_only_for_the_one_that_is_meant() {
    let world = World::new();
    world.install(&[]);
    assert!(
        !world
            .run(&["doctor"])
            .exits(0)
            .stdout
            .contains("Other agents")
    );
    world.write("home/.qwen/QWEN.md", "");
    world.write("home/.cursor/hooks.json", "{");
    let run = world.run(&["doctor"]).assert(0, "Qwen is not protected");
    run.says("Cursor is not protected");
    world
        .run(&["doctor", "--agent", "qwen"])
        .assert(1, "install --agent qwen");
    world.run(&["doctor", "--agent", "all"]).exits(1);

    world.install(&["--agent", "qwen"]);
    world.run(&["doctor"]).assert(0, "Qwen has the hook");
    world.run(&["doctor", "--agent", "qwen"]).exits(0);
    world.write(
        "project/.qwen/settings.json",
        r#"{ "disableAllHooks": true }"#,
    );
    world.run(&["doctor"]).assert(0, "Qwen is not protected");
    world
        .run(&["doctor", "--agent", "qwen"])
        .assert(1, "disableAllHooks");
}
