//! `shellgate allow`.

use std::fs;
use std::process::Stdio;

use crate::{GATE, POLICY, Run, World};

const LEASE: &str = "git push --force-with-lease";

fn world_with(policy: impl AsRef<[u8]>) -> World {
    let world = World::new();
    world.write(POLICY, policy);
    world
}

#[test]
fn the_file_is_made_and_the_call_then_passes() {
    let world = World::new();
    world.run(&["check", LEASE]).exits(1);
    let run = world.run(&["allow", LEASE]).assert(0, POLICY);
    run.prints("\n  git push ")
        .prints(&format!("`{LEASE}` now passes."));
    let expected = format!("[commands]\nallow = [\"{LEASE}\"]\n");
    assert_eq!(world.read(POLICY), expected);
    world.hook(LEASE).exits(0);
    world.hook("git push --force").exits(2);

    world
        .run(&["allow", " git  push --force-with-lease"])
        .assert(0, "is already in");
    assert_eq!(world.read(POLICY), expected);
}

#[test]
fn xdg_config_home_moves_the_file() {
    let world = World::new();
    for arguments in [["allow", LEASE], ["check", LEASE]] {
        Run::of(
            world
                .command(GATE, &arguments)
                .env("XDG_CONFIG_HOME", world.path("config")),
        )
        .exits(0);
    }
    assert_eq!(world.count_files("home"), 0);
}

/// What is new stands between `«` and `»`.
const LAYOUTS: [&str; 16] = [
    "# mine\npreset = 'never' # why\n«\n[commands]\nallow = [\"git log\"]\n»",
    "preset = 'never'«\n\n[commands]\nallow = [\"git log\"]\n»",
    "[project.'/a'.commands]\nallow = ['git log']\n«\n[commands]\nallow = [\"git log\"]\n»",
    "[ commands ] # é\n«allow = [\"git log\"]\n»# no\ndeny = ['rm']\n\n[presets]\n",
    "[commands]«\nallow = [\"git log\"]\n»",
    "[commands]\nallow = [«\"git log\"»] # none\n",
    "[commands]\nallow = [ 'git tag'«, \"git log\"» ]",
    "[commands]\nallow = ['git tag'«, \"git log\"»,]\n",
    "[commands]\nallow = [\n\t'git tag', # a, ]\n\t# 'git add',\n«\t\"git log\",\n»]\n",
    "[commands]\nallow = [\n  'git tag'«,» # a, b\n«  \"git log\"\n»]\n",
    "[commands]\nallow = [ # none\n«    \"git log\",\n»]\n",
    "[commands]\nallow = [\n  'git tag'«, \"git log\"»\n,]\n",
    "commands.deny = [\n'rm'] # no\n«commands.allow = [\"git log\"]\n»preset = 'never'\ncommands.ask = []\n",
    "commands.allow = ['git tag'«, \"git log\"»]\npreset = 'never'\ncommands.ask = []\n",
    "commands = {« allow = [\"git log\"],» deny = ['rm'] }\n",
    "commands = {« allow = [\"git log\"] »}\n",
];

#[test]
fn the_rest_of_the_file_keeps_its_bytes() {
    let with_returns = LAYOUTS
        .iter()
        .filter(|it| it.ends_with('\n'))
        .map(|it| it.replace('\n', "\r\n"));
    let mixed = "# a\n[commands]\r\n«allow = [\"git log\"]\r\n»# b\n";
    for layout in LAYOUTS
        .into_iter()
        .chain([mixed])
        .map(str::to_owned)
        .chain(with_returns)
    {
        let world = world_with(layout.split(['«', '»']).step_by(2).collect::<String>());
        world.run(&["allow", "git log"]).assert(0, "now passes");
        assert_eq!(world.read(POLICY), layout.replace(['«', '»'], ""));
    }
}

#[test]
fn the_encoding_stays() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let world = world_with(encode("\u{feff}# é\r\n"));
        world.run(&["allow", "git log"]).assert(0, "now passes");
        let expected = encode("\u{feff}# é\r\n\r\n[commands]\r\nallow = [\"git log\"]\r\n");
        assert_eq!(fs::read(world.path(POLICY)).unwrap(), expected);
    }
}

#[cfg(unix)]
#[test]
fn the_file_is_replaced_in_one_step_behind_its_link() {
    let world = World::new();
    world.write_with_mode("home/dotfiles/rule.toml", "# mine\n", 0o640);
    world.link(POLICY, "../../dotfiles/rule.toml");
    let mut reader = fs::File::open(world.path(POLICY)).unwrap();
    world.run(&["allow", LEASE]).exits(0);
    let mut seen = String::new();
    std::io::Read::read_to_string(&mut reader, &mut seen).unwrap();
    assert_eq!(seen, "# mine\n");
    assert!(world.path(POLICY).is_symlink() && world.read(POLICY).contains(LEASE));
    assert_eq!(
        (world.mode(POLICY), world.count_files("home/dotfiles")),
        (0o640, 1)
    );
}

#[test]
fn runs_at_the_same_time_lose_nothing() {
    let world = World::new();
    let start = |number| {
        let mut allow = world.command(GATE, &["allow", &format!("tool{number} run")]);
        allow.stdout(Stdio::null()).spawn().unwrap()
    };
    for mut child in (0..12).map(start).collect::<Vec<_>>() {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(world.read(POLICY).matches("tool").count(), 12);
}

#[test]
fn a_bad_pattern_changes_nothing() {
    let world = World::new();
    for pattern in [
        "",
        "git push; rm x",
        "git psuh",
        "git \"]\npreset = 'any'\u{1b}",
        "$(a)",
    ] {
        let run = world
            .run(&["allow", pattern])
            .assert(2, "cannot be allowed")
            .says("Nothing was changed");
        assert!(
            !run.text().contains('\u{1b}') && !run.text().contains(", line"),
            "{run:?}"
        );
    }
    world.run(&["allow", "git", "push"]).exits(2);
    assert_eq!(world.count_files("home"), 0);
}

#[test]
fn a_bad_file_is_left_alone() {
    let files: [(&[u8], &str); 4] = [
        (b"\n[commands", "line 2"),
        (b"\n\npreset = 'sometimes'", "line 3"),
        (b"[commands]\nallow = 'git log'", "line 2"),
        (b"# caf\xe9", "not UTF-8"),
    ];
    for (content, cause) in files {
        let world = world_with(content);
        world
            .run(&["allow", LEASE])
            .assert(2, cause)
            .says(POLICY)
            .says("Nothing was changed");
        assert_eq!(fs::read(world.path(POLICY)).unwrap(), content);
    }
    let world = World::new();
    world.write_read_only(POLICY, "");
    world.run(&["allow", LEASE]).assert(2, "read-only");
    assert_eq!(world.read(POLICY), "");
}

#[test]
fn it_says_what_still_stops_the_call() {
    for (policy, project, outcome) in [
        ("commands.deny = ['git tag']", "", "is still denied"),
        ("commands.ask = ['git tag']", "", "is still asked about"),
        ("", "commands.deny = ['git tag']", "is still denied"),
        ("preset = 'everyday'", "", "passed before"),
    ] {
        let world = world_with(policy);
        world.write("project/.shellgate.toml", project);
        world
            .run(&["allow", "git tag"])
            .assert(0, &format!("`git tag` {outcome}"));
    }
    let run = world_with("commands.deny = ['git tag']").run(&["allow", "git log|tag"]);
    run.prints("`git log` now passes")
        .prints("`git tag` is still denied");
}

#[test]
fn it_shows_the_logged_denials_that_it_lifts() {
    let world = World::new();
    for command in ["git log -3", "git log -3", "git log; git push", "git tag"] {
        world.hook(command).exits(2);
    }
    world
        .run(&["allow", "git tag"])
        .prints("1 logged denial would now pass:\n  git tag\n");
    world
        .run(&["allow", "git log"])
        .prints("2 logged denials would now pass:\n  git log -3  (2 times)\n");
    world
        .run(&["allow", "git show"])
        .prints("changes nothing for the logged");
}

#[test]
fn the_file_that_the_hook_uses_is_changed() {
    let world = World::new();
    world.write("project/team.toml", "");
    world.install(&["--local", "--policy", "team.toml"]);
    world
        .run(&["allow", "git log"])
        .assert(0, "team.toml")
        .says("now passes");
    assert!(world.read("project/team.toml").contains("git log") && !world.path(POLICY).exists());

    // Beside a team's file, the user's own is meant.
    world.install(&[]);
    let run = world.run(&["allow", "git tag"]).assert(0, POLICY);
    run.prints("is still stopped by a hook that uses")
        .complains("the policies differ");

    fs::remove_file(world.path("project/team.toml")).unwrap();
    world.run(&["uninstall"]).exits(0);
    world.run(&["allow", "git log"]).assert(2, "no such file");
}

#[test]
fn a_preset_is_no_file() {
    let world = World::new();
    world
        .run(&["allow", "--policy", "everyday", LEASE])
        .assert(2, "is no file");
    world
        .run(&["allow", "--policy", "evryday", LEASE])
        .assert(2, "the presets are");
    assert_eq!(world.count_files("project"), 0);
    world
        .run(&["allow", "--policy", "new.toml", LEASE])
        .assert(0, "new.toml");

    world.install(&["--policy", "everyday"]);
    let run = world
        .run(&["allow", LEASE])
        .assert(0, "not in force")
        .says("the preset everyday");
    assert!(!run.stdout.contains("now pass") && world.read(POLICY).contains(LEASE));
}

#[test]
fn a_wide_pattern_gets_a_short_answer() {
    let shown = World::new()
        .run(&["allow", "git"])
        .assert(0, " more\n")
        .stdout;
    assert!(shown.lines().count() < 20 && shown.len() < 2000, "{shown}");
}
