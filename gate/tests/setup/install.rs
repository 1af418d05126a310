//! `shellgate install` and `shellgate uninstall`.

use std::fs;

use serde_json::{Value, json};

use crate::{GATE, LOCAL, POLICY, PROJECT, Run, USER, World, repository, settings};

/// What a parser and a printer would not bring back as it was.
const CROWDED: &str = r#"{
    "zebra": 123456789012345678901234567890,
    "numbers": [1.0, 1e999, -0],
    "env": { "KEY": "secret \u00e9 é \/" },

    "hooks": {
        "Stop": [],
        "PreToolUse": [
            { "matcher": "Bash", "hooks": [{ "type": "command", "command": "lint" }] }
        ]
    },
    "apple": null
}
"#;

fn groups(world: &World, file: &str) -> Value {
    world.json(file)["hooks"]["PreToolUse"].take()
}

#[test]
fn the_hook_is_the_plugins_without_a_shell() {
    let world = World::new();
    world.install(&[]);
    let plugin = fs::read(repository().join("hooks/hooks.json")).unwrap();
    let mut expected: Value = serde_json::from_slice(&plugin).unwrap();
    expected.as_object_mut().unwrap().remove("description");
    for event in ["PreToolUse", "SessionStart"] {
        let hook = &mut expected["hooks"][event][0]["hooks"][0];
        hook["command"] = json!(crate::world::real_path(GATE));
        hook["args"] = json!(["hook"]);
    }
    assert_eq!(world.json(USER), expected);
}

#[test]
fn each_scope_has_its_file_and_uninstall_leaves_nothing() {
    for (options, file) in [
        (&[][..], USER),
        (&["--project"], PROJECT),
        (&["--local"], LOCAL),
    ] {
        let world = World::new();
        world.run(&[&["install"], options].concat()).assert(0, file);
        assert!(groups(&world, file).is_array());
        let uninstall = || world.run(&[&["uninstall"], options].concat());
        uninstall().assert(0, "Removed");
        uninstall().assert(0, "no hook to remove");
        assert_eq!(world.count_files("home") + world.count_files("project"), 0);
    }
}

#[test]
fn claude_config_dir_replaces_the_default_folder() {
    let world = World::new();
    let mut command = world.command(GATE, &["install"]);
    Run::of(command.env("CLAUDE_CONFIG_DIR", world.path("work"))).assert(0, "Changed");
    assert!(groups(&world, "work/settings.json").is_array());
    assert_eq!(world.count_files("home"), 0);
}

#[test]
fn the_rest_of_the_file_keeps_its_bytes() {
    for original in [
        CROWDED.to_owned(),
        CROWDED.replace("    ", "\t"),
        CROWDED.trim_end().to_owned(),
        format!("\u{feff}{}", CROWDED.replace('\n', "\r\n")),
        "{\n  \"model\": \"opus\"\n}\n".to_owned(),
        "{\n  \"hooks\": {\n    \"Stop\": []\n  }\n}\n".to_owned(),
    ] {
        let world = World::new();
        world.write(USER, &original);
        assert!(!world.install(&[]).stdout.contains("secret"));
        let installed = world.read(USER);
        assert!(installed.contains("onFailure"), "{installed}");
        let has_mixed_ends =
            installed.contains('\r') && installed.replace("\r\n", "").contains('\n');
        assert!(!has_mixed_ends, "{installed:?}");

        world.run(&["install"]).assert(0, "already");
        assert_eq!(world.read(USER), installed);
        world.run(&["uninstall"]).assert(0, "Changed");
        assert_eq!(world.read(USER), original);
    }
}

#[test]
fn a_file_on_one_line_keeps_its_meaning() {
    let world = World::new();
    let original = json!({ "a": [1], "hooks": { "PreToolUse": [{ "hooks": [] }] }, "z": 1 });
    world.write(USER, original.to_string());
    world.install(&[]);
    assert_eq!(groups(&world, USER)[1]["hooks"][0]["args"][0], "hook");
    world.run(&["uninstall"]).assert(0, "Changed");
    assert_eq!(world.json(USER), original);
}

#[test]
fn a_blank_file_counts_as_no_settings() {
    let world = World::new();
    world.write(USER, " \r\n");
    world.install(&[]);
    assert!(groups(&world, USER).is_array());
}

#[test]
fn older_hooks_of_ours_are_replaced_and_their_neighbours_stay() {
    let shell = |line: &str| json!({ "type": "command", "command": line });
    let others = [
        shell("shellgate-notify hook"),
        shell("audit && shellgate hook"),
        shell("/opt/shellgate/lint hook"),
        shell("shellgate log"),
        json!({ "type": "prompt", "prompt": "shellgate hook" }),
    ];
    let ours = [
        shell("shellgate hook"),
        shell(r#""$HOME/my tools/shellgate" hook --policy=never || exit 2"#),
        json!({ "type": "command", "command": r"C:\bin\ShellGate.exe", "args": ["hook"] }),
    ];
    let mixed = json!([&ours[..1], &others, &ours[1..]].concat());
    let world = World::new();
    world.write(USER, settings("Bash", &mixed));
    world.run(&["install"]).assert(0, "- shellgate hook");
    world.install(&["--policy", "everyday"]);

    let found = groups(&world, USER);
    assert_eq!(found.as_array().unwrap().len(), 2);
    assert_eq!(found[0], json!({ "matcher": "Bash", "hooks": others }));
    let arguments = &found[1]["hooks"][0]["args"];
    assert_eq!(*arguments, json!(["hook", "--policy", "everyday"]));
}

#[test]
fn a_policy_file_gets_its_whole_path() {
    for (written, file) in [
        ("rule", "project/rule"),
        ("./a.toml", "project/a.toml"),
        ("~/a.toml", "home/a.toml"),
    ] {
        let world = World::new();
        world.write(file, "preset = 'read-only'");
        world.install(&["--policy", written]);
        let arguments = &groups(&world, USER)[0]["hooks"][0]["args"];
        assert_eq!(arguments[2], json!(world.path(file)));
    }
}

#[test]
fn a_policy_that_would_block_everything_is_refused() {
    let world = World::new();
    world
        .run(&["install", "--policy", "readonly"])
        .assert(2, "the presets are");
    world.write(POLICY, "\npreset = 'sometimes'");
    world.run(&["install"]).assert(2, "line 2");
    assert!(!world.path(USER).exists());
}

#[test]
fn a_dry_run_changes_nothing() {
    let world = World::new();
    world
        .run(&["install", "--dry-run"])
        .assert(0, "Would change")
        .says(&format!("shellgate{} hook", std::env::consts::EXE_SUFFIX));
    assert_eq!(world.count_files("home"), 0);
    world.install(&[]);
    let installed = world.read(USER);
    world
        .run(&["uninstall", "--dry-run"])
        .assert(0, "Would remove");
    assert_eq!(world.read(USER), installed);
}

#[test]
fn a_file_that_is_not_understood_is_left_alone() {
    let files: [(&[u8], &str); 13] = [
        (b"{\n\"a\": 1,\n}", "line 3"),
        (b"// mine\n{}", "no comments"),
        (b"{} {}", "not JSON"),
        (b"\xff\xfe{\0}\0", "not UTF-8"),
        (b"[]", "expected an object"),
        (br#"{"hooks": []}"#, "expected an object"),
        (br#"{"hooks": null}"#, "expected an object"),
        (br#"{"hooks": {}, "hooks": {}}"#, "duplicate field"),
        (br#"{"hooks": {"PreToolUse": {}}}"#, "unexpected form"),
        (
            br#"{"hooks": {"PreToolUse": ["\u001b"]}}"#,
            "unexpected form",
        ),
        (
            br#"{"hooks": {"PreToolUse": [{}]}}"#,
            "missing field `hooks`",
        ),
        (
            br#"{"hooks": {"PreToolUse": [{"hooks": [{}]}]}}"#,
            "missing field `type`",
        ),
        (
            br#"{"hooks": {"PreToolUse": [{"hooks": [{"type": "command"}]}]}}"#,
            "has no `command`",
        ),
    ];
    for (content, cause) in files {
        let world = World::new();
        world.write(USER, content);
        for command in ["install", "uninstall"] {
            world.run(&[command]).assert(2, cause).says(USER);
            assert_eq!(fs::read(world.path(USER)).unwrap(), content);
        }
    }
}

#[test]
fn a_fifo_or_a_read_only_file_is_left_alone() {
    let world = World::new();
    #[cfg(unix)]
    {
        world.make_fifo(USER);
        world.run(&["install"]).assert(2, "not a regular file");
    }
    world.write_read_only(PROJECT, "{}");
    world.run(&["install", "--project"]).assert(2, "read-only");
    assert_eq!(world.read(PROJECT), "{}");
}

#[cfg(unix)]
#[test]
fn the_file_is_replaced_in_one_step_and_keeps_its_mode() {
    for mode in [0o600, 0o664] {
        let world = World::new();
        world.write_with_mode(USER, CROWDED, mode);
        let mut reader = fs::File::open(world.path(USER)).unwrap();
        world.install(&[]);
        let mut seen = String::new();
        std::io::Read::read_to_string(&mut reader, &mut seen).unwrap();
        assert_eq!(seen, CROWDED);
        assert_eq!(world.mode(USER), mode);
        assert_eq!(world.count_files("home/.claude"), 1);
    }
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link() {
    let world = World::new();
    world.link(USER, "../dotfiles/current.json");
    world.link("home/dotfiles/current.json", "claude.json");
    // The first time, the links lead to no file yet.
    for policy in ["never", "everyday"] {
        world.install(&["--policy", policy]);
        assert!(world.read("home/dotfiles/claude.json").contains(policy));
    }
    world.run(&["uninstall"]).assert(0, "Changed");
    assert!(world.path(USER).is_symlink());
    assert_eq!(world.json(USER), json!({}));
}
